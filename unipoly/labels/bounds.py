"""The values that a property can have, from its name, its unit and its labels."""

import math
import re

import numpy as np

from unipoly.labels.target import Target

MOST_BEYOND = 0.1  # If a larger share of the labels is past a known bound, the name means something else.

_SIGNED = re.compile(
    r"\b(log\w*|ln|lg|delta\w*|diff|difference|change|shift|gain|excess|residual|error|bias|slope|derivative|affinity|e?ea"
    r"|homo|lumo|vbm|cbm|level|potential|zeta|voltage|enthalpy|entropy|dh|ds|dg|eat|chi|interaction|birefringence"
    r"|anisotropy|rotation|cte|expansion|shrinkage|poisson\w*|seebeck|charge|score|virial|a2|dn ?dc|[xyz]{1,2})\b"
    r"|\b(total|free|binding|formation|adsorption|atomi[sz]ation|solvation|mixing) energy|\b(energy|heat) of\b"
    r"|\b(cos|increment|temperature coefficient)\b"
)
_SIGNED_UNIT = re.compile(r"(?i:\b(log|ln|lg))|\bdB|^°[CF]$")
_CIRCUMSTANCE = re.compile(r" (at|to|in|after|before|under|from|by|for|with|above|below) .*")
_OTHER_QUANTITY = re.compile(r"\b(stress|strain|time|rate|count|number|factor|ratio)\b")
_MAY_OVERSHOOT = re.compile(r"\b(efficiency|loss)$")  # As a healing efficiency of 105%, or a mass loss of -1%.
_TEMPERATURE = re.compile(r"\b(temp|temperature|point|t[gmcd]\w?|[lu]cst|hdt|vicat|mfft)\b")
_PAST_A_HUNDRED = re.compile(
    r"\b(elongation|strain|eab|eb|extension|stretch\w*|uptake|swelling|swell|absorption|absorbency|sorption|regain"
    r"|increase|ratio|grafting|loading|expansion|retention|viability|recovery)\b"
)
_SHARE = re.compile(
    r"\b(crystallinity|crystalline|xc|loi|oxygen index|transmittance|transparency|haze|reflectance|porosity|conversion"
    r"|yield|residue|rejection|purity|fraction|ffv|efficiency|pce|humidity)\b"
)
_POSITIVE = re.compile(
    r"\b(modulus|moduli|strength|hardness|toughness|elongation|permeability|permeance|diffusivity|diffusion|selectivity"
    r"|conductivity|resistivity|viscosity|density|uptake|swelling|solubility|capacity|cp|cv|band ?gap|gap|mobility"
    r"|permittivity|dielectric|susceptibility|thickness|size|radius|diameter|length|tension|mass|weight|volume)\b"
)
_AT_LEAST_ONE = re.compile(
    r"\b(refractive index|index of refraction|dispersity|polydispersity|pdi)\b"
    r"|\b(dielectric const\w*|relative permittivity)\b(?!.*\b(ionic|imaginary|loss)\b)"
)


def likely_bounds(target: Target, values: np.ndarray, tolerance: float = MOST_BEYOND) -> tuple[float, float]:
    """The bounds for a property with these labels.

    One that its name implies holds against the share ``tolerance`` of them. Any other property is taken to be
    positive, and a percentage to end at 100, unless one label says otherwise or the name is that of a signed quantity.
    """
    known, guessed = _implied(target.name.lower().replace("_", " "), target.unit or "")
    guessed = (0.0 if target.log else guessed[0], guessed[1])
    ends = []
    for side, outward in enumerate((-1, 1)):
        tolerated = (known[side], tolerance), (guessed[side], 0.0)
        holding = [end for end, share in tolerated if np.mean(outward * (values - end) > 0) <= share]
        ends.append(outward * min(outward * end for end in (*holding, target.possible[side])))
    return ends[0], ends[1]


def _implied(name: str, unit: str) -> tuple[tuple[float, float], tuple[float, float]]:
    """The bounds that physics gives a quantity of this name, and those that most quantities have.

    What follows "at" or "to" is not the quantity: a "stress at yield" is no yield.
    """
    free, is_percent, words = (-math.inf, math.inf), "%" in unit and "/" not in unit, _CIRCUMSTANCE.sub("", name)
    if _SIGNED.search(name) or _SIGNED_UNIT.search(unit) or (_TEMPERATURE.search(words) and not unit):
        return free, free
    may_overshoot = _MAY_OVERSHOOT.search(words)
    if "contact angle" in words:
        return (0.0, 180.0), free
    if _AT_LEAST_ONE.search(words) and not unit:
        return (1.0, math.inf), (0.0, math.inf)
    if _is_share(words) and (is_percent or not unit):
        return (0.0, math.inf if may_overshoot else 100.0), (0.0, 100.0 if is_percent else 1.0)
    usual = 0.0, 100.0 if is_percent and not _PAST_A_HUNDRED.search(words) else math.inf
    return (0.0, math.inf) if _POSITIVE.search(words) and not may_overshoot else free, usual


def _is_share(words: str) -> bool:
    """The last quantity in a name is what it measures: a "weight fraction" is a share, a "crystalline size" is not."""
    ends = [share.end() for share in _SHARE.finditer(words)]
    return bool(ends and not any(other.search(words, ends[-1]) for other in (_POSITIVE, _OTHER_QUANTITY)))
