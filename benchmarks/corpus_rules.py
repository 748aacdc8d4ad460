"""Rules that assemble building blocks into repeat units, for chemistry in which the public sets are thin.

The units are valid structures that resemble known families. Nobody has checked that they can be made.
"""

import random
import re
from dataclasses import dataclass

from corpus_blocks import BLOCKS

_SLOT = re.compile(r"\{([a-z_]+)(\d?)\}")


@dataclass(frozen=True)
class Family:
    """Templates of one kind of polymer, and how many units it gives the corpus."""

    polymer_class: str
    count: int
    templates: str

    def draw(self, rng: random.Random) -> str:
        """Return the SMILES of one random unit."""
        return f"*{expand(rng.choice(self.templates.split()), rng)}*"


def expand(template: str, rng: random.Random) -> str:
    """Fill a template's slots. ``{ring}`` is the same block wherever it recurs; ``{ring2}`` is drawn on its own."""
    chosen: dict[str, str] = {}

    def fill(slot: re.Match[str]) -> str:
        if slot[0] not in chosen:
            chosen[slot[0]] = expand(rng.choice(BLOCKS[slot[1]]), rng)
        return chosen[slot[0]]

    return _SLOT.sub(fill, template)


def _sequences(slot: str, *lengths: int) -> str:
    """Return templates that chain independently drawn blocks of one kind."""
    return " ".join("".join(f"{{{slot}{place}}}" for place in range(length)) for length in lengths)


