import numpy as np
import pytest
import torch
from lime.lime_text import LimeTextExplainer

from absa.base.seeding import derive_seed
from absa.saliency.methods import SaliencySettings
from helpers import Formula, example, tiny_classifier
from scoring import explain

OPINION = example("the tea was cold , the unaffordable cake was great", aspect="food")


def on_strings(classifier, texts):
    """The classifier as the package's users would call it: on strings, through transformers."""
    texts = [text.strip() or "[UNK]" for text in texts]
    inputs = classifier.tokenizer(["food"] * len(texts), texts, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = classifier.network.encoder(**inputs).last_hidden_state
        return classifier.network.head(states[:, 0]).softmax(-1).numpy()


@pytest.mark.parametrize(("features", "removal"), [("positions", "mask"), ("types", "delete")])
def test_equals_the_package_run_on_the_real_text(features, removal):
    classifier = tiny_classifier()
    lime = {"estimator": "package", "queries": 400, "features": features}
    [found] = explain(
        classifier,
        [OPINION],
        "lime",
        SaliencySettings(removal=removal, lime=lime, seeded_by="id"),
        7,
    )
    label = classifier.labels.index(found.label)
    package = LimeTextExplainer(
        split_expression=r"\s+",
        bow=features == "types",
        mask_string="[MASK]",
        random_state=derive_seed("lime", 7, OPINION.id),
    ).explain_instance(
        OPINION.text,
        lambda texts: on_strings(classifier, texts),
        labels=[label],
        num_features=9999,
        num_samples=400,
    )
    if features == "types":
        expected = [dict(package.as_list(label))[word] for word in OPINION.words]
    else:
        expected = [weight for _, weight in sorted(package.local_exp[label])]
    np.testing.assert_allclose(found.scores, expected, atol=1e-5)
    assert np.abs(expected).max() > 0.01


def test_each_distinct_mask_is_queried_once():
    model = Formula(lambda words, masks: 0.6 + 0.3 * masks[:, 0])
    settings = SaliencySettings(lime={"estimator": "package", "queries": 2000})
    [found] = explain(model, [example("a b c d")], "lime", settings, seed=0)
    assert len(model.rows) == len(set(model.rows)) == found.queries == 16
    np.testing.assert_allclose(found.scores, [0.3, 0, 0, 0], atol=0.005)
