"""The HTML report in Chromium, with no network."""

import re
import shutil
import subprocess
import time
from dataclasses import replace

import pytest
from auditing.corpora import labelled, reviews, weighing
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import absa
from absa.report.pages.html import Page
from absa.report.shading import SHADES
from helpers import example, lexicon, planted

MARKUP = '<b>great</b> <!-- "it\'s" </script><img src=x onerror="document.title=\'x\'"> &amp; 好 👍'
SHOWN = "article:visible"
HEADINGS_AND_CAPTIONS = """figures => figures.map(figure => {
    let above = figure;
    while (above.tagName !== "H3") above = above.previousElementSibling;
    return [above.innerText, figure.querySelector("figcaption").innerText];
})"""
FIRST_MATCH = """() => {
    const [range] = CSS.highlights.get("match");
    const { top, bottom } = range.getBoundingClientRect();
    const form = document.querySelector("form").getBoundingClientRect();
    return [range.toString(), form.bottom <= top && bottom <= innerHeight];
}"""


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
    context, problems = browser.new_context(offline=True, has_touch=True), []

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


@pytest.fixture
def page_of(tmp_path, opened):
    def page_of(examples):
        model = absa.load(lexicon, labels=["negative", "positive"])
        absa.explain(model, examples, method="occlusion").to_html(tmp_path / "a.html")
        return opened(tmp_path / "a.html")

    return page_of


@pytest.fixture
def printed(tmp_path):
    """Prints a page to a.pdf as the browser does by default, with no backgrounds."""
    if shutil.which("pdftotext") is None:
        pytest.skip("needs Poppler on the path")

    def printed(page):
        page.pdf(path=tmp_path / "a.pdf")
        return subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True)

    return printed


def numbered(count):
    return [example(f"{'awful' if n % 3 else 'great'} tea no{n}x", id=str(n)) for n in range(count)]


