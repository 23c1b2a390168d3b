"""Correcting a grammar: rename, merge and move. Also its cuts, which are merges that are not stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ull_graph.api.learning import save_version
from ull_graph.errors import UllGraphError

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.grammar.model import Grammar


@dataclass(frozen=True)
class Edited:
    """The category that an edit was made to, as it is afterwards."""

    grammar: str
    category: str
    code: str
    label: str
    words: int
    disjuncts: int


def rename(graph: "Graph", category: str, name: str, *, grammar: str | None = None) -> Edited:
    """Give a category, or a node above categories, a name. Its code, and so its connectors, stay as they are."""
    from ull_graph.learning import editing

    with graph.store.writing():
        old = graph.store.grammar(grammar, link_costs=False)
        code = editing.find(old, category).code
        new = editing.recorded(editing.renamed(old, code, name), {"rename": code, "to": name})
        graph.store.save_name(new, code)
        return _edited(new, code)


def merge(
    graph: "Graph", categories: Sequence[str], *, grammar: str | None = None, save_as: str | None = None
) -> Edited:
    """Make categories one, with the name of the first. A node above categories stands for all those below it.

    The rules are read off the parses again. With `save_as` the result is a new grammar, and this one is unchanged.
    """
    from ull_graph.learning import editing, learners

    with graph.store.writing():
        old = graph.grammar(grammar)
        nodes = [editing.find(old, name) for name in _listed(categories)]
        codes = list(dict.fromkeys(code for node in nodes for code in editing.leaves_under(old, node.code)))
        if len(codes) < 2:
            raise UllGraphError("merge needs two categories or more, or a node that has them below it")
        first, new = nodes[0], old
        if first.name != first.code:  # a node's name passes to the category that takes its place
            new = editing.renamed(editing.renamed(old, first.code, first.code), codes[0], first.name)
        new = editing.recorded(editing.merged(new, [codes]), {"merge": codes})
        new = learners.refit(new, _learned_from(graph, old))
        return _saved(graph, old, new, codes[0], save_as)


def move(
    graph: "Graph",
    words: Sequence[str],
    category: str,
    *,
    source: str | None = None,
    create: bool = False,
    grammar: str | None = None,
    save_as: str | None = None,
) -> Edited:
    """Put words in a category, which `create` makes first, and take them out of all others or only out of `source`.

    The rules are read off the parses again. With `save_as` the result is a new grammar, and this one is unchanged.
    """
    from ull_graph.corpus.inputs import normalize
    from ull_graph.grammar.model import Member
    from ull_graph.learning import editing, learners

    with graph.store.writing():
        old = graph.grammar(grammar)
        corpus = _learned_from(graph, old)
        texts = list(dict.fromkeys(normalize(word, bool(old.options.get("keep_case"))) for word in _listed(words)))
        counts = dict(zip(corpus.words, corpus.word_counts.tolist(), strict=True))
        known = counts.keys() | {member.word for leaf in old.leaves for member in leaf.members}
        if not texts:
            raise UllGraphError("give at least one word to move")
        if unknown := [text for text in texts if text not in known]:
            raise UllGraphError(
                f"grammar {old.name} has not seen {unknown[0]!r}; ingest parses with it, and run update"
            )
        new, code = (
            editing.with_category(old, category, texts[0]) if create else (old, editing.find(old, category).code)
        )
        if any(other.parent == code for other in old.categories):
            raise UllGraphError(f"{category} is a node above categories; move words to one of those below it")
        members = [Member(text, counts.get(text, 0)) for text in texts]
        new = editing.moved(new, members, code, editing.find(old, source).code if source else None)
        new = learners.refit(editing.recorded(new, {"move": texts, "to": code}), corpus)
        if code not in new.by_code:
            raise UllGraphError(f"category {category} would have no rule: the parses give its words no links")
        return _saved(graph, old, new, code, save_as)


def at_cut(
    graph: "Graph", grammar: "Grammar", *, categories: int | None = None, similarity: float | None = None
) -> "Grammar":
    """The grammar with its tree cut at a number of categories or at a similarity, and rules for what that joins."""
    from ull_graph.learning import editing, learners, tree

    groups = tree.cut(grammar.categories, count=categories, similarity=similarity)
    if all(len(group) == 1 for group in groups):
        return grammar
    return learners.refit(editing.merged(grammar, groups), _learned_from(graph, grammar))


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _learned_from(graph: "Graph", grammar: "Grammar") -> "Corpus":
    """The sentences that the grammar knows. An edit does not bring in those ingested since: `update` does."""
    import numpy as np

    data = graph.store.training_data(grammar.name)
    used, present = ({source.digest for source in sources} for sources in (data.sources, graph.store.sources()))
    if not used <= present:
        raise UllGraphError(
            f"parses that grammar {grammar.name} came from have been removed or changed; run update first"
        )
    corpus = graph.corpus()
    return corpus if used == present else corpus.select(np.flatnonzero(data.seen(corpus))).compact()


def _saved(graph: "Graph", old: "Grammar", new: "Grammar", code: str, save_as: str | None) -> Edited:
    from ull_graph.learning.editing import checked_name

    if save_as is not None:
        new = replace(new, name=checked_name(save_as, "grammar"))
        if any(info.name == new.name for info in graph.store.grammars()):
            raise UllGraphError(f"there is a grammar {new.name} already; choose another name, or remove it")
    save_version(graph, new, old.name, graph.store.training_data(old.name))
    return _edited(new, code)


def _edited(new: "Grammar", code: str) -> Edited:
    from ull_graph.learning.editing import leaves_under

    category, leaves = new.by_code[code], [new.by_code[leaf] for leaf in leaves_under(new, code)]
    words = len({member.word for leaf in leaves for member in leaf.members})
    disjuncts = sum(len(leaf.rule.disjuncts) for leaf in leaves if leaf.rule)
    return Edited(new.name, category.name, code, category.label, words, disjuncts)
