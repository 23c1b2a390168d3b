"""From a paragraph to sentences of tokens, for any script that puts spaces between words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

import regex
import sentencex

from ull_graph.corpus.text_options import TextOptions

_WINDOW = 4000  # the sentence splitter can take quadratic time, so it sees this many characters at once

_LETTER = r"[\p{L}\p{M}\p{N}]"
_ENGLISH_CLITIC = r"'(?i:s|re|ve|ll|d|m)"
_ELISION = r"(?i:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|(?:a|da|de|ne|su|que)ll|quest)'"
_INVISIBLE = regex.compile(r"[\u00ad\u2060\ufeff\p{Bidi_Control}]|\x1b\[[\d;]*m")  # and terminal colours
_CONTROL = regex.compile(r"[\p{Cc}\u200b]")
_QUOTE = regex.compile(
    rf"""(?V1)[\p{{Quotation_Mark}}`--']|(?<!{_LETTER})(?!(?:{_ENGLISH_CLITIC}|'em)\b(?!'))'|'(?!{_LETTER})"""
)
_BRACKET = regex.compile(r"[\p{Ps}\p{Pe}_]")
_ENGLISH_STOP = regex.compile(r"\.(?<=\b(?!vs|cf|viz|mrs?\b)\p{Ll}{2,9}\.)(?= +\p{Lu})")
_TOKEN = regex.compile(
    rf"""
      (?P<url>(?i:https?://|ftp://|www\.)[^\s<>"]*[^\s<>"\p{{P}}]/?)
    | (?P<email>[\w.+-]{{1,64}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}})+)
    | @(?:url|email|number)@
    | (?P<number>\d++(?:[.,:/]\d++){{0,12}}+(?!-?{_LETTER}))
    | (?P<word>(?:(?=(?:{_ENGLISH_CLITIC}|'em)\b(?!'))')?
        {_LETTER}++(?:(?:[-'@&_\u00b7\u05f3\u05f4\u200c\u200d]|(?<=\d)[.,](?=\d)|(?<!\p{{L}}\p{{L}})\.){_LETTER}++)*+
        (?:\.(?!\.)(?=.*?{_LETTER}))?)
    | (?P<dash>-{{2,}}|[\u2014\u2015]+)
    | (?P<dots>\.(?:\ ?\.)+|\u2026)
    | [!?]+
    | (?![\s_])\X
    """,
    regex.VERBOSE,
)
_PLAIN = regex.compile(r"[\p{L}\p{M} ]*+")
_CLITICS = regex.compile(rf"(?<=.)(?<!^(?i:let))(?=(?:{_ENGLISH_CLITIC})+$)")
_ELISIONS = regex.compile(rf"(?<=^{_ELISION})(?=.)")
_ELIDING = ("fr", "it", "ca")


def sentences(paragraph: str, options: TextOptions, skipped: Counter[str]) -> Iterator[list[str]]:
    """The tokens of each sentence, not yet folded. Quotation marks and masked or dropped tokens are counted."""
    if not (paragraph.isascii() and paragraph.isprintable()):
        paragraph = _CONTROL.sub(" ", _INVISIBLE.sub("", paragraph)).replace("\u2019", "'").replace("\u2010", "-")
        paragraph = unicodedata.normalize("NFC", paragraph)
    elif _PLAIN.fullmatch(paragraph):
        yield paragraph.split()
        return
    unquoted, quotes = _QUOTE.subn(" ", paragraph)
    if not options.keep_quotes:
        skipped["quotation marks"] += quotes
    # The splitter keeps a quotation or a bracket whole, however many sentences it holds, so it is shown neither.
    bare, start = _BRACKET.sub(" ", unquoted), 0
    if options.language == "en":  # its list of abbreviations has "me." and "no.", which end sentences far more often
        bare = _ENGLISH_STOP.sub("!", bare)
    for end in _sentence_ends(bare, options.language):
        space = paragraph.rfind(" ", start, end)
        if end < len(bare) and space >= 0 and bare[space:end].isspace():
            end = space  # opening marks belong to the next sentence
        yield _tokens((paragraph if options.keep_quotes else unquoted)[start:end], options, skipped)
        start = end


def _sentence_ends(text: str, language: str) -> Iterator[int]:
    cased, start = not text.islower(), 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        found = sentencex.segment(language, window)
        position, last = 0, 0
        for sentence in filter(None, map(str.strip, found)):
            begins = max(window.find(sentence, position), position)
            # In `"Stop!" said Alice.` the sentence goes on, which its small letter shows.
            goes_on = cased and sentence[0].islower() and window[position - 1] in "!?"
            if position and not goes_on:
                last = begins
                yield start + begins
            position = begins + len(sentence)
        if start + _WINDOW >= len(text):
            break
        start += last or window.rfind(" ") + 1 or _WINDOW
    yield len(text)


def _tokens(sentence: str, options: TextOptions, skipped: Counter[str]) -> list[str]:
    tokens: list[str] = []
    for match in _TOKEN.finditer(sentence):
        token, kind = match[0], match.lastgroup
        if kind == "word":
            if "'" in token and len(token) <= options.max_token_length:
                tokens += (_ELISIONS if options.language in _ELIDING else _CLITICS).split(token)
            else:
                tokens.append(token)
        elif kind in ("url", "email", "number"):
            name, action = ("numbers", options.numbers) if kind == "number" else ("addresses", options.addresses)
            if action == "drop":
                skipped[name] += 1
            else:
                tokens.append(token if action == "keep" else f"@{kind}@")
        else:
            tokens.append("--" if kind == "dash" else "..." if kind == "dots" else token)
    return tokens
