"""The functional groups of step growth, and which of them link with which."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Group:
    """A reactive group. Of two groups on one side of a reaction, the one with the lower ``rank`` reacts first."""

    name: str
    rank: int
    residue: str
    """The reaction that leaves what stays in the chain, with its end written ``[*]``."""
    bare: str = ""
    """The same where the partner's residue holds the whole link, as an imide holds the amine's nitrogen."""


@dataclass(frozen=True)
class Link:
    """The reactions that make two groups into two ends that join."""

    route: str
    donor: str
    acceptor: str


def _loses_hydrogen(name: str, rank: int, atom: str) -> Group:
    return Group(name, rank, f"[{atom}:1]>>[*:1]-[*]")


def _loses(name: str, rank: int, atom: str, leaving: str) -> Group:
    return Group(name, rank, f"[{atom}:1]-{leaving}>>[*:1]-[*]")


def _carboxyl(name: str, rank: int, leaving: str) -> Group:
    residue = f"[C;$(C(=O)-[#6]):1]-!@{leaving}>>[*:1]-[*]"
    return Group(name, rank, residue, f"[#6:1]-C(=O)-!@{leaving}>>[*:1]-[*]")


def _azole(name: str, atom: str) -> Group:
    return Group(name, 0, f"[NH2:1]-[c:2]:[c:3]-[{atom}:4]>>[*:1]1=C(-[*])-[*:4]-[*:3]:[*:2]-1")


_CARBON = "[c,CX4]"
DIAMINOARENE = _azole("o-diamine", "NH2")
AMINOPHENOL = _azole("o-aminophenol", "OH")
AMINOTHIOPHENOL = _azole("o-aminothiophenol", "SH")
AMINE = Group("amine", 1, f"[NH2;$(N-{_CARBON}):1]>>[*:1]-[*]", "[c,CX4:1]-[NH2]>>[*:1]-[*]")
SECONDARY_AMINE = _loses_hydrogen("amine", 1, "NX3H1;!r3;$(N(-[CX4])-[CX4])")
HYDROXYL = _loses_hydrogen("hydroxyl", 2, f"OH;$(O-{_CARBON})")
THIOL = _loses_hydrogen("thiol", 2, f"SX2H1;$(S-{_CARBON})")
SULFIDE = _loses("sulfide", 2, "S", "[Na]")
ARYL_ACETATE = _loses("acetate", 3, "O;$(O-c)", "C(=O)[CH3]")
BORONATE = _loses("boronate", 4, "c", "[BX3;$(B(O)O)]")
STANNANE = _loses("stannane", 4, "c,$(C=C)", "[Sn]")
ALKYNE = _loses_hydrogen("alkyne", 4, "CH;$(C#C-c)")
HETEROARYL_CH = _loses_hydrogen("heteroaryl C–H", 5, "cH;$(c1[s,o,se,nX3;R1]ccc1)")

_WITHDRAWING = "[$(C=O),$(S(=O)=O),$(C#N),$(P=O),$([N+](=O)[O-]),$(c1nnco1)]"
_ACTIVATED = f"$(c:c-{_WITHDRAWING}),$(c1ccc(cc1)-{_WITHDRAWING}),$(c:n)"
_ALKOXY = "[O;$(O-[CH3]),$(O-[CH2][CH3]),$(O-[CH]=[CH2]),$(O-c1[cH][cH][cH][cH][cH]1)]"
ISOCYANATE = Group("isocyanate", 0, "[NX2:1]=[CX2;$(C=O):2]>>[*:1]-[*:2]-[*]")
ACID_HALIDE = _carboxyl("acid halide", 0, "[F,Cl,Br]")
CHLOROFORMATE = _loses("chloroformate", 0, "C;$(C=O);!$(C-[#6])", "Cl")
SULFONYL_CHLORIDE = _loses("sulfonyl chloride", 0, "S;$(S(=O)=O)", "Cl")
CHLOROSILANE = _loses("chlorosilane", 0, "Si", "Cl")
ANHYDRIDE = Group("anhydride", 0, "[C;$(C(=O)-[#6]):1]-@O-@[C;$(C(=O)-[#6]):2]>>[*:1]-N(-[*])-[*:2]")
ALDEHYDE = Group("aldehyde", 0, "[CH;$(C-[#6]):1]=O>>[*:1]=N-[*]")
EPOXIDE = Group("epoxide", 1, "[O:1]1-[C:2]-[CH2:3]-1>>[*:1]-[*:2]-[*:3]-[*]")
PERFLUOROARYL = _loses("aryl fluoride", 1, "c;$(c1c(F)c(F)c(-[!F;!#0;!O])c(F)c1F)", "F")
ACTIVATED_HALIDE = _loses("activated aryl halide", 2, f"c;{_ACTIVATED}", "[F,Cl]")
ACID = _carboxyl("acid", 3, "[OH]")
ESTER = _carboxyl("ester", 4, _ALKOXY)
ARYL_BROMIDE = _loses("aryl halide", 5, "c", "[Br,I]")
ARYL_CHLORIDE = _loses("aryl halide", 6, "c", "Cl")
ALKYL_HALIDE = _loses("alkyl halide", 6, "CH2", "[Cl,Br,I]")

AZOLES = (DIAMINOARENE, AMINOPHENOL, AMINOTHIOPHENOL)
_AMINES = (AMINE, SECONDARY_AMINE)
_CARBOXYLS = (ACID_HALIDE, ACID, ESTER)
_ACTIVATED_ARYLS = (PERFLUOROARYL, ACTIVATED_HALIDE)

_PLAIN = (
    ("polyamide", _AMINES, _CARBOXYLS),
    ("polyester", (HYDROXYL,), _CARBOXYLS),
    ("polyester", (ARYL_ACETATE,), (ACID,)),
    ("polythioester", (THIOL,), _CARBOXYLS),
    ("polyurethane", (HYDROXYL,), (ISOCYANATE,)),
    ("polyurethane", _AMINES, (CHLOROFORMATE,)),
    ("polythiourethane", (THIOL,), (ISOCYANATE,)),
    ("polyurea", _AMINES, (ISOCYANATE,)),
    ("polycarbonate", (HYDROXYL,), (CHLOROFORMATE,)),
    ("polysulfonamide", _AMINES, (SULFONYL_CHLORIDE,)),
    ("polysulfonate", (HYDROXYL,), (SULFONYL_CHLORIDE,)),
    ("poly(silyl ether)", (HYDROXYL,), (CHLOROSILANE,)),
    ("poly(hydroxy ether)", (HYDROXYL,), (EPOXIDE,)),
    ("poly(arylene ether)", (HYDROXYL,), _ACTIVATED_ARYLS),
    ("polyether", (HYDROXYL,), (ALKYL_HALIDE,)),
    ("polysulfide", (THIOL, SULFIDE), (*_ACTIVATED_ARYLS, ARYL_BROMIDE, ARYL_CHLORIDE, ALKYL_HALIDE)),
    ("Suzuki coupling", (BORONATE,), (ARYL_BROMIDE,)),
    ("Stille coupling", (STANNANE,), (ARYL_BROMIDE,)),
    ("Sonogashira coupling", (ALKYNE,), (ARYL_BROMIDE,)),
    ("direct arylation", (HETEROARYL_CH,), (ARYL_BROMIDE,)),
)

LINKS: dict[tuple[Group, Group], Link] = {
    **{
        (donor, acceptor): Link(route, donor.residue, acceptor.residue)
        for route, donors, acceptors in _PLAIN
        for donor in donors
        for acceptor in acceptors
    },
    **{
        (donor, acceptor): Link(route, donor.residue, acceptor.bare)
        for route, donor in zip(("polybenzimidazole", "polybenzoxazole", "polybenzothiazole"), AZOLES, strict=True)
        for acceptor in _CARBOXYLS
    },
    (AMINE, ANHYDRIDE): Link("polyimide", AMINE.bare, ANHYDRIDE.residue),
    (AMINE, ALDEHYDE): Link("polyazomethine", AMINE.bare, ALDEHYDE.residue),
}
"""For a donor (a nucleophile, or the metal side of a coupling) and an acceptor (an electrophile)."""

DONORS = tuple(dict.fromkeys(donor for donor, _ in LINKS))
ACCEPTORS = tuple(dict.fromkeys(acceptor for _, acceptor in LINKS))


@dataclass(frozen=True)
class StandIn:
    """A monomer whose one group makes two links, rewritten as the two-group monomer that gives the same residue."""

    pattern: str
    """A reaction; or a pattern, where ``smiles`` replaces the whole monomer."""
    routes: tuple[str, ...]
    smiles: str = ""
    partner: str = "*"
    """What the other monomer must have."""
    route: str = ""
    """The route's name, where it is not that of the link."""


