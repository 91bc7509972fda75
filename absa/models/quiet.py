"""Holding back what transformers prints."""

from collections.abc import Iterator
from contextlib import contextmanager

from transformers.utils import logging


@contextmanager
def no_warnings() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


@contextmanager
def quiet() -> Iterator[None]:
    """No bars either, and no reports on the layers that were cut."""
    bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        with no_warnings():
            yield
    finally:
        if bars:
            logging.enable_progress_bar()
