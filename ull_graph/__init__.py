"""Learn a readable Link Grammar from parses or raw text, in a property graph. Start from `Graph`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph as Graph
    from ull_graph.corpus.corpus import Corpus as Corpus
    from ull_graph.corpus.corpus import Parse as Parse
    from ull_graph.corpus.reading import read_parses as read_parses
    from ull_graph.corpus.text_options import TextOptions as TextOptions
    from ull_graph.corpus.writing import write_parses as write_parses
    from ull_graph.errors import InputError as InputError
    from ull_graph.errors import UllGraphError as UllGraphError
    from ull_graph.grammar.dictionary import read_dictionary as read_dictionary
    from ull_graph.grammar.dictionary import write_dictionary as write_dictionary
    from ull_graph.grammar.linkage import Linkage as Linkage
    from ull_graph.grammar.linkage import Parsed as Parsed
    from ull_graph.grammar.linkage import Ranked as Ranked
    from ull_graph.grammar.model import Grammar as Grammar
    from ull_graph.grammar.parser import Parser as Parser
    from ull_graph.learning.options import LearnOptions as LearnOptions
    from ull_graph.linking.options import PairOptions as PairOptions
    from ull_graph.progress import Reporter as Reporter
    from ull_graph.progress import reporting as reporting
    from ull_graph.view.diagram import Diagram as Diagram

# Each name is imported on first use, so that the command line starts without numpy or numba.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Diagram": "view.diagram",
    "Grammar": "grammar.model",
    "Graph": "api.graph",
    "InputError": "errors",
    "LearnOptions": "learning.options",
    "Linkage": "grammar.linkage",
    "PairOptions": "linking.options",
    "Parse": "corpus.corpus",
    "Parsed": "grammar.linkage",
    "Parser": "grammar.parser",
    "Ranked": "grammar.linkage",
    "Reporter": "progress",
    "TextOptions": "corpus.text_options",
    "UllGraphError": "errors",
    "read_dictionary": "grammar.dictionary",
    "read_parses": "corpus.reading",
    "reporting": "progress",
    "write_dictionary": "grammar.dictionary",
    "write_parses": "corpus.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
