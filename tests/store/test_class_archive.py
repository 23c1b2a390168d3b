import subprocess
import sys

PROGRAM = """
import pathlib, sys
from ull_graph.store import class_archive, open_store
class_archive._FOLDER = pathlib.Path(sys.argv[1])
print(open_store(sys.argv[2], create=True).stats().sentences)  # and never closed, as in many a script
"""


def test_the_store_works_silently_before_with_and_despite_the_archive(tmp_path):
    def run(*extra):
        finished = subprocess.run(
            [sys.executable, "-c", PROGRAM, tmp_path / "cache", tmp_path / "graph"],
            env={"ARCADEDB_JVM_ARGS": " ".join(extra)},
            capture_output=True,
            text=True,
        )
        assert (finished.stdout, finished.stderr) == ("0\n", "")

    run()
    run()
    [archive] = (tmp_path / "cache").glob("*.jsa")
    run("-Xshare:on")  # Java refuses to start unless it can use the archive
    start = archive.read_bytes()[:1_000_000]
    for damaged in (start, b""):
        archive.unlink()
        archive.write_bytes(damaged)
        run()
