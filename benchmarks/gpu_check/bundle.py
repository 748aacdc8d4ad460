"""What travels to the GPU machine: featurised inputs and the frozen text encoder, with no pickle."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

INPUTS, ENCODER = "inputs.npz", "encoder"
_WORDS = "embeddings.word_embeddings.weight"


def save_inputs(folder: Path, inputs: dict[str, Any]) -> None:
    """Save arrays, plain values and this package's dataclasses, however they are nested."""
    pools: dict[str, list[np.ndarray]] = defaultdict(list)

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            pools[value.dtype.name].append(value.ravel())
            return {"$array": [value.dtype.name, value.shape]}
        if is_dataclass(value):
            given = {field.name: getattr(value, field.name) for field in fields(value) if field.init and field.compare}
            return {"$class": f"{type(value).__module__}:{type(value).__name__}"} | encode(given)
        if isinstance(value, dict):
            return {name: encode(each) for name, each in value.items()}
        if isinstance(value, tuple):
            return {"$tuple": list(map(encode, value))}
        return list(map(encode, value)) if isinstance(value, list) else value

    layout = np.frombuffer(json.dumps(encode(inputs)).encode(), np.uint8)
    np.savez_compressed(folder / INPUTS, layout=layout, **{name: np.concatenate(pool) for name, pool in pools.items()})


def load_inputs(folder: Path) -> dict[str, Any]:
    """Invert ``save_inputs``."""
    with np.load(folder / INPUTS, allow_pickle=False) as file:
        pools = dict(file)

    def decode(value: dict[str, Any]) -> Any:
        if "$array" in value:
            kind, shape = value["$array"]
            array, pools[kind] = np.split(pools[kind], [np.prod(shape, dtype=int)])
            return array.reshape(shape)
        if "$class" in value:
            name = value.pop("$class")
            if not (name.startswith("unipoly.") and is_dataclass(kind := resolve_name(name))):
                raise SystemExit(f"{folder / INPUTS} was not written by `prepare`.")
            return kind(**value)
        return tuple(value["$tuple"]) if "$tuple" in value else value

    return json.loads(pools.pop("layout").tobytes(), object_hook=decode)


def pack_encoder(folder: Path, snapshot: Path, texts: Iterable[str]) -> None:
    """Keep a quarter of an encoder in the Hugging Face cache: float16, and only the words of ``texts``."""
    from tokenizers import Tokenizer

    target = folder / ENCODER / Path(*snapshot.parts[-3:])
    shutil.copytree(snapshot, target, ignore=lambda _, names: [name for name in names if not name.endswith(".json")])
    tokenizer, weights = (
        Tokenizer.from_file(str(snapshot / "tokenizer.json")),
        load_file(snapshot / "model.safetensors"),
    )
    tokenizer.no_truncation()
    used = sorted({token for text in texts for token in tokenizer.encode(text).ids})
    words = weights.pop(_WORDS)
    halves = {name: array.astype(np.float16) for name, array in weights.items() if array.dtype == np.float32}
    np.savez(target / "weights.npz", **halves, used=used, words=words[used].astype(np.float16), shape=words.shape)


def unpack_encoder(folder: Path, scratch: Path) -> None:
    """Make it the only model of a Hugging Face cache that stays offline. Call this before importing transformers."""
    if not (folder / INPUTS).is_file():
        raise SystemExit(f"{folder} has no {INPUTS}. Run `prepare` first, and copy its folder here.")
    hub = shutil.copytree(folder / ENCODER, scratch / "hub")
    os.environ.update(HF_HUB_CACHE=str(hub), HF_HUB_OFFLINE="1", UNIPOLY_CACHE=str(scratch / "cache"))
    (packed,) = hub.rglob("weights.npz")
    with np.load(packed, allow_pickle=False) as file:
        weights = dict(file)
    words = np.zeros(weights.pop("shape"), np.float16)
    used = weights.pop("used")
    words[used] = weights.pop("words")
    save_file(weights | {_WORDS: words}, packed.with_name("model.safetensors"), {"format": "pt"})
