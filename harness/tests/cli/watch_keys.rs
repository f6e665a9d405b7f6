//! A whole contest in one terminal of 80 by 24, with stand-ins for the browser and the editor.

use crate::import_payloads::payload;
use crate::listen::{post, send};
use crate::sandbox::{Sandbox, eventually};
use crate::terminal::{FOOTER, Terminal};
use std::fs::{self, File};

const SUM: &str = "let mut input = contest::Scanner::new(reader); let n = input.read()?;
    writeln!(writer, \"{}\", input.vec::<i64>(n)?.iter().sum::<i64>())?;";

#[test]
fn five_problems_go_from_the_extension_to_the_judges_pages_with_one_command() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["init"]).exits(0);
    sandbox.write("record.sh", "echo \"$# $2\" >> $1");
    let mut terminal = Terminal::start(
        &sandbox,
        &["listen", "--watch", "--port", "0", "--open", "sh record.sh edited"],
    );
    let port = terminal.port();
    let letters = ["A", "B", "C", "D", "E"];
    for letter in letters {
        let mut problem = payload(
            &format!("{letter}. Sum"),
            &format!("https://codeforces.com/contest/7/problem/{letter}"),
        );
        problem["batch"] = serde_json::json!({"id": "round", "size": 5});
        assert_eq!(
            send("127.0.0.1", port, &post("moz-extension://id", &problem.to_string())),
            "200"
        );
    }
    terminal.shows(&["[A:-] B:- C:- D:- E:-"]);

    sandbox.solve("cf7a", &"let n: u8 = \"\";\n".repeat(4));
    terminal.shows(&["4 errors", "expected `u8`", "lib.rs:7", "[A:CE]", FOOTER]);
    sandbox.solve("cf7a", "writeln!(writer, \"0\")?;");
    terminal.shows(&["expected `3`, got `0`", "[A:WA]", FOOTER]);
    terminal.press("s");
    assert!(eventually(|| terminal.screen().join("\n").contains("nothing was copied")));
    assert!(!sandbox.path("pages").exists() && !terminal.raw_screen().contains("\x1b]52;"));

    let mut pages = String::new();
    for letter in letters {
        sandbox.solve(&format!("cf7{}", letter.to_lowercase()), SUM);
        terminal.shows(&["ok: ", &format!("[{letter}:AC]"), FOOTER]);
        terminal.press("s");
        terminal.shows(&["opened the page at codeforces.com; choose Rust, edition 2024", FOOTER]);
        assert!(terminal.raw_screen().contains("\x1b]52;"));
        pages +=
            &format!("2 https://codeforces.com/contest/7/submit?submittedProblemIndex={letter}\n");
        assert!(eventually(
            || fs::read_to_string(sandbox.path("pages")).is_ok_and(|it| it == pages)
        ));
    }
    assert_eq!(sandbox.read("edited").matches("/src/lib.rs").count(), 5);
    for (key, text) in
        [("v", "input (cases/cf7e/sample-1.in)"), ("?", "Show this list"), ("r", "ok: ")]
    {
        terminal.press(key);
        terminal.shows(&[text, FOOTER]);
    }
    terminal.shows(&["A:AC* B:AC* C:AC* D:AC* [E:AC*]"]);
    assert!(!terminal.echoes_lines());
    terminal.press("q");
    assert_eq!(terminal.exit_code(), Some(0));
    assert!(terminal.echoes_lines());
}

