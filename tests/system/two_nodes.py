"""Run `dvc repro` on a two-node Ray cluster, and kill a worker in the middle of a job.

For namespaces of its own, in which loopback is the only network. The nodes cannot see the folder
that is given as the argument.
"""

import fcntl
import os
import secrets
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ADDRESS = "127.0.0.1:6379"
SET_FLAGS, UP = 0x8914, 1


def start_node(hidden, cache, *options):
    command = ["ray", "start", "--num-cpus=1", "--node-ip-address=127.0.0.1", *options]
    command += ["--object-store-memory=200000000", "--disable-usage-stats"]
    hiding = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', hidden]
    environment = os.environ | {"ABSA_CACHE_DIR": str(cache)}
    subprocess.run(
        [*hiding, *command], check=True, cwd="/", env=environment, stdout=subprocess.DEVNULL
    )


def kill_a_busy_worker(driver, scratch):
    while driver.poll() is None:
        busy = [
            p
            for p in psutil.process_iter(["cmdline"])
            if "ray::run_packed" in (p.info["cmdline"] or ())
        ]
        if busy and any(scratch.glob("*/jobs/*/*.partial")):
            busy[0].kill()
            print("killed a worker", flush=True)
            return
        time.sleep(0.02)


fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "HF_HUB_OFFLINE": "1"}
os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
# A short path, because it holds sockets.
with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
    scratch = Path(folder)
    head = ["--head", "--port=6379", "--include-dashboard=false", f"--temp-dir={scratch}"]
    start_node(sys.argv[1], scratch / "first", *head)
    start_node(sys.argv[1], scratch / "second", f"--address={ADDRESS}")
    driver = subprocess.Popen(["dvc", "repro"], env=os.environ | {"ABSA_RAY_ADDRESS": ADDRESS})
    kill_a_busy_worker(driver, scratch)
    status = driver.wait()
    print("nodes that ran jobs:", len(list(scratch.glob("*/jobs"))))
sys.exit(status)
