from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline

from unipoly.errors import StructureError
from unipoly.transformer import PolymerEmbedder


def test_it_works_in_a_pipeline_under_cross_validation():
    table = pd.read_csv(Path(__file__).parents[2] / "examples" / "polymers.csv").dropna(subset="Density (g/cm3)")
    model = make_pipeline(PolymerEmbedder(n_jobs=1), RidgeCV())
    folds = KFold(2, shuffle=True, random_state=0)
    assert cross_val_score(model, table[["smiles"]], table["Density (g/cm3)"], cv=folds).mean() > 0.5


def test_it_gives_the_stores_vectors(example_store):
    vectors = PolymerEmbedder().transform(["*COC*", "*CC(*)Cl", "*OCCOCC*"])
    stored = example_store.sql("SELECT embed('*CCO*', 'fused_structure')")[0][0].as_py()
    np.testing.assert_allclose(vectors[[0, 2]], [stored, stored], atol=1e-3)
    assert not np.allclose(vectors[1], stored, atol=0.01)


def test_a_bad_structure_is_named_with_its_place():
    with pytest.raises(StructureError, match="Item 1: 'CCO'"):
        PolymerEmbedder().transform(["*CC*", "CCO"])
