import platform

import pytest
import torch
from torch.nn import functional

from absa.models.fast import linear as module


@pytest.mark.parametrize("gelu", [False, True])
@pytest.mark.parametrize("through_onednn", [False, True])
def test_either_processors_route_gives_torchs_values_and_gradients(
    monkeypatch, through_onednn, gelu
):
    monkeypatch.setattr(module, "_FOR_GRADIENTS", through_onednn)
    random = torch.Generator().manual_seed(0)
    shapes = [(96, 24), (40, 24), (40,)]
    given = [torch.randn(shape, generator=random, requires_grad=True) for shape in shapes]
    pull = torch.randn(96, 40, generator=random)
    expected = functional.linear(*given)
    expected = functional.gelu(expected) if gelu else expected

    found = module.linear(*given, gelu=gelu)

    torch.testing.assert_close(
        [found, *torch.autograd.grad(found, given, pull)],
        [expected, *torch.autograd.grad(expected, given, pull)],
        atol=1e-4,
        rtol=1e-4,
    )
    with torch.no_grad():
        torch.testing.assert_close(module.linear(*given, gelu=gelu), expected, atol=1e-4, rtol=1e-4)


def test_the_private_operator_is_used_only_if_it_gives_torchs_values(monkeypatch):
    tried = module._available.__wrapped__
    assert tried() == (platform.machine() in ("x86_64", "AMD64"))
    monkeypatch.setattr(module, "_product", lambda left, *_, **__: left)
    assert not tried()
    monkeypatch.setattr(module, "_product", lambda *_, **__: torch.ops.mkldnn.withdrawn())
    assert not tried()
