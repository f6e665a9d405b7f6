//! The latest run of a scored problem, saved or not, with the outputs that its page shows.
//!
//! The file holds one line of JSON, and then the output and the stderr of each kept case.

use super::{Digest, Run, RunCase};
use anyhow::Result;
use gavel_os::files;
use gavel_text::units::MIB;
use gavel_workspace::Workspace;
use serde::{Deserialize, Serialize};

/// Cases are kept until they fill this, counting their inputs.
const PASSED_BYTES: u64 = 16 * MIB;
/// Failed cases are kept a while longer.
const ALL_BYTES: u64 = 24 * MIB;

pub struct Latest {
    /// If it was saved.
    pub label: Option<String>,
    pub origin: Option<Origin>,
    pub run: Run,
    pub kept: Vec<KeptCase>,
}

/// Which program made a run.
#[derive(PartialEq, Deserialize, Serialize)]
pub struct Origin {
    pub solution: String,
    pub source: Digest,
}

#[derive(Deserialize, Serialize)]
pub struct KeptCase {
    pub input: Digest,
    /// The result of this attempt, if it was made after the run.
    pub later_attempt: Option<RunCase>,
    pub message: Option<String>,
    #[serde(skip)]
    pub output: Vec<u8>,
    /// Its end.
    #[serde(skip)]
    pub stderr: Vec<u8>,
}

/// Gathers cases as they finish.
#[derive(Default)]
pub struct Keeper {
    pub kept: Vec<KeptCase>,
    bytes: u64,
}

#[derive(Deserialize, Serialize)]
struct Header {
    label: Option<String>,
    origin: Option<Origin>,
    run: Run,
    /// Each with the lengths of its output and its stderr.
    kept: Vec<(KeptCase, usize, usize)>,
}

impl Keeper {
    pub fn offer(&mut self, case: KeptCase, input_bytes: u64, has_failed: bool) {
        let bytes = self.bytes + input_bytes + (case.output.len() + case.stderr.len()) as u64;
        if bytes <= if has_failed { ALL_BYTES } else { PASSED_BYTES } {
            self.bytes = bytes;
            self.kept.push(case);
        }
    }
}

impl Latest {
    /// A run of only some of the cases, by the same program, adds their outputs to the earlier one.
    /// A case that has one keeps it, unless only the new attempt failed.
    pub fn added_to(self, earlier: Option<Self>) -> Self {
        let is_part_of = |earlier: &Self| {
            let inputs = earlier.run.index();
            (&earlier.origin, &earlier.run.params, earlier.run.scorer)
                == (&self.origin, &self.run.params, self.run.scorer)
                && self.label.is_none()
                && self.run.cases.len() < earlier.run.cases.len()
                && self.run.cases.iter().all(|case| inputs.contains_key(&case.input))
        };
        let Some(earlier) = earlier.filter(is_part_of) else { return self };
        let mut known = earlier.kept;
        let mut kept = Vec::new();
        let [old_results, new_results] = [&earlier.run, &self.run].map(Run::index);
        for mut attempt in self.kept {
            let Some(&result) = new_results.get(&attempt.input) else { continue };
            attempt.later_attempt = Some(result.clone());
            let old =
                known.iter().position(|it| it.input == attempt.input).map(|at| known.remove(at));
            let has_failed = |case: &KeptCase| {
                let own = case.later_attempt.as_ref().or(old_results.get(&case.input).copied());
                own.is_some_and(|it| it.score.is_none())
            };
            let stays = |old: &KeptCase| has_failed(old) || !has_failed(&attempt);
            kept.push(old.filter(stays).unwrap_or(attempt));
        }
        kept.append(&mut known);
        Self { kept, ..earlier }
    }

    /// Its file may have been renamed or replaced since.
    pub fn is_saved_as(&self, saved: &Run) -> bool {
        let essence = |case: &RunCase| {
            (
                case.input,
                case.score.map(|it| it.to_string()),
                case.wall_ms.map(|ms| (ms * 1e3).round() as u64),
            )
        };
        self.label.is_some()
            && self.run.cases.iter().map(essence).eq(saved.cases.iter().map(essence))
    }

    pub fn write(self, workspace: &Workspace, problem: &str) -> Result<()> {
        let texts: Vec<&[u8]> =
            self.kept.iter().flat_map(|it| [&it.output[..], &it.stderr]).collect();
        let texts = texts.concat();
        let with_lengths = |case: KeptCase| {
            let output = case.output.len();
            let stderr = case.stderr.len();
            (case, output, stderr)
        };
        let kept = self.kept.into_iter().map(with_lengths).collect();
        let header = serde_json::to_vec(&Header {
            label: self.label,
            origin: self.origin,
            run: self.run,
            kept,
        })?;
        files::replace(&workspace.state.latest_run(problem), &[&header[..], b"\n", &texts].concat())
    }

    /// `None` if there is none, or it is damaged.
    pub fn read(workspace: &Workspace, problem: &str) -> Option<Self> {
        let bytes = std::fs::read(workspace.state.latest_run(problem)).ok()?;
        let (header, rest) = bytes.split_at(memchr::memchr(b'\n', &bytes)?);
        let Header { label, origin, run, kept: listed } = serde_json::from_slice(header).ok()?;
        let mut texts = &rest[1..];
        let mut kept = Vec::new();
        for (case, output, stderr) in listed {
            let output = texts.split_off(..output)?.to_vec();
            let stderr = texts.split_off(..stderr)?.to_vec();
            kept.push(KeptCase { output, stderr, ..case });
        }
        Some(Self { label, origin, run, kept })
    }
}
