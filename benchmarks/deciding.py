"""Score `screen`, `suggest` and `explain` with default heads, in about eight minutes on one core.

    python benchmarks/deciding.py DATA WORK [--only chances batches groups mixes]

The stores are kept in WORK, so a rerun ingests nothing. Each part is a module in `decisions/`.
"""

import argparse
import importlib
import logging
import time
from pathlib import Path

PARTS = ("chances", "batches", "groups", "mixes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    for name in arguments.only:
        start = time.process_time()
        for line in importlib.import_module(f"decisions.{name}").run(arguments.data, arguments.work):
            print(f"{name}: {line}", flush=True)
        print(f"{name}: {time.process_time() - start:.0f} s of this process's CPU time", flush=True)


if __name__ == "__main__":
    main()
