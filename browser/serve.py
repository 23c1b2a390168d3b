"""Serve the style, the guide and the favourites to Neo4j Browser, which can load them only over HTTP.

Needs only the standard library, so that the compose file can run it in a bare Python image.
"""

import argparse
import html
import io
import re
import zipfile
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent


def guide(address: str) -> bytes:
    """The guide, with the query in that file in place of each `{{file}}`."""

    def query(found: re.Match[str]) -> str:
        lines = (HERE / found[1]).read_text(encoding="utf-8").splitlines()
        return html.escape("\n".join(line for line in lines if not line.startswith("//")), quote=False)

    template = (HERE / "guide.html").read_text(encoding="utf-8").replace("{address}", address)
    return re.sub(r"\{\{(.+?)\}\}", query, template).encode()


def favourites() -> bytes:
    """Browser imports a zip file of queries, and makes a folder of favourites from each folder in it."""
    folders = {"ull-graph pictures": HERE / "favourites", "ull-graph tables": HERE.parent / "cypher" / "library"}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, folder in folders.items():
            for path in sorted(folder.glob("*.cypher")):
                title = f"// {path.stem}\n".encode()  # the first line names a favourite, and has room for few words
                archive.writestr(zipfile.ZipInfo(f"{name}/{path.name}"), title + path.read_bytes())
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    """Browser's page has another origin, and sends headers that make it ask for permission first."""

    def do_OPTIONS(self) -> None:
        self._answer("text/plain", b"")

    def do_GET(self) -> None:
        if self.path == "/style.grass":
            self._answer("text/plain; charset=utf-8", (HERE / "style.grass").read_bytes())
        elif self.path == "/guide.html":
            self._answer("text/html; charset=utf-8", guide(f"http://127.0.0.1:{self.request.getsockname()[1]}"))
        elif self.path == "/favourites.zip":
            self._answer("application/zip", favourites())
        else:
            self.send_error(HTTPStatus.NOT_FOUND, "Try /style.grass, /guide.html or /favourites.zip")

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line each."""

    def _answer(self, content_type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "*")
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7475)
    options = parser.parse_args()
    try:
        server = ThreadingHTTPServer((options.host, options.port), Handler)
    except OSError as error:
        parser.exit(1, f"cannot listen on port {options.port}: {error.strerror}; choose another with --port\n")
    address = f"http://127.0.0.1:{server.server_port}"
    print(f"In Neo4j Browser, run\n  :style {address}/style.grass\n  :play {address}/guide.html")
    print(f"and drop {address}/favourites.zip on its window after downloading it.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
