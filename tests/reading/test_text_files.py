"""Text files as people save them. Every test runs row by row and again through Polars."""

import io
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from numeric.reading import delimited, read, soil

ROWS = [[1.5, 2.5, 3.125], [2.5, -1.25, 4.0], [0.25, 7.5, 2.0], [4.5, 3.0, 1.75]]
BODY = "1.5,2.5,3.125\n2.5,-1.25,4\n0.25,7.5,2\n4.5,3,1.75\n"
CLEAN = "a,b,c\n" + BODY
LABELS = ["Nîmes", "São Paulo", "NA", "O'Hara"]
LABELLED = "".join(f"{label},{line}\n" for label, line in zip(["town", *LABELS], CLEAN.split(), strict=True))
CONTINENTAL = LABELLED.replace(",", ";").replace(".", ",")


@pytest.fixture(autouse=True, params=["rows", "bulk"])
def _route(request, monkeypatch):
    if request.param == "bulk":
        monkeypatch.setattr(delimited, "LARGE_BYTES", 0)


def load(text, encoding="utf-8", **options):
    return read(io.BytesIO(text.encode(encoding)), **options)


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "BOM": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "aligned": "".join("".join(f"{cell:>9}" for cell in line.split(",")) + "\n" for line in CLEAN.split()),
    "savetxt": "# " + CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.split()),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n", 2) + ",,\n  \n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "a,b,c\n" + BODY.replace("\n", ",\n"),
    "title": "Survey of 2020\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title of three words": "My own survey\n" + CLEAN.replace(",", " "),
    "export details": "# by: me, you, them\nSamples,4\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": "size,size,mass\n" + CLEAN,
    "units": "a,b,c\ncm,(mm),kg\n" + BODY,
    "footnotes": CLEAN + "\nSource: me, you, them, all\n* rounded\n",
    "totals": CLEAN.replace("a,", "id,a,").replace("\n", "\nx,", 4) + "Total,8.75,11.75,10.875\n",
    "minus sign": CLEAN.replace("-", "−"),
    "Fortran": CLEAN.replace("7.5", "0.75D+01"),
    "Markdown": "|a|b|c|\n|---|---|---|\n"
    + "".join(f"|{line.replace(',', '|')}|\n" for line in BODY.split()),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_reads_as_the_clean_file(text):
    table = load(text)
    assert (table.values.tolist(), table.columns, table.dropped) == (ROWS, ["a", "b", "c"], ())
    assert [[Fraction(cell) for cell in row] for row in table.exact()] == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_encodings(encoding):
    table = load(CONTINENTAL.replace("\n", "\r\n"), encoding)
    assert (table.values.tolist(), table.row_labels(), table.label_column) == (ROWS, LABELS, "town")


@pytest.mark.parametrize("above", ["", "Survey\n", "A survey, rounded\n\n"])
def test_without_a_header_the_first_row_is_data(above):
    assert load(above + BODY).values.tolist() == ROWS


@pytest.mark.parametrize("first", ["1e9,1e9,1e9", "0,0,0", "3,1,2"])
def test_an_unusual_first_row_is_still_data(first):
    assert load(f"{first}\n{BODY}").values.tolist()[1:] == ROWS


@pytest.mark.parametrize("header", ["a,b,c", ",a,b,c", "ID,a,b,c", "rownames,a,b,c", ",400,402,404"])
def test_numbered_rows_under_a_label_header_are_labels(header):
    table = load(header + "".join(f"\n{number},{line}" for number, line in enumerate(BODY.split(), 1)))
    assert (table.values.tolist(), list(table.labels)) == (ROWS, ["1", "2", "3", "4"])


def test_any_other_count_of_rows_is_kept_with_a_remark():
    table = load("day,x\n1,0.5\n2,0.25\n3,4\n")
    assert table.columns == ["day", "x"]
    assert "'day' runs from 1 to 3" in table.remarks[0]


@pytest.mark.parametrize("form", ["2020-0{}-15", "15.0{}.2020", "0{}/15/2020", "20200{}15", "4400{}"])
def test_dates_are_not_variables(form):
    table = load(
        ("date" if len(form) < 7 else "when")
        + ",a,b,c"
        + "".join(f"\n{form.format(i)},{line}" for i, line in enumerate(BODY.split(), 1))
    )
    assert (table.values.tolist(), table.labels[0]) == (ROWS, form.format(1))


