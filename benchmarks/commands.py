"""Every command on a tiny input, as a whole process beside the same call from Python, on both stores."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.common import Figure, timed, ull_graph
from ull_graph import Graph, read_parses
from ull_graph.store.launcher import LocalServer, ServerOptions, free_port

EXAMPLES = Path(__file__).parent.parent / "examples"


@dataclass(frozen=True)
class Input:
    name: str
    train: list[Path]
    more: Path  # to ingest later
    test: Path


TINY = Input("tiny", [EXAMPLES / "train.ull"], EXAMPLES / "more.ull", EXAMPLES / "test.ull")


class Step(NamedTuple):
    name: str
    arguments: list[object]
    call: Callable[[Graph], object]
    uses_store: bool = True


def steps(given: Input, work: Path) -> list[Step]:
    """In an order in which each finds what it needs, starting from an empty graph."""
    work.mkdir()
    text, plan, out, dictionary = work / "text.txt", work / "plan.toml", work / "out.ull", work / "dictionary"
    text.write_text("".join(" ".join(parse.tokens) + "\n" for parse in read_parses(given.test)), "utf-8")
    plan.write_text('[grid]\nmethod = ["random"]\ncategories = [5, 10]\n')
    test, bag, similar = given.test, ["the", "sees", "a", "dog", "cat"], ["query", "similar-words", "word=cat"]
    ale = ["learn", "--method", "ale", "--categories", 20]
    from_dictionary = ["parse", text, "--dict", dictionary, "-o", out]
    return [
        Step("ingest", ["ingest", *given.train], lambda g: g.ingest(given.train)),
        Step("stats", ["stats"], lambda g: g.stats()),
        Step("learn --method ale", ale, lambda g: g.learn(method="ale", categories=20)),
        Step("learn", ["learn"], lambda g: g.learn()),
        Step("export", ["export", dictionary], lambda g: g.export(dictionary)),
        Step("parse", ["parse", text, "-o", out], lambda g: g.parse(text, output=out)),
        Step("parse --dict", from_dictionary, lambda g: g.parse(text, dictionary=dictionary, output=out), False),
        Step("evaluate", ["evaluate", test], lambda g: g.evaluate(test)),
        Step("query", similar, lambda g: g.query("similar-words", {"word": "cat"})),
        Step("tree -o", ["tree", "-o", work / "tree.html"], lambda g: g.write_tree(work / "tree.html")),
        Step("move", ["move", "the", "article", "--new"], lambda g: g.move(["the"], "article", create=True)),
        Step("rename", ["rename", "article", "determiner"], lambda g: g.rename("article", "determiner")),
        Step("merge", ["merge", "determiner", "AA"], lambda g: g.merge(["determiner", "AA"])),
        Step("ingest one more file", ["ingest", given.more], lambda g: g.ingest(given.more)),
        Step("update", ["update"], lambda g: g.update()),
        Step("estimate", ["estimate"], lambda g: g.estimate()),
        Step("score", ["score", text], lambda g: g.score(text)),
        Step("perplexity", ["perplexity", text], lambda g: g.perplexity(text)),
        Step("rank", ["rank", text], lambda g: g.rank(text)),
        Step("arrange", ["arrange", *bag], lambda g: g.arrange(bag)),
        Step("generate -n 100", ["generate", "-n", 100], lambda g: g.generate(100)),
        Step("sweep of 2 runs", ["sweep", plan, "--reference", test], lambda g: g.sweep(plan, reference=test)),
        Step("copy", ["copy", work / "copy.graph"], lambda g: g.copy(work / "copy.graph")),
        Step("remove one file", ["remove", given.more], lambda g: g.remove(given.more)),
        Step("link", ["link", *given.train, "-o", out], lambda g: g.link(given.train, out), False),
    ]


def on_both_stores(given: Input, scratch: Path) -> Iterator[Figure]:
    yield from _timings(given, "embedded", scratch, str(scratch / "commands.graph"), str(scratch / "calls.graph"))
    password = secrets.token_hex(8)
    with (
        patch.dict("os.environ", NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=password),
        LocalServer(ServerOptions(scratch / "neo4j-commands", free_port(), None), password) as first,
        LocalServer(ServerOptions(scratch / "neo4j-calls", free_port(), None), password) as second,
    ):
        yield from _timings(given, "Neo4j", scratch, first.uri, second.uri)


def _timings(given: Input, store: str, scratch: Path, for_commands: str, for_calls: str) -> Iterator[Figure]:
    commands, calls = (steps(given, scratch / f"{store}-{way}") for way in ("commands", "calls"))
    with Graph(for_calls) as graph:
        graph.open(create=True)
        for command, call in zip(commands, calls, strict=True):
            if command.uses_store or store == "embedded":
                # The call goes first, so that any compiling is behind the process.
                in_python, _ = timed(lambda: call.call(graph))  # noqa: B023
                seconds = ull_graph(*command.arguments, env={"ULL_GRAPH_DB": for_commands}).seconds
                name = f"`{command.name}`, {given.name}, {store if command.uses_store else 'no store'}"
                yield Figure(name, seconds, "s", "from Python, on an open graph", in_python)


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    yield Figure("`--help`", min(ull_graph("--help").seconds for _ in range(5)), "s", target="under 0.3 s")
    yield from on_both_stores(TINY, scratch)