ALTERNATING = "alternating ring-opening"
PHOSGENE = "O=C(Cl)Cl"
_CYCLIC_ANHYDRIDE = "[C;$(C(=O)-[#6]):1]-@[O:2]-@[C;$(C(=O)-[#6]):3]"
_OPENS_ETHERS = f"[$(C(=O)=O),$({_CYCLIC_ANHYDRIDE})]"
_ESTERS = ("polyester", "polycarbonate")
_CARBONATE_LEAVING = f"[$({_ALKOXY}),$(OC(Cl)(Cl)Cl),$(n1cncc1);!$(O-@C)]"

STAND_INS = (
    StandIn(f"O=C(-!@{_CARBONATE_LEAVING})-!@{_CARBONATE_LEAVING}", ("polycarbonate", "polyurea"), PHOSGENE),
    StandIn("O=C=O", ("polycarbonate",), PHOSGENE),
    StandIn("[S-2]", ("polysulfide",), "[Na]S[Na]"),
    StandIn(_CYCLIC_ANHYDRIDE + ">>[*:1]-[*:2].O-[*:3]", ("polyester",)),
    StandIn("[O;r3,r4;!$(OC=O):1]-@[CH2:2]>>[*:1].[*:2]-O", _ESTERS, "", _OPENS_ETHERS, ALTERNATING),
    StandIn("[O:1]1-[C@;!H2:2]-[C@;H1:3]-1>>[*:1]-[C:2]-[C:3]-O", _ESTERS, "", _OPENS_ETHERS, ALTERNATING),
)
