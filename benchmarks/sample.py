"""Draw the class-balanced SMiPoly sample that the speed benchmarks use.

    python benchmarks/sample.py DATA sample.csv --size 2000

SMiPoly is mostly polyolefins, which are small and quick. Measured data is not, so over a third of this sample is
polyimides and aromatic polyamides.
"""

import argparse
from pathlib import Path

import pandas as pd

SHARES = {
    "polyimide": 0.20,
    "aromatic polyamide": 0.15,
    "polyamide": 0.05,
    "polyester": 0.20,
    "polyurethane": 0.12,
    "polyether": 0.06,
    "polyoxazolidone": 0.04,
}
_ARAMID = r"Nc\d|c\d?\(N|c\d?N"  # Nitrogen on an aromatic ring


def draw(data: Path, size: int, seed: int = 0) -> pd.DataFrame:
    """Return ``size`` shuffled rows of ``smiles`` and ``polymer_class``. Polyolefins fill what the shares leave."""
    table = pd.read_csv(data / "smipoly" / "smipoly.csv.gz", usecols=["smiles", "polymer_class"])
    table = table.sample(frac=1, random_state=seed)
    aramid = (table.polymer_class == "polyamide") & table.smiles.str.contains(_ARAMID)
    group = table.polymer_class.mask(aramid, "aromatic polyamide")
    parts = [table[group == name].head(round(share * size)) for name, share in SHARES.items()]
    parts.append(table[group == "polyolefin"].head(size - sum(map(len, parts))))
    return pd.concat(parts).sample(frac=1, random_state=seed)


def sample_parser(description: str | None, size: int) -> argparse.ArgumentParser:
    """Return a parser with the arguments that choose a sample."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds smipoly/smipoly.csv.gz")
    parser.add_argument("--size", type=int, default=size, help="polymers in the sample (default %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    return parser


if __name__ == "__main__":
    parser = sample_parser(__doc__, 2000)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    draw(arguments.data, arguments.size, arguments.seed).to_csv(arguments.output, index=False)
