//! `test --watch`.

use crate::sandbox::{Sandbox, eventually, solution};
use rustix::process::Signal;

#[test]
fn every_kind_of_change_is_judged_again() {
    let sandbox = Sandbox::new();
    let print = "write!(writer, \"{}\", words::WORD)?;";
    sandbox.problem("say", print);
    sandbox.library("words", "", &[("lib.rs", "pub const WORD: &str = \"one\";")]);
    sandbox.depend("say", "words = { path = '../words' }");
    sandbox.settings("say", "time-limit = '10m'");
    sandbox.case("say", "a", "", "one");
    let watching = sandbox.start(&["test", "say", "--watch"]);
    watching.wait_for("ok: ");

    sandbox.edit("crates/words/src/lib.rs", "one", "two");
    watching.wait_for("expected `one`, got `two`");
    sandbox.write("cases/say/a.out", "two");
    watching.wait_for("ok: ");
    sandbox.solve("say", "not rust");
    watching.wait_for("(1 CE)");

    let started = sandbox.path("started");
    sandbox.solve(
        "say",
        &format!("std::fs::write({started:?}, \"\")?; loop {{ std::thread::park() }}"),
    );
    assert!(eventually(|| started.exists()));
    sandbox.write("crates/say/src/.lib.rs.swp", solution(print));
    std::fs::rename(
        sandbox.path("crates/say/src/.lib.rs.swp"),
        sandbox.path("crates/say/src/lib.rs"),
    )
    .unwrap();
    watching.wait_for("ok: ");

    watching.signal(Signal::INT);
    watching.finish().exits(130);
}
