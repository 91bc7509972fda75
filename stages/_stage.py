"""What every stage starts with. Import it before absa: it picks the copy of absa to use."""

import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

# An experiment in a queue has its own copy of the code, which must win over the installed one.
CODE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CODE))
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import absa  # noqa: E402
from absa.base.errors import plain_errors  # noqa: E402
from absa.settings.loading import load_params  # noqa: E402
from absa.settings.params import Params  # noqa: E402

assert Path(absa.__file__).is_relative_to(CODE), f"absa was imported from {absa.__file__}"
_PARENT = os.getppid()


def run(stage: Callable[[Params], None], *outputs: Path) -> None:
    """Run a stage. DVC wants its output folders to exist even if the study leaves them empty."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with plain_errors():
        params = load_params(Path("params.yaml"))
        for folder in outputs:
            folder.mkdir(parents=True, exist_ok=True)
        stage(params)


def _exit_with_parent() -> None:
    """Killing DVC does not stop the stage that it started."""
    while os.getppid() == _PARENT:
        time.sleep(0.5)
    os._exit(1)
