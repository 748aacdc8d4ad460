"""List every structure that has a label among the teachers', without the labels, as a second file for pretraining.

python benchmarks/corpus_taught.py DATA orbitals.csv taught.csv
"""

import argparse
from pathlib import Path

from teaching.labels import read_labels

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="folder of public polymer data")
    parser.add_argument("orbitals", type=Path, help="the file that teaching/orbitals.py wrote")
    parser.add_argument("output", type=Path, help="CSV file to write")
    arguments = parser.parse_args()
    structures = read_labels(arguments.data, arguments.orbitals)["smiles"].drop_duplicates().sort_values()
    structures.to_csv(arguments.output, index=False)
    print(f"Wrote {len(structures):,} repeat units to {arguments.output}")
