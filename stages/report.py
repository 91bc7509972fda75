"""Draw the figures, and write the page of tables that shows them."""

from _stage import run

from absa.base.progress import say
from absa.report.figures import draw_figures
from absa.report.findings import read_findings
from absa.report.page import markdown_page
from absa.settings.params import Params
from absa.study import layout


def stage(params: Params) -> None:
    findings = read_findings()
    figures = draw_figures(findings, params.report, layout.PLOTS)
    page = layout.PLOTS / "README.md"
    page.write_text(markdown_page(findings, figures, params.report.note), encoding="utf-8")
    say(f"The tables and figures are in {page}")


if __name__ == "__main__":
    run(stage, layout.PLOTS)
