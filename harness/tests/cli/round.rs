//! A contest: choosing problems, changing settings, editors, and submitting.

use crate::import_payloads::payload;
use crate::sandbox::{ECHO, Run, Sandbox};
use serde_json::json;

fn import(sandbox: &Sandbox, payload: &serde_json::Value) {
    sandbox.write("payload.json", payload.to_string());
    sandbox.run(&["import", "payload.json"]).exits(0);
}

#[test]
fn a_command_takes_no_name_a_letter_or_a_glob_and_says_which_problem_it_took() {
    let sandbox = Sandbox::new();
    for (title, task) in [
        ("A - Old", "abc041/tasks/abc041_a"),
        ("C - Shared", "abc042/tasks/arc058_a"),
        ("A - New", "abc042/tasks/abc042_a"),
    ] {
        import(&sandbox, &payload(title, &format!("https://atcoder.jp/contests/{task}")));
    }
    let file =
        std::fs::File::options().write(true).open(sandbox.path("crates/abc042-a/src/lib.rs"));
    file.unwrap()
        .set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5))
        .unwrap();
    for (typed, name) in
        [(&[][..], "abc042-a"), (&["a"], "abc042-a"), (&["C"], "arc058-a"), (&["*41*"], "abc041-a")]
    {
        sandbox
            .run(&[&["set"], typed, &["time-limit=9s"]].concat())
            .exits(0)
            .says_on_stderr(&format!("problem: {name}"));
        assert!(sandbox.read(&format!("cases/{name}/problem.toml")).contains("\"9s\""));
    }
    sandbox.run(&["test", "c"]).exits(0).says_on_stderr("problem: arc058-a");
    sandbox.run(&["bundle", "*-a"]).exits(2).says_on_stderr("matches 3 problems");
    sandbox.run(&["test", "z"]).exits(2).says_on_stderr("has only A");
}

#[test]
fn the_suggested_set_command_makes_the_case_pass() {
    for (output, answer, setting) in
        [("0.3333333", "0.333333333333", "tolerance=1e-6"), ("yes", "YES", "ignore-case=true")]
    {
        let sandbox = Sandbox::with(ECHO, output, answer);
        let before = sandbox.read("cases/p/problem.toml");
        sandbox
            .run(&["test", "p", "--no-second-look"])
            .exits(1)
            .says(&format!("`gavel set p {setting}`"));
        sandbox
            .run(&["set", "p", setting, "time-limit=soon"])
            .exits(2)
            .says_on_stderr("nothing was changed");
        assert_eq!(sandbox.read("cases/p/problem.toml"), before);
        sandbox.run(&["set", "p", setting]).exits(0);
        assert_eq!(
            sandbox.read("cases/p/problem.toml").lines().count(),
            before.lines().count() + 1
        );
        sandbox.run(&["test", "p"]).exits(0);
        sandbox.case("p", "a", "0.5000001 2", "0.5 3");
        sandbox.run(&["test", "p", "--no-second-look"]).exits(1).omits("gavel set");
    }
}

#[test]
fn the_short_format_has_one_line_for_each_place() {
    let sandbox = Sandbox::with("let a: u8 = \"\";\nlet b: u8 = ();", "255", "256");
    let places = || {
        let run = sandbox.run(&["test", "p", "--format", "short"]).exits(1);
        let places = run
            .out
            .lines()
            .filter_map(|line| line.split_once(": "))
            .map(|(place, _)| place.to_owned());
        places.filter(|place| place != "FAILED").collect::<Vec<_>>()
    };
    assert_eq!(places(), ["crates/p/src/lib.rs:4:13", "crates/p/src/lib.rs:5:13"]);
    assert_eq!(sandbox.judge("p").0["locations"][1]["line"], 5);
    sandbox.solve("p", "let n: u8 = contest::Scanner::new(reader).read()?;\nlet m = n + 1; write!(writer, \"{m}\")?;");
    assert_eq!(places(), ["crates/p/src/lib.rs:5:9", "cases/p/a.in:1:1"]);
    sandbox.solve("p", "panic!(\"no luck\");");
    assert_eq!(places(), ["crates/p/src/lib.rs:4:1", "cases/p/a.in:1:1"]);
    let report = sandbox.run(&["test", "p"]).exits(1).out;
    assert_eq!(
        [report.matches("no luck").count(), report.matches("lib.rs:4").count()],
        [1, 1],
        "{report}"
    );
}

