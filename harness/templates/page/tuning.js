// The trials of the latest search, by each parameter.

/**
 * @typedef {string | number | boolean} Value
 * @typedef {Value[] | { log: boolean }} Parameter Its choices, or its range.
 * @typedef {object} Trial
 * @property {Record<string, Value>} values
 * @property {number} gain
 * @property {number} runs
 * @property {boolean} is_winner
 * @property {boolean} is_behind
 * @property {boolean} has_failed
 * @typedef {object} Tuning
 * @property {[string, Parameter][]} parameters
 * @property {Trial[]} trials The best comes first.
 * @property {string[]} conclusion
 * @property {boolean} is_confirmed
 */

/** A few very bad trials would flatten all others, so they are drawn at the lower edge. */
const SHARE_IN_VIEW = 0.9;

/**
 * The others are measured against the winner, so it is always on the axis.
 * @param {Trial} trial
 */
function isApart(trial) {
  return trial.has_failed && !trial.is_winner;
}

/** @param {Trial} trial */
function trialClass(trial) {
  if (trial.is_winner) return "winner";
  if (trial.has_failed) return "loss";
  return trial.is_behind ? "muted hollow" : "contender";
}

/** @param {Tuning} tuning */
function showTuning({ parameters, trials, conclusion, is_confirmed }) {
  const onAxis = trials.filter((trial) => !isApart(trial));
  const floor = onAxis[Math.floor(onAxis.length * SHARE_IN_VIEW)].gain;
  // The winner is drawn last, on top of the others.
  const ordered = [...trials].sort((left, right) => Number(left.is_winner) - Number(right.is_winner));
  const plots = parameters.map(([name, parameter]) => {
    /** @type {Dot[]} */
    const dots = ordered.map((trial) => ({
      x: Array.isArray(parameter) ? parameter.indexOf(trial.values[name]) : Number(trial.values[name]),
      y: isApart(trial) ? null : Math.max(trial.gain, floor),
      edge: isApart(trial) ? "bottom" : undefined,
      title: `${percent(trial.gain)} in ${trial.runs} runs: ${Object.entries(trial.values).map((it) => it.join("=")).join(" ")}`,
      className: trialClass(trial),
    }));
    const scale = Array.isArray(parameter) ? { choices: parameter.map(String) } : { log: parameter.log };
    return scatter({ name: `score by ${name}`, unit: "%", ...scale }, dots);
  });
  byId("trials").replaceChildren(...plots);
  byId("tuned").replaceChildren(...conclusion.map((line) => element("p", [line])));
  byId("tuning").classList.toggle("confirmed", is_confirmed);
  byId("tuning").hidden = false;
}
