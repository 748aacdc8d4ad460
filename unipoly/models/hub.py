"""Finding a pretrained encoder: in a folder, in the Hugging Face cache, or else on the hub."""

import hashlib
import logging
from pathlib import Path
from typing import Any

from unipoly.errors import UnipolyError

logger = logging.getLogger(__name__)

# A frozen encoder is not saved with the model, so a later upload under its name would change a store's vectors.
_REVISIONS = {"sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}
_SETTINGS = ["config.json", "tokenizer*", "special_tokens_map.json", "added_tokens.json", "vocab.*", "merges.txt"]
_SETTINGS += ["spiece.model"]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # The second is fetched only where the first does not exist.


def locate(source: str) -> Path:
    """Return the folder of the encoder ``source``. The network is used only if it is not on this machine yet."""
    from huggingface_hub import snapshot_download

    if Path(source).is_dir():
        return Path(source)
    for offline in (True, False):
        if not offline:
            logger.info("Downloading %s from Hugging Face. This happens once.", source)
        for weights in _WEIGHTS:
            try:
                wanted: dict[str, Any] = {"revision": _REVISIONS.get(source), "allow_patterns": [*_SETTINGS, weights]}
                folder = Path(snapshot_download(source, local_files_only=offline, **wanted))
            except Exception as error:  # A bad name, a refusal, or any failure of the HTTP client.
                logger.debug("%s: %s", source, error)
                break
            if (folder / weights).exists() and (folder / "config.json").exists():
                return folder
    raise UnipolyError(
        f"The model {source} is not on this machine and could not be downloaded from Hugging Face. "
        "Check its name and your connection, or copy it into the Hugging Face cache (HF_HOME)."
    )


def encoder_id(source: str) -> str:
    """A short hash of an encoder's pinned revision, or else of its files."""
    if source in _REVISIONS and not Path(source).is_dir():
        return _REVISIONS[source][:12]
    digest = hashlib.sha256()
    for path in sorted(path for pattern in (*_SETTINGS, *_WEIGHTS) for path in locate(source).glob(pattern)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
