"""Ring-opening polymerisation. Where it can be, a ring is cut at a bond that has no stereocentre."""

from unipoly.chem.polymerisation.addition import ADDITION, TWO_WAY_ALKENE
from unipoly.chem.polymerisation.ways import Rank, Rule

_CUT = ">>[1*]-[*:1].[*:2]-[2*]"
_ETHER_OR_ALCOHOL = "[$([O;r3,r4;X2]),$([OH]-[CX4])]"
_TETRAHYDROFURAN = "$(O1[CH2][CX4;R1][CH2][CH2]1),$(O1[CH2][CH2][CH2][CH2][CH2][CH2]1)"
_ACETAL = "$(O1[CH2]O[CH2]O[CH2]1),$(O1[CH2]O[CH2][CH2]1),$(O1[CH2]O[CH2][CH2][CH2][CH2]1)"


def _ring(mechanism: str, rank: Rank, smarts: str, branches: str = "") -> Rule:
    return Rule("ring-opening", "ring-opening", mechanism, rank, smarts, branches)


def _metathesis(rank: Rank, alkene: str) -> Rule:
    smarts = alkene + "-@[CX4,O:3]>>[*:1]=[*:2]-[1*].[*:3]-[2*]"
    return Rule("ring-opening", "ring-opening metathesis", "metathesis", rank, smarts)


RULES = (
    # Cyclic ketene acetals open to esters in a radical chain.
    _ring(
        ADDITION,
        Rank.SPECIAL,
        "[CH2:1]=[C;r7,r8:2](-[O:3])-[O:4]-[CH2:5]>>[1*]-[*:1]-[*:2](-[*:3])=[*:4].[*:5]-[2*]",
    ),
    _metathesis(Rank.READY, TWO_WAY_ALKENE),
    _ring("ether", Rank.STRAINED, "[OX2;r3,r4;!$(OC=O):1]-@[CH2,$(C(F)F):2]" + _CUT, _ETHER_OR_ALCOHOL),
    # With no CH2, either carbon may be attacked and inverted, so neither keeps its stereo mark.
    _ring(
        "ether",
        Rank.STRAINED,
        "[O:1]1-[C@;!H2;!$(C(F)F):2]-[C@;H1:3]-1>>[1*]-[*:1]-[C:2]-[C:3]-[2*]",
        _ETHER_OR_ALCOHOL,
    ),
    _ring("sulfide", Rank.STRAINED, "[SX2;r3,r4:1]-@[CH2:2]" + _CUT),
    _ring("amine", Rank.STRAINED, "[NX3;r3,r4;!$(N-@C=O):1]-@[CH2:2]" + _CUT),
    # N- and O-carboxyanhydrides lose carbon dioxide.
    _ring("ester", Rank.STRAINED, "[N,O:1]1-[CX4:2]-[C:3](=[O:4])-O-C-1=O>>[1*]-[*:1]-[*:2]-[*:3](=[*:4])-[2*]"),
    # Lactones, lactides and thiolactones. Five-membered ones open only if no other ring holds them shut.
    _ring("ester", Rank.STRAINED, "[O,S;X2;!r5;$(*-[CX4]):1]-@[C;$(C(=O)-[#6]):2]" + _CUT),
    _ring("ester", Rank.STRAINED, "[O;!r5;$(O-[CX4]):1]-@[C;$(C(=O)(O)O):2]" + _CUT),
    _ring("ester", Rank.STRAINED, "[O;$(O-[CH2]):1]-@[P;$(P(=O)(-@O)-@O):2]" + _CUT),
    _ring("amide", Rank.STRAINED, "[NH;$(N-[CX4]):1]-@[C;$(C(=O)-[CX4]):2]" + _CUT),
    _ring("siloxane", Rank.STRAINED, "[O;R1;$(O([Si])[Si]):1]-@[Si;R1:2]" + _CUT),
    _ring("oxazoline", Rank.STRAINED, "[N;r5,r6:1]=[C:2]-@[O:3]-@[CH2:4]>>[1*]-[*:1]-[*:2]=[*:3].[*:4]-[2*]"),
    _ring("xylylene", Rank.STRAINED, "[C;$(C1c2ccc(cc2)CCc2ccc(cc2)C1):1]-[CX4:2]" + _CUT),
    _ring("ester", Rank.SLOW, "[O;$(O1[CX4;R1][CX4;R1][CX4;R1]C1=O):1]-@[C;$(C=O):2]" + _CUT),
    _ring("ether", Rank.SLOW, f"[O;{_TETRAHYDROFURAN}:1]-@[CH2:2]" + _CUT),
    _ring("acetal", Rank.SLOW, f"[O;{_ACETAL}:1]-@[CH2;$(C(O)O):2]" + _CUT),
    _ring("disulfide", Rank.SLOW, "[SX2;r5:1]-@[SX2:2]" + _CUT),
    _metathesis(Rank.SLOW, "[CX3;!r6;!$(C-[a,$(C=*)]):1]=@[CX3H1:2]"),
)
