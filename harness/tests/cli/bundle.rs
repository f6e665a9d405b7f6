//! `bundle`. Its own check compiles each result and judges it.

use crate::sandbox::{ECHO, Run, Sandbox};

/// A problem `app` that prints `expression`, and must print `answer`.
fn app(expression: &str, answer: &str, libraries: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("app", &format!("write!(writer, \"{{:?}}\", {expression})?;"));
    sandbox.case("app", "a", "", answer);
    libraries
        .iter()
        .for_each(|name| sandbox.depend("app", &format!("{name} = {{ path = '../{name}' }}")));
    sandbox
}

fn add_items(sandbox: &Sandbox, items: &str) {
    sandbox.write("crates/app/src/lib.rs", sandbox.read("crates/app/src/lib.rs") + items);
}

#[track_caller]
fn bundle(sandbox: &Sandbox) -> Run {
    sandbox.run(&["bundle", "app"]).exits(0).omits("warning")
}

#[test]
fn shipped_problems_are_small_and_start_with_their_solution() {
    let sandbox = Sandbox::new();
    for name in ["puzzle", "a-simple-game", "palindromic-matrix"] {
        sandbox.copy(&format!("crates/{name}"));
        sandbox.copy(&format!("cases/{name}"));
        let source = sandbox.run(&["bundle", name]).exits(0).omits("warning").omits("brute").out;
        assert!(source.starts_with(&sandbox.read(&format!("crates/{name}/src/lib.rs"))));
        assert!(source.len() < 13 << 10, "{name} takes {} bytes", source.len());
    }
}

