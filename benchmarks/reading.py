"""How ingest scales with the number of measurement rows, and how the example file reads when saved in other ways.

python benchmarks/reading.py [--rows 100000 1000000]
"""

import argparse
import csv
import itertools
import random
import shutil
import tempfile
import time
from pathlib import Path

from processes import command, run

from unipoly_store import PolymerStore
from unipoly_store.reading.files import plan_file

EXAMPLE = Path(__file__).parents[1] / "examples" / "polymers.csv"
SERIES = (
    ("Glass transition temperature", "C", -100, 300),
    ("Melting temperature", "K", 300, 600),
    ("Density", "kg/m3", 850, 2200),
    ("Tensile strength", "MPa", 5, 150),
)
FORMS = ("{0:.2f}",) * 17 + ("ca. {0:.1f}", ">{0:.0f}", "{0:.1f} ± 0.5")


def write_measurements(path: Path, structures: list[str], rows: int) -> None:
    """A long table of random values, a sample id on each row, and three cells in twenty that are no plain number."""
    generator = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["SMILES", "Sample ID", "Property", "Value", "Unit", "Method"])
        for number in range(rows):
            name, unit, low, high = generator.choice(SERIES)
            value = generator.choice(FORMS).format(generator.uniform(low, high))
            writer.writerow([generator.choice(structures), f"S{number}", name, value, unit, "DSC"])


def measure_scaling(base: Path, folder: Path, sizes: list[int]) -> None:
    """Ingest each size twice into a copy of a store that has the polymers."""
    structures = PolymerStore(base).sql("SELECT smiles FROM polymers ORDER BY smiles")["smiles"].to_pylist()
    for rows in sizes:
        path, store = folder / f"{rows}.csv", shutil.copytree(base, folder / f"{rows}.lancedb")
        write_measurements(path, structures, rows)
        for attempt in ("first", "again"):
            cost = run(command(store, "ingest", path), watch_memory=True)
            times = f"{cost.cpu_seconds:.1f} CPU s, {cost.seconds:.1f} s"
            print(f"{rows:>9,} rows, {attempt}: {times}, {cost.megabytes:.0f} MB")
        stored = PolymerStore(store).sql(f"SELECT count(*) FROM measurements WHERE source LIKE '%{path.name}'")
        print(f"{stored[0][0].as_py():>9,} measurements stored")


def measure_huge_smiles(base: Path, folder: Path) -> None:
    """Time an ingest whose second row has a 100,000-character SMILES."""
    path = folder / "huge.csv"
    path.write_text(f"smiles,Tg (K)\n*CC*,195\n*{'C' * 99_998}*,300\n")
    start = time.process_time()
    summary = PolymerStore(base).ingest(path)
    print(f"100,000-character SMILES: {summary.rejects}, whole ingest {time.process_time() - start:.2f} CPU s")


def compare_forms(folder: Path) -> None:
    """Read the example file in every combination of separator, encoding, line end, header case and title rows."""
    with EXAMPLE.open(encoding="utf-8") as file:
        header, *body = csv.reader(file)
    expected, path = values_of(EXAMPLE), folder / "form.csv"
    encodings = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    titles: tuple[list[list[str]], ...] = ([], [["Polymers, measured"], []])
    forms = list(itertools.product(",;\t|", encodings, ("\n", "\r\n", "\r"), (str, str.upper, str.lower), titles))
    same = 0
    for separator, encoding, ending, case, title in forms:
        with path.open("w", encoding=encoding, newline="") as file:
            table = [*title, [case(cell) for cell in header], *body[:9], [""] * len(header), *body[9:]]
            csv.writer(file, delimiter=separator, lineterminator=ending).writerows(table)
        same += values_of(path) == expected
    print(f"{same} of {len(forms)} forms of the example give its {len(expected)} values")


def values_of(path: Path) -> list[tuple[str, str, float, str | None]]:
    """Every value in a file, with its structure."""
    rows = plan_file(path, columns={}, units={}, known={}).rows()
    return [(row.structure, cell.property, cell.value, cell.qualifier) for row in rows for cell in row.readings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000, 1_000_000])
    sizes = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        base = folder / "example.lancedb"
        compare_forms(folder)
        run(command(base, "ingest", EXAMPLE))
        measure_scaling(base, folder, sizes)
        measure_huge_smiles(base, folder)


if __name__ == "__main__":
    main()
