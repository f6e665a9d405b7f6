//! What a new problem starts as.

use crate::import_payloads::payload;
use crate::sandbox::Sandbox;

const MANIFEST: &str = "[package]\nname = \"{{name}}\"\nedition = \"2021\"\n\n[dependencies]\n";
const PLAIN: &str = "fn main() { print!(\"3\") }\r\n";

#[test]
fn the_judge_picks_the_template_and_the_scaffold_fills_it_up() {
    let sandbox = Sandbox::new();
    sandbox.library("algo", "", &[("lib.rs", "pub const THREE: u8 = 3;")]);
    sandbox.write_all(
        "templates/atcoder",
        &[
            ("Cargo.toml", &format!("\u{feff}{MANIFEST}algo = {{ path = \"../algo\" }}").replace('\n', "\r\n")),
            ("src/main.rs", "// {{name}} {{crate}}\nfn main() { let gen = algo::THREE; print!(\"{gen}\") }"),
            ("kit/stress.rs", "fn generate(_: &mut kit::Rng, mut out: impl std::io::Write) -> kit::Result<()> { Ok(writeln!(out)?) }\nkit::stress!({{crate}}::solve, generate);"),
            ("problem.toml", "time-limit = '9s'\ncompare = 'tokens'"),
        ],
    );
    sandbox.write("templates/default/problem.toml", "memory-limit = '1GiB'");
    let title = "{{name}} \"\n[x]";
    sandbox.write(
        "sent.json",
        payload(title, "https://atcoder.jp/contests/abc1/tasks/abc1_a").to_string(),
    );
    sandbox.run(&["import", "sent.json"]).exits(0).says("write `main`");
    assert_eq!(sandbox.list("crates/abc1-a/src"), ["main.rs"]);
    assert!(sandbox.read("crates/abc1-a/src/main.rs").starts_with("// abc1-a abc1_a\n"));
    let settings: toml::Table = sandbox.read("cases/abc1-a/problem.toml").parse().unwrap();
    assert_eq!(
        ["title", "time-limit", "compare"].map(|key| settings[key].as_str().unwrap()),
        [title, "1500ms", "tokens"]
    );
    sandbox.run(&["test", "abc1-a"]).exits(0);
    sandbox.run(&["stress", "abc1-a", "--runs", "5"]).exits(0);

    sandbox.run(&["new", "usual"]).exits(0).says("write `solve`");
    sandbox.run(&["new", "named", "--template", "atcoder"]).exits(0);
    sandbox
        .run(&["list"])
        .says("usual    -             2s     1GiB")
        .says("named    -             9s");
    sandbox.run(&["new", "x", "--template", "none"]).exits(2).says_on_stderr("atcoder, default");
    sandbox.append("templates/atcoder/src/main.rs", "// later");
    sandbox.run(&["test-all", "--skip-unstarted"]).exits(0).says("3 unstarted");
}

#[test]
fn a_template_that_would_break_the_workspace_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "first"]).exits(0);
    for (version, cause) in [("999", "strsim"), ("newest", "newest")] {
        sandbox.write("templates/default/Cargo.toml", format!("{MANIFEST}strsim = '{version}'"));
        let before = sandbox.snapshot();
        sandbox
            .run(&["new", "p"])
            .exits(2)
            .says_on_stderr("templates/default/Cargo.toml")
            .says_on_stderr(cause);
        assert_eq!(sandbox.snapshot(), before);
    }
    for (file, text, line) in [
        ("Cargo.toml", MANIFEST.replace("{{name}}", "fixed"), 2),
        ("Cargo.toml", MANIFEST.replace("2021", "2020"), 3),
        ("Cargo.toml", format!("{MANIFEST}x = "), 6),
        ("Cargo.toml", format!("{MANIFEST}[workspace]"), 6),
        ("Cargo.toml", format!("{MANIFEST}x = {{ path = '../../crates/x' }}"), 6),
        ("Cargo.toml", format!("{MANIFEST}[[example]]\nname = 'x'\npath = 'x.rs'"), 8),
        ("problem.toml", "\ntime-limt = '1s'".into(), 2),
    ] {
        sandbox.write(&format!("templates/default/{file}"), text);
        let before = sandbox.snapshot();
        sandbox
            .run(&["new", "p"])
            .exits(2)
            .says_on_stderr(&format!("templates/default/{file}:{line}:"));
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn a_problem_starts_from_a_file_of_either_kind() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        ".",
        &[("plain.rs", PLAIN), ("solve.rs", &crate::sandbox::solution("write!(writer, \"3\")?;"))],
    );
    for (name, sources) in [("plain", &["main.rs"][..]), ("solve", &["lib.rs", "main.rs"])] {
        sandbox.run(&["new", name, "--from", &format!("{name}.rs")]).exits(0);
        assert_eq!(sandbox.list(&format!("crates/{name}/src")), sources);
        sandbox.case(name, "a", "", "3");
    }
    assert_eq!(sandbox.read("crates/plain/src/main.rs"), PLAIN);
    sandbox.run(&["test-all", "--skip-unstarted"]).exits(0).says("2 problems (2 AC)");
    sandbox.cargo(&["check", "-p", "plain"]).exits(0);
}

#[test]
fn a_new_problem_inherits_the_lints_unless_its_template_has_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("templates/silent/Cargo.toml", MANIFEST);
    sandbox
        .write("templates/own/Cargo.toml", format!("{MANIFEST}[lints.rust]\nunused = 'allow'\n"));
    for (name, inherits) in [("silent", true), ("own", false)] {
        sandbox.write(&format!("templates/{name}/src/main.rs"), PLAIN);
        sandbox.run(&["new", name, "--template", name]).exits(0);
        let manifest = sandbox.read(&format!("crates/{name}/Cargo.toml"));
        assert_eq!(manifest.contains("[lints]\nworkspace = true\n"), inherits, "{manifest}");
    }
}

#[test]
fn a_problem_with_several_tests_starts_with_a_loop_over_them() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["init"]).exits(0);
    let import = |letter: &str, input: &str, output: &str| {
        let url = format!("https://codeforces.com/contest/7/problem/{letter}");
        let mut problem = crate::import_payloads::payload("Sum", &url);
        problem["tests"] = serde_json::json!([{ "input": input, "output": output }]);
        sandbox.write("payload.json", problem.to_string());
        sandbox.run(&["import", "payload.json"]).exits(0);
    };
    let (tests, sums) = ("2\n2\n1 2\n1\n5\n", "3\n5\n");
    import("A", tests, sums);
    import("B", "2\n1 2\n", "3\n");
    sandbox.run(&["test-all"]).exits(0).says("2 problems (2 AC)");
    assert_eq!(sandbox.list("crates/cf7a"), ["Cargo.toml", "src"]);

    // The loop is for `solve`, so it is left out of a template that has none.
    std::fs::remove_file(sandbox.path("templates/default/src/lib.rs")).unwrap();
    sandbox.write("templates/default/src/main.rs", "fn main() {}");
    import("C", tests, sums);
    assert_eq!(sandbox.list("crates/cf7c/src"), ["main.rs"]);
}
