// The page of `scores --html` in headless Chromium. GAVEL and CHROMIUM name the two programs.

const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, beforeEach, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const MARKUP = '</script><img src=x onerror="document.title=1">';
const SOLVER = `fn main() {
    let n: f64 = contest::Scanner::new(std::io::stdin().lock()).read().unwrap();
    eprintln!("[DATA] ODD = {}\\n{}", n % 2.0, r#"${MARKUP}"#);
    println!("{}", (1000.0 + n + contest::param("X", 0.0) * (n * n % 7.0 - 1.0)) as u64);
}`;
const VIS = `fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    std::fs::write("vis.html", format!("<svg viewBox='0 0 99 99'><text y='50'>{output}</text></svg><script>document.body.append('ran')</script>")).unwrap();
    println!("Score = {}", output.trim());
}`;

const root = fs.mkdtempSync(path.join(os.tmpdir(), "gavel-page-"));
const gavel = (...args) => execFileSync(process.env.GAVEL, args, { cwd: root, encoding: "utf8", stdio: "pipe" });
const trouble = [];
let browser;
let page;

function write(file, text) {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), text);
}

async function open(problem = "p", ...labels) {
  gavel("scores", problem, ...labels, "--html", "page.html");
  await page.goto("about:blank");
  await page.goto(pathToFileURL(path.join(root, "page.html")).href);
}

before(async () => {
  gavel("init");
  write("solver.rs", SOLVER);
  gavel("new", "p", "--from", "solver.rs");
  write("cases/p/tools/Cargo.toml", '[package]\nname = "tools"\nedition = "2021"');
  write("cases/p/tools/src/bin/vis.rs", VIS);
  write(
    "cases/p/problem.toml",
    `score = "max"\nfields = ["N"]\nchecker = { package = "tools", binary = "vis", protocol = "ahc" }
    [tune]
    X = { min = 1, max = 3, integer = true }
    ALPHA = { min = 0.9999, max = 0.999999 }
    KIND = ['${MARKUP}', ${[1, 2, 3, 4, 5].map((it) => `"a-long-name-of-a-choice-${it}"`)}]`,
  );
  for (let n = 1; n <= 70; n++) write(`cases/p/${n}.in`, `${n}\n`);
  gavel("tune", "p", "--runs", "100");
  gavel("test", "p", "--save", "old");
  gavel("test", "p", "--save", "new", "--param", "X=20", "--param", `NOTE=${MARKUP}`);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  page = await context.newPage();
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url().includes("page.html") || trouble.push(request.url()));
});

beforeEach(() => page.setViewportSize({ width: 1280, height: 720 }));

after(async () => {
  await browser?.close();
  fs.rmSync(root, { recursive: true });
});

/** Seeded numbers from 0 up to `end`. */
function randomFrom(seed) {
  return (end) => (seed = (seed * 48271) % 2147483647) % end;
}

/** Saved runs of the problem `q`, made from one real run. Some cases fail, and some are missing. */
function writeRandomRuns(template, random) {
  const base = [0n, 1000n, 10n ** 18n][random(3)];
  for (const label of ["a", "b", "c"]) {
    const lift = random(3) * 7;
    const withResult = (text) => {
      const without = text.replace(/^score = .*\n/m, "");
      if (random(15) === 0) return without.replace('"AC"', '"WA"');
      return without.replace('"AC"', `"AC"\nscore = "${base + BigInt(1 + lift + random(9))}"`);
    };
    const [head, ...cases] = template.split("[source]")[0].split("[[case]]");
    write(`crates/q/runs/${label}.toml`, [head, ...cases.filter(() => random(12) > 0).map(withResult)].join("[[case]]"));
  }
}

/** A scored problem with the inputs 1 to `cases`. Its `main` knows `n` and prints the value of `body`. */
function scoredProblem(name, cases, body, settings = "") {
  const read = "let n: f64 = contest::Scanner::new(std::io::stdin().lock()).read().unwrap();";
  write("solver.rs", `fn main() { ${read} println!("{}", { ${body} }); }`);
  gavel("new", name, "--from", "solver.rs");
  write(`cases/${name}/check.sh`, 'cat > "$3/score.txt"; exit 42');
  write(`cases/${name}/problem.toml`, `score = "max"\nchecker = { command = ["sh", "check.sh"], protocol = "kattis" }\n${settings}`);
  for (let n = 1; n <= cases; n++) write(`cases/${name}/${n}.in`, `${n}\n`);
}

function gavelFailing(...args) {
  assert.throws(() => gavel(...args), { status: 1 });
}

async function openCase(name) {
  await page.getByRole("button", { name, exact: true }).click();
  await page.locator("dialog[open]").waitFor();
}

