"""The property registry: what each built-in property is called, its stored unit and its possible values."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Property:
    """A quantity that the store keeps in one unit.

    ``unit`` is None where no file ever stated one, and "" for a pure number. With ``log``, all arithmetic on the values
    is done on their log10. ``possible`` is the open interval outside which a value is rejected, and ``usual`` the
    interval in which polymers normally lie, both in the stored unit. ``aliases`` are other snake-cased names.
    ``between_labs`` is how far one laboratory's value of a polymer lies from the consensus, nine times in ten.
    """

    name: str
    unit: str | None
    log: bool = False
    possible: tuple[float, float] = (-math.inf, math.inf)
    usual: tuple[float, float] | None = None
    aliases: tuple[str, ...] = ()
    between_labs: float = 0.0


_BUILTIN = (
    Property(
        "tg",
        "K",
        possible=(0.0, 2000.0),
        usual=(120.0, 775.0),
        between_labs=30.0,
        aliases=("t_g", "glass_transition", "glass_transition_temperature", "glass_temperature", "glass_point"),
    ),
    Property(
        "tm",
        "K",
        possible=(0.0, 2000.0),
        usual=(180.0, 900.0),
        aliases=(
            "t_m",
            "melting",
            "melting_temperature",
            "melting_point",
            "crystalline_melting_temperature",
            "mp",
            "tmelt",
        ),
    ),
    Property(
        "td",
        "K",
        possible=(0.0, 2000.0),
        usual=(290.0, 1250.0),
        aliases=(
            "t_d",
            "tdec",
            "t_dec",
            "thermal_decomposition",
            "thermal_decomposition_temperature",
            "decomposition_temperature",
            "thermal_degradation_temperature",
            "degradation_temperature",
        ),
    ),
    Property("density", "g/cm³", possible=(0.003, 23.0), usual=(0.1, 5.0), aliases=("mass_density", "polymer_density")),
    Property(
        "resistivity",
        "Ω·cm",
        log=True,
        possible=(0.0, 1e30),
        aliases=("volume_resistivity", "electrical_resistivity", "electric_resistivity", "bulk_resistivity"),
    ),
)

BUILTIN: dict[str, Property] = {entry.name: entry for entry in _BUILTIN}

# Columns that stand beside the properties in views and results, so no property may take their names.
RESERVED_NAMES = frozenset(
    {"polymer_id", "smiles", "name", "names", "polymer_class", "formula", "caption", "rank", "similarity", "input"}
    | {"kind"}
)
