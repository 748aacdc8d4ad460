"""Monomers that couple with themselves and lose hydrogen or halogen: oxidative, Yamamoto and silane routes."""

from unipoly.chem.polymerisation.groups import ARYL_BROMIDE, HETEROARYL_CH
from unipoly.chem.polymerisation.ways import Rank, Rule

_OXIDATIVE = "oxidative coupling"
_PARA = "-[c:2]1:[c{0}:3]:[c:4]:[cH:5]:[c:6]:[c{0}:7]:1"
_LINKED = ">>[1*]-[*:1]-[*:2]1:[*:3]:[*:4]:[*:5](-[2*]):[*:6]:[*:7]:1"
_SILANE = "[Si;!$([Si]([Cl,O])([Cl,O])[Cl,O]):1]"

RULES = (
    Rule("coupling", "aryl coupling", "coupling", Rank.PLAIN, ARYL_BROMIDE.residue),
    Rule("oxidative", _OXIDATIVE, "coupling", Rank.SLOW, HETEROARYL_CH.residue),
    Rule("oxidative", _OXIDATIVE, "coupling", Rank.SLOW, "[NH2,$([NH]-[CH3]):1]" + _PARA.format("") + _LINKED),
    Rule("oxidative", _OXIDATIVE, "coupling", Rank.SLOW, "[OH:1]" + _PARA.format(";$(c-[#6])") + _LINKED),
    Rule("siloxane", "polysiloxane", "siloxane", Rank.STRAINED, f"Cl-{_SILANE}-Cl>>[1*]-O-[*:1]-[2*]"),
    Rule("silane", "Wurtz coupling", "silane", Rank.STRAINED, f"Cl-{_SILANE}-Cl>>[1*]-[*:1]-[2*]"),
    Rule(
        "siloxane",
        "polysiloxane",
        "siloxane",
        Rank.STRAINED,
        f"[O;!R;!$(O([Si])[Si])]-{_SILANE}-[O;!R;!$(O([Si])[Si])]>>[1*]-O-[*:1]-[2*]",
    ),
)
