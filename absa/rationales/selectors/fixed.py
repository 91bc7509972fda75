"""A percentage of the words."""

from absa.rationales.selectors.rule import Rule

RULE = Rule(
    lambda texts, selector, model: [ranked.size(selector.value) for ranked in texts],
    values=(25.0, 100),
    candidates=[float(percent) for percent in range(1, 101)],
    keeps_count=True,
)
