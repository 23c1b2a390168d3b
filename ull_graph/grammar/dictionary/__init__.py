"""Link Grammar dictionaries: writing a grammar as one, and reading one for the parser."""

from ull_graph.grammar.dictionary.reader import dictionary_options, read_dictionary
from ull_graph.grammar.dictionary.senses import lexicon_of
from ull_graph.grammar.dictionary.writer import write_dictionary

__all__ = ["dictionary_options", "lexicon_of", "read_dictionary", "write_dictionary"]
