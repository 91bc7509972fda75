"""Make random generators that depend on what they are for, never on the order of the work."""

import hashlib
import json

import numpy as np


def derive_seed(*parts: int | str) -> int:
    """Return a 32-bit seed, which is the widest that every library here accepts."""
    return int.from_bytes(_digest(parts)[:4])


def generator(*parts: int | str) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(_digest(parts)))


def _digest(parts: tuple[int | str, ...]) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()
