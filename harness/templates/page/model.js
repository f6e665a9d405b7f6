// What Gavel has worked out. The page works out only the gain of one case, and counts wins and losses.

/**
 * @typedef {Record<string, (number | null)[]>} Columns
 * @typedef {object} Run
 * @property {string} label
 * @property {string | null} word
 * @property {string} relative
 * @property {string} total
 * @property {number} failed
 * @property {string} wall
 * @property {string} remarks
 * @property {string[]} results For each case a score, a verdict, or nothing.
 * @property {number[]} shares For each case, the score in percent of the best.
 * @property {Columns} data
 * @typedef {object} Comparison
 * @property {string} old
 * @property {string} new
 * @property {string} conclusion
 * @property {string} verdict
 * @property {string} gain
 * @property {string} tally
 * @property {string[]} warnings
 * @typedef {object} Overview
 * @property {string} problem
 * @property {string} subtitle
 * @property {"max" | "min"} goal
 * @property {"relative" | "sum" | "rank"} ranking
 * @property {{ name: string, word: string, best: string | null }[]} cases
 * @property {Columns} fields
 * @property {Run[]} runs
 * @property {Comparison[]} comparisons
 * @property {[string | null, string | null]} compared
 * @property {string | null} latest
 * @property {string} rerun
 * @property {string} compare
 * @property {string | null} why_no_pictures
 * @property {Tuning | null} tuning
 * @typedef {{ before: Run, now: Run }} Pair
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Text goes in as text, so nothing of the user's is ever read as HTML.
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function element(tag, children = [], className = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {Overview} */
const overview = JSON.parse(byId("overview").textContent);
const positions = overview.cases.map((_, at) => at);

/** @param {string | null} label */
function runCalled(label) {
  return overview.runs.find((run) => run.label === label);
}

/** The pair, the sorting and the open case are in the address, so that a reload and Back both work. */
function place() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * Setting `location.hash` would scroll to the top when it becomes empty.
 * @param {Record<string, string | null>} changes
 * @param {"pushState" | "replaceState"} how
 */
function changePlace(changes, how) {
  const next = place();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) next.delete(key);
    else next.set(key, value);
  }
  history[how]({ added: how === "pushState" ? Object.keys(changes) : [] }, "", `#${next}`);
  showPlace();
}

/**
 * @param {string} key
 * @param {string} value
 */
function goTo(key, value) {
  changePlace({ [key]: value }, "pushState");
}

/** Takes back the step that opened the case, so that Back does not open it again. */
function leaveCase() {
  if (history.state?.added.includes("case")) history.back();
  else changePlace({ case: null }, "replaceState");
}

/**
 * False where the case failed or was not judged.
 * @param {Run} run
 * @param {number} at
 */
function hasScore(run, at) {
  return !isNaN(parseFloat(run.results[at]));
}

/**
 * @param {Pair} pair
 * @param {number} at
 */
function bothJudged({ before, now }, at) {
  return before.results[at] !== "" && now.results[at] !== "";
}

/** @param {Pair} pair */
function tallyOf(pair) {
  const signs = positions.filter((at) => bothJudged(pair, at)).map((at) => Math.sign(relativeGain(pair, at)));
  const [wins, ties, losses] = [1, 0, -1].map((sign) => signs.filter((it) => it === sign).length);
  return `${wins} win${wins === 1 ? "" : "s"}, ${ties} tie${ties === 1 ? "" : "s"}, ${losses} loss${losses === 1 ? "" : "es"}`;
}

/** @param {string} number */
function decimalPlaces(number) {
  const [digits, exponent = "0"] = number.split("e");
  return Math.max(0, (digits.split(".")[1] ?? "").length - Number(exponent));
}

/**
 * Positive if the new run is better. A failure loses all of the other run's score.
 * @param {Pair} pair
 * @param {number} at
 */
function pointsGained({ before, now }, at) {
  const [old, fresh] = [before.results[at], now.results[at]];
  if (!hasScore(before, at)) return hasScore(now, at) ? Math.abs(Number(fresh)) : 0;
  if (!hasScore(now, at)) return -Math.abs(Number(old));
  // Large integers lose their last digits as numbers.
  const areIntegers = /^-?\d+$/.test(old) && /^-?\d+$/.test(fresh);
  // The difference of two decimal fractions has no more places than they have.
  const places = Math.min(100, Math.max(decimalPlaces(old), decimalPlaces(fresh)));
  const rise = Number(areIntegers ? BigInt(fresh) - BigInt(old) : (Number(fresh) - Number(old)).toFixed(places));
  return overview.goal === "max" ? rise : 0 - rise;
}

/**
 * In percent of the better score.
 * @param {Pair} pair
 * @param {number} at
 */
function relativeGain(pair, at) {
  const passes = [pair.before, pair.now].map((run) => Number(hasScore(run, at)));
  if (passes[0] + passes[1] < 2) return 100 * (passes[1] - passes[0]);
  const [old, fresh] = [pair.before, pair.now].map((run) => Number(run.results[at]));
  const points = pointsGained(pair, at);
  return old * fresh > 0 ? (100 * points) / Math.max(Math.abs(old), Math.abs(fresh)) : 100 * Math.sign(points);
}

/** How the gain of one case is measured and shown: in points where the contest ranks by the sum. */
const caseGain =
  overview.ranking === "sum"
    ? { name: "points gained", unit: "", of: pointsGained, text: points }
    : { name: "relative gain", unit: "%", of: relativeGain, text: percent };

/** @param {number} gain */
function percent(gain) {
  const digits = gain === 0 ? 2 : Math.min(8, Math.max(2, Math.ceil(-Math.log10(Math.abs(gain)))));
  return `${gain < 0 ? "" : "+"}${gain.toFixed(digits)}%`;
}

/** @param {number} gain */
function points(gain) {
  return `${gain < 0 ? "" : "+"}${Number(gain.toPrecision(15))}`;
}

/** @param {number} gain */
function gainClass(gain) {
  return ["loss", "muted", "win"][Math.sign(gain) + 1];
}
