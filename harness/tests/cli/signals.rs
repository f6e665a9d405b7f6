//! However the harness ends, no solution lives on.

use crate::sandbox::{ECHO, Sandbox, eventually, is_alive};
use rustix::process::Signal;

#[test]
fn interrupts_end_every_child_and_print_what_finished() {
    let sandbox = Sandbox::new();
    sandbox.problem("a-quick", ECHO);
    sandbox.case("a-quick", "a", "1", "1");
    let body = "std::fs::write(contest::Scanner::new(reader).line()?, format!(\"{}\\n\", std::process::id()))?;
        std::thread::sleep(std::time::Duration::MAX);";
    sandbox.problem("b-stuck", body);
    sandbox.settings("b-stuck", "time-limit = '10m'");
    sandbox.case("b-stuck", "a", sandbox.path("pid").to_str().unwrap(), "");
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        sandbox.write("pid", "");
        let running = sandbox.start(&["test-all", "-j", "2"]);
        running.wait_for("a-quick");
        assert!(eventually(|| sandbox.read("pid").ends_with('\n')));
        running.signal(signal);
        let run = running.finish();
        if signal != Signal::KILL {
            run.exits(130).says("interrupted: 2 problems (1 AC, 1 SKIPPED)");
            assert_eq!(sandbox.temp_dir().read_dir().unwrap().count(), 0);
        }
        assert!(eventually(|| !is_alive(&sandbox.read("pid"))));
    }
}