async function closeCase() {
  await page.getByRole("button", { name: "Close" }).click();
  await page.waitForURL((url) => !url.hash.includes("case"));
}

/** The points of a plot's line, from left to right. A larger `y` is lower. */
async function lineOf(plot) {
  const points = (await plot.locator("polyline").getAttribute("points")).split(" ");
  return points.map((point) => point.split(",").map(Number)).map(([x, y]) => ({ x, y }));
}

async function boxesOverlap(locator) {
  const boxes = await Promise.all((await locator.all()).map((it) => it.boundingBox()));
  return boxes.some((box, at) => at > 0 && box.x < boxes[at - 1].x + boxes[at - 1].width);
}

test("random workspaces get the figures and the words of the command", async () => {
  scoredProblem("q", 24, '(1000.0 + n + contest::param("X", 0.0)) as u64');
  gavel("test", "q", "--save", "a");
  const template = fs.readFileSync(path.join(root, "crates/q/runs/a.toml"), "utf8");
  gavel("test", "q", "--param", "X=900");
  for (let seed = 1; seed <= 18; seed++) {
    writeRandomRuns(template, randomFrom(seed * 7919));
    gavel("set", "q", `ranking=${["relative", "sum", "rank"][seed % 3]}`, `score=${seed % 2 ? "max" : "min"}`);
    const hasSavedCases = seed <= 12;
    if (seed === 13) fs.renameSync(path.join(root, "cases/q/2.in"), path.join(root, "cases/q/gone.txt"));
    if (seed === 15) write("cases/q/copy.in", "1\n");
    await open("q", "a", "b");
    const printed = gavel("scores", "q", "a", "b").split("\n").map((line) => line.trim());
    const shown = await Promise.all(["#verdict", "#gain", "#tally", "#caveat"].map((id) => page.textContent(id)));
    const worded = printed.filter((line) => /^against|left out|disagree|^gain|^wins less/.test(line));
    const expected = [...worded, printed.at(-2)].map((line) => line.replace("against a: ", ""));
    assert.deepEqual(shown.join("\n").trim().split("\n").sort(), expected.sort(), `seed ${seed}`);
    const rows = await page.locator("#runs tbody tr").allInnerTexts();
    const ranking = gavel("scores", "q").trim().split("\n").slice(1);
    const figures = (row) => row.trim().split(/\s+/).slice(0, 4);
    const savedRows = rows.filter((row) => !row.includes("not saved")).map((row) => row.trim().replace(/^\d+/, ""));
    assert.deepEqual(savedRows.map(figures), ranking.map(figures), `seed ${seed}`);
    if (hasSavedCases) {
      const { wins, losses } = JSON.parse(gavel("scores", "q", "a", "b", "--format", "json"));
      const counted = [await page.locator(".gain.win").count(), await page.locator(".gain.loss").count()];
      assert.deepEqual(counted, [wins, losses], `seed ${seed}`);
    }
  }
});

test("any two runs compare, and a reload and Back keep the choice", async () => {
  await open();
  await page.getByLabel("old as the new run").check();
  await page.getByLabel("new as the old run").check();
  await page.reload();
  assert.equal(await page.textContent("#pair"), "old against new");
  assert.match(await page.textContent("#verdict"), /^worse/);
  await page.goBack();
  await page.getByText("Choose two different runs").waitFor();
});

test("the axes can be read, and the tuning part says what tune concluded", async () => {
  await open();
  const labels = (name) => page.locator("figure", { hasText: `score by ${name}` }).locator("text:has(title)");
  const titles = (name) => labels(name).locator("title").allTextContents();
  assert.deepEqual(await titles("X"), ["1", "2", "3"]);
  const alphas = await titles("ALPHA");
  assert.ok(alphas.length > 1 && new Set(alphas).size === alphas.length, String(alphas));
  assert.equal(await boxesOverlap(labels("ALPHA")), false);
  const concluded = gavel("tune", "p", "--runs", "100").trim().split("\n").at(-1);
  assert.equal(await page.locator("#tuned p").last().textContent(), concluded);
  assert.match(await page.locator("#tuned p").first().textContent(), /X=\d/);
});

test("the keyboard sorts the cases, and opens any of them", async () => {
  await open();
  await page.locator("#cases th button", { hasText: /^N$/ }).focus();
  for (const first of ["1", "70"]) {
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("#cases td").first().textContent(), first);
  }
  await page.locator("#cases td button").first().focus();
  for (let row = 1; row < 70; row++) await page.keyboard.press("Tab", { delay: 10 });
  await page.keyboard.press("Enter");
  await page.getByText("Case 1 in the run").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").textContent(), "1");
});

