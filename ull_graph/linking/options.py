"""The choices that `link` offers."""

from dataclasses import dataclass

from ull_graph.errors import UllGraphError

METHODS = ("default", "mst", "link-grammar", "hybrid", "adjacent", "random")
MAX_WINDOW = 30


@dataclass(frozen=True, kw_only=True)
class PairOptions:
    """How `mst` and `hybrid` count pairs of words and score links."""

    window: int = 6  # pairs are counted up to this many tokens apart
    decay: float = 1.0  # a pair d tokens apart counts 1 / d ** decay
    nearness: float = 1.0  # a link of length d scores its mutual information plus nearness / d

    def __post_init__(self) -> None:
        if not 1 <= self.window <= MAX_WINDOW:
            raise UllGraphError(f"window must be from 1 to {MAX_WINDOW}")
        if not 0 <= self.decay <= 10:
            raise UllGraphError("decay must be from 0 to 10")
        if not 0 <= self.nearness <= 100:
            raise UllGraphError("nearness must be from 0 to 100")


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    method: str = "default"
    senses: bool = False  # split ambiguous words into word@a and word@b first
    seed: int = 0
    pairs: PairOptions = PairOptions()
    dictionary: str = "en"  # for link-grammar and hybrid: an installed language or a dictionary's folder

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UllGraphError(f"There is no method {self.method!r} of linking; choose from {', '.join(METHODS)}")
        if self.seed < 0:
            raise UllGraphError("seed must not be negative")
