//! `new --statement`, and what `describe --statement` adds to a problem.

use crate::sandbox::Sandbox;

/// As a browser copies it from Codeforces.
pub const MEAN: &str = "C. Mean \"Price\"\ntime limit per test1 second\nmemory limit per test128 megabytes\n\n\
    Find the mean of the prices.\n\nInput\nThe first line has an integer n\n (1≤n≤2⋅105\n).\n\n\
    The second line has n\n integers a1,a2,…,an\n (1≤ai≤109\n).\n\n\
    Output\nPrint the mean. Its absolute or relative error may be 10−6\n.\n\n\
    Examples\nInputCopy\n3\n1 2 1\nOutputCopy\n1.3333333\nInputCopy\n1\n5\nOutputCopy\n5.0\n";
const ANSWER_IN_ANY_CASE: &str = "Input\nThe input is a poem.\nOutput\nPrint YES or NO, in any case.\n\
    Sample Input\nroses\nSample Output\nYES\n";

fn mean(number: &str) -> String {
    format!(
        "let mut input = contest::Scanner::new(reader); let n = input.read()?; let a: Vec<{number}> = input.vec(n)?;
        writeln!(writer, \"{{}}\", a.iter().sum::<{number}>() as f64 / n as f64)?;"
    )
}

#[test]
fn one_paste_makes_a_problem_whose_extreme_inputs_run() {
    let sandbox = Sandbox::new();
    let run = sandbox.feed(&["new", "--statement", "-"], MEAN).exits(0);
    run.says("created crates/mean-price").says("2 samples").says("tolerance = ").omits("add-case");
    let config: toml::Table = sandbox.read("cases/mean-price/problem.toml").parse().unwrap();
    let expected = toml::toml! {
        title = "Mean \"Price\""
        time-limit = "1s"
        memory-limit = "128MiB"
        tolerance = 1e-6
        statement-allows = { tolerance = 1e-6 }
        input-format = "n:1..2e5\na[n]:1..1e9"
    };
    assert_eq!(config, expected);
    sandbox.solve("mean-price", &mean("i32"));
    sandbox.run(&["test", "mean-price"]).exits(0).says("2 cases");
    sandbox.run(&["submit", "mean-price"]).exits(1).says_on_stderr("it overflowed");
}

#[test]
fn a_name_and_flags_override_the_statement() {
    let sandbox = Sandbox::new();
    sandbox.write("page.txt", MEAN.replace('\n', "\r\n"));
    sandbox.run(&["new", "p", "--statement", "page.txt", "--time-limit", "3s"]).exits(0);
    assert!(sandbox.read("cases/p/problem.toml").contains("time-limit = \"3s\""));
    assert_eq!(sandbox.read("cases/p/sample-1.in"), "3\n1 2 1\n");
    let url = "https://codeforces.com/contest/4/problem/C";
    sandbox.run(&["new", url, "--statement", "page.txt"]).exits(0).says("crates/cf4c");
}

#[test]
fn an_input_that_is_not_understood_still_gives_the_samples() {
    let sandbox = Sandbox::new();
    let run = sandbox.feed(&["new", "p", "--statement", "-"], ANSWER_IN_ANY_CASE).exits(0);
    run.says("ignore-case = true").says_on_stderr("does not say what each line holds");
    sandbox.solve("p", "writeln!(writer, \"yes\")?;");
    sandbox.run(&["test", "p"]).exits(0).says("1 case");
}

#[test]
fn a_text_that_is_no_statement_makes_nothing() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    sandbox.feed(&["new", "--statement", "-"], "hello\n").exits(2).says_on_stderr("copy the whole");
    sandbox.feed(&["new", "p", "--statement", "-"], "").exits(2).says_on_stderr("is empty");
    sandbox.write("long.txt", MEAN.repeat(20_000));
    sandbox.run(&["new", "p", "--statement", "long.txt"]).exits(2).says_on_stderr("4 MiB");
    sandbox.write("long.txt", MEAN.replace("Find", &"Think. ".repeat(20_000)));
    sandbox.run(&["new", "p", "--statement", "long.txt"]).exits(2).says_on_stderr("128 KiB");
    std::fs::remove_file(sandbox.path("long.txt")).unwrap();
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn the_dialogue_of_an_interactive_problem_is_no_case() {
    let sandbox = Sandbox::new();
    let text = MEAN.replace("Find", "This is an interactive problem. Find");
    let run = sandbox.feed(&["new", "p", "--statement", "-"], &text).exits(0);
    run.says("interactive = true").says_on_stderr("add-interactor p");
    assert_eq!(sandbox.list("cases/p"), ["problem.toml"]);
}

#[test]
fn describe_adds_only_what_the_problem_lacks() {
    let sandbox = Sandbox::new();
    sandbox.problem("p", &mean("i64"));
    sandbox.case("p", "sample-2", "3\n1 2 1\n", "1.333333333\n");
    sandbox.settings("p", "time-limit = '5s'\ntolerance = 1e-8\n");
    let describe = |text: &str| sandbox.feed(&["describe", "p", "--statement", "-"], text);
    describe(MEAN)
        .exits(0)
        .says("memory-limit")
        .says("1 sample")
        .omits("time-limit")
        .omits("tolerance");
    assert_eq!(sandbox.read("cases/p/sample-2.out"), "1.333333333\n");
    sandbox.run(&["test", "p"]).exits(0).says("2 cases");

    let before = sandbox.snapshot();
    describe(MEAN).exits(0).omits("taken from");
    // These are of other problems.
    describe(ANSWER_IN_ANY_CASE).exits(2).says_on_stderr("nothing was changed");
    describe(&MEAN.replace("(1≤n≤2⋅105", "(1≤n≤2").replace("3\n1 2 1", "2\n1 2"))
        .exits(2)
        .says_on_stderr("the statement was read as");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn each_unread_sentence_has_its_reason() {
    let sandbox = Sandbox::new();
    let text = MEAN.replace("Output\nPrint", "The list is a palindrome.\nOutput\nPrint");
    let reason = "Gavel does not understand `palindrome`";
    sandbox.feed(&["new", "p", "--statement", "-"], &text).exits(0).says(reason);
    let json =
        sandbox.feed(&["describe", "p", "--statement", "-", "--format", "json"], &text).json();
    assert_eq!((&json["complete"], &json["reasons"][0]), (&false.into(), &reason.into()));
}
