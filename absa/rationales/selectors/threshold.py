"""The words that score at least a share of the highest."""

from absa.rationales.selectors.rule import Rule

RULE = Rule(
    lambda texts, selector, model: [
        int((ranked.shares >= selector.value * ranked.shares.max()).sum()) for ranked in texts
    ],
    values=(0.5, 1),
    candidates=[step / 20 for step in range(1, 21)],
)
