//! What `bundle` knows of the judges.

use crate::sandbox::Sandbox;

const ATCODER: &str = "url = 'https://atcoder.jp/contests/abc001/tasks/abc001_a'";
const CODEFORCES: &str = "url = 'https://codeforces.com/contest/1/problem/A'";

/// A problem `p` with a plain `main`, which must print 3 for `1 2`.
fn problem(main: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::with("", "1 2", "3");
    sandbox.write("crates/p/src/main.rs", main);
    sandbox.settings("p", settings);
    sandbox
}

#[test]
fn the_branch_that_the_judge_takes_is_the_one_that_is_checked() {
    let main = "fn main() {\n#[cfg(ONLINE_JUDGE)] let n: u8 = \"\";\nprintln!(\"{}\", if cfg!(atcoder) { 4 } else { 3 }); }";
    let sandbox = problem(main, CODEFORCES);
    sandbox.run(&["test", "p"]).exits(0);
    sandbox
        .run(&["bundle", "p"])
        .exits(1)
        .says_on_stderr("--cfg=ONLINE_JUDGE")
        .says_on_stderr("main.rs:2: mismatched");
    sandbox.run(&["bundle", "p", "--judge", "atcoder"]).exits(1).says_on_stderr("WA    p ");
    sandbox.run(&["bundle", "p", "--judge", "kattis"]).exits(0);
    sandbox.run(&["bundle", "p", "--judge", "katis"]).exits(2).says_on_stderr("judges/katis.toml");
}

#[test]
fn a_file_of_the_users_corrects_a_judge_or_adds_one() {
    let main = "fn main() {\nprintln!(\"{}\", 5u32.div_ceil(2)); }";
    let sandbox = problem(main, "url = 'https://judge.example/1'");
    sandbox.write("judges/old.toml", "\u{feff}hosts = ['judge.example']\r\nrust = '1.72'");
    let run = sandbox
        .run(&["bundle", "p"])
        .exits(1)
        .says_on_stderr("main.rs:2")
        .says_on_stderr("div_ceil");
    run.says_on_stderr("old has Rust 1.72, and you have 1.").says_on_stderr("judges/old.toml");
    sandbox.write("judges/old.toml", "hosts = ['judge.example']\nrust = '1.73'");
    sandbox.run(&["bundle", "p"]).exits(0);
    sandbox.write("judges/codeforces.toml", "source-limit = '40B'");
    let run = sandbox.run(&["bundle", "p", "--judge", "codeforces", "--no-check"]).exits(1);
    assert_eq!(run.says_on_stderr("Codeforces allows only").out, "");
    sandbox.write("judges/codeforces.toml", "\nedition = ['2024']");
    sandbox
        .run(&["bundle", "p"])
        .exits(2)
        .says_on_stderr("codeforces.toml:2")
        .says_on_stderr("`editions`");
}

