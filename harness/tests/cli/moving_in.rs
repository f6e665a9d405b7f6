//! Solutions that are no Cargo package, and data for a problem that is already there.

use crate::import_payloads::payload;
use crate::layouts::package;
use crate::sandbox::Sandbox;

const SQUARE: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", text.trim().parse::<i64>().unwrap().pow(2)); }";

#[test]
fn single_files_come_with_what_lies_beside_them() {
    let sandbox = Sandbox::new();
    let page = r#"{"name":"A. Tiny","url":"https://codeforces.com/contest/9/problem/A","timeLimit":1000,"input":{"type":"stdin","fileName":null},"tests":[{"input":"2\n","output":"4\n"}]}"#;
    let tasks = r#"{"tasks":[{"label":"A","title":"T","url":"https://atcoder.jp/contests/abc9/tasks/abc9_a","directory":{"path":"a"}}]}"#;
    let first_line = format!("//{}\n{SQUARE}", page.replace("/A\"", "/B\""));
    sandbox.write_all(
        "../old",
        &[
            ("1001/a.rs", SQUARE),
            ("1001/a_input0.txt", "3"),
            ("1001/a_output0.txt", "9"),
            ("1002/a.rs", SQUARE),
            ("1002/gen.rs", SQUARE),
            ("1001/b.rs", "pub fn solve() {}"),
            ("1002/input.txt", "3"),
            ("1002/output.txt", "8"),
            ("A_Tiny.rs", SQUARE),
            (".cph/.A_Tiny.rs_0123.prob", page),
            ("task.rs", &first_line),
            ("acc/a/main.rs", SQUARE),
            ("acc/contest.acc.json", tasks),
        ],
    );
    let run = sandbox.run(&["import", "../old"]).exits(0).says("5 solutions with 3 cases");
    run.says_on_stderr("takes one: 1002/gen.rs")
        .says_on_stderr("out of git: 1002/input.txt")
        .says_on_stderr("not imported: 1001/b.rs");
    assert_eq!(sandbox.list("cases"), ["abc9-a", "cf9a", "cf9b", "p-1001-a", "p-1002-a"]);
    sandbox.run(&["test", "A_Tiny", "1001"]).exits(0).says("2 cases (2 AC)");
    sandbox.run(&["import", "../old"]).exits(0).says("imported 0 solutions");
    sandbox.run(&["import", "../old/1002/gen.rs", "--name", "own"]).exits(0).says("1 solution");
}

#[test]
fn a_broken_package_costs_only_itself_and_old_names_select() {
    let sandbox = Sandbox::new();
    let named = "[package.metadata.cargo-compete.bin]
        old-b7 = { alias = 'b7', problem = 'https://atcoder.jp/contests/old/tasks/old_cf' }
        [[bin]]\nname = 'old-b7'\npath = 'src/bin/b7.rs'";
    sandbox.write_all(
        "../old",
        &[
            ("good/Cargo.toml", &package("old", named)),
            ("good/src/bin/b7.rs", SQUARE),
            ("stale/Cargo.toml", &package("stale", "[dependencies]\nmine = { path = '../gone' }")),
            ("stale/src/main.rs", "fn main() { mine::run(); }"),
        ],
    );
    sandbox.run(&["import", "../old"]).exits(0).says_on_stderr("stale did not come");
    assert_eq!(sandbox.list("cases"), ["old-cf"]);
    sandbox.run(&["set", "old-b7", "time-limit=3s"]).exits(0).says("cases/old-cf/");
}

#[test]
fn data_and_pages_find_the_problems_that_are_there() {
    let sandbox = Sandbox::new();
    let import_page = |title: &str, url: &str| {
        sandbox.write("../page.json", payload(title, url).to_string());
        sandbox.run(&["import", "../page.json"]).exits(0)
    };
    for letter in ["a", "b"] {
        import_page("T", &format!("https://atcoder.jp/contests/abc9/tasks/abc9_{letter}"));
        let dir = format!("../ABC9/{}", letter.to_uppercase());
        sandbox.write_all(&dir, &[("in/01.txt", letter), ("out/01.txt", "1")]);
    }
    let run = sandbox.run(&["import", "../ABC9"]).exits(0);
    run.says("abc9-a exists already; added 1").says("abc9-b exists already; added 1");

    sandbox.write_all("../old", &[("tiny_square.rs", SQUARE), ("my_two_sets.rs", SQUARE)]);
    sandbox.run(&["import", "../old"]).exits(0);
    import_page("Tiny Square", "https://cses.fi/problemset/task/1").says("tiny-square exists");
    assert!(sandbox.read("cases/tiny-square/problem.toml").contains("task/1"));
    import_page("Two Sets", "https://cses.fi/problemset/task/2").says_on_stderr("as my-two-sets;");
}

#[test]
fn tools_are_no_solution_whichever_programs_they_have() {
    let sandbox = Sandbox::new();
    for (program, key) in [("gen", "undecided"), ("vis", "checker")] {
        let (dir, source) = (format!("../{program}/tools"), format!("src/bin/{program}.rs"));
        let files =
            [("Cargo.toml", &*package("tools", "")), (&source, SQUARE), ("in/0000.txt", "1")];
        sandbox.write_all(&dir, &files);
        let name = format!("only-{program}");
        sandbox.run(&["import", &dir, "--name", &name, "--score", "max"]).exits(0).omits("ready");
        assert!(sandbox.read(&format!("cases/{name}/problem.toml")).contains(key));
    }
}

#[test]
fn a_check_program_gets_its_local_cases_or_is_left_to_judge_itself() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "../old",
        &[
            ("local.rs", &format!("// competitive-verifier: LOCALCASE ./data\n{SQUARE}")),
            ("alone.rs", &format!("// competitive-verifier: STANDALONE\n{SQUARE}")),
            ("data/1.in", "2"),
            ("data/1.out", "4"),
        ],
    );
    sandbox.run(&["import", "../old"]).exits(0).says("1 solution with 1 case").says("STANDALONE");
}

#[test]
fn a_solution_in_python_2_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "../triple",
        &[
            ("problem.yaml", "name: Triple"),
            ("data/secret/1.in", "4"),
            ("data/secret/1.ans", "12"),
            ("submissions/accepted/old.py", "print int(raw_input()) * 3"),
            ("submissions/accepted/new.py", "print(int(input()) * 3)"),
        ],
    );
    sandbox
        .run(&["import", "../triple"])
        .exits(0)
        .says_on_stderr("Python 3: submissions/accepted/old.py");
    assert_eq!(sandbox.list("crates/triple/solutions"), ["new.py"]);
}
