"""Files of examples and inputs, as people save them."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.skills.sheets import Form, as_csv, inputs_of, read_examples, read_lines, read_table

WANTED = [(("Byron, Ada",), "Ada"), (("Li, Bo",), "Bo"), (("Wu, Cy",), "Cy")]
ROWS = '"Byron, Ada",Ada\n"Li, Bo",Bo\n"Wu, Cy",Cy\n'
SEMICOLONS = "Byron, Ada;Ada\nLi, Bo;Bo\nWu, Cy;Cy\n"


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        ROWS.replace('",', '", '),
        ROWS.replace("\n", "\r\n"),
        ROWS.replace("\n", "\r"),
        ROWS.replace("\n", ",,\n,,,\n\n"),
        "input,output\n" + ROWS,
        "Kunde;Vorname\n" + SEMICOLONS,
        ROWS.replace(" ", "\xa0"),
        f"```csv\n{ROWS}```\n",
        "output;note;input\nAda;x;Byron, Ada\nBo;;Li, Bo\nCy;;Wu, Cy\n",
        "sep=;\n" + SEMICOLONS,
        "My examples\n\n" + ROWS,
        "My examples,\nExported,2027-03-01\n\nFULL NAME,FIRST_NAME\n" + ROWS,
    ],
)
def test_every_way_of_saving_gives_the_same_examples(text):
    assert read_examples(text, Form())[:2] == (WANTED, [])


def test_a_first_row_that_is_data_is_kept():
    assert len(read_examples("ann,ANN\nbo,BO\ncy,CY\n", Form())[0]) == 3
    assert len(read_examples("ann,Ann\nbo2,Bo2\ncy3,Cy3\n", Form())[0]) == 3
    assert len(read_examples("name,NAME\nbo,BO\n", Form(header=False))[0]) == 2


def test_spaces_that_belong_to_a_cell_are_kept():
    assert read_examples("  a,a\n b ,b\n", Form())[0] == [(("  a",), "a"), ((" b ",), "b")]


def test_a_row_with_no_output_is_one_to_ask_about():
    assert read_examples(ROWS + '"Ng, Di",\n', Form())[1] == [("Ng, Di",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(ROWS + "Ng, Di,Di\n", "line 4 has 3 cells"), ("a\nb\n", "last column"), ("\n", "no rows")],
)
def test_what_cannot_be_read_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_examples(text, Form())


def test_inputs_are_found_by_the_names_in_the_examples():
    known = ("Vorname", "Ort", "Gruss")
    sheet = read_table("Liste\n\nORT;Nr;vorname\nUlm;1;Ada\n;2;Bo\n", Form(), 2, known)
    assert inputs_of(sheet, 2, known, ()) == [("Ada", "Ulm"), ("Bo", "")]
    assert inputs_of(sheet, 1, (), ["2"]) == [("1",), ("2",)]
    with pytest.raises(InputError, match="give --column"):
        inputs_of(sheet, 1, (), ())


def test_columns_are_not_guessed_where_only_some_headings_match():
    known = ("first", "last", "login")
    sheet = read_table("surname,first\nByron,Ada\n", Form(), 2, known)
    with pytest.raises(InputError, match="no column “last”"):
        inputs_of(sheet, 2, known, ())
    assert inputs_of(sheet, 2, known, ["first", "surname"]) == [("Ada", "Byron")]


def test_a_column_of_remarks_is_not_taken_for_the_output():
    rows = ROWS.replace("\n", ",checked\n")
    with pytest.raises(InputError, match="the same in every row"):
        read_examples("name,first,remarks\n" + rows, Form())
    assert read_examples("input,output,remarks\n" + rows, Form())[0] == WANTED


@pytest.mark.parametrize("header", ["phone,e164", "Telefon,ISO 8601", "phone,one"])
def test_a_heading_may_name_a_format(header):
    rows = "(555) 123-4567,+15551234567\n(212) 555-0100,+12125550100\n"
    assert read_examples(f"{header}\n{rows}", Form())[2] == tuple(header.split(","))


def test_commas_under_a_lone_heading_belong_to_the_cells():
    known = ("Betrag", "Gerundet")
    for text in ('Betrag\r\n2,44\r\n"7,19"\r\n', "Betrag\nNr;Betrag\n1;2,44\n2;7,19\n"):
        sheet = read_table(text, Form(), 1, known)
        assert inputs_of(sheet, 1, known, ()) == [("2,44",), ("7,19",)]


def test_an_open_quotation_does_not_swallow_the_rows_below():
    with pytest.raises(InputError, match="after line 2 is not closed"):
        read_table('name,town\nAda,Ulm\n"Bo,Rome\nCy,Oslo', Form(), 2)


def test_lines_are_whole_inputs():
    sheet = read_lines("Byron, Ada\r\n\r\nLi; Bo", Form())
    assert inputs_of(sheet, 1, (), ()) == [("Byron, Ada",), ("",), ("Li; Bo",)]


@given(st.lists(st.text('=+-@ ",;\n\r\ta1', max_size=6), min_size=2, max_size=3))
def test_no_cell_that_is_written_is_a_formula(cells):
    (read,) = csv.reader(io.StringIO(as_csv([cells], ","), newline=""))
    assert [each.removeprefix("'") for each in read] == [re.sub("\r\n?", "\n", c) for c in cells]
    for each in read:
        assert (
            not each.lstrip().startswith(("=", "+", "@", "-")) or float(each.replace(",", "")) < 0
        )
