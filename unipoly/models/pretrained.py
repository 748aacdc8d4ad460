"""Pretrained transformers as encoders: ChemBERTa and Text+Chem T5 in the paper, MiniLM in the compact model."""

from pathlib import Path
from typing import Any

from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForTextEncoding, AutoTokenizer
from transformers.activations import NewGELUActivation
from transformers.initialization import no_init_weights
from transformers.utils import logging as transformers_logging

from unipoly.errors import UnipolyError
from unipoly.models.config import ModelConfig
from unipoly.models.hub import locate
from unipoly.models.layers import mean_by_owner

LONGEST_WINDOW = 512


def describe(source: str) -> dict[str, Any]:
    """Return the options of a ``pretrained`` encoder: all that rebuilds it and its tokenizer without ``source``."""
    folder = locate(source)
    try:
        architecture, tokenizer = AutoConfig.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise _not_an_encoder(source) from error
    positions = getattr(architecture, "max_position_embeddings", LONGEST_WINDOW + 2) - 2  # RoBERTa reserves two.
    return {
        "source": source,
        "window": min(LONGEST_WINDOW, positions),
        "padding": tokenizer.pad_token_id or 0,
        "architecture": architecture.to_dict() | {"_name_or_path": source},
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
    }


def load_transformer(folder: Path) -> Any:
    """Load a transformer's encoder with its weights, in float32. Missing weights are an error."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        model, report = AutoModelForTextEncoding.from_pretrained(
            folder,
            dtype="float32",
            output_loading_info=True,
            use_kernels=False,  # Or on a GPU it downloads code from the hub and runs it, and fails with no network.
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise _not_an_encoder(folder) from error
    if any(not name.startswith("pooler.") for name in report["missing_keys"]):
        raise _not_an_encoder(folder)
    return model


def _not_an_encoder(source: str | Path) -> UnipolyError:
    return UnipolyError(
        f"{source} is not a complete text encoder. Give a BERT-like or T5 model with its config, tokenizer and weights."
    )


class FirstToken(nn.Module):
    """A transformer's last state of the first token. Several windows are averaged by their lengths.

    The transformer's weights are left unset, as ``new_model`` and ``load_model`` both replace them.
    """

    def __init__(self, config: ModelConfig, architecture: dict[str, Any], **input_options: Any) -> None:
        super().__init__()
        settings = AutoConfig.for_model(**architecture)
        self.width = settings.hidden_size
        # RoBERTa's first state differs by under 1% between SMILES, which rounding drowns. T5's differs by 14%.
        self.suits_bfloat16 = settings.model_type == "t5"
        with no_init_weights():
            self.transformer = AutoModelForTextEncoding.from_config(settings, dtype="float32")
        self.transformer.tie_weights()
        for module in self.transformer.modules():
            if isinstance(getattr(module, "act", None), NewGELUActivation):
                module.act = nn.GELU("tanh")  # The same function, in one kernel instead of eight.

    def forward(self, tokens: Tensor, mask: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
        """Return [n, width] from the arrays of ``TokenInput.collate``."""
        first = self.transformer(input_ids=tokens, attention_mask=mask).last_hidden_state[:, 0]
        return mean_by_owner(first.float() * mask.sum(dim=1, keepdim=True), owners, sizes)


class MeanPooled(nn.Module):
    """A sentence encoder: the mean of a transformer's last states."""

    suits_bfloat16 = True

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.transformer = load_transformer(folder)

    def forward(self, tokens: Tensor, mask: Tensor) -> tuple[Tensor]:
        """Return [n, width] from ``tokens`` and ``mask`` [n, longest]."""
        states = self.transformer(input_ids=tokens, attention_mask=mask).last_hidden_state.float()
        return ((states * mask.unsqueeze(-1)).sum(dim=1) / mask.float().sum(dim=1, keepdim=True),)
