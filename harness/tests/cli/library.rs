//! `library`, and `test` on a library's file.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

const FILES: [(&str, &str); 6] = [
    ("lib.rs", "pub mod dsu; pub mod graph; mod inner; pub mod never; pub mod wrong; pub use dsu::Dsu;"),
    (
        "dsu.rs",
        "pub struct Dsu; impl Dsu { pub fn new() -> Self { Dsu } pub fn size(&self) -> u32 { crate::inner::one() }
            pub fn merge(&self) {} pub(crate) fn hidden(&self) {} }
        pub struct Other; impl Other { pub fn new() -> Self { Other } }",
    ),
    ("inner.rs", "pub fn one() -> u32 { 1 }"),
    ("graph.rs", "pub trait Walk { fn bfs(&self) -> u32 { 1 } fn dfs(&self) {} } impl Walk for u8 {}"),
    ("never.rs", "pub fn size() {} #[cfg(test)] pub fn only_in_tests() {}"),
    ("wrong.rs", "pub fn one() -> u32 { 2 }"),
];

fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.library("algo", "", &FILES);
    sandbox.library("alone", "", &[("lib.rs", "pub fn f() {}")]);
    for (name, answer) in [
        ("sets", "algo::Dsu::new().size()"),
        ("walks", "algo::graph::Walk::bfs(&0u8)"),
        ("fails", "algo::wrong::one() * algo::Dsu::new().size()"),
        // It names a module only in an import and in a function that nothing calls.
        ("idle", "1"),
    ] {
        sandbox.problem(name, &format!("write!(writer, \"{{}}\", {answer})?;"));
        sandbox.depend(name, "algo = { path = '../algo' }");
        sandbox.case(name, "a", "", "1");
    }
    sandbox.append("crates/idle/src/lib.rs", "use algo::never::size; pub fn unused() { size() }");
    sandbox
}

fn module(report: &Value, path: &str) -> Value {
    let libraries = report["libraries"].as_array().unwrap().iter();
    let mut modules = libraries.flat_map(|library| library["modules"].as_array().unwrap());
    let found = modules
        .find(|it| it["path"] == format!("crates/{path}"))
        .unwrap_or_else(|| panic!("{path}: {report:#}"));
    json!([found["verified_by"], found["failing"], found["unreached"]])
}

#[test]
fn a_module_is_verified_only_by_a_passing_problem_that_reaches_it() {
    let sandbox = workspace();
    let report = || sandbox.run(&["library", "--format", "json"]).exits(0).json();
    let first = report();
    for (path, expected) in [
        ("algo/src/dsu.rs", json!([["sets"], ["fails"], ["Dsu::merge", "Other::new"]])),
        ("algo/src/inner.rs", json!([["sets"], ["fails"], []])),
        ("algo/src/graph.rs", json!([["walks"], [], ["Walk::dfs"]])),
        ("algo/src/never.rs", json!([[], [], ["size"]])),
        ("algo/src/wrong.rs", json!([[], ["fails"], ["one"]])),
        ("algo/src/lib.rs", json!([["sets", "walks"], ["fails"], []])),
        ("alone/src/lib.rs", json!([[], [], ["f"]])),
    ] {
        assert_eq!(module(&first, path), expected, "{path}");
    }
    assert!(sandbox.run(&["library"]).out.starts_with("unverified"));
    sandbox.run(&["library", "algo", "--check"]).exits(1).omits("alone");
    sandbox
        .run(&["library", "--format", "markdown"])
        .exits(0)
        .says("| [crates/algo/src/graph.rs](crates/algo/src/graph.rs) | [walks](crates/walks) |");
    sandbox.run(&["library", "sets"]).exits(2).says_on_stderr("no library is called");

    // A comment moves every function, and changes no built library.
    sandbox.write("crates/algo/src/dsu.rs", format!("// Sets.\n{}", FILES[1].1));
    assert_eq!(report(), first);
    sandbox.write("crates/algo/src/wrong.rs", FILES[2].1);
    sandbox.solve("idle", "algo::never::size(); write!(writer, \"1\")?;");
    sandbox.run(&["library", "algo", "--check"]).exits(0);
    sandbox.solve("idle", "algo::never::size(); nonsense");
    sandbox.run(&["library", "algo", "--check"]).exits(1).says_on_stderr("idle verifies nothing");
}

#[test]
fn a_librarys_file_selects_the_problems_that_use_it() {
    let sandbox = workspace();
    let judged = |path: &str| {
        let report = sandbox.run(&["test", path, "--format", "json", "--no-second-look"]).json();
        let names =
            report["problems"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(judged("crates/algo/src/inner.rs"), "fails sets");
    assert_eq!(judged("crates/algo"), "fails sets walks");
    assert_eq!(judged("crates/algo/Cargo.toml"), "fails idle sets walks");
    sandbox.run(&["test", "crates/algo/src/never.rs"]).exits(2).says_on_stderr("no problem uses");

    let watch = sandbox.start(&["test", "crates/algo/src/graph.rs", "--watch"]);
    watch.wait_for("ok: 1 problem");
    watch.wait_for("watching");
    sandbox.edit("crates/algo/src/graph.rs", "{ 1 }", "{ 3 }");
    watch.wait_for("FAILED: 1 problem");
    sandbox
        .write("crates/algo/src/inner.rs", "pub fn one() -> u32 { crate::graph::Walk::bfs(&0u8) }");
    watch.wait_for("FAILED: 3 problems");
    drop(watch);
    sandbox.write("crates/algo/src/graph.rs", "broken");
    assert_eq!(judged("crates/algo/src/graph.rs"), "fails idle sets walks");
}
