"""How well search works through captions.

    python benchmarks/text_search.py STORE [--build DATA_FOLDER] [--tuning]

Two checks. First, free-text questions, whose answers are judged by model-written SMARTS. A hit fits if it meets every
condition of its question: "A or B" needs either pattern, and "not A" its absence. A question is right when three of
the top five hits fit, or all that fit if the store has only one or two. Second, whether a vector made from a SMILES
alone finds the stored polymer, whose caption also has its file's names or came from a language model.

``--build`` first fills STORE with the example file, the library's structures, RadonPy's and 150 of each SMiPoly class.
``--tuning`` asks only the questions that the ranking was chosen on. Never tune on the fresh ones.
"""

import argparse
import csv
import gzip
import json
import random
import sys
import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np

from unipoly.chem.substructure import matcher
from unipoly.embedding.stream import embed_records
from unipoly.featurise.many import featurise_many
from unipoly.library.polymers import all_polymers
from unipoly.records import Job
from unipoly_store import PolymerStore
from unipoly_store.search.exact import exact_nearest
from unipoly_store.vectors.compute import store_embedder

EXAMPLES = Path(__file__).parents[1] / "examples" / "polymers.csv"
TUNING_QUERIES = Path(__file__).with_name("text_queries_tuning.json")
FRESH_QUERIES = Path(__file__).with_name("text_queries_fresh.json")
TOP, NEEDED, PER_CLASS = 5, 3, 150


def build(store: PolymerStore, data: Path) -> None:
    """Ingest the example file, and the other structures with no names."""
    structures = [polymer.smiles for polymer in all_polymers()]
    with (data / "radonpy" / "PI1070.csv").open(encoding="utf-8") as file:
        structures += [row["smiles"] for row in csv.DictReader(file)]
    classes: dict[str, list[str]] = {}
    with gzip.open(data / "smipoly" / "smipoly.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            classes.setdefault(row["polymer_class"], []).append(row["smiles"])
    draw = random.Random(1)
    structures += [smiles for members in classes.values() for smiles in draw.sample(members, PER_CLASS)]
    with tempfile.TemporaryDirectory() as folder:
        listed = Path(folder, "structures.csv")
        listed.write_text("\n".join(["smiles", *structures]), encoding="utf-8")
        store.ingest([EXAMPLES, listed], workers=1)


def judge(conditions: list[str]) -> Callable[[str], bool]:
    """A test of whether a polymer meets all of a question's conditions."""
    tests = [
        (not each.startswith("not "), [matcher(smarts) for smarts in each.removeprefix("not ").split(" or ")])
        for each in conditions
    ]
    return lambda smiles: all(wanted == any(has(smiles) for has in either) for wanted, either in tests)


def check_queries(store: PolymerStore, file: Path) -> bool:
    """Print how many of each question's top hits fit. Nine questions in ten must be right."""
    stored = store.sql("SELECT smiles FROM polymers")["smiles"].to_pylist()
    verdicts = []
    for query, conditions in json.loads(file.read_text(encoding="utf-8")).items():
        fits = judge(conditions)
        found = sum(map(fits, store.search(text=query, k=TOP)["smiles"].to_pylist()))
        needed = NEEDED if found >= NEEDED else max(len(list(islice(filter(fits, stored), NEEDED))), 1)
        verdicts.append(found >= needed)
        print(f"{'right' if verdicts[-1] else 'WRONG'}  {found} of {TOP}, {needed} needed  {query}")
    print(f"{file.name}: {sum(verdicts)} of {len(verdicts)} right, among {len(stored)} polymers")
    return 10 * sum(verdicts) >= 9 * len(verdicts)


def check_smiles_alone(store: PolymerStore) -> bool:
    """Embed each stored SMILES anew, with no facts, and look for it among the stored fused vectors."""
    state = store.read()
    query = "SELECT polymer_id, smiles, caption_source FROM polymers WHERE name NOTNULL OR caption_source != 'offline'"
    rows = store.sql(query).to_pylist()
    records = featurise_many([Job(row["smiles"]) for row in rows])
    vectors = np.concatenate([chunk["fused"] for _, chunk in embed_records(records, store_embedder(state))])
    nearest = exact_nearest(state, "fused", vectors, 3, None)
    shares = []
    for source in sorted({row["caption_source"] for row in rows}):
        pairs = [
            (row["polymer_id"], hits.ids)
            for row, hits in zip(rows, nearest, strict=True)
            if row["caption_source"] == source
        ]
        first, top_three = sum(own == ids[0] for own, ids in pairs), sum(own in ids for own, ids in pairs)
        shares.append(top_three / len(pairs))
        print(f"{source} captions: of {len(pairs)}, {first} come first and {top_three} in the top three")
    return min(shares) >= 0.95


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("--build", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    store = PolymerStore(options.store)
    if options.build:
        build(store, options.build)
    if options.tuning:
        sys.exit(not check_queries(store, TUNING_QUERIES))
    sys.exit(not all([check_queries(store, FRESH_QUERIES), check_smiles_alone(store)]))


if __name__ == "__main__":
    main()
