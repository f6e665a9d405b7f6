//! What is printed, for people and for programs.

#[cfg(unix)]
use crate::sandbox::Run;
use crate::sandbox::{ECHO, Sandbox};
use quick_xml::events::Event;

#[test]
#[cfg(unix)]
fn a_wrong_answer_shows_input_diff_stderr_and_a_command_that_reruns_it() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", &format!("eprintln!(\"thinking\"); {ECHO}"));
    sandbox.case("echo", "it's [1]", "same\nthe red fox\n", "same\nthe old fox\n");
    sandbox.case("echo", "fine", "1", "1");
    let plain = sandbox.run(&["test-all"]).exits(1).omits("\u{1b}").says("thinking");
    let plain = plain.says("2 - the old fox").says("2 + the red fox").says("2 cases (1 AC, 1 WA)");
    let rerun = plain.out.split("rerun: gavel").nth(1).unwrap().lines().next().unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("\"$0\" {rerun}"), env!("CARGO_BIN_EXE_gavel")]);
    let again = shell.current_dir(&sandbox.root).env_remove("CARGO_TARGET_DIR").output().unwrap();
    assert!(String::from_utf8_lossy(&again.stdout).contains("1 case (1 WA)"));

    let mut coloured = sandbox.command(&["test-all"]);
    Run::of(coloured.env("CLICOLOR_FORCE", "1"), "").says("mred\u{1b}[0m");
    Run::of(coloured.env("NO_COLOR", "1"), "").omits("\u{1b}");

    let mut unread = sandbox.command(&["test-all"]).spawn().unwrap();
    drop(unread.stdout.take());
    let unread = unread.wait_with_output().unwrap();
    assert_eq!((unread.status.code(), unread.stderr.len()), (Some(1), 0));
}

#[test]
fn what_a_solution_prints_stays_text() {
    let sandbox = Sandbox::new();
    let hostile = r#"let bytes = b"\x1b[2J\x00\x07\xff]]><&\xef\xbf\xbf";
        writer.write_all(bytes)?; std::io::stderr().write_all(bytes)?;"#;
    sandbox.problem("noisy", hostile);
    sandbox.case("noisy", if cfg!(unix) { "a<&\"\u{1}" } else { "a&" }, "", "quiet");
    let run = sandbox.run(&["test", "noisy", "--junit", "reports/junit.xml"]).exits(1);
    let run = run.says(r"\x1b[2J\x00\x07\xff");
    let xml = sandbox.read("reports/junit.xml");
    for text in [&run.out, &xml] {
        assert!(!text.contains(|it: char| (it.is_control() && it != '\n') || it == '\u{ffff}'));
    }
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => elements.push(format!("{:?}", tag.name())),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements.len(), 4, "{xml}");
    assert!(!xml.lines().nth(1).unwrap().contains("skipped"), "{xml}");
    assert!(xml.contains("<failure") && xml.contains("failures=\"1\""), "{xml}");
}

#[test]
fn json_has_the_designed_fields_even_when_the_run_stops_early() {
    let sandbox = Sandbox::new();
    sandbox.problem("echo", ECHO);
    sandbox.case("echo", "1", "a", "a");
    (2..20).for_each(|number| sandbox.case("echo", &number.to_string(), "a", "b"));
    let stopped = sandbox.run(&["test-all", "--format", "json", "--fail-fast", "-j", "1"]);
    let report = stopped.exits(1).json();
    let (problem, case) = (&report["problems"][0], &report["problems"][0]["cases"][0]);
    assert!(problem["verdict"] == "WA" && problem["message"].is_null() && problem["skipped"] == 17);
    assert!(case["name"] == "1" && case["verdict"] == "AC" && case["cached"] == false);
    assert!(case["cpu_ms"].is_f64() && case["wall_ms"].is_f64() && case["peak_kib"].is_u64());
    assert!(
        sandbox.run(&["test", "nothing", "--format", "json"]).exits(2).json()["error"].is_string()
    );
}
