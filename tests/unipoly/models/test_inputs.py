from dataclasses import replace

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from unipoly.errors import UnipolyError
from unipoly.models.config import EncoderConfig
from unipoly.models.reader import Reader, group_by_size
from unipoly.models.registry import COMPACT, PAPER
from unipoly.models.tokens import AtomTokens, SubwordTokens, atom_tokens
from unipoly.records import Conformer, Descriptors


def test_atom_tokens_tell_elements_apart():
    assert atom_tokens("*Sc(Cl)[Sc+3].[13CH2][se]") == "* S c ( Cl ) [ Sc + 3 ] . [ 1 3 C H 2 ] [ se ]".split()  # noqa: SIM905


def test_a_long_smiles_is_read_to_its_end():
    (item,) = AtomTokens(COMPACT, "smiles").prepare(["*" + "C" * 600 + "O*"])
    assert item["lengths"].tolist() == [256, 256, 91]
    assert item["tokens"][-2] == ord("O")


def test_a_tokenizer_that_loses_atoms_is_refused():
    tokenizer = Tokenizer(models.BPE({"*": 0, "C": 1, "O": 2}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    options = {"source": "lossy", "tokenizer": tokenizer.to_str(), "window": 4}
    tokens = SubwordTokens(replace(PAPER, encoders={"smiles": EncoderConfig("pretrained", options)}), "smiles")
    assert tokens.prepare(["*CCOCC*"])[0]["lengths"].tolist() == [4, 3]
    with pytest.raises(UnipolyError, match=r"loses atoms: it reads \*CCl as \*CC"):
        tokens.prepare(["*CCl"])


def test_each_atom_hears_from_its_nearest_neighbours_within_the_cutoff():
    positions = np.random.default_rng(0).uniform(0, 12, (60, 3)).astype(np.float32)
    (item,) = Reader(COMPACT).inputs["geometry"].prepare([Conformer(np.full(60, 6, np.uint8), positions)])
    for atom in range(60):
        distances = np.sort(np.linalg.norm(positions - positions[atom], axis=1))[1:13]
        assert item["distances"][item["edges"][:, 1] == atom] == pytest.approx(distances[distances < 5], abs=1e-5)


def test_groups_keep_to_the_budget_and_leave_nothing_out():
    assert list(group_by_size([50, 3, 4, 5, 3], 12)) == [[1, 4, 2], [3], [0]]


def test_descriptors_are_read_by_name(compact_config, model_records):
    def read(order):
        held = model_records[0].descriptors
        record = replace(model_records[0], descriptors=Descriptors(held.names[order], held.values[order]))
        return Reader(compact_config).inputs["fingerprint"].prepare([record])[0]["descriptors"]

    np.testing.assert_array_equal(read(slice(None, None, -1)), read(slice(None)))
    with pytest.raises(UnipolyError, match="'carbon_fraction' is needed"):
        read(slice(1, None))
