//! Step 3: runs the programs of a job, and returns plain records. No verdict is made here.

mod dialogue;
mod excerpt;
mod juror;
mod line;
mod supervisor;
mod work_dir;

pub(crate) use dialogue::Dialogue;
pub use dialogue::Wiring;
pub(crate) use excerpt::Excerpt;
pub use juror::{JurorRun, check};
pub(crate) use line::{Side, Transcript};
pub use supervisor::{Run, Stdout, Supervisor};
pub(crate) use work_dir::{WorkDir, WorkDirs};

use anyhow::Result;
use gavel_build::plan::Job;
use gavel_os::{Cancel, Handle, Launch, files};
use serde::{Deserialize, Serialize};

/// One start of a solution, and of whatever judged it.
#[derive(Deserialize, Serialize)]
pub struct Record {
    /// Its `stdout` is empty, as that is `output`.
    pub solution: Run,
    /// What is to be checked. `None` if it belongs in a file that was not written.
    #[serde(with = "crate::bytes_as_text::optional")]
    pub output: Option<Vec<u8>>,
    pub dialogue: Option<Dialogue>,
    pub checker: Option<JurorRun>,
}

/// Runs the solution once, with its interactor if it has one.
pub fn attempt(job: Job, wiring: Wiring, work_dir: &WorkDir, cancel: &Cancel) -> Result<Record> {
    match &job.setup.jury.interactor {
        Some(interactor) => dialogue::converse(job, interactor, wiring, work_dir, cancel),
        None => run_alone(job, work_dir, cancel),
    }
}

/// Runs a program to its end.
pub fn run(launch: &Launch, stdin: Handle, output_limit: u64, cancel: &Cancel) -> Result<Run> {
    let mut supervisor = Supervisor::new(cancel);
    let process = supervisor.start(launch, stdin, Stdout::Captured { limit: output_limit })?;
    while supervisor.is_running(process) {
        supervisor.step()?;
    }
    supervisor.finish(process)
}

/// Standard input that ends at once.
pub fn no_input() -> Result<Handle> {
    Ok(std::io::pipe()?.0.into())
}

fn solution_launch(job: Job, work_dir: &WorkDir) -> Launch {
    let settings = &job.setup.settings;
    let launch = Launch::new(&job.setup.solution.command, &work_dir.solution_dir, settings.stops);
    let mut launch = Launch { env: settings.env.clone(), ..launch };
    launch.env.extend(settings.params.clone());
    // Printing a backtrace takes tens of megabytes, which would turn RE into MLE.
    for name in ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE"] {
        if launch.env.iter().all(|(set, _)| set != name) {
            launch = launch.with_env(name, 0);
        }
    }
    launch
}

fn run_alone(job: Job, work_dir: &WorkDir, cancel: &Cancel) -> Result<Record> {
    let settings = &job.setup.settings;
    let stdin = match &settings.input_file {
        Some(name) => {
            files::create(&work_dir.solution_dir.join(&name.0), job.case.input.reader()?)?;
            no_input()?
        }
        None => files::open(&work_dir.file_with(&job.case.input, "input")?)?.into(),
    };
    let mut solution =
        run(&solution_launch(job, work_dir), stdin, settings.output_limit.0, cancel)?;
    let printed = std::mem::take(&mut solution.stdout);
    let output = match settings.output_file.as_ref().map(|name| work_dir.solution_dir.join(&name.0))
    {
        Some(path) => path.is_file().then(|| files::read(&path)).transpose()?,
        None => Some(printed),
    };
    Ok(Record { solution, output, dialogue: None, checker: None })
}
