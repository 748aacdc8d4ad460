from dataclasses import replace

import numpy as np

from unipoly.embedding.embedder import resolve_model
from unipoly.models.saving import load_model
from unipoly.pretraining.captions import NOTED_FORMS, make_captions


def test_only_notes_and_a_users_caption_bring_news(model_records, tmp_path):
    offline, users = model_records[0], replace(model_records[1], text="Drawn into a fibre.")
    model = load_model(resolve_model("compact"))
    ((own, *noted), (given,)), lone = make_captions([offline, users], {users.smiles}, model, tmp_path, seed=0)
    notes = [each for each in lone if each.news.any()]
    assert not own.news.any()
    assert len(lone) - len(notes) == len(notes) // 4  # The lookalikes.
    assert len(noted) == NOTED_FORMS
    np.testing.assert_allclose([np.linalg.norm(each.news) for each in (given, *noted, *notes)], 1, atol=1e-5)
    assert {each.offline for each in (own, *noted)} == {len(own.text["sentences"])}
    assert {each.offline for each in (given, *notes)} == {0}
    for caption in noted:  # It has the news of the very note that was added to its text.
        note = max(notes, key=lambda note: note.news @ caption.news)
        assert note.text["vectors"] @ caption.text["vectors"] > note.text["vectors"] @ own.text["vectors"]