test("each case shows its own picture without scripts, also in a narrow window", async () => {
  await page.setViewportSize({ width: 400, height: 800 });
  await open();
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 400);
  for (const [name, output] of [["1", "1001"], ["3", "1023"]]) {
    await page.getByRole("button", { name, exact: true }).click();
    const picture = page.frameLocator("#picture");
    await picture.getByText(output).waitFor();
    assert.ok((await picture.locator("svg").boundingBox()).width > 300);
    assert.ok((await page.locator("#stderr").boundingBox()).width > 300);
    assert.ok(!(await picture.locator("body").innerText()).includes("ran"));
    await closeCase();
  }
});

test("details belong to the attempt whose result is shown, and a crash stays", async () => {
  const luck = path.join(root, "luck.txt");
  scoredProblem(
    "attempts",
    4,
    `let luck: f64 = std::fs::read_to_string(r"${luck}").unwrap().parse().unwrap();
    eprintln!("luck {luck}"); assert!(luck != n, "rare crash"); luck * 10.0`,
  );
  write("luck.txt", "1");
  gavelFailing("test", "attempts", "--save", "first");
  write("luck.txt", "2");
  gavelFailing("test", "attempts", "--case", "[123]");
  await open("attempts");
  for (const [name, heading, result, stderr] of [
    ["1", /in the run “first”/, /^result: RE/, /luck 1[^]*rare crash/],
    ["2", /later attempt/, /^result: RE.*“first”: 10/, /luck 2[^]*rare crash/],
    ["3", /in the run “first”/, /^result: 10/, /luck 1/],
  ]) {
    await openCase(name);
    assert.match(await page.textContent("#case-name"), heading);
    assert.match(await page.textContent("#case-results"), result);
    assert.match(await page.textContent("#stderr"), stderr);
    await closeCase();
  }
});

test("among very many runs, any pair has its tally and a command that runs", async () => {
  scoredProblem("many", 100, "n");
  gavel("test", "many", "--save", "beam 0");
  const template = fs.readFileSync(path.join(root, "crates/many/runs/beam 0.toml"), "utf8");
  const random = randomFrom(5);
  for (let run = 1; run < 60; run++) {
    // These two are the worst, and so the last to be compared.
    const label = { 1: "-it's 1", 2: "beam 2" }[run] ?? `${run}`;
    write(`crates/many/runs/${label}.toml`, template.replace(/^score = .*/gm, () => `score = "${random(4) + (run < 3 ? 1 : 9)}"`));
  }
  await open("many");
  await page.getByLabel("-it's 1 as the old run").check();
  await page.getByLabel("beam 2 as the new run").check();
  await page.getByText("beam 2 against -it's 1").waitFor();
  const [, words] = (await page.textContent("#gain")).match(/“gavel (.*)”/);
  const printed = execFileSync("sh", ["-c", `"$GAVEL" ${words}`], { cwd: root, encoding: "utf8" });
  assert.equal(printed.split("\n")[0], `against -it's 1: ${await page.textContent("#tally")}`);
});

test("a group in which the new run crashes is the lowest part of the line", async () => {
  scoredProblem(
    "crashes",
    40,
    `let new = contest::param("NEW", 0.0); assert!(new == 0.0 || n <= 30.0 || n % 2.0 == 0.0); 1000.0 + new * n`,
    'fields = ["N"]',
  );
  gavel("test", "crashes", "--save", "old");
  gavelFailing("test", "crashes", "--save", "new", "--param", "NEW=1");
  await open("crashes", "old", "new");
  const plot = page.locator("figure", { hasText: "by N" });
  assert.equal(await plot.locator(".failure.loss").count(), 5);
  const line = await lineOf(plot);
  assert.ok(line.slice(0, -2).every(({ y }) => y < line.at(-1).y), JSON.stringify(line));
});

test("trials that fail are marked apart, and stay out of the line and the axis", async () => {
  scoredProblem(
    "cliff",
    30,
    `let x = contest::param("X", 0.0); assert!(x < 6.0); 1000.0 + n + 5.0 * x`,
    "[tune]\nX = { min = 0, max = 10 }",
  );
  gavel("tune", "cliff", "--runs", "200");
  await open("cliff");
  const plot = page.locator("#trials figure");
  const [failed, passed] = [await plot.locator(".failure").count(), await plot.locator("circle").count()];
  assert.ok(failed > (failed + passed) / 10, `${failed} failed, ${passed} passed`);
  const line = await lineOf(plot);
  assert.ok(line.every(({ y }, at) => at === 0 || y <= line[at - 1].y), JSON.stringify(line));
  assert.ok(line[0].y - line.at(-1).y > 50, JSON.stringify(line));
});

