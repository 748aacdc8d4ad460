"""Notes: prose that is independent of any structure, from which fusion learns to carry what only a caption says.

``notes.txt`` holds model-written sentences on processing, morphology, tacticity, uses and everyday matters. They are
given to polymers at random, so they teach no fact about any.
"""

import random
from importlib.resources import files
from itertools import cycle, islice

from unipoly.captions.mixtures import polymer_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.notations.registry import read_polymer
from unipoly.library.polymers import all_polymers
from unipoly.records import Facts, has_several_units

SENTENCES = 4500
LENGTHS = (1, 1, 1, 2, 2, 3, 5)  # A note has one of these numbers of sentences.
KINDS = ("random", "random", "alternating", "block", "graft", "gradient", "blend")
FRAMES = (
    *(
        "This polymer is {}",
        "This polymer is a {}",
        "This material is {}",
        "The polymer is {}",
        "It is {}",
        "It is a {}",
    ),
    *("It is used in {}", "It is used as a {}", "Used for {}", "Uses: {}", "It has {}", "It forms {}", "A {} polymer"),
    *("A {} polyester", "A polyimide for {}", "This polyamide is {}", "This polymer is {}, and its chains are long"),
)
"""Openings like those of offline captions, so that a sentence counts as new by what it says."""


def write_notes(count: int, seed: int) -> list[str]:
    """Return ``count`` notes, each of a few sentences: written ones, and their fragments, spliced or framed."""
    rng = random.Random(seed)
    written = files(__package__).joinpath("notes.txt").read_text(encoding="utf-8").splitlines()
    made = range(min(count, SENTENCES) - len(written))
    sentences = written + [rng.choice((_splice, _splice, _frame))(written, rng) for _ in made]
    return [" ".join(rng.sample(sentences, rng.choice(LENGTHS))) for _ in range(count)]


def write_lookalikes(count: int, seed: int) -> list[str]:
    """Return offline captions that could be taken for notes: of library polymers, and of copolymers and blends of them.

    They too are written from the structure, and a corpus of repeat units has few or none. A third have a name and
    a class such as a file gives, drawn at random.
    """
    rng = random.Random(seed)
    units = [each.key for each in all_polymers() if not has_several_units(each.key)]
    keys = list(islice(cycle(rng.sample(units, len(units))), 2 * count // 3))
    while len(keys) < count:
        shares = [rng.uniform(1, 10) ** 2 for _ in range(rng.choice((2, 2, 2, 3)))]
        parts = [f"{rng.choice(units)} {100 * share / sum(shares):.1f} wt%" for share in shares]
        keys.append(read_polymer(f"{rng.choice(KINDS)}: {' + '.join(parts)}").key)
    drawn = [(key, _any_facts(rng) if rng.random() < 1 / 3 else Facts()) for key in keys]
    captions = {pair: embeddable_text(polymer_caption(*pair)) for pair in dict.fromkeys(drawn)}
    return [captions[pair] for pair in drawn]


def _any_facts(rng: random.Random) -> Facts:
    first, second, third = rng.sample(all_polymers(), 3)
    code = rng.choice(("P", "sample ", "batch ", "PX-", "entry ")) + str(rng.randrange(10 ** rng.randint(1, 6)))
    name = rng.choice((code, first.name, *first.abbreviations[:1], *first.trade_names[:1]))
    classes = (second.family, f"{second.family}s, {third.family}s", f"other polymers, {third.family}s", f"group {code}")
    return Facts((name,), rng.choice(classes))


def _splice(written: list[str], rng: random.Random) -> str:
    """A sentence made of runs of words from one, two or three others."""
    runs = [_run(sentence, 2, 6, rng) for sentence in rng.sample(written, rng.choice((1, 2, 2, 3)))]
    return " ".join(runs).rstrip(",;").capitalize() + "."


def _frame(written: list[str], rng: random.Random) -> str:
    """A run of words in one of ``FRAMES``."""
    return rng.choice(FRAMES).format(_run(rng.choice(written), 1, 5, rng).rstrip(",;").lower()) + "."


def _run(sentence: str, fewest: int, most: int, rng: random.Random) -> str:
    words = sentence.removesuffix(".").split()
    length = rng.randint(fewest, min(most, len(words)))
    start = rng.randint(0, len(words) - length)
    return " ".join(words[start : start + length])
