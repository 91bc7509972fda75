"""What every stage starts with. Import it before absa: it picks the copy of absa to use."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path

# An experiment in a queue has its own copy of the code, which must win over the installed one.
CODE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CODE))
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

try:
    import psutil

    import absa
    from absa.base.errors import plain_errors
    from absa.jobs.upkeep import copied_to, fill_store
    from absa.study import layout
    from absa.study.params import Params, load_params
    from absa.study.requirements import check_requirements
    from absa.study.steps import Rounds, run_rounds
except ModuleNotFoundError as error:
    print(
        f"absa: {sys.executable} has no {error.name}. DVC runs a stage with the first python on "
        "the path, so activate the environment that absa-rationales is installed in.",
        file=sys.stderr,
    )
    raise SystemExit(2) from None

assert Path(absa.__file__).is_relative_to(CODE), f"absa was imported from {absa.__file__}"


def _lineage() -> list[int]:
    """Return the processes from this one's parent up to DVC. Some shells stay in between."""
    parent = os.getppid()
    with suppress(psutil.Error):
        if "DVC_STAGE" in os.environ and psutil.Process(parent).cmdline()[-2:-1] == ["-c"]:
            return [parent, psutil.Process(parent).ppid()]
    return [parent]


_LINEAGE = _lineage()


def run(stage: Callable[[Params], Rounds | None], *outputs: Path, jobs: str | None = None) -> None:
    """Run a stage. DVC wants its output folders to exist, and warns of any that is empty.

    A stage that has `jobs` keeps a copy of them under that name.
    """
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with plain_errors():
        params = load_params(Path("params.yaml"))
        check_requirements(params)
        for folder in layout.JOBS.glob("*"):
            fill_store(folder)
        for folder in outputs:
            folder.mkdir(parents=True, exist_ok=True)
        with copied_to(layout.JOBS / jobs) if jobs else nullcontext():
            if rounds := stage(params):
                run_rounds(rounds)
        for folder in (*outputs, layout.JOBS / jobs) if jobs else outputs:
            if not any(folder.iterdir()):
                (folder / "UNUSED").write_text("params.yaml asks for nothing here.\n")


def _exit_with_parent() -> None:
    """Exit once DVC has gone, since killing it does not stop the stage that it started."""
    while _lineage() == _LINEAGE:
        time.sleep(0.2)
    os._exit(1)
