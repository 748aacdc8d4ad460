"""Notes: prose that is independent of any structure, from which fusion learns to carry what only a caption says.

``notes.txt`` holds model-written sentences on processing, morphology, tacticity, uses and everyday matters. They are
given to polymers at random, so they teach no fact about any.
"""

import random
from importlib.resources import files

from unipoly.captions.mixtures import polymer_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.notations.registry import read_polymer
from unipoly.library.polymers import all_polymers
from unipoly.records import Facts, has_several_units

SENTENCES = 3000
LENGTHS = (1, 1, 1, 2, 2, 3, 5)  # A note has one of these numbers of sentences.
KINDS = ("random", "random", "alternating", "block", "graft", "gradient", "blend")


def write_notes(count: int, seed: int) -> list[str]:
    """Return ``count`` notes, each of a few sentences: written ones, their fragments, and splices of two."""
    rng = random.Random(seed)
    written = files(__package__).joinpath("notes.txt").read_text(encoding="utf-8").splitlines()
    sentences = written + [_splice(written, rng) for _ in range(min(count, SENTENCES) - len(written))]
    return [" ".join(rng.sample(sentences, rng.choice(LENGTHS))) for _ in range(count)]


def write_lookalikes(count: int, seed: int) -> list[str]:
    """Return offline captions that could be taken for notes: of library polymers, and of copolymers and blends of them.

    They too are written from the structure, and a corpus of repeat units has few or none.
    """
    rng = random.Random(seed)
    units = [each.key for each in all_polymers() if not has_several_units(each.key)]
    keys = rng.choices(units, k=count // 2)
    while len(keys) < count:
        shares = [rng.uniform(1, 10) ** 2 for _ in range(rng.choice((2, 2, 2, 3)))]
        parts = [f"{rng.choice(units)} {100 * share / sum(shares):.1f} wt%" for share in shares]
        keys.append(read_polymer(f"{rng.choice(KINDS)}: {' + '.join(parts)}").key)
    captions = {key: embeddable_text(polymer_caption(key, Facts())) for key in dict.fromkeys(keys)}
    return [captions[key] for key in keys]


def _splice(written: list[str], rng: random.Random) -> str:
    """A sentence made of runs of words from one, two or three others."""
    words: list[str] = []
    for sentence in rng.sample(written, rng.choice((1, 2, 2, 3))):
        source = sentence.removesuffix(".").split()
        length = rng.randint(2, min(6, len(source)))
        start = rng.randint(0, len(source) - length)
        words += source[start : start + length]
    return " ".join(words).rstrip(",;").capitalize() + "."
