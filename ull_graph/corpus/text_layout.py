"""From the lines of a file to its paragraphs: Project Gutenberg's boilerplate, and hard wrapping."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

_START = regex.compile(r"\s*\*{3}\s*START OF (THE|THIS) PROJECT GUTENBERG|\*END\*\s*THE SMALL PRINT", regex.I)
_END = regex.compile(r"\s*(\*{3}\s*)?END OF (THE |THIS )?PROJECT GUTENBERG", regex.I)
_CREDIT = regex.compile(r"(This )?(e-?text |e-?book )?(was )?(produced|prepared|transcribed) (by|from)\b", regex.I)
_ILLUSTRATION = regex.compile(r"\[Illustration[^\]]{0,2000}\]")
_FINISHED = regex.compile(r"(?r)\p{Sentence_Terminal}[\p{Quotation_Mark}\p{Pe}\s]*$")
_NARROWEST_PAGE = 30
_SAMPLE = 5000


def paragraphs(lines: Sequence[str], layout: str, skipped: Counter[str]) -> Iterator[str]:
    """The stretches of text that no sentence runs across. `layout` is `TextOptions.lines`."""
    body = _without_boilerplate(lines)
    skipped["lines of Project Gutenberg boilerplate"] += sum(map(bool, lines)) - sum(map(bool, body))
    is_book = len(body) < len(lines)
    if layout == "wrapped" or (layout == "auto" and _is_wrapped(body[:_SAMPLE])):
        blocks: Iterator[str] = (" ".join(block) for filled, block in groupby(body, bool) if filled)
    else:
        blocks = filter(None, body)
    for block in blocks:
        if is_book:
            block, count = _ILLUSTRATION.subn(" ", block)
            skipped["captions of illustrations"] += count
        yield block


def _without_boilerplate(lines: Sequence[str]) -> Sequence[str]:
    """What stands between the start and end marks. A file may hold several books, or have lost either mark."""
    marks = [
        (number, bool(_START.match(line)))
        for number, line in enumerate(lines)
        if line.startswith(("*", "End of", "END OF")) and (_START.match(line) or _END.match(line))
    ]
    if not marks:
        return lines
    body = [] if marks[0][1] else list(lines[: marks[0][0]])
    for (start, opens), (end, _) in pairwise([*marks, (len(lines), False)]):
        if opens:
            first = start + 1
            while first < end and not lines[first]:
                first += 1
            if first < end and _CREDIT.match(lines[first]):
                while first < end and lines[first]:
                    first += 1
            body += [*lines[first:end], ""]
    return body


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether most line breaks fall within a sentence, at a point where the line was about full."""
    broken = [line for line, following in pairwise(lines) if line and following]
    if not broken:
        return False
    width = sorted(map(len, broken))[len(broken) * 9 // 10]
    full = sum(len(line) > 0.7 * width and not _FINISHED.match(line) for line in broken)
    punctuated = any(_FINISHED.match(line) for line in lines)
    return width >= _NARROWEST_PAGE and 2 * full >= len(broken) and punctuated
