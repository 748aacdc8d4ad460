"""The models that the paper compares: the rows of its Tables 1 and 2."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from unipoly.models.config import Pooling
from unipoly.models.folder import read_card, read_config
from unipoly.models.modalities import MODALITIES
from unipoly.models.model import UniPoly
from unipoly.models.reader import Sample
from unipoly.models.saving import load_model, new_model
from unipoly.training.finetune.loop import FinetuneRecipe

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Variant:
    """A model to finetune. The defaults are the full Uni-Poly."""

    name: str
    modalities: tuple[str, ...] = MODALITIES
    pretrained: bool = True
    attention: bool = True
    pooling: Pooling = "attention"
    frozen: bool = False

    def build(self, start: Path, seed: int) -> UniPoly:
        """Return this variant of the model in the folder ``start``."""
        torch.manual_seed(seed)
        model = load_model(start) if self.pretrained else new_model(read_config(start), _first_weights(start))
        model.fusion.attention, model.fusion.pooling = self.attention, self.pooling
        return model

    def adapt(self, recipe: FinetuneRecipe) -> FinetuneRecipe:
        """Return its recipe. Random encoders have nothing to preserve, so they learn at the MLP's full rate."""
        recipe = replace(recipe, frozen=self.frozen)
        return recipe if self.pretrained else replace(recipe, encoder_share=1.0, keep_statistics=False)

    def mask(self, sample: Sample) -> Sample:
        """Return the inputs that it may read."""
        return {modality: arrays for modality, arrays in sample.items() if modality in self.modalities}


FULL = Variant("all five")
TABLE_1 = (
    *(Variant(f"{modality} only", (modality,), attention=False) for modality in MODALITIES),
    Variant("all but text", tuple(modality for modality in MODALITIES if modality != "text")),
    FULL,
)
ABLATIONS = (
    Variant("no pretraining", pretrained=False),
    Variant("no multi-head attention", attention=False),
    Variant("mean pooling", pooling="mean"),
    Variant("frozen encoders", frozen=True),
)


def _first_weights(start: Path) -> dict[str, str]:
    """The checkpoint files from which the graph and geometry encoders began their pretraining."""
    given = read_card(start).history.get("pretrain", {}).get("encoders", {})
    files = {modality: given[modality] for modality in ("graph", "geometry") if modality in given}
    for modality, path in files.items():
        if not Path(path).is_file():
            logger.warning("%s is gone, so without pretraining the %s encoder starts at random.", path, modality)
    return {modality: path for modality, path in files.items() if Path(path).is_file()}