#[test]
fn the_debugger_gets_a_program_and_its_input_at_fixed_paths() {
    let sandbox = Sandbox::with(ECHO, "17", "17");
    sandbox.run(&["run", "crates/p/src/lib.rs", "--debug", "--case", "a", "--stage"]).exits(0);
    let mut program = std::process::Command::new(sandbox.path("target/gavel-debug/program"));
    program.stdin(std::fs::File::open(sandbox.path("target/gavel-debug/input")).unwrap());
    assert_eq!(program.output().unwrap().stdout, b"17");
}

#[test]
fn init_makes_a_repository_and_an_update_adds_missing_editor_files() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["init"]).exits(0);
    assert!(sandbox.path(".git").is_dir());
    std::fs::remove_file(sandbox.path(".vscode/tasks.json")).unwrap();
    sandbox.write(".vscode/launch.json", "mine");
    sandbox.run(&["init", "--update"]).exits(0).says("added .vscode/tasks.json");
    assert_eq!(sandbox.read(".vscode/launch.json"), "mine");
    let ours =
        std::fs::read_to_string(crate::sandbox::repository().join(".vscode/tasks.json")).unwrap();
    assert_eq!(
        ours.replace("\"cargo\"", "\"gavel\"").replace("\"xtask\", ", ""),
        sandbox.read(".vscode/tasks.json")
    );
}

#[test]
fn an_interactive_problem_with_no_interactor_is_compiled_and_can_be_bundled() {
    let sandbox = Sandbox::with("let n: u8 = \"\";", "", "");
    sandbox.settings("p", "interactive = true");
    sandbox.run(&["test", "p"]).exits(1).says("E0308");
    sandbox.solve("p", ECHO);
    sandbox.run(&["test", "p"]).exits(2).says("the solution compiles");
    sandbox.run(&["bundle", "p"]).exits(0).says_on_stderr("it was not run");
}

#[test]
fn a_hacker_cup_problem_is_judged_and_makes_its_output_file() {
    let sandbox = Sandbox::new();
    let mut problem = payload(
        "A: Kettle",
        "https://www.facebook.com/codingcompetitions/hacker-cup/2025/round-1/problems/A",
    );
    problem["input"] = json!({"type": "regex", "pattern": "kettle_.*input[.]txt"});
    problem["output"] = json!({"type": "file", "fileName": "kettle_output.txt"});
    import(&sandbox, &problem);
    sandbox.run(&["test"]).exits(0);
    sandbox.write_all(".", &[("real.txt", "2\n20 22\n"), ("bad.txt", "x")]);
    sandbox.run(&["run", "--input", "real.txt", "--output", "out.txt"]).exits(0);
    sandbox.run(&["run", "--input", "bad.txt", "--output", "out.txt"]).exits(1);
    sandbox.run(&["run", "--input", "real.txt", "--output", "real.txt"]).exits(2);
    assert_eq!(sandbox.read("out.txt"), "42\n");
}

#[test]
fn a_template_gets_the_title_as_text_and_brings_its_checker() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "templates/default",
        &[
            ("src/main.rs", "/* {{title}} */ // {{url}}\nfn main() { print!(\"{{title}}\") }"),
            ("problem.toml", "checker = { command = ['python3', 'check.py'] }"),
            ("check.py", "import sys\nsys.exit('Sum' not in open(sys.argv[2]).read())"),
        ],
    );
    import(
        &sandbox,
        &payload("B. Sum */ \" {x} \\\n", "https://codeforces.com/contest/9/problem/B"),
    );
    assert!(
        sandbox
            .read("crates/cf9b/src/main.rs")
            .contains("// https://codeforces.com/contest/9/problem/B")
    );
    sandbox.run(&["test"]).exits(0);
    sandbox.write("templates/default/problem.toml.txt", "");
    sandbox.run(&["new", "q"]).exits(2).says_on_stderr("problem.toml.txt would be ignored");
}

