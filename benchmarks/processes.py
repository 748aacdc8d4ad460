"""Running the command line as a user would, and measuring the whole process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PROGRAM = Path(sys.executable).with_name("unipoly-store")


@dataclass(frozen=True)
class Cost:
    """What one run took."""

    seconds: float
    cpu_seconds: float  # Worker processes included
    megabytes: float  # The peak of the resident memory summed over the process and its workers


def command(store: Path, *arguments: object) -> list[str]:
    """Return the command line of one subcommand on a store."""
    return [str(part) for part in (PROGRAM, *arguments, "--store", store)]


def run(line: list[str], watch_memory: bool = False) -> Cost:
    """Run a command quietly. A failure ends the benchmark with the command's own message."""
    before, start, peak = os.times(), time.perf_counter(), 0
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while True:
            try:
                _, messages = process.communicate(timeout=0.25 if watch_memory else None)
                break
            except subprocess.TimeoutExpired:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
    seconds, after = time.perf_counter() - start, os.times()
    if process.returncode:
        raise SystemExit(f"{' '.join(line)} failed:\n{messages}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(seconds, cpu, peak / 1e6)
