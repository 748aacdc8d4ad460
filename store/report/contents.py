"""Gathering all that the page shows."""

import numpy as np

from unipoly.support.progress import Progress
from unipoly_store.report import findings
from unipoly_store.report.drawings import drawing
from unipoly_store.report.heads import head_items
from unipoly_store.report.layout import lay_out, nearest
from unipoly_store.report.measurements import Item, measurements_of
from unipoly_store.report.polymers import choose_ids, describe
from unipoly_store.report.predicting import default_predictors, map_predictions
from unipoly_store.report.properties import property_items
from unipoly_store.report.series.curves import MOST_SUBJECTS, series_items
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix

_NEIGHBOURS = 8
_AT_ONCE = ("id", "title", "smiles", "names", "library", "spellings", "classes", "kind")
_ON_THE_CARD = ("formula", "caption", "caption_source")


def gather(state: State, sample: int, progress: Progress) -> tuple[Item, list[Item]]:
    """What the page needs at once, and the rest of the card of each polymer on the map."""
    progress("Laying out the map", 0, None)
    ids = choose_ids(state, sample)
    polymers = list(describe(state, ids).values())
    with drawing((polymer["smiles"] for polymer in polymers), progress) as pictures:
        vectors = matrix(state.rows("embeddings", ids, ["fused"])[0])
        vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        places, cosines = nearest(vectors)
        x, y = lay_out(vectors, places, cosines).astype(float).round(3).T.tolist()
        predictors = default_predictors(state)
        predictions = map_predictions(state, predictors, ids, progress)
        data = {
            "total": state.count("polymers"),
            "model": f"{state.space.model_name} ({state.space.model_id})",
            "polymers": {name: [polymer[name] for polymer in polymers] for name in _AT_ONCE} | {"x": x, "y": y},
            "properties": property_items(state, ids, [each["property"] for each in predictions]),
            "predictions": predictions,
            "most_subjects": MOST_SUBJECTS,
            "heads": head_items(state),
            "conflicts": findings.conflicts(state),
            "rejects": findings.rejects(state),
        }
        measurements, picture_of = measurements_of(state, ids), pictures()
    data["series"] = series_items(state, predictors, progress)  # Its new compositions need the same workers.
    neighbours = zip(
        places[:, :_NEIGHBOURS].tolist(), cosines[:, :_NEIGHBOURS].astype(float).round(3).tolist(), strict=True
    )
    cards = [
        {name: polymer[name] for name in _ON_THE_CARD}
        | {"svg": picture_of[polymer["smiles"]], "measurements": measurements.get(polymer["id"], [])}
        | {"neighbours": near, "similarities": similarities}
        for polymer, (near, similarities) in zip(polymers, neighbours, strict=True)
    ]
    return data, cards
