"""Starts the Java runtime that comes with ArcadeDB, silently, and carries values across to it."""

import json
import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jpype
from arcadedb_embedded.jvm import get_bundled_jre_lib_path, get_jar_path

from ull_graph.store.class_archive import sharing_options

_OPENED = ("java.lang", "java.nio.channels.spi", "java.util.concurrent.atomic")
_OPTIONS = (
    # Most commands last seconds, too short for the optimizing compiler to pay, so the quick one inlines more.
    "-XX:TieredStopAtLevel=1",
    "-XX:C1MaxInlineSize=70",
    "-XX:C1MaxInlineLevel=15",
    "-XX:C1InlineStackLimit=20",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",  # a sixth of the start-up, spent on the jars that pip installed
    "-XX:+UseSerialGC",
    "-XX:+UseCompactObjectHeaders",
    "-XX:-UsePerfData",
    "-Xlog:disable",  # its warnings would go to standard output
    "-Xrs",  # signals stay Python's: on SIGTERM, Java would shut down under a running call and crash the process
    "-Xms192m",
    "-Xmn128m",
    "-Xmx2g",
    "--enable-native-access=ALL-UNNAMED",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED),
    f"-Djava.util.logging.config.file={Path(__file__).with_name('logging.properties')}",
    "-Darcadedb.maxPageRAM=400",
    "-Darcadedb.bucketDefaultPageSize=24576",  # each insertion scans the records of its page
    "-Darcadedb.txWalFlush=1",  # a commit is on the disk before it returns
    "-Darcadedb.polyglotEngineEnabled=false",
    "-Darcadedb.opencypher.loadCsv.allowFileUrls=false",  # a query reads the graph and nothing else
    "-Darcadedb.opencypher.loadCsv.allowRemoteUrls=false",
    "-Darcadedb.graph.supernodeThreshold=0",  # striping a hub's edges pays only with many writers
)
# The optimizing compiler halves long work. At ten times its usual thresholds, it leaves the start-up code alone.
_FOR_LONG_JOBS = (
    "-XX:TieredStopAtLevel=4",
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
)
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def start(*, long_job: bool) -> None:
    """The binding's own `start_jvm` prints a warning and leaves a `log/` folder, so this takes its place."""
    if not jpype.isJVMStarted():
        library, jars = Path(get_bundled_jre_lib_path()), sorted(map(str, Path(get_jar_path()).glob("*.jar")))
        java = library.parents[2] / "bin" / ("java.exe" if os.name == "nt" else "java")
        jpype.startJVM(
            str(library),
            *_OPTIONS,
            *sharing_options(java, _OPTIONS, jars),
            *(_FOR_LONG_JOBS if long_job else ()),
            f"-XX:ErrorFile={tempfile.gettempdir()}/ull-graph-jvm-%p.log",
            *shlex.split(os.environ.get("ARCADEDB_JVM_ARGS", "")),
            classpath=jars,
            interrupt=False,  # Ctrl-C stays Python's
        )


@contextmanager
def logged_errors_raised() -> Iterator[None]:
    """ArcadeDB logs some failed writes and carries on, trusting to a write-ahead log that a bulk load does not keep."""
    logging = jpype.JPackage("java").util.logging
    text, logger = jpype.JClass("java.io.ByteArrayOutputStream")(), logging.Logger.getLogger("com.arcadedb")
    handler = logging.StreamHandler(text, logging.SimpleFormatter())
    handler.setLevel(logging.Level.SEVERE)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        handler.close()
    if text.size():
        raise OSError("; ".join(str(text.toString()).splitlines()[1:3]))


def arcade(name: str) -> Any:
    """One of ArcadeDB's classes."""
    return jpype.JClass(f"com.arcadedb.{name}")


def as_json(value: object) -> str:
    """One string crosses to Java many times faster than its values would one by one."""
    return _ENCODER.encode(value)
