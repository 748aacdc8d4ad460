"""Time each command as a whole process, on 1,000 real polymers and on 100,000 copies of them.

    python benchmarks/commands.py DATA WORK [--only 'predict --all' 'search --text']

The quick commands are set against the imports that they cannot avoid. The property is made up.
"""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from enlarge import enlarge
from processes import PROGRAM, command, run
from sample import draw, sample_parser

NEW = "*CC(*)c1ccc(OCC(F)(F)F)cc1Cl"
YARDSTICKS = {"database": "import lance, duckdb", "torch": "import torch"}
Line = tuple[object, ...]


def with_targets(stored: str) -> dict[str, tuple[str, Line]]:
    """Each quick command, with its yardstick: the import that it cannot avoid, or a command that comes before it."""
    return {
        "search, stored": ("database", ("search", "--smiles", stored)),
        "sql": (
            "database",
            ("sql", "SELECT smiles, letters FROM polymers JOIN properties USING (polymer_id) LIMIT 10"),
        ),
        "show": ("database", ("show", stored)),
        "info": ("database", ("info",)),
        "search, new": ("torch", ("search", "--smiles", NEW)),
        "search --by graph": ("search, new", ("search", "--smiles", NEW, "--by", "graph")),
        "search --text": ("search, new", ("search", "--text", "fluorinated polyimide")),
        "search --text, plain": ("search, new", ("search", "--text", "soft and sticky, for medical patches")),
        "predict, new": ("torch", ("predict", "--property", "letters", "--smiles", NEW)),
    }


def others(stored: str, work: Path) -> dict[str, Line]:
    """The remaining commands, those that change the store last."""
    (work / "one.smi").write_text(NEW)
    return {
        "search --where": ("search", "--smiles", stored, "--where", "letters > 60"),
        "search --contains": ("search", "--smiles", stored, "--contains", "[Si]"),
        "search --by tanimoto": ("search", "--smiles", stored, "--by", "tanimoto"),
        "search --name": ("search", "--name", "polymer 17"),
        "search --file": ("search", "--file", work / "labelled.csv", "--format", "csv"),
        "check": ("check",),
        "export": ("export", "--output", work / "export.parquet"),
        "report": ("report", "--output", work / "report.html"),
        "train": ("train", "--property", "letters"),
        "predict --all": ("predict", "--property", "letters", "--all", "--format", "csv"),
        "predict --all, search": ("search", "--smiles", stored, "--where", "predicted_letters_lower > 60"),
        "predict --wide": ("predict", "--file", work / "labelled.csv", "--wide", "--where", "fluorine_fraction = 0"),
        "snapshot": ("snapshot", "create", "timed"),
        "ingest, one more": ("ingest", work / "one.smi"),
        "remove": ("remove", "--source", "one.smi"),
    }


def median_seconds(line: list[str], repeats: int) -> float:
    run(line)
    return statistics.median(run(line).seconds for _ in range(repeats))


def imports_torch(line: list[str]) -> bool:
    log = subprocess.run([sys.executable, "-X", "importtime", *line], capture_output=True, text=True, check=True).stderr
    return any(row.split("|")[-1].strip() == "torch" for row in log.splitlines())


def main() -> None:
    parser = sample_parser(__doc__, 1000)
    parser.add_argument("work", type=Path)
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--targets-only", action="store_true")
    parser.add_argument("--only", nargs="+", default=[""], metavar="START", help="Time the commands that start so.")
    arguments = parser.parse_args()
    work, repeats = arguments.work / "commands", arguments.repeats
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    table = draw(arguments.data, arguments.size, arguments.seed)
    table = table.assign(name=[f"polymer {row}" for row in range(len(table))], letters=table.smiles.str.len())
    table.to_csv(work / "labelled.csv", index=False)
    stores, stored = (work / "small", work / "large"), table.smiles.iloc[0]
    run(command(stores[0], "ingest", work / "labelled.csv"))
    run(command(stores[0], "train", "--property", "letters"))
    enlarge(*stores, arguments.large, vectors_only=False)

    print(f"--help: {median_seconds([str(PROGRAM), '--help'], repeats):.2f} s")
    floors = {name: median_seconds([sys.executable, "-c", code], repeats) for name, code in YARDSTICKS.items()}
    print(*(f"{YARDSTICKS[name]}: {seconds:.2f} s" for name, seconds in floors.items()), sep="\n")
    print(f"{'Polymers':22}{arguments.size:>16,}{arguments.large:>16,}")
    times = {name: [seconds] * len(stores) for name, seconds in floors.items()}
    quick, wanted = with_targets(stored), tuple(arguments.only)
    yardsticks = {yardstick for name, (yardstick, _) in quick.items() if name.startswith(wanted)}
    for name, (yardstick, line) in quick.items():
        if not name.startswith(wanted) and name not in yardsticks:
            continue
        times[name] = [median_seconds(command(store, *line), repeats) for store in stores]
        pairs = zip(times[name], times[yardstick], strict=True)
        cells = "".join(f"{seconds:8.2f} s {seconds / floor:4.1f}x" for seconds, floor in pairs)
        torch = "imports torch" if imports_torch(command(stores[0], *line)) else "no torch"
        print(f"{name:22}{cells}   against {yardstick}; {torch}", flush=True)
    for name, line in ({} if arguments.targets_only else others(stored, work)).items():
        if not name.startswith(wanted):
            continue
        costs = [run(command(store, *line), watch_memory=True) for store in stores]
        cells = "".join(f"{cost.seconds:8.2f} s      " for cost in costs)
        print(f"{name:22}{cells}   {costs[1].cpu_seconds:.1f} s of CPU, {costs[1].megabytes:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
