"""After `make repro`: the default study must be complete, and its classifier must have learnt."""

import json
import subprocess
import sys
from pathlib import Path

roar = json.loads(Path("metrics/roar.json").read_text(encoding="utf-8"))
full, none = roar["full"]["mean"], roar["none"]["mean"]
if full - none < 10:
    sys.exit(f"full ({full}) must beat none ({none}) by 10 points")

dvc = Path(sys.executable).with_name("dvc")
# The pipeline alone: published/semeval16 is missing until it is pulled.
status = subprocess.check_output([dvc, "status", "--json", "dvc.yaml"])
if json.loads(status):
    sys.exit(f"a second dvc repro would run stages again: {status.decode()}")
print(f"full {full}, none {none}, and nothing is left to run")
