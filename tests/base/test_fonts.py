"""Figures on a machine whose only Chinese font has no Latin letters."""

import numpy as np
import pytest
from matplotlib.font_manager import findSystemFonts

import absa
from absa.base import fonts
from absa.evaluation.agreement import BUCKETS
from absa.report.figures.agreement import length_bars
from absa.report.figures.style import png
from absa.report.figures.words import heat_map, word_clouds
from helpers import example

pytestmark = pytest.mark.filterwarnings("error:Glyph .* missing")


@pytest.fixture(autouse=True)
def droid(monkeypatch):
    paths = [path for path in findSystemFonts() if "DroidSansFallback" in path]
    if not paths:
        pytest.skip("needs Debian's fonts-droid-fallback")
    assert fonts.lacking_in(paths[0], "a好") == {"a"}
    monkeypatch.setattr(fonts, "_installed", lambda: paths[:1])


def classify(texts):
    return [[0.1, 0.9] if "好" in text or "wifi" in text else [0.8, 0.2] for text in texts]


def test_every_figure_has_all_its_characters(tmp_path):
    fonts.require_chinese_font()
    model = absa.load(classify, labels=["差评", "好评"])
    found = absa.explain(model, [example("wifi很好, とても", aspect="网络")], method="occlusion")
    found.plot().savefig(tmp_path / "bars.png")
    heat_map("test", [list(found)])
    png(length_bars({"酒店 reviews": [1] * 11}), "备注: a note")
    texts = [f"第{n}间房{'wifi' if n % 2 else '门'}" for n in range(120)]
    absa.audit(model, texts).plot().savefig(tmp_path / "audit.png")


def test_a_cloud_draws_each_word_in_a_font_that_has_it():
    def ink(counts):
        figure = word_clouds("", {key: {} for key in BUCKETS} | {"both": counts}, 10)
        return (np.asarray(figure.axes[0].images[0].get_array()) < 255).any(axis=2).sum()

    # The boxes of missing characters would all be alike. Words that overlapped would share ink.
    assert ink({"iii": 1}) != ink({"WWW": 1})
    assert ink({"一": 1}) != ink({"错": 1})
    assert ink({"错": 1, "WWW": 1, "间": 1}) == ink({"错": 1}) + ink({"WWW": 1}) + ink({"间": 1})
    assert ink({"错": 9, "WWW": 1}) < ink({"错": 1, "WWW": 1})
