"""The labels that the teachers learn, from open data and from the project's model-compiled tables.

The benchmarks stay out: the DFT labels, OpenPoly's band gaps and dielectric constants, every copolymer, and the
electrolytes and uptakes.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.named import named_descriptors
from unipoly.chem.identity import canonical_smiles
from unipoly.errors import StructureError
from unipoly.library.meanings import find_meanings
from unipoly.library.polymers import all_polymers, known_polymer

UNITS = {
    "tg": "K",
    "tm": "K",
    "td": "K",
    "density": "g/cm³",
    "refractive_index": "",
    "crystallinity_class": "",
    "solubility_parameter": "MPa^0.5",
    "log_co2_permeability": "log10(Barrer)",
    "md_density": "g/cm³",
    "md_free_volume": "",
    "md_heat_capacity": "J/(kg·K)",
    "md_thermal_conductivity": "W/(m·K)",
    "md_bulk_modulus": "GPa",
    "md_refractive_index": "",
    "md_log_expansion": "log10(1/K)",
    "md_log_permittivity": "",
    "md_log_diffusion": "log10(m²/s)",
    "md_log_coil_size": "log10(Å²·mol/g)",
    "md_log_nematic_order": "",
    "monomer_homo": "eV",
    "monomer_lumo": "eV",
    "monomer_dipole_per_volume": "D/Å³",
    "xtb_homo": "eV",
    "xtb_lumo": "eV",
    "xtb_log_gap": "",
    "xtb_log_polarisability": "",
}
SOURCES = ("Bicerano", "RhNet", "library", "OpenPoly", "RadonPy", "xTB", "estimates")
"""In order of trust. A polymer's label is that of the first source that has one."""
MEASURED = ("Bicerano", "RhNet", "OpenPoly")

_END = re.compile(r"\[Th\]|\[Lr\]|\[\*:\d\]")
_ZERO_CELSIUS = 273.15
_HIGHEST_LUMO = -4.0  # eV, as a soft bound. A real saturated chain has diffuse states that a minimal basis lacks.
_MOLAR_PER_CUBIC_ANGSTROM = 0.6022  # cm³/mol


@cache
def unit(text: str) -> str | None:
    """The canonical repeat unit, or None if the text is not one."""
    try:
        return canonical_smiles(_END.sub("*", text))
    except StructureError:
        return None


def read_labels(data: Path, orbitals: Path) -> pd.DataFrame:
    """A row for each ``source``, ``subject`` and canonical ``smiles``, with the median ``value``."""
    parts = [
        pd.DataFrame(values).assign(smiles=list(map(unit, smiles)), source=source).melt(["source", "smiles"])
        for source, smiles, values in _tables(data, orbitals)
    ]
    table = pd.concat(parts).rename(columns={"variable": "subject"}).replace([np.inf, -np.inf], np.nan).dropna()
    return table.groupby(["source", "subject", "smiles"], as_index=False)["value"].median()


def most_trusted(labels: pd.DataFrame) -> pd.DataFrame:
    """One row for each subject and polymer."""
    ranked = labels.sort_values("source", key=lambda column: column.map(SOURCES.index), kind="stable")
    return ranked.drop_duplicates(["subject", "smiles"])


def bicerano(data: Path) -> pd.DataFrame:
    """The homopolymers of the copolymer Tg file, as ``smiles`` and ``tg``."""
    table = pd.read_csv(data / "copolymers" / "tg.csv").rename(columns={"Tg(K)": "tg"})
    sides = (table[table[f"comp_{side}"] == 100].assign(smiles=table[f"SMILES_{side}"]) for side in (0, 1))
    return pd.concat(sides, ignore_index=True)[["smiles", "tg"]]


def _tables(data: Path, orbitals: Path) -> Iterator[tuple[str, list[str], dict]]:
    table = bicerano(data)
    yield "Bicerano", table["smiles"], {"tg": table["tg"]}

    table = pd.read_csv(data / "conditions" / "sorption.csv.gz").drop_duplicates(["smiles", "tg", "dens"])
    yield "RhNet", table["smiles"], {"tg": table["tg"], "density": table["dens"].where(table["dens"] != 1)}  # A filler.

    known = all_polymers()
    yield "library", [each.key for each in known], pd.DataFrame([each.values for each in known]).to_dict("series")

    table = pd.read_csv(data / "openpoly" / "openpoly.csv").dropna(subset="PSMILES")
    table = table[list(map(_is_rightly_named, table["Name"].astype(str), table["PSMILES"]))]
    values = {name: table[f"{name.title()} (K)"] for name in ("tg", "tm", "td")}
    yield "OpenPoly", table["PSMILES"], values | {"refractive_index": table["Refractive Index"]}

    table = pd.read_csv(data / "radonpy" / "PI1070.csv")
    yield "RadonPy", table["smiles"], _simulated(table)

    table = pd.read_csv(orbitals, names=["smiles", "homo", "lumo", "polarisability"])
    lumo = _HIGHEST_LUMO - np.logaddexp(0, _HIGHEST_LUMO - table["lumo"])
    values = {"xtb_homo": table["homo"], "xtb_lumo": lumo, "xtb_log_gap": np.log10(1 + lumo - table["homo"])}
    yield "xTB", table["smiles"], values | {"xtb_log_polarisability": np.log10(table["polarisability"])}

    table = pd.read_csv(Path(__file__).parent / "estimates.csv")
    values = {name: table[name] + _ZERO_CELSIUS for name in ("tg", "tm", "td")}
    values |= {name: table[name] for name in ("density", "solubility_parameter")}
    values |= {"crystallinity_class": table["crystallinity"]}
    yield "estimates", table["smiles"], values | {"log_co2_permeability": np.log10(table["co2_permeability"])}


def _is_rightly_named(name: str, smiles: str) -> bool:
    """False where the library knows a row's name as another structure's, or as that of several."""
    named = find_meanings(name).polymers
    return not named or named == (known_polymer(unit(smiles) or ""),)


def _simulated(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Free volume is Bondi's 1 - 1.3 ρ Vw / M, and coil size Rg² / Mn."""
    packed = np.array([named_descriptors(Chain(unit(each)))["mass_per_volume"] for each in table["smiles"]])
    logarithmic = {
        "expansion": table["volume_expansion"],
        "permittivity": table["static_dielectric_const"],
        "diffusion": table["self-diffusion"],
        "coil_size": table["Rg"] ** 2 / table["Mn"],
        "nematic_order": table["nematic_order_parameter"],
    }
    return {
        "md_density": table["density"],
        "md_free_volume": 1 - 1.3 * table["density"] * _MOLAR_PER_CUBIC_ANGSTROM / packed,
        "md_heat_capacity": table["Cp"],
        "md_thermal_conductivity": table["thermal_conductivity"],
        "md_bulk_modulus": table["bulk_modulus"] / 1e9,
        "md_refractive_index": table["refractive_index"],
        **{f"md_log_{name}": np.log10(column.where(column > 0)) for name, column in logarithmic.items()},
        "monomer_homo": table["qm_homo_monomer"],
        "monomer_lumo": table["qm_lumo_monomer"],
        "monomer_dipole_per_volume": table["qm_dipole_monomer"] / table["vdw_volume_monomer"],
    }
