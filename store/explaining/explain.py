"""Explaining one prediction, group by group."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.learning.asked import Asked
from unipoly_store.learning.candidates import Candidate, typed_candidates
from unipoly_store.learning.layout import long_schema
from unipoly_store.learning.parity import check_plot_path
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State

if TYPE_CHECKING:
    from unipoly.chem.polymer import Component
    from unipoly.explaining.contrasts import Contrast
    from unipoly_store.learning.choosing import Source

logger = logging.getLogger(__name__)

MOST_ATOMS = 300  # Each group costs a prediction of a polymer as large as the whole.
OF_THE_POLYMER = ("smiles", "property", "value", "lower", "upper", "in_domain", "head", "conditions", "evidence")
"""The columns that are the same in every row."""


def explain(
    store: Database,
    property: str,
    smiles: str,
    *,
    at: Mapping[str, str | float] | None = None,
    head: str | None = None,
    model: str | Path | None = None,
    evidence: int = 3,
    output: str | Path | None = None,
    celsius: bool = False,
    device: str = "auto",
    workers: int | None = None,
) -> pa.Table:
    """A row for each group of a polymer, from the one that raises its prediction most to the one that lowers it most.

    ``contribution`` is what the head that ``predict`` uses says of ``with_group``, less what it says of
    ``without_group``, in ``unit``. It is for one of the ``count`` equal groups, and contributions need not add up.
    ``change`` says how the group was taken out, and ``both_in_domain`` whether the head knows such polymers. On a
    logarithmic scale, ``factor`` is their ratio. A copolymer also has a row for each unit.

    Each row repeats the prediction itself, with the nearest measured polymers as ``evidence``. ``output`` is a .png,
    .svg or .pdf file to draw all this in, with temperatures in ``celsius`` or K.

    >>> store.explain("tg", "*CC(*)c1ccc(C#N)cc1", output="why.png")
    """
    from unipoly.chem.chain import Chain
    from unipoly.chem.notations.registry import read_polymer
    from unipoly.explaining.contrasts import contrasts
    from unipoly_store.explaining.nearest import nearest_measured
    from unipoly_store.learning.answers import result_tables
    from unipoly_store.learning.choosing import choose_source

    if output is not None:
        check_plot_path(Path(output))
    state = store.read() if store.exists else State(store.path, Catalog())
    polymer = read_polymer(smiles)
    if sum(Chain(each.counted).heavy_atoms for each in polymer.components) > MOST_ATOMS:
        raise UnipolyError(f"Its units have over {MOST_ATOMS} heavy atoms, which is too many to explain.")
    source = choose_source(state, [property], head, model, 0 if model else evidence, device, workers)
    (candidate,) = Asked(at or {}, source.needs)(next(typed_candidates(state, smiles)))
    if candidate.reason:
        raise UnipolyError(candidate.reason)
    (result,) = source([candidate])
    if evidence and "evidence" not in result:
        result["evidence"] = [nearest_measured(state, result["property"], str(candidate.key), evidence)]
    (whole,) = result_tables([candidate], [result], long_schema(source, evidence))
    if result.get("helpers", ["none"])[0] != "none":
        logger.info("The prediction also uses the measured %s. The groups are judged without.", result["helpers"][0])
    pairs = contrasts(polymer)
    rows = _judged(source, candidate, pairs, polymer.components)
    order = np.argsort([-row.get("factor", row["contribution"]) for row in rows], kind="stable")
    pairs, rows = [pairs[at] for at in order], [rows[at] for at in order]
    table = _table(rows, whole)
    if output is not None:
        from unipoly_store.explaining.picture import save_explanation

        save_explanation(polymer, pairs, table, Path(output), celsius)
    return table


def _judged(
    source: "Source", candidate: Candidate, pairs: Sequence["Contrast"], units: Sequence["Component"]
) -> list[dict[str, Any]]:
    """Predict each polymer of each pair once, from its structure alone and under the candidate's conditions."""
    if not pairs:
        return []
    keys = list(dict.fromkeys(polymer.key for pair in pairs for polymer in (pair.having, pair.lacking)))
    (result,) = source([replace(candidate, key=key, polymer_id=None) for key in keys])
    value, inside = (dict(zip(keys, result[name], strict=True)) for name in ("value", "in_domain"))
    is_log = "forecast" in result and result["forecast"].target.log and min(value.values()) > 0
    return [
        {
            "group": pair.group,
            "fragment": pair.fragment,
            "place": pair.place,
            "in_unit": units[pair.unit].counted,
            "count": max(len(pair.sites), 1),
            "contribution": float(value[pair.having.key] - value[pair.lacking.key]),
            **({"factor": float(value[pair.having.key] / value[pair.lacking.key])} if is_log else {}),
            "unit": result["unit"],
            "both_in_domain": bool(inside[pair.having.key] and inside[pair.lacking.key]),
            "change": pair.change,
            "with_group": pair.having.line,
            "without_group": pair.lacking.line,
        }
        for pair in pairs
    ]


def _table(rows: list[dict[str, Any]], whole: pa.Table) -> pa.Table:
    """A polymer in which no group can be changed, such as polyethylene, has one row with no group."""
    kinds = {"count": pa.int64(), "contribution": pa.float64(), "factor": pa.float64(), "both_in_domain": pa.bool_()}
    names = [
        "group",
        "fragment",
        "place",
        "in_unit",
        "count",
        "contribution",
        *["factor"] * any("factor" in row for row in rows),
    ]
    names += ["unit", "both_in_domain", "change", "with_group", "without_group"]
    schema = pa.schema((name, kinds.get(name, pa.string())) for name in names)
    table = pa.Table.from_pylist(rows or [{"unit": whole["unit"][0].as_py()}], schema)
    for name in (name for name in OF_THE_POLYMER if name in whole.column_names):
        table = table.append_column(name, whole[name].take([0] * table.num_rows))
    return table
