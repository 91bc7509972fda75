"""An estimator with `predict_proba`, such as a scikit-learn pipeline that starts from texts."""

from dataclasses import replace
from typing import Any

from absa.base.errors import AbsaError
from absa.models.aspects import AspectUse
from absa.models.labels import named
from absa.models.loading.function import function_model
from absa.models.loading.options import Options
from absa.models.model import Model


def estimator_model(estimator: Any, options: Options) -> Model:
    options.allow("an estimator", "labels", "mask_token", "multi_label")
    name = type(estimator).__name__
    if not hasattr(estimator, "predict_proba"):
        raise AbsaError(
            f"the {name} has no predict_proba. Give it one with scikit-learn's "
            "CalibratedClassifierCV, or give a function from texts to probabilities."
        )
    if type(estimator).__module__.startswith("sklearn.") and hasattr(estimator, "n_features_in_"):
        raise AbsaError(
            f"the {name} takes rows of features, not texts. Put it in a Pipeline after its "
            "vectorizer, or give a function from texts to probabilities."
        )
    labels, classes = options.labels, getattr(estimator, "classes_", None)
    if classes is not None:
        labels = named([str(each) for each in classes], labels, name)
    elif hasattr(estimator, "get_params"):
        raise AbsaError(f"the {name} has no classes_, so it is not fitted. Call its fit first.")
    multi_label = options.multi_label
    if multi_label is None:
        last = estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator
        multi_label = bool(getattr(last, "multilabel_", False))
    changed = options.model_copy(update={"labels": labels, "multi_label": multi_label})
    model = function_model(estimator.predict_proba, changed)
    aspects: AspectUse = "optional" if model.aspects == "optional" else "text only"
    return replace(model, name=name, aspects=aspects, chosen={**model.chosen, "source": name})
