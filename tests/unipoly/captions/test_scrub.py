import time

import pytest

from unipoly.captions.scrub import embeddable_text, without_figures


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("It has a Tg of about 105 °C and a density of 1.05 g/cm³.", "It has a Tg and a density."),
        ("Nylon 6,6 melts at 255-265 °C (Tg: −50°C).", "Nylon 6,6 melts."),
        ("Its resistivity is 1.0×10^16 Ω·cm or 1e15 ohm*cm when wet.", "Its resistivity or when wet."),
        ("It conducts 0.2 W/(m·K) in bulk.", "It conducts in bulk."),
        ("It melts at one hundred and five degrees Celsius.", "It melts."),
        ("Tg 95", "Tg"),
        ("Tg=105C", "Tg"),
        ("PS Tg105", "PS Tg"),
        ("PS-373K", "PS"),
        ("n = 1.59", "n"),
        ("玻璃化温度105度", "玻璃化温度度"),
        ("Mw is 100,000 g/mol.", "Mw."),
    ],
)
def test_property_figures_are_removed(caption, expected):
    assert embeddable_text(caption) == expected


@pytest.mark.parametrize(
    "caption",
    [
        "Poly(2,6-dimethyl-1,4-phenylene oxide), P3HT, 6FDA-ODA, 4,4'-ODA, nylon-6 and nylon 610 melt easily.",
        "The repeat unit C8H8 weighs 104.15 g/mol.",
        "It has 2 methyl groups.\n\nIts monomer is c1ccccc1C(=O)[13CH3].",
    ],
)
def test_chemistry_is_kept(caption):
    assert embeddable_text(caption) == caption


def test_a_fact_loses_even_its_molar_mass():
    assert without_figures("monomer  feed,\n 5000 g/mol") == "monomer feed"


@pytest.mark.parametrize("piece", ["1", "1,", "1 - ", "1 g/m-1", "one ", "of ", " ", "2 rings ", "5 g/mol ", "( "])
def test_long_repetitive_text_takes_little_time(piece):
    start = time.process_time()
    embeddable_text(f"5 K ({piece * (40_000 // len(piece))}x")
    assert time.process_time() - start < 2


def test_a_very_long_sentence_loses_its_figures_and_keeps_the_rest():
    assert (
        embeddable_text("it has 2 rings at 105 °C, " * 2000 + "and no more")
        == "it has 2 rings, " * 2000 + "and no more"
    )
    assert embeddable_text("Tg" + " is high" * 2000 + " 95") == "Tg" + " is high" * 2000
