"""How well search works through captions.

    python benchmarks/text_search.py STORE

STORE holds examples/polymers.csv. Two checks: free-text queries with model-labelled right answers, and whether
a vector made from a SMILES alone finds the stored polymer, whose caption also has names or came from a language model.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from unipoly.embedding.stream import embed_records
from unipoly.featurise.many import featurise_many
from unipoly.records import Job
from unipoly_store import PolymerStore
from unipoly_store.search.exact import exact_nearest
from unipoly_store.vectors.compute import store_embedder

QUERIES = Path(__file__).with_name("text_queries.json")
TUNING_QUERIES = Path(__file__).with_name("text_queries_tuning.json")  # The ranking's method was chosen on these.
FRESH_QUERIES = Path(__file__).with_name("text_queries_fresh.json")  # Never run until the ranking was final.


def check_queries(store: PolymerStore, file: Path) -> bool:
    """Print the rank of each query's first right answer. All must be in the top five."""
    ranks = []
    for query, answers in json.loads(file.read_text(encoding="utf-8")).items():
        hits = store.search(text=query, k=1000, show=["names"]).to_pylist()
        right = next(hit for hit in hits if set(hit["names"]) & set(answers))
        ranks.append(right["rank"])
        print(f"{right['rank']:3}  {query}: {right['name']}")
    print(f"{sum(rank <= 5 for rank in ranks)} of {len(ranks)} queries have a right answer in the top five")
    return max(ranks) <= 5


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
    store = PolymerStore(parser.parse_args().store)
    check_queries(store, TUNING_QUERIES)
    check_queries(store, FRESH_QUERIES)
    sys.exit(not all([check_queries(store, QUERIES), check_smiles_alone(store)]))


if __name__ == "__main__":
    main()
