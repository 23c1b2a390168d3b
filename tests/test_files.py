import gzip

import pytest

from ull_graph.errors import UllGraphError
from ull_graph.files import output_text, write_text


@pytest.mark.parametrize("name", ["out.txt", "out.txt.gz"])
def test_an_interrupted_write_leaves_the_earlier_file_and_no_litter(tmp_path, name):
    (tmp_path / name).write_text("before")
    with pytest.raises(KeyboardInterrupt), output_text(tmp_path / name) as file:
        file.write("half" * 100_000)
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "before"}


def test_gzip_holds_no_name_or_time(tmp_path):
    write_text(tmp_path / "new/a.gz", "é\n")
    data = (tmp_path / "new/a.gz").read_bytes()
    assert gzip.decompress(data) == "é\n".encode()
    assert data[3:8] == bytes(5)


def test_a_replaced_file_keeps_its_mode_and_its_symbolic_links(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "private").read_text() == "new"
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_a_path_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(UllGraphError, match=f"{tmp_path}: cannot be written"):
        write_text(tmp_path, "text")
