// Which polymers a typed text means, and why. Names ignore letter case. SMILES never do.

const LONGEST_TEXT = 5000;
const OTHER_ENDS = /\[(?:Th|Lr|Ce|Cu|Au|R\d?|X)\]/g;
const STEREO = "the same atoms and bonds; stereochemistry is not compared";
const GREEK = { α: "alpha", β: "beta", γ: "gamma", ε: "epsilon", ω: "omega", sulph: "sulf" };

const foldName = (name) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[αβγεω]|sulph/g, (letters) => GREEK[letters])
    .replace(/[^\p{L}\p{N}]+/gu, "");
const unitsIn = (line) => line.split(/\s+/).filter((word) => word.includes("*"));

function remembered(compute) {
  const results = new Map();
  return (key) => (results.has(key) ? results : results.set(key, compute(key))).get(key);
}

const folded = remembered(foldName);
const chainOf = remembered(readChain);
const mainNames = (row) => polymers.names[row].slice(0, 1);
const otherNames = (row) => polymers.names[row].slice(1);
const libraryNames = (row) => polymers.library[row];

// Each claim is a reason with a test of a row, the strongest first. A polymer that only `resembles` is not opened.
function nameClaims(text) {
  const [lower, letters] = [text.toLowerCase(), foldName(text)];
  const called = (names, test) => (row) => names(row).some(test);
  const same = (name) => name.toLowerCase() === lower;
  const alike = (name) => letters && folded(name) === letters;
  const claims = [
    ["its name", called(mainNames, (name) => name === text)],
    ["its name", called(mainNames, same)],
    ["another name for it", called(otherNames, same)],
    ["its id", (row) => polymers.id[row] === lower],
  ];
  if (text.includes("*")) return claims;
  const holds = (name) => name.toLowerCase().includes(lower) || (letters.length > 3 && folded(name).includes(letters));
  const inWords = (row) => [polymers.title[row].replace(/\S*\*\S*/g, "")];
  return [
    ...claims,
    ["its name", called(mainNames, alike)],
    ["another name for it", called(otherNames, alike)],
    ["its name in the model-compiled library", called(libraryNames, alike)],
    ["part of its name", called(mainNames, holds), "resembles"],
    ["part of another name for it", called(otherNames, holds), "resembles"],
    [
      "part of a name in the model-compiled library",
      called((row) => [...libraryNames(row), ...inWords(row)], holds),
      "resembles",
    ],
    ["the start of its id", (row) => lower.length > 5 && polymers.id[row].startsWith(lower), "resembles"],
  ];
}

function structureClaims(text, chains) {
  const spelled = (row) => [polymers.smiles[row], ...polymers.spellings[row]];
  const claims = [["spelled so in the store or its files", (row) => spelled(row).includes(text)]];
  if (!chains.length || chains.includes(null)) return claims;
  const isSingle = (row) => polymers.kind[row] === "homopolymer";
  const has = (row, chain) =>
    spelled(row)
      .flatMap(unitsIn)
      .some((unit) => chainOf(unit) && sameChain(chain, chainOf(unit)));
  const holdsAll = (row) => !isSingle(row) && chains.every((chain) => has(row, chain));
  if (/\s/.test(text)) return [...claims, ["has the units; shares and kind are not compared", holdsAll, "resembles"]];
  const marked = (row) => /[@/\\]/.test(text + polymers.smiles[row]);
  const plainBoth = (row) => isSingle(row) && !marked(row) && has(row, chains[0]);
  return [
    ...claims,
    ["the same chain", plainBoth],
    [STEREO, (row) => isSingle(row) && marked(row) && has(row, chains[0]), "resembles"],
    ["has this unit", holdsAll, "resembles"],
  ];
}

// `matches` are {row, reason, sure}, the best first. `account` says what was looked for, if nothing is sure.
function findPolymers(typed) {
  const text = typed.trim();
  if (text.length > LONGEST_TEXT) return { matches: [], account: `That is over ${count(LONGEST_TEXT)} characters.` };
  const starred = text.includes("*") ? text : text.replace(OTHER_ENDS, "*");
  const chains = unitsIn(starred).map(readChain);
  const claims = [...structureClaims(starred, chains), ...nameClaims(text)];
  claims.sort(([, , one], [, , other]) => Boolean(one) - Boolean(other));
  const found = new Map();
  for (const [reason, test, resembles] of claims) {
    for (const row of allRows) if (!found.has(row) && test(row)) found.set(row, { row, reason, sure: !resembles });
  }
  const matches = [...found.values()];
  return { matches, account: matches[0]?.sure ? "" : accountOf(starred, chains, matches[0]) };
}

function accountOf(text, chains, resembling) {
  const here = isSample
    ? `of the ${count(allRows.length)} on this page, a sample of ${count(report.total)},`
    : "on this page";
  if (chains.includes(null)) {
    return (
      "This page cannot read that as repeat units, and no polymer on it was spelled so. It reads SMILES with * at " +
      "both ends, and units joined by “ + ”. For other notations, run: unipoly-store show"
    );
  }
  if (!chains.length) {
    const hint = resembling ? "" : " To find a structure, mark its ends with *.";
    return `No polymer ${here} has exactly that name or id.${hint}`;
  }
  const isLine = /\s/.test(text);
  if (resembling && (isLine || resembling.reason === STEREO)) {
    return `No polymer ${here} is written exactly so. It may be one of these.`;
  }
  return (
    `No polymer ${here} ${isLine ? "mixes those units" : "has that chain"}, in any cut or spelling. ` +
    "Tautomers and other drawings of a salt are not matched here. " +
    "For those and the nearest polymers, run: unipoly-store search --smiles"
  );
}
