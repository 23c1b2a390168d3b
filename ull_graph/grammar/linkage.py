"""What the parser returns. Each result prints as arc diagrams, and draws itself in a notebook."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from typing import TYPE_CHECKING

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.ragged import Array

if TYPE_CHECKING:
    from ull_graph.view.diagram import Diagram

_SHOWN = 20  # sentences, in a notebook


class Status(IntEnum):
    PARSED = 0  # perhaps with null words, perhaps with nothing else
    TOO_LONG = 1
    OVER_BUDGET = 2


@dataclass(frozen=True)
class Linkage:
    parse: Parse
    labels: tuple[str, ...] = ()  # the link type of each of `parse.links`
    cost: float | None = 0.0  # None unless parsed
    status: Status = Status.PARSED
    probabilities: tuple[float, ...] | None = None  # of `parse.links`, among all linkages with as few null words

    @property
    def null_words(self) -> int:
        return len(self.parse.tokens) - len({end for link in self.parse.links for end in link if end})

    def diagram(self) -> "Diagram":
        from ull_graph.view.diagram import Diagram

        return Diagram(self.parse, self.labels, self.probabilities)

    def __str__(self) -> str:
        return self.diagram().text()

    def _repr_svg_(self) -> str:
        return self.diagram().svg()


@dataclass(frozen=True)
class Ranked:
    """The cheapest linkages of one sentence. When no words can be linked there is one, with no links."""

    linkages: tuple[Linkage, ...]
    count: float = 0  # of all linkages with as few null words; those that differ only in link types count apart

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.linkages))

    def _repr_html_(self) -> str:
        return "<br>".join(linkage._repr_svg_() for linkage in self.linkages)


@dataclass(frozen=True, eq=False)
class Parsed:
    """The cheapest linkage of each sentence. One that is too long or over the budget is there, with no links."""

    corpus: Corpus
    labels: Array  # (links,) each link's type, as text
    costs: Array  # (sentences,) NaN unless parsed
    status: Array  # (sentences,) `Status` values

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, index: int) -> Linkage:
        index, starts = range(len(self))[index], self.corpus.link_starts
        status = Status(self.status[index])
        cost = round(float(self.costs[index]), 3) if status == Status.PARSED else None
        return Linkage(self.corpus[index], tuple(self.labels[starts[index] : starts[index + 1]]), cost, status)

    def __iter__(self) -> Iterator[Linkage]:
        return map(self.__getitem__, range(len(self)))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def _repr_html_(self) -> str:
        more = f"<p>and {len(self) - _SHOWN:,} more</p>" if len(self) > _SHOWN else ""
        return "<br>".join(linkage._repr_svg_() for linkage in islice(self, _SHOWN)) + more
