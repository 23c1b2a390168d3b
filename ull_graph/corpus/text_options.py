"""The settings of the pre-cleaner, which a grammar remembers so that new text is tokenized as its own was."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from ull_graph.corpus.inputs import MAX_SENTENCE, MAX_TOKEN
from ull_graph.errors import UllGraphError

CHOICES = {
    "lines": ("auto", "wrapped", "separate"),
    "numbers": ("keep", "mask", "drop"),
    "addresses": ("keep", "mask", "drop"),
}


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """How running text becomes sentences and tokens. Of these, only `keep_case` applies to pretokenized text."""

    language: str = "en"  # an ISO 639 code; it chooses the abbreviations and the clitics
    keep_case: bool = False
    keep_quotes: bool = False
    numbers: str = "keep"  # "mask" writes @number@
    addresses: str = "mask"  # web and e-mail addresses; "mask" writes @url@ and @email@
    lines: str = "auto"  # "wrapped": only a blank line ends a paragraph; "separate": every line break does
    min_length: int = 1  # sentences with fewer tokens are skipped
    max_length: int = 250  # and so are those with more
    max_token_length: int = 100  # and those with a token of more characters

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise UllGraphError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        if not 1 <= self.min_length <= self.max_length <= MAX_SENTENCE:
            raise UllGraphError(f"Sentence lengths must keep 1 <= min_length <= max_length <= {MAX_SENTENCE}")
        if not 1 <= self.max_token_length <= MAX_TOKEN:
            raise UllGraphError(f"max_token_length must be from 1 to {MAX_TOKEN}")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def of(cls, grammar_options: Mapping[str, Any]) -> "TextOptions":
        """What a grammar remembers under `Grammar.options["text"]`, with the defaults for the rest."""
        stored = grammar_options.get("text") or {}
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})
