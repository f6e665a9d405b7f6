//! A solution in C, C++ or Python is submitted as it is. It is built alone in an empty folder, so
//! that nothing of the user's can help it.

use anyhow::Result;
use gavel_build::BuildError;
use gavel_build::plan::{Plan, Profile, Program, Source};
use gavel_bundle::Refusal;
use gavel_judge::engine::Engine;
use gavel_os::{files, programs};
use std::path::Path;
use std::process::Command;

/// Prints the first import that Python cannot find, unless a `try` stands around it.
const FIND_MISSING_MODULE: &str = include_str!("../../templates/missing_module.py");

/// `text` is what `file` holds, and `dir` is for this problem alone.
pub fn program(
    engine: &Engine,
    plan: &Plan,
    file: &Path,
    text: &str,
    dir: &Path,
) -> Result<Program> {
    let copy = dir.join("main").with_extension(file.extension().unwrap_or_default());
    files::replace(&copy, text.as_bytes())?;
    let mut source = Source::of_file(&copy)?;
    if let Source::Native(native) = &mut source {
        native.is_bare = true;
    }
    let refusal = |cause: String| {
        Refusal::new(format!(
            "{} needs something of yours that a judge does not have; copy that code into the file\n{cause}",
            files::shown(file)
        ))
    };
    let mut built = match engine.build(plan, &source, Profile::RELEASE) {
        Err(BuildError::Rejected { messages, .. }) => {
            Err(refusal(messages.replace(&*copy.to_string_lossy(), &files::shown(file))))?
        }
        other => other.map_err(|error| error.of_helper("it"))?,
    };
    // A header may be named by its whole path, or by one that leaves the folder.
    let is_named = |path: &&std::path::PathBuf| {
        let written = path.strip_prefix(dir).unwrap_or(path).to_string_lossy();
        **path != copy
            && ["\"", "<"].iter().any(|opening| text.contains(&format!("{opening}{written}")))
    };
    if let Some(header) = built.sources.iter().map(|(path, _)| path).find(is_named) {
        return Err(refusal(format!("it includes {}", files::shown(header))).into());
    }
    if matches!(source, Source::Python(_)) {
        // Isolated mode ignores PYTHONPATH, the user's packages and the script's folder.
        built.program.command.insert(1, "-I".into());
        let mut python = Command::new(&built.program.command[0]);
        let missing = programs::run(
            python.args(["-I", "-c", FIND_MISSING_MODULE]).arg(&copy),
            &engine.cancel,
        )?
        .stdout;
        if !missing.trim().is_empty() {
            return Err(refusal(format!("{}:{}", files::shown(file), missing.trim())).into());
        }
    }
    Ok(built.program)
}
