"""The language model: scoring, ranking, arranging and generating sentences.

Most functions here take the same four options. `grammar` names the grammar whose categories smooth the model. `order`
is how many ancestors a word is conditioned on, or "all". `neighbours` adds the words to its left; it is on unless an
order is given. Without `smoothing`, probabilities are relative frequencies. Logarithms are natural.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from ull_graph.errors import UllGraphError
from ull_graph.lm.options import MAX_BAG, MODEL_LABEL, ModelOptions, SamplingOptions
from ull_graph.progress import note

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import PathLike, Paths
    from ull_graph.corpus.text_options import TextOptions
    from ull_graph.lm.model import LanguageModel, Scores

Order = int | str | None


@dataclass(frozen=True)
class Estimated:
    grammar: str
    sentences: int
    words: int


@dataclass(frozen=True)
class SentenceScore:
    """`heads`, `surprisals` and `end_surprisal` are of the most probable tree, and empty if there is none."""

    sentence: str
    log_probability: float  # summed over trees
    exact: bool  # if not, `log_probability` is a lower bound
    tree_log_probability: float  # minus the sum of the surprisals and the end's
    tokens: tuple[str, ...]
    heads: tuple[int, ...]  # 0 is the wall, and 1 the first token
    surprisals: tuple[float, ...]  # of each word given its context, with the terminators that close its two sides
    end_surprisal: float
    unknown: tuple[str, ...]  # the tokens that were scored as the unknown word


@dataclass(frozen=True)
class Perplexity:
    perplexity: float  # over `tokens + sentences` predictions
    exact: bool  # if not, `perplexity` is an upper bound
    log_probability: float
    sentences: int
    tokens: int
    unknown_tokens: int
    impossible_sentences: int  # of probability 0, which only the plain estimate gives
    order: int
    neighbours: bool
    smoothing: bool


@dataclass(frozen=True)
class Candidate:
    rank: int
    sentence: str
    log_probability: float
    per_word: float  # the log probability over the number of words and sentence ends
    share: float  # of the probability of all the candidates listed
    exact: bool
    unknown_tokens: int


def language_model(
    graph: "Graph",
    *,
    grammar: str | None = None,
    order: Order = None,
    neighbours: bool | None = None,
    smoothing: bool = True,
) -> "LanguageModel":
    """The model as a value that works on a `Corpus`. It is estimated and stored if the graph has no current one."""
    return _load(graph, grammar, ModelOptions.of(order, neighbours, smoothing), None)


def estimate(graph: "Graph", *, grammar: str | None = None) -> Estimated:
    """Estimate the grammar's distributions from the graph's sentences now, rather than on first use."""
    from ull_graph.api.language_model_storage import current

    stored = current(graph.store, grammar, again=True)
    return Estimated(stored.grammar, stored.sentences, stored.words)


def prepare_query(graph: "Graph", cypher: str, grammar: str | None = None) -> None:
    """Before a query: bring the distributions up to date if it reads them."""
    if "HAS_DISTRIBUTION" in cypher or ":Distribution" in cypher:
        from ull_graph.api.language_model_storage import current

        current(graph.store, grammar)


@contextmanager
def refreshing(graph: "Graph", grammar: str) -> Iterator[None]:
    """Around replacing a grammar: if it had a language model in the graph, its successor gets one too."""
    had_one = bool(graph.store.bundles(MODEL_LABEL, grammar))
    yield
    if had_one:
        from ull_graph.api.language_model_storage import current

        current(graph.store, grammar)


def score(
    graph: "Graph",
    paths: "Paths | None" = None,
    *,
    text: str | Iterable[str] | None = None,
    grammar: str | None = None,
    order: Order = None,
    neighbours: bool | None = None,
    smoothing: bool = True,
    pretokenized: bool = False,
    encoding: str = "utf-8",
) -> list[SentenceScore]:
    """Each sentence of some files, or of `text`, with its log probability and its words' surprisals."""
    sentences = _read(graph, grammar, paths, text, pretokenized, encoding)
    model = _load(graph, grammar, ModelOptions.of(order, neighbours, smoothing), sentences.words)
    scores = _scores(model, sentences)
    surprisals, ends = (part.tolist() for part in model.surprisals(sentences, scores.heads))
    tokens = [sentences.words[token] for token in sentences.tokens.tolist()]
    heads, unknown, rows = scores.heads.tolist(), scores.unknown.tolist(), []
    columns = (
        pairwise(sentences.token_starts.tolist()),
        scores.log_probabilities.tolist(),
        scores.exact.tolist(),
        ends,
    )
    for (start, stop), log_probability, exact, end in zip(*columns, strict=True):
        possible = log_probability > -math.inf
        whole, tree = slice(start, stop), slice(start, stop if possible else start)
        rows.append(
            SentenceScore(
                sentence=" ".join(tokens[whole]),
                log_probability=log_probability,
                exact=exact,
                tree_log_probability=0 - sum(surprisals[tree]) - end if possible else -math.inf,
                tokens=tuple(tokens[whole]),
                heads=tuple(heads[tree]),
                surprisals=tuple(surprisals[tree]),
                end_surprisal=end if possible else math.inf,
                unknown=tuple(token for token, new in zip(tokens[whole], unknown[whole], strict=True) if new),
            )
        )
    return rows


