"""However a table is laid out in its file, it reads like the clean one."""

import io

import numpy as np
import pytest

import treeyard as ty

HEADER = "size,colour,weight,grade"
ROWS = [
    f"{1.5 + i * 7 % 11},{['red', 'tan', 'blue'][i % 3]},{100 + i * 37 % 50},{'AB'[i % 2]}"
    for i in range(24)
]
BODY = "\n".join(ROWS) + "\n"
CLEAN = f"{HEADER}\n{BODY}"


def each_line(change, header=None):
    return "\n".join([header or change(HEADER), *map(change, ROWS)])


def numbered(header, separator=","):
    rows = [f'"{i}",{row}' for i, row in enumerate(ROWS, start=1)]
    return "\n".join([header, *rows]).replace(",", separator)


LAYOUTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "aligned with spaces": each_line(lambda r: "".join(c.rjust(9) for c in r.split(",")) + "  "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "spaces around values": CLEAN.replace(",", " , "),
    "spaces around quotes": each_line(lambda row: " , ".join(f'"{c}"' for c in row.split(","))),
    "single quotes": each_line(lambda row: ",".join(f"'{c}'" for c in row.split(","))),
    "whole lines in quotes": each_line(lambda row: f'"{row}"'),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "padding at the end": CLEAN + ",,,\n" * 500 + "\x1a",
    "null characters": CLEAN.replace("red", "red\0", 1) + "\0" * 300,
    "separator after every line": each_line(lambda row: row + ","),
    "separator after the rows only": each_line(lambda row: row + ",", HEADER),
    "separator after the header only": f"{HEADER},\n{BODY}",
    "separator after one row": CLEAN.replace("A\n", "A,\n", 1),
    "empty columns": each_line(lambda row: ",," + row.replace(",", ",,", 1) + "," * 2000),
    "a bare title": f"Apples, by size\n\n{CLEAN}",
    "a title with a semicolon": f"Apples; autumn\n{CLEAN}",
    "many comments": "# a, b, c\n" * 40 + CLEAN,
    "facts above": f"Exported,2024-05-01,by,\nRows,24,,\n,,,\n{CLEAN}",
    "group headings": f"Looks,,Scale,Result\n{CLEAN}",
    "units": f"{HEADER}\ncm,,g,\n{BODY}",
    "an underline": f"{HEADER}\n----,---,---,---\n{BODY}",
    "a Markdown table": each_line(
        lambda row: f"| {row.replace(',', ' | ')} |",
        f"| {HEADER.replace(',', ' | ')} |\n|---|:--|--:|---|",
    ),
    "a repeated header": CLEAN.replace(ROWS[9], f"{HEADER}\n{ROWS[9]}"),
    "a total and footnotes": f"{CLEAN}Total,,2900,\n\nSource: an orchard,,,\nChecked twice\n",
    "a pandas index": numbered(f",{HEADER}"),
    "write.table's short header": numbered(HEADER, " "),
}


def assert_like_clean(data):
    clean = ty.read_table(CLEAN.encode())
    assert data.X.features == clean.X.features
    np.testing.assert_array_equal(data.X.values, clean.X.values)
    assert data.y.tolist() == clean.y.tolist() == ["A", "B"] * 12


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_reads_like_the_clean_file(name):
    assert_like_clean(ty.read_table(LAYOUTS[name].encode()))


def test_paths_bytes_and_open_files_read_alike(tmp_path):
    path = tmp_path / "apples.xlsx"
    path.write_text(CLEAN)
    for file in (path, str(path), io.BytesIO(CLEAN.encode()), io.StringIO(CLEAN)):
        assert_like_clean(ty.read_table(file))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["€", "# é", "°C", "encoding=cp1252 ß"])
def test_symbols_do_not_mislead_decoding(encoding, name):
    text = f"{name};y\n" + "$1;é\n$2;?\n$3;½\n" * 40
    data = ty.read_table(text.encode(encoding))
    assert (data.X.names, set(data.y)) == ([name], {"é", "½"})


@pytest.mark.parametrize("encoding", ["ascii", "utf-8", "utf-16", "cp1252", "cp1250", "cp1251"])
def test_only_a_guessed_encoding_gets_a_note(encoding):
    data = ty.read_table(CLEAN.replace("red", "rosé łódź да").encode(encoding, "ignore"))
    assert ("Western European" in data.notes[0]) == encoding.startswith("cp")


