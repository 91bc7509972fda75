import pytest

import absa


def test_each_line_is_a_text_as_written(read):
    found = read("a.txt", 'So I\n\n"Good", 好\u2028!\r\nComment\n')
    assert [(e.id, e.text) for e in found] == [
        ("1", "So I"),
        ("3", '"Good", 好\u2028!'),
        ("4", "Comment"),
    ]


@pytest.mark.parametrize(
    "line", ["fine\t1", "1 fine", "positive,fine", "fine;neg", "fine .@neutral", "fine|||2"]
)
def test_a_label_is_not_handed_to_the_model_as_text(read, line):
    with pytest.raises(absa.AbsaError, match=r"seems to have labels.* --format text"):
        read("a.txt", f"{line}\n{line}\n")
    assert read("a.txt", f"{line}\n{line}\n", format="text")[0].text == line
