//! A temporary workspace, and ways to run `gavel` in it.

use crate::compiler::Compiler;
use crate::homes::{Home, WORKSPACE};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

pub const ECHO: &str = "std::io::copy(&mut reader, &mut writer)?;";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A whole src/lib.rs around the body of `solve`.
pub fn solution(body: &str) -> String {
    format!(
        "#![allow(unused)]\nuse std::io::{{BufRead, Read, Write}};\n\
         pub fn solve(mut reader: impl BufRead, mut writer: impl Write) -> contest::Result<()> {{\n\
         {body}\nOk(())\n}}\n"
    )
}

pub struct Sandbox {
    temp: tempfile::TempDir,
    _home: Option<Home>,
    pub compiler: Compiler,
    pub root: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    /// A workspace with no problem. `contest` and `kit` may have been built in it before.
    pub fn new() -> Self {
        let home = Home::take();
        let root = home.dir.join(WORKSPACE);
        Self { root, _home: Some(home), ..Self::empty() }.with_libraries()
    }

    /// The same, in which nothing has been built.
    pub fn cold() -> Self {
        Self::empty().with_libraries()
    }

    /// For a test that depends on the optimiser. It shares no builds with the others.
    pub fn optimising() -> Self {
        Self { compiler: Compiler::Real, ..Self::cold() }
    }

    fn with_libraries(self) -> Self {
        self.write("Cargo.toml", include_str!("../../templates/workspace/manifest.toml"));
        self.copy("crates/contest");
        self.copy("crates/kit");
        self
    }

    /// A folder that is no workspace yet.
    pub fn empty() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().join(WORKSPACE);
        let sandbox = Self { root, temp, _home: None, compiler: Compiler::usual() };
        [&sandbox.temp_dir(), &sandbox.root].iter().for_each(|dir| fs::create_dir(dir).unwrap());
        sandbox
    }

    /// With one problem `p`, and its one case `a`.
    pub fn with(body: &str, input: &str, answer: &str) -> Self {
        let sandbox = Self::new();
        sandbox.problem("p", body);
        sandbox.case("p", "a", input, answer);
        sandbox
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Every file outside `target/`, with its content.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(&self.root).into_iter();
        let entries = entries.filter_entry(|it| it.file_name() != "target").flatten();
        let files = entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path());
        files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// Runs a script in which `$0` is gavel.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        let mut shell = self.in_workspace(Command::new("sh"));
        Run::of(shell.args(["-c", script, env!("CARGO_BIN_EXE_gavel")]), "")
    }

    pub fn cargo(&self, args: &[&str]) -> Run {
        let cargo = std::env::var_os("CARGO").unwrap_or("cargo".into());
        Run::of(self.in_workspace(Command::new(cargo)).args(args), "")
    }

    /// For a test that needs crates which Gavel itself does not. All other commands run offline.
    pub fn fetch_crates(&self) {
        if self.cargo(&["fetch"]).code != 0 {
            self.cargo(&["fetch", "--config", "net.offline=false"]).exits(0);
        }
    }

    pub fn temp_dir(&self) -> PathBuf {
        self.temp.path().join("tmp")
    }

    /// Copies a folder of this repository. A file that is there already keeps its date.
    pub fn copy(&self, dir: &str) {
        for entry in walkdir::WalkDir::new(repository().join(dir)).into_iter().flatten() {
            if entry.file_type().is_file() {
                let relative = entry.path().strip_prefix(repository()).unwrap();
                let content = fs::read(entry.path()).unwrap();
                if fs::read(self.root.join(relative)).ok().as_ref() != Some(&content) {
                    self.write(relative.to_str().unwrap(), content);
                }
            }
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn write_all(&self, dir: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, text)| self.write(&format!("{dir}/{name}"), text));
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{path} lacks {from}");
        self.write(path, self.read(path).replace(from, to));
    }

    pub fn list(&self, dir: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(dir)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn problem(&self, name: &str, body: &str) {
        self.run(&["new", name]).exits(0);
        self.solve(name, body);
    }

    pub fn solve(&self, name: &str, body: &str) {
        self.write(&format!("crates/{name}/src/lib.rs"), solution(body));
    }

    pub fn settings(&self, name: &str, toml: &str) {
        self.write(&format!("cases/{name}/problem.toml"), toml);
    }

    pub fn case(
        &self,
        problem: &str,
        name: &str,
        input: impl AsRef<[u8]>,
        answer: impl AsRef<[u8]>,
    ) {
        self.write(&format!("cases/{problem}/{name}.in"), input);
        self.write(&format!("cases/{problem}/{name}.out"), answer);
    }

    /// `extra` continues the library's manifest after `[dependencies]`.
    pub fn library(&self, name: &str, extra: &str, files: &[(&str, &str)]) {
        let package = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
        self.write(
            &format!("crates/{name}/Cargo.toml"),
            format!("{package}[dependencies]\n{extra}\n"),
        );
        self.write_all(&format!("crates/{name}/src"), files);
    }

    pub fn depend(&self, problem: &str, line: &str) {
        let manifest = format!("crates/{problem}/Cargo.toml");
        self.edit(&manifest, "[dependencies]\n", &format!("[dependencies]\n{line}\n"));
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.in_workspace(Command::new(env!("CARGO_BIN_EXE_gavel")));
        command.args(args);
        command
    }

    fn in_workspace(&self, mut command: Command) -> Command {
        command.current_dir(&self.root).envs(["TMPDIR", "TMP"].map(|it| (it, self.temp_dir())));
        for name in ["CARGO_TARGET_DIR", "CLICOLOR_FORCE", "NO_COLOR", "RUSTFLAGS"] {
            command.env_remove(name);
        }
        self.compiler.give_to(&mut command);
        command.env("RUST_BACKTRACE", "1").env("CARGO_NET_OFFLINE", "true");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args), "")
    }

    pub fn feed(&self, args: &[&str], stdin: &str) -> Run {
        Run::of(&mut self.command(args), stdin)
    }

    /// The report on one problem.
    pub fn judge(&self, name: &str) -> Report {
        Report(
            self.run(&["test", name, "--format", "json", "--no-second-look"]).json()["problems"][0]
                .take(),
        )
    }

    pub fn start(&self, args: &[&str]) -> Running {
        let mut child = self.command(args).spawn().unwrap();
        let printed = Arc::new(Mutex::new(String::new()));
        let streams: [Box<dyn std::io::Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        let readers = streams.map(|stream| {
            let printed = Arc::clone(&printed);
            thread::spawn(move || {
                for line in BufReader::new(stream).lines() {
                    *printed.lock().unwrap() += &(line.unwrap() + "\n");
                }
            })
        });
        Running { child, printed, readers: readers.into() }
    }
}

