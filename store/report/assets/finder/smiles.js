// Reading a SMILES as atoms and bonds. Stereo marks are passed over.

const SMILES_TOKEN = /\[[^\]]*\]|Cl|Br|[BCNOPSFIbcnops*]|%\d\d|%\(\d+\)|[\d().\-=#$:/\\]/gy;
const BRACKET_ATOM =
  /^\[(\d*)(\*|[A-Z][a-z]?|se|as|te|si|[bcnops])(?:@(?:@|[A-Z]{2}\d+)?)?(H\d?)?([+-]\d+|\+*|-*)(?::\d+)?\]$/;
const BOND_ORDERS = { "-": 1, "/": 1, "\\": 1, ":": 1, "=": 2, "#": 3, $: 4 };
const VALENCES = { B: [3], C: [4], N: [3, 5], O: [2], P: [3, 5], S: [2, 4, 6], F: [1], Cl: [1], Br: [1], I: [1, 3, 5] };

// `hydrogens` is null until the bonds are known.
function readAtom(token) {
  const parts = token[0] === "[" ? BRACKET_ATOM.exec(token) : [token, "", token];
  if (!parts) return null;
  const [, isotope, letters, hydrogens, charge = ""] = parts;
  const symbol = letters[0].toUpperCase() + letters.slice(1);
  return {
    symbol,
    aromatic: symbol !== letters,
    isotope: symbol === "*" ? "" : isotope,
    bonded: [],
    valence: 0,
    hydrogens: token[0] !== "[" ? null : hydrogens ? Number(hydrogens[1] ?? 1) : 0,
    charge: /\d/.test(charge) ? Number(charge) : charge.length * (charge[0] === "-" ? -1 : 1),
  };
}

// An aromatic atom spends one bond on its ring's double bonds, unless it has none to spend.
function impliedHydrogens({ symbol, aromatic, valence }) {
  const valences = VALENCES[symbol] ?? [0];
  if (aromatic) return Math.max(0, valences[0] - valence - 1);
  return (valences.find((each) => each >= valence) ?? valence) - valence;
}

// The atoms, each with its hydrogens and the atoms that it is `bonded` to. Null if the text is no SMILES.
function readSmiles(text) {
  const tokens = text.match(SMILES_TOKEN) ?? [];
  if (tokens.join("") !== text) return null;
  const [atoms, branches, openRings] = [[], [], new Map()];
  let [last, order] = [null, 0];
  const join = (one, other, bondOrder) =>
    [
      [one, other],
      [other, one],
    ].forEach(([from, to]) => {
      from.bonded.push(to);
      from.valence += bondOrder || 1;
    });
  for (const token of tokens) {
    if (/^[[A-Za-z*]/.test(token)) {
      const atom = readAtom(token);
      if (!atom) return null;
      if (last) join(last, atom, order);
      atoms.push((last = atom));
    } else if (!last) return null;
    else if (token === "(") branches.push(last);
    else if (token === ")") {
      if (!(last = branches.pop())) return null;
    } else if (token === ".") last = null;
    else if (!(token in BOND_ORDERS)) {
      const number = Number(token.replace(/\D/g, ""));
      const opened = openRings.get(number);
      if (opened && (opened.atom === last || opened.atom.bonded.includes(last))) return null;
      if (opened) join(opened.atom, last, order || opened.order);
      if (!openRings.delete(number)) openRings.set(number, { atom: last, order });
    }
    order = BOND_ORDERS[token] ?? 0;
  }
  if (!atoms.length || branches.length || openRings.size || order) return null;
  for (const atom of atoms) atom.hydrogens ??= impliedHydrogens(atom);
  return withoutHydrogenAtoms(atoms);
}

function withoutHydrogenAtoms(atoms) {
  const isPlainHydrogen = (atom) => atom.symbol === "H" && !atom.isotope && atom.bonded.length === 1;
  for (const atom of atoms) {
    atom.hydrogens += atom.bonded.filter(isPlainHydrogen).length;
    atom.heavy = atom.bonded.filter((other) => !isPlainHydrogen(other));
  }
  return atoms.filter((atom) => !isPlainHydrogen(atom)).map((atom) => Object.assign(atom, { bonded: atom.heavy }));
}
