"""The files in `cypher/`, which both stores run."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel has the folder inside the package, a checkout beside it.
CYPHER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"

OUTWARD, INWARD = {"left": "-", "right": "->"}, {"left": "<-", "right": "-"}
_SYNTAX = re.compile(r"[A-Za-z]\w*|<-|->|-", re.ASCII)


@cache
def statement(name: str, **syntax: str) -> str:
    """The text of `cypher/NAME.cypher`.

    `{{label}}` and the like stand where Cypher takes no parameter: a label, a relationship type or an arrow.
    Nothing else may go there, so that a user's text can only ever travel as a parameter.
    """
    text = (CYPHER / f"{name}.cypher").read_text(encoding="utf-8")
    for place, value in syntax.items():
        if not _SYNTAX.fullmatch(value):
            raise ValueError(f"{value!r} is not a plain Cypher name")
        text = text.replace("{{" + place + "}}", value)
    return text


def schema() -> list[str]:
    """The statements that create the constraints and indexes, if they are missing."""
    return [part.strip() for part in statement("store/schema").split(";") if part.strip()]
