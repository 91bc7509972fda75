"""Draw the figures, and write the two pages that show them: one for git, one with the examples."""

from collections.abc import Iterator
from itertools import product

from _stage import run

from absa.base.storage import read_records
from absa.base.terminal import say
from absa.rationales.ranking import Ranked
from absa.report.figures.study import draw_figures
from absa.report.figures.words import heat_map
from absa.report.findings import StudyResults
from absa.report.pages.html import SideBySide
from absa.report.pages.markdown import markdown_page
from absa.report.pages.study import study_notes, study_page
from absa.report.tables.study import tables_with_figures
from absa.results.explanation import explanation_of
from absa.study import layout
from absa.study.evaluate.agreement import MethodAgreement
from absa.study.params import Params


def stage(params: Params) -> None:
    results = StudyResults(layout.METRICS)
    comparisons = read_records(layout.COMPARISONS, MethodAgreement)
    pictures = draw_figures(results, comparisons, params.report)
    for picture in pictures:
        (layout.PLOTS / picture.file).write_bytes(picture.png)
    markdown = markdown_page(tables_with_figures(results, pictures), study_notes(params))
    (layout.PLOTS / "README.md").write_text(markdown, encoding="utf-8")
    cases = {
        f"{name}, {classifier}": list(explained(name, classifier, params))
        for name, classifier in product(params.data.evaluation, params.classifiers)
    }
    # They quote the corpus, so they stay out of what git keeps.
    for name, each in cases.items():
        picture = heat_map(name, each)
        (layout.HEAT_MAPS / picture.file).write_bytes(picture.png)
        pictures.append(picture)
    study_page(results, pictures, cases, params).write(layout.REPORT)
    say(f"Open {layout.REPORT} for the findings, figures and examples.")


def explained(name: str, classifier: str, params: Params) -> Iterator[SideBySide]:
    """Yield each example of the named set, with each method's explanation at the first seed."""
    settings, seed = params.rationale, params.seeds[0]
    scores = [layout.read_scores(classifier, seed, method, name) for method in params.methods]
    for example, *records in zip(layout.read_examples(name), *scores, strict=True):
        texts = (Ranked(example, record, settings) for record in records)
        yield [explanation_of(ranked, ranked.at_length(settings.length)) for ranked in texts]


if __name__ == "__main__":
    run(stage, layout.PLOTS, layout.HEAT_MAPS)
