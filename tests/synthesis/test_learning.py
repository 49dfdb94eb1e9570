"""What is learnt from three examples, run in the sandbox on rows that it was not shown."""

import pytest

from orrin.skills.synthesis import synthesise

# Rows are parted by " | ", inputs by " & ", and " > " leads to the output.
TASKS = {
    "an optional middle initial": "Ann Beth Cole > Ann B. Cole | Raj Mehta > Raj Mehta"
    " | Tim Kay Oduya > Tim K. Oduya | Eva Lind > Eva Lind | Jo Rae Banks > Jo R. Banks",
    "a case that only one piece showed": "ann LEE > lee.ann | bo RAY > ray.bo | cy FOX > fox.cy"
    " | Di Wu > wu.di",
    "titles": "Dr. John Smith > John | Mary Jones > Mary | Mr. Bob Ray > Bob | Ann B. Lee > Ann",
    "a field, though each had one word": "A, 1 Elm St, Salem, OR > Salem | B, 9 Mill Rd, Reno, NV"
    " > Reno | C, 4 Oak Ave, Troy, NY > Troy | D, 7 A St, San Jose, CA > San Jose",
    "dates in spellings not shown": "2015-04-03 > Fri 3rd April | 1999-11-22 > Mon 22nd November"
    " | 2021-07-14 > Wed 14th July | 1 Jan 2000 > Sat 1st January | 2/12/24 > Mon 12th February",
    "the day first": "25/12/2018 > 25 Dec | 3/4/2016 > 3 Apr | 5/6/2017 > 5 Jun | 1/2/2015 > 1 Feb",
    "a range of hours": "15:42 > 3PM-5PM | 08:05 > 7AM-9AM | 21:17 > 9PM-11PM | 00:10 > 11PM-1AM",
    "a range that leaves its hour": "2:16 > 02:10-02:20 | 11:26 > 11:20-11:30 | 8:44 > 08:40-08:50"
    " | 14:55 > 14:50-15:00 | 9:00 > 09:00-09:10",
    "a time zone": "2020-01-01 03:00 > 2019-12-31 22:00 | 2021-06-15 12:30 > 2021-06-15 07:30"
    " | 1999-03-09 23:59 > 1999-03-09 18:59 | 2024-03-01 04:59 > 2024-02-29 23:59",
    "a decade": "3/4/2015 > 2010-2019 | July 1999 > 1990-1999 | 1983 > 1980-1989"
    " | 1 Jan 2020 > 2020-2029",
    "exact rounding": "1234.567 > 1,234.57 | 20.1 > 20.10 | 3000 > 3,000.00 | 2.675 > 2.68"
    " | -1234567.001 > -1,234,567.00",
    "a range of numbers": "23 > 15-24 | 37 > 35-44 | 48 > 45-54 | 5 > 5-14 | 104 > 95-104",
    "a conversion": "10 > 16.09 | 3 > 4.83 | 26.2 > 42.16 | 1 > 1.61",
    "two inputs": "12 & 3.50 > 42.00 | 7 & 19.99 > 139.93 | 150 & 0.25 > 37.50 | 3 & 0.1 > 0.30",
    "phone numbers": "1-425-555-0100 > (425) 555-0100 | 206-555-0111 > (206) 555-0111"
    " | +1 360 555 0122 > (360) 555-0122 | 5095550199 > (509) 555-0199",
    "a condition": "Smith, John > John Smith | Mary Jones > Mary Jones | Ray, Bob > Bob Ray"
    " | Ann Lee > Ann Lee | Fox, Tom > Tom Fox",
    "a missing value": "03/04/2015 > March | n/a > Not a date | 11/22/1999 > November"
    " | ?? > Not a date",
    "a number in a log line": "w3: took 17ms, 2 left > 17 | w12: took 240ms, 0 left > 240"
    " | w1: took 9ms, 5 left > 9 | w7 try 2: took 0.5ms > 0.5",
    "a year that the files shared": "bill_acme_2024.pdf > ../2024/Acme.pdf | bill_bolt_2024.pdf"
    " > ../2024/Bolt.pdf | bill_core_2024.pdf > ../2024/Core.pdf | bill_dyn_2023.png"
    " > ../2023/Dyn.png",
    "files numbered below ten": "scan_001.pdf > old/doc-1.pdf | scan_002.pdf > old/doc-2.pdf"
    " | scan_003.pdf > old/doc-3.pdf | scan_120.pdf > old/doc-120.pdf",
    "a row that the rule does not fit": "2015-04-03 > Q2 2015 | 1999-11-22 > Q4 1999"
    " | 2021-07-14 > Q3 2021 | soon >  | 2021-02-30 > ",
}


@pytest.mark.parametrize("task", TASKS)
def test_three_examples_are_enough(task, in_sandbox):
    pairs = [row.split(" > ") for row in TASKS[task].split(" | ")]
    rows = [(inputs.split(" & "), output) for inputs, output in pairs]
    found = synthesise(rows[:3], seconds=120)
    assert in_sandbox(found.source, [inputs for inputs, _ in rows]) == [out for _, out in rows]


def test_a_late_example_corrects_the_rule(in_sandbox):
    examples = [([f"Ann Lee{'e' * n}"], f"Lee{'e' * n}") for n in range(40)]
    found = synthesise([*examples, (["Al de Vries"], "de Vries")], seconds=120)
    assert in_sandbox(found.source, [["Bo van Dam"]]) == ["van Dam"]


def test_a_long_template_is_filled(in_sandbox):
    letter = "Dear {},\n" + "We are open from 9 to 5. " * 60
    examples = [([name], letter.format(name)) for name in ("Ann", "Bertil", "Cy")]
    assert in_sandbox(synthesise(examples, seconds=120).source, [["Di"]]) == [letter.format("Di")]


def test_a_threshold_is_learnt_from_enough_examples(in_sandbox):
    marks = (12, 97, 3, 31, 55, 47, 68, 50, 22, 81)
    found = synthesise([([str(n)], "pass" if n >= 50 else "fail") for n in marks], seconds=120)
    assert in_sandbox(found.source, [["49"], ["100"], ["0"]]) == ["fail", "pass", "fail"]


def test_inputs_that_recur_make_a_table(in_sandbox):
    found = synthesise([(["M"], "0"), (["F"], "1"), (["M"], "0")], seconds=120)
    assert in_sandbox(found.source, [["f"], ["M"], ["X"]]) == ["1", "0", ""]


def test_a_table_gives_nothing_for_a_key_that_it_never_saw(in_sandbox):
    states = {"NY": "New York", "CA": "California", "TX": "Texas", "OR": "Oregon", "UT": "Utah"}
    examples = [([f"{key}-{n}"], name) for n in (17, 204, 3) for key, name in states.items()]
    found = synthesise(examples, seconds=120)
    assert in_sandbox(found.source, [["NY-8"], ["NV-8"]]) == ["New York", ""]
