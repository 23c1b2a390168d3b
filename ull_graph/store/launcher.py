"""Runs Neo4j's community server without Docker, from its artifacts in Maven Central. Needs Java 17 or 21 and Maven."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock

from ull_graph.errors import UllGraphError
from ull_graph.progress import note, stage
from ull_graph.store.statements import CYPHER

VERSION = "5.26.30"  # as in docker-compose.yml
BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"
_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version></dependency>
  </dependencies>
</project>
"""
_OPENED = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
_PATIENCE = 300  # seconds to start, which may include recovering from a crash


def jar_folder() -> Path:
    """Where the server is kept once it is downloaded."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ull-graph" / f"neo4j-{VERSION}"


def download() -> Path:
    """Fetch the server, unless it is there already, and Neo4j Browser if the repository has it."""
    folder = jar_folder()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, stage(f"Downloading Neo4j {VERSION}"):
                (Path(scratch) / "pom.xml").write_text(_POM)
                if failure := _maven(scratch, "dependency:copy-dependencies", "-DincludeScope=runtime"):
                    raise UllGraphError(f"Maven could not download Neo4j {VERSION}: {failure}")
                if _maven(scratch, "dependency:copy", f"-Dartifact={BROWSER}"):
                    note(f"Maven could not download {BROWSER}, so this server will have no Browser")
                (Path(scratch) / "jars").rename(folder)
    return folder


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def browser_guide() -> Iterator[tuple[str, ...]]:
    """Serve our style and guide, and give the settings that make Browser load them."""
    port = free_port()
    address, command = f"http://127.0.0.1:{port}", [sys.executable, str(CYPHER.parent / "browser" / "serve.py")]
    with subprocess.Popen(
        [*command, "--port", str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        try:
            yield (f"browser.post_connect_cmd=style {address}/style.grass; play {address}/guide.html",)
        finally:
            child.terminate()


@dataclass(frozen=True)
class ServerOptions:
    home: Path  # its data, logs and configuration
    port: int = 7687
    http_port: int | None = 7474  # None for no HTTP and no Browser
    heap: str = "2g"
    java_options: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()  # lines of neo4j.conf, `name=value`


class LocalServer:
    """A server that listens on 127.0.0.1 only, as a child of this process. `with` starts and stops it."""

    def __init__(self, options: ServerOptions, password: str) -> None:
        """The password counts only on the first start in a home folder."""
        if len(password) < 8:
            raise UllGraphError("set NEO4J_PASSWORD to a password of your own, of at least 8 characters")
        self.options, self._password = options, password
        self.home = options.home.resolve()
        self.log = self.home / "logs" / "neo4j.log"
        self._console = self.home / "console.log"
        self.uri = f"bolt://127.0.0.1:{options.port}"
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def has_browser(self) -> bool:
        return self.options.http_port is not None and any(jar_folder().glob("neo4j-browser-*.jar"))

    def start(self) -> None:
        """Returns once the server takes queries."""
        ports = list(filter(None, (self.options.port, self.options.http_port)))
        for port in ports:
            try:
                socket.create_server(("127.0.0.1", port)).close()
            except OSError:
                raise UllGraphError(f"port {port} is in use: stop what listens there, or choose another") from None
        self._configure()
        java = [_program("java"), *self.options.java_options, f"-Xmx{self.options.heap}", "-cp", f"{download()}/*"]
        java += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED]
        with stage("Starting Neo4j"), self._console.open("wb") as log:
            if not (self.home / "data" / "dbms" / "auth.ini").exists():
                self._set_password(java)
            command = [*java, "org.neo4j.server.CommunityEntryPoint", f"--home-dir={self.home}"]
            self.process = subprocess.Popen([*command, f"--config-dir={self.home / 'conf'}"], stdout=log, stderr=log)
            try:
                deadline = time.monotonic() + _PATIENCE
                while not all(map(_listens, ports)):  # it opens them last
                    if self.process.poll() is not None or time.monotonic() > deadline:
                        raise UllGraphError(f"Neo4j did not start: see {self._console} and {self.log}")
                    time.sleep(0.1)
            except BaseException:
                self.stop(kill=True)
                raise

    def wait(self) -> None:
        if self.process is not None:
            self.process.wait()

    def stop(self, *, kill: bool = False) -> None:
        if self.process is not None:
            (self.process.kill if kill else self.process.terminate)()
            self.process.wait()
            self.process = None

    def _configure(self) -> None:
        configuration = self.home / "conf" / "neo4j.conf"
        if self.home.is_dir() and any(self.home.iterdir()) and not self._console.exists():
            raise UllGraphError(f"{self.home} holds other files: give the server a new or empty folder")
        configuration.parent.mkdir(parents=True, exist_ok=True)
        self._console.touch()
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.default_advertised_address": "127.0.0.1",
            "server.bolt.listen_address": f":{self.options.port}",
            "server.bolt.advertised_address": f":{self.options.port}",
            "server.http.enabled": str(self.options.http_port is not None).lower(),
            "server.http.listen_address": f":{self.options.http_port or 7474}",
            "server.http.advertised_address": f":{self.options.http_port or 7474}",
            "server.memory.pagecache.size": "1g",
            "server.directories.import": "import",  # without it, LOAD CSV may read any file
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "keep_none",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "browser.remote_content_hostname_whitelist": "127.0.0.1,localhost,guides.neo4j.com",  # for browser/serve.py
        }
        settings |= {line.partition("=")[0].strip(): line.partition("=")[2] for line in self.options.settings}
        configuration.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))

    def _set_password(self, java: list[str]) -> None:
        # In a file that Java reads its arguments from, the password stays out of the list of processes.
        quoted = self._password.replace("\\", "\\\\").replace('"', '\\"')
        with tempfile.TemporaryDirectory() as private:
            arguments = Path(private) / "arguments"
            arguments.write_text(f'org.neo4j.cli.AdminTool dbms set-initial-password -- "{quoted}"', encoding="utf-8")
            finished = subprocess.run(
                [*java, "-XX:TieredStopAtLevel=1", f"@{arguments}"],
                env={**os.environ, "NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
                capture_output=True,
                check=False,
            )
        if finished.returncode:
            raise UllGraphError("Neo4j's admin tool could not set the password: check that `java` is version 17 or 21")


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def _program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise UllGraphError(f"`{name}` is not on the PATH: install Java 17 and Maven, or use docker-compose.yml")
    return path


def _maven(folder: str, *arguments: str) -> str:
    """Gives the first line of its complaint, or nothing if it succeeded."""
    command = [_program("mvn"), "--batch-mode", "--quiet", *arguments, f"-DoutputDirectory={Path(folder) / 'jars'}"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return (
        "" if finished.returncode == 0 else (finished.stdout + finished.stderr).strip().partition("\n")[0] or "failed"
    )
