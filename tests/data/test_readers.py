"""Choosing a reader, the options of all of them, and what is said about a file."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import absa
from absa.cli import reading_flags
from absa.cli.main import Parser
from absa.data.readers import options_for_each
from absa.data.reading import ReadOptions
from helpers import SAMPLES

TABLE = "text,label\nWarm scones,pos\nLong wait,neg\n"


def parsed(*arguments):
    reading_flags.add_reading(parser := Parser())
    return parser.parse_args(arguments)


@pytest.mark.parametrize("name", ["a.xml.csv", "a.XML.txt", "a.dat", "a"])
def test_a_table_is_known_by_its_header(read, name):
    assert [e.label for e in read(name, TABLE)] == ["positive", "negative"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.bin", {}, "not recognised. Name it with --format"),
        ("a.xls", {}, "Save it as .xlsx"),
        ("a.txt", {"format": "three-lines"}, "Did you mean 'three-line'"),
        ("a.txt", {"rationales": "a.aio"}, "takes a list"),
        ("a.txt", {"label_map": ["a"]}, "takes a dict"),
        ("a.txt", {"label_map": {"pos": "a", "Positive": "b"}}, "renames 'Positive' twice"),
        ("a.csv", {"columns": {"lable": "a"}}, "Did you mean 'label'"),
    ],
)
def test_a_wrong_name_or_option_is_refused(read, name, options, message):
    with pytest.raises(absa.AbsaError, match=message):
        read(name, "what is this", **options)


@pytest.mark.parametrize(
    ("label_map", "labels"),
    [
        ({"neg": 0, "pos": 1}, ["1", "0"]),
        ({"neg": False, "pos": True}, ["true", "false"]),
        ({"neg": None, "pos": ""}, [None, None]),
        ({"neg": "pos", "pos": "neg"}, ["negative", "positive"]),
    ],
)
def test_only_none_and_the_empty_string_mean_no_label(read, label_map, labels):
    assert [e.label for e in read("a.csv", TABLE, label_map=label_map)] == labels


def test_a_label_map_that_renames_nothing_is_named(read):
    [note] = read("a.csv", TABLE, label_map={0: "negative"}).notes
    assert "renames 0, but the labels found are: negative, positive" in note


def test_only_what_is_left_out_raises_a_warning_and_at_the_callers_line(saved):
    path = saved("a.csv", "review,stars\nWarm scones,5\n,1\n")
    with warnings.catch_warnings(record=True, action="always") as raised:
        found = absa.read(path)
    said = ["the text is read from 'review'", "not read: stars", "blank texts skipped: 1 (row 3)"]
    assert found.notes == [f"{path}: {note}." for note in said]
    assert [(str(w.message), w.filename) for w in raised] == [
        (n, __file__) for n in found.notes[1:]
    ]


def test_one_message_lists_the_bad_rows_and_gives_a_hint_once(read):
    rows = ["text,rationale", "fine,fine", "a,b,c", *["fine,good"] * 500]
    with pytest.raises(absa.AbsaError) as caught:
        read("a.csv", "\n".join(rows))
    message = str(caught.value)
    assert "has 501 problems:\n  row 3: 3 cells under 2 columns.\n  row 4: the rationale" in message
    assert "Also row 13, row 14" in message
    assert message.count("Copy its words") == 1
    assert len(message) < 1500


def test_escape_codes_in_a_file_stay_text(saved, capsys):
    path = saved("a.csv", 'text,"\x1b[2J\nx"\nfine,1\n')
    reading_flags.read(path, parsed())
    assert capsys.readouterr().err.startswith(f"{path}: not read: \\u001b[2J x.\n")


def test_options_for_several_files_go_to_those_that_use_them(saved):
    paths = [saved("a.csv", TABLE), SAMPLES / "semeval14.xml"]
    given = ReadOptions(encoding="cp1252", columns={"aspect": ""})
    assert options_for_each(paths, given) == [given, ReadOptions(encoding="cp1252")]
    with pytest.raises(absa.AbsaError, match="no use for --sheet"):
        options_for_each(paths, ReadOptions(sheet="a"))


def test_no_flag_is_dropped():
    options = reading_flags.read_options(parsed("--label-map", "0=neg", "--label-map", "1=pos"))
    assert options.label_map == {"0": "negative", "1": "positive"}
    for twice in (["--column", "text=a", "--column", "text=b"], ["--label-map", "0=a,0=b"]):
        with pytest.raises(absa.AbsaError, match="twice"):
            reading_flags.read_options(parsed(*twice))
    for flag in vars(parsed()).keys() - {"domain", "epilog_formats"}:
        flag = "--" + flag.replace("_", "-")
        with pytest.raises(absa.AbsaError, match=f"{flag} says how to read a file"):
            reading_flags.refuse_without_file(parsed(flag, "a=b"))


@pytest.mark.parametrize("flag", ["--format", "--encoding", "--sheet", "--domain"])
def test_a_flag_of_one_value_cannot_be_given_two(flag, capsys):
    with pytest.raises(SystemExit):
        parsed(flag, "a", flag, "b")
    assert "given twice" in capsys.readouterr().err


def test_the_installed_command(saved, tmp_path):
    def convert(name):
        command = [Path(sys.executable).with_name("absa"), "convert", name]
        return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path)

    done = convert(saved("a.txt", "café\x9b2J\u2028好").name)
    assert "café\\u009b2J\\u2028好" in done.stdout
    assert json.loads(done.stdout)["text"] == "café\x9b2J\u2028好"
    done = convert("gone.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "absa: gone.csv cannot be read: No such file or directory.\n"
