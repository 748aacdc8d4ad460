"""Run ingest's model stage, pretraining and finetuning on a GPU and on the CPU, and compare their results and speed.

    python benchmarks/gpu_check prepare FOLDER    # where the package is installed
    python benchmarks/gpu_check run FOLDER        # in a copy of the checkout, on the machine with the GPU

`run` needs no network and no install of this package. It imports torch, torch-geometric, transformers and onnxruntime,
and neither RDKit nor a database. It prints a line for each check, and exits with 1 unless all of them agree.
"""

import argparse
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing, running = steps.add_parser("prepare"), steps.add_parser("run")
    for step in (preparing, running):
        step.add_argument("folder", type=Path)
    preparing.add_argument("--quick", action="store_true", help="a few polymers and tiny transformers, to test this")
    running.add_argument("--device", default="cuda")
    running.add_argument("--output", type=Path, help="also write the results here, as JSON")
    arguments = parser.parse_args()
    sys.path += [str(CHECKOUT), str(arguments.folder / "libraries")]

    if arguments.step == "prepare":
        from preparing import prepare

        prepare(arguments.folder, CHECKOUT, arguments.quick)
        return 0
    with tempfile.TemporaryDirectory(prefix="unipoly-", ignore_cleanup_errors=True) as scratch:
        from bundle import unpack_encoder

        unpack_encoder(arguments.folder, Path(scratch))
        from checking import check

        return 0 if check(arguments.folder, Path(scratch), arguments.device, arguments.output) else 1


if __name__ == "__main__":
    sys.exit(main())
