//! Many tiny cases, where starting processes is the whole cost.

use super::MissingPeer;
use super::lab::Lab;
use super::timing::{Target, race, report, time};
use anyhow::{Context, Result};
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

pub fn beside_oj(lab: &Lab) -> Result<bool> {
    // oj asks PyPI for updates unless it remembers a recent answer.
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();
    let answer = format!(r#"{{"time": {now}, "version": "0.0.0"}}"#);
    let memory =
        format!(r#"{{"online-judge-tools": {answer}, "online-judge-api-client": {answer}}}"#);
    lab.write("cache/online-judge-tools/pypi.json", memory)?;
    let oj = || -> Command {
        let mut oj = lab.command("oj");
        oj.env("XDG_CACHE_HOME", lab.path("cache"));
        oj
    };
    time(oj().arg("--version")).context(MissingPeer(
        "`oj` does not run; pip install online-judge-tools==11.5.1 setuptools",
    ))?;
    lab.sum_problem("many", 3000)?;
    // oj refuses any other file among the cases.
    std::fs::remove_file(lab.path("cases/many/problem.toml"))?;
    let binary = lab.release("many")?;
    time(&mut lab.xtask("test many --case 0"))?;
    let times = race(
        5,
        || time(&mut lab.xtask("test many --no-cache -j 2")),
        || time(oj().args("test -j 2 -d cases/many -c".split(' ')).arg(&binary)),
    )?;
    Ok(report("3,000 cases", "oj", times, Target::None))
}
