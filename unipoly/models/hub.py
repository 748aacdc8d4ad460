"""Finding a pretrained encoder: in a folder, in the Hugging Face cache, or else on the hub."""

import logging
from pathlib import Path

from unipoly.errors import UnipolyError

logger = logging.getLogger(__name__)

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
                folder = Path(snapshot_download(source, allow_patterns=[*_SETTINGS, weights], local_files_only=offline))
            except Exception as error:  # A bad name, a refusal, or any failure of the HTTP client.
                logger.debug("%s: %s", source, error)
                break
            if (folder / weights).exists() and (folder / "config.json").exists():
                return folder
    raise UnipolyError(
        f"The model {source} is not on this machine and could not be downloaded from Hugging Face. "
        "Check its name and your connection, or copy it into the Hugging Face cache (HF_HOME)."
    )
