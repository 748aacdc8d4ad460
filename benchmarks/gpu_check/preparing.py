"""The part of the check that needs RDKit and the network. Its polymers are the library's."""

import shutil
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from bundle import pack_encoder, save_inputs

from unipoly.featurise.many import featurise_many
from unipoly.library.polymers import all_polymers
from unipoly.models.hub import locate
from unipoly.pretraining import pretrain
from unipoly.records import Job

LIMIT = 60e6  # Bytes: the folder and the checkout's code and weights.
SMALL_LIBRARIES = ("cachetools", "platformdirs")  # Pure Python, and not in the usual images for deep learning.


def prepare(folder: Path, checkout: Path, quick: bool) -> None:
    """Write the inputs into ``folder``, which must be new or empty."""
    if folder.is_file() or any(folder.glob("*")):
        raise SystemExit(f"{folder} is in use. Give a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    known = [polymer for polymer in all_polymers() if "tg" in polymer.values]
    drawn = [known[row] for row in np.random.default_rng(0).permutation(len(known))[: 12 if quick else 800]]
    tg = {polymer.key: polymer.values["tg"] for polymer in drawn}
    records = list(featurise_many([Job(key) for key in tg]))
    inputs = _pretraining_inputs(list(tg)[:290])
    save_inputs(folder, inputs | {"records": records, "tg": np.float32(list(tg.values())), "quick": quick})
    pack_encoder(folder, locate(inputs["config"].encoders["text"].options["source"]), [each.text for each in records])
    for name in SMALL_LIBRARIES:
        source = Path(find_spec(name).origin).parent
        shutil.copytree(source, folder / "libraries" / name, ignore=shutil.ignore_patterns("__pycache__"))
    files = [file for part in (folder, checkout / "unipoly", Path(__file__).parent) for file in part.rglob("*")]
    size = sum(file.stat().st_size for file in files if file.is_file() and file.suffix != ".pyc")
    print(f"{len(records)} polymers. {folder}, unipoly/ and this script take {size / 1e6:.0f} MB.")
    if size > LIMIT:
        raise SystemExit(f"That is over {LIMIT / 1e6:.0f} MB.")


class _Reached(Exception):
    pass


def _pretraining_inputs(units: list[str]) -> dict[str, Any]:
    """Run ``pretrain`` as far as its loop, and return what it gives that."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch("unipoly.pretraining.FEWEST_POLYMERS", 10),
        patch("unipoly.pretraining.run_pretraining", side_effect=_Reached) as loop,
        suppress(_Reached),
    ):
        pretrain(units, Path(scratch, "model"), device="cpu")
    model, examples, notes, *_ = loop.call_args.args
    return {"config": model.config, "examples": list(examples), "notes": list(notes)}
