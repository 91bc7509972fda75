import numpy as np
import pandas as pd
import pytest

from benchmarks.lime_curves import cost_to_reach, summarise
from benchmarks.lime_runs import SAMPLES


@pytest.mark.parametrize(("target", "cost"), [(0.2, 20), (0.5, 10), (0.01, np.inf)])
def test_a_curve_is_interpolated_but_never_extended(target, cost):
    assert cost_to_reach(np.array([0.4, 0.1]), np.array([10, 40]), target) == pytest.approx(cost)


def test_the_ratio_of_two_known_curves():
    """Squared error 1/rows for the package, and a twentieth of that at half the time a row."""
    series = {"lime": (1, 1), "lime, deduplicated": (1, 0.5), "absa": (0.05, 0.5)}
    rows = [
        {"id": name, "words": 20, "series": each, "setting": n, "rows": n, "seconds": n * time}
        | {"error": error / n, "reported": error / n}
        for name in "abc"
        for each, (error, time) in series.items()
        for n in (SAMPLES if error == 1 else (100, 1000))
    ]
    ratios = summarise(pd.DataFrame(rows))["all"]["ratios"]
    assert ratios["seconds"] == {"lime": [40] * 3, "lime, deduplicated": [20] * 3}
    assert ratios["rows"]["lime"] == [20] * 3
