"""The time and memory of one fit of the default head at a large number of labels.

The rows are those of a store, drawn with replacement and jittered, with a made-up target: this shows cost alone.

python benchmarks/accuracy_scale.py STORE [--labels 100000]
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.kinds.registry import DEFAULT_HEAD
from unipoly_store import PolymerStore
from unipoly_store.learning.dataset import stored_inputs

PREDICTED = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--labels", type=int, default=100_000)
    arguments = parser.parse_args()
    state = PolymerStore(arguments.store).read()
    recipe = HeadRecipe.checked(DEFAULT_HEAD, None, 0, state.space.subjects, is_shipped=True)
    stored = stored_inputs(state, state.table("polymers", ["polymer_id"])["polymer_id"].to_pylist(), recipe.features)
    random = np.random.default_rng(0)
    inputs = stored.take(random.integers(len(stored), size=arguments.labels))
    for block in inputs.blocks.values():
        block *= 1 + 0.05 * random.standard_normal(block.shape, dtype=np.float32)
    targets = np.tanh(inputs.blocks["fused_structure"][:, :8]).sum(axis=1)
    targets = targets + 0.2 * targets.std() * random.normal(size=len(targets))

    start = time.process_time()
    estimator = recipe.fit(inputs, targets)
    fitted = time.process_time()
    estimator.predict(inputs.take(np.arange(min(PREDICTED, len(inputs)))))
    each = (time.process_time() - fitted) / min(PREDICTED, len(inputs))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"{len(inputs):,} labels: fit {fitted - start:.0f} s of CPU, {1000 * each:.1f} ms a prediction, {peak:.1f} GB"
    )


if __name__ == "__main__":
    main()