def test_a_sum_to_date_is_not_a_date():
    assert load("sales_to_date,x\n44001,1\n44009,5\n44002,2\n").columns == ["sales_to_date", "x"]


def test_a_class_is_left_out_and_said_so():
    table = load("x,class,y\n1,a,2\n5,a,3\n4,b,9\n7,b,1\n")
    assert (table.columns, table.labels, table.left_out) == (["x", "y"], None, {"class": "text"})


def test_columns_of_one_name_stay_apart():
    table = load("a,a,c\n" + BODY, columns=["a (2)"])
    assert table.values.T.tolist() == [[2.5, -1.25, 7.5, 3]]


@pytest.mark.parametrize("columns", ["b,c", "b:c", "3-4", "3,c", ["b", "c"], [2, 3]])
def test_chosen_columns(columns):
    table = load(LABELLED, columns=columns, labels="a")
    assert (table.values.tolist(), table.labels[0]) == ([row[1:] for row in ROWS], "1.5")
    assert table.left_out == {"town": "text"}


def test_decimal_text_is_kept_exactly():
    digits = "0,1000000000000000000000000000001"
    assert load(f"a;b\n{digits};1.234,5\n2;3\n").exact()[0].tolist() == [digits.replace(",", "."), "1234.5"]
    assert soil().exact()[0].tolist() == ["13.0", "9.7", "1.5", "6.4"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ('a,b\n"1,234",0.5\n987,2\n', [1234, 987]),
        ("a;b\n1.234;0,5\n987;2\n", [1234, 987]),
        ("a;b\n1,234;0,5\n987;2\n", [1.234, 987]),
        ("a;b\n1 234,5;1\n987;2\n", [1234.5, 987]),
        ("a;b\n1.234.567;1\n1.987;2\n", [1234567, 1987]),
        ("a,b\n1.234,1\n987,2\n", [1.234, 987]),
        ("a,b\n12%,1\n9.5%,2\n", [12, 9.5]),
    ],
)
def test_marks_that_the_file_settles(text, column):
    assert load(text).values[:, 0].tolist() == column


@pytest.mark.parametrize(
    ("text", "option", "settled", "first_row"),
    [
        ("a;b\n1.234;2\n2.345;3\n", "--decimal", {"decimal": "comma"}, [1234, 2]),
        ("a;b\n1,234;2\n2,345;3\n", "--decimal", {"decimal": "comma"}, [1.234, 2]),
        ('a,b\n"1,234",2\n987,3\n', "--decimal", {"decimal": "point"}, [1234, 2]),
        ("a\tb\n1.234\t2\n987\t3\n", "--decimal", {"decimal": "point"}, [1.234, 2]),
        ("a;b\n1.234;4\n1,5;2\n2,5;3\n", "--decimal", {"decimal": "comma"}, [1234, 4]),
        ("2019,2020,2021\n" + BODY, "--header", {"header": True}, ROWS[0]),
        ("400,402,404\n" + BODY, "--no-header", {"header": False}, [400, 402, 404]),
        ("0,1,2\n" + BODY, "--header", {"header": True}, ROWS[0]),
        ("land,1990,1991\nA,1.5,2\nB,3,4.5\n", "--header", {"header": True}, [1.5, 2]),
        ("1.1,abc,3\n" + BODY, "--no-header", {"header": False, "drop_missing": True}, ROWS[0]),
        ("1.1,abc,def\n" + BODY, "--no-header", {"header": False, "drop_missing": True}, ROWS[0]),
        ("My survey\n" + BODY.replace(",", " "), "--skip 1", {"skip": 1}, ROWS[0]),
        ("x\n1,5\n2,5\n3,5\n", "--delimiter", {"delimiter": ";"}, [1.5]),
        (CLEAN + "8.75,11.75,10.875\n", "--footer", {"footer": 0}, ROWS[0]),
        (LABELLED + "Mean,2.2,2.9,2.7\nSD,1.8,3.6,1\n", "--footer", {"footer": 2}, ROWS[0]),
    ],
)
def test_an_ambiguity_names_the_option_that_settles_it(text, option, settled, first_row):
    with pytest.raises(ValueError, match=option):
        load(text)
    assert load(text, **settled).values[0].tolist() == first_row


