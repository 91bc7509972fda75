import io
import re

import pytest

import absa
from helpers import lexicon, planted

HOSTILE = r"great 100% \input{x} & $a_b$ #1 ~^ <b> [x] awful great"


@pytest.fixture(scope="module", params=["explain", "evaluate"])
def result(request):
    texts = [HOSTILE, *(each.text for each in planted(24, 0))]
    methods = ["lime", {"my_50%": lambda model, example: range(len(example.words))}]
    if request.param == "explain":
        return absa.explain(lexicon, texts[:2], method=methods, queries=64)
    measures = ["faithfulness", "aopc_sufficiency"]
    return absa.evaluate(lexicon, texts, method=methods, queries=16, measures=measures)


def test_a_result_comes_back_whole(result, tmp_path):
    result.save(tmp_path / "a.json")
    loaded = absa.load_result(tmp_path / "a.json")
    assert type(loaded) is type(result)
    assert loaded == result
    assert (loaded.notes, loaded.settings) == (result.notes, result.settings)
    assert loaded.to_frame().equals(result.to_frame())
    assert loaded._repr_html_() == result._repr_html_()


def test_text_stays_text_in_latex(result, tmp_path):
    latex = result.to_latex(tmp_path / "a.tex")
    assert latex == (tmp_path / "a.tex").read_text()
    assert r"my\_50\%" in latex
    assert r"\input" not in latex
    plain = re.sub(r"\\[&%$#_{}]", "", latex)
    assert not set("%$#_~^<") & set(plain)
    assert plain.count("{") == plain.count("}")
    assert len({line.count("&") for line in plain.splitlines() if line.endswith(r"\\")}) == 1


def test_a_figure_has_a_panel_for_each_explanation_or_measure(result):
    figure = result.plot()
    figure.savefig(io.BytesIO())
    assert len(figure.axes) == (4 if isinstance(result, list) else 3)
    labels = {label.get_text() for label in figure.axes[0].get_yticklabels()}
    assert labels & {"great", "my_50%"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        ("text,label", "not written by absa"),
        ('{"version": 1}', "not a result"),
        ('{"version": 2}', "Upgrade"),
    ],
)
def test_another_file_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "a.json").write_text(content)
    with pytest.raises(absa.AbsaError, match=message):
        absa.load_result(tmp_path / "a.json")
