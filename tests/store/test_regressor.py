import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline

from unipoly_store import PolymerRegressor, UnipolyError, regressor

NEW = ["*CC(*)c1ccc(I)cc1", "*CC(*)Cl 70 mol% + *CC(*)C#N 30 mol%"]


@pytest.fixture(scope="module")
def labelled(example_store):
    data = example_store.features("tg", "descriptors", where="kind = 'homopolymer' AND name < 'Poly(m'")
    return pd.DataFrame({"smiles": data.smiles, "tg": data.y}, index=np.arange(len(data.y))[::-1])


def test_it_predicts_what_train_does_in_the_users_unit(labelled, own_store):
    own_store.train("tg", head="gp", cv=0, where="kind = 'homopolymer' AND name < 'Poly(m'")
    expected = own_store.predict("tg", NEW).to_pandas()
    model = PolymerRegressor("gp", property="tg", unit="°C").fit(labelled["smiles"], labelled["tg"] - 273.15)
    model = pickle.loads(pickle.dumps(model))
    np.testing.assert_allclose(model.predict(NEW) + 273.15, expected["value"], atol=0.1)
    np.testing.assert_allclose(model.predict_interval(NEW) + 273.15, expected[["lower", "upper"]], atol=0.1)
    assert model.in_domain(NEW).tolist() == expected["in_domain"].tolist()


def test_folds_and_settings_share_each_polymers_features(labelled, monkeypatch):
    featurised, original = [], regressor._featurised
    monkeypatch.setattr(regressor, "_featurised", lambda keys, *more: featurised.extend(keys) or original(keys, *more))
    regressor._rows.clear()
    folds = KFold(2, shuffle=True, random_state=0)
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["smiles"])), PolymerRegressor("gp"))
    assert cross_val_score(pipeline, labelled, labelled["tg"], cv=folds, error_score="raise").mean() > 0.3
    grid = GridSearchCV(PolymerRegressor("gp"), {"scale": ["linear", "log"]}, cv=folds, error_score="raise")
    assert grid.fit(labelled[["smiles"]], labelled["tg"]).predict(NEW).shape == (2,)
    assert len(featurised) == len(labelled) + len(NEW)


def test_mistakes_are_named(labelled):
    smiles, tg = list(labelled["smiles"]), labelled["tg"].to_numpy()
    for options, X, y, message in (
        ({}, ["junk", *smiles[1:]], tg, "Item 0: "),
        ({}, labelled, tg, "one column"),
        ({}, smiles[:5], tg[:5], "12 or more"),
        ({}, smiles, [np.nan, *tg[1:]], "Item 0 of y.*Drop"),
        ({"property": "tg"}, smiles, tg - 273.15, "give its unit"),
        ({"property": "tg", "unit": "MPa"}, smiles, tg, "unit of tg"),
    ):
        with pytest.raises(UnipolyError, match=message):
            PolymerRegressor(**options).fit(X, y)
    with pytest.raises(NotFittedError):
        clone(PolymerRegressor()).predict(NEW)
