"""The stored queries and the tree page on the embedded Gutenberg graph.

To save the ingest, set `GUTENBERG_GRAPH` to a closed embedded graph of `gutenberg/train`. It is copied, not changed.
"""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.common import Figure, timed, ull_graph
from ull_graph import Graph
from ull_graph.store.library import library

_WORDS = ("day", "saw", "the", "teapot")  # two of middling frequency, a hub and a rare word
_OTHERS = ("follows", "word-pairs")  # about nodes that this graph does not have

Questions = dict[str, list[dict[str, Any]]]


def learned(corpora: Path, scratch: Path) -> Path:
    """The graph, with a default grammar under two names so that there are two to compare."""
    folder = scratch / "gutenberg.graph"
    if given := os.environ.get("GUTENBERG_GRAPH"):
        shutil.copytree(given, folder)
    else:
        ull_graph("ingest", corpora / "gutenberg" / "train", "--db", folder)
    with Graph(folder) as graph:
        if not graph.store.grammars():
            graph.learn()
        graph.store.save_grammar(replace(graph.grammar(), name="again"), graph.store.training_data())
    return folder


def questions(graph: Graph) -> Questions:
    categories = [graph.query("word-categories", {"word": word})[0]["category"] for word in _WORDS]
    asked: Questions = {}
    for name, query in library().items():
        needed = {parameter.name for parameter in query.parameters if parameter.required}
        if needed == {"word"}:
            asked[name] = [{"word": word} for word in _WORDS]
        elif needed == {"category"}:
            asked[name] = [{"category": category} for category in categories]
        else:
            asked[name] = [{"left": "fine", "right": "day"}, {"left": "the", "right": "house"}] if needed else [{}]
    return {name: values for name, values in asked.items() if name not in _OTHERS}


def timings(graph: Graph, asked: Questions, store: str, answers: list[object]) -> Iterator[Figure]:
    """Each question is asked once, so the first of a query's includes its planning. Rows are added to `answers`."""
    for name, values in asked.items():
        runs = [timed(lambda: graph.query(name, parameters)) for parameters in values]  # noqa: B023
        answers.extend(rows for _, rows in runs)
        seconds = [seconds for seconds, _ in runs]
        target = "under 0.5 s" if {"word", "category"} & set(values[0]) else ""
        title = f"{store}: `{name}`"
        if len(runs) > 1:
            title += f", slowest of {len(runs)} (median {median(seconds):.2f} s)"
        yield Figure(title, max(seconds), "s", target=target)


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    folder, page = learned(corpora, scratch), scratch / "tree.html"
    with Graph(folder) as graph:
        yield from timings(graph, questions(graph), "Embedded", [])
    yield Figure("`tree`", ull_graph("tree", "--db", folder).seconds, "s")
    yield Figure("`tree -o tree.html`", ull_graph("tree", "--db", folder, "-o", page).seconds, "s")
    yield Figure("The page's size", page.stat().st_size / 1e6, "MB")
    yield from _in_chromium(page)


def _in_chromium(page: Path) -> Iterator[Figure]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        opening, _ = timed(lambda: (tab.goto(page.as_uri()), tab.wait_for_selector("article")))
        finding, _ = timed(
            lambda: (tab.fill("#search", "day"), tab.keyboard.press("Enter"), tab.wait_for_selector(".found"))
        )
    yield Figure("Opening the page in Chromium", opening, "s")
    yield Figure("Finding a word in it", finding, "s")
