"""From sentences to parses, by any of the methods."""

from dataclasses import replace

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.reading import folded
from ull_graph.errors import UllGraphError
from ull_graph.executor import Executor
from ull_graph.linking.baselines import link_adjacent, link_random
from ull_graph.linking.default import link_default
from ull_graph.linking.link_grammar import complete, link_with_dictionary
from ull_graph.linking.mst import link_mst
from ull_graph.linking.options import LinkOptions
from ull_graph.linking.pairs import pair_statistics
from ull_graph.linking.senses import split_senses, with_senses
from ull_graph.progress import note, stage

_DEFAULTS = LinkOptions()
_LOCAL = Executor()


def link_corpus(
    corpus: Corpus, options: LinkOptions = _DEFAULTS, executor: Executor = _LOCAL, *, keep_case: bool = False
) -> Corpus:
    """The same sentences, spelled as they are, with new links and any sense tags. Only the words are looked at.

    Statistics are gathered in small letters, unless `keep_case`.
    """
    if not len(corpus.tokens):
        raise UllGraphError("The input holds no sentences")
    written = Corpus.plain(corpus.words, corpus.tokens, corpus.token_starts)
    # Sorted, so that the parses do not depend on how a reader numbered the words.
    counted, shown = folded(written, keep_case).compact(), corpus
    if options.senses:
        senses = split_senses(counted, options.seed)
        note(f"Words split into two senses: {len(set(counted.tokens[senses > 0].tolist())):,}")
        counted, shown = with_senses(counted, senses), with_senses(corpus, senses)
    parses = _link(written, counted, options, executor)
    return replace(shown, links=parses.links, link_starts=parses.link_starts)


def _link(written: Corpus, counted: Corpus, options: LinkOptions, executor: Executor) -> Corpus:
    match options.method:
        case "default":
            return link_default(counted, options.seed, executor)
        case "adjacent":
            return link_adjacent(counted)
        case "random":
            return link_random(counted, options.seed, executor)
        case "link-grammar":
            return link_with_dictionary(written, options.dictionary, executor)
    with stage("Counting pairs"):
        pairs = pair_statistics(counted, options.pairs.window, options.pairs.decay)
    trees = link_mst(counted, pairs, options.pairs.nearness, executor)
    if options.method == "mst":
        return trees
    given = link_with_dictionary(written, options.dictionary, executor)
    return complete(
        replace(given, words=counted.words, tokens=counted.tokens), trees, pairs, options.pairs.nearness, executor
    )
