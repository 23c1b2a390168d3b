"""Which language model to use. This module loads no numerical library."""

from dataclasses import dataclass, replace

from ull_graph.errors import UllGraphError

MAX_LENGTH = 250  # words in a sentence that is scored or generated
EXACT_LENGTH = 60  # in longer sentences only the trees with short links are summed
MAX_ORDER = 64
WHOLE_PATH = "all"
MAX_BAG = 20  # words that can be put in order
MAX_SAMPLES = 1_000_000
MODEL_LABEL = "LanguageModel"  # of the node that holds a stored model


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """What a word is conditioned on, and how its probability is estimated."""

    order: int = 2  # ancestors: 1 is the parent alone
    neighbours: bool = True  # also the words to the left
    smoothing: bool = True  # if not, relative frequencies after the longest context that was seen

    def __post_init__(self) -> None:
        if not isinstance(self.order, int) or not 1 <= self.order <= MAX_ORDER:
            raise UllGraphError(f"The order must be from 1 to {MAX_ORDER}, or {WHOLE_PATH}, not {self.order!r}")

    @classmethod
    def of(cls, order: int | str | None, neighbours: bool | None, smoothing: bool) -> "ModelOptions":
        """The best model if nothing is asked for. To name an order is to ask for the path alone."""
        if neighbours is None:
            neighbours = order is None
        depth = cls.order if order is None else MAX_ORDER if order == WHOLE_PATH else order
        return cls(order=depth, neighbours=neighbours, smoothing=smoothing)  # type: ignore[arg-type]

    def within(self, depth: int) -> "ModelOptions":
        """With no more ancestors than the deepest training tree has."""
        return replace(self, order=min(self.order, depth))


@dataclass(frozen=True, kw_only=True)
class SamplingOptions:
    count: int = 10
    word: str | None = None  # that every sentence holds
    temperature: float = 1.0
    max_length: int = 40
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.count <= MAX_SAMPLES:
            raise UllGraphError(f"The number of sentences must be from 0 to {MAX_SAMPLES:,}, not {self.count}")
        if not 0.01 <= self.temperature <= 100:
            raise UllGraphError(f"The temperature must be from 0.01 to 100, not {self.temperature}")
        if not 1 <= self.max_length <= MAX_LENGTH:
            raise UllGraphError(f"The length limit must be from 1 to {MAX_LENGTH} words, not {self.max_length}")
        if self.seed < 0:
            raise UllGraphError(f"The seed must not be negative, as {self.seed} is")