@pytest.mark.parametrize(
    "cell", ["", "NA", "nan", "inf", "1e999", "abc", "#DIV/0!", "<0.1", "7%", "1_0", "٣"]
)
@pytest.mark.parametrize("row", [1, 4])
def test_a_bad_cell_is_refused_by_name_or_its_row_dropped(cell, row):
    text = LABELLED.replace(f",{ROWS[row - 1][0]},", f",{cell},")
    with pytest.raises(ValueError, match=rf"row {row} \(.*\), column 'a'"):
        load(text)
    table = load(text, drop_missing=True)
    kept = [number for number in (1, 2, 3, 4) if number != row]
    assert (table.dropped, table.row_numbers.tolist()) == ((row,), kept)
    assert table.values.tolist() == table.exact().astype(float).tolist() == [ROWS[i - 1] for i in kept]
    assert table.row_labels() == [LABELS[i - 1] for i in kept]


@pytest.mark.parametrize(
    ("cell", "body"), [("oops", BODY), ("1.25", BODY.replace(",", ";").replace(".", ","))]
)
def test_a_bad_cell_far_down(cell, body):
    delimiter = ";" if ";" in body else ","
    with pytest.raises(ValueError, match=f"row 4001, column 'V2' holds '{cell}'"):
        load(body * 1000 + delimiter.join(["1", cell, "3\n"]) + body * 1000)


def test_thousands_marks_that_start_far_down():
    with pytest.raises(ValueError, match="--decimal"):
        load("a;b\n" + "987;1\n5;3\n" * 1000 + "1.234;2\n")


@pytest.mark.parametrize("line", ["1,2", "1,2,3,4"])
def test_a_ragged_row_is_bad_even_in_columns_that_it_reaches(line):
    text = f"{CLEAN}{line}\n{BODY}"
    with pytest.raises(ValueError, match=r"line 6 has . cells where the table has 3"):
        load(text, columns="a,b")
    assert load(text, columns="a,b", drop_missing=True).dropped == (5,)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a,b\nx,y\n", {}, "no column of numbers"),
        ("a,b\n1,\n2,\n3,5\n", {}, "'b' has no number in 2 of 3 rows"),
        ("a,b\n1,\n,2\n", {"drop_missing": True}, "no row is complete"),
        ("a,b\n<0.1,1\n<0.1,2\n0.3,5\n", {}, "holds '<0.1'"),
        ("x\nabc\n1\n2\n3\n", {}, "row 1, column 'x' holds 'abc'"),
        ("A,NA,NA\nB,3,5\nC,1,1\n", {}, r"row 1 \('A'\)"),
        ('n,a\nw,0\n"x,1\ny,2\nz",3\nu,4\n', {"drop_missing": True}, "line 3 has a quotation mark"),
        ("\0\1\2\3", {}, "not a workbook"),
        (CLEAN, {"columns": "a,bb"}, "no column 'bb': did you mean 'b'"),
        (CLEAN, {"columns": "a,1"}, "chosen twice"),
        (CLEAN, {"columns": "1-9"}, "from 1 to 3"),
        (CLEAN, {"columns": "a", "labels": "a"}, "both"),
        (CLEAN, {"decimal": ";"}, "point or comma"),
        (CLEAN, {"delimiter": "ab"}, "delimiter must be"),
        (CLEAN, {"footer": 9}, "leaves none"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(ValueError, match=message):
        load(text, **options)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 10**6),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    form=st.sampled_from([".2f", ".17g", ".4e", ".0f"]),
    p=st.sampled_from([2, 3, 7, 300]),
    labelled=st.booleans(),
    above=st.sampled_from(["", "header", "title and header"]),
)
def test_what_is_written_is_read(seed, marks, form, p, labelled, above):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(rng.integers(4, 12), p)) * 10.0 ** rng.integers(1, 5, p)
    cells = [[format(value, form) for value in row] for row in data]
    rows = [
        [f"r{i}"] * labelled + [cell.replace(".", marks[1]) for cell in row] for i, row in enumerate(cells)
    ]
    header = [["name"] * labelled + [f"x{j}" for j in range(p)]] * bool(above)
    text = "Results\n\n" * ("title" in above) + "\n".join(map(marks[0].join, header + rows))
    table = load(text)
    assert table.exact().tolist() == cells
    assert table.values.tolist() == [list(map(float, row)) for row in cells]
