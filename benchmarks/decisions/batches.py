"""`suggest` against taking the highest predictions: 20 labels, then four rounds of eight, each with a new head.

The rounds run in memory, on the functions that the command calls. One round is also run through a store, to compare.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from decisions.tasks import labelled, open_tasks

from unipoly.deciding.batches import choose_batch
from unipoly.deciding.planning import SHORTLIST, Measured, belief, hoped_cost
from unipoly.deciding.process import Process
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.head import Problem
from unipoly.heads.kinds.registry import DEFAULT_HEAD
from unipoly.labels.forecast import Forecast
from unipoly_store import PolymerStore
from unipoly_store.learning.dataset import stored_inputs
from unipoly_store.learning.labels import target_of

TASKS = {"egc": 1, "egb": -1, "eea": 1, "xc": 1, "eps": 1, "tg": 1}
SEEDS, START, ROUNDS, BATCH, TOP = range(10), 20, 4, 8, 0.05

Strategy = Callable[[Problem, Forecast, np.ndarray, np.ndarray, int], np.ndarray]


def highest(problem: Problem, forecast: Forecast, known: np.ndarray, free: np.ndarray, sign: int) -> np.ndarray:
    return free[np.argsort(-sign * forecast.centre[free])[:BATCH]]


def suggested(problem: Problem, forecast: Forecast, known: np.ndarray, free: np.ndarray, sign: int) -> np.ndarray:
    short = free[np.argsort(hoped_cost(forecast.take(free), sign))[:SHORTLIST]]
    inputs = problem.inputs.take(np.concatenate([short, known]))
    measured = Measured(len(short) + np.arange(len(known)), len(known), problem.values[known], problem.recipe.prior)
    held = belief(process := Process(inputs), inputs, np.arange(len(short)), forecast.take(short), measured, sign)
    similarity = process.similarity[: len(short), : len(short)]
    return short[[choice.row for choice in choose_batch([held], similarity, None, BATCH)]]


def campaigns(problem: Problem, sign: int, seed: int, *strategies: Strategy) -> Iterator[np.ndarray]:
    """The rows that each strategy picks, from the same start."""
    everything = np.arange(len(problem.values))

    @cache
    def forecast(known: tuple[int, ...]) -> Forecast:
        return problem.take(np.array(known)).fit().predict(problem.inputs).forecast

    for strategy in strategies:
        known = np.random.default_rng(seed).permutation(everything)[:START]
        for _ in range(ROUNDS):
            picked = strategy(problem, forecast(tuple(known)), known, np.setdiff1d(everything, known), sign)
            known = np.concatenate([known, picked])
        yield known[START:]


def through_a_store(store: PolymerStore, name: str, folder: Path) -> list[int]:
    """The first batch of the first seed."""
    table, fresh = labelled(store, [name]).reset_index(drop=True), PolymerStore(folder / "round.lancedb")
    known = table.iloc[np.random.default_rng(SEEDS[0]).permutation(len(table))[:START]]
    fresh.ingest(known[["smiles", name]], units={name: "K"}, workers=1)
    fresh.train(name, cv=0)
    return fresh.suggest(table[["smiles"]].reset_index(), maximize=name, n=BATCH, workers=1)["index"].to_pylist()


def run(data: Path, work: Path) -> Iterator[str]:
    store = open_tasks(data, work)
    state, found = store.read(), []
    recipe = HeadRecipe.checked(DEFAULT_HEAD, None, 0, state.space.subjects, is_shipped=True)
    for name, sign in TASKS.items():
        table, prior = labelled(store, [name]), state.space.subjects.index(name) if name == "tg" else None
        inputs, values = stored_inputs(state, list(table["id"]), recipe.features), table[name].to_numpy()
        problem = Problem(replace(recipe, prior=prior), target_of(state.find_property(name)), inputs, values)
        is_top = sign * values >= np.quantile(sign * values, 1 - TOP)
        picks = np.array([list(campaigns(problem, sign, seed, suggested, highest)) for seed in SEEDS])
        found.append(hits := is_top[picks].sum(axis=2))
        yield f"{name}, {'highest' if sign > 0 else 'lowest'} {is_top.sum()} of {len(values):,}: {_compared(hits)}"
    yield f"all: {_compared(np.vstack(found))}"
    with TemporaryDirectory() as folder:
        same = set(through_a_store(store, name, Path(folder))) & set(picks[0, 0, :BATCH])
    yield f"through a store, {len(same)} of the first {BATCH} picks for {name} are the same"


def _compared(hits: np.ndarray) -> str:
    gain = hits[:, 0] - hits[:, 1]
    return (
        f"suggest finds {hits[:, 0].mean():.1f}, the highest predictions {hits[:, 1].mean():.1f}, chance "
        f"{ROUNDS * BATCH * TOP:.1f}; gain {gain.mean():+.1f} ± {gain.std(ddof=1) / len(gain) ** 0.5:.1f}"
    )
