"""The kinds of context in which events are counted."""

from typing import NamedTuple

from ull_graph.lm.events import (
    AFTER_HEAD,
    DISTANCE,
    FIRST_LEFT,
    FIRST_RIGHT,
    GRANDPARENT,
    HEAD,
    LAST,
    NEXT_LEFT,
    NEXT_RIGHT,
    PATH,
    SECOND_LAST,
    SIDE,
    THIRD_LAST,
)
from ull_graph.lm.options import ModelOptions
from ull_graph.lm.terms import BRANCH, CATEGORY, WORD

# What a context depends on. The chart reads each group once for each value of that, and adds them up.
OF_HEAD, OF_NEIGHBOURS, OF_BOTH, OF_PATH = range(4)
GROUPS = 4

_FIRST, _NEXT = (FIRST_LEFT, FIRST_RIGHT), (NEXT_LEFT, NEXT_RIGHT)
_ALL = _FIRST + _NEXT
_APART = (FIRST_LEFT, NEXT_LEFT, NEXT_RIGHT)  # through `first+`, the last word is the head itself


class Context(NamedTuple):
    """The connector, and some slots, each at a level of `terms`."""

    group: int
    fields: tuple[tuple[int, int], ...]
    connectors: tuple[int, ...] = _ALL
    words: bool = True  # if not, only the categories that follow are counted


def _of(slots: tuple[int, ...], *levels: int) -> tuple[tuple[int, int], ...]:
    return tuple(zip(slots, levels, strict=True))


_W, _C, _B = WORD, CATEGORY, BRANCH
_UP, _BACK = (HEAD, GRANDPARENT, SIDE), (LAST, SECOND_LAST, THIRD_LAST)
_PARENT = [
    Context(OF_HEAD, ()),
    Context(OF_HEAD, ((HEAD, _B),), words=False),
    Context(OF_HEAD, ((HEAD, _C),)),
    Context(OF_HEAD, ((HEAD, _W),)),
]
_GRANDPARENT = [
    Context(OF_PATH, _of(_UP, _B, _B, _W), words=False),
    Context(OF_PATH, _of(_UP, _C, _C, _W)),
    Context(OF_PATH, _of(_UP, _W, _C, _W)),
    Context(OF_PATH, _of(_UP, _W, _W, _W)),
]
_NEIGHBOURS = [
    Context(OF_NEIGHBOURS, ((THIRD_LAST, _W),)),
    Context(OF_NEIGHBOURS, ((SECOND_LAST, _W),)),
    Context(OF_NEIGHBOURS, ((LAST, _W),), _APART),
    Context(OF_NEIGHBOURS, _of(_BACK[:2], _C, _C)),
    Context(OF_NEIGHBOURS, _of(_BACK[:2], _W, _W)),
    Context(OF_NEIGHBOURS, _of(_BACK, _C, _C, _C), words=False),
    Context(OF_NEIGHBOURS, _of(_BACK, _W, _W, _W)),
    Context(OF_BOTH, _of((HEAD, LAST), _C, _C), _APART),
    Context(OF_BOTH, _of((HEAD, LAST), _W, _C), _APART),
    Context(OF_BOTH, _of((HEAD, LAST), _C, _W), _APART),
    Context(OF_BOTH, _of((HEAD, LAST), _W, _W), _APART),
    Context(OF_BOTH, _of((HEAD, LAST, SECOND_LAST), _C, _C, _C), _APART, words=False),
    Context(OF_BOTH, _of((HEAD, LAST, SECOND_LAST), _W, _W, _W), _APART),
    Context(OF_BOTH, _of((HEAD, AFTER_HEAD, DISTANCE), _C, _C, _W), (NEXT_RIGHT,), words=False),
]
_PLAIN_NEIGHBOURS = [
    Context(OF_BOTH, ((HEAD, _W),), _NEXT),
    Context(OF_BOTH, _of((HEAD, LAST), _W, _C), _NEXT),
    Context(OF_BOTH, _of((HEAD, LAST), _W, _W), _NEXT),
]


def contexts_of(options: ModelOptions) -> list[Context]:
    """Sorted by group, and within a group from general to particular. Stored weights are in this order."""
    paths = [Context(OF_PATH, ((PATH + k, _W),)) for k in range(options.order - 2)]
    if not options.smoothing:
        # One chain of ever longer contexts for each connector, since only the longest that was seen is used.
        chain = [_PARENT[-1]._replace(group=OF_PATH), _GRANDPARENT[-1], *paths][: options.order]
        if not options.neighbours:
            return chain
        return _PLAIN_NEIGHBOURS + [context._replace(connectors=_FIRST) for context in chain]
    return _PARENT + _NEIGHBOURS * options.neighbours + _GRANDPARENT * (options.order > 1) + paths
