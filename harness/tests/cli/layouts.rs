//! Importing Cargo packages of any layout, and the check programs of libraries.

use crate::sandbox::Sandbox;

const COPY: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

pub fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}")
}

#[test]
fn each_target_comes_with_its_files_and_its_cases() {
    let sandbox = Sandbox::new();
    let including = r#"#[path = "../util.rs"] mod util;
        fn main() { print!("{}{}{}", util::N, include_str!("../../n.txt"),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/m.txt"))) }"#;
    let featured = "fn main() { print!(\"{}\", cfg!(feature = \"fast\")) }";
    let files = [
        ("abc1/a/Cargo.toml", &*package("a", "")),
        ("abc1/a/src/main.rs", COPY),
        ("abc1/a/tests/input1.txt", "1"),
        ("abc1/a/tests/output1.txt", "1"),
        ("many/Cargo.toml", &package("many", "[features]\ndefault = ['fast']\nfast = []")),
        ("many/src/bin/a.rs", including),
        ("many/src/util.rs", "pub const N: u8 = 1;"),
        ("many/n.txt", "2"),
        ("many/data/m.txt", "3"),
        ("many/tests/a/input/0.txt", ""),
        ("many/tests/a/output/0.txt", "123"),
        ("many/examples/abc2_b.rs", featured),
        ("many/tests/abc2_b_1.in", ""),
        ("many/tests/abc2_b_1.out", "true"),
        ("many/tests/z/1.in", ""),
        ("many/old/try.rs", COPY),
        ("download/problem.yaml", "name: One package among the solutions"),
    ];
    sandbox.write_all("../old", &files);
    sandbox
        .run(&["import", "../old"])
        .exits(0)
        .says_on_stderr("many/tests/z/1.in")
        .says("without cases: p-try");
    assert_eq!(sandbox.list("cases"), ["abc1-a", "abc2-b", "many-a", "p-try"]);
    sandbox.case("p-try", "1", "1", "1");
    sandbox.run(&["test-all"]).exits(0).says("4 cases (4 AC)");
    for path in ["../old/many/src/bin/a.rs", "many/src/bin/a.rs", "bin/a"] {
        sandbox.run(&["test", path]).exits(0).says_on_stderr("problem: many-a");
    }
    sandbox.run(&["test", "../old/many"]).exits(0).says("3 problems");

    std::fs::rename(sandbox.path("../old/abc1/a"), sandbox.path("../download")).unwrap();
    sandbox.run(&["import", "../download"]).exits(0).says("1 here already");
}

#[test]
fn another_contest_in_the_same_folder_is_another_problem() {
    let sandbox = Sandbox::new();
    let unpack = |contest: &str, version: &str| {
        let listed = format!(
            "[package.metadata.cargo-compete.bin]\na = {{ problem = 'https://atcoder.jp/contests/{contest}/tasks/{contest}_a' }}"
        );
        let source = format!("{COPY} // {contest} {version}");
        sandbox.write_all(
            "../dl",
            &[("Cargo.toml", &package("dl", &listed)), ("src/bin/a.rs", &source)],
        );
        sandbox.run(&["import", "../dl"]).exits(0)
    };
    unpack("abc1", "").says_on_stderr("Competitive Companion's button");
    unpack("abc2", "");
    unpack("abc2", "edited")
        .says_on_stderr("another version of these solutions, and yours stay: abc2-a");
    assert_eq!(sandbox.list("cases"), ["abc1-a", "abc2-a"]);
}

#[test]
fn the_extension_adds_cases_to_a_solution_that_knows_only_its_contest() {
    let sandbox = Sandbox::new();
    let files = [
        ("cargo-atcoder.toml", ""),
        ("abc7/Cargo.toml", &package("abc7", "")),
        ("abc7/src/bin/a.rs", COPY),
    ];
    sandbox.write_all("../old", &files);
    sandbox.run(&["import", "../old"]).exits(0);
    let payload = r#"{"name": "A", "url": "https://atcoder.jp/contests/abc7/tasks/abc7_a", "tests": [{"input": "1", "output": "1"}]}"#;
    sandbox.write("../page.json", payload);
    sandbox.run(&["import", "../page.json"]).exits(0).says("abc7-a exists already; added 1 case");
}

#[test]
fn cases_of_one_stem_both_come() {
    let sandbox = Sandbox::new();
    let suite =
        "type: Batch\nextend:\n- {type: Text, path: ., in: '**/in/*.txt', out: '**/out/*.txt'}";
    let files = [
        ("a.YML", suite),
        ("x/in/1.txt", "1"),
        ("x/out/1.txt", "2"),
        ("y/in/1.txt", "3"),
        ("y/out/1.txt", "4"),
    ];
    sandbox.write_all("../suite", &files);
    sandbox.run(&["import", "../suite/a.YML", "--name", "p"]).exits(0).says("2 cases");
    assert_eq!([sandbox.read("cases/p/y/1.in"), sandbox.read("cases/p/y/1.out")], ["3", "4"]);
}

#[cfg(unix)]
#[test]
fn check_programs_share_the_cases_of_a_checkout_and_verify_their_library() {
    let sandbox = Sandbox::new();
    let program = |problem: &str, more: &str, function: &str| {
        format!(
            "// competitive-verifier: PROBLEM https://judge.yosupo.jp/problem/{problem}\n{more}\nfn main() {{ print!(\"{{}}\", own::{function}()) }}"
        )
    };
    let files = [
        ("Cargo.toml", &*package("own", "")),
        ("src/lib.rs", "pub fn one() -> u8 { 1 } pub fn two() -> u8 { 2 }"),
        ("examples/first.rs", &program("ones", "", "one")),
        ("examples/second.rs", &program("ones", "// competitive-verifier: TLE 2", "two")),
        ("examples/later.rs", &program("later", "// verification-helper: ERROR 1e-6", "one")),
        ("examples/off.rs", &program("ones", "// verification-helper: IGNORE", "one")),
    ];
    sandbox.write_all("../own", &files);
    let checker = "#include <fstream>\nint main(int, char** v) { int n = 0; std::ifstream(v[2]) >> n; return n != 1; }";
    let large = "0 ".repeat(50_000);
    let files = [
        ("math/ones/info.toml", "title = 'Ones'\ntimelimit = 5.0"),
        ("math/ones/checker.cpp", checker),
        ("math/ones/in/small.in", "0"),
        ("math/ones/out/small.out", "2"),
        ("math/ones/in/large.in", &large),
        ("math/ones/out/large.out", "2"),
        ("math/later/info.toml", ""),
    ];
    sandbox.write_all("../checkout", &files);
    sandbox.write_all("../own/vendor", &[files[0], files[6]]);
    sandbox
        .run(&["import", "../checkout"])
        .exits(2)
        .says_on_stderr("import your check programs first");
    sandbox
        .run(&["import", "../own"])
        .exits(0)
        .says("IGNORE comment: examples/off.rs")
        .says_on_stderr("import a generated checkout");
    assert!(sandbox.read("cases/yosupo-later/problem.toml").contains("0.000001"));
    sandbox
        .run(&["import", "../checkout"])
        .exits(0)
        .says("to 2 problems; 2 cases")
        .says_on_stderr("generate.py -p later");
    sandbox.judge("yosupo-ones").has("large", "AC", "");
    sandbox.judge("second").has("small", "WA", "");
    assert!(sandbox.read("cases/yosupo-ones/problem.toml").contains("\"5s\""));
    assert!(sandbox.read("cases/second/problem.toml").contains("\"2s\""));
    sandbox.run(&["library"]).exits(0).says("verified   ../own/src/lib.rs").says("unreached: two");

    assert_eq!(sandbox.read("shared-cases/yosupo-ones/.gitignore"), "/large.in\n/large.out\n");
    let before = sandbox.snapshot();
    ["in", "out"].iter().for_each(|it| {
        std::fs::remove_file(sandbox.path(&format!("shared-cases/yosupo-ones/large.{it}"))).unwrap()
    });
    let test = || sandbox.run(&["test", "yosupo-ones"]);
    test().exits(2).says("lacks the large cases");
    sandbox.run(&["import", "../checkout"]).exits(0);
    assert!(sandbox.snapshot() == before);
    test().exits(0);
}