def perplexity(
    graph: "Graph",
    paths: "Paths | None" = None,
    *,
    text: str | Iterable[str] | None = None,
    grammar: str | None = None,
    order: Order = None,
    neighbours: bool | None = None,
    smoothing: bool = True,
    pretokenized: bool = False,
    encoding: str = "utf-8",
) -> Perplexity:
    """Of some files, or of `text`, from the words alone. Each sentence's end counts as one more word."""
    sentences = _read(graph, grammar, paths, text, pretokenized, encoding)
    model = _load(graph, grammar, ModelOptions.of(order, neighbours, smoothing), sentences.words)
    scores = _scores(model, sentences)
    return Perplexity(
        perplexity=scores.perplexity,
        exact=bool(scores.exact.all()),
        log_probability=float(scores.log_probabilities.sum()),
        sentences=len(sentences),
        tokens=len(sentences.tokens),
        unknown_tokens=int(scores.unknown.sum()),
        impossible_sentences=int((scores.log_probabilities == -math.inf).sum()),
        order=model.options.order,
        neighbours=model.options.neighbours,
        smoothing=model.options.smoothing,
    )


def rank(
    graph: "Graph",
    paths: "Paths | None" = None,
    *,
    text: str | Iterable[str] | None = None,
    per_word: bool = False,
    grammar: str | None = None,
    order: Order = None,
    neighbours: bool | None = None,
    smoothing: bool = True,
    pretokenized: bool = False,
    encoding: str = "utf-8",
) -> list[Candidate]:
    """Candidate sentences, one a line, most probable first. `per_word` ranks by the mean, which favours no length."""
    sentences = _read(graph, grammar, paths, text, pretokenized, encoding, by_line=True)
    model = _load(graph, grammar, ModelOptions.of(order, neighbours, smoothing), sentences.words)
    return _ranked(model, sentences, per_word)


def arrange(
    graph: "Graph",
    words: str | Sequence[str],
    *,
    count: int = 1,
    grammar: str | None = None,
    order: Order = None,
    neighbours: bool | None = None,
    smoothing: bool = True,
) -> list[Candidate]:
    """The `count` most probable orders of a bag of words: of all orders up to 7 words, and by a search beyond."""
    from ull_graph.corpus.corpus import Corpus, Parse
    from ull_graph.corpus.inputs import normalize
    from ull_graph.lm import arranging

    given = (words if isinstance(words, str) else " ".join(words)).split()
    if not 1 <= len(given) <= MAX_BAG:
        raise UllGraphError(f"A bag must have from 1 to {MAX_BAG} words, not {len(given):,}")
    if count < 1:
        raise UllGraphError(f"The number of orders must be at least 1, not {count}")
    keep_case = _text_options(graph, grammar).keep_case
    bag = [normalize(word, keep_case) for word in given]
    model = _load(graph, grammar, ModelOptions.of(order, neighbours, smoothing), bag)
    orders = arranging.arrange(model, bag, count)
    if len(given) > arranging.EXHAUSTIVE:
        note(f"A bag of over {arranging.EXHAUSTIVE} words is searched, so a more probable order may exist.")
    return _ranked(model, Corpus.of(map(Parse, orders)), per_word=False)