#[test]
fn files_paths_and_features_are_followed_and_text_is_not_touched() {
    let sandbox =
        app("(inner::both(), maths::deep::er::TEXT, maths::flag(), maths::gen2())", "", &[]);
    sandbox.write("cases/app/a.out", r#"((7, 5), "crate::x \"q\"\r\n", true, 6)"#);
    sandbox
        .depend("app", "maths = { package = 'my-maths', path = '../my-maths', features = ['on'] }");
    add_items(&sandbox, "mod inner;\n#[cfg(test)] mod tests { fn hidden_test() {} }");
    sandbox.write("crates/app/src/inner.rs", "use {maths as m, ::maths::deep};\npub fn both() -> (u8, u8) { (m::seven(), deep::five()) }");
    let root =
        "\u{feff}#![deny(warnings)]\r\n// crate::seven stays, like base::ONE\r\npub mod deep;
        #[path = \"../odd/place.rs\"] mod placed;
        #[cfg(all(test, unix))] mod hidden_test;
        #[cfg(feature = \"off\")] mod missing;
        pub(crate) const TWO: u8 = base::ONE * 2;
        pub fn seven() -> u8 { crate::placed::beside::FIVE + crate::TWO }
        pub fn flag() -> bool { cfg!(feature = \"on\") && !cfg!(feature = \"off\") }
        pub fn gen2() -> u8 { let gen = include!(\"three.txt\"); gen * 2 }
        include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/src/items.txt\"));";
    let deep = "pub mod er { mod est; pub use self::est::*; }\npub(in crate::deep) fn own() -> u8 { crate::INCLUDED }\npub fn five() -> u8 { own() }";
    sandbox.library(
        "my-maths",
        "base = { path = '../base' }\n[features]\non = []\noff = []",
        &[
            ("lib.rs", root),
            ("deep.rs", deep),
            ("deep/er/est.rs", "pub const TEXT: &str = include_str!(\"text.txt\"); // no newline"),
            ("deep/er/text.txt", "crate::x \"q\"\r\n"),
            ("../odd/place.rs", "pub mod beside;"),
            ("../odd/beside.rs", "pub const FIVE: u8 = include_bytes!(\"place.rs\")[0] - b'k';"),
            ("three.txt", "1 + 2 // three"),
            ("items.txt", "const INCLUDED: u8 = crate::TWO + 3;"),
        ],
    );
    sandbox.library("base", "", &[("lib.rs", "#![no_std]\nextern crate alloc;\npub const ONE: u8 = 1;\npub type List = alloc::vec::Vec<u8>;")]);
    bundle(&sandbox).says("// crate::seven stays, like base::ONE").omits("hidden_test");
}

#[test]
fn exported_macros_work_however_they_are_reached() {
    let sandbox = app(
        "(twice!(2), one::prelude::twice!(3), two::twice!(1), inner::sum(), two::by_use())",
        "(4, 6, 20, 6, 8)",
        &["one", "two"],
    );
    add_items(
        &sandbox,
        "use one::twice;\nmod inner { use one::*; pub fn sum() -> u8 { total!(1, 2, 3) } }",
    );
    let macros = "#[macro_export] macro_rules! twice { ($x:expr) => { $crate::help::add($x, $x) } }
        #[macro_export] macro_rules! total { ($x:expr) => { $x }; ($x:expr, $($rest:expr),+) => { $x + total!($($rest),+) } }";
    let help = "pub fn add(a: u8, b: u8) -> u8 { total!(a, b) + zero!() }";
    let root =
        "#[macro_use] mod macros; #[macro_use] mod private { macro_rules! zero { () => { 0 } } }
        pub mod help; pub mod prelude { pub use crate::twice; }
        mod spare { #[macro_export] macro_rules! never_called { () => {} } }";
    sandbox.library("one", "", &[("lib.rs", root), ("macros.rs", macros), ("help.rs", help)]);
    let two = "#[macro_use] extern crate one as first;
        #[macro_export] macro_rules! twice { ($x:expr) => { $x * 20 } }
        mod inner { pub fn by_use() -> u8 { total!(4, first::help::add(2, 2)) } } pub use inner::by_use;";
    sandbox.library("two", "one = { path = '../one' }", &[("lib.rs", two)]);
    bundle(&sandbox).omits("never_called");
}

#[test]
fn only_reached_modules_are_kept() {
    let sandbox = app(
        "{ let heap = gcd(12, 18); (heap, 3.square(), Set::new().size(), Set::new().to_string(), algo::m1::run()) }",
        "(6, 9, 0, \"set\", 1)",
        &["algo"],
    );
    add_items(&sandbox, "use algo::prelude::*;\nuse algo::*;\nfn helper() {}");
    let root = "pub mod gcd; pub mod heap; mod square; mod cube; mod set; mod set_size; mod set_show; mod set_spare;
        pub mod m1 { pub fn run() -> u8 { 1 } } pub mod m2 { pub fn run() -> u8 { /* LEFT OUT */ 2 } }
        pub use self::{heap::{Heap, Node}, set::Set};
        pub mod prelude { pub use crate::{cube::*, gcd::*, heap::*, square::Square}; }";
    sandbox.library(
        "algo",
        "",
        &[
            ("lib.rs", root),
            ("gcd.rs", "pub fn gcd(a: u8, b: u8) -> u8 { if b == 0 { a } else { gcd(b, a % b) } }"),
            ("heap.rs", "// LEFT OUT\nuse crate::*; pub struct Heap; pub struct Node; fn helper() {} impl From<Heap> for Set { fn from(_: Heap) -> Set { Set } }"),
            ("square.rs", "pub trait Square { fn square(self) -> Self; } impl Square for i32 { fn square(self) -> i32 { self * self } }"),
            ("cube.rs", "// LEFT OUT\npub trait Cube { fn cube(self); } impl Cube for i32 { fn cube(self) {} }"),
            ("set.rs", "pub struct Set; impl Set { pub fn new() -> Self { Set } }"),
            ("set_size.rs", "impl crate::Set { pub fn size(&self) -> u8 { 0 } }"),
            ("set_show.rs", "use std::fmt::*; impl Display for super::set::Set { fn fmt(&self, f: &mut Formatter) -> Result { f.pad(\"set\") } }"),
            ("set_spare.rs", "// LEFT OUT\nimpl crate::Set { pub fn spare(&self) {} }"),
        ],
    );
    bundle(&sandbox).omits("LEFT OUT");
}

#[test]
fn names_may_collide_and_main_may_do_more() {
    let sandbox =
        app("(util::OWN, ::util::THEIRS, dsu(), inner::all())", "(1, 2, 3, 5)", &["util", "dsu"]);
    add_items(
        &sandbox,
        "mod util { pub const OWN: u8 = 1; }\nuse dsu::dsu;\nmod inner { use dsu::dsu; use util; pub fn all() -> u8 { dsu() + util::THEIRS } }",
    );
    sandbox.library("util", "", &[("lib.rs", "pub const THEIRS: u8 = 2;")]);
    sandbox.library("dsu", "", &[("lib.rs", "pub fn dsu() -> u8 { 3 }")]);
    bundle(&sandbox);
    sandbox.write(
        "crates/app/src/main.rs",
        "#![allow(unused)]\nuse app::solve;\nfn main() { contest::main(solve) }",
    );
    assert!(
        bundle(&sandbox).out.starts_with("#![allow(unused)]\n\n#[allow(unused)]\npub mod app {")
    );
}

#[test]
fn crates_from_the_registry_stay_and_are_named() {
    let sandbox =
        app("(distance::hamming(\"ab\", \"ac\").ok(), words::far())", "(Some(1), 2)", &["words"]);
    sandbox.depend("app", "distance = { package = 'strsim', version = '0.11' }\nhumantime = '2'");
    sandbox.library(
        "words",
        "strsim = '0.11'",
        &[("lib.rs", "pub fn far() -> usize { strsim::levenshtein(\"a\", \"abc\") }")],
    );
    sandbox.run(&["test", "app"]).exits(0);
    bundle(&sandbox).says_on_stderr("must supply these crates: strsim\n").says("strsim::hamming");
}

#[test]
fn a_bundle_that_fails_is_not_handed_over() {
    let sandbox = app("env!(\"CARGO_PKG_NAME\")", "\"app\"", &[]);
    sandbox.run(&["test", "app"]).exits(0);
    assert_eq!(sandbox.run(&["bundle", "app"]).exits(1).says_on_stderr("CARGO_PKG_NAME").out, "");
    sandbox.solve("app", "write!(writer, \"{:?}\", module_path!())?;");
    sandbox.run(&["bundle", "app", "-o", "app.rs"]).exits(1).says_on_stderr("WA    app");
    assert!(!sandbox.path("app.rs").exists());
    assert_eq!(sandbox.run(&["bundle", "app", "--no-check", "-o", "app.rs"]).exits(0).out, "");
    assert!(sandbox.read("app.rs").contains("fn main()"));
    for own in ["crates/app/src/lib.rs", "cases/app/a.in"] {
        sandbox
            .run(&["bundle", "app", "--no-check", "-o", own])
            .exits(2)
            .says_on_stderr("your own files");
    }
    sandbox.case("app", "a", "", "");
    sandbox.solve(
        "app",
        &format!("// {}\nif let Some(n) = Some(1) && n > 0 {{ {ECHO} }}", "x".repeat(70_000)),
    );
    sandbox
        .run(&["bundle", "app"])
        .exits(0)
        .says_on_stderr("only 64 KB")
        .says_on_stderr("not under edition 2021");
}

#[test]
fn a_module_that_only_a_macro_reaches_stays_alone() {
    let sandbox = app("call!(hidden)", "1", &["algo"]);
    add_items(&sandbox, "use algo::call;");
    let root = "pub mod hidden { pub fn run() -> u8 { 1 } } pub mod spare { pub fn run() {} }
        #[macro_export] macro_rules! call { ($module:ident) => { $crate::$module::run() } }";
    sandbox.library("algo", "", &[("lib.rs", root)]);
    bundle(&sandbox).omits("mod spare");
}

#[test]
fn unused_items_go_and_behaviour_stays() {
    let expression = "{ let shape: Box<dyn algo::Shape> = Box::new(algo::Mint(2) + algo::Mint(3) * algo::Mint(1)); let n = shape.area(); drop(shape); (n, algo::drops(), algo::leaf_one()) }";
    let sandbox = app(expression, "(5, 3, 1)", &["algo"]);
    let unused: String = (0..900)
        .map(|it| format!("/// Documented.\npub fn spare{it}() -> u32 {{ {it} }}\n"))
        .collect();
    let root = "// Copyright (c) the authors. MIT License.
        mod add; mod mul; mod many; pub use many::*;
        macro_rules! forward { ($name:ident) => { pub use $name::*; } } forward!(leaf);
        /// Documented.
        pub struct Mint(pub u32); pub struct SpareType;
        impl Mint { pub fn spare_method(&self) {} }
        pub trait Shape { fn area(&self) -> u32; } impl Shape for Mint { fn area(&self) -> u32 { self.0 } }
        static DROPS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        impl Drop for Mint { fn drop(&mut self) { if self.0 != 3 { DROPS.fetch_add(1, std::sync::atomic::Ordering::Relaxed); } } }";
    let files = [
        ("lib.rs", root),
        (
            "many.rs",
            &(unused
                + "pub fn drops() -> u32 { crate::DROPS.load(std::sync::atomic::Ordering::Relaxed) }"),
        ),
        (
            "add.rs",
            "macro_rules! op { ($t:ty) => { impl std::ops::Add for $t { type Output = $t; fn add(self, o: $t) -> $t { crate::Mint(self.0 + o.0) } } } } op!(crate::Mint);",
        ),
        (
            "mul.rs",
            "const _: () = { use crate::Mint; impl std::ops::Mul for Mint { type Output = Mint; fn mul(self, o: Mint) -> Mint { Mint(self.0 * o.0) } } };",
        ),
    ];
    sandbox.library("algo", "leaf = { path = '../leaf' }", &files);
    sandbox.library("leaf", "", &[("lib.rs", "pub fn leaf_one() -> u32 { 1 }")]);
    let source = sandbox.run(&["bundle", "app"]).exits(0).says("MIT License").out;
    assert!(!["spare", "Spare", "Documented"].iter().any(|word| source.contains(word)), "{source}");
    assert_eq!(sandbox.run(&["bundle", "app", "--no-check"]).exits(0).out, source);
}

#[test]
fn an_impl_goes_with_its_type_or_its_trait_and_a_method_goes_if_it_is_never_called() {
    let library = "pub trait Named { fn own(&self) -> u32; fn spare(&self) {} }
        pub struct Used; impl Named for Used { fn own(&self) -> u32 { 2 } fn spare(&self) {} }
        pub struct Spare; impl Named for Spare { fn own(&self) -> u32 { 3 } }
        pub trait SpareTrait {} impl SpareTrait for Used {}
        #[cfg(windows)] fn only_there() -> u32 { seen_only_there() } fn seen_only_there() -> u32 { 0 }
        #[cfg(not(windows))] fn only_there() -> u32 { 0 } pub fn zero() -> u32 { only_there() }";
    let sandbox = app("algo::Named::own(&algo::Used) + algo::zero()", "2", &["algo"]);
    sandbox.library("algo", "", &[("lib.rs", library)]);
    bundle(&sandbox).omits("spare").omits("Spare").says("fn seen_only_there");
}

#[test]
fn the_file_of_a_module_is_the_one_that_the_compiler_takes() {
    let sandbox = app("(algo::modulus::M, algo::system::NAME.len())", "(7, 4)", &[]);
    sandbox.depend("app", "algo = { path = '../algo', features = ['big'] }");
    let root = "#[cfg_attr(feature = \"big\", path = \"big.rs\")] pub mod modulus;
        #[cfg_attr(target_os = \"haiku\", path = \"rare.rs\")] pub mod system;";
    let files = [
        ("lib.rs", root),
        ("big.rs", "pub const M: u8 = 7;"),
        ("modulus.rs", "pub const M: u8 = 3;"),
        ("rare.rs", "pub const NAME: &str = \"haiku\";"),
        ("system.rs", "pub const NAME: &str = \"most\";"),
    ];
    sandbox.library("algo", "[features]\nbig = []", &files);
    bundle(&sandbox).says("NAME: &str = \"haiku\"").omits("= 3;");
}

#[test]
fn what_cannot_keep_its_meaning_is_refused_at_its_line() {
    let sandbox = app("algo::run()", "1", &["algo"]);
    let refuses = |library: &str, reason: &str| {
        sandbox.library("algo", "", &[("lib.rs", &format!("\n{library}"))]);
        sandbox.run(&["test", "app"]).exits(0);
        let run = sandbox.run(&["bundle", "app", "--judge", "atcoder"]).exits(1);
        assert_eq!(run.says_on_stderr("crates/algo/src/lib.rs:2: ").says_on_stderr(reason).out, "");
    };
    refuses(
        "pub fn run() -> u8 { option_env!(\"CARGO_PKG_NAME\").map_or(0, |_| 1) }",
        "write its value",
    );
    refuses(
        "struct D(u8); impl Drop for D { fn drop(&mut self) {} } impl D { fn get(&self) -> u8 { self.0 } } pub fn run() -> u8 { let _local = D(0); D(1).get() }",
        "store the last expression",
    );
    sandbox.solve("app", "write!(writer, \"{}\", algo::run() * algo::one!())?;");
    add_items(&sandbox, "const ONE: u8 = 1;");
    refuses(
        "#[macro_export] macro_rules! one { () => { crate::ONE } } const ONE: u8 = 1; pub fn run() -> u8 { one!() }",
        "write `$crate`",
    );
}

#[test]
fn a_name_that_would_change_its_meaning_is_caught_by_the_check() {
    // Called from two crates, the macro's `pub(crate)` cannot be narrowed for both.
    let library = "#[macro_export] macro_rules! hide { ($t:ty) => { impl $t { pub(crate) fn len(&self) -> usize { 9 } } } }
        pub mod list { pub struct List; hide!(List); pub fn nine() -> usize { List.len() } impl std::ops::Deref for List { type Target = [u8]; fn deref(&self) -> &[u8] { &[] } } }";
    let sandbox = app("algo::list::List.len() + algo::list::nine()", "9", &["algo"]);
    add_items(&sandbox, "struct Own; algo::hide!(Own);");
    sandbox.library("algo", "", &[("lib.rs", library)]);
    let run = sandbox.run(&["bundle", "app", "--no-check"]).exits(1);
    run.says_on_stderr("crates/app/src/lib.rs:4: in one file, this would now refer to");
}

#[test]
fn the_edition_to_submit_under_is_named() {
    let body = "let memo = std::cell::RefCell::new(vec![0]);
        let free = if let Some(_) = memo.borrow().get(1) { false } else { memo.try_borrow_mut().is_ok() };
        write!(writer, \"{free}\")?;";
    let sandbox = app("0", "true", &[]);
    sandbox.solve("app", body);
    let run = sandbox.run(&["bundle", "app"]).exits(0);
    run.says_on_stderr("under edition 2024, and not under edition 2021\ncrates/app/src/lib.rs:5");
    sandbox
        .run(&["bundle", "app", "--judge", "kattis"])
        .exits(1)
        .says_on_stderr("with `let` first");
    sandbox.edit("crates/app/Cargo.toml", "2024", "2021");
    sandbox.case("app", "a", "", "false");
    sandbox
        .run(&["bundle", "app", "--judge", "atcoder"])
        .exits(0)
        .says("match memo")
        .says_on_stderr("was adapted from edition 2021 to edition 2024");
}

#[test]
fn a_plain_main_is_its_own_bundle_and_the_judge_is_minded() {
    let sandbox = app("0", "1", &[]);
    let main = "// mine\nfn main() {\n    println!(\"1\");\n}\n";
    sandbox.write("crates/app/src/main.rs", main);
    assert_eq!(bundle(&sandbox).out, main);
    sandbox.depend("app", "strsim = '0.11'");
    sandbox.settings("app", "url = 'https://codeforces.com/contest/1/problem/A'");
    sandbox.write(
        "crates/app/src/main.rs",
        "fn main() {\n println!(\"{}\", dbg!(strsim::levenshtein(\"a\", \"\")));\n}",
    );
    sandbox
        .run(&["bundle", "app"])
        .exits(0)
        .says("pub mod strsim")
        .says_on_stderr("main.rs:2: `dbg!`");
}

#[test]
fn a_library_in_a_broken_workspace_of_its_own_bundles() {
    let sandbox = app("far::ONE", "1", &[]);
    let manifest = "[package]\nname = 'far'\nversion = '0.1.0'\nedition = '2021'";
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = ['far', 'absent']"),
        ("far/Cargo.toml", manifest),
        ("far/src/lib.rs", "pub const ONE: u8 = 1;"),
    ];
    sandbox.write_all("../theirs", &files);
    sandbox.depend("app", "far = { path = '../../../theirs/far' }");
    bundle(&sandbox);
}

#[test]
#[cfg(target_os = "linux")]
fn a_bundle_has_its_memory_and_its_stack_under_a_judges_caps() {
    let body = "fn depth(n: u64) -> u64 { if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 } }
        let held = std::hint::black_box(vec![1u8; 600 << 20]);
        write!(writer, \"{}\", depth(1_000_000) + held[7] as u64)?;";
    let sandbox = Sandbox::with(body, "", "1000001");
    sandbox.run(&["bundle", "p", "--no-check", "-o", "b.rs"]).exits(0);
    let script = "rustc -O --edition 2018 b.rs && ulimit -s 8192 && ulimit -v 1048576 && ./b";
    sandbox.shell(script).exits(0).says("1000001");
}

#[test]
fn only_the_methods_of_the_scanner_that_are_called_stay() {
    let body = "let mut input = contest::Scanner::new(reader);
        let (word, n): (String, u8) = input.read()?; write!(writer, \"{word}{n}\")?;";
    Sandbox::with(body, "a 1", "a1").run(&["bundle", "p"]).exits(0).says("fn read").omits("fn vec");
}
