//! Importing what the browser extension sends.

use crate::sandbox::{Run, Sandbox};
use serde_json::{Value, json};

pub fn payload(title: &str, url: &str) -> Value {
    json!({
        "name": title, "group": "Judge", "url": url, "interactive": false,
        "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{"input": "2\n1 2\n", "output": "3\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
    })
}

fn import(sandbox: &Sandbox, payload: &Value) -> Run {
    sandbox.write("payload.json", format!("\u{feff}{payload:#}").replace('\n', "\r\n"));
    sandbox.run(&["import", "payload.json"])
}

#[test]
fn known_judges_give_predictable_names() {
    let sandbox = Sandbox::new();
    for (url, name) in [
        ("https://atcoder.jp/contests/abc096/tasks/abc096_a?lang=en", "abc096-a"),
        ("https://codeforces.com/problemset/problem/118/A?locale=en", "cf118a"),
        ("http://m1.codeforces.com/group/x/contest/1900/problem/F2", "cf1900f2"),
        ("https://codeforc.es/gym/100001/problem/B", "cf100001b"),
        ("https://acm.hdu.edu.cn/showproblem.php?pid=1000", "hdu1000"),
        (
            "https://acm.hdu.edu.cn/contests/contest_showproblem.php?pid=1000&cid=798",
            "hdu-c798-1000",
        ),
        ("https://vjudge.net/problem/HDU-3642", "hdu3642"),
        ("https://www.acmicpc.net/problem/1008", "boj1008"),
    ] {
        import(&sandbox, &payload("A", url))
            .exits(0)
            .says(&format!("created {name}: A, 1 case, 1500ms, 64MiB"));
    }
    let mirror = payload("Другое", "https://codeforces.net/contest/118/problem/A");
    import(&sandbox, &mirror).exits(0).says("cf118a exists already");
}

#[test]
fn any_title_gives_a_valid_and_distinct_name_and_stays_text() {
    let sandbox = Sandbox::new();
    let long = "word ".repeat(80);
    let titles = [
        "두 수",
        "两数",
        "A/B",
        "A-B",
        "../../up",
        "1000",
        "fn",
        &long,
        "",
        "\"\"\"\n[[case]] */ \u{1b}c",
    ];
    for title in titles {
        let run = import(&sandbox, &payload(title, "https://judge.example/contest"))
            .exits(0)
            .omits("\u{1b}");
        let name = run.out.strip_prefix("created ").unwrap().split(':').next().unwrap();
        let settings: toml::Table =
            sandbox.read(&format!("cases/{name}/problem.toml")).parse().unwrap();
        assert_eq!(settings["title"].as_str(), Some(title));
    }
    sandbox.run(&["test-all"]).exits(0).says("10 problems (10 AC)");
}

#[test]
fn limits_files_and_interaction_carry_over() {
    let sandbox = Sandbox::new();
    let mut files = payload("files", "");
    files["input"] = json!({"type": "file", "fileName": "a\"b.in"});
    files["output"] = json!({"type": "file", "fileName": "../out"});
    (files["timeLimit"], files["memoryLimit"]) = (json!(0), json!(1));
    let run = import(&sandbox, &files)
        .exits(0)
        .says_on_stderr("falls back to 2s")
        .says_on_stderr("falls back to 256MiB");
    run.says_on_stderr("`../out` is not a plain file name");
    assert!(sandbox.read("cases/files/problem.toml").contains("input-file = 'a\"b.in'"));
    // Windows allows no quotation mark in the name of a file.
    if cfg!(unix) {
        sandbox.run(&["test", "files"]).exits(0);
    }

    let mut talk = payload("talk", "");
    talk["interactive"] = json!(true);
    import(&sandbox, &talk).exits(0).says("0 cases").says_on_stderr("add-interactor talk");
    assert_eq!(sandbox.list("cases/talk"), ["problem.toml", "transcript-1.txt"]);

    for broken in [json!({"name": "x"}), json!([]), json!({"name": "x", "tests": [{"input": 1}]})] {
        import(&sandbox, &broken)
            .exits(2)
            .says_on_stderr("payload.json")
            .says_on_stderr(" at line ");
    }
    assert_eq!(sandbox.list("cases"), ["files", "talk"]);
}

#[test]
fn importing_again_only_adds_what_is_new() {
    let sandbox = Sandbox::new();
    let mut problem = payload("Sum", "https://judge.example/1");
    import(&sandbox, &problem).exits(0);
    sandbox.edit("cases/sum/problem.toml", "1500ms", "3s");
    sandbox.edit("cases/sum/problem.toml", "judge.example", "mirror.example");
    sandbox.write("crates/sum/src/lib.rs", "// mine");
    sandbox.case("sum", "sample-1", "2\r\n1 2", "corrected");
    sandbox.case("sum", "sample-2", "mine", "mine");
    let mine = [
        "cases/sum/problem.toml",
        "crates/sum/src/lib.rs",
        "cases/sum/sample-1.out",
        "cases/sum/sample-2.in",
    ];
    let before = mine.map(|path| sandbox.read(path));

    problem["tests"].as_array_mut().unwrap().push(json!({"input": "0\n", "output": "0\n"}));
    import(&sandbox, &problem)
        .exits(0)
        .says("added 1 case")
        .says_on_stderr("time-limit = \"1500ms\"")
        .says_on_stderr("sample-1");
    import(&sandbox, &problem).exits(0).says("no case is new");
    assert_eq!(mine.map(|path| sandbox.read(path)), before);
    assert_eq!(sandbox.read("cases/sum/sample-3.in"), "0\n");

    import(&sandbox, &payload("Sum", "https://judge.example/2")).exits(0).says("created sum-2");
    sandbox
        .run(&["import", "payload.json", "--name", "sum"])
        .exits(2)
        .says_on_stderr("another problem");
}

#[test]
fn a_contests_one_page_and_a_mirror_name_the_problem_itself() {
    let sandbox = Sandbox::new();
    for (title, name) in [("A. Theatre Square", "cf1a"), ("B. Spreadsheets", "cf1b")] {
        let sent = payload(title, "https://codeforces.com/contest/1/problems");
        import(&sandbox, &sent).exits(0).says(&format!("created {name}"));
    }
    let mirrored = payload("Theatre Square", "https://vjudge.net.cn/problem/CodeForces-1A");
    import(&sandbox, &mirrored).exits(0).says("cf1a exists already");
}