#[test]
fn without_a_browser_submit_prints_the_page() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let submit = |url: &str| {
        sandbox.settings("p", &format!("url = '{url}'"));
        let mut command = sandbox.command(&["submit"]);
        // As over SSH, so that the real clipboard is left alone.
        command.env("BROWSER", "no-such-browser").env("SSH_CONNECTION", "1").env_remove("DISPLAY");
        Run::of(&mut command, "").exits(0)
    };
    submit("https://open.kattis.com/problems/p")
        .says("on this page:\nhttps://open.kattis.com/problems/p/submit")
        .says("Rust, edition 20");
    submit("file:///etc/passwd").says_on_stderr("not an http or https URL");
    assert!(sandbox.read("target/gavel/bundles/p.rs").contains("fn solve"));
}

#[test]
fn a_problem_is_selected_as_its_judge_names_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "https://atcoder.jp/contests/abc396/tasks/abc396_c"]).exits(0);
    sandbox
        .run(&["new", "equalize", "--url", "https://codeforces.com/contest/1928/problem/B"])
        .exits(0);
    sandbox.run(&["new", "cf4a"]).exits(0);
    for (typed, name) in [
        ("1928B", "equalize"),
        ("https://codeforces.com/problemset/problem/1928/b?locale=en", "equalize"),
        ("ABC396_c", "abc396-c"),
        ("4A", "cf4a"),
        ("https://codeforces.com/contest/4/problem/A", "cf4a"),
    ] {
        let listed = sandbox.run(&["list", typed, "--format", "json"]).exits(0).json();
        assert_eq!(
            (&listed["problems"][0]["name"], listed["problems"].get(1)),
            (&json!(name), None)
        );
    }
    sandbox.run(&["test", "928B"]).exits(2);
    let contest = "https://codeforces.com/contest/1929";
    sandbox.run(&["test", contest]).exits(2).says_on_stderr("no problem has the URL");
    sandbox.run(&["new", contest]).exits(2).says_on_stderr("URL of a contest");
}

#[test]
fn advice_that_has_not_changed_takes_one_line() {
    let sandbox = Sandbox::with(&format!("dbg!(1); {ECHO}"), "1\n", "1\n");
    sandbox.settings("p", "input-format = 'n:9'");
    let submit = || {
        let mut command = sandbox.command(&["submit"]);
        Run::of(command.env("SSH_CONNECTION", "1").env_remove("DISPLAY").env_remove("TMUX"), "")
            .exits(0)
    };
    submit().says_on_stderr("`dbg!` prints").says_on_stderr("no clipboard");
    let again = submit()
        .omits("`dbg!`")
        .says_on_stderr("2 warnings as before, in target/gavel/bundles/p.txt");
    assert_eq!((again.out + &again.err).lines().count(), 5);
    assert!(sandbox.read("target/gavel/bundles/p.txt").contains("`dbg!` prints"));
    sandbox.solve("p", &format!("\ndbg!(1); {ECHO}"));
    submit().says_on_stderr("lib.rs:5: `dbg!` prints");
}

#[test]
fn the_help_starts_with_what_a_round_needs() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["watch"]).exits(2).says_on_stderr("`gavel listen --watch`");
    let help = sandbox.run(&["test", "--help"]).exits(0).out;
    let (everyday, rest) = help.split_once("How the cases run:").unwrap();
    assert!(everyday.contains("--watch") && everyday.contains("--checked"));
    assert!(["--cluster", "--save", "--junit"].iter().all(|flag| rest.contains(flag)));
    let help = sandbox.run(&["describe", "--help"]).exits(0).out;
    let example = help.split_once("several tests:").unwrap().1.split('\'').nth(1).unwrap();
    let sandbox = Sandbox::with(ECHO, "2\n1\n5\n2\n3 4\n", "");
    sandbox.run(&["describe", "p", example]).exits(0);
}
