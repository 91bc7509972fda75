import pytest
from models import small
from transformers import AutoModel

from absa.models.loading.pretrained import resolve


@pytest.fixture(scope="session")
def small_encoder(tmp_path_factory):
    """A pretrained encoder, for a training to start from."""
    encoder = small.network("bert", AutoModel, initializer_range=0.05)
    return resolve(str(small.saved(tmp_path_factory.mktemp("encoder"), encoder)))
