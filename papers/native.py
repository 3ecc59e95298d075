"""Times on this machine."""

import subprocess

from papers.traces import Job
from verify.targets import BUILDS

ROUNDS, SECONDS = 15, 0.05


def native(kernel: str, operation: str, bits: int) -> Job:
    return Job(BUILDS / "test" / "workload", operation, bits, kernel)


def nanoseconds(jobs: list[Job]) -> list[float]:
    """The best of each, taking turns, since other work on the machine comes and goes."""
    rounds = [[float(subprocess.check_output(job.command(SECONDS))) for job in jobs] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]
