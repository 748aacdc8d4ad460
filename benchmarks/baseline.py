"""The paper's model stage, run plainly: float32, batches in file order, all text padded to one length.

The paper's two transformers are stood in for by public ones of the same size: the first six layers of RoBERTa-base
for ChemBERTa, and the encoder of Flan-T5-base for Text+Chem T5. Their weights are real, so that rounding errors are
realistic. All other weights are random: this model is for timing, and its vectors mean nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from unipoly.models.config import EncoderConfig
from unipoly.models.folder import CARD, ModelCard
from unipoly.models.inputs import Arrays
from unipoly.models.model import UniPoly
from unipoly.models.reader import Batch, Reader
from unipoly.models.registry import PAPER
from unipoly.models.saving import load_model, new_model, resolve_encoders, save_model
from unipoly.records import Record
from unipoly.support.batching import batched

STAND_INS = {"smiles": "FacebookAI/roberta-base", "text": "google/flan-t5-base"}
CHEMBERTA_LAYERS = 6
PADDED_LENGTHS = {"smiles": 200, "text": 320}
BATCH_SIZE = 32


def paper_model(folder: Path, records: Sequence[Record]) -> UniPoly:
    """Return the stand-in model saved in ``folder``, making it first if need be.

    Its batch norms are fitted to some of ``records``. Left unfitted, they would hide rounding errors in the encoders.
    """
    if (folder / CARD).exists():
        return load_model(folder)
    torch.manual_seed(0)
    config = resolve_encoders(PAPER, STAND_INS)
    model = new_model(config).eval()
    roberta = model.get_submodule("branches.smiles.encoder.transformer.encoder")
    roberta.layer = torch.nn.ModuleList(list(roberta.get_submodule("layer").children())[:CHEMBERTA_LAYERS])
    options = config.encoders["smiles"].options
    shallow = options | {"architecture": options["architecture"] | {"num_hidden_layers": CHEMBERTA_LAYERS}}
    model.config = replace(config, encoders=config.encoders | {"smiles": EncoderConfig("pretrained", shallow)})
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm1d):
            module.train().momentum = 1.0
    reader = Reader(model.config)
    with torch.no_grad():
        model(reader.collate(reader.read(records[:BATCH_SIZE])))
    save_model(model, folder, ModelCard(steps=1, history={"benchmark": "Only the batch norms are fitted."}))
    return model.eval()


@torch.inference_mode()
def plain_embed(model: UniPoly, records: Sequence[Record]) -> np.ndarray:
    """Return the fused vectors [len(records), width]."""
    reader = Reader(model.config)
    fused = []
    for samples in batched(reader.read(records), BATCH_SIZE):
        groups, mixing = {}, {}
        for modality, source in reader.inputs.items():
            rows = np.array([row for row, sample in enumerate(samples) if modality in sample])
            arrays = source.collate([samples[row][modality] for row in rows])
            if modality in PADDED_LENGTHS:
                arrays |= _padded(arrays, PADDED_LENGTHS[modality], source.options["padding"])
            groups[modality] = [arrays]
            mixing[modality] = rows, np.arange(len(rows)), np.ones(len(rows), np.float32)
        fused.append(model(Batch(len(samples), groups, mixing))[0].cpu().numpy())
    return np.concatenate(fused)


def _padded(arrays: Arrays, length: int, padding: int) -> Arrays:
    extra = ((0, 0), (0, max(0, length - arrays["tokens"].shape[1])))
    return {"tokens": np.pad(arrays["tokens"], extra, constant_values=padding), "mask": np.pad(arrays["mask"], extra)}


def cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the cosine between matching rows."""
    return torch.cosine_similarity(torch.tensor(first), torch.tensor(second)).numpy()
