"""Parsing text with a grammar or a dictionary, and scoring parses against reference parses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from ull_graph.errors import UllGraphError
from ull_graph.progress import note

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import PathLike, Paths
    from ull_graph.grammar.linkage import Parsed, Ranked
    from ull_graph.grammar.parser import Parser

MAX_BEST = 1000


@dataclass(frozen=True)
class Evaluation:
    """The paper's measures, as means over the sentences that have a link to score."""

    sentences: int
    pa: float
    precision: float
    recall: float
    f1: float
    adjacent_f1: float  # what linking each word to the next scores
    seen_in_training: float | None  # the share of the sentences; None when no stored grammar says
    too_long: int = 0  # sentences that the parser refused; they score zero
    over_budget: int = 0


def parse(
    graph: "Graph",
    files: "Paths | None" = None,
    *,
    text: str | Iterable[str] | None = None,
    grammar: str | None = None,
    dictionary: "PathLike | None" = None,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    budget: int | None = None,
    scheduler: str | None = None,
    output: "PathLike | None" = None,
) -> "Parsed":
    """The cheapest linkage of each sentence in `files` or `text`, also written to `output` if that is given.

    With a `dictionary`, a folder or `.dict` file, no store is opened. `budget` is chart steps for one sentence.
    """
    from ull_graph.corpus.writing import write_parses
    from ull_graph.executor import Executor

    written, sentences = _read(_options(graph, grammar, dictionary), files, text, pretokenized, encoding)
    parsed = _parser(graph, grammar, dictionary, budget).parse(sentences, Executor(scheduler))
    parsed = replace(parsed, corpus=replace(parsed.corpus, words=written.words, tokens=written.tokens))
    _note_refusals(parsed.status.tolist())
    if output is not None:
        write_parses(parsed.corpus, output)
    return parsed


def linkages(
    graph: "Graph",
    files: "Paths | None" = None,
    *,
    text: str | Iterable[str] | None = None,
    best: int = 1,
    grammar: str | None = None,
    dictionary: "PathLike | None" = None,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    budget: int | None = None,
    scheduler: str | None = None,
) -> "list[Ranked]":
    """The `best` cheapest linkages of each sentence, with each link's probability. Other options are as for `parse`."""
    from ull_graph.executor import Executor

    if not 1 <= best <= MAX_BEST:
        raise UllGraphError(f"--best must be from 1 to {MAX_BEST}")
    written, sentences = _read(_options(graph, grammar, dictionary), files, text, pretokenized, encoding)
    rankings = _parser(graph, grammar, dictionary, budget).rank_all(sentences, best, Executor(scheduler))
    _note_refusals([ranked.linkages[0].status for ranked in rankings])
    return [
        replace(ranked, linkages=tuple(replace(k, parse=k.parse._replace(tokens=tokens)) for k in ranked.linkages))
        for ranked, (tokens, _) in zip(rankings, written, strict=True)
    ]


def evaluate(
    graph: "Graph",
    reference: "Paths",
    *,
    grammar: str | None = None,
    dictionary: "PathLike | None" = None,
    parses: "Paths | None" = None,
    encoding: str = "utf-8",
    budget: int | None = None,
    scheduler: str | None = None,
) -> Evaluation:
    """Score a stored grammar, a `dictionary`, or a file of `parses`, against the `reference` parses."""
    from ull_graph.corpus.reading import read_parses
    from ull_graph.evaluation.metrics import score

    if parses is not None:
        if grammar is not None or dictionary is not None:
            raise UllGraphError("Give only one of --grammar, --dict and --parses")
        predicted = read_parses(parses, encoding=encoding, need_links=False)
        return Evaluation(**asdict(score(predicted, read_parses(reference, encoding=encoding))), seen_in_training=None)

    from ull_graph.executor import Executor

    keep_case = bool(_options(graph, grammar, dictionary).get("keep_case"))
    expected = read_parses(reference, keep_case=keep_case, encoding=encoding)
    parsed = _parser(graph, grammar, dictionary, budget).parse(expected, Executor(scheduler))
    too_long, over_budget = _note_refusals(parsed.status.tolist())
    scores, seen = score(parsed.corpus, expected), None
    if dictionary is None:
        starts = expected.between_words().link_starts
        seen = float(graph.store.training_data(grammar).seen(expected)[starts[1:] > starts[:-1]].mean())
        if seen > 0.5:
            note(f"{seen:.0%} of these sentences were in the training data, so this measures memory more than grammar")
    return Evaluation(**asdict(scores), seen_in_training=seen, too_long=too_long, over_budget=over_budget)


def _options(graph: "Graph", grammar: str | None, dictionary: "PathLike | None") -> Mapping[str, Any]:
    """What the grammar or dictionary remembers of how its text was prepared."""
    if dictionary is None:
        return graph.store.grammar_info(grammar).options
    if grammar is not None:
        raise UllGraphError("Give --grammar or --dict, not both")
    from ull_graph.grammar.dictionary import dictionary_options

    return dictionary_options(dictionary)


def _parser(graph: "Graph", grammar: str | None, dictionary: "PathLike | None", budget: int | None) -> "Parser":
    from ull_graph.grammar.dictionary import read_dictionary
    from ull_graph.grammar.parser import BUDGET, Parser

    if dictionary is None:
        return Parser.of(graph.grammar(grammar), budget=budget or BUDGET)
    return Parser(read_dictionary(dictionary), budget=budget or BUDGET)


def _read(
    remembered: Mapping[str, Any],
    files: "Paths | None",
    text: str | Iterable[str] | None,
    pretokenized: bool,
    encoding: str,
) -> "tuple[Corpus, Corpus]":
    """The sentences as they were written, and as the grammar spells its words."""
    from ull_graph.corpus.inputs import MAX_SENTENCE, MAX_TOKEN
    from ull_graph.corpus.reading import folded
    from ull_graph.corpus.text import TextOptions, read_text, tokenize

    # The pre-cleaner skips nothing for its length here: a sentence that is too long comes out with no links.
    lengths = {"min_length": 1, "max_length": MAX_SENTENCE, "max_token_length": MAX_TOKEN}
    options = replace(TextOptions.of(remembered), keep_case=True, **lengths)  # type: ignore[arg-type]
    if files is not None and text is None:
        written = read_text(files, options, pretokenized=pretokenized, encoding=encoding, as_written=True)
    elif text is not None and files is None:
        written = tokenize(text, options, pretokenized=pretokenized)
    else:
        raise UllGraphError("Give either files or text=...")
    return written, folded(written, bool(remembered.get("keep_case")))


def _note_refusals(statuses: Sequence[int]) -> list[int]:
    """Tell the user which sentences were too long and which over the budget, and count each kind."""
    from ull_graph.grammar.linkage import Status
    from ull_graph.grammar.tables import MAX_SENTENCE_LENGTH

    causes = {
        Status.TOO_LONG: f"longer than {MAX_SENTENCE_LENGTH} tokens",
        Status.OVER_BUDGET: "over the work budget (see --budget)",
    }
    counts = []
    for kind, cause in causes.items():
        numbers = [str(number) for number, status in enumerate(statuses, 1) if status == kind]
        if numbers:
            listed = ", ".join(numbers[:10]) + (f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else "")
            note(f"Left with no links, {cause}: sentence {listed}")
        counts.append(len(numbers))
    return counts
