"""Past a limit, the reader refuses without first building what it refuses."""

import io
import subprocess
import sys
import zipfile

import pytest

import treeyard as ty
from treeyard.data import limits

CAPPED = """
import resource, sys
import treeyard as ty
with open("/proc/self/statm") as sizes:
    cap = int(sizes.read().split()[0]) * resource.getpagesize() + 200 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        print(ty.read_table(path))
    except ty.TreeyardError as error:
        print(error)
"""


def inflating_workbook():
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range(101):
            part.write(b" " * limits.MEGABYTE)
    return stream.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on the address space")
def test_each_limit_is_refused_by_name_under_a_memory_cap(tmp_path):
    files = {
        "25 MB": lambda: b"1,2\n" * 7_000_000,
        "200,000 rows": lambda: b"1,2\n" * 6_000_000,
        "1,000 columns": lambda: (b"1," * 100_000 + b"1\n") * 100,
        "5,000,000 cells": lambda: (b"1," * 99 + b"1\n") * 120_000,
        "a million characters": lambda: b"," * 25_000_000,
        "unpacks to more than the limit of 100 MB": inflating_workbook,
    }
    paths = [tmp_path / str(number) for number in range(len(files))]
    for path, make in zip(paths, files.values(), strict=True):
        path.write_bytes(make())
    run = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for limit, message in zip(files, run.stdout.splitlines(), strict=True):
        assert limit in message


def test_the_widest_table_is_read_and_one_more_column_is_not():
    def table(width):
        return "\n".join(",".join([cell] * width) for cell in "a12").encode()

    assert ty.read_table(table(1000)).X.shape == (2, 999)
    with pytest.raises(ty.TreeyardError, match="1,000 columns"):
        ty.read_table(table(1001))


def test_an_arff_file_is_refused_before_its_rows_are_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    head = b"@relation r\r\n@attribute a numeric\r\n@attribute b {u,v}\r\n@data\r\n"
    rows = b"1,u\r\n\r\n  % aside\r\n 2,v\r\n" * 2
    assert len(ty.read_table(head + rows).y) == 4
    with pytest.raises(ty.TreeyardError, match="4 rows"):
        ty.read_table(head + b"not a row\n" + rows)
    with pytest.raises(ty.TreeyardError, match="1,100,000 lines"):
        ty.read_table(head + rows + b"\n" * limits.MAX_LINES)


def test_the_limit_on_rows_counts_neither_names_nor_empty_lines(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    content = b"a,b\n" + b"1,u\n\n2,v\n,\n" * 2
    assert len(ty.read_table(content).y) == 4
    with pytest.raises(ty.TreeyardError, match="4 rows"):
        ty.read_table(content + b"3,u\n")
