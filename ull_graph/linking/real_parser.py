"""A program around Link Grammar's C library: a sentence a line in, a line of JSON with its links out.

It has a process of its own because the library sets the locale, and can crash on a sentence. The `link-parser`
program will not do: it splits words further, and does not say where in the sentence the pieces were.
"""

import ctypes
import json
import os
import sys
from ctypes import c_char_p, c_float, c_int, c_size_t, c_void_p
from ctypes.util import find_library
from typing import Any

READY = "ready"
NOT_INSTALLED = 3  # exit status
_LINKAGES = 1000  # past this many, the library ranks a random sample, though the same one on every run
_SECONDS = 10  # for one sentence

_SIGNATURES: dict[str, list[Any]] = {  # the result, then the arguments
    "dictionary_create_lang": [c_void_p, c_char_p],
    "linkgrammar_get_dict_max_disjunct_cost": [c_float, c_void_p],
    "parse_options_create": [c_void_p],
    "parse_options_set_disjunct_cost": [None, c_void_p, c_float],
    "parse_options_reset_resources": [None, c_void_p],
    **{
        f"parse_options_set_{name}": [None, c_void_p, c_int]
        for name in ("verbosity", "linkage_limit", "max_null_count", "max_parse_time", "spell_guess")
    },
    "sentence_create": [c_void_p, c_char_p, c_void_p],
    "sentence_parse": [c_int, c_void_p, c_void_p],
    "sentence_delete": [None, c_void_p],
    "linkage_create": [c_void_p, c_size_t, c_void_p, c_void_p],
    "linkage_delete": [None, c_void_p],
    "linkage_get_num_links": [c_size_t, c_void_p],
    "linkage_get_word": [c_char_p, c_void_p, c_size_t],
    **{
        f"linkage_get_{name}": [c_size_t, c_void_p, c_size_t]
        for name in ("link_lword", "link_rword", "word_byte_start")
    },
}


def _links(library: ctypes.CDLL, dictionary: int, options: int, line: bytes) -> list[tuple[int, int]]:
    """Positions are those of the tokens between the line's spaces, and 0 is the wall."""
    sentence = library.sentence_create(line, dictionary)
    library.parse_options_reset_resources(options)
    found = library.sentence_parse(sentence, options) > 0
    linkage = library.linkage_create(0, sentence, options) if found else None

    def position(word: int) -> int:
        spelling = library.linkage_get_word(linkage, word)
        if spelling in (b"LEFT-WALL", b"RIGHT-WALL"):
            return 0 if spelling == b"LEFT-WALL" else -1
        return 1 + line.count(b" ", 0, library.linkage_get_word_byte_start(linkage, word))

    links = set()
    if linkage:
        for link in range(library.linkage_get_num_links(linkage)):
            left = position(library.linkage_get_link_lword(linkage, link))
            right = position(library.linkage_get_link_rword(linkage, link))
            if 0 <= left < right:
                links.add((left, right))
        library.linkage_delete(linkage)
    library.sentence_delete(sentence)
    return sorted(links)


def main(name: str) -> int:
    # The library prints some of its messages on standard output, which must hold the answers alone.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    if not (path := find_library("link-grammar")):
        return NOT_INSTALLED
    library = ctypes.CDLL(path)
    for function, (result, *arguments) in _SIGNATURES.items():
        getattr(library, function).restype, getattr(library, function).argtypes = result, arguments
    options = library.parse_options_create()
    library.parse_options_set_verbosity(options, 0)
    if not (dictionary := library.dictionary_create_lang(os.fsencode(name))):
        return 1
    library.parse_options_set_disjunct_cost(options, library.linkgrammar_get_dict_max_disjunct_cost(dictionary))
    library.parse_options_set_linkage_limit(options, _LINKAGES)
    library.parse_options_set_max_null_count(options, 254)
    library.parse_options_set_max_parse_time(options, _SECONDS)
    library.parse_options_set_spell_guess(options, 0)
    print(READY, file=answers)
    for line in sys.stdin.buffer:
        print(json.dumps(_links(library, dictionary, options, line.rstrip(b"\r\n"))), file=answers)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