#[test]
fn crates_are_inlined_unless_the_judge_has_them() {
    let main = "use {itertools::Itertools, proconio::{fastout, input}};
        #[fastout]
        fn main() {
            input! { a: [usize; 2] }
            let mut sets = ac_library::Dsu::new(3);
            let (x, y) = a.into_iter().sorted().collect_tuple().unwrap();
            sets.merge(x, y);
            print!(\"{}\", ac_library::ModInt998244353::new(sets.size(x)) + 1);
            println!();
        }";
    let sandbox = problem(main, CODEFORCES);
    sandbox.depend("p", "ac-library-rs = '=0.2.0'\nitertools = '=0.14.0'");
    sandbox.depend("p", "proconio = { version = '=0.5.0', features = ['derive'] }");
    // As on AtCoder. It leaves only bitcode in the crates that cargo builds.
    sandbox.append("Cargo.toml", "[profile.release]\nlto = true\n");
    sandbox.fetch_crates();
    let run = sandbox.run(&["bundle", "p"]).exits(0).omits("warning").says("BufWriter::new");
    run.says("itertools 0.14.0, licence: MIT").says("Permission is hereby granted");

    sandbox.settings("p", ATCODER);
    assert_eq!(sandbox.run(&["bundle", "p"]).exits(0).omits("warning").out, main);
    sandbox
        .write("judges/atcoder.toml", "crates = { itertools = '0.11.0', ac-library-rs = false }");
    let run =
        sandbox.run(&["bundle", "p"]).exits(0).says("pub mod ac_library").omits("mod proconio");
    run.says_on_stderr("AtCoder has itertools 0.11.0, and you have 0.14.0");

    sandbox.append("crates/p/src/main.rs", "\n#[proconio::derive_readable] struct Pair(u8, u8);");
    sandbox.run(&["bundle", "p", "--judge", "codeforces"]).exits(0).omits("derive_readable]");
    sandbox.library(
        "marks",
        "[lib]\nproc-macro = true",
        &[(
            "lib.rs",
            "use proc_macro::TokenStream as T;
        #[proc_macro_attribute] pub fn same(_: T, item: T) -> T { item }",
        )],
    );
    sandbox.depend("p", "marks = { path = '../marks' }");
    sandbox.edit("crates/p/src/main.rs", "proconio::derive_readable", "marks::same");
    let run = sandbox.run(&["bundle", "p", "--judge", "codeforces"]).exits(1);
    run.says_on_stderr("main.rs:11").says_on_stderr("it is a procedural macro");
}

#[test]
fn a_cpp_solution_is_built_as_on_a_judge_and_with_the_users_flags() {
    let sandbox = problem("fn main() {}", "");
    let source =
        "#include <cstdio>\nint main() {\n#ifdef ONLINE_JUDGE\nprintf(\"%d\", ANSWER);\n#endif\n}";
    sandbox.write("crates/p/solutions/other.cpp", source);
    let judge = |flags: &str| {
        let mut command = sandbox.command(&["test", "p", "--solution", "other"]);
        crate::sandbox::Run::of(command.env("CXXFLAGS", flags), "")
    };
    judge("'-DANSWER=1 + 2'").exits(0);
    judge("-DANSWER=4").exits(1).says("WA    p (other)");
}

#[test]
fn the_judges_system_and_stack_count() {
    let unix = "use std::os::unix::io::AsRawFd;\nfn main() { println!(\"{}\", std::io::stderr().as_raw_fd() + 1); }";
    let sandbox = problem(unix, CODEFORCES);
    if cfg!(unix) {
        sandbox
            .run(&["bundle", "p"])
            .exits(1)
            .says_on_stderr("main.rs:1")
            .says_on_stderr("builds on Windows");
    }
    let deep = "fn down(n: u32) -> u32 { let pad = std::hint::black_box([n; 256]);
        if n == 0 { 3 } else { down(n - 1).min(std::hint::black_box(&pad)[0] + 3) } }
        fn main() { println!(\"{}\", down(20_000)); }";
    sandbox.write("crates/p/src/main.rs", deep);
    sandbox.run(&["bundle", "p"]).exits(0);
    if cfg!(target_os = "linux") {
        sandbox.write("judges/codeforces.toml", "stack = '8MiB'");
        sandbox
            .run(&["bundle", "p"])
            .exits(1)
            .says_on_stderr("stack overflow: the stack holds at most 8.0 MiB");
    }
}

#[test]
fn a_crate_that_the_judge_has_in_another_form_is_written_in() {
    let main = "fn main() { println!(\"{}\", strsim::levenshtein(\"\", \"abc\")); }";
    let sandbox = problem(main, ATCODER);
    sandbox.depend("p", "strsim = '0.11'");
    for (theirs, is_inlined) in [("0.11.0", false), ("0.10.0", true)] {
        sandbox.write("judges/atcoder.toml", format!("[crates]\nstrsim = '{theirs}'"));
        let source = sandbox.run(&["bundle", "p"]).exits(0).out;
        assert_eq!(source.contains("fn levenshtein"), is_inlined, "{theirs}");
    }
}

#[test]
fn a_name_that_only_looks_alike_brings_in_nothing() {
    let sandbox = problem("fn main() { println!(\"{}\", algo::sets::three()); }", CODEFORCES);
    let source = "pub mod base { pub trait Small { const N: u8 = 3; } impl Small for u8 {} }
        pub mod sets { use crate::base::Small; pub fn three() -> u8 { <u8 as Small>::N } }
        pub mod unused {
            pub use crate::base::Small;
            macro_rules! wrap { ($name:ident, $bound:ident) => { pub struct $name<T: $bound>(pub T); } }
            wrap!(Wrapped, Small);
        }";
    sandbox.library("algo", "", &[("lib.rs", source)]);
    sandbox.depend("p", "algo = { path = '../algo' }");
    sandbox.run(&["bundle", "p"]).exits(0).omits("Wrapped");
}

#[test]
fn a_file_in_another_language_may_need_nothing_of_the_users() {
    let sandbox = problem("fn main() { println!(\"3\"); }", CODEFORCES);
    sandbox.write_all(
        "crates/p/solutions",
        &[
            ("script.py", "import mine\nprint(mine.THREE)"),
            ("include/mine.py", "THREE = 3"),
            ("plain.c", "#include <stdio.h>\n#include \"mine.h\"\nint main() { puts(THREE); }"),
            ("mine.h", "#define THREE \"3\""),
        ],
    );
    for name in ["script", "plain"] {
        sandbox.run(&["test", "p", "--solution", name]).exits(0);
        let flags = ["bundle", "p", "--solution", name, "--no-check"];
        sandbox.run(&flags).exits(1).says_on_stderr("a judge does not have").says_on_stderr("mine");
    }
}

#[test]
fn a_library_of_edition_2015_is_cut_and_respelled() {
    let sandbox = problem("fn main() { println!(\"{}\", old::three().unwrap()); }", CODEFORCES);
    let source =
        "mod parts { pub fn call(f: &Fn() -> u8) -> Result<u8, ()> { Ok(f()) } pub fn spare() {} }
        pub use parts::{call, spare};
        pub fn three() -> Result<u8, ()> { Ok(try!(call(&|| 3))) }";
    sandbox.library("old", "", &[("lib.rs", source)]);
    sandbox.edit("crates/old/Cargo.toml", "2021", "2015");
    sandbox.depend("p", "old = { path = '../old' }");
    sandbox.run(&["bundle", "p"]).exits(0).omits("spare");
}
