//! Typing and pasting at a terminal.

use crate::sandbox::{ECHO, Sandbox};
use crate::statements::MEAN;
use crate::terminal::{FOOTER, Terminal};

const LEFT: &str = "\x1b[D";
const CTRL_D: &str = "\x04";

#[test]
fn a_long_pasted_line_arrives_whole_with_or_without_the_marks_of_a_paste() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    let input = format!("20000\n{}\n", vec!["1000000000"; 20_000].join(" "));
    for (name, start, end, line_end) in
        [("marked", "\x1b[200~", "\x1b[201~", "\r"), ("plain", "", "", "\r\n")]
    {
        let mut terminal = Terminal::start(&sandbox, &["add-case", "p", "--name", name]);
        terminal.shows(&["Ctrl-D"]);
        let text = format!("{input}---\n≤").replace('\n', line_end);
        terminal.press(&format!("{start}{text}{end}{CTRL_D}"));
        assert_eq!(terminal.exit_code(), Some(0));
        assert!(terminal.echoes_lines());
        assert!(sandbox.read(&format!("cases/p/{name}.in")) == input);
        assert_eq!(sandbox.read(&format!("cases/p/{name}.out")), "≤\n");
    }
}

#[test]
fn a_statement_with_a_long_line_makes_a_problem_and_a_cancelled_one_makes_none() {
    let sandbox = Sandbox::new();
    let answer = "Long ".repeat(1000) + "End";
    for (key, code) in [("\x03", 130), ("\x1b", 2), (CTRL_D, 0)] {
        assert!(!sandbox.path("crates/p").exists());
        let mut terminal = Terminal::start(&sandbox, &["new", "p", "--statement", "-"]);
        terminal.shows(&["Paste the statement"]);
        terminal.paste(&format!("{MEAN}InputCopy\n1\n7\nOutputCopy\n{answer}\n"));
        terminal.shows(&["End"]);
        terminal.press(key);
        assert_eq!(terminal.exit_code(), Some(code));
        assert!(terminal.echoes_lines());
    }
    assert_eq!(sandbox.read("cases/p/sample-3.out"), answer + "\n");
}

#[test]
fn the_prompt_offers_the_refused_line_and_then_the_current_description() {
    let sandbox = Sandbox::with(ECHO, "1\n5\n", "1\n5\n");
    let mut terminal = Terminal::start(&sandbox, &["test", "--watch"]);
    terminal.shows(&[FOOTER]);
    terminal.describe("n:9; a[n:15");
    terminal.shows(&["nothing was changed", "> n:9; a[n:15"]);
    terminal.press("\x1b");
    terminal.shows(&["ok: ", FOOTER]);
    // The arrow must not take the key with it.
    terminal.press(&format!("{LEFT}d"));
    terminal.shows(&["> n:9; a[n:15"]);
    terminal.press(&format!("{LEFT}{LEFT}{LEFT}]\r"));
    terminal.shows(&["set input-format", "[p:AC+]"]);
    terminal.press("d");
    terminal.shows(&["> n:9; a[n]:15"]);
    terminal.press(&format!("{LEFT}0\r"));
    terminal.shows(&["set input-format", "n:9; a[n]:105"]);
}
