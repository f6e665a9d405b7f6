//! Importing archives of cargo-compete and cargo-atcoder.

use crate::import_folders::assert_settings;
use crate::sandbox::Sandbox;

const TEMPLATE: &str = "fn main() { println!(\"todo\"); }";
const USES_A_CRATE: &str = "mod help;\r\nfn main() { let async_ = strsim::levenshtein(\"ab\", \"\"); println!(\"00{}\", async_ + help::FIVE) }";
const PLAIN: &str = "fn main() { println!(\"0.5\") }";

fn package(name: &str, rest: &str) -> String {
    format!(
        "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2018'\n{rest}\n[dependencies]\nhumantime = '*'\nstrsim = '=0.11.0'\nabsent = '1'"
    )
}

fn archive() -> Sandbox {
    let sandbox = Sandbox::new();
    let listed = "[package.metadata.cargo-compete.bin]
        v-1 = { alias = '1', problem = 'https://atcoder.jp/contests/abc1/tasks/abc1_h' }
        b = { name = 'v-b', problem = { url = 'https://atcoder.jp/contests/abc2/tasks/abc2_b' } }
        c = { problem = 'https://atcoder.jp/contests/abc3/tasks/abc3_c' }
        [[bin]]\nname = 'v-1'\npath = 'src/bin/1/main.rs'\n[[bin]]\nname = 'v-b'\npath = 'src/bin/b.rs'";
    let files = [
        ("compete.toml", &*format!("[template]\nsrc = '{TEMPLATE}'")),
        ("v/Cargo.toml", &package("v", listed)),
        ("v/src/bin/1/main.rs", USES_A_CRATE),
        ("v/src/bin/1/help.rs", "pub const FIVE: usize = 5;"),
        ("v/src/bin/b.rs", PLAIN),
        ("v/src/bin/c.rs", "fn main() { loop {} }"),
        ("v/src/bin/d.rs", &format!("use std::io;\n{TEMPLATE}")),
        ("v/src/bin/e.rs", "fn main() { absent::run() }"),
        (
            "v/testcases/1.yml",
            "type: Batch\ntimelimit: 2s 500ms\nmatch: Lines\ncases:\n- in: ''\n  out: 007\nextend:\n- {type: Text, path: ./1, in: /in/*.txt, out: /out/*.txt}",
        ),
        ("v/testcases/1/in/more.txt", "x"),
        ("v/testcases/1/out/more.txt", "007"),
        (
            "v/testcases/b.yml",
            "type: Batch\ntimelimit: ~\nmatch:\n  Float: {relative_error: ~, absolute_error: 1e-3}\ncases:\n- name: one\n  in: |\n    1\n  out: \"0.5001\\n\"",
        ),
        ("v/testcases/c.yml", "type: Interactive\ntimelimit: 2s"),
        ("bad/Cargo.toml", "[package"),
        ("bad/src/main.rs", PLAIN),
        ("abc9/Cargo.toml", &package("abc9", "")),
        ("abc9/src/bin/a.rs", PLAIN),
    ];
    sandbox.write_all("../old", &files);
    sandbox
}

#[test]
fn each_solution_comes_once_and_a_bad_one_stops_nothing() {
    let sandbox = archive();
    let run = sandbox.run(&["import", "../old"]).exits(0).says("imported 4 solutions with 3 cases");
    run.says("1 untouched")
        .says("2 failed")
        .says_on_stderr(&format!("bad{}Cargo.toml:1", std::path::MAIN_SEPARATOR))
        .says_on_stderr("`absent`")
        .says("1 interactive");
    assert_eq!(sandbox.list("cases"), ["abc1-h", "abc2-b", "abc3-c", "abc9-a"]);
    assert_eq!(sandbox.read("crates/abc1-h/src/main.rs"), USES_A_CRATE);
    let manifest = sandbox.read("crates/abc1-h/Cargo.toml");
    assert!(
        manifest.contains("edition = \"2018\"")
            && manifest
                .ends_with("[dependencies]\nstrsim = \"0.11.0\"\n\n[lints]\nworkspace = true\n")
    );
    let settings = "url = 'https://atcoder.jp/contests/abc1/tasks/abc1_h'\ntime-limit = '2500ms'\nmemory-limit = '1GiB'\ncompare = 'lines'";
    assert_settings(&sandbox, "abc1-h", settings);
    sandbox.run(&["test", "abc1-h", "abc2-b"]).exits(0).says("3 cases (3 AC)");

    let before = sandbox.snapshot();
    for again in ["../old", "../old/v", "../old/v/testcases/b.yml"] {
        sandbox.run(&["import", again]).exits(0).says("imported 0 solutions");
    }
    assert_eq!(sandbox.snapshot(), before);
    sandbox.write("../old/v/src/bin/d.rs", PLAIN);
    sandbox.append("../old/v/testcases/b.yml", "\n- {in: '2', out: '1'}");
    sandbox.run(&["import", "../old"]).exits(0).says("imported 1 solution").says("gained 1 case");
}

#[test]
#[cfg(unix)]
fn one_suite_comes_with_its_checker() {
    let sandbox = archive();
    let matcher = "match:\n  Checker:\n    cmd: grep -q \"$(cat \"$INPUT\")\" \"$ACTUAL_OUTPUT\"\n    shell: Bash";
    sandbox.write(
        "../old/v/testcases/b.yml",
        format!("type: Batch\n{matcher}\ncases: [{{in: '5'}}, {{in: '6'}}]"),
    );
    sandbox
        .run(&["import", "../old/v/testcases/b.yml", "--name", "own"])
        .exits(0)
        .says("1 with a checker");
    assert_eq!(sandbox.list("cases"), ["own"]);
    sandbox.judge("own").has("sample-1", "AC", "").has("sample-2", "WA", "checker");
}
