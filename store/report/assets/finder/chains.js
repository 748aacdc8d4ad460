// Whether two repeat units make the same chain, however each is cut, repeated or spelled.
//
// Joining a unit's ends gives a graph in which each atom has the surroundings that it has in the endless chain. Colour
// refinement (Weisfeiler and Leman) then sorts atoms by those surroundings, and equal chains have each sort in equal
// proportions. Hydrogen counts stand in for bond orders, so Kekulé, aromatic and resonance forms agree. Refinement
// cannot count round a ring, so each bond carries the size of its smallest one.

const greatestDivisor = (one, other) => (other ? greatestDivisor(other, one % other) : one);

// A text that is the same for lists that hold the same items in the same proportions.
function proportions(items) {
  const sizes = new Map();
  for (const item of items) sizes.set(item, (sizes.get(item) ?? 0) + 1);
  const divisor = [...sizes.values()].reduce(greatestDivisor, 0);
  return [...sizes]
    .map(([item, size]) => `${item}×${size / divisor}`)
    .sort()
    .join();
}

// The chain of a unit, or null if the text is not one. Chains with other `composition`s are never the same.
function readChain(text) {
  const all = text.split(".").filter((part) => part.includes("*")).length === 1 ? readSmiles(text) : null;
  const ends = all?.filter((atom) => atom.symbol === "*") ?? [];
  if (ends.length < 2 || ends.some((end) => end.bonded.length !== 1 || ends.includes(end.bonded[0]))) return null;
  if (ends.length === 2 && ends[0].valence !== ends[1].valence) return null;
  const joined = ends.length === 2 ? ends : [];
  const atoms = all.filter((atom) => !joined.includes(atom));
  const labels = atoms.map((atom) => `${atom.isotope}${atom.symbol}H${atom.hydrogens}-${atom.bonded.length}`);
  const charge = atoms.reduce((sum, atom) => sum + atom.charge, 0) / atoms.length;
  return { atoms, joined, labels, composition: `${proportions(labels)} ${charge}` };
}

// The size of the smallest ring through a bond, or 0.
function ringSize(from, to) {
  const steps = new Map([[from, 1]]);
  for (const [atom, step] of steps) {
    for (const next of atom.bonded) {
      if (next === to && atom !== from) return step + 1;
      if (next !== to && !steps.has(next)) steps.set(next, step + 1);
    }
  }
  return 0;
}

// For each atom, the position of each neighbour along the endless chain, and the size of that bond's ring.
function linksOf({ atoms, joined }) {
  const places = new Map(atoms.map((atom, place) => [atom, place]));
  joined.forEach((end, side) => places.set(end, places.get(joined[1 - side].bonded[0])));
  return atoms.map((atom) => atom.bonded.map((other) => [places.get(other), ringSize(atom, other)]));
}

function sameChain(one, other) {
  if (one.composition !== other.composition) return false;
  const links = [one, other].map((chain) => (chain.links ??= linksOf(chain)));
  let colours = [one.labels, other.labels];
  for (let sorts = 0; ;) {
    const numbers = new Map();
    const numberOf = (text) => numbers.get(text) ?? numbers.set(text, numbers.size).get(text);
    colours = colours.map((own, side) =>
      links[side].map((near, place) =>
        numberOf(`${own[place]}:${near.map(([next, ring]) => `${own[next]}/${ring}`).sort()}`),
      ),
    );
    if (proportions(colours[0]) !== proportions(colours[1])) return false;
    if (numbers.size === sorts) return true;
    sorts = numbers.size;
  }
}