#[test]
fn each_trouble_of_a_round_has_its_key() {
    let sandbox = Sandbox::new();
    sandbox.write("record.sh", "echo \"$2\" >> $1");
    let reading = |kind: &str, rest: &str| {
        format!(
            "let mut input = contest::Scanner::new(reader); let n: usize = input.read()?;
            let a: Vec<{kind}> = input.vec(n)?; writeln!(writer, \"{{}}\", {rest})?;"
        )
    };
    for (letter, answer) in [('a', "4"), ('b', "1"), ('c', "1.333333"), ('d', "1 1 2"), ('e', "2")]
    {
        let name = format!("r1-{letter}");
        sandbox.problem(&name, "");
        sandbox.case(&name, "1", "3\n1 2 1\n", answer);
        sandbox.settings(
            &name,
            &format!("time-limit = '300ms'\nurl = 'https://judge.example/{letter}'"),
        );
    }
    let mut terminal =
        Terminal::start(&sandbox, &["test", "--watch", "--open", "sh record.sh edited"]);
    terminal.shows(&[FOOTER]);

    sandbox.solve("r1-a", &reading("i32", "a.iter().sum::<i32>()"));
    terminal.shows(&["[A:AC]", "d describe"]);
    terminal.describe("n:2e5; a[n]:1e5");
    terminal.shows(&["it overflowed", "[A:RE]"]);
    sandbox.solve("r1-a", &reading("i64", "a.iter().sum::<i64>()"));
    terminal.shows(&["[A:AC+]"]);

    let pairs = "(0..n).map(|i| a[..i].iter().filter(|&it| std::hint::black_box(*it) > a[i]).count()).sum::<usize>()";
    sandbox.solve("r1-b", &reading("u32", pairs));
    terminal.shows(&["[B:AC]", "d describe"]);
    terminal.describe("n:2e5; a[n]:1e9");
    terminal.shows(&["the extreme input", "[B:TLE]"]);

    sandbox.solve("r1-c", &reading("f64", "a.iter().sum::<f64>() / n as f64"));
    terminal.shows(&["[C:WA]", "a apply the setting"]);
    terminal.press("a");
    terminal.shows(&["[C:AC]"]);

    sandbox.solve("r1-d", &reading("String", "a.join(\" \")"));
    terminal.shows(&["[D:WA]", "several answers", "f submit anyway"]);
    terminal.press("f");
    terminal.shows(&["opened the page at judge.example", "[D:WA*]"]);

    // It is to count the different values.
    sandbox.solve("r1-e", &reading("u32", "a.iter().max().unwrap()"));
    terminal.shows(&["[E:AC]", "d describe"]);
    terminal.describe("n:9; a[n]:9");
    terminal.shows(&["[E:AC+]"]);
    terminal.press("t");
    terminal.shows(&["write `brute`", FOOTER]);
    assert!(eventually(|| sandbox.path("edited").exists()));
    let brute = reading("u32", "std::collections::BTreeSet::from_iter(a).len()");
    let stub = "Err(\"it is not written yet\".into())";
    let kit = sandbox.read("crates/r1-e/kit/stress.rs").replace(stub, &format!("{brute} Ok(())"));
    sandbox.write(
        "crates/r1-e/kit/stress.rs",
        kit.replace("_reader", "reader").replace("_writer", "mut writer"),
    );
    terminal.shows(&["A:AC+ B:TLE C:AC D:WA* [E:WA]"]);
    terminal.press("p");
    terminal.shows(&["[D:WA*]"]);
}

#[test]
fn the_search_goes_on_while_the_user_is_idle_and_says_what_is_missing() {
    // It counts its runs in a file, and fails once that is made large.
    let sandbox = Sandbox::new();
    let runs = sandbox.temp_dir().join("runs");
    let body = format!(
        "let mut log = std::fs::File::options().append(true).create(true).open({runs:?})?; log.write_all(b\".\")?;
        assert!(log.metadata()?.len() < 1 << 20); {SUM}"
    );
    sandbox.problem("p", &body);
    sandbox.case("p", "1", "2\n2 3\n", "5\n");
    sandbox.run(&["describe", "p", "n:200; a[n]:1000 prime distinct"]).exits(0);
    let terminal = Terminal::start(&sandbox, &["test", "--watch"]);
    terminal.shows(&["not AC+: ", "`n` only 168 of 200", "[p:AC]"]);
    let count = || fs::metadata(&runs).unwrap().len();
    let after_first_search = count();
    assert!(eventually(|| count() > after_first_search + 300));
    File::options().write(true).open(&runs).unwrap().set_len(1 << 20).unwrap();
    terminal.shows(&["[p:RE]"]);
}

#[test]
fn a_statement_that_is_pasted_into_the_watch_gives_what_the_problem_lacks() {
    let mean = "let mut input = contest::Scanner::new(reader); let n = input.read()?; let a: Vec<f64> = input.vec(n)?;
        writeln!(writer, \"{}\", a.iter().sum::<f64>() / n as f64)?;";
    let sandbox = Sandbox::with(mean, "3\n1 2 1\n", "1.3333333\n");
    let mut terminal = Terminal::start(&sandbox, &["test", "p", "--watch"]);
    terminal.shows(&["[p:WA]"]);
    terminal.press("d");
    terminal.shows(&["Paste the statement"]);
    terminal.paste(crate::statements::MEAN);
    terminal.press("\r");
    terminal.shows(&["tolerance = ", "1 sample", "[p:AC"]);
}

#[test]
fn a_plain_wrong_answer_shows_both_lines_and_takes_two_keys_to_accept() {
    let body =
        "eprintln!(\"{}\", \"debug\\n\".repeat(20)); writeln!(writer, \"1\\n2\\n3\\n404\")?;";
    let sandbox = Sandbox::with(body, &"123456789 ".repeat(190), "1\n2\n3\n505\n");
    let mut terminal = Terminal::start(&sandbox, &["test", "--watch"]);
    terminal.shows(&["4 - 505", "4 + 404", FOOTER]);
    terminal.press("s");
    terminal.shows(&["4 - 505", "4 + 404", "nothing was copied", FOOTER]);
    terminal.press("o");
    terminal.shows(&["press `o` again", "[p:WA]"]);
    assert!(!sandbox.path("cases/p/a.also-1.out").exists());
    terminal.press("o");
    terminal.shows(&["[p:AC]"]);
}

#[test]
fn submit_anyway_skips_one_failure_after_another_and_none_that_was_not_shown() {
    let body = "let n: u32 = contest::Scanner::new(reader).read()?; assert!(n != 1);
        while n > 900 { std::hint::black_box(0); } writeln!(writer, \"1 {n}\")?;";
    let sandbox = Sandbox::with(body, "6\n", "2 3\n");
    sandbox.settings("p", "time-limit = '300ms'\ninput-format = 'n:1000'");
    let mut terminal = Terminal::start(&sandbox, &["test", "--watch"]);
    terminal.shows(&["[p:WA]", FOOTER]);
    for verdict in ["RE", "TLE"] {
        terminal.press("f");
        terminal.shows(&[&format!("{verdict} p / max-"), "nothing was copied", FOOTER]);
    }
    terminal.press("f");
    terminal.shows(&["RE or TLE did not count", "copied target/gavel/bundles/p.rs", "*]"]);
}

#[test]
fn a_new_interactor_asks_for_its_first_case() {
    let sandbox = Sandbox::new();
    sandbox.problem("p", "");
    sandbox.settings("p", "interactive = true");
    let mut terminal = Terminal::start(&sandbox, &["test", "--watch"]);
    terminal.shows(&["k checker"]);
    terminal.press("k");
    terminal.shows(&["write `interact`", "the interactor needs a first case", "c new case"]);
    terminal.press("c");
    terminal.shows(&["Paste the input"]);
    terminal.paste("8 3");
    terminal.shows(&["[p:WA]"]);
}

#[test]
fn ctrl_c_restores_the_terminal() {
    let sandbox = Sandbox::with(crate::sandbox::ECHO, "1", "1");
    let mut terminal = Terminal::start(&sandbox, &["test", "--watch"]);
    terminal.shows(&["ok: ", FOOTER]);
    terminal.press("\x03");
    assert_eq!(terminal.exit_code(), Some(130));
    assert!(terminal.echoes_lines());
}
