"""Every accuracy figure of docs/language-model.md, and its plot. Needs KenLM's programs and `link-parser`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import optimize, stats

from benchmarks.common import Figure, process
from benchmarks.ngrams import KneserNey, markov_samples, write_lines
from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.reading import read_parses
from ull_graph.grammar.model import Grammar
from ull_graph.learning.default import learn_default
from ull_graph.lm.model import LanguageModel
from ull_graph.lm.options import MAX_ORDER, ModelOptions, SamplingOptions
from ull_graph.lm.trees import heads_of
from ull_graph.ragged import Array, distinct_rows, owners

PLOT = Path(__file__).parent.parent / "docs" / "images" / "mutual-information.svg"
RARE = "@rare@"
DEFAULT, PATH_ONLY = ModelOptions(), ModelOptions(neighbours=False)
PLAIN = ModelOptions(smoothing=False)
VARIANTS = {
    **{f"order {order}": replace(PATH_ONLY, order=order) for order in (1, 2, 3)},
    "whole path": replace(PATH_ONLY, order=MAX_ORDER),
    "order 1 with neighbours": ModelOptions(order=1),
    "default": DEFAULT,
}
MIXED = ("order 2", "default")
SLICE = 1000  # sentences on which a mixture is weighted
JUDGED = 1000
SYMBOLS = 50
DISTANCES = np.arange(1, 13)


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    for name, files in (("CDS", "cds/train.ull"), ("Gutenberg", "gutenberg/train")):
        train, dev = read_parses(corpora / files), read_parses(corpora / Path(files).parent / "dev.ull")
        known = {word for word, count in zip(train.words, train.word_counts, strict=True) if count > 1}
        closed = _closed(train, known).canonical()
        grammar = learn_default(closed)
        yield from perplexities(name, closed, _closed(dev, known), grammar, scratch)
        if name == "CDS":
            yield from grammaticality(train.canonical(), learn_default(train.canonical()), scratch)
        else:
            yield from dependence(closed, grammar)


def _closed(corpus: Corpus, known: set[str]) -> Corpus:
    """With one word for all those not known, so that no model is asked about a word it has not seen."""
    ids: dict[str, int] = {}
    renumbered = np.array(
        [ids.setdefault(word if word in known else RARE, len(ids)) for word in corpus.words], np.int32
    )
    return replace(corpus, words=tuple(ids), tokens=renumbered[corpus.tokens])


def perplexities(name: str, train: Corpus, dev: Corpus, grammar: Grammar, scratch: Path) -> Iterator[Figure]:
    def perplexity(log_probabilities: Array) -> float:
        return math.exp(-log_probabilities.sum() / (len(dev.tokens) + len(dev)))

    peers = {}
    for order in (3, 4, 5):
        peers[order], mass = KneserNey.train(train, order, scratch).score(dev, train.words)
        yield Figure(f"{name}: Kneser-Ney {order}-gram, perplexity", perplexity(peers[order]))
        yield Figure(f"{name}: Kneser-Ney {order}-gram, total probability after one context", mass, target="1")
    best = max(peers, key=lambda order: peers[order].sum())
    peer, peer_name = peers[best], f"Kneser-Ney {best}-gram"

    rest, trial = _split(train)
    trial_peer, _ = KneserNey.train(rest, best, scratch).score(trial)
    for variant, options in VARIANTS.items():
        model = LanguageModel.train(train, grammar, options)
        scores = model.score(dev)
        label = f"{name}: {variant}" + ("" if scores.exact.all() else " (upper bound)")
        target = "8% under order 1" if variant == "order 2" else ""
        yield Figure(f"{label}, perplexity", scores.perplexity, "", peer_name, perplexity(peer), target)
        if variant in MIXED:
            given = -np.concatenate(model.surprisals(dev, heads_of(dev)))
            yield Figure(f"{label}, perplexity of the words with their reference trees", perplexity(given))
            yield Figure(f"{label}, above a shuffle", _above_shuffles(model, dev, scores.log_probabilities), "%")
            del model
            weight = _weight(LanguageModel.train(rest, grammar, options).score(trial).log_probabilities, trial_peer)
            mixed = perplexity(_mixture(weight, scores.log_probabilities, peer))
            yield Figure(f"{label} mixed at {weight:.2f}", mixed, "", peer_name, perplexity(peer), "5% under")
    flat = LanguageModel.train(train, Grammar((), ()), DEFAULT).score(dev)
    yield Figure(f"{name}: default with no categories, perplexity", flat.perplexity)


def _split(train: Corpus) -> tuple[Corpus, Corpus]:
    """The rest, and a slice of distinct sentences that are not in the rest but whose words are."""
    texts, examples = distinct_rows(train.tokens, train.token_starts)
    held = np.random.default_rng(1).permutation(len(examples))[:SLICE]
    rest, trial = train.select(np.flatnonzero(~np.isin(texts, held))), train.select(examples[held])
    covered = np.minimum.reduceat(rest.word_counts[trial.tokens], trial.token_starts[:-1]) > 0
    return rest, trial.select(np.flatnonzero(covered))


def _mixture(weight: float, ours: Array, peer: Array) -> Array:
    return np.logaddexp(ours + math.log(weight), peer + math.log1p(-weight))


def _weight(ours: Array, peer: Array) -> float:
    return optimize.minimize_scalar(lambda w: -_mixture(w, ours, peer).sum(), bounds=(0.001, 0.999)).x


def _above_shuffles(model: LanguageModel, dev: Corpus, log_probabilities: Array) -> float:
    """A shuffle that gives the sentence back counts against the model."""
    order = np.lexsort((np.random.default_rng(0).random(len(dev.tokens)), owners(dev.token_starts)))
    return 100 * np.mean(log_probabilities > model.score(replace(dev, tokens=dev.tokens[order])).log_probabilities)


def grammaticality(train: Corpus, grammar: Grammar, scratch: Path) -> Iterator[Figure]:
    seen = {parse.tokens for parse in train}
    by_length = defaultdict(list)
    for parse in markov_samples(train, 3, 100_000, SamplingOptions.max_length):
        if parse.tokens not in seen:
            by_length[len(parse.tokens)].append(parse.tokens)
    for label, options, temperature in (("default", PLAIN, 1), ("smoothed", DEFAULT, 1), ("smoothed", DEFAULT, 0.7)):
        samples = LanguageModel.train(train, grammar, options).generate(
            SamplingOptions(count=10 * JUDGED, temperature=temperature)
        )
        new = [parse.tokens for parse in samples if parse.tokens not in seen]
        ours = list(islice((tokens for tokens in new if by_length[len(tokens)]), JUDGED))
        rng = np.random.default_rng(0)
        theirs = [by_length[len(tokens)][rng.integers(len(by_length[len(tokens)]))] for tokens in ours]
        name = f"CDS: {label} samples at temperature {temperature}"
        yield Figure(f"{name}, not in training", 100 * len(new) / len(samples), "%")
        linked = (_fully_linked(ours, scratch), _fully_linked(theirs, scratch))
        yield Figure(f"{name}, fully linked", linked[0], "%", "unsmoothed trigram", linked[1], "more")


def _fully_linked(sentences: Sequence[Sequence[str]], scratch: Path) -> float:
    """By the English dictionary, which knows `I` only as a capital. After a space, no line is read as a command."""
    lines = (["", *(re.sub(r"^i\b", "I", word) for word in sentence)] for sentence in sentences)
    text = write_lines(lines, scratch / "samples.txt")
    judged = process("link-parser", "en", "-batch", "-null=0", "-spell=0", "-panic=0", stdin=text)
    return 100 * (1 - judged.stdout.count("+++++ error") / len(sentences))


def dependence(train: Corpus, grammar: Grammar) -> Iterator[Figure]:
    longest = int(train.lengths.max())
    common = [train.words[word] for word in np.argsort(-train.word_counts, kind="stable")[:SYMBOLS]]
    texts = {"real text": train}
    for label, options, count in (("ours, smoothed", DEFAULT, 60_000), ("ours, plain", PLAIN, len(train))):
        model = LanguageModel.train(train, grammar, options)
        texts[label] = model.generate(SamplingOptions(count=count, max_length=longest))
    texts |= {
        f"{label} model": markov_samples(train, k, len(train), longest) for k, label in ((3, "trigram"), (2, "bigram"))
    }
    curves = {label: _mutual_information(text, common) for label, text in texts.items()}
    for label, curve in curves.items():
        for distance in (1, 2, 4, 8, 12):
            yield Figure(f"Gutenberg: {label}, information at distance {distance}", curve[distance - 1], "millibits")
        measured = curve > 0
        for law, axis in (("a power law", np.log(DISTANCES)), ("an exponential", DISTANCES)):
            fit = stats.linregress(axis[measured], np.log(curve[measured]))
            yield Figure(f"Gutenberg: {label}, R squared of {law}", fit.rvalue**2)
    _plot(curves)


def _mutual_information(text: Corpus, common: Sequence[str]) -> Array:
    """Between words at each distance in a sentence, in millibits, with all but the common words as one symbol.

    What the estimate gives for the same pairs matched at random is its bias, and is taken off.
    """
    numbers = {word: k for k, word in enumerate(common)}
    symbols = np.array([numbers.get(word, len(common)) for word in text.words])[text.tokens]
    sentences, rng, curve = owners(text.token_starts), np.random.default_rng(0), []

    def information(firsts: Array, seconds: Array) -> float:
        parts = (firsts, seconds, firsts * (len(common) + 1) + seconds)
        first, second, joint = (stats.entropy(np.bincount(part), base=2) for part in parts)
        return 1000 * (first + second - joint)

    for distance in DISTANCES:
        together = sentences[:-distance] == sentences[distance:]
        firsts, seconds = symbols[:-distance][together], symbols[distance:][together]
        bias = np.mean([information(firsts, rng.permutation(seconds)) for _ in range(3)])
        curve.append(information(firsts, seconds) - bias)
    return np.array(curve)


def _plot(curves: Mapping[str, Array]) -> None:
    import matplotlib
    from matplotlib.figure import Figure as Canvas

    with matplotlib.rc_context({"svg.hashsalt": "ull-graph", "svg.fonttype": "none"}):
        canvas = Canvas(figsize=(6.4, 4.4), layout="constrained")
        axes = canvas.subplots()
        for (label, curve), style in zip(curves.items(), ("ko-", "C0s-", "C9^-", "C1d--", "C3v--"), strict=True):
            axes.loglog(DISTANCES, np.where(curve > 0, curve, np.nan), style, label=label, markersize=4)
        axes.set_xticks(DISTANCES, map(str, DISTANCES))
        axes.set(xlabel="distance in words", ylabel="mutual information (millibits)")
        axes.legend(frameon=False)
        PLOT.parent.mkdir(exist_ok=True)
        canvas.savefig(PLOT, metadata={"Date": None, "Creator": None})
