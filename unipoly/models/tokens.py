"""Token inputs. A long SMILES or caption is read in several windows, never cut short."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from tokenizers import Tokenizer

from unipoly.errors import UnipolyError
from unipoly.models.inputs import Arrays, Input

_ATOM_OR_SIGN = re.compile(r"\[[^\]]*\]|Cl|Br|.")
_BRACKET_PART = re.compile(r"[A-Za-z][a-z]?|.")
ATOM_VOCABULARY = 128 + 64 * 26
"""An id for each ASCII character, then one for each two-letter symbol."""


def atom_tokens(smiles: str) -> list[str]:
    """Split a SMILES into element symbols and single signs. Joined, they give the SMILES back."""
    tokens = []
    for token in _ATOM_OR_SIGN.findall(smiles):
        tokens += _BRACKET_PART.findall(token) if token[0] == "[" else [token]
    return tokens


@cache
def _atom_token_id(token: str) -> int:
    if len(token) == 1:
        return ord(token)
    return 128 + (ord(token[0]) - ord("A")) * 26 + ord(token[1]) - ord("a")


def windows_item(windows: Sequence[Sequence[int]]) -> Arrays:
    """Return one text's ``tokens``, end to end, and the ``lengths`` of its windows."""
    return {"tokens": np.concatenate(windows).astype(np.int32), "lengths": np.array([len(w) for w in windows])}


def pad(tokens: np.ndarray, lengths: np.ndarray, padding: int = 0) -> Arrays:
    """Lay sequences, given end to end, out as ``tokens`` and ``mask`` [len(lengths), longest]."""
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(mask.shape, padding, np.int64)
    padded[mask] = tokens
    return {"tokens": padded, "mask": mask}


class TokenInput(Input):
    """Items made by ``windows_item``."""

    padded = True

    def collate(self, items: Sequence[Arrays]) -> Arrays:
        """Return ``tokens`` and ``mask`` [windows, longest], each window's ``owners``, and each text's ``sizes``."""
        lengths = np.concatenate([item["lengths"] for item in items])
        tokens = np.concatenate([item["tokens"] for item in items])
        return pad(tokens, lengths, self.options.get("padding", 0)) | {
            "owners": np.repeat(np.arange(len(items)), [len(item["lengths"]) for item in items]),
            "sizes": np.array([self.size(item) for item in items], np.float32),
        }

    def size(self, item: Arrays) -> int:
        return len(item["tokens"])


class AtomTokens(TokenInput):
    """Atom-level SMILES tokens, from a vocabulary that has every element."""

    def prepare(self, sources: Sequence[str]) -> list[Arrays]:
        window = self.options["window"]
        items = []
        for smiles in sources:
            ids = [_atom_token_id(token) for token in atom_tokens(smiles)]
            items.append(windows_item([ids[start : start + window] for start in range(0, len(ids), window)]))
        return items


class SubwordTokens(TokenInput):
    """A pretrained encoder's own tokens. Its tokenizer must keep every character of a SMILES."""

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return windowed(Tokenizer.from_str(self.options["tokenizer"]), self.options["window"])

    def prepare(self, sources: Sequence[str]) -> list[Arrays]:
        windows = [encode_windows(self.tokenizer, text) for text in sources]
        if self.modality == "smiles":
            for smiles, parts in zip(sources, windows, strict=True):
                self._check_kept(smiles, parts)
        return [windows_item(parts) for parts in windows]

    def _check_kept(self, smiles: str, windows: list[list[int]]) -> None:
        read = "".join(self.tokenizer.decode_batch(windows)).replace(" ", "")
        if read != smiles:
            raise UnipolyError(
                f"The tokenizer of {self.options['source']} loses atoms: it reads {smiles} as {read}. "
                "Choose a SMILES encoder with a byte-level tokenizer."
            )


def windowed(tokenizer: Tokenizer, window: int) -> Tokenizer:
    """Set ``tokenizer`` to split long texts into unpadded windows of at most ``window`` tokens."""
    tokenizer.no_padding()
    tokenizer.enable_truncation(window)
    return tokenizer


def encode_windows(tokenizer: Tokenizer, text: str) -> list[list[int]]:
    """Return the token ids of each window of ``text``, each with its own special tokens."""
    first = tokenizer.encode(text)
    return [window.ids for window in (first, *first.overflowing)]
