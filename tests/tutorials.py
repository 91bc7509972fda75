"""Following a tutorial as a reader would. `python tests/tutorials.py PAGE` refreshes its output.

Shell blocks run in one shell, and Python blocks in one program. A YAML block that starts with a
file's name is saved under it. A text block holds what the block before it prints.
"""

import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
_END = "<end of block>"


def _script(text):
    blocks = [each for each in BLOCK.findall(text) if each[0] != "text"]
    for language, run in groupby(blocks, key=lambda block: block[0]):
        codes = [code for _, code in run]
        if language == "python":
            program = "".join(f"{code}print('{_END}')\n" for code in codes)
            yield f"python - <<'EOF'\n{program}EOF\n"
            continue
        for code in codes:
            name = code.splitlines()[0].removeprefix("# ")
            yield code if language == "sh" else f"cat > {name} <<'EOF'\n{code}EOF\n"
            yield f"echo '{_END}'\n"


def followed(text, folder, environment=None):
    """The page with what each block really printed."""
    done = subprocess.run(
        ["bash", "-ec", "".join(_script(text))],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    printed, last = iter(done.stdout.split(f"{_END}\n")), ""

    def refreshed(block):
        nonlocal last
        if block[1] != "text":
            last = next(printed)
            return block[0]
        lines = "\n".join(line.rstrip() for line in last.splitlines())
        return f"```text\n{lines.strip(chr(10))}\n```"

    return BLOCK.sub(refreshed, text)


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            page.write_text(followed(page.read_text(encoding="utf-8"), scratch), encoding="utf-8")
