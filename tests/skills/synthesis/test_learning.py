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
    " | 2021-07-14 > Wed 14th July | 1 Jan 2000 > Sat 1st January | 2/13/24 > Tue 13th February",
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
    "a code in another input": "M & Baker > Mr. Baker | F & Gomez > Ms. Gomez"
    " | M & Hale > Mr. Hale | F & Voss > Ms. Voss | M & Fox > Mr. Fox",
    "a week across two years": "3/14/2024 > 3/10/2024 - 3/16/2024"
    " | 1/8/2024 > 1/7/2024 - 1/13/2024 | 11/1/2023 > 10/29/2023 - 11/4/2023"
    " | 1/1/2021 > 12/27/2020 - 1/2/2021",
    "seconds as a clock": "3725 > 1:02:05 | 59 > 0:00:59 | 7384 > 2:03:04 | 600 > 0:10:00"
    " | 45296 > 12:34:56",
    "a shift past midnight": "2020-03-05 14:41 > 2020-03-05 09:41"
    " | 2021-07-19 08:12 > 2021-07-19 03:12 | 2019-11-02 21:35 > 2019-11-02 16:35"
    " | 2020-01-01 02:00 > 2019-12-31 21:00",
    "a ZIP code": "12 Oak St, Salem, OR 97301 > 97301"
    " | 400 Pine Ave, San Jose, CA 95112-1234 > 95112 | 9 Elm Rd, Austin, TX 73301, USA > 73301"
    " | 10455 Main St, Miami, FL 33130 > 33130",
    "packed dates of other centuries": "17880409 > 9 April 1788 | 21871105 > 5 November 2187"
    " | 1905-12-04 > 4 December 1905 | 22100203 > 3 February 2210 | 3 Mar 1850 > 3 March 1850",
    "a quarter in words": "2/11/2018 > First quarter 2018 | 8/30/2020 > Third quarter 2020"
    " | 12/5/1999 > Fourth quarter 1999 | 4/1/2005 > Second quarter 2005",
    "dates with no day": "5 May 1987 > 1987-05-05 | June 2003 > 2003-06-01 | 1969 > 1969-01-01"
    " | April 2010 > 2010-04-01 | 2 July 1899 > 1899-07-02 | 2001 > 2001-01-01",
    "the century that the examples showed": "3/5/98 > March 5, 1998 | 11/23/04 > November 23, 2004"
    " | 6/1/45 > June 1, 1945 | 2/2/38 > February 2, 1938 | 2/2/12 > February 2, 2012",
    "offsets from UTC": "2020-03-05T14:41:10+02:00 > 12:41 UTC"
    " | 2021-07-19T08:12:55-05:00 > 13:12 UTC | 2019-11-02T21:35:00+00:00 > 21:35 UTC"
    " | 2019-12-31T23:50:00+05:30 > 18:20 UTC",
    "rounding past midnight": "3/5/2020 2:41 PM > 3/5/2020 3:00 PM"
    " | 7/19/2021 8:12 AM > 7/19/2021 8:00 AM | 11/2/2019 9:35 PM > 11/2/2019 10:00 PM"
    " | 12/31/2019 11:50 PM > 1/1/2020 12:00 AM",
    "a range that ends at 24:00": "14:41 > 14:00-15:00 | 23:12 > 23:00-24:00 | 09:35 > 09:00-10:00"
    " | 23:50 > 23:00-24:00 | 00:10 > 00:00-01:00",
    "times with and without a colon": "1441 > 2:41 PM | 8:05 > 8:05 AM | 7pm > 7:00 PM"
    " | 0930 > 9:30 AM | 23:15 > 11:15 PM",
    "a spreadsheet's days": "43831 > 2020-01-01 | 44396 > 2021-07-19 | 36526 > 2000-01-01"
    " | 45351 > 2024-02-29",
    "an age": "1990-05-12 & 2020-03-05 > 29 | 1985-01-02 & 2021-07-19 > 36"
    " | 2000-11-30 & 2019-11-02 > 18 | 1970-06-06 & 2020-06-06 > 50",
    "months later": "2020-03-05 > 2020-09-05 | 2021-07-19 > 2022-01-19 | 2019-11-02 > 2020-05-02"
    " | 2019-12-15 > 2020-06-15",
    "days from another input": "2020-03-05 & 10 > 2020-03-15 | 2021-07-19 & 30 > 2021-08-18"
    " | 2019-12-28 & 7 > 2020-01-04 | 2019-02-01 & 1 > 2019-02-02",
    "hours and minutes": "135 > 2h 15m | 61 > 1h 1m | 200 > 3h 20m | 59 > 0h 59m | 119 > 1h 59m",
    "decimal hours": "1.5 > 1:30 | 2.25 > 2:15 | 7.75 > 7:45 | 8 > 8:00 | 0.1 > 0:06",
    "an unusual step": "4300 > 4000-6000 | 11250 > 10000-12000 | 900 > 0-2000 | 7999 > 6000-8000",
    "rounding away from zero": "1.21 > 1.3 | -4.52 > -4.6 | 7.08 > 7.1 | -0.11 > -0.2 | 3.3 > 3.3",
    "halves to even": "2.5 > 2 | 3.5 > 4 | 6.7 > 7 | 4.5 > 4 | 1.2 > 1",
    "no zero before the point": "0.25 > .25 | 0.7 > .70 | 0.333 > .33 | 0.049 > .05",
    "thousands and millions": "1.2K > 1200 | 3.4M > 3400000 | 56K > 56000 | 7M > 7000000"
    " | 850 > 850",
    "a midpoint": "10-20 > 15 | 30-50 > 40 | 5-10 > 7.5 | 100-200 > 150",
    "a total of three": "1 & 2 & 4 > 7 | 10 & 25 & 3 > 38 | 7 & 7 & 100 > 114 | 0 & 5 & 6 > 11",
    "a change in percent": "100 & 120 > 20% | 50 & 75 > 50% | 200 & 180 > -10% | 80 & 100 > 25%",
    "a digit in front": "(503) 555-0142 > +15035550142 | 212.555.0177 > +12125550177"
    " | 646-555-0109 > +16465550109 | 1 800 555 0100 > +18005550100",
    "degrees Fahrenheit": "20C > 68F | 35C > 95F | -10C > 14F | 100C > 212F",
    "a plural": "1 > 1 item | 5 > 5 items | 12 > 12 items | 1 > 1 item | 2 > 2 items",
    "a name with two capitals": "JOHN MCDONALD > John McDonald | MARY SMITH > Mary Smith"
    " | SEAN O'BRIEN > Sean O'Brien | AL MCCOY > Al McCoy",
    "the first cell that is filled": " & Bo & Robert > Bo | Annie & Ann & Anne > Annie"
    " |  &  & Carl > Carl | Di &  & Diana > Di |  & Ed &  > Ed",
    "a surname of two words": "Cole, Ann M. > Ann Cole | Diaz, Bo > Bo Diaz"
    " | Fox, Carl J > Carl Fox | De Eve, Dana > Dana De Eve | O'Gray, Eli Tom > Eli O'Gray",
    "an honorific": "Mr. Carl Fox > Mr. | Dr. Ann Cole > Dr. | Bo Diaz > "
    " | Mrs. Dana M. Eve > Mrs. | Eli T. Gray > ",
    "a town before its state": "12 Oak St, Salem OR 97301 > Salem"
    " | 4 Pine Ave, Reno NV 89501 > Reno | 9 Elm Rd, Austin TX 73301 > Austin"
    " | 7 A St, San Jose CA 95112 > San Jose",
    "a state": "12 Oak St, Salem, OR 97301 > OR | 4 Pine Ave, Reno, NV 89501 > NV"
    " | 9 Elm Rd, Austin, TX 73301 > TX | 7 NE 5th St, Apt 2, San Jose, CA 95112 > CA"
    " | PO Box 1, Rye, NY 10580-1234 > NY",
    "phone numbers spaced otherwise": "(425) 555-0123 > 425.555.0123"
    " | (206) 555-0188 > 206.555.0188 | (312) 555-0144 > 312.555.0144"
    " | 617-555-0199 > 617.555.0199 | 8085550111 > 808.555.0111",
    "a date that could have been cut": "25 Dec 2018 > Dec 2018 | 14 Nov 2001 > Nov 2001"
    " | 30 Oct 1999 > Oct 1999 | 2003-01-02 > Jan 2003 | 4 September 2011 > Sep 2011",
    "a fraction as a percentage": "0.12 > 12% | 0.34 > 34% | 0.56 > 56% | 0.07 > 7% | 0.5 > 50%"
    " | 1 > 100%",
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
    assert in_sandbox(found.source, [["f"], ["M"], ["X"]]) == ["1", "0", None]


def test_a_table_refuses_a_key_that_it_never_saw(in_sandbox):
    states = {"NY": "New York", "CA": "California", "TX": "Texas", "OR": "Oregon", "UT": "Utah"}
    examples = [([f"{key}-{n}"], name) for n in (17, 204, 3) for key, name in states.items()]
    found = synthesise(examples, seconds=120)
    assert in_sandbox(found.source, [["NY-8"], ["NV-8"]]) == ["New York", None]
