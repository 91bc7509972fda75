import numpy as np
import pytest
from models.small import own_classifier

from absa.models.training.loop import fit, seeded
from absa.settings.models import ClassifierRecipe
from helpers import planted

RECIPE = ClassifierRecipe(epochs=4, batch_size=4, learning_rate=1e-2, freeze_word_embeddings=True)


def train(folder, scores):
    """Stops, as at Ctrl-C, when the dev scores run out."""
    classifier, scores = own_classifier(), list(scores)
    items = [classifier.example_tokenizer.tokenize(each).unmasked() for each in planted(12, 0)]

    def dev_score():
        if not scores:
            raise KeyboardInterrupt
        return scores.pop(0)

    with seeded(0):
        history = fit(
            classifier.network, items.__getitem__, np.arange(12) % 3, RECIPE, 0, dev_score, folder
        )
    assert not scores
    return history, [weight.tolist() for weight in classifier.network.head.parameters()]


@pytest.mark.parametrize("scores", [[1, 2, 3, 4], [5, 2, 3, 4]], ids=["last", "first"])
def test_a_stopped_training_goes_on_to_the_very_same_weights(tmp_path, scores):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, scores[:2])
    assert len(list(tmp_path.iterdir())) == 1
    assert train(tmp_path, scores[2:]) == train(None, scores)


def test_a_damaged_checkpoint_is_not_used(tmp_path, capsys):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, [1])
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-8] + b"damaged!")
    assert train(tmp_path, [1, 2, 3, 4]) == train(None, [1, 2, 3, 4])
    assert "damaged" in capsys.readouterr().err
