"""Addition across double and triple bonds: vinyl monomers, dienes, diallyl compounds and acetylenes."""

from unipoly.chem.polymerisation.ways import Rank, Rule

ADDITION = "addition"

# Vinylcyclopropanes, pinenes and ketene acetals rearrange as they add, and dienes have rules of their own.
_REARRANGES = "$(C-[C;r3,r4;!$(C1OC1)]),$([C;R](O)(O)=[CH2]),$(C-[CX3]=[CX3])"
_TERMINAL = "[CX3;H2,$(C(F)F):1]=[CX3;!$([" + _REARRANGES + "])"
_ANY_VINYL = _TERMINAL + ":2]"
_POLAR_VINYL = _TERMINAL + ";$(C-[a,#7,#8,#15,#16,$(C=[O,N]),$(C#N)]):2]"
_MALEIC = "[CX3H1;!r6;$(C-[$(C=O),$(C#N)]):1]=[CX3;$(C-[$(C=O),$(C#N)]):2]"
_DIOXOLE = "[CX3;r5;$(C-@O):1]=[CX3;r5;$(C-@O):2]"
_INDENE = "[CX3H1;r5:1]=[CX3H1;r5;$(C-@c):2]"
_OPENED = ">>[1*]-[*:1]-[*:2]-[2*]"
_ALKENE = "[CX3;!H0,$(C-[F,Cl]):1]=[CX3;!$([" + _REARRANGES + "]):2]"

# Both are used for addition and for metathesis: norbornenes, and 2,3-dihydrofuran.
TWO_WAY_ALKENE = "[CX3H1;$(C1=CC2~*~*C1[C,O]2),$(C1=CO[CH2][CH2]1):1]=[CX3H1:2]"

# Carbon 1 is a CH2. If both ends are, it is the one beside the substituent, as in isoprene.
_DIENE = "[CH2;!$(C=[CH]-[CX3H0]=[CH2]):1]=[CX3:2]-!@[CX3:3]=!@[CX3:4]"
_HALODIENE = "[CH2:1]=[CX3;$(C-[F,Cl,Br]):2]-[CX3:3]=[CH2:4]"
_SORBIC = "[CX3H1;$(C-C=O):1]=!@[CX3H1:2]-[CX3H1:3]=!@[CX3H1:4]"
_RING_DIENE = "[CX3H1;r5,r6:1]=[CX3H1:2]-@[CX3H1:3]=@[CX3H1:4]"
_ONE_FOUR = ">>[1*]-[*:1]-[*:2]=[*:3]-[*:4]-[2*]"
_ONE_TWO = ">>[1*]-[*:1]-[*:2](-[2*])-[*:3]=[*:4]"


def _vinyl(rank: Rank, pattern: str) -> Rule:
    return Rule("vinyl", ADDITION, ADDITION, rank, pattern + _OPENED, f"[$({_ANY_VINYL}),$({_MALEIC})]")


def _diene(label: str, rank: Rank, smarts: str) -> Rule:
    return Rule(label, f"{label}-addition", ADDITION, rank, smarts)


RULES = (
    _diene("1,4", Rank.SPECIAL, _HALODIENE + _ONE_FOUR),
    _diene("1,4", Rank.READY, _DIENE + _ONE_FOUR),
    _diene("cis-1,4", Rank.READY, _DIENE + r">>[1*]-[*:1]/[*:2]=[*:3]\[*:4]-[2*]"),
    _diene("trans-1,4", Rank.READY, _DIENE + ">>[1*]-[*:1]/[*:2]=[*:3]/[*:4]-[2*]"),
    _diene("1,2", Rank.READY, _DIENE + _ONE_TWO),
    _diene("3,4", Rank.READY, _DIENE + ">>[*:1]=[*:2]-[*:3](-[2*])-[*:4]-[1*]"),
    _diene("1,4", Rank.READY, _RING_DIENE + _ONE_FOUR),
    _diene("1,2", Rank.READY, _RING_DIENE + _ONE_TWO),
    _diene("1,4", Rank.PLAIN, _SORBIC + _ONE_FOUR),
    _vinyl(Rank.READY, _POLAR_VINYL),
    _vinyl(Rank.READY, _MALEIC),
    _vinyl(Rank.READY, _DIOXOLE),
    Rule(ADDITION, ADDITION, ADDITION, Rank.READY, TWO_WAY_ALKENE + _OPENED),
    Rule(
        "cyclopolymerisation",
        "cyclopolymerisation",
        ADDITION,
        Rank.DIALLYL,
        "[CH2:1]=[CH:2]-[CH2:3]-[N,O:4]-[CH2:5]-[CH:6]=[CH2:7]>>[1*]-[*:1]-[*:2]1-[*:3]-[*:4]-[*:5]-[*:6]-1-[*:7]-[2*]",
        _ANY_VINYL,
    ),
    _vinyl(Rank.PLAIN, _ANY_VINYL),
    _vinyl(Rank.SLOW, _INDENE),
    Rule("alkyne", ADDITION, "alkyne", Rank.SLOW, "[CX2:1]#[CX2:2]>>[1*]-[*:1]=[*:2]-[2*]"),
    Rule("carbonyl", ADDITION, "acetal", Rank.SLOW, "[OX1:1]=[CX3;H2,$([CH]-[CH3]),$([CH]-C(Cl)Cl):2]" + _OPENED),
    Rule("isocyanate", ADDITION, "isocyanate", Rank.SLOW, "[NX2;$(N-[CX4]):1]=[CX2;$(C=O):2]" + _OPENED),
    _vinyl(Rank.COMONOMER, _ALKENE),
    Rule("ketone", ADDITION, ADDITION, Rank.COMONOMER, "[C-:1]#[O+:2]>>[1*]-[C+0:1](=[O+0:2])-[2*]"),
    Rule("sulfone", ADDITION, ADDITION, Rank.COMONOMER, "[SX2;$(S(=O)=O):1]>>[1*]-[*:1]-[2*]"),
)
