import numpy as np

from absa.saliency.noise import clear_words, is_mostly_noise


def test_a_word_is_clear_if_it_is_neither_negligible_nor_within_its_error():
    scores = np.array([0.3, -0.3, 0.0005, 0.02])
    assert clear_words(scores, {}).tolist() == [True, True, False, True]
    errors = {"standard_errors": [0.01, 0.3, 0, 0.015]}
    assert clear_words(scores, errors).tolist() == [True, False, False, False]
    assert clear_words(scores, {"completeness_error": -0.1}).tolist() == [True, True, False, False]


def test_pure_noise_seldom_has_a_clear_word_however_long_the_text():
    random = np.random.default_rng(0)
    errors = {"standard_errors": [0.02] * 200}
    alarms = [clear_words(random.normal(0, 0.02, 200), errors).any() for _ in range(400)]
    assert 0.01 < np.mean(alarms) < 0.08


def test_an_integral_that_misses_most_of_its_size_is_noise():
    scores = np.array([0.3, -0.3])
    assert is_mostly_noise(scores, {"completeness_error": 1.03})
    assert not is_mostly_noise(scores, {"completeness_error": 0.01})
