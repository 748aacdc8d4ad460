"""Draw repeat units as chemists do: in brackets, with the chain running from left to right."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D
from rdkit.Geometry import Point2D, Point3D

from unipoly.chem.chain import Chain
from unipoly.chem.notations.registry import read_polymer
from unipoly.records import has_several_units

CELL = (300, 190)  # Width and height of one structure, in pixels.
_LINE = 1.2
_END_BOND = 2.0  # In RDKit's drawing units, where a bond is 1.5: room for a bracket beside an atom's label.
_CROWDED = 1.1
_BRACKET = 0.75  # Half a bracket's height.
_GAP = 2.5  # Between the units of a copolymer.
_ROOM_FOR_LABELS = 0.11  # RDKit leaves none for those of brackets.
_SVG = "{http://www.w3.org/2000/svg}"


class Mark(NamedTuple):
    """A group to colour. Its atoms are numbered as in ``Chain.oligomer(1)``."""

    atoms: frozenset[int]
    colour: tuple[float, ...]
    note: str


def _zigzag(mol: Chem.Mol, ends: Sequence[int]) -> dict[int, Point2D]:
    """Level zigzag positions for a main chain of single bonds and no rings. Other chains are left to RDKit."""
    path = Chem.GetShortestPath(mol, ends[0], ends[-1])
    bonds = [mol.GetBondBetweenAtoms(*pair) for pair in itertools.pairwise(path)]
    if len(ends) > 2 or any(bond.IsInRing() or bond.GetBondType() != Chem.BondType.SINGLE for bond in bonds):
        return {}
    return {index: Point2D(1.3 * step, 0.75 * (step % 2)) for step, index in enumerate(path)}


def _straighten(mol: Chem.Mol, ends: Sequence[int], points: np.ndarray) -> None:
    """Mirror the rest of the chain about each free bond where that moves the ends apart and crowds no atom."""
    first, last = ends[0], ends[-1]
    steps = Chem.GetDistanceMatrix(mol)
    for before, after in itertools.pairwise(Chem.GetShortestPath(mol, first, last)):
        bond = mol.GetBondBetweenAtoms(before, after)
        if bond.IsInRing() or bond.GetBondType() != Chem.BondType.SINGLE:
            continue
        axis = points[after] - points[before]
        mirrored = points[before] + ((points - points[before]) / axis).conj() * axis
        if abs(mirrored[last] - points[first]) > abs(points[last] - points[first]) + 0.01:
            rest, start = steps[after] < steps[before], steps[before] < steps[after]
            if np.abs(mirrored[rest, None] - points[start]).min() > _CROWDED:
                points[rest] = mirrored[rest]


def _lay_out(mol: Chem.Mol, ends: Sequence[int]) -> np.ndarray:
    """Give the molecule coordinates, turned so that its ends lie level, and return them as [atoms, 3]."""
    zigzag = _zigzag(mol, ends)
    rdDepictor.Compute2DCoords(mol, canonOrient=False, coordMap=zigzag, useRingTemplates=True)
    positions = mol.GetConformer().GetPositions()
    points = positions[:, 0] + 1j * positions[:, 1]
    _straighten(mol, ends, points)
    for end in ends:
        inner = points[mol.GetAtomWithIdx(end).GetNeighbors()[0].GetIdx()]
        points[end] = inner + (points[end] - inner) * _END_BOND / abs(points[end] - inner)
    if not zigzag or abs(points[ends[-1]].imag - points[ends[0]].imag) > _END_BOND:
        points *= np.exp(-1j * np.angle(points[ends[-1]] - points[ends[0]]))
    chain, *ions = (list(part) for part in sorted(Chem.GetMolFrags(mol), key=lambda part: ends[0] not in part))
    if points[chain].imag.mean() > points[list(ends)].imag.mean():
        points = points.conj()  # Side groups hang below the chain.
    corner = complex(points[chain].real.max(), points[chain].imag.min())
    for ion in ions:
        points[ion] += corner + _END_BOND - complex(points[ion].real.min(), points[ion].imag.min())
        corner = complex(points[ion].real.max(), corner.imag)
    positions[:, 0], positions[:, 1] = points.real, points.imag
    mol.GetConformer().SetPositions(positions)
    return positions


def _add_brackets(mol: Chem.Mol, ends: Sequence[int], positions: np.ndarray, label: str) -> None:
    """Mark the unit as a structural repeating unit, with a bracket across each end bond."""
    unit = Chem.CreateMolSubstanceGroup(mol, "SRU")
    unit.SetProp("LABEL", label)
    unit.SetAtoms([index for index in range(mol.GetNumAtoms()) if index not in ends])
    for end in ends:
        bond = mol.GetAtomWithIdx(end).GetBonds()[0]
        along = (positions[end] - positions[bond.GetOtherAtomIdx(end)]) / _END_BOND
        upright = abs(along[0]) > 0.45
        half = _BRACKET * np.array([0.0, 1.0, 0.0] if upright else [-along[1], along[0], 0.0])
        centre = positions[end] - 0.4 * _END_BOND * along
        unit.AddBondWithIdx(bond.GetIdx())
        unit.AddBracket([Point3D(*(centre - half)), Point3D(*(centre + half)), Point3D(0, 0, 0)])


def bracketed(smiles: str) -> Chem.Mol:
    """A stored polymer, ready to draw. Several units stand side by side, each with its share beside its bracket."""
    if not has_several_units(smiles):
        return _unit(smiles, "n", np.zeros(3), double=True)
    polymer = read_polymer(smiles)
    by_mole = polymer.has_shares and polymer.basis == "mol"
    whole, corner, lowest = Chem.RWMol(), np.zeros(3), 0.0
    for place, each in enumerate(polymer.components):
        share = each.mole_fraction if by_mole else each.mass_fraction
        label = "n" if share is None else f"{100 * share:.3g} {polymer.basis}%"
        if place and place % max(2, round(len(polymer.components) ** 0.5)) == 0:
            corner = np.array([0.0, lowest - _GAP, 0.0])
        unit = _unit(each.counted if by_mole else each.smiles, label, corner, double=not by_mole)
        positions = unit.GetConformer().GetPositions()
        corner, lowest = np.array([positions[:, 0].max() + _GAP, corner[1], 0.0]), min(lowest, positions[:, 1].min())
        whole.InsertMol(unit)
    Chem.FastFindRings(whole)
    return whole


def _unit(smiles: str, label: str, corner: np.ndarray, double: bool) -> Chem.Mol:
    """One unit in brackets. With ``double``, a one-carbon unit is drawn twice, so that PTFE looks like PTFE."""
    chain = Chain(smiles)
    one_carbon = len(chain.path) == 1 and chain.mol.GetAtomWithIdx(chain.path[0]).GetSymbol() == "C"
    mol = Chem.Mol(chain.oligomer(2 if one_carbon and double else 1))
    ends = range(mol.GetNumAtoms() - len(chain.ends), mol.GetNumAtoms())
    positions = _lay_out(mol, ends)
    positions += corner - [positions[:, 0].min(), positions[:, 1].max(), 0.0]  # Its top left goes to the corner.
    mol.GetConformer().SetPositions(positions)
    mol = rdMolDraw2D.PrepareMolForDrawing(mol, addChiralHs=False)
    for end in ends:
        mol.GetAtomWithIdx(end).SetIsotope(0)
        mol.GetAtomWithIdx(end).SetProp("atomLabel", "")
    _add_brackets(mol, ends, positions, label)
    return mol


def _style(drawer: rdMolDraw2D.MolDraw2D, scale: int) -> rdMolDraw2D.MolDrawOptions:
    options = drawer.drawOptions()
    options.prepareMolsBeforeDrawing = False
    options.fixedBondLength = 20 * scale
    options.bondLineWidth = _LINE * scale
    options.minFontSize = 7 * scale
    options.annotationFontScale = 0.9
    options.singleColourBonds = True
    options.updateAtomPalette({9: (0, 0.5, 0.5), 16: (0.65, 0.5, 0), 17: (0, 0.55, 0)})
    return options


def _draw(drawer: rdMolDraw2D.MolDraw2D, smiles: str, scale: int = 1) -> rdMolDraw2D.MolDraw2D:
    options = _style(drawer, scale)
    if has_several_units(smiles):
        options.padding = _ROOM_FOR_LABELS
    drawer.DrawMolecule(bracketed(smiles))
    drawer.FinishDrawing()
    return drawer


def structure_png(smiles: str, scale: int = 1) -> bytes:
    """One repeat unit as a PNG of ``scale`` times ``CELL``."""
    return _draw(rdMolDraw2D.MolDraw2DCairo(CELL[0] * scale, CELL[1] * scale), smiles, scale).GetDrawingText()


def marked_png(smiles: str, label: str, marks: Sequence[Mark], size: tuple[int, int], scale: int) -> bytes:
    """One unit as it is written, with some groups coloured and numbered, as a PNG of ``scale`` times ``size``."""
    mol = _unit(smiles, label, np.zeros(3), double=False)
    colours = {atom: mark.colour for mark in marks for atom in mark.atoms}
    bonds: dict[int, tuple[float, ...]] = {}
    for mark in marks:
        mol.GetAtomWithIdx(min(mark.atoms, key=lambda at: mol.GetAtomWithIdx(at).GetDegree())).SetProp(
            "atomNote", mark.note
        )
        inner = (bond for bond in mol.GetBonds() if {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} <= mark.atoms)
        bonds |= {bond.GetIdx(): mark.colour for bond in inner}
    drawer = rdMolDraw2D.MolDraw2DCairo(size[0] * scale, size[1] * scale)
    options = _style(drawer, scale)
    options.fixedBondLength, options.maxFontSize, options.padding = 30 * scale, 20 * scale, _ROOM_FOR_LABELS
    options.annotationFontScale, options.highlightRadius = 0.8, 0.45
    options.useBWAtomPalette()
    drawer.DrawMolecule(mol, list(colours), list(bonds), colours, bonds)
    drawer.FinishDrawing()
    return drawer.GetDrawingText()


def structure_svg(smiles: str) -> str:
    """One repeat unit as an ``<svg>`` element of size ``CELL``.

    RDKit styles each stroke on its own. Merging them makes the element a tenth the size, so a page can hold thousands.
    """
    drawing = _draw(rdMolDraw2D.MolDraw2DSVG(*CELL, noFreetype=True), smiles).GetDrawingText()
    lines: list[str] = []
    wedges: list[str] = []
    labels = defaultdict(list)
    for element in ElementTree.fromstring(drawing):
        style = dict(rule.split(":") for rule in element.get("style", "").split(";") if rule)
        if element.tag == f"{_SVG}path":
            outline = re.sub(r" ?([MLZ]) ?", r"\1", element.attrib["d"])
            (lines if style["fill"] == "none" else wedges).append(outline)
        elif element.tag == f"{_SVG}text":
            text = escape(element.text or "").replace("-", "−")
            label = f'<text x="{element.get("x")}" y="{element.get("y")}">{text}</text>'
            labels[style["font-size"], style["fill"]].append(label)
    groups = (f'<g font-size="{size}" fill="{fill}">{"".join(texts)}</g>' for (size, fill), texts in labels.items())
    return (
        f'<svg xmlns="{_SVG[1:-1]}" width="{CELL[0]}" height="{CELL[1]}" viewBox="0 0 {CELL[0]} {CELL[1]}" '
        f'font-family="Arial,Helvetica,sans-serif"><path d="{"".join(wedges)}" fill="#000"/><path d="{"".join(lines)}" '
        f'fill="none" stroke="#000" stroke-width="{_LINE}" stroke-linecap="round"/>{"".join(groups)}</svg>'
    )
