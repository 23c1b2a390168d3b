"""What Link Grammar 5.12 makes of a word in a dictionary. The writer and the reader both go by it."""

import re

DICT, REGEX = "4.0.dict", "4.0.regex"
LEFT_WALL, UNKNOWN_WORD, LENGTH_LIMIT = "LEFT-WALL", "<UNKNOWN-WORD>", "LENGTH-LIMIT-"
OPTIONS_COMMENT = "% Text options: "
MAX_COST = 99  # costs have two digits before the point

_LONGEST_ENTRY = 180  # bytes
_RESERVED = re.compile(
    r"""
      ^/                  # a file of words to include
    | ^\#(define|include)$
    | ^<.*>$              # a macro
    | ^((LEFT|RIGHT)-WALL|UNKNOWN-WORD|UNLIMITED-CONNECTORS|LENGTH-LIMIT-.*)$
    | _                   # an idiom: the parts would become words of their own
    | "[:;]               # the end of a quoted word
    | [\s\x00-\x1f\x7f]
    """,
    re.VERBOSE,
)


def without_subscript(entry: str) -> str:
    """The last dot starts a subscript, unless the end, a digit or a character outside ASCII follows it."""
    word, dot, subscript = entry.rpartition(".")
    return word if dot and subscript and subscript[0].isascii() and not subscript[0].isdigit() else entry


def can_be_quoted(word: str) -> bool:
    """Whether the word can stand in `4.0.dict`. One that cannot is reached through `4.0.regex`."""
    return not _RESERVED.search(word) and len(word.encode()) <= _LONGEST_ENTRY


def literal(word: str) -> str:
    """A regular expression for exactly this word. In `4.0.regex`, `\\x` starts an escape even after a backslash."""
    escaped = re.sub(r"[\\^$.|?*+()\[\]{}/]", r"\\\g<0>", word)
    return re.sub(r"[\s\0]", r"\\s", escaped.replace("\\x", "\\[x]"))
