"""Java's class-data sharing, which saves a third of a short command's time on the embedded store.

The first run lists the classes that it loads, the second has an archive of them made beside its own work, and later
runs map that archive. Java ignores an archive that does not fit its jars or its options.
"""

import atexit
import os
import subprocess
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

_FOLDER = Path(__file__).with_name("__pycache__")  # where numba keeps its machine code too
_SURELY_LOADED = b"com/arcadedb/query/opencypher/"  # a list without it is from a run that stopped early


def sharing_options(java: Path, options: Sequence[str], jars: Sequence[str]) -> list[str]:
    """What to add to the options of the runtime that is about to start. Nothing where the cache cannot be written."""
    key = zlib.crc32(repr((options, [(file, Path(file).stat().st_mtime) for file in (str(java), *jars)])).encode())
    archive = _FOLDER / f"java-{key:08x}.jsa"
    if archive.exists():
        return [f"-XX:SharedArchiveFile={archive}"]
    classes, partial = archive.with_suffix(".classes"), archive.with_suffix(".partial")
    lock = FileLock(archive.with_suffix(".lock"), timeout=0, thread_local=False)
    try:
        lock.acquire()
        if not (classes.exists() and _SURELY_LOADED in classes.read_bytes()):
            atexit.register(lock.release)
            return [f"-XX:DumpLoadedClassList={classes}"]
        dump = ["-Xshare:dump", f"-XX:SharedClassListFile={classes}", f"-XX:SharedArchiveFile={partial}"]
        nowhere = subprocess.DEVNULL
        dumping = subprocess.Popen(
            [java, *options, *dump, "-cp", os.pathsep.join(jars)], stdin=nowhere, stdout=nowhere, stderr=nowhere
        )
    except OSError:  # also when another process has the lock
        return []

    @atexit.register
    def finish() -> None:
        with suppress(OSError):
            if dumping.wait() == 0:
                partial.replace(archive)
            elif dumping.returncode > 0:  # Java cannot do it here, so an empty archive stops further tries
                archive.touch()
            partial.unlink(missing_ok=True)
        lock.release()

    return []
