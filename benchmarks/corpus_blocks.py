"""Building blocks for generated repeat units.

A block is a piece of SMILES. A chain block is entered at its first atom and left from the last atom outside brackets,
so blocks join by concatenation: ``c1ccc(cc1)`` is *p*-phenylene. ``{slot}`` stands for a random block of that kind,
the same one wherever it recurs in a template. A block that is listed twice is drawn twice as often. Side groups number
their rings from 7, so that they can sit inside a chain block's open rings.
"""


def _methylenes(*lengths: int) -> str:
    return " ".join("C" * length for length in lengths)


_SIDE_GROUPS = {
    "alkyl": _methylenes(1, 1, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7, 8, 8, 10, 12, 14, 16, 18)
    + " C(C)C CC(C)C C(C)CC C(C)(C)C CC(C)(C)C CCC(C)C CC(CC)CCCC C(CC)CC CC(C)CC CCC(C)CCCC(C)C",
    "small": "C C C CC C(C)C C(C)(C)C OC F Cl Br C(F)(F)F c9ccccc9",
    "halogen": "F F Cl Cl Br I",
    "fluoroalkyl": """C(F)(F)F CC(F)(F)F C(F)(F)C(F)(F)F CC(F)(F)C(F)F C(C(F)(F)F)C(F)(F)F CCC(F)(F)F C(F)F
        CC(F)(F)C(F)(F)C(F)(F)F CCC(F)(F)C(F)(F)C(F)(F)C(F)(F)F C(F)(F)C(F)(F)C(F)(F)F
        CCC(F)(F)C(F)(F)C(F)(F)C(F)(F)C(F)(F)C(F)(F)F""",
    "substituent": """{alkyl} {alkyl} O{alkyl} O{alkyl} {halogen} {halogen} {small} C#N [N+](=O)[O-] O N N(C)C C(=O)O
        C(=O)O{alkyl} C(=O){alkyl} OC(C)=O NC(C)=O S{alkyl} S(C)(=O)=O S(=O)(=O)O [Si](C)(C)C {fluoroalkyl} CCl CO
        Oc9ccccc9 C(=O)c9ccccc9 OCCOC C(N)=O""",
    "aryl": """c7ccccc7 c7ccccc7 c7ccc({substituent})cc7 c7ccc({substituent})cc7 c7cccc({substituent})c7
        c7ccccc7{substituent} c7cc({small})ccc7{small} c7c({small})cccc7{small} c7ccc8ccccc8c7 c7cccc8ccccc78
        c7ccc(cc7)c7ccccc7 c7c(F)c(F)c(F)c(F)c7F c7c({halogen})cc({halogen})cc7{halogen} c7ccncc7 c7ccccn7 c7cccs7
        c7ccco7 c7c8ccccc8cc8ccccc78 c7nc8ccccc8s7""",
    "cycloalkyl": """C7CCCCC7 C7CCCCC7 C7CCCC7 C7CCC7 C7CC7 C7CCC({small})CC7 C7CC8CCC7C8 C7CC8CCC7(C)C8(C)C C7CCCCO7
        C78CC9CC(CC(C9)C7)C8 C7CCCCCCC7 C7CCC8CCCCC8C7 C7CCOC7=O""",
    "mesogen": """c7ccc(cc7)c7ccc(C#N)cc7 c7ccc(cc7)c7ccc(O{alkyl})cc7 c7ccc(cc7)C(=O)Oc7ccc(O{alkyl})cc7
        c7ccc(cc7)N=Nc7ccc({substituent})cc7 c7ccc(cc7)OC(=O)c7ccc({substituent})cc7 c7ccc(cc7)C=Cc7ccccc7""",
    "pendant": """{alkyl} {alkyl} {alkyl} {aryl} {aryl} C{aryl} CC{aryl} {cycloalkyl} C{cycloalkyl} {fluoroalkyl}
        {short}O{alkyl} CCOCCOC CCOCCOCCOC {short}O CC(O)CO {short}N(C)C {short}C#N {short}{halogen} CCS{alkyl}
        CC7CO7 CCO{aryl} {spacer}O{mesogen} {short}n7c8ccccc8c8ccccc87 {short}[Si](C)(C)C CCC[Si](OC)(OC)OC CC=C
        CCN7CCOCC7 {short}OC(=O){alkyl} {short}C(=O)O{alkyl} CCNC(=O)O{alkyl} CCP(=O)(OC)OC CCC[N+](C)(C)C""",
    "vinyl_side": """{alkyl} {cycloalkyl} C{cycloalkyl} O{pendant} O{pendant} OC(=O){pendant} OC(=O){pendant} S{pendant}
        C(=O){pendant} NC(=O){alkyl} N7CCCC7=O n7ccnc7 n7c8ccccc8c8ccccc87 N7C(=O)c8ccccc8C7=O S(=O)(=O){pendant}
        {substituent} {short}{aryl}""",
    "alpha": "[H] [H] [H] [H] C C C C CC F Cl C#N CC(=O)OC",
    "silicon_side": "C C C C {alkyl} {alkyl} c7ccccc7 c7ccccc7 CCC(F)(F)F CCC{pendant} [H] C=C O{alkyl} {aryl}",
    "silicon_other": "C C C CC c7ccccc7 {silicon_side}",
}

