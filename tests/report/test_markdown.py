import pytest
from markdown_it import MarkdownIt

from absa.report.pages.markdown import markdown_table
from absa.report.tables.table import Table

TEXTS = [
    "a|b", "<b>x</b>", "[x](y)", "*x*", "&amp;", "`x`", "x\\", "# x", "x #", "- x", "+ x", "---",
    "1. x", "2) x", "> x", "1.5 x",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        *((text, text) for text in TEXTS),
        ("    x", "x"),
        ("x\n\n# y\r\n| z", "x # y | z"),
        ("x\x1b[2J\r\x85\u202e", r"x\u001b[2J\u000d\u0085\u202e"),
    ],
)
def test_a_word_stays_text_in_a_title_a_caption_and_a_cell(text, shown):
    page = markdown_table(Table(text, text, [text], [[text]]))
    tokens = MarkdownIt().enable("table").parse(page)
    blocks = [token.tag for token in tokens if token.nesting == 1]
    assert blocks == ["h2", "p", "table", "thead", "tr", "th", "tbody", "tr", "td"]
    parts = [(part.type, part.content) for token in tokens for part in token.children or ()]
    assert parts == [("text", shown)] * 4
