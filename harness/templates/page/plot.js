// A scatter plot, with a line through the means of its parts.

/**
 * @typedef {object} Dot
 * @property {number} x
 * @property {number | null} y Without it, the dot has no part in the line.
 * @property {"top" | "bottom"} [edge] A failure is a cross beyond that edge, so that it does not stretch the axis.
 * @property {string} title
 * @property {string} className
 * @property {() => void} [open]
 * @typedef {AxisKind & { name: string, unit: string }} Axis `unit` is that of y.
 * @typedef {{ x: number, y: number }} Point
 */

const PLOT = { width: 320, floor: 180, right: 18, top: 8, edge: 14, letter: 6.2, longestChoice: 18 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number[]} values */
function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/**
 * The means of up to ten parts, in which equal values of x stay together.
 * @param {Point[]} dots
 */
function trend(dots) {
  const size = Math.max(5, dots.length / 10);
  /** @type {Point[][]} */
  const parts = [[]];
  for (const dot of [...dots].sort((left, right) => left.x - right.x)) {
    const part = parts[parts.length - 1];
    if (part.length >= size && part[part.length - 1].x !== dot.x) parts.push([dot]);
    else part.push(dot);
  }
  const full = parts.filter((part) => part.length >= size / 2);
  return full.map((part) => ({ x: mean(part.map((dot) => dot.x)), y: mean(part.map((dot) => dot.y)) }));
}

/**
 * Long names of choices are cut, and slanted so that they do not overlap.
 * @param {Tick} tick
 * @param {number} x
 * @param {boolean} isSlanted
 */
function lowerLabel({ label }, x, isSlanted) {
  const y = PLOT.floor + 14;
  const text = label.length > PLOT.longestChoice ? `${label.slice(0, PLOT.longestChoice - 6)}…${label.slice(-5)}` : label;
  const turn = isSlanted ? `rotate(-55 ${x} ${y})` : "";
  return shape("text", { x, y, transform: turn, "text-anchor": isSlanted ? "end" : "middle" }, text, shape("title", {}, label));
}

/**
 * @param {Axis} axis
 * @param {Dot[]} given
 */
function scatter(axis, given) {
  const across = axisOf(given.map((dot) => dot.x), axis);
  const dots = given.map((dot) => ({ ...dot, x: axis.log ? Math.log10(dot.x) : dot.x }));
  const line = axis.choices ? [] : trend(dots.flatMap(({ x, y }) => (y === null ? [] : [{ x, y }])));
  const up = axisOf([0, ...[...dots.filter((dot) => !dot.edge), ...line].map((point) => point.y ?? 0)], {});
  const [above, below] = ["top", "bottom"].map((edge) => (dots.some((dot) => dot.edge === edge) ? PLOT.edge : 0));
  const edges = { top: PLOT.top + PLOT.edge / 3, bottom: PLOT.floor - PLOT.edge / 3 };
  /** @param {Tick[]} ticks */
  const widest = (ticks) => PLOT.letter * Math.max(1, ...ticks.map((tick) => tick.label.length));
  const left = Math.max(44, widest(up.ticks) + 18);
  const room = PLOT.width - PLOT.right - left;
  const isSlanted = Boolean(axis.choices) && widest(across.ticks) * across.ticks.length > room;
  const height = PLOT.floor + 22 + (isSlanted ? 0.82 * Math.min(widest(across.ticks), PLOT.letter * PLOT.longestChoice) : 0);
  /** @param {number} value */
  const x = (value) => left + across.share(value) * room;
  /** @param {number} value */
  const y = (value) => PLOT.floor - below - up.share(value) * (PLOT.floor - below - PLOT.top - above);
  const plot = shape("svg", { viewBox: `0 0 ${PLOT.width} ${height}`, role: "img", "aria-label": axis.name });
  for (const { value, label } of up.ticks) {
    plot.append(
      shape("line", { x1: left, x2: left + room, y1: y(value), y2: y(value), class: value === 0 ? "zero" : "" }),
      shape("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, label + axis.unit),
    );
  }
  plot.append(...across.ticks.map((tick) => lowerLabel(tick, x(tick.value), isSlanted)));
  for (const dot of dots) {
    const spot = { cx: x(dot.x), cy: y(dot.y ?? 0), r: dots.length > 300 ? 1.6 : 3 };
    const mark = dot.edge
      ? shape("path", { d: `M${spot.cx - 3} ${edges[dot.edge] - 3}l6 6m0 -6l-6 6`, class: `failure ${dot.className}` })
      : shape("circle", { ...spot, class: dot.className });
    mark.append(shape("title", {}, dot.title));
    if (dot.open) mark.addEventListener("click", dot.open);
    plot.append(mark);
  }
  plot.append(shape("polyline", { points: line.map((point) => `${x(point.x)},${y(point.y)}`).join(" ") }));
  return element("figure", [plot, element("figcaption", [axis.name])]);
}
