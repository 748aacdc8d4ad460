// Colours for groups and for numbers.

const ACCENT = "#1763a6";
const OUTSIDE = "#c2500a";
const NO_VALUE = "#aeb6c0";
const FILTERED_OUT = "#e3e7eb";
const PALETTE = [
  ACCENT,
  "#d9700e",
  "#1f8a4c",
  "#cc2f3c",
  "#7f54b8",
  "#1197a8",
  "#8a5a44",
  "#d45aa5",
  "#86860f",
  "#1b2a55",
  "#5b9bd5",
  "#5f7470",
];

// From dark violet through teal to amber. It lightens steadily, and its light end still shows on white.
const RAMP = [
  [53, 16, 92],
  [58, 78, 150],
  [28, 136, 148],
  [82, 178, 96],
  [232, 190, 24],
];

function rampColour(share) {
  const place = Math.min(Math.max(share, 0), 1) * (RAMP.length - 1);
  const step = Math.min(Math.floor(place), RAMP.length - 2);
  return `rgb(${RAMP[step].map((from, part) => Math.round(from + (RAMP[step + 1][part] - from) * (place - step)))})`;
}
