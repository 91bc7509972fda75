"""Writing a file so that a failure leaves the old one, or none, and never half of one."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from absa.base.errors import AbsaError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name to write to. It is renamed to `path` if the block ends well."""
    # A link stays a link, and a device or a pipe is never replaced.
    target = path.resolve()
    if (path.exists() and not path.is_file()) or not target.parent.is_dir():
        raise AbsaError(f"{path} cannot be written. Give a file in a folder that exists.")
    try:
        with tempfile.TemporaryDirectory(prefix=".absa-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise AbsaError(f"{path} cannot be written: {error.strerror or error}.") from error
