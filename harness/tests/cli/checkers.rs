//! Checkers: external ones under both protocols, and those written in Rust.

use crate::sandbox::{ECHO, Sandbox};

fn echo() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    sandbox.case("echo", "a", "printed", "wanted");
    sandbox
}

#[test]
#[cfg(unix)]
fn only_a_protocols_own_verdicts_count() {
    let sandbox = echo();
    for (protocol, script, verdict, said) in [
        (
            "testlib",
            "echo ok $(cat \"$1\") $(cat \"$2\") $(cat \"$3\") >&2",
            "AC",
            "printed printed wanted",
        ),
        ("testlib", "echo wrong answer too small >&2; exit 1", "WA", "too small"),
        ("testlib", "exit 2", "WA", ""),
        ("testlib", "echo FAIL bad answer >&2; exit 3", "ERROR", "bad answer"),
        ("testlib", "exit 42", "ERROR", "code 42"),
        ("testlib", "kill -SEGV $$", "ERROR", "SIGSEGV"),
        ("testlib", "if then", "ERROR", "crashed"),
        ("testlib", "sleep 600", "ERROR", "did not finish"),
        (
            "kattis",
            "echo $(cat) $(cat \"$2\") > \"$3\"judgemessage.txt; exit 42",
            "AC",
            "printed wanted",
        ),
        ("kattis", "echo too big > \"$3\"judgemessage.txt; exit 43", "WA", "too big"),
        ("kattis", "exit 0", "ERROR", "code 0"),
        ("kattis", "exit 1", "ERROR", "code 1"),
    ] {
        let checker =
            format!("command = ['sh', 'check.sh'], protocol = '{protocol}', time-limit = '1s'");
        sandbox.settings("echo", &format!("checker = {{ {checker} }}"));
        sandbox.write("cases/echo/check.sh", script);
        sandbox.judge("echo").has("a", verdict, said);
    }
    sandbox.settings("echo", "checker = { command = ['./check.sh'] }");
    sandbox.judge("echo").has("a", "ERROR", "Permission denied");
    for command in ["['./nowhere']", "['sh', 'nowhere.sh']"] {
        sandbox.settings("echo", &format!("checker = {{ command = {command} }}"));
        sandbox
            .run(&["test-all"])
            .exits(2)
            .says("is missing")
            .says("it is missing: there is no cases/echo");
    }
}

#[test]
fn a_rust_checkers_own_faults_are_errors() {
    let sandbox = echo();
    sandbox.run(&["add-checker", "echo"]).exits(0);
    sandbox.case("echo", "same", "x", "x");
    sandbox.case("echo", "extra", "x y", "x");
    sandbox.case("echo", "silent", "", "x");
    sandbox.case("echo", "no-answer", "x", "");
    let report = sandbox.judge("echo");
    report.has("a", "WA", "expected wanted, got printed").has("same", "AC", "");
    report.has("extra", "WA", "nothing more").has("silent", "WA", "").has(
        "no-answer",
        "ERROR",
        "answer line 1",
    );
    sandbox.edit("crates/echo/kit/checker.rs", "answer.finish()", "panic!(\"oops\")");
    sandbox.judge("echo").has("same", "ERROR", "oops");
    sandbox.edit("crates/echo/kit/checker.rs", "panic!", "panik!");
    sandbox.run(&["test-all"]).exits(2).says("checker.rs does not compile");
}

#[test]
fn a_checker_that_overflows_accepts_nothing() {
    let sandbox = Sandbox::with(ECHO, "255", "");
    sandbox.run(&["add-checker", "p"]).exits(0);
    let check = "|_, output, _| { match output.read::<u8>()? + 1 { x => kit::require!(x == 0, \"got {x}\"), } Ok(()) }";
    sandbox.write("crates/p/kit/checker.rs", format!("fn main() {{ kit::checker({check}) }}"));
    sandbox.judge("p").has("a", "ERROR", "with overflow");
}

#[test]
fn a_cpp_checker_is_rebuilt_for_any_header() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    sandbox.settings("p", "checker = { sources = ['check.cpp'] }");
    sandbox.write(
        "cases/p/check.cpp",
        "#include \"../../eps.h\"\nint main() { uint64_t code = CODE; return code; }",
    );
    sandbox.write("eps.h", "#define CODE 0");
    sandbox.judge("p").has("a", "AC", "");
    sandbox.write("eps.h", "#define CODE 1");
    sandbox.judge("p").has("a", "WA", "");
}

#[test]
fn a_checker_in_rust_can_start_a_second_pass() {
    let sandbox = echo();
    sandbox.run(&["add-checker", "echo"]).exits(0);
    let checker = "use kit::{Result, Text};
        fn check(input: &mut Text, output: &mut Text, _: &mut Text) -> Result<()> {
            let (_, word): (String, String) = (input.read()?, output.read()?);
            kit::require!(word == \"printed\", \"the second pass printed {word}\");
            kit::next_pass(\"again\");
            Ok(())
        }
        fn main() { kit::checker(check); }";
    sandbox.write("crates/echo/kit/checker.rs", checker);
    sandbox.settings("echo", "passes = 2");
    sandbox.judge("echo").has("a", "WA", "the second pass printed again");
}
