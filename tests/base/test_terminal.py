import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa.base.errors import AbsaError, plain_errors
from absa.base.progress import Progress
from absa.base.terminal import json_line, printable, say, show
from absa.cli.main import Parser

HOSTILE = "a\x1b[2J\x9b31m\r\x07\u202eb\u2066\udc9b"
SHOWN = r"a\u001b[2J\u009b31m\u000d\u0007\u202eb\u2066\udc9b"
OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def obeyed(letter):
    kinds = ("Cc", "Cs", "Zl", "Zp")
    return unicodedata.category(letter) in kinds or unicodedata.bidirectional(letter) in OVERRIDES


def test_exactly_what_a_terminal_obeys_is_escaped():
    letters = [chr(number) for number in range(0x10000)]
    changed = {letter for letter in letters if printable(letter) != letter}
    assert changed == set(filter(obeyed, letters)) - {"\t", "\n"}


@given(st.text(st.sampled_from('\\"u0\r\n\x1b\x7f\x85\u2028\u202e好é😀')))
def test_a_json_line_is_one_safe_line_that_reads_back(text):
    line = json_line({text: [text]})
    assert json.loads(line) == {text: [text]}
    assert not any(map(obeyed, line))
    assert line.count("好") == 2 * text.count("好")


def fail(error):
    with pytest.raises(SystemExit, match="2"), plain_errors():
        raise error


def misuse(text):
    with pytest.raises(SystemExit, match="2"):
        Parser().parse_args([text])


@pytest.mark.parametrize(
    "send",
    [
        say,
        show,
        misuse,
        lambda text: fail(AbsaError(text)),
        lambda text: fail(OSError(text)),
        lambda text: print(AbsaError(text)),
        lambda text: Progress(1).advance(text, 1),
    ],
)
def test_no_path_takes_a_files_codes_to_the_terminal(send, capsys):
    send(HOSTILE)
    assert "".join(capsys.readouterr()).endswith(f"{SHOWN}\n")
