"""The style, guide and favourites for Neo4j Browser."""

import html
import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.library.test_library import fill
from ull_graph.store import open_store
from ull_graph.store.library import library

PARAMETERS = {"word": "day", "grammar": None, "limit": 20.0}  # as Browser sends those of the guide's first page


@pytest.fixture(scope="module")
def fetch():
    script = Path(__file__).parents[2] / "browser" / "serve.py"
    with subprocess.Popen([sys.executable, script, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        server.stdout.readline()
        address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        yield lambda path: build_opener(ProxyHandler({})).open(address + path).read()
        server.terminate()


def favourites(fetch):
    with zipfile.ZipFile(io.BytesIO(fetch("/favourites.zip"))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_every_query_of_the_guide_and_every_picture_has_rows_on_neo4j(fetch, neo4j_uri):
    steps = [html.unescape(step) for step in re.findall(r"(?s)runnable\">(.*?)</pre>", fetch("/guide.html").decode())]
    assert ':param {word: "day", grammar: null, limit: 20}' in steps
    queries = [step for step in steps if not step.startswith(":")]
    queries += [text for name, text in favourites(fetch).items() if "pictures" in name]
    assert len(queries) == 13
    with open_store(neo4j_uri) as store:
        fill(store)
        for query in queries:
            assert store.query(query, PARAMETERS), query


def test_the_favourites_hold_the_whole_library(fetch):
    assert {f"// {query.name}\n{query.text}" for query in library().values()} < set(favourites(fetch).values())


def test_serves_nothing_but_its_three_files(fetch):
    assert b'caption: "{label}"' in fetch("/style.grass")
    with pytest.raises(HTTPError, match="404"):
        fetch("/serve.py")