impl Run {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command.spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text),
            "no {text:?} in stdout:\n{}stderr:\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn says_on_stderr(self, text: &str) -> Self {
        assert!(
            self.err.contains(text),
            "no {text:?} in stderr:\n{}stdout:\n{}",
            self.err,
            self.out
        );
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(
            !self.out.contains(text) && !self.err.contains(text),
            "{text:?} in\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

pub struct Report(pub Value);

impl Report {
    #[track_caller]
    pub fn case(&self, name: &str) -> &Value {
        let found =
            self.0["cases"].as_array().into_iter().flatten().find(|case| case["name"] == name);
        found.unwrap_or_else(|| panic!("no case {name} in {:#}", self.0))
    }

    /// The case has this verdict, and `text` in its message or its detail.
    #[track_caller]
    pub fn has(&self, name: &str, verdict: &str, text: &str) -> &Self {
        let case = self.case(name);
        let said =
            ["message", "detail"].map(|key| case[key].as_str().unwrap_or_default()).join("\n");
        assert!(
            case["verdict"] == verdict && said.contains(text),
            "wanted {verdict} {text:?}: {case:#}"
        );
        self
    }
}

/// A command that is still going. Dropping it kills it.
pub struct Running {
    pub child: Child,
    printed: Arc<Mutex<String>>,
    readers: Vec<thread::JoinHandle<()>>,
}

impl Running {
    /// Returns the rest of the line, and forgets what was printed up to there.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        let seen = eventually(|| self.printed.lock().unwrap().contains(text));
        let mut printed = self.printed.lock().unwrap();
        assert!(seen, "no {text:?} in\n{printed}");
        *printed = printed.split_once(text).unwrap().1.to_owned();
        printed.lines().next().unwrap_or_default().to_owned()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    /// `out` holds what is left of both streams.
    #[track_caller]
    pub fn finish(mut self) -> Run {
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()), "it did not end");
        self.readers.drain(..).for_each(|reader| reader.join().unwrap());
        let code = self.child.wait().unwrap().code().unwrap_or(-1);
        Run { code, out: self.printed.lock().unwrap().clone(), err: String::new() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The deadline only ends a test that has failed; it measures nothing.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(10));
    }
    true
}

/// A process that holds a lock on this file is alive.
pub fn is_held(path: &Path) -> bool {
    fs::File::open(path).unwrap().try_lock().is_err()
}

/// Wine reports no CPU time for a child, and a stack overflow as a success.
pub fn is_wine() -> bool {
    cfg!(windows) && std::env::var_os("WINEPREFIX").is_some()
}
