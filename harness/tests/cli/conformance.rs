//! Unruly solutions get the verdict that a real judge would give, from every back end.

use crate::sandbox::{Sandbox, eventually, is_held, is_wine};

const UNRULY: &str = r#"
    use std::hint::black_box;
    fn dive(n: u64) -> u64 { let pad = black_box([n; 64]); dive(n + 1) + black_box(pad)[0] }
    if let Some(path) = std::env::args().nth(1) {
        let file = std::fs::File::create(path)?;
        file.lock()?;
        println!();
        std::thread::sleep(std::time::Duration::MAX);
    }
    let mut input = contest::Scanner::new(&mut reader);
    let word: String = input.read()?;
    match word.as_str() {
        "spin" => loop { black_box(0); },
        "sleep" => std::thread::sleep(std::time::Duration::MAX),
        "nap" => std::thread::sleep(std::time::Duration::from_millis(700)),
        "block" => loop { std::thread::park() },
        "hoard" => loop { black_box(vec![1u8; 1 << 20]).leak(); },
        "grow" => { let mut all = Vec::new(); loop { all.push(black_box(1u64)); } }
        "impossible" => drop(black_box(vec![1u8; 1 << 50])),
        "reserve" => drop(black_box(Vec::<u8>::with_capacity(400 << 20))),
        "touch" => {
            let held = black_box(vec![1u8; 100 << 20]);
            // Wine forgets the peak of a process that has ended.
            if cfg!(windows) { std::thread::sleep(std::time::Duration::from_millis(300)) }
        }
        "flood" => loop { writer.write_all(&[b'x'; 4096])?; },
        "chatter" => std::io::stderr().write_all(&vec![b'e'; 20_000_000])?,
        "panic" => panic!("no luck"),
        "abort" => std::process::abort(),
        "dive" => drop(black_box(dive(0))),
        "exit" => { writeln!(writer, "ok")?; writer.flush()?; std::process::exit(3) }
        "litter" => {
            let mut child = std::process::Command::new(std::env::current_exe()?);
            child.arg(input.line()?).stdout(std::process::Stdio::piped());
            child.spawn()?.stdout.unwrap().read_exact(&mut [0])?;
        }
        "stray" => unsafe { black_box(8 as *mut u8).write_volatile(1) },
        "deep" => {
            fn depth(n: u64) -> u64 { if n == 0 { 0 } else { black_box(depth(n - 1)) + 1 } }
            black_box(depth(1_000_000));
        }
        _ => {}
    }
    writeln!(writer, "ok")?;"#;

fn unruly(settings: &str, cases: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem("unruly", UNRULY);
    sandbox.settings("unruly", settings);
    cases.iter().for_each(|word| sandbox.case("unruly", word, word, "ok"));
    sandbox
}

#[test]
fn time() {
    let sandbox = unruly("time-limit = '200ms'", &["spin", "sleep", "block", "calm", "nap"]);
    sandbox.run(&["test", "unruly", "--case", "nap"]).exits(0).says("of wall clock");
    let report = sandbox.judge("unruly");
    let spinning = if is_wine() { "" } else { "CPU time; the limit is 200ms" };
    report.has("spin", "TLE", spinning).has("calm", "AC", "");
    report.has("sleep", "TLE", "idle").has("block", "TLE", "idle");
}

