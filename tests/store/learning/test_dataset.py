"""New polymers get the columns of the training matrix. The values are made up."""

import numpy as np
import pandas as pd
import pytest

from unipoly_store import UnipolyError

PS, PE, NEW, SAN = "*CC(*)c1ccccc1", "*CC*", "*CC(*)c1ccc(I)cc1", "*CC(*)c1ccccc1 70 mol% + *CC(*)C#N 30 mol%"


def test_a_new_polymer_has_the_row_that_it_gets_once_stored(own_store):
    names = ["descriptors", "counts", "knowledge", "morgan", "fused_structure"]
    trained, new = own_store.features("tg", names), own_store.features("tg", names, smiles=[NEW, SAN, PS])
    assert (new.columns, new.ids[:2]) == (trained.columns, [None, None])
    np.testing.assert_array_equal(new.y, [np.nan, np.nan, trained.y[trained.ids.index(new.ids[2])]])
    own_store.ingest(pd.DataFrame({"smiles": [NEW, SAN, PS], "haze": [1, 2, 3]}))
    np.testing.assert_allclose(new.X, own_store.features("haze", names).X, atol=1e-3)
    with pytest.raises(UnipolyError, match="Item 1: "):
        own_store.features("tg", smiles=[PS, "junk"])


def test_conditions_get_the_training_columns(own_store, caplog):
    rows = [[PS, 20, "water", 1], [PS, 30, "toluene", 2], [PE, 60, "water", 3]]
    own_store.ingest(pd.DataFrame(rows, columns=["smiles", "Temperature (C)", "solvent", "chi"]))
    trained = own_store.features("chi", "descriptors")
    assert trained.columns[-3:] == ["solvent=Cc1ccccc1", "solvent=O", "temperature"]
    asked = pd.DataFrame({"smiles": [PE, NEW, NEW], "temperature": ["60 C", None, "300 K"]})
    asked["solvent"] = [None, "toluene", "acetone"]
    new = own_store.features("chi", "descriptors", smiles=asked, at={"solvent": "water"})
    assert new.columns == trained.columns
    np.testing.assert_array_equal(new.X[0], trained.X[2])
    np.testing.assert_allclose(new.X[1:, -3:], [[1, 0, 303.15], [0, 0, 300]])
    assert "all zero" in caplog.text
    with pytest.raises(UnipolyError, match="depends on the solvent"):
        own_store.features("chi", smiles=NEW)
