"""The prediction side of a finetuned model folder.

Beside the files that ``embed`` reads, the folder has the MLPs in ``heads.safetensors``, and each property's scale,
domain and intervals in ``properties.npz``.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from unipoly.errors import UnipolyError
from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.saving import archive
from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.heads.uncertainty.domain import Domain
from unipoly.labels.forecast import Forecast
from unipoly.labels.target import Target
from unipoly.models.devices import pick_device
from unipoly.models.folder import ModelCard, not_a_model
from unipoly.models.reader import Reader
from unipoly.models.saving import cpu_weights, load_model, save_model
from unipoly.records import Record
from unipoly.training.finetune.data import row_inputs, scaled_conditions
from unipoly.training.finetune.loop import PropertyNetwork

HEADS, PROPERTIES = "heads.safetensors", "properties.npz"


@dataclass(frozen=True)
class Output:
    """What turns one MLP's z-score into a prediction. With ``log``, the scale and the intervals are of log10 values."""

    unit: str | None
    log: bool
    possible: list[float]  # The lowest and the highest value in ``unit``.
    centre: float
    spread: float
    domain: Domain
    calibration: Calibration
    conditions: ConditionScaling = field(default_factory=ConditionScaling)  # The same for every property.
    optional: list[str] = field(default_factory=list)  # The second molecules that some rows had none of.
    offset: float = 0.0  # These two are as in ``Target``.
    margins: list[float] = field(default_factory=lambda: [0.0, 0.0])


@dataclass(frozen=True)
class Predictions:
    """Values and their 90% intervals in ``unit``, also for a logarithmic property. Arrays are [polymers]."""

    value: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    in_domain: np.ndarray
    unit: str | None
    forecast: Forecast


def save_finetuned(regressor: PropertyNetwork, outputs: dict[str, Output], folder: Path, card: ModelCard) -> None:
    """Write a model folder. ``outputs`` is by property, in the order of the MLPs."""
    save_model(regressor.model, folder, card)
    (folder / HEADS).write_bytes(save(cpu_weights(regressor.heads)))  # save_file would hide it from other users.
    archive.save({name: vars(output) for name, output in outputs.items()}, folder / PROPERTIES)


class FinetunedModel:
    """Predicts with the folder that ``finetune`` wrote. The network is loaded when it is first needed."""

    def __init__(self, folder: str | Path, device: str = "auto") -> None:
        self.folder = Path(folder)
        self._device = device
        if not (self.folder / PROPERTIES).is_file():
            raise UnipolyError(f"{folder} is not a finetuned model. Give a folder written by finetune.")
        try:
            self.outputs = {name: Output(**fields) for name, fields in archive.load(self.folder / PROPERTIES).items()}
        except (OSError, ValueError, TypeError, KeyError, EOFError, BadZipFile) as error:
            raise not_a_model(self.folder, PROPERTIES) from error

    @property
    def properties(self) -> list[str]:
        """The properties that it predicts."""
        return list(self.outputs)

    def require(self, property: str) -> None:
        """Refuse a property that the model was not finetuned on."""
        if property not in self.outputs:
            raise UnipolyError(
                f"The model in {self.folder} predicts {', '.join(self.outputs)}, not {property}. "
                f"Choose one of those, or run `finetune --property {property}`."
            )

    def predict(
        self, records: Sequence[Record], property: str, conditions: dict[str, np.ndarray] | None = None
    ) -> Predictions:
        """Predict one or more records, from all the modalities that each has, and a column for each condition."""
        self.require(property)
        output = self.outputs[property]
        inputs = row_inputs(records, conditions or {})
        scaled = scaled_conditions(output.conditions, inputs)
        scores, _ = self._regressor.predict(self._reader.read(records), self._reader, scaled)
        value = scores[:, self.properties.index(property)].astype(float) * output.spread + output.centre
        novelty, in_domain = output.domain.judge(inputs)
        (least, most), (below, above) = output.possible, output.margins
        target = Target(property, output.unit, output.log, (least, most), output.offset, (below, above))
        forecast = Forecast(target, value, output.calibration.half_widths(novelty))
        return Predictions(**forecast.interval(), in_domain=in_domain, unit=output.unit, forecast=forecast)

    @cached_property
    def _regressor(self) -> PropertyNetwork:
        model = load_model(self.folder).to(pick_device(self._device))
        try:
            weights = load_file(self.folder / HEADS)
            regressor = PropertyNetwork(model, len(self.outputs), weights["0.0.weight"].shape[1] - model.config.width)
            regressor.heads.load_state_dict(weights)
        except (OSError, SafetensorError, RuntimeError, KeyError) as error:
            raise not_a_model(self.folder, HEADS) from error
        return regressor

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._regressor.model.config, self._device)