test("a search is confirmed only after its whole check, and while the solver is the same", async () => {
  const [count, stop] = ["count.txt", "stop.txt"].map((name) => path.join(root, name));
  scoredProblem(
    "hill",
    45,
    // Only the check runs the defaults. In their ninth run, the solver interrupts `tune`.
    `if std::env::var("X").is_err() {
      let runs = std::fs::read_to_string(r"${count}").unwrap_or_default() + ".";
      std::fs::write(r"${count}", &runs).unwrap();
      if runs.len() == 9 {
        let id = std::fs::read_to_string(r"${stop}").unwrap();
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().unwrap();
      }
    }
    1000.0 + n + 5.0 * contest::param("X", 0.0)`,
    "[tune]\nX = { min = 1, max = 10 }",
  );
  const tune = () => spawnSync("sh", ["-c", 'echo $$ > stop.txt; exec "$GAVEL" tune hill --runs 300 -j 1'], { cwd: root, encoding: "utf8" }).stdout;
  const shows = async (words, isGreen) => {
    await open("hill");
    assert.match(await page.locator("#tuned p").last().textContent(), words);
    assert.equal(await page.locator(".confirmed").count(), Number(isGreen));
  };
  assert.match(tune(), /interrupted, so nothing is confirmed/);
  await shows(/^nothing is confirmed/, false);
  assert.match(tune(), /^confirmed/m);
  await shows(/^confirmed/, true);
  const source = fs.readFileSync(path.join(root, "crates/hill/src/main.rs"), "utf8");
  write("crates/hill/src/main.rs", source.replace("+ 5.0", "- 5.0"));
  await shows(/^out of date/, false);
  write("crates/hill/src/main.rs", source);
  await shows(/^confirmed/, true);
});

test("closing a case keeps the place, and Back then leaves the page", async () => {
  await open();
  await page.getByRole("button", { name: "3", exact: true }).scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate("scrollY");
  await openCase("3");
  await closeCase();
  assert.ok(scrolled > 0);
  assert.equal(await page.evaluate("scrollY"), scrolled);
  await page.goBack();
  assert.equal(page.url(), "about:blank");
  await page.goto(`${pathToFileURL(path.join(root, "page.html"))}#case=3`);
  await closeCase();
  await page.locator("#cases").waitFor();
});

test("a reload keeps the sorting", async () => {
  await open();
  const heading = page.locator("#cases th button", { hasText: /^N$/ });
  await heading.dblclick();
  await page.reload();
  assert.equal(await page.locator("#cases td").first().textContent(), "70");
});

test("runs stand by their rank, can be told apart, and fit the window", async () => {
  scoredProblem("ranks", 3, '(1e15 * contest::param("X", 0.0) + n) as u64');
  const labels = [3, 1].map((width) => `simulated-annealing-with-beam-width-${width}`);
  labels.forEach((label) => gavel("test", "ranks", "--save", label, "--param", `X=${label.at(-1)}`));
  gavel("test", "ranks", "--param", "X=2");
  await open("ranks");
  const ranks = await page.locator("#runs td:nth-child(3)").allTextContents();
  assert.deepEqual(ranks, ["1", "2", "3"]);
  assert.deepEqual(await page.locator("#runs .label").allTextContents(), [labels[0], "latest / not saved", labels[1]]);
  const areCut = (all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent);
  assert.deepEqual(await page.locator("#cases th *, #runs, html").evaluateAll(areCut), []);
});

test("PageDown keeps the focus in the table, and colour codes and rounding errors do not show", async () => {
  scoredProblem(
    "small",
    150,
    `eprintln!("\\x1b[31mred\\x1b[0m\\ttext"); format!("{:.1}", 2000.2 + contest::param("X", 0.0) + n)`,
    'ranking = "sum"',
  );
  gavel("test", "small", "--save", "old");
  gavel("test", "small", "--save", "new", "--param", "X=0.1");
  await open("small", "old", "new");
  assert.deepEqual([...new Set(await page.locator("td.gain").allTextContents())], ["+0.1"]);
  await page.locator("#cases td button").first().focus();
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("PageDown", { delay: 300 });
  await page.keyboard.press("Enter");
  assert.match(await page.textContent("#case-name"), /^Case \d\d/);
  assert.equal(await page.textContent("#stderr"), "red\ttext\n");
});

test("a case shows its stderr as text, and can be copied", async () => {
  await open();
  await page.getByRole("button", { name: "3", exact: true }).click();
  await page.getByText("Case 3 in the run").waitFor();
  assert.ok((await page.textContent("#stderr")).includes(MARKUP));
  for (const [side, text] of [["input", "3\n"], ["output", "1023\n"]]) {
    await page.click(`#copy-${side}`);
    await page.getByText(`Copied the ${side}`).waitFor();
    assert.equal(await page.evaluate("navigator.clipboard.readText()"), text);
  }
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(trouble, []);
});
