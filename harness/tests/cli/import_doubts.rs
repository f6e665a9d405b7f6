//! An import names its problems well, and leaves nothing out or merges it in silence.

use crate::import_payloads::payload;
use crate::layouts::package;
use crate::sandbox::Sandbox;

fn printing(text: &str) -> String {
    format!("pub fn main() {{ println!({text:?}) }}")
}

#[test]
fn a_name_comes_from_the_part_of_the_path_that_differs() {
    let sandbox = Sandbox::new();
    for year in ["y21", "y22"] {
        let files = [("Cargo.toml", &*package("day1", "")), ("src/main.rs", &printing(year))];
        sandbox.write_all(&format!("../old/{year}/day1"), &files);
    }
    for file in ["dice/mod", "towers/mod", "coins/mine", "grid/mine", "v1/abc1/a", "v2/abc1/a"] {
        sandbox.write(&format!("../old/cses/{file}.rs"), printing(file));
    }
    sandbox.run(&["import", "../old"]).exits(0);
    let names = [
        "abc1-a",
        "coins-mine",
        "dice",
        "grid-mine",
        "towers",
        "v2-abc1-a",
        "y21-day1",
        "y22-day1",
    ];
    assert_eq!(sandbox.list("cases"), names);
    sandbox.write("../old/y22/day1/src/main.rs", printing("edited"));
    sandbox.run(&["import", "../old"]).exits(0).says("8 here already");
}

#[test]
fn the_button_finds_a_solution_by_its_contest_and_letter_or_names_it() {
    let sandbox = Sandbox::new();
    for file in ["problem0999/problem0999c", "round998/c"] {
        sandbox.write(&format!("../codeforces/{file}.rs"), printing(file));
    }
    sandbox.run(&["import", "../codeforces"]).exits(0);
    let url = |contest: u32| format!("https://codeforces.com/contest/{contest}/problem/C");
    let press = |contest: u32| {
        sandbox.write("../page.json", payload("C. Tiny", &url(contest)).to_string());
        sandbox.run(&["import", "../page.json"]).exits(0)
    };
    press(999).says("problem0999c exists already; added 1").says_on_stderr("problem0999c.rs");
    press(998).says("created cf998c").says_on_stderr("set round998-c");
    for dir in ["crates/cf998c", "cases/cf998c"] {
        std::fs::remove_dir_all(sandbox.path(dir)).unwrap();
    }
    sandbox.run(&["set", "round998-c", &format!("url={}", url(998))]).exits(0);
    press(998).says("round998-c exists already; added 1");
    for name in ["problem0999c", "round998-c"] {
        let settings = sandbox.read(&format!("cases/{name}/problem.toml"));
        assert!(settings.contains("\"1500ms\"") && settings.contains("\"64MiB\""), "{settings}");
    }
}

#[test]
fn an_answer_beside_the_solutions_own_output_counts() {
    let sandbox = Sandbox::new();
    let cases = [("0.in", "3"), ("0.ans", "9"), ("0.out", "8")];
    sandbox.write_all("../old/sum/testcases", &cases);
    sandbox.write("../old/sum/sol.rs", printing("8"));
    sandbox.run(&["import", "../old"]).exits(0).says_on_stderr("left out: testcases/0.out");
    sandbox.run(&["test", "sum"]).exits(1).says("WA");
}

#[test]
fn the_input_of_a_day_comes_and_samples_of_any_format_are_named() {
    let sandbox = Sandbox::new();
    let files = [
        ("day1/Cargo.toml", &*package("day1", "")),
        ("day1/src/main.rs", &printing("1")),
        ("day1/input.txt", "12"),
        ("day1/testcases/a.toml", "[[cases]]"),
        ("sets/Cargo.toml", &package("sets", "")),
        ("sets/src/lib.rs", "pub mod dice;"),
        ("sets/src/dice/mod.rs", &printing("2")),
        ("sets/src/dice/input.txt", "3"),
    ];
    sandbox.write_all("../old", &files);
    let run =
        sandbox.run(&["import", "../old"]).exits(0).says("1 with a case that has no answer: day1");
    run.says_on_stderr("imported: day1/testcases/a.toml")
        .says_on_stderr(": sets/src/dice/input.txt");
    assert_eq!(sandbox.read("cases/day1/1.in"), "12");
}

#[test]
fn a_procedural_macro_of_the_archive_stays_one() {
    let sandbox = Sandbox::new();
    let files = [
        ("Cargo.toml", &*package("days", "[lib]\nproc-macro = true")),
        (
            "src/lib.rs",
            "use proc_macro::TokenStream;
            #[proc_macro_attribute] pub fn entry(_: TokenStream, item: TokenStream) -> TokenStream { item }
            fn main() {}",
        ),
        ("src/bin/01.rs", &format!("#[days::entry] {}", printing("4"))),
        ("inputs/01.in", "2"),
        ("inputs/01.out", "4"),
    ];
    sandbox.write_all("../old", &files);
    sandbox.run(&["import", "../old"]).exits(0).says_on_stderr("procedural macro");
    sandbox.run(&["test-all"]).exits(0).says("1 AC");
}

#[test]
fn the_folders_of_a_contest_are_not_merged_in_silence() {
    let sandbox = Sandbox::new();
    let import = |dir: &str, stems: [&str; 2]| {
        for (stem, ending) in stems.iter().flat_map(|stem| [(stem, "in"), (stem, "ans")]) {
            sandbox.write(&format!("../{dir}/{stem}.{ending}"), stem);
        }
        sandbox.run(&["import", &format!("../{dir}")]).exits(0)
    };
    import("day1", ["apple/apple1", "road/road1"]);
    import("day2", ["pear/1", "tree/1"]).says_on_stderr("pear, tree became one problem");
    import("sizes", ["small/small1", "large/large1"]).says_on_stderr("became one problem");
    assert_eq!(sandbox.list("cases"), ["apple", "day2", "road", "sizes"]);
}

#[test]
fn what_cannot_be_imported_gets_the_step_that_works() {
    let sandbox = Sandbox::new();
    for (file, advice) in [("../d.tar.gz", "unpack it"), ("../d.pdf", "is not a folder")] {
        sandbox.write(file, [0x1f, 0x8b, 8]);
        let run = sandbox.run(&["import", file]).exits(2).says_on_stderr(advice);
        assert!(!run.err.contains("UTF-8"));
    }
    let other = Sandbox::cold();
    other.problem("p", r#"writeln!(writer, "1")?;"#);
    other.case("p", "a", "", "1");
    for dir in [".", "crates/p"] {
        let run = sandbox.run(&["import", &other.path(dir).to_string_lossy()]).exits(2);
        run.says_on_stderr("copy each problem's folders");
    }
    for dir in ["crates/p", "cases/p"] {
        gavel_os::files::drafts::copy_tree(&other.path(dir), &sandbox.path(dir)).unwrap();
    }
    sandbox.run(&["test-all"]).exits(0).says("1 AC");
}

#[test]
fn a_copy_of_a_solution_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "../old",
        &[("first/sum.rs", &printing("1")), ("second/sum.rs", &printing("1"))],
    );
    sandbox.run(&["import", "../old"]).exits(0).says_on_stderr("second/sum.rs (as first-sum)");
}
