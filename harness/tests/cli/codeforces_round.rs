//! Five problems of one round, with one command typed and each statement pasted.

use crate::import_payloads::payload;
use crate::listen::{post, send};
use crate::sandbox::Sandbox;
use crate::terminal::{FOOTER, Terminal};

const SAMPLE: &str = "2\n1\n3\n3\n4 5 4\n";
/// Each with its task, and the answer of the sample.
const PROBLEMS: [(&str, &str, &str); 5] = [
    ("A", "Print the length of the array.", "1\n3\n"),
    ("B", "Print the number of pairs of equal elements.", "0\n1\n"),
    ("C", "Print the largest element.", "3\n5\n"),
    (
        "D",
        "Print the elements in an order that is not increasing or not decreasing. If there are multiple answers, print any of them.",
        "3\n4 4 5\n",
    ),
    ("E", "Print the smallest element.", "3\n4\n"),
];

fn statement(letter: &str, task: &str, answer: &str) -> String {
    format!(
        "{letter}. Array\ntime limit per test1 second\nmemory limit per test256 megabytes\n\nYou have an array.\n\n\
         Input\nThe first line contains a single integer t (1≤t≤100) — the number of test cases.\n\n\
         The first line of each test case contains a single integer n (1≤n≤200000).\n\n\
         The second line contains n integers a1,a2,…,an (1≤ai≤1000000).\n\n\
         It is guaranteed that the sum of n over all test cases does not exceed 200000.\n\n\
         Output\n{task}\n\nExample\nInputCopy\n{SAMPLE}OutputCopy\n{answer}"
    )
}

struct Round {
    sandbox: Sandbox,
    terminal: Terminal,
}

impl Round {
    fn start() -> Self {
        let sandbox = Sandbox::optimising();
        sandbox.write("record.sh", "echo \"$2\" >> $1");
        let terminal = Terminal::start(&sandbox, &["listen", "--watch", "--port", "0"]);
        let port = terminal.port();
        for (letter, _, answer) in PROBLEMS {
            let url = format!("https://codeforces.com/contest/7/problem/{letter}");
            let mut problem = payload(&format!("{letter}. Array"), &url);
            problem["tests"] = serde_json::json!([{ "input": SAMPLE, "output": answer }]);
            problem["batch"] = serde_json::json!({ "id": "round", "size": 5 });
            problem["timeLimit"] = 1000.into();
            send("127.0.0.1", port, &post("moz-extension://id", &problem.to_string()));
        }
        terminal.shows(&["[A:-] B:- C:- D:- E:-"]);
        Self { sandbox, terminal }
    }

    fn key(&mut self, key: &str, texts: &[&str]) -> String {
        self.terminal.press(key);
        self.terminal.shows(texts)
    }

    fn turn_to(&mut self, at: usize) {
        let (letter, task, answer) = PROBLEMS[at];
        if at > 0 {
            self.key("n", &[&format!("[{letter}:"), "1 problem", FOOTER]);
        }
        self.key("d", &["Paste the statement"]);
        self.terminal.paste(&statement(letter, task, answer));
        self.terminal.shows(&["t(n:1..200000; a[n]:1..1000000)", FOOTER]);
    }

    /// `each` has the array of one test as `a`, and gives what to print.
    fn save(&self, letter: &str, each: &str, texts: &[&str]) {
        let body = format!(
            "let mut input = contest::Scanner::new(reader); let mut best = 0;
            for _ in 0..input.read::<usize>()? {{
                let n = input.read()?; let mut a: Vec<i64> = input.vec(n)?;
                writeln!(writer, \"{{}}\", {{ {each} }})?;
            }}"
        );
        self.sandbox.solve(&format!("cf7{letter}"), &body);
        self.terminal.shows(texts);
    }

    fn submit(&mut self) {
        let screen = self.key("s", &["opened the page", "AC+*]", FOOTER]);
        let report = screen.lines().take_while(|line| !line.contains("AC+*"));
        assert!(report.count() <= 5, "{screen}");
    }
}

#[test]
fn no_problem_of_a_round_is_a_dead_end() {
    let mut round = Round::start();
    assert!(round.sandbox.read("crates/cf7a/src/lib.rs").contains("for _ in 0..tests"));
    round.turn_to(0);
    round.save("a", "n", &["[A:AC+]"]);
    round.submit();

    // The first solution is too slow, and the second counts only neighbours.
    round.turn_to(1);
    let slow = "(0..n).map(|i| a[..i].iter().filter(|&&it| std::hint::black_box(it) == a[i]).count()).sum::<usize>()";
    round.save("b", slow, &["[B:TLE]", "this source is kept", "b slow version"]);
    let wrong = "a.sort(); a.windows(2).filter(|it| it[0] == it[1]).count()";
    round.save("b", wrong, &["[B:AC+]", "b slow version"]);
    let screen = round.key("b", &["diff (- slow, + this solution)", "[B:DIFF]"]);
    assert!(!screen.contains("WA") && !screen.contains("expected"), "{screen}");
    round.key("s", &["DIFFERENCE", "nothing was copied"]);
    let right =
        "a.sort(); a.chunk_by(i64::eq).map(|it| it.len() * (it.len() - 1) / 2).sum::<usize>()";
    round.save("b", right, &["[B:AC+]"]);
    round.submit();

    round.turn_to(2);
    let maximum = "best = best.max(*a.iter().max().unwrap()); best";
    round.save("c", maximum, &["[C:WA]", "one by one"]);
    round.save("c", &format!("best = 0; {maximum}"), &["[C:AC+]"]);
    round.submit();

    // The extreme inputs run before the user has said that the output is right.
    round.turn_to(3);
    let descending = "a.sort(); Vec::from_iter(a.iter().rev().map(i64::to_string)).join(\" \")";
    round.save(
        "d",
        &format!("assert!(n < 1000); {descending}"),
        &["the output may be right, but", "[D:RE]"],
    );
    round.save("d", descending, &["2 - 4 4 5", "2 + 5 4 4", "o output is right too", "[D:WA]"]);
    round.key("o", &["[D:AC+]"]);
    round.submit();

    round.turn_to(4);
    round.save("e", "a[0]", &["[E:AC+]"]);
    round.key("c", &["Paste the input"]);
    round.terminal.paste("1\n2\n2 1\n");
    round.terminal.shows(&["Paste the answer"]);
    round.terminal.paste("1\n");
    round.terminal.shows(&["1 - 1", "1 + 2", "[E:WA]"]);
    round.save("e", "a.into_iter().min().unwrap()", &["[E:AC+]"]);
    round.submit();

    round.key("q", &["A:AC+* B:AC+* C:AC+* D:AC+* [E:AC+*]"]);
    assert_eq!(round.terminal.exit_code(), Some(0));
    assert_eq!(round.sandbox.read("pages").lines().count(), 5);
    round
        .sandbox
        .run(&["test-all", "--all-solutions"])
        .exits(0)
        .says("6 solutions (6 as expected)");
}
