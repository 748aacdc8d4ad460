import json
import re

from unipoly.captions.prompt import build_prompt
from unipoly.captions.scrub import embeddable_text
from unipoly.records import Facts


def test_the_prompt_has_a_task_three_examples_and_the_facts():
    system, user = build_prompt("*CC(*)Cl", Facts(("PVC",), None, (("method", "suspension"),)))
    assert system["content"].startswith("You are a polymer scientist")
    examples = re.findall(r"Example \d: (.*)", system["content"])
    assert [90 <= len(text.split()) <= 135 and embeddable_text(text) == text for text in examples] == [True] * 3
    assert json.loads(user["content"].partition("\n")[0]) == {
        "smiles": "*CC(*)Cl",
        "names": ["PVC"],
        "polymer_class": "poly(vinyl halide)",
        "repeat_unit_formula": "C2H3Cl",
        "repeat_unit_weight_g_per_mol": 62.5,
        "side_groups": ["chlorine"],
        "synthesis": {"method": "suspension"},
    }