#[test]
fn memory() {
    let cases = ["hoard", "grow", "impossible", "reserve", "touch", "calm"];
    let sandbox = unruly("time-limit = '20s'", &cases);
    sandbox.case("unruly", "big", [&b"calm"[..], &vec![b' '; 200 << 20]].concat(), "ok");
    let report = sandbox.judge("unruly");
    report.has("hoard", "MLE", "256MiB").has("grow", "MLE", "").has("impossible", "MLE", "");
    report.has("reserve", "AC", "").has("touch", "AC", "").has("big", "AC", "");
    for (case, mebibytes) in
        [("hoard", 256..1024), ("touch", 100..120), ("calm", 0..20), ("big", 0..20)]
    {
        let peak = report.case(case)["peak_kib"].as_u64().unwrap() / 1024;
        assert!(mebibytes.contains(&peak), "{case} read {peak} MiB");
    }
    sandbox.settings("unruly", "time-limit = '20s'\nmemory-limit = '122MiB'");
    sandbox.run(&["test", "unruly", "--case", "touch"]).exits(0).says("% of the memory limit");
    sandbox.settings("unruly", "time-limit = '20s'\nmemory-limit = '99MiB'");
    sandbox.run(&["test", "unruly", "--case", "touch"]).exits(1).says("MLE   unruly");
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_memory_limit_holds_however_many_cases_there_are() {
    let sandbox = unruly("memory-limit = '7MiB'", &[]);
    (0..300).for_each(|number| sandbox.case("unruly", &number.to_string(), "calm", "ok"));
    sandbox.run(&["test-all", "-j", "1"]).exits(0);
    sandbox.settings("unruly", "");
    assert!(sandbox.judge("unruly").case("299")["peak_kib"].as_u64().unwrap() < 18 << 10);
}

#[test]
#[cfg(unix)]
fn the_variables_of_one_process_do_not_reach_the_next() {
    let body = r#"write!(writer, "{} {}", std::env::var("NEW")?, std::env::var("OLD")?)?;"#;
    let sandbox = Sandbox::with(body, "", "");
    sandbox.case("p", "b", "", "");
    let check = r#"test "$(cat "$1"), ${NEW-unset} $OLD" = "1 2, unset mine""#;
    sandbox.settings("p", &format!("checker = {{ command = ['sh', '-c', '{check}'] }}"));
    sandbox.shell(r#"OLD=mine "$0" test p -j1 --param NEW=1 --param OLD=2"#).exits(0);
}

#[test]
#[cfg(unix)]
fn a_program_does_not_inherit_an_ignored_sigpipe() {
    let sandbox = Sandbox::with(crate::sandbox::ECHO, "1", "1");
    let check = r#"sh -c "kill -PIPE \$\$"; test $? = 141"#;
    sandbox.settings("p", &format!("checker = {{ command = ['sh', '-c', '{check}'] }}"));
    sandbox.run(&["test", "p"]).exits(0);
}

#[test]
#[cfg(unix)]
fn a_program_that_the_system_cannot_start_is_named_with_the_cause() {
    let sandbox = Sandbox::with(crate::sandbox::ECHO, "1", "1");
    sandbox.write("cases/p/check", "#!/no/such/interpreter\n");
    sandbox.shell("chmod +x cases/p/check").exits(0);
    sandbox.settings("p", "checker = { command = ['./check'] }");
    sandbox.judge("p").has("a", "ERROR", "cannot run").has("a", "ERROR", "No such file");
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_whose_name_is_not_utf8_serves_as_any_other() {
    let sandbox = Sandbox::with(crate::sandbox::ECHO, "1", "1");
    sandbox.run(&["test-all"]).exits(0);
    let script =
        r#"export TMPDIR="$TMPDIR/$(printf '\351')"; mkdir "$TMPDIR"; "$0" test-all --no-cache"#;
    sandbox.shell(script).exits(0);
}

#[test]
fn streams() {
    let sandbox = unruly("", &["flood", "chatter"]);
    sandbox.case("unruly", "litter", format!("litter\n{}", sandbox.path("held").display()), "ok");
    sandbox.case("unruly", "unread", "calm ".repeat(2_000_000), "ok");
    let report = sandbox.judge("unruly");
    report.has("flood", "OLE", "64MiB").has("chatter", "AC", "").has("unread", "AC", "");
    report.has("litter", "AC", "");
    assert!(eventually(|| !is_held(&sandbox.path("held"))));
}

#[test]
fn crashes() {
    let cases = ["panic", "abort", "dive", "exit", "stray", "deep"];
    let report = unruly("memory-limit = '128MiB'", &cases).judge("unruly");
    report.has("panic", "RE", "no luck").has("panic", "RE", "crates/unruly/src/lib.rs:");
    report.has("abort", "RE", "aborted").has("exit", "RE", "code 3").has("deep", "AC", "");
    report.has("stray", "RE", "access violation");
    if !is_wine() {
        report.has("dive", "RE", "stack overflow");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_narrow_miss_runs_again_alone() {
    let sandbox = Sandbox::new();
    // Slow the first time only, as if under load. Its own CPU time is the 14th field, in ticks.
    let body = r#"let mark: String = contest::Scanner::new(reader).line()?;
        let ticks = || std::fs::read_to_string("/proc/self/stat").unwrap().split(' ').skip(13)
            .take(2).map(|it| it.parse::<u32>().unwrap()).sum::<u32>();
        if std::fs::File::create_new(mark).is_ok() { while ticks() < 56 {} }"#;
    sandbox.problem("slow", body);
    sandbox.settings("slow", "time-limit = '500ms'");
    sandbox.case("slow", "once", sandbox.path("mark").to_str().unwrap(), "");
    sandbox.case("slow", "other", "/", "");
    sandbox.run(&["test-all", "-j", "2", "--no-cache"]).exits(0);
    std::fs::remove_file(sandbox.path("mark")).unwrap();
    sandbox.run(&["test-all", "-j", "1", "--no-cache"]).exits(1).says("TLE   slow");
}

#[test]
fn named_files_are_private_to_each_case() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "sum", "--input-file", "sum.in", "--output-file", "sum.out"]).exits(0);
    (0..20)
        .for_each(|n| sandbox.case("sum", &n.to_string(), format!("2 {n} 1"), (n + 1).to_string()));
    sandbox.run(&["test-all"]).exits(0).says("20 AC");
    sandbox.write("crates/sum/src/main.rs", "fn main() { println!(\"1\") }");
    sandbox.judge("sum").has("0", "WA", "did not write sum.out");
}

/// Both sides of a dialogue. The case's word tells each how to behave.
const SPEAKER: &str = r#"
    let mut input = contest::Scanner::new(reader);
    let word: String = input.read()?;
    let (rounds, listens) = match word.as_str() {
        "deaf" => (100_000, false), "endless" => (u32::MAX, false), "long" => (5000, true), _ => (1, true),
    };
    for _ in 0..rounds {
        writeln!(writer, "?")?;
        writer.flush()?;
        if listens { input.read::<String>()?; }
    }
    writeln!(writer, "!")?;
    if word == "surplus" { writeln!(writer, "more")?; }
    writer.flush()?;
    if word == "spin" { loop { std::hint::black_box(0); } }"#;

const LISTENER: &str = r#"fn main() { kit::interactor(|input, replies, solution| {
    let (word, started): (String, _) = (input.read()?, std::time::Instant::now());
    while word == "thinking" && started.elapsed().as_millis() < 2500 {}
    writeln!(solution, "{word}")?;
    while replies.read::<char>()? == '?' {
        if word == "endless" { std::thread::sleep(std::time::Duration::from_millis(10)) }
        writeln!(solution, "an-answer")?;
    }
    Ok(())
}) }"#;

#[test]
fn a_dialogue_ends_as_it_would_over_plain_pipes() {
    let sandbox = Sandbox::new();
    sandbox.problem("talk", SPEAKER);
    sandbox.run(&["add-interactor", "talk"]).exits(0);
    sandbox.write("crates/talk/kit/interactor.rs", LISTENER);
    sandbox.settings("talk", "time-limit = '500ms'");
    let mut expected = vec![
        ("deaf", "TLE"),
        ("endless", "TLE"),
        ("spin", "TLE"),
        ("surplus", "WA"),
        ("brief", "AC"),
    ];
    if !is_wine() {
        expected.extend([("long", "AC"), ("thinking", "AC")]);
    }
    expected.iter().for_each(|(word, _)| sandbox.write(&format!("cases/talk/{word}.in"), word));
    let run = sandbox.run(&["test", "talk", "-j", "7", "--format", "json", "--no-second-look"]);
    let report = crate::sandbox::Report(run.json()["problems"][0].take());
    expected.iter().for_each(|(word, verdict)| _ = report.has(word, verdict, ""));
}
