// The ranking of the runs, and the comparison of the two that are chosen there.

/** @type {Record<string, string | undefined>} */
const CONCLUSION_CLASSES = { better: "win", worse: "loss", starved: "warning", "scorer-changed": "warning" };

/** @param {"old" | "new"} side */
function chosen(side) {
  return runCalled(place().get(side)) ?? runCalled(overview.compared[side === "old" ? 0 : 1]);
}

/**
 * @param {Run} run
 * @param {"old" | "new"} side
 */
function radioCell(run, side) {
  const radio = Object.assign(document.createElement("input"), { type: "radio", name: side, value: run.label });
  radio.ariaLabel = `${run.label} as the ${side} run`;
  radio.onchange = () => goTo(side, run.label);
  return element("td", [radio]);
}

/**
 * @param {Run} run
 * @param {number} at
 */
function runRow(run, at) {
  return element("tr", [
    radioCell(run, "old"),
    radioCell(run, "new"),
    element("td", [String(at + 1)], "muted"),
    element("td", [run.label], "text label"),
    element("td", [run.relative]),
    element("td", [run.total]),
    element("td", [String(run.failed)], run.failed > 0 ? "loss" : "muted"),
    element("td", [run.wall], "muted"),
    element("td", [run.remarks], "text muted remarks"),
  ]);
}

function showRuns() {
  const names = ["old", "new", "rank", "run", "relative", "total", "failed", "wall", "cases"];
  const headings = names.map((name) => element("th", [name], ["run", "cases"].includes(name) ? "text" : ""));
  const table = element("table", [element("thead", [element("tr", headings)]), element("tbody", overview.runs.map(runRow))]);
  byId("runs").replaceChildren(overview.runs.length > 0 ? table : "There are no runs yet.");
}

/**
 * @param {Pair} pair
 * @param {number} at
 * @returns {Dot["edge"]}
 */
function failureEdge({ before, now }, at) {
  if (!hasScore(now, at)) return "bottom";
  return hasScore(before, at) ? undefined : "top";
}

/**
 * What the new run printed, or else the old one, since a run that crashes may print nothing.
 * @param {Pair} pair
 * @returns {Columns}
 */
function dataOf({ before, now }) {
  const names = Object.keys({ ...before.data, ...now.data });
  return Object.fromEntries(names.map((name) => [name, positions.map((at) => now.data[name]?.[at] ?? before.data[name]?.[at] ?? null)]));
}

/** @param {Pair} pair */
function gainPlots(pair) {
  const figures = Object.entries({ ...overview.fields, ...dataOf(pair), ...overview.fields });
  if (figures.length < 2) figures.push(["the best score", overview.cases.map(({ best }) => (best ? Number(best) : null))]);
  const shared = positions.filter((at) => bothJudged(pair, at));
  return figures.flatMap(([field, values]) => {
    const dots = shared.flatMap((at) => {
      const [x, y, { name }] = [values[at], caseGain.of(pair, at), overview.cases[at]];
      const title = `${name}: ${caseGain.text(y)}, from ${pair.before.results[at]} to ${pair.now.results[at]}`;
      return x === null ? [] : [{ x, y, edge: failureEdge(pair, at), title, className: gainClass(y), open: () => goTo("case", name) }];
    });
    return dots.length > 0 ? [scatter({ name: `${caseGain.name} by ${field}`, unit: caseGain.unit }, dots)] : [];
  });
}

/** @param {Pair} pair */
function commandToCompare({ before, now }) {
  if (before.word === null || now.word === null) return `${overview.rerun} --against=${before.word ?? now.word}`;
  const looksLikeFlag = [before, now].some((run) => run.label.startsWith("-"));
  return `${overview.compare} ${looksLikeFlag ? "-- " : ""}${before.word} ${now.word}`;
}

/** @param {Pair} pair */
function showComparison(pair) {
  const [old, fresh] = [pair.before.label, pair.now.label];
  const worded = overview.comparisons.find((it) => it.old === old && it.new === fresh);
  const absence =
    old === fresh
      ? "Choose two different runs."
      : `There are too many runs to test each pair for noise here. Run “${commandToCompare(pair)}” for this conclusion.`;
  byId("pair").textContent = `${fresh} against ${old}`;
  byId("verdict").textContent = worded?.verdict ?? "";
  byId("verdict").className = CONCLUSION_CLASSES[worded?.conclusion ?? ""] ?? "";
  byId("gain").textContent = worded?.gain ?? absence;
  byId("tally").textContent = worded?.tally ?? (old === fresh ? "" : tallyOf(pair));
  byId("caveat").textContent = worded?.warnings.join("\n") ?? "";
  byId("plots").replaceChildren(...gainPlots(pair));
}

/** @type {string | undefined} */
let shownView;

function showPlace() {
  const [before, now] = [chosen("old"), chosen("new")];
  const view = JSON.stringify([before?.label, now?.label, sorting()]);
  if (view !== shownView) {
    shownView = view;
    for (const radio of byId("runs").querySelectorAll("input")) {
      radio.checked = radio.value === (radio.name === "old" ? before : now)?.label;
    }
    const pair = before && now ? { before, now } : null;
    byId("comparison").hidden = !pair;
    if (pair) showComparison(pair);
    showCases(pair);
  }
  showCase();
}

document.title = `${overview.problem}: scores`;
byId("title").textContent = overview.problem;
byId("subtitle").textContent = `${overview.subtitle}  ·  ranking = "${overview.ranking}"`;
showRuns();
showPlace();
window.onpopstate = showPlace;
if (overview.tuning?.trials.length) showTuning(overview.tuning);
