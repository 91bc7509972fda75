"""How long a report of 10,000 reviews takes to open and to filter in Chromium."""

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

import absa
from absa.base.errors import AbsaError
from absa.base.seeding import generator

_WORDS = 160
_FILTER = """async (text) => {
  const started = performance.now();
  form.elements.search.value = text;
  await show();
  document.body.offsetHeight;
  return (performance.now() - started) / 1000;
}"""


def measure() -> dict[str, Any]:
    if (chromium := shutil.which("chromium")) is None:
        raise AbsaError("this benchmark needs chromium on the path.")
    random = generator("report")
    texts = [" ".join(f"w{n}" for n in random.integers(5000, size=_WORDS)) for _ in range(500)]
    found = absa.explain(lambda texts: [[0.3, 0.7]] * len(texts), texts, method="random")
    result = {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        for count in (500, 10_000):
            path = Path(folder, f"{count}.html")
            absa.Explanations(replace(found[n % 500], id=str(n)) for n in range(count)).to_html(
                path
            )
            page = browser.new_context(offline=True).new_page()
            started = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector("article.shown")
            opened = time.perf_counter() - started
            filtered = max(page.evaluate(_FILTER, text) for text in ("w4321 ", "w77 w", "none"))
            result[str(count)] = {
                "megabytes": round(path.stat().st_size / 1e6, 1),
                "seconds_to_open": round(opened, 2),
                "seconds_to_filter": round(filtered, 2),
            }
    return result
