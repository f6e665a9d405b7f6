//! However the harness ends, no solution lives on.

use crate::sandbox::{ECHO, Sandbox, eventually, is_held};
use rustix::process::Signal;

#[test]
fn interrupts_end_every_child_and_print_what_finished() {
    let sandbox = Sandbox::new();
    sandbox.problem("a-quick", ECHO);
    sandbox.case("a-quick", "a", "1", "1");
    let body = "let mut file = std::fs::File::create(contest::Scanner::new(reader).line()?)?;
        file.lock()?; writeln!(file)?; std::thread::sleep(std::time::Duration::MAX);";
    sandbox.problem("b-stuck", body);
    sandbox.settings("b-stuck", "time-limit = '10m'");
    sandbox.case("b-stuck", "a", sandbox.path("held").to_str().unwrap(), "");
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        sandbox.write("held", "");
        let running = sandbox.start(&["test-all", "-j", "2"]);
        running.wait_for("a-quick");
        assert!(eventually(|| sandbox.read("held").ends_with('\n')));
        running.signal(signal);
        let run = running.finish();
        if signal != Signal::KILL {
            run.exits(130).says("interrupted: 2 problems (1 AC, 1 SKIPPED)");
            assert_eq!(sandbox.temp_dir().read_dir().unwrap().count(), 0);
        }
        assert!(eventually(|| !is_held(&sandbox.path("held"))));
    }
}

#[test]
fn a_finished_problem_is_printed_while_a_later_one_is_stuck() {
    let sandbox = Sandbox::new();
    // A case waits until so many cases have begun. So the thread of the first case is free for the
    // stuck problem while the second case still runs.
    let body = "let mut input = contest::Scanner::new(reader);
        let awaited: usize = input.line()?.parse()?;
        let begun = std::path::PathBuf::from(input.line()?);
        std::fs::write(begun.join(awaited.to_string()), \"\")?;
        while begun.read_dir()?.count() < awaited {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        writeln!(writer, \"1\")?;";
    let begun = tempfile::tempdir().unwrap();
    sandbox.problem("a-quick", body);
    sandbox.settings("a-quick", "time-limit = '10m'");
    sandbox.problem("b-stuck", body);
    // The build of its checker keeps the stuck problem back until the other two cases run.
    let second = begun.path().join("3");
    let build = format!("#!/bin/sh\nuntil [ -e '{}' ]; do sleep 0.01; done\n", second.display());
    sandbox.write_all("cases/b-stuck/check", &[("build", &build), ("run", "#!/bin/sh\n")]);
    let checker = "checker = { scripts = 'check', protocol = 'kattis' }";
    sandbox.settings("b-stuck", &format!("time-limit = '10m'\n{checker}"));
    for (problem, case, awaited) in [("a-quick", "a", 2), ("a-quick", "b", 3), ("b-stuck", "a", 4)]
    {
        sandbox.case(problem, case, format!("{awaited}\n{}\n", begun.path().display()), "1");
    }
    let running = sandbox.start(&["test-all", "-j", "2"]);
    running.wait_for("AC    a-quick");
    running.signal(Signal::INT);
    running.finish().exits(130);
}

#[test]
fn a_suspended_harness_costs_the_solution_nothing() {
    let body = "let path = contest::Scanner::new(reader).line()?;
        std::fs::write(&path, \"\")?;
        while std::fs::exists(&path)? { std::thread::sleep(std::time::Duration::from_millis(1)) }
        for _ in 0..100_000 { writeln!(writer, \"1\")?; }";
    let sandbox = Sandbox::with(body, "", &"1\n".repeat(100_000));
    let mark = sandbox.path("mark");
    sandbox.write("cases/p/a.in", mark.to_str().unwrap());
    sandbox.settings("p", "time-limit = '500ms'");
    // `test` may run the case twice, on a quick build and on the full one.
    let running = sandbox.start(&["test-all"]);
    assert!(eventually(|| mark.exists()));
    running.signal(Signal::STOP);
    std::fs::remove_file(mark).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(3));
    running.signal(Signal::CONT);
    running.finish().exits(0);
}

#[test]
fn a_pipe_is_read_and_a_silent_one_can_be_interrupted() {
    let sandbox = Sandbox::new();
    let payload = crate::import_payloads::payload("Sum", "https://example.org/sum").to_string();
    sandbox.feed(&["import", "/dev/stdin"], &payload).exits(0).says("created sum");
    sandbox.shell("mkfifo pipe").exits(0);
    let waiting = sandbox.start(&["import", "pipe"]);
    // This returns once the import has opened the other end.
    let _writer = std::fs::File::create(sandbox.path("pipe")).unwrap();
    waiting.signal(Signal::TERM);
    waiting.finish().exits(130);
}

#[test]
fn a_cramped_shell_still_judges() {
    let sandbox = Sandbox::with(ECHO, "1", "1");
    (0..40).for_each(|number| sandbox.case("p", &number.to_string(), "1", "1"));
    sandbox.shell("ulimit -n 64; \"$0\" test p -j16").exits(0).says_on_stderr("ulimit -n");
    sandbox.shell("mkdir here; cd here; TMPDIR=. \"$0\" bundle p").exits(0);
    sandbox.solve("p", "fn dive() -> u64 { std::hint::black_box(dive()) + 1 } dive();");
    sandbox
        .shell("ulimit -s 8192; \"$0\" test p --case a")
        .exits(1)
        .says("RE    p ")
        .says("stack overflow");
    if cfg!(target_os = "linux") {
        let deep = "int f(int n) { volatile int pad[64] = {n}; return n ? f(n - 1) + pad[0] : 0; }\nint main() { return !f(100000); }";
        sandbox.write("crates/p/solutions/deep.c", deep);
        sandbox
            .shell("ulimit -s 8192; \"$0\" test p --case a --solution deep")
            .exits(1)
            .says("caps the stack at 8.0 MiB");
    }
}

#[test]
fn a_server_that_a_build_leaves_behind_is_not_waited_for() {
    let sandbox = Sandbox::with("write!(writer, \"1\")?;", "", "1");
    // It holds the script's pipes until the test is over.
    let alive = tempfile::NamedTempFile::new().unwrap();
    let path = alive.path().display();
    let build = format!("#!/bin/sh\n(while [ -e '{path}' ]; do sleep 1; done) &\n");
    sandbox.write_all("cases/p/check", &[("build", &build), ("run", "#!/bin/sh\nexit 42\n")]);
    sandbox.settings("p", "checker = { scripts = 'check', protocol = 'kattis' }");
    sandbox.run(&["test", "p"]).exits(0);
}