def generate(
    graph: "Graph",
    count: int = SamplingOptions.count,
    *,
    word: str | None = None,
    temperature: float = SamplingOptions.temperature,
    max_length: int = SamplingOptions.max_length,
    seed: int = 0,
    grammar: str | None = None,
    order: Order = None,
    neighbours: bool | None = None,
    smoothing: bool = False,
    output: "PathLike | None" = None,
) -> "Corpus":
    """Sentences and their linkages, drawn from the model; each holds `word` if one is given.

    Unlike scoring, this uses the plain estimate unless `smoothing` is set, so that every link is
    one that was seen. `output` is a ULL or CoNLL-U file to write them to.
    """
    from ull_graph.corpus.inputs import normalize
    from ull_graph.corpus.writing import write_parses

    options = SamplingOptions(count=count, temperature=temperature, max_length=max_length, seed=seed)
    if word is not None:
        options = replace(options, word=normalize(word, _text_options(graph, grammar).keep_case))
    model = language_model(graph, grammar=grammar, order=order, neighbours=neighbours, smoothing=smoothing)
    samples = model.generate(options)
    if output is not None:
        write_parses(samples, output)
    return samples


def _load(graph: "Graph", grammar: str | None, options: ModelOptions, words: Sequence[str] | None) -> "LanguageModel":
    from ull_graph.api.language_model_storage import load

    return load(graph.store, grammar, options, words)


def _text_options(graph: "Graph", grammar: str | None) -> "TextOptions":
    from ull_graph.corpus.text_options import TextOptions

    options = TextOptions.of(graph.store.grammar_info(grammar).options)
    return replace(options, keep_case=graph.store.settings().get("keep_case", options.keep_case))


def _read(
    graph: "Graph",
    grammar: str | None,
    paths: "Paths | None",
    text: str | Iterable[str] | None,
    pretokenized: bool,
    encoding: str,
    by_line: bool = False,
) -> "Corpus":
    """Read and check the input before a model is loaded, so that a fault in it shows at once."""
    from ull_graph.corpus.text import read_text, tokenize
    from ull_graph.lm.model import check_lengths

    options = _text_options(graph, grammar)
    options = replace(options, lines="separate") if by_line else options
    if paths is not None and text is None:
        sentences = read_text(paths, options, pretokenized=pretokenized, encoding=encoding)
    elif text is not None and paths is None:
        sentences = tokenize(text, options, pretokenized=pretokenized)
    else:
        raise UllGraphError("Give either files or text=...")
    check_lengths(sentences)
    return sentences


def _scores(model: "LanguageModel", sentences: "Corpus") -> "Scores":
    scores = model.score(sentences)
    if bounded := int((~scores.exact).sum()):
        note(f"Sentences too long to sum over all trees, whose probability is a lower bound: {bounded:,}")
    if impossible := int((scores.log_probabilities == -math.inf).sum()):
        note(f"Sentences that have probability 0 without smoothing: {impossible:,}")
    return scores


def _ranked(model: "LanguageModel", sentences: "Corpus", per_word: bool) -> list[Candidate]:
    import numpy as np

    scores = _scores(model, sentences)
    totals = scores.log_probabilities
    means, whole = totals / (sentences.lengths + 1), np.logaddexp.reduce(totals)
    shares = np.exp(totals - whole) if whole > -math.inf else np.zeros(len(totals))
    unknown = np.add.reduceat(scores.unknown, sentences.token_starts[:-1], dtype=np.int64)
    if unknown.min() < unknown.max():
        note("Some candidates have more unknown words than others. An unknown word is scored as any such word at all.")
    columns = [column.tolist() for column in (totals, means, shares, scores.exact, unknown)]
    return [
        Candidate(place, " ".join(sentences[k].tokens), *(column[k] for column in columns))
        for place, k in enumerate(np.argsort(-(means if per_word else totals), kind="stable").tolist(), 1)
    ]
