"""Comparing each job on the device with the same job on the CPU."""

import gc
import json
import logging.handlers
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from bundle import load_inputs
from jobs import Jobs, Outcome

from unipoly.errors import UnipolyError
from unipoly.models.devices import pick_device

LEAST_COSINE = 0.995  # What a store allows before it calls two machines' vectors incomparable.
LOSS_TOLERANCE = 0.15  # The devices draw other masks, and round otherwise.
SAME_RUN_TOLERANCE = 0.02  # One device, whose sums are in no fixed order.
LAST_START = 420  # Seconds after which no further check begins, so that the run ends within ten minutes.

Result = dict[str, Any]


def check(folder: Path, scratch: Path, name: str, output: Path | None) -> bool:
    """Print each check's result as it ends, and return whether all agreed. A failure does not stop the rest."""
    try:
        device = pick_device(name)
    except UnipolyError as error:
        raise SystemExit(str(error)) from None
    start, jobs = time.monotonic(), Jobs(load_inputs(folder), scratch)
    card = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    print(f"{card} against {torch.get_num_threads()} CPU threads, torch {torch.__version__}", flush=True)
    checks: dict[str, Callable[[], Result]] = {
        f"{job} {preset}": partial(compare, partial(getattr(jobs, job), preset), str(device), job == "ingest")
        for preset in ("compact", "paper")
        for job in ("ingest", "pretrain", "finetune")
    }
    if device.type == "cuda":
        checks["pretrain paper, short of memory"] = partial(_crowd, partial(jobs.pretrain, "paper"), device)
    results = {}
    for label, run in checks.items():
        try:
            in_time = time.monotonic() - start < LAST_START
            results[label] = run() if in_time else {"agrees": False, "note": "not run, for lack of time"}
        except Exception as error:
            traceback.print_exc()
            results[label] = {"agrees": False, "note": repr(error)[:200]}
        print(f"{'ok' if results[label]['agrees'] else 'FAILED':6} {label:17} {results[label]['note']}", flush=True)
        if output:
            report = {"device": card, "torch": torch.__version__, "checks": results}
            output.write_text(json.dumps(report, indent=1), encoding="utf-8")
    print(f"{time.monotonic() - start:.0f} s in all")
    return all(result["agrees"] for result in results.values())


def compare(job: Callable[[str], Outcome], device: str, gives_vectors: bool) -> Result:
    there, here = job(device), job("cpu")
    if gives_vectors:
        cosine = least_cosine(there.values, here.values)
        agrees, note = cosine >= LEAST_COSINE, f"least cosine {cosine:.5f}"
    else:
        gap = largest_gap(there.values, here.values)
        first, *_, last = there.values["loss"]
        agrees, note = gap <= LOSS_TOLERANCE, f"loss {first:.3g} to {last:.3g}, within {gap:.1%} of the CPU's"
    speed = f"{there.rate:,.1f} polymers a second, {there.rate / here.rate:.1f} times the CPU's {here.rate:,.1f}"
    return {"agrees": agrees, "rate": there.rate, "cpu_rate": here.rate, "note": f"{note}; {speed}"}


def _crowd(job: Callable[[str], Outcome], device: torch.device) -> Result:
    """Run a job, and then again with 70% of the memory that it took."""
    device = torch.device("cuda", device.index or 0)
    _release()
    torch.cuda.reset_peak_memory_stats(device)
    roomy = job(str(device))
    allowed = 0.7 * torch.cuda.max_memory_allocated(device)
    _release()
    heard = logging.handlers.BufferingHandler(100)
    logging.getLogger("unipoly.training.optimiser").addHandler(heard)
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.get_device_properties(device).total_memory, device)
    crowded = job(str(device))
    gap, ran_out = largest_gap(crowded.values, roomy.values), bool(heard.buffer)
    note = f"in {allowed / 1e9:.1f} GB it {'ran out and went on' if ran_out else 'never ran out'}"
    note += f", to losses within {gap:.1%}, at {crowded.rate / roomy.rate:.2f} times the speed"
    return {"agrees": ran_out and gap <= SAME_RUN_TOLERANCE, "note": note}


def _release() -> None:
    gc.collect()
    torch.cuda.empty_cache()


def least_cosine(one: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> float:
    """Over all vectors and polymers. One that both lack is left out, and one that either lacks gives NaN."""
    cosines = []
    for name, vectors in one.items():
        rows = ~(np.isnan(vectors).all(axis=1) & np.isnan(other[name]).all(axis=1))
        cosines.append(torch.cosine_similarity(torch.tensor(vectors[rows]), torch.tensor(other[name][rows])))
    return torch.cat(cosines).min().item()


def largest_gap(one: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> float:
    """The largest relative difference of two runs' losses."""
    return float(np.max([np.abs(losses / other[name] - 1).max() for name, losses in one.items()]))