_CHAIN_BLOCKS = {
    "short": _methylenes(2, 2, 2, 3, 3, 4),
    "spacer": _methylenes(2, 3, 4, 4, 5, 6, 6, 7, 8, 9, 10, 11, 12),
    "alkylene": "{spacer} {spacer} {spacer} {spacer} {spacer} "
    + _methylenes(13, 14, 16, 18, 20, 22, 24)
    + """ CC(C) CC(C)(C)C CC(C)CC CCC(C)CC CCOCC CCOCCOCC CCOCCOCCOCC CCSCC CC=CC CC#CC C1CCC(CC1) CC1CCC(CC1)C
        C1CCCC(C1) CC({alkyl}) CCN(C)CC CC(O)C C1COC2C1OCC2 C1C(C)(C)C(C1(C)C) Cc1ccc(cc1)C Cc1cccc(c1)C CCSSCC""",
    "fluoroalkylene": """C(F)(F) C(F)(F)C(F)(F) C(F)(F)C(F)(F)C(F)(F) C(F)(F)C(F)(F)C(F)(F)C(F)(F) C(F)(F)C(F)(Cl)
        C(F)(F)C(F)(C(F)(F)F) C(F)(F)C(F)(F)C(F)(F)C(F)(F)C(F)(F)C(F)(F) C(F)(F)OC(F)(F) C1(F)C(F)(F)C(F)(F)C1(F)""",
    "phenylene": """c1ccc(cc1) c1ccc(cc1) c1ccc(cc1) c1ccc(cc1) c1ccc(cc1) c1cccc(c1) c1cccc(c1) c1ccccc1
        c1ccc(c({substituent})c1) c1cc({substituent})cc(c1) c1cc({small})c(cc1{small}) c1cc({small})c(c({small})c1)
        c1c(F)c(F)c(c(F)c1F) c1c(C)c(C)c(c(C)c1C) c1c(C)cc(C)c(c1C)""",
    "ring": """{phenylene} {phenylene} {phenylene} {phenylene} {phenylene} c1ccc2cc(ccc2c1) c1cccc2c1cccc2
        c1ccc(c2ccccc12) c1ccc2ccc(cc2c1) c1cccc(n1) c1ccc(nc1) c1ccc(o1) c1ccc(s1) c1ccc2c(c1)Cc1cc(ccc12)
        c1ccc2c(c1)C(=O)c1cc(ccc1C2=O) c1ccc2c(c1)c1cc(ccc1n2{alkyl}) c1ccc2c(c1)S(=O)(=O)c1cc(ccc12)""",
    "hinge": """O O O O S S(=O)(=O) S(=O)(=O) C(=O) C(=O) C C C(C)(C) C(C)(C) C(C(F)(F)F)(C(F)(F)F)
        C(C(F)(F)F)(C(F)(F)F) {rare_hinge} {rare_hinge} {rare_hinge} {rare_hinge}""",
    "rare_hinge": """C3(CCCCC3) C3(c4ccccc4c4ccccc34) C3(OC(=O)c4ccccc34) C(C)(c3ccccc3) C(c3ccccc3)(c3ccccc3) C({aryl})
        C(c3ccccc3)(C(F)(F)F) C(C)({alkyl}) C3(CC(C)CC(C)(C)C3) C3(C4CC5CC(C4)CC3C5) C3(C4CCC(C4)C3) C(=C(Cl)Cl)
        [Si](C)(C) [Si](c3ccccc3)(c3ccccc3) P(=O)(c3ccccc3) P(C)(=O) N({aryl}) C(=O)N C(=O)O N=N C=C C#C CC
        O{spacer}O OCCOCCO c3nnc(o3) c3cc({aryl})cc(n3) c3nc4ccccc4nc3 c3ccc(cc3) C3(c4ccccc4Oc4ccccc34)""",
    "bisaryl": """c1ccc(cc1){hinge}c1ccc(cc1) c1ccc(cc1){hinge}c1ccc(cc1) c1ccc(cc1){hinge}c1ccc(cc1)
        c1ccc(cc1){hinge}c1ccc(cc1) c1cccc(c1){hinge}c1cccc(c1) c1ccc(cc1){hinge}c1cccc(c1) c1ccc(cc1)c1ccc(cc1)
        c1ccc(cc1{small}){hinge}c1ccc(c({small})c1) c1c({small})cc(cc1{small}){hinge}c1cc({small})c(c({small})c1)
        c1ccc(c({small})c1)c1ccc(cc1{small})""",
    "arylene": "{ring} {ring} {bisaryl} {bisaryl} {bisaryl}",
    "diamine": """{ring} {ring} {bisaryl} {bisaryl} {bisaryl} {bisaryl} c1ccc(cc1)O{arylene}Oc1ccc(cc1)
        c1ccc(cc1)O{arylene}Oc1ccc(cc1) c1cccc(c1)O{arylene}Oc1cccc(c1) c1ccc(cc1){hinge}{ring}{hinge}c1ccc(cc1)
        c1ccc(c(C(F)(F)F)c1)O{arylene}Oc1ccc(cc1C(F)(F)F) c1ccc(cc1)C(=O)N{ring}NC(=O)c1ccc(cc1) {alkylene}
        c1ccc(cc1){azole} C1CCC(CC1)CC1CCC(CC1)""",
    "diacid": "{ring} {ring} {ring} {bisaryl} {alkylene} {alkylene} C=C",
    "diol": "{arylene} {arylene} {arylene} {alkylene} {alkylene} CCO{arylene}OCC",
    "diimide": """N1C(=O)c2cc3C(=O)N(C(=O)c3cc2C1=O) N1C(=O)c2cc3C(=O)N(C(=O)c3cc2C1=O)
        N1C(=O)c2ccc(cc2C1=O)c1ccc2C(=O)N(C(=O)c2c1) N1C(=O)c2cccc(c2C1=O)c1ccc2C(=O)N(C(=O)c2c1)
        {bridged_diimide} {bridged_diimide} {bridged_diimide} {bridged_diimide} {bridged_diimide} {bridged_diimide}
        N1C(=O)c2ccc(cc2C1=O)O{arylene}Oc1ccc2C(=O)N(C(=O)c2c1) N1C(=O)c2ccc(cc2C1=O)O{ring}Oc1ccc2C(=O)N(C(=O)c2c1)
        N1C(=O)c2cccc(c2C1=O)O{arylene}Oc1cccc2C(=O)N(C(=O)c21) {rare_diimide} {rare_diimide}""",
    "bridged_diimide": "N1C(=O)c2ccc(cc2C1=O){hinge}c1ccc2C(=O)N(C(=O)c2c1)",
    "rare_diimide": """N1C(=O)c2ccc3C(=O)N(C(=O)c4ccc(C1=O)c2c34) N1C(=O)C2C(C1=O)C1C(=O)N(C(=O)C21)
        N1C(=O)C2CC3C(=O)N(C(=O)C3CC2C1=O) N1C(=O)C2C3C=CC(C2C1=O)C1C(=O)N(C(=O)C31)
        N1C(=O)c2ccc(cc2C1=O)C(=O)O{diol}OC(=O)c1ccc2C(=O)N(C(=O)c2c1) N1C(=O)c2cccc(c2C1=O)c1cccc2C(=O)N(C(=O)c21)
        N1C(=O)c2cccc(c2C1=O){hinge}c1ccc2C(=O)N(C(=O)c2c1) N1C(=O)c2c({small})c3C(=O)N(C(=O)c3c({small})c2C1=O)""",
    "activated": """c1ccc(cc1)S(=O)(=O)c1ccc(cc1) c1ccc(cc1)S(=O)(=O)c1ccc(cc1) c1ccc(cc1)C(=O)c1ccc(cc1)
        c1ccc(cc1)C(=O)c1ccc(cc1) c1ccc(cc1)C(=O){ring}C(=O)c1ccc(cc1) c1cccc(c1C#N) c1cccc(n1)
        c1c(F)c(F)c(c(F)c1F)c1c(F)c(F)c(c(F)c1F) c1ccc(cc1)P(=O)(c2ccccc2)c1ccc(cc1) c1ccc(cc1){azole}c1ccc(cc1)
        c1ccc(cc1C(F)(F)F){ring}c1ccc(c(C(F)(F)F)c1) c1ccc(cc1)c1nn(c(=O)c2ccccc12)c1ccc(cc1)
        c1ccc(cc1S(=O)(=O)O)S(=O)(=O)c1ccc(c(S(=O)(=O)O)c1) c1nc({aryl})nc(n1)""",
    "heteroatom": "o o s s [nH] [nH]",
    "azole": """c1nnc(o1) c1nnc(s1) c1nnc(n1c2ccccc2) c1nc2ccc(cc2{heteroatom}1) c1nc2cc(ccc2{heteroatom}1) c1cn(nn1)
        c1nc2cc3{heteroatom}c(nc3cc2{heteroatom}1) c1nc2cc3nc({heteroatom}c3cc2{heteroatom}1) c1nc2ccc(cc2nc1)
        c1nc2ccc(cc2nc1c1ccccc1) c1cc(c3ccccc3)c2cc(ccc2n1) c1ncc(s1) c1ccn(n1) c1nc({aryl})nc(n1)""",
    "bisazole": """c1nc2cc(ccc2{heteroatom}1){hinge}c1ccc2{heteroatom}c(nc2c1) {azole} {azole}
        c1nc2cc(ccc2{heteroatom}1)c1ccc2{heteroatom}c(nc2c1) c1nc2cc(ccc2nc1c1ccccc1){hinge}c1ccc2nc(c3ccccc3)c(nc2c1)
        c1nnc(o1){ring}c1nnc(o1)""",
    "donor": """c1ccc(s1) c1ccc(s1) c1ccc(s1)c1ccc(s1) c1cc({alkyl})c(s1) c1cc({substituent})c(s1) c1c2OCCOc2c(s1)
        c1ccc(o1) c1ccc([nH]1) c1ccc(n1{alkyl}) c1ccc([se]1) c1cc2sc(cc2s1) c1c2ccccc2c(s1) c1cc2sc3cc(sc3c2s1)
        c1cc2c(O{alkyl})c3sc(cc3c(O{alkyl})c2s1) c1cc2C({alkyl})({alkyl})c3cc(sc3c2s1) c1cc2n({alkyl})c3cc(sc3c2s1)
        c1cc2[Si]({alkyl})({alkyl})c3cc(sc3c2s1) c1ccc2c(c1)C({alkyl})({alkyl})c1cc(ccc12) {phenylene} {ring} {ring}
        c1ccc2c(c1)n({alkyl})c1cc(ccc12) c1cc(O{alkyl})c(cc1O{alkyl}) c1c2ccccc2c(c2ccccc12) c1ccc(cc1)N
        c1ccc(cc1)N({aryl})c1ccc(cc1) c1ccc2N({alkyl})c3ccc(cc3Sc2c1) c1cc2ccc3cc(cc4ccc(c1)c2c34)
        c1ccc2c(c1)ccc1cc(ccc12) c1ccc2c(c1)sc1cc(ccc12) c1ccc2c(c1)oc1cc(ccc12) c1ccc2cc3cc(ccc3cc2c1)""",
    "acceptor": """c1ccc(c2nsnc12) c1ccc(c2nonc12) c1c(F)c(F)c(c2nsnc12) c1ccc(c2nn({alkyl})nc12) c1ccc(c2nccnc12)
        c1c2C(=O)N({alkyl})C(=O)c2c(s1) C1=C2C(=O)N({alkyl})C(=C2C(=O)N1{alkyl}) c1c2nccnc2c(s1) c1nc2sc(nc2s1)
        c1ccc(nc1) c1cnc(cn1) c1ncc(cn1) c1ccc(nn1) c1nnc(nn1) c1ccc2c(c1)C(=O)c1cc(ccc12) {azole} {azole}
        c1c2nsnc2c(c2nccnc12) c1c(F)c(F)c(c(F)c1F) c1c2cc(C(=O)O{alkyl})sc2c(s1) c1cc(C#N)c(s1) {donor} {donor}""",
    "pi_link": "C=C /C=C/ C#C C=N C=C(C#N) N=N C=CC=C C#CC#C",
    "silylene": """[Si]({silicon_side})({silicon_other}) [Si]({silicon_side})({silicon_other}) [Si](C)(C) [Si](C)(C)
        [Si](C)(C)O[Si](C)(C) [Si](C)(C)O[Si](C)(C)O[Si](C)(C) [Si](C)(C)[Si](C)(C) [Ge](C)(C) [Sn](C)(C)""",
    "sulfur": """S S SS S(=O) S(=O)(=O) S(=O)(=O) C(=S) NC(=S)N NC(=S) OC(=S)N SC(=O) SC(=O)S SC(=S)S OC(=S)O SC(=O)N
        S(=O)(=O)N S(=O)(=O)O c1ccc(s1) SSSS""",
    "halo_carbon": """C C C C(F)(F) C(F)(F) C(F) C(Cl) C(Cl)(Cl) C(F)(Cl) C(Br) C(Br)(Br) C(I) C(F)(C(F)(F)F) O
        C({fluoroalkyl}) C(F)(O{fluoroalkyl}) C(C(F)(F)F)(C(F)(F)F) C(Cl)=C C(F)=C(F) C(C) C(CCl)""",
    "small_group": "C C N C(=O) C(=S) O c1ccc(cc1) c1ccc(s1)",
    "any_group": """{small_group} {small_group} {small_group} {small_group} {small_group} {small_group} C C CC C(C)
        C(C)(C) C(F)(F) C(Cl) C(O) C(C#N) N(C) S S(=O)(=O) C=C C#C C=N C(=O)O C(=O)N OC(=O)N NC(=O)N {ring} {azole}
        C1CCC(CC1) C1CCC(C1) N1CCN(CC1) [Si](C)(C) C({substituent}) N1C(=O)c2ccc(cc2C1=O)""",
}

BLOCKS: dict[str, list[str]] = {slot: text.split() for slot, text in (_SIDE_GROUPS | _CHAIN_BLOCKS).items()}
