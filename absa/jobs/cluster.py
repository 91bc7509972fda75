"""Run jobs on a Ray cluster. Code and inputs go out with them, and results come back."""

import logging
import math
import os
import socket
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from absa.base.errors import AbsaError
from absa.base.progress import Progress
from absa.base.terminal import say
from absa.jobs.code import ROOT
from absa.jobs.job import Job
from absa.jobs.shipping import Files, pack, read_files, run_packed, write_files

# For a worker or a node that is lost. An error in the job itself is not tried again.
_RETRIES = 3


def run_on_cluster(jobs: Sequence[Job], address: str) -> None:
    cpus, gpus = _requested("ABSA_JOB_CPUS", 1, least=1), _requested("ABSA_JOB_GPUS", 0, least=0)
    _connect(address, cpus, gpus)
    try:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        if not any(node.get("CPU", 0) >= cpus and node.get("GPU", 0) >= gpus for node in nodes):
            say(f"No node has {cpus:g} CPUs and {gpus:g} GPUs. Waiting for one to join.")
        task: Any = ray.remote(num_cpus=cpus, num_gpus=gpus, max_retries=_RETRIES)(run_packed)
        # Many jobs read the same model, which is sent once.
        sent = cache(lambda path: ray.put(read_files(path)))
        running = {}
        for job in jobs:
            packed, paths = pack(job)
            running[task.remote(packed, *map(sent, paths))] = job
        progress = Progress(sum(job.cost for job in jobs))
        for number in range(1, len(jobs) + 1):
            [finished], _ = ray.wait(list(running))
            job = running.pop(finished)
            with job.entry.claimed(wait=True):
                job.entry.fill(partial(write_files, _result(finished, job)))
            progress.advance(f"{number}/{len(jobs)} {job.title}: done on the cluster", job.cost)
    finally:
        ray.shutdown()


def _requested(variable: str, default: float, least: float) -> float:
    given = os.environ.get(variable) or default
    try:
        amount = float(given)
    except ValueError:
        amount = math.nan
    # Ray shares out fractions of one device only.
    if not (amount >= least and (amount < 1 or amount.is_integer())):
        kinds = "a whole number from 1" if least else "a whole number, or a fraction below 1"
        raise AbsaError(f"{variable} is '{given}'. It must be {kinds}.")
    return amount


def _connect(address: str, cpus: float, gpus: float) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    variables = {"OMP_NUM_THREADS": str(int(cpus)), "HF_HUB_DISABLE_TELEMETRY": "1"}
    variables["ABSA_DEVICE"] = "cuda" if gpus else "cpu"
    try:
        if address != "auto":
            # Ray itself would go on trying for minutes.
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(
            address,
            runtime_env={
                "py_modules": [str(ROOT / "absa")],
                "excludes": ["__pycache__"],
                "env_vars": variables,
            },
            log_to_driver=False,
            logging_level=logging.ERROR,
        )
    except (OSError, ValueError, OverflowError, RuntimeError, RayError) as error:
        raise AbsaError(
            f"no Ray cluster can be joined at ABSA_RAY_ADDRESS, '{address}': {error}\n"
            "Give HOST:PORT of the head node, or auto, on a machine that is a node of the cluster."
        ) from error


def _result(finished: Any, job: Job) -> Files:
    try:
        files: Files = ray.get(finished)
    except RayTaskError as error:
        if isinstance(error.cause, AbsaError):
            raise AbsaError(f"{job.title}: {error.cause}") from None
        raise
    except RayError as error:
        raise AbsaError(
            f"the cluster lost '{job.title}', also on trying again: {error}\n"
            "Finished jobs are kept, so run again once it is back."
        ) from error
    return files
