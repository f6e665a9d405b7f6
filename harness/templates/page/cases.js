// The table of cases by run. Only the rows in view exist, so that it stays quick at any size.

/**
 * @typedef {object} Column
 * @property {string} key Stays the same when the table is made again.
 * @property {string} heading
 * @property {(at: number) => number} rank What it is sorted by.
 * @property {(at: number) => HTMLElement} cell
 */

const ROW_HEIGHT = 26;
/** Beyond each edge, so that the Tab key always finds a next row. */
const SPARE_ROWS = 20;

function sorting() {
  return { key: place().get("sort") ?? "case", direction: place().has("descending") ? -1 : 1 };
}

/**
 * @param {string} name
 * @param {(number | null)[]} values
 * @returns {Column}
 */
function figureColumn(name, values) {
  return {
    key: `figure ${name}`,
    heading: name,
    rank: (at) => values[at] ?? -Infinity,
    cell: (at) => element("td", [String(values[at] ?? "")], "muted"),
  };
}

/**
 * @param {Pair} pair
 * @returns {Column}
 */
function gainColumn(pair) {
  /** @param {number} at */
  const gain = (at) => (bothJudged(pair, at) ? caseGain.of(pair, at) : 0);
  return {
    key: "gain",
    heading: caseGain.name,
    rank: gain,
    cell: (at) => element("td", [bothJudged(pair, at) ? caseGain.text(gain(at)) : ""], `gain ${gainClass(gain(at))}`),
  };
}

/**
 * @param {Run} run
 * @returns {Column}
 */
function runColumn(run) {
  /** @param {number} at */
  const cell = (at) => {
    const made = element("td", [run.results[at]], hasScore(run, at) ? "" : "loss");
    made.title = `${run.shares[at].toFixed(2)}% of the best`;
    made.style.background = `rgb(47 99 216 / ${0.3 * (run.shares[at] / 100) ** 20})`;
    return made;
  };
  return { key: `run ${run.label}`, heading: run.label, rank: (at) => run.shares[at], cell };
}

/** @param {number} at */
function nameCell(at) {
  const button = element("button", [element("bdi", [overview.cases[at].name])], "name");
  button.title = overview.cases[at].name;
  return element("td", [button], "text");
}

/**
 * The two runs that are compared come first.
 * @param {Pair | null} pair
 * @returns {Column[]}
 */
function caseColumns(pair) {
  const figures = Object.entries({ ...pair?.now.data, ...overview.fields });
  const runs = new Set([...(pair ? [pair.before, pair.now] : []), ...overview.runs]);
  return [
    { key: "case", heading: "case", rank: (at) => at, cell: nameCell },
    ...figures.map(([name, values]) => figureColumn(name, values)),
    ...(pair ? [gainColumn(pair)] : []),
    ...[...runs].map(runColumn),
  ];
}

/**
 * @param {Column} column
 * @param {boolean} isSorted
 */
function heading(column, isSorted) {
  const button = element("button", [column.heading]);
  const made = element("th", [button]);
  if (isSorted) made.ariaSort = sorting().direction > 0 ? "ascending" : "descending";
  made.onclick = () => {
    byId("cases").scrollTop = 0;
    changePlace({ sort: column.key, descending: isSorted && sorting().direction > 0 ? "" : null }, "replaceState");
    /** @type {HTMLElement} */ (byId("cases").querySelector("[aria-sort] button")).focus({ preventScroll: true });
  };
  return made;
}

/** @param {Pair | null} pair */
function showCases(pair) {
  const columns = caseColumns(pair);
  const { key, direction } = sorting();
  const sorted = columns.find((column) => column.key === key) ?? columns[0];
  const ranks = positions.map(sorted.rank);
  const order = [...positions].sort((left, right) => direction * (ranks[left] - ranks[right] || 0));
  const [above, below] = [element("tr"), element("tr")];
  const body = element("tbody", [above, below]);
  const headings = columns.map((column) => heading(column, column === sorted));
  const scroller = byId("cases");
  /** @param {number} at */
  const caseRow = (at) => {
    const row = element("tr", columns.map((column) => column.cell(at)));
    row.onclick = () => goTo("case", overview.cases[at].name);
    return row;
  };
  let drawn = { first: 0, end: 0 };
  // A row that stays in view keeps the focus. One that leaves the document passes it to the top row.
  const draw = () => {
    const hadFocus = body.contains(document.activeElement);
    const first = Math.min(order.length, Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS));
    const end = Math.min(order.length, first + Math.ceil(window.innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    [...body.children].slice(1, -1).forEach((row, at) => {
      if (drawn.first + at < first || drawn.first + at >= end) row.remove();
    });
    above.after(...order.slice(first, Math.min(end, drawn.first)).map(caseRow));
    below.before(...order.slice(Math.max(first, drawn.end), end).map(caseRow));
    above.style.height = `${first * ROW_HEIGHT}px`;
    below.style.height = `${(order.length - end) * ROW_HEIGHT}px`;
    drawn = { first, end };
    if (hadFocus && !body.contains(document.activeElement)) {
      const topRow = body.children[1 + Math.ceil(scroller.scrollTop / ROW_HEIGHT) - first];
      topRow?.querySelector("button")?.focus({ preventScroll: true });
    }
  };
  draw();
  scroller.replaceChildren(element("table", [element("thead", [element("tr", headings)]), body]));
  scroller.style.scrollPaddingTop = `${headings[0].offsetHeight + ROW_HEIGHT}px`;
  scroller.onscroll = draw;
  window.onresize = draw;
}