def test_a_studys_report_has_its_parts_in_order(study, opened):
    page = opened(study.folder / "out/report.html")
    assert page.locator("h2").all_inner_texts() == [
        "Findings",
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
    figures = page.locator("figure").evaluate_all(HEADINGS_AND_CAPTIONS)
    assert len(figures) == len(widths)
    for heading, caption in {
        "Retraining": "Accuracy after retraining",
        "Agreement on test": "at each length, for lstm on test",
        "Most frequent words: tiny, lime+asw, test": "that of lime+asw for tiny",
        "Heat maps": "Texts of test, lstm",
    }.items():
        assert [above for above, text in figures if caption in text] == [heading]
    assert page.locator("h3", has_text="Heat maps").count() == 1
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
    expect(page.locator(SHOWN)).to_have_count(1)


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
        return int(page.inner_text("output").partition(" of 2000")[0])

    assert (count(), page.locator(SHOWN).count()) == (2000, 50)
    page.click("#more")
    assert page.locator(SHOWN).count() == 100
    page.fill("[name=search]", "AWFUL tea")
    assert 0 < count() == sum("awful tea" in each.text for each in examples)
    page.fill("[name=search]", "id:0:1999")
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


def test_printing_keeps_the_shading_and_gives_every_text_that_is_counted(
    page_of, printed, tmp_path
):
    page = page_of(numbered(300))
    page.fill("[name=search]", "no299x")
    expect(page.locator(SHOWN)).to_have_count(1)
    page.fill("[name=search]", "")
    assert page.inner_text("output") == "300 of 300, 50 shown"
    paper = printed(page)
    assert "300 of 300\n" in paper
    assert all(each.text in paper for each in numbered(300))
    assert page.locator(SHOWN).count() == 50

    page.fill("[name=search]", "great")
    paper = printed(page)
    assert "100 of 300\n" in paper
    assert (paper.count("great tea"), paper.count("awful tea")) == (100, 0)
    # Past the legend, which has the shades too.
    subprocess.run(["pdftoppm", "-f", "3", "-singlefile", "a.pdf", "a"], cwd=tmp_path, check=True)
    colours = Image.open(tmp_path / "a.ppm").getcolors(2**24)
    assert tuple(bytes.fromhex(SHADES["for4"][1:])) in {colour for _, colour in colours}


@pytest.mark.parametrize("in_plain_html", [0, 200])
def test_a_search_goes_by_what_the_reader_sees(page_of, monkeypatch, in_plain_html):
    monkeypatch.setattr("absa.report.pages.html._IN_PLAIN_HTML", in_plain_html)
    texts = ["A great laptop", "It isn’t\xa0great\n at  all", "Awful cafe\u0301 (a+b)", "Awful tea"]
    page = page_of([example(text, id=f"laptop-{n}") for n, text in enumerate(texts)])
    for words, number in {
        "LAPTOP": 0,
        "isn't great at all": 1,
        "café": 2,
        "(a+": 2,
        "id:laptop-3": 3,
    }.items():
        page.fill("[name=search]", words)
        expect(page.locator(f"{SHOWN} .id")).to_have_text([f"laptop-{number}"])


@pytest.mark.parametrize("in_plain_html", [0, 200])
def test_a_search_looks_in_the_text_unless_it_names_the_aspect(page_of, monkeypatch, in_plain_html):
    monkeypatch.setattr("absa.report.pages.html._IN_PLAIN_HTML", in_plain_html)
    opinions = [
        ("A great laptop", "LAPTOP#GENERAL"),
        ("An awful price", "LAPTOP#PRICE"),
        ("The laptop has a great screen", "DISPLAY#GENERAL"),
        ("Awful tea, id:1", "DRINKS#QUALITY"),
    ]
    page = page_of([example(text, id=str(n), aspect=a) for n, (text, a) in enumerate(opinions)])
    assert "aspect:" in page.get_attribute("[name=search]", "placeholder")
    for words, ids in {
        "laptop": "02",
        "general": "",
        "aspect:LAPTOP#PRICE": "1",
        "id:1": "1",
        "aspect:": "0123",
        "Aspect: laptop": "01",
    }.items():
        page.fill("[name=search]", words)
        expect(page.locator(f"{SHOWN} .id")).to_have_text(list(ids))
    assert page.evaluate(FIRST_MATCH) == ["LAPTOP", True]


@pytest.mark.parametrize("width", [380, 1280])
def test_a_search_shows_its_first_match(page_of, width):
    examples = [*numbered(60), example("great " + "plain words " * 400 + "for the kettle")]
    page = page_of(examples)
    page.set_viewport_size({"width": width, "height": 500})
    for words in ("great tea", "the kettle", "no59x"):
        page.fill("[name=search]", "")
        page.locator(SHOWN).last.scroll_into_view_if_needed()
        page.keyboard.type(words)
        assert page.evaluate(FIRST_MATCH) == [words, True]


def test_scores_can_be_reached_by_touch_and_by_keyboard(page_of):
    page = page_of(numbered(2))
    words = page.locator(".text u")

    def shown():
        return words.evaluate_all("all => all.map(w => getComputedStyle(w, '::after').content)")

    first, second = (f'"\u2060{word.get_attribute("title")}"' for word in words.all())
    assert shown() == ["none", "none"]
    page.focus("[name=wrong]")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert shown() == [first, "none"]
    page.locator(".scores").last.tap()
    assert shown() == [first, second]


def test_after_show_more_the_focus_is_on_the_first_new_text(page_of):
    page = page_of(numbered(120))
    for first in ("50", "100"):
        page.press("#more", "Enter")
        assert page.inner_text("article:focus .id") == first
        expect(page.locator("article:focus")).to_be_in_viewport()
    assert not page.is_visible("#more")


def test_ten_thousand_texts_open_quickly(tmp_path, opened):
    model = absa.load(lexicon, labels=["negative", "positive"])
    found = absa.explain(model, planted(100, 0), method="occlusion")
    cases = [[replace(each, id=f"{n}-{each.id}")] for n in range(100) for each in found]
    Page(title="Many", cases={"": cases}, settings={}).write(tmp_path / "a.html")
    started = time.monotonic()
    page = opened(tmp_path / "a.html")
    assert page.inner_text("output") == "10000 of 10000, 50 shown"
    page.fill("[name=search]", f"id:{cases[-1][0].id}")
    expect(page.locator(f"{SHOWN} .id")).to_have_text([cases[-1][0].id])
    assert time.monotonic() - started < 10
    assert page.locator("article").count() == 1


@pytest.fixture(scope="module")
def audit_page(tmp_path_factory):
    texts = reviews(200, planted=["Lisbon", "ref42", "Oslo"])
    found = absa.audit(weighing(lisbon=5, ref42=-5, oslo=1.9), labelled(texts), allow="oslo")
    found.to_html(path := tmp_path_factory.mktemp("audit") / "a.html")
    return path


def test_an_audit_is_printed_whole_without_a_click(audit_page, opened, printed):
    page = opened(audit_page)
    text = printed(page)
    assert text.count("Example ") == page.locator("li > .quote").count() > 0
    assert text.count("The model says") == page.locator(".says").count() >= 12


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (375, 667)])
def test_an_audits_first_screen_has_the_decision_and_an_example(audit_page, opened, width, height):
    page = opened(audit_page)
    page.set_viewport_size({"width": width, "height": height})
    expect(page.locator(".decision")).to_have_text(re.compile("^Failed: .* 2 findings"))
    expect(page.locator(".context").first).to_contain_text(
        re.compile("lisbon.*ref42|ref42.*lisbon")
    )
    for shown in page.locator(".case").first.locator(".says").all():
        expect(shown).to_be_in_viewport(ratio=1)
    expect(page.locator("table").first).not_to_be_in_viewport()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_every_text_of_an_audit_is_reached_by_keyboard(audit_page, opened):
    page = opened(audit_page)
    assert page.locator(".quote:visible").count() < page.locator(".quote").count()
    for _ in range(page.locator("summary").count()):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    assert page.locator(".quote:visible").count() == page.locator(".quote").count()


def test_an_audit_shows_a_words_effect_and_texts_as_text(tmp_path, opened):
    attack = "<img src=x onerror=alert(1)>"
    texts = [f"{text} {attack}" for text in reviews(120, planted=["Lisbon"])]
    found = absa.audit(weighing(lisbon=5), texts, against=weighing(name="old"))
    found.to_html(tmp_path / "a.html")
    page = opened(tmp_path / "a.html")
    assert page.inner_text(".decision") == found.verdicts[0]
    assert attack in page.locator(".case").first.inner_text()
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


def test_a_target_opens_its_texts_by_keyboard_on_a_phone(opened, tmp_path):
    texts = [f"The lid is flimsy {MARKUP}.", "The lids are sturdy.", "I hate the lid.", "Love it!"]
    absa.opinions(texts).to_html(tmp_path / "opinions.html")
    page = opened(tmp_path / "opinions.html")
    page.set_viewport_size({"width": 360, "height": 640})
    row = page.locator("details").first
    expect(row.locator("li").first).to_be_hidden()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(row.locator("li", has_text="flimsy")).to_be_visible()
    expect(row.locator("li", has_text="flimsy")).to_contain_text("<b>great</b>")
    assert row.locator(".count").all_inner_texts()[:3] == ["2", "0", "1"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
