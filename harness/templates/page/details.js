// The dialog for one case of the latest run.

/**
 * @typedef {object} Details
 * @property {string | null} later_result
 * @property {string | null} message
 * @property {string} input
 * @property {string} output
 * @property {string} stderr
 * @property {string | null} picture
 */

/** Makes a picture of any size fit its frame. */
const PICTURE_STYLE = "<style>body { margin: 0 } body > svg { width: 100vw; height: 99vh }</style>";

/**
 * It is large, so it is read only when a case is first opened.
 * @type {Record<number, Details | undefined> | undefined}
 */
let keptCases;

/**
 * @param {"input" | "output"} what
 * @param {string | undefined} text
 */
function offerCopy(what, text) {
  const button = /** @type {HTMLButtonElement} */ (byId(`copy-${what}`));
  button.textContent = `Copy ${what}`;
  button.disabled = text === undefined;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text ?? "");
      button.textContent = `Copied the ${what}`;
    } catch {
      button.textContent = "The browser does not allow copying";
    }
  };
}

/**
 * @param {Details | undefined} kept
 * @param {number} at
 */
function whatIsMissing(kept, at) {
  const advice = `run “${overview.rerun} --case ${overview.cases[at].word}” and write this page again.`;
  if (!kept) return `The output of this case was not kept. To see that of a new attempt, ${advice}`;
  if (overview.why_no_pictures) return overview.why_no_pictures;
  const lacksPicture = !kept.picture && Object.values(keptCases ?? {}).some((other) => other?.picture);
  return lacksPicture ? `This page has no picture of this case. To add it, ${advice}` : "";
}

/**
 * A frame that is filled while its dialog is closed stays blank, so each picture gets a new one.
 * @param {string | null | undefined} picture
 */
function showPicture(picture) {
  const frame = Object.assign(document.createElement("iframe"), { id: "picture", title: "The picture from vis" });
  frame.setAttribute("sandbox", "");
  frame.hidden = !picture;
  frame.srcdoc = picture ? PICTURE_STYLE + picture : "";
  byId("picture").replaceWith(frame);
}

/** Opens the case that the address names, or closes the dialog. */
function showCase() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("details"));
  const at = overview.cases.findIndex((it) => it.name === place().get("case"));
  dialog.onclose = () => dialog.open || !place().has("case") || leaveCase();
  if (at < 0) return dialog.close();
  keptCases ??= JSON.parse(byId("kept").textContent);
  const kept = keptCases?.[at];
  const latest = runCalled(overview.latest);
  const ownResult = latest?.results[at] || "none";
  const later = kept?.later_result;
  const figures = Object.entries({ ...(later ? {} : latest?.data), ...overview.fields }).filter(([, values]) => values[at] !== null);
  const source = later ? ", in a later attempt" : kept ? ` in the run “${overview.latest}”` : "";
  byId("case-name").textContent = `Case ${overview.cases[at].name}${source}`;
  byId("case-results").textContent = [
    `result: ${later ?? ownResult}`,
    ...(later ? [`in the run “${overview.latest}”: ${ownResult}`] : []),
    `best: ${overview.cases[at].best ?? "none"}`,
    ...figures.map(([field, values]) => `${field} = ${values[at]}`),
  ].join("  ·  ");
  byId("case-message").textContent = kept?.message ?? "";
  byId("case-missing").textContent = whatIsMissing(kept, at);
  byId("case-panes").hidden = !kept;
  byId("stderr").textContent = kept?.stderr || "The solution printed nothing on stderr.";
  offerCopy("input", kept?.input);
  offerCopy("output", kept?.output);
  if (!dialog.open) dialog.showModal();
  showPicture(kept?.picture);
  byId("stderr").scrollTop = byId("stderr").scrollHeight;
}