FAMILIES = (
    Family("", 3800, _sequences("small_group", 2, 3, 4, 4, 4, 5, 5, 6)),
    Family("", 3600, _sequences("any_group", 2, 3, 4, 5, 6, 7, 8)),
    Family("", 900, _sequences("halo_carbon", 2, 3, 4, 4, 6)),
    Family("polyimide", 5800, "{diamine}{diimide}"),
    Family(
        "polyimide",
        1100,
        """{diamine}N1C(=O)c2ccc(cc2C1=O)C(=O)N {ring}{diimide}{ring}C(=O)N{diamine}NC(=O)
        {spacer}{diimide}{spacer}C(=O)O{diol}OC(=O) {arylene}N1C(=O)c2ccc(cc2C1=O){hinge} {alkylene}{diimide}
        C(=O)c1ccc2C(=O)N(C(=O)c2c1){diamine}N1C(=O)c2ccc(cc2C1=O)C(=O)O{diol}O CCC{silylene}CCC{diimide}""",
    ),
    Family("polyacrylate", 1500, "CC({alpha})(C(=O)O{pendant})"),
    Family("polyacrylamide", 500, "CC({alpha})(C(=O)N{pendant}) CC({alpha})(C(=O)N({alkyl}){pendant})"),
    Family("polystyrene", 800, "CC({aryl}) CC(C)({aryl}) CC(c1ccc(cc1){vinyl_side}) CC(c1ccc(cc1)CO{pendant})"),
    Family(
        "vinyl polymer",
        1200,
        """CC({vinyl_side}) CC({vinyl_side}) CC({alpha})({vinyl_side}) C1C(=O)N({pendant})C(=O)C1 C(C(=O)O{pendant})
        CC({vinyl_side})C1C(=O)N({pendant})C(=O)C1 CC(C(=O)O{pendant})(CC(=O)O{pendant}) {spacer}C({substituent})
        CC1CC(OC({pendant})O1)""",
    ),
    Family(
        "",
        700,
        """CC({substituent})=CC C/C({alkyl})=C/C C/C({alkyl})=C\\C C=C{spacer}C({substituent})
        C=CC1CC({vinyl_side})C(C1)
        C=CC1C2C(=O)N({pendant})C(=O)C2C(C1) C1C2CC({vinyl_side})C(C2)C1 CCC1C2CC({substituent})C(C2)C1
        C({alpha})=C({pendant}) C=C{spacer}{any_group}{spacer}""",
    ),
    Family(
        "conjugated polymer",
        3600,
        """{donor} {donor}{acceptor} {donor}{acceptor} {donor}{donor2} {donor}{pi_link} {acceptor}{pi_link}
        {donor}{pi_link}{acceptor}{pi_link} {donor}c1ccc(s1){acceptor}c1ccc(s1) {ring}C=N{ring2}N=C""",
    ),
    Family(
        "polyester",
        1700,
        """O{alkylene}OC(=O){alkylene2}C(=O) O{alkylene}OC(=O){diacid}C(=O) O{diol}OC(=O){diacid}C(=O)
        O{arylene}OC(=O){arylene2}C(=O) O{diacid}C(=O) OC({pendant})C(=O) OC({pendant})CC(=O)
        O{spacer}OC(=O)c1ccc(cc1)OC(=O){ring}C(=O)Oc1ccc(cc1)C(=O)""",
    ),
    Family(
        "polyamide",
        1900,
        """N{alkylene}NC(=O){alkylene2}C(=O) N{alkylene}NC(=O){diacid}C(=O) N{diamine}NC(=O){diacid}C(=O)
        N{diamine}NC(=O){arylene}C(=O) N{diacid}C(=O) NC({pendant})C(=O) N({alkyl}){diol}N({alkyl})C(=O){diacid}C(=O)
        N{spacer}NC(=O){spacer2}C(=O)O{spacer3}OC(=O){spacer2}C(=O) NNC(=O){diacid}C(=O)NNC(=O){ring}C(=O)""",
    ),
    Family("polycarbonate", 600, "O{diol}OC(=O) O{bisaryl}OC(=O) O{diol}OC(=O)O{alkylene}OC(=O) OCC({pendant})OC(=O)"),
    Family("polyurethane", 500, "O{alkylene}OC(=O)N{diol}NC(=O) O{diol}OC(=O)N{spacer}NC(=O) O{alkylene}NC(=O)"),
    Family("polyurea", 400, "N{diol}NC(=O)N{alkylene}NC(=O) N{diamine}NC(=O) N{ring}NC(=O)N{arylene}NC(=O)"),
    Family("polyanhydride", 150, "OC(=O){diacid}C(=O) OC(=O){phenylene}O{alkylene}O{phenylene}C(=O)"),
    Family("poly(aryl ether)", 1700, "O{arylene}O{activated} O{bisaryl}O{activated} O{arylene} O{ring}O{activated}"),
    Family(
        "polyether",
        700,
        """OCC({pendant}) OCC(CO{pendant}) OC({pendant}) OCC(C)(CO{pendant})C O{alkylene}O{alkylene2} OCO{diol}
        O{arylene}O{alkylene} O{arylene}OCC(O)C""",
    ),
    Family("", 200, "CCN(C(=O){pendant}) C(=O)N({pendant}) CC(=O)N({pendant}) {alkylene}N({pendant})"),
    Family(
        "",
        1200,
        """{bisazole}{arylene} {bisazole}{diacid} {azole}{ring}{hinge} {bisazole}c1ccc(cc1)O{arylene}Oc1ccc(cc1)
        N=C{ring}C=N{diamine}""",
    ),
    Family("polysiloxane", 500, "O{silylene} O{silylene}O{silylene2} O{silylene}{diol}{silylene}"),
    Family(
        "",
        1200,
        """{silylene} {silylene}{silylene2} {silylene}{spacer} {silylene}C {silylene}{donor} {silylene}N({alkyl})
        {silylene}{pi_link}{ring}{pi_link} O{silylene}O{diol} {silylene}{any_group}{any_group2}{any_group3}
        CC({silylene}C) C(C)=C({silylene}C)""",
    ),
    Family(
        "polyphosphazene",
        350,
        """N=P(O{pendant})(O{pendant}) N=P(O{aryl})(O{aryl}) N=P(O{pendant})(O{pendant2}) N=P(N{pendant})(N{pendant})
        N=P({alkyl})({aryl})""",
    ),
    Family("", 350, "O{diol}OP(=O)(O{pendant}) O{diol}OP(=O)({aryl}) O{diol}OP(=S)({alkyl}) N{diol}NP(=O)({aryl})"),
    Family(
        "",
        1400,
        """{sulfur}{diol} {sulfur}{alkylene}{sulfur}{diol} {sulfur}{ring}{sulfur2}{ring2} SCC({pendant})
        S{arylene}S{activated} CC({pendant})S(=O)(=O) {sulfur}{any_group}{any_group2}{any_group3}""",
    ),
    Family(
        "",
        600,
        """{fluoroalkylene}{diol} OC{fluoroalkylene}COC(=O){diacid}C(=O) N{diol}NC(=O){fluoroalkylene}C(=O)
        {fluoroalkylene}CC({vinyl_side}) O{fluoroalkylene}O{arylene} OC{fluoroalkylene}COC(=O)N{diol}NC(=O)""",
    ),
)
