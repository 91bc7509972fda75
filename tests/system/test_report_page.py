"""The HTML report in Chromium, with no network."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from reliance.corpora import reviews, weighing

import absa
from helpers import example, lexicon, planted

MARKUP = '<b>great</b> <!-- "it\'s" </script><img src=x onerror="document.title=\'x\'"> &amp; 好 👍'
SHOWN = "article:visible"


@pytest.fixture(scope="module")
def browser():
    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if path is None:
        pytest.skip("needs Chromium on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def opened(browser):
    context, problems = browser.new_context(offline=True), []

    def opened(path):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on(
            "request",
            lambda r: r.url.startswith(("data:", path.as_uri())) or problems.append(r.url),
        )
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert problems == []


def test_a_studys_report_has_its_parts_in_order(study, opened):
    page = opened(study.folder / "out/report.html")
    assert page.locator("h2").all_inner_texts() == [
        "Findings",
        "Figures",
        "Audit of tiny on test",
        "Audit of lstm on test",
        "Examples",
        "Settings",
    ]
    assert "too few to tell" in page.inner_text("#audit-1")
    assert "model-labelled" in page.inner_text(".notes")
    widths = page.locator("img").evaluate_all("images => images.map(each => each.naturalWidth)")
    assert len(widths) == len(
        [*study.folder.glob("plots/*.png"), *study.folder.glob("out/heat-maps/*")]
    )
    assert min(widths) > 0
    rows = page.locator(SHOWN).first.locator("dt").all_inner_texts()
    assert rows == ["gradient", "lime+asw", "random", "human"]
    page.select_option("[name=group]", "test, lstm")
    assert (
        page.locator(f"{SHOWN}[data-group='test, lstm']").count()
        == page.locator(SHOWN).count()
        == 20
    )
    assert '"queries": 8' in page.inner_text("#settings pre")


@pytest.mark.parametrize("in_plain_html", [0, 1])
def test_markup_in_a_text_an_aspect_or_a_label_stays_text(
    tmp_path, opened, monkeypatch, in_plain_html
):
    monkeypatch.setattr("absa.report.pages.html._IN_PLAIN_HTML", in_plain_html)
    model = absa.load(lexicon, labels=['<i>"bad', '<i>"good'])
    absa.explain(model, [example(MARKUP, aspect=MARKUP)], queries=16).to_html(tmp_path / "a.html")
    page = opened(tmp_path / "a.html")
    assert (
        page.text_content(".text")
        == page.text_content(".aspect")
        == page.text_content(".id")
        == MARKUP
    )
    assert page.locator("img, i, dd b").count() == 0
    page.select_option("[name=label]", '<i>"good')
    page.fill("[name=search]", "<!--")
    assert page.locator(SHOWN).count() == 1


def test_two_thousand_examples_can_be_searched_and_filtered(tmp_path, opened):
    examples = [
        replace(e, label="negative" if e.label == "neutral" else e.label, rationales=((0,),))
        for e in planted(2000, 0)
    ]
    model = absa.load(lexicon, labels=["negative", "positive"])
    found = absa.evaluate(model, examples, method=["occlusion", "kernel-shap"], queries=8)
    found.to_html(tmp_path / "a.html")
    pairs = list(
        zip(found.explanations["occlusion"], found.explanations["kernel-shap"], strict=True)
    )
    page = opened(tmp_path / "a.html")

    def count():
        return int(page.inner_text("output").removesuffix(" of 2000"))

    assert (count(), page.locator(SHOWN).count()) == (2000, 50)
    page.click("#more")
    assert page.locator(SHOWN).count() == 100
    page.fill("[name=search]", "AWFUL tea")
    assert 0 < count() == sum("awful tea" in each.text for each in examples)
    page.fill("[name=search]", "0:1999")
    expect(page.locator(f"{SHOWN} .text").first).to_have_text(examples[-1].text)
    page.fill("[name=search]", "")
    page.check("[name=wrong]")
    assert 0 < count() == sum("today" in each.words for each in examples)
    page.select_option("[name=label]", "negative")
    assert count() == 0
    page.uncheck("[name=wrong]")
    assert count() == sum("awful" in each.words for each in examples)
    page.select_option("[name=label]", "")
    page.select_option("[name=disagreement]", "human")
    assert 0 < count() == sum(0 not in a.rationale or 0 not in b.rationale for a, b in pairs)
    page.select_option("[name=disagreement]", "methods")
    assert 0 < count() <= sum(a.rationale != b.rationale for a, b in pairs)
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_an_audit_leads_with_its_verdicts_and_a_click_shows_a_words_texts(tmp_path, opened):
    attack = "<img src=x onerror=alert(1)>"
    texts = [f"{text} {attack}" for text in reviews(120, planted=["Lisbon"])]
    found = absa.audit(weighing(lisbon=5), texts, against=weighing(name="old"))
    found.to_html(tmp_path / "a.html")
    page = opened(tmp_path / "a.html")
    assert page.locator("h1 + section > .findings > li").all_inner_texts() == found.verdicts
    assert page.locator(".phrase").count() == len(found.words)
    row = page.locator(".suspect", has_text="lisbon")
    chart, line, dot = (
        row.locator(part).bounding_box() for part in (".chart", "i.inserted", "b.inserted")
    )
    [effect] = found.words.query("phrase == 'lisbon'").effect
    # The axis runs from -10 to 100.
    middle = dot["x"] + dot["width"] / 2
    assert (middle - chart["x"]) / chart["width"] == pytest.approx((effect + 10) / 110, abs=0.01)
    assert line["x"] - 1 <= middle <= line["x"] + line["width"] + 1
    assert not row.locator("mark").first.is_visible()
    row.locator("summary").click()
    assert set(row.locator("mark").all_inner_texts()) == {"Lisbon"}
    assert attack in row.locator(".quote").first.inner_text()
    assert page.locator("img").count() == 0