@pytest.mark.parametrize(
    ("text", "first_name", "n_rows"),
    [
        (BODY, "column 1", 24),
        ("Apples\n" + BODY, "column 1", 24),
        ("2.5,,,A\n" + BODY, "column 1", 25),
        ("about 3,red,120,A\n" + BODY, "column 1", 25),
        ("x,s,e\nb,s,p\nx,y,p\nb,y,e\nx,s,p\nb,s,e\n", "column 1", 6),
        ("cap,stem,safe\nb,s,p\nx,y,p\nb,y,e\nx,s,p\nb,s,e\n", "cap", 5),
        ("2021,2022,2023,kind\n1.5,2,9,a\n4,1,1,b\n", "2021", 2),
        ("2010,2020,kind\n" + "1.5,2,a\n4,1,b\n" * 3, "2010", 6),
        ("0,1,2\n1.5,2,9\n4,1,1\n", "0", 2),
        ("# made by hand\n#,b\n4,x\n2,y\n", "#", 2),
        ("a,b\n1,x\n2,y\n", "a", 2),
        ("a,,c\n1,2,x\n2,5,y\n", "a", 2),
    ],
)
def test_the_first_row_is_taken_for_names_only_if_it_differs(text, first_name, n_rows):
    data = ty.read_table(text.encode())
    assert (data.X.names[0], len(data.y)) == (first_name, n_rows)


def test_the_guess_about_names_can_be_overruled():
    assert len(ty.read_table(BODY.encode(), header=True).y) == 23
    assert len(ty.read_table(b"a,b\nx,u\ny,v\n", header=False).y) == 3


def test_quoted_cells_keep_separators_quotes_and_line_breaks():
    text = 'x,"two\nlines",y\n1,"a,b",u\n2,"say ""hi""",v\n3,"c\r\nd",u\n4,5" pot,v\n5,"6\\" pot",v'
    data = ty.read_table(text.encode(), inputs=["two lines"])
    assert data.X["two lines"].tolist() == ["a,b", 'say "hi"', "c\nd", '5" pot', '6" pot']
    assert data.lines.tolist() == [3, 4, 5, 7, 8]


@pytest.mark.parametrize(
    "row", ["2.5,red,A", "2.5,red, striped,120,A", "2,5,red,120,A", "2.5,red, striped,120,"]
)
def test_a_ragged_row_is_left_out_and_never_shifted(row):
    data = ty.read_table(f"{HEADER}\n1.5,red,100,\n{row}\n{BODY}".encode())
    assert_like_clean(data)
    assert any(note.startswith("Line 3 has") for note in data.notes)


def test_a_last_row_that_only_looks_like_a_total_is_kept():
    text = "level,x,y\n" + "good,1,5.5\naverage,2,6.5\n" * 10
    assert len(ty.read_table(text.encode()).y) == 20


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (HEADER.encode(), "no rows"),
        (bytes(range(256)), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40) + b"IEND", "binary"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (b"<!DOCTYPE html><table>", "web page"),
        (b"PK\x03\x04 not really", "workbook"),
        (b"x\n1\n2\n3\n", "only one column"),
        (b"x\n1,5\n2,25\n3,5\n", "only one column"),
        (b"city\nNew York\nParis\nRome\nLos Angeles\n", "only one column"),
        (b"a,b,label\n1,5,u\n2,3,u\n", "only one class"),
        (b"a,b,passed\n1,5,yes\n2,3,yes\n", "only one class"),
        (b"a,b\n1,u\n2,u\n", "only one class"),
        (CLEAN.replace(",B", ',"B', 1).encode(), "Line 3 opens a quotation mark"),
        (CLEAN.replace("red", "red, ripe").encode(), "Line 2 has 5 values"),
        (CLEAN.replace(".", ",").encode(), "Line 2 has 5 values"),
        (b"@relation r\n@attribute a real\n@attribute b real\n@data\n1,2\n3\n", "Line 6 has 1"),
        (b"@relation r\n@attribute bag relational\n", "Line 2 declares"),
    ],
)
def test_a_bad_file_gets_a_sentence_naming_the_cause(content, message):
    with pytest.raises(ty.TreeyardError, match=message):
        ty.read_table(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ty.TreeyardError, match="Could not open"):
        ty.read_table(tmp_path / "absent.csv")


def test_sparse_arff_fills_in_zeros_and_first_labels():
    text = (
        "@relation r\n@attribute n numeric\n@attribute on date 'yyyy-MM-dd'\n@attribute c {u,v}\n"
        "@data\n{1 1970-01-03}\n{0 2.5, 1 ?, 2 v} % a comment\n"
    )
    data = ty.read_table(text.encode())
    np.testing.assert_array_equal(data.X.values, [[0, 2.5], [2, np.nan]])
    assert data.y.tolist() == ["u", "v"]
