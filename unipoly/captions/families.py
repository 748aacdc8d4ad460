"""Textbook knowledge of each polymer class: how it is usually made, what it is like and what it is for.

The sentences were compiled by a language model. They describe a class's typical members, and hold no figure.
``exceptions`` says which structures they do not fit.
"""

from typing import NamedTuple


class Family(NamedTuple):
    """Three sentence endings, after "Such polymers are usually made by", "tend to be" and "are used in"."""

    route: str
    traits: str
    uses: str


_RADICAL = "free-radical polymerisation of the vinyl monomer"
_DIISOCYANATE = "polyaddition of a diisocyanate and a"
_DIANHYDRIDE = "condensing anhydrides with amines, followed by imidisation"
_DISPLACEMENT = "nucleophilic aromatic substitution between a bisphenol and an activated dihalide"

# A key is a class, or a class after "aliphatic", "semi-aromatic" or "aromatic" where that changes its character.
FAMILIES = {
    "polyolefin": Family(
        "Ziegler-Natta, metallocene or cationic polymerisation of an olefin",
        "light, chemically inert, water-repellent and excellent electrical insulators",
        "commodity packaging film, containers, pipes and cable insulation",
    ),
    "cyclic olefin polymer": Family(
        "addition or metathesis polymerisation of a cyclic olefin",
        "amorphous, transparent and rigid, with low moisture uptake and low dielectric loss",
        "optical lenses, display films and medical packaging",
    ),
    "polydiene": Family(
        "anionic, coordination or emulsion polymerisation of a diene, or by metathesis",
        "soft, elastic rubbers with a low glass transition that can be vulcanised",
        "tyres, elastomer seals, hoses and impact modifiers",
    ),
    "polyalkenamer": Family(
        "ring-opening metathesis or coupling of unsaturated monomers",
        "easy to crosslink and sensitive to oxidation",
        "damping materials, moulded parts and membranes",
    ),
    "polystyrene": Family(
        "radical or anionic polymerisation of a styrene monomer",
        "amorphous, glassy, clear and brittle thermoplastics",
        "rigid packaging, insulating foam and labware",
    ),
    "polymethacrylate": Family(
        "radical polymerisation of a methacrylic monomer",
        "amorphous, transparent, weather-resistant acrylics, harder than the matching acrylates",
        "optical glazing, lenses, coatings and dental materials",
    ),
    "polyacrylate": Family(
        "radical polymerisation of an acrylic monomer",
        "amorphous, clear acrylics, softer than the matching methacrylates",
        "adhesives, paints, binders and coatings",
    ),
    "polycyanoacrylate": Family(
        "anionic polymerisation of a cyanoacrylate, which moisture starts",
        "polar and strongly adhesive, and depolymerise when hot",
        "instant glues, tissue adhesives and drug carriers",
    ),
    "polyacrylamide": Family(
        "radical polymerisation of an acrylamide",
        "polar and glassy when dry, and water-soluble or thermoresponsive if their substituents are small",
        "hydrogels, flocculants, thickeners and drug delivery",
    ),
    "polyacrylonitrile": Family(
        _RADICAL,
        "stiff, solvent-resistant and good gas barriers",
        "textile fibres, carbon fibre precursors and barrier resins",
    ),
    "fluoropolymer": Family(
        "radical polymerisation of a fluorinated olefin",
        "chemically inert, non-stick, weatherproof and hard to burn, with low friction",
        "non-stick coatings, seals, chemical linings and wire insulation",
    ),
    "poly(vinyl halide)": Family(
        _RADICAL,
        "dense, flame-retardant and chemically resistant, but prone to lose acid when hot",
        "pipes, window profiles, flooring and barrier film",
    ),
    "poly(vinyl ester)": Family(
        _RADICAL,
        "amorphous, film-forming and easily hydrolysed",
        "glues, emulsion paints and binders",
    ),
    "poly(vinyl alcohol)": Family(
        "hydrolysis of a poly(vinyl ester)",
        "hydrophilic, film-forming and good oxygen barriers when dry",
        "soluble films, barrier packaging, sizing and hydrogels",
    ),
    "poly(vinyl ether)": Family(
        "cationic polymerisation of a vinyl ether, or acetalisation of poly(vinyl alcohol)",
        "amorphous, adhesive and soluble in many solvents",
        "adhesives, interlayers, lacquers and lubricants",
    ),
    "vinyl polymer": Family(
        "chain-growth polymerisation of a carbon-carbon double bond",
        "governed in stiffness, polarity and solubility by their side groups",
        "functional coatings, binders and speciality resins",
    ),
    "polyarylene": Family(
        "coupling of aromatic monomers or vapour deposition",
        "chemically resistant, thermally stable and good dielectrics",
        "conformal coatings, moisture barriers and membranes",
    ),
    "conjugated polymer": Family(
        "metal-catalysed coupling or oxidative polymerisation",
        "coloured organic semiconductors with a narrow band gap, electrically conducting when doped",
        "light-emitting diodes, solar cells, transistors and sensors",
    ),
    "polythiophene": Family(
        "oxidative polymerisation or cross-coupling of thiophenes",
        "conjugated organic semiconductors that absorb visible light and conduct electricity when doped",
        "organic solar cells, transistors, electrodes and electrochromic devices",
    ),
    "polyimide": Family(
        _DIANHYDRIDE,
        "tough, thermally stable and easier to process than wholly aromatic polyimides",
        "insulating films, adhesives and display coatings",
    ),
    "aromatic polyimide": Family(
        _DIANHYDRIDE,
        "highly heat-resistant, strong and insulating, with a very high glass transition",
        "flexible electronics, aerospace films and heat-resistant coatings",
    ),
    "polybenzazole": Family(
        "cyclising polycondensation in polyphosphoric acid",
        "exceptionally heat-resistant, flame-resistant and stiff",
        "high-strength fibres, protective clothing and high-temperature fuel cell membranes",
    ),
    "polyamide": Family(
        "polycondensation of amines with carboxylic acids",
        "stiff, strong and more heat-resistant than aliphatic nylons",
        "engineering mouldings, automotive parts and barrier packaging",
    ),
    "aliphatic polyamide": Family(
        "polycondensation of amines with acids, or by ring opening",
        "tough, semicrystalline, wear-resistant nylons that absorb moisture",
        "textile fibres, ropes, gears and engineering plastics",
    ),
    "aromatic polyamide": Family(
        "solution polycondensation of aromatic diamines with diacid chlorides",
        "heat-resistant, flame-resistant aramids of very high strength and modulus",
        "high-strength fibres, ballistic armour, composites and membranes",
    ),
    "polyester": Family(
        "melt polycondensation of a diol with a diacid or its ester",
        "strong, dimensionally stable thermoplastics that often crystallise",
        "bottles, textile fibres, packaging film and engineering mouldings",
    ),
    "aliphatic polyester": Family(
        "ring-opening polymerisation or polycondensation",
        "biodegradable and biocompatible, since their ester bonds hydrolyse",
        "compostable packaging, resorbable sutures, implants and drug delivery",
    ),
    "aromatic polyester": Family(
        "polycondensation of phenols with aromatic acids",
        "heat-resistant, stiff polyarylates whose straight chains are liquid crystalline",
        "precision mouldings, connectors and high-modulus fibres",
    ),
    "polycarbonate": Family(
        "reacting a diol or bisphenol with phosgene or diphenyl carbonate",
        "amorphous, transparent and tough, with high impact resistance",
        "safety glazing, optical discs, lenses and housings",
    ),
    "aliphatic polycarbonate": Family(
        "polycondensation or ring-opening polymerisation",
        "biodegradable, clear and of modest thermal stability",
        "resorbable implants, binders and polymer electrolytes",
    ),
    "polyurethane": Family(
        f"{_DIISOCYANATE} diol or dithiol",
        "tough and abrasion-resistant, and elastic where they have long soft segments",
        "coatings, adhesives, and the hard segments of elastomers and foams",
    ),
    "polyoxazolidinone": Family(
        f"{_DIISOCYANATE} diepoxide",
        "amorphous, rigid and more heat-resistant than polyurethanes",
        "electrical insulation, rigid foams and adhesives",
    ),
    "polyurea": Family(
        f"{_DIISOCYANATE} diamine",
        "tough, high-melting and poorly soluble",
        "protective coatings, linings and dielectric films",
    ),
    "polythiourea": Family(
        "polyaddition of a diisothiocyanate and a diamine",
        "amorphous and polar, with a high dielectric constant",
        "capacitor dielectrics, self-healing materials and metal adsorbents",
    ),
    "polyanhydride": Family(
        "melt polycondensation of activated diacids",
        "biodegradable, eroding from the surface as they hydrolyse",
        "controlled drug release and resorbable implants",
    ),
    "polythioester": Family(
        "ring opening of thiolactones or polycondensation of dithiols",
        "degradable, chemically recyclable and often crystalline",
        "recyclable plastics and optical materials",
    ),
    "polysulfone": Family(
        "oxidising a polysulfide or copolymerising an olefin with sulfur dioxide",
        "polar and stiff, though some depolymerise under heat or radiation",
        "resists, barrier films and dielectrics",
    ),
    "aromatic polysulfone": Family(
        _DISPLACEMENT,
        "amorphous, tough, heat-resistant engineering thermoplastics that withstand steam",
        "filtration membranes, sterilisable medical devices and plumbing",
    ),
    "polyketone": Family(
        "copolymerising olefins with carbon monoxide, or by acylation",
        "tough, chemically resistant and sensitive to ultraviolet light",
        "fuel barriers, gears and technical fibres",
    ),
    "aromatic polyketone": Family(
        _DISPLACEMENT,
        "high-performance thermoplastics that resist heat, wear and chemicals",
        "aerospace composites, bearings and medical implants",
    ),
    "polyether": Family(
        "ring opening of epoxides or Williamson ether synthesis",
        "tough, adhesive and resistant to hydrolysis",
        "coatings, adhesives and resins",
    ),
    "aliphatic polyether": Family(
        "ring-opening polymerisation of a cyclic ether",
        "soft, with a low glass transition, and able to dissolve lithium salts",
        "solid battery electrolytes, surfactants, lubricants and soft segments",
    ),
    "aromatic polyether": Family(
        "oxidative coupling of phenols or nucleophilic aromatic substitution",
        "heat-resistant and dimensionally stable, with low dielectric loss",
        "engineering blends, circuit boards and separation membranes",
    ),
    "polyacetal": Family(
        "polymerising an aldehyde or a cyclic acetal",
        "crystalline, wear-resistant and cleaved by acid",
        "gears, bearings and precision parts",
    ),
    "polysulfide": Family(
        "thiol-ene addition, ring opening or condensation with sodium sulfide",
        "solvent-resistant and easily oxidised",
        "sealants and optical resins",
    ),
    "aromatic polysulfide": Family(
        "condensing an aromatic dihalide with a sulfide",
        "heat-resistant, chemically resistant and inherently flame-retardant",
        "automotive and electrical mouldings and filter fabrics",
    ),
    "polysiloxane": Family(
        "ring opening of cyclic siloxanes or hydrolysis of chlorosilanes",
        "flexible, water-repellent, gas-permeable silicones with a very low glass transition",
        "silicone rubber, sealants, lubricants and medical devices",
    ),
    "organosilicon polymer": Family(
        "Wurtz coupling, hydrosilylation or ring opening",
        "hydrophobic and soluble, leaving a ceramic residue when fired",
        "ceramic precursors, photoresists and membranes",
    ),
    "polyphosphazene": Family(
        "substituting the chlorine atoms of poly(dichlorophosphazene)",
        "flexible, flame-retardant inorganic polymers",
        "speciality elastomers, electrolytes and biomaterials",
    ),
    "polyphosphoester": Family(
        "ring opening of cyclic phosphates or polycondensation",
        "flame-retardant and degradable by hydrolysis",
        "flame retardants and drug delivery",
    ),
    "aromatic polyphosphoester": Family(
        "polycondensation of a bisphenol with a phosphorus dichloride",
        "amorphous and flame-retardant",
        "flame retardants and optical resins",
    ),
    "polysaccharide": Family(
        "biosynthesis in living things, sometimes with later chemical modification",
        "renewable, bio-based and biodegradable, and decompose before they flow",
        "paper, fibres, films, food thickeners and wound dressings",
    ),
    "polyamine": Family(
        "ring opening of aziridines or oxazolines, or alkylation of amines",
        "basic, and able to bind acids and metal ions",
        "carbon dioxide capture, gene delivery and water treatment",
    ),
    "ionene": Family(
        "quaternising a diamine or diazole with a dihalide",
        "permanently charged cationic polyelectrolytes, whose solubility depends on the counter-ion",
        "antimicrobials, flocculants and anion-exchange membranes",
    ),
    "polyimine": Family(
        "condensing a dialdehyde with a diamine",
        "cleaved by acid and able to exchange their bonds",
        "recyclable and self-healing materials",
    ),
    "heterochain polymer": Family(
        "step-growth or ring-opening polymerisation",
        "more polar or polarisable than hydrocarbon chains",
        "speciality films, coatings and research materials",
    ),
}
