//! After an edit, a quick build may give the verdict, but only where the judge's would agree.

use crate::sandbox::{ECHO, Sandbox, eventually};

/// Prints which build it is, after it has filled so many MiB. Unlike time, that does not vary.
const NAME_OWN_BUILD: &str = "
    let mebibytes: usize = contest::Scanner::new(reader).read()?;
    std::hint::black_box(vec![1u8; mebibytes << 20]);
    let is_quick = std::env::current_exe()?.to_string_lossy().contains(\"-incremental-\");
    write!(writer, \"{}\", if is_quick { \"quick\" } else { \"full\" })?;";

/// On a busy machine even an empty run can count as heavy, so this starts afresh until one does not.
fn pass_on_a_quick_build(sandbox: &Sandbox) {
    assert!(eventually(|| {
        _ = std::fs::remove_dir_all(sandbox.path("target/gavel/programs/p"));
        sandbox.judge("p").case("a")["verdict"] == "AC"
    }));
}

#[test]
fn one_heavy_case_sends_all_cases_to_the_full_build() {
    let sandbox = Sandbox::with(NAME_OWN_BUILD, "0", "quick");
    pass_on_a_quick_build(&sandbox);
    sandbox.case("p", "heavy", "100", "full");
    sandbox.judge("p").has("heavy", "AC", "").has("a", "WA", "got `full`");
}

#[test]
fn a_pass_on_a_quick_build_is_not_remembered_and_test_all_has_none() {
    let sandbox = Sandbox::with(NAME_OWN_BUILD, "0", "quick");
    pass_on_a_quick_build(&sandbox);
    assert_eq!(sandbox.judge("p").case("a")["cached"], false);
    sandbox.run(&["test-all", "--no-second-look"]).exits(1).says("got `full`");
}

#[test]
fn a_score_comes_from_the_full_build() {
    let sandbox = Sandbox::with(NAME_OWN_BUILD, "0", "");
    sandbox
        .write("cases/p/check.py", "import sys\nprint('Score =', len(open(sys.argv[2]).read()))");
    sandbox.settings(
        "p",
        "score = 'max'\nchecker = { command = ['python3', 'check.py'], protocol = 'ahc' }",
    );
    assert_eq!(sandbox.judge("p").case("a")["score"], "full".len());
}

#[test]
fn target_keeps_little_of_old_problems_and_nothing_of_deleted_ones() {
    let sandbox = Sandbox::new();
    for name in ["p1", "p2", "p3", "p4", "p5"] {
        sandbox.problem(name, ECHO);
        sandbox.case(name, "a", "1", "1");
        sandbox.run(&["test", name]).exits(0);
    }
    assert_eq!(sandbox.list("target/gavel/incremental"), ["p2", "p3", "p4", "p5"]);
    sandbox.run(&["rename", "p5", "q"]).exits(0);
    sandbox.run(&["test", "q"]).exits(0);
    let entries = walkdir::WalkDir::new(sandbox.path("target")).into_iter().flatten();
    assert_eq!(entries.filter(|entry| entry.file_name() == "p5").count(), 0);
}

#[test]
fn a_watch_builds_what_the_first_failure_and_the_first_bundle_need() {
    let sandbox = Sandbox::cold();
    sandbox.problem("p", ECHO);
    sandbox.case("p", "a", "1", "1");
    let watching = sandbox.start(&["test", "p", "--watch"]);
    watching.wait_for("ok: ");
    assert!(eventually(|| !sandbox.list("target/gavel/programs/.units").is_empty()));
    let is_built =
        |kind: &str| sandbox.list("target/gavel/programs/p").iter().any(|it| it.starts_with(kind));
    assert!(eventually(|| is_built("overflow")));
}

#[cfg(windows)]
#[test]
fn an_edit_builds_while_another_process_has_the_macro_loaded() {
    unsafe extern "system" {
        fn LoadLibraryA(path: *const std::ffi::c_char) -> usize;
        fn FreeLibrary(module: usize) -> i32;
    }
    let sandbox = Sandbox::cold();
    let source = r#"#[proc_macro] pub fn one(_: proc_macro::TokenStream) -> proc_macro::TokenStream { "1".parse().unwrap() }"#;
    sandbox.library("m", "[lib]\nproc-macro = true", &[("lib.rs", source)]);
    sandbox.problem("p", r#"writeln!(writer, "{}", m::one!())?;"#);
    sandbox.case("p", "a", "", "1");
    sandbox.depend("p", r#"m = { path = "../m" }"#);
    sandbox.run(&["test", "p"]).exits(0);
    let libraries =
        gavel_os::files::walk(&sandbox.path("target/gavel/programs/.libraries")).unwrap();
    let dll = libraries.iter().find(|it| gavel_os::files::has_extension(it, &["dll"])).unwrap();
    let dll = std::ffi::CString::new(dll.to_str().unwrap()).unwrap();
    // SAFETY: the path is a C string, and nothing of the library is called.
    let module = unsafe { LoadLibraryA(dll.as_ptr()) };
    assert_ne!(module, 0);
    for _ in 0..2 {
        sandbox.append("crates/p/src/lib.rs", "// An edit.\n");
        sandbox.run(&["test", "p"]).exits(0);
    }
    // SAFETY: it was loaded above.
    unsafe { FreeLibrary(module) };
}
