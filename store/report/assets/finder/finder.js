// The finder's box and its list of matches.

const MOST_MATCHES = 30;

function showMatches() {
  const typed = byId("find").value;
  const { matches, account } = typed.trim() ? findPolymers(typed) : { matches: [] };
  const item = ({ row, reason }) =>
    element(
      "li",
      button("button.match", [element("span.name", polymers.title[row]), element("span.why", reason)], () =>
        select(row),
      ),
    );
  const found = matches.length > MOST_MATCHES ? `${MOST_MATCHES} of ${count(matches.length)} are listed. ` : "";
  fill(
    byId("matches"),
    account && note(account),
    matches.length > 0 && element("ul", matches.slice(0, MOST_MATCHES).map(item)),
    matches.length > 1 &&
      note(
        found,
        button("button.link", `Filter to these ${count(matches.length)}`, () => keepOnly(matches, shorten(typed, 40))),
      ),
  );
  if (typed.trim()) select(matches[0]?.sure ? matches[0].row : null);
}

function startFinder() {
  byId("find").oninput = showMatches;
  byId("finder").onkeydown = (event) => {
    const stops = [byId("find"), ...byId("matches").querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === stops[0]) stops[1]?.click();
    else return;
    event.preventDefault();
  };
}
