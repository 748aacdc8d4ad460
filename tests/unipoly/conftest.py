"""Featurised polymers and tiny pretrained encoders for the model's tests."""

from dataclasses import replace

import numpy as np
import pytest

UNITS = [
    "*C*",
    "*CC(*)c1ccccc1",
    "*c1ccc(*)[se]1",  # No force field covers it, so it has no conformer.
    "*OCCOC(=O)c1ccc(C(*)=O)cc1",
    "*CC(*)C(=O)[O-].[Na+]",
    "*O[Si](*)(C)C",
    "*C(*)*",
    "*CC(*)Cl",
]


@pytest.fixture(scope="session")
def model_records():
    from unipoly.chem.identity import canonical_smiles
    from unipoly.featurise import featurise
    from unipoly.records import Job

    return [featurise(Job(canonical_smiles(unit))) for unit in UNITS]


@pytest.fixture(scope="session")
def compact_config(model_records):
    from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
    from unipoly.models.config import DescriptorScale
    from unipoly.models.registry import COMPACT

    descriptors = np.stack([record.descriptors.values for record in model_records])
    return replace(COMPACT, descriptors=DescriptorScale.fit(DESCRIPTOR_NAMES, descriptors))


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory):
    """Folders of a RoBERTa with a window of 30 tokens and of a T5, each with a byte-level tokenizer."""
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer, processors

    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(["the polymer CC"] * 2, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    root = tmp_path_factory.mktemp("encoders")
    tokenizer.save(str(root / "tokenizer.json"))
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_file=str(root / "tokenizer.json"), pad_token="<pad>")
    size = {"vocab_size": len(wrapped), "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    models = {
        "smiles": transformers.RobertaForMaskedLM(
            transformers.RobertaConfig(**size, intermediate_size=16, max_position_embeddings=32)
        ),
        "text": transformers.T5ForConditionalGeneration(
            transformers.T5Config(vocab_size=len(wrapped), d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
        ),
    }
    for name, model in models.items():
        model.save_pretrained(root / name)
        wrapped.save_pretrained(root / name)
    return {name: str(root / name) for name in models}


@pytest.fixture
def lacking():
    """Gives the first lines of a script for which these packages are not installed."""
    return lambda *names: (
        f"""
import sys
from importlib.machinery import PathFinder
class Lacking(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name in {names} else PathFinder.find_spec(name, path, target)
sys.meta_path[sys.meta_path.index(PathFinder)] = Lacking
"""
    )
