//! Has the contest's `vis` draw the cases of a page.

use super::Details;
use anyhow::Result;
use gavel_build::plan::{Plan, Profile, Program, Solutions, Source, helper_limits};
use gavel_judge::engine::Engine;
use gavel_judge::execute;
use gavel_judge::history::ScoredProblem;
use gavel_os::{Launch, files, ui};
use gavel_text::units::MIB;
use gavel_workspace::config::Protocol;
use gavel_workspace::{Problem, case_dir};
use rayon::prelude::*;
use std::time::{Duration, Instant};

const ALL_PICTURES_BYTES: u64 = 16 * MIB;
const DRAWING_TIME: Duration = Duration::from_secs(10);
/// Where the tools leave a picture.
const PICTURE_FILES: [&str; 2] = ["vis.html", "out.svg"];

/// Draws until the room or the time for it is used up. Cases with a message come first.
/// Returns why there are no pictures, if there should be some.
pub fn add(
    engine: &Engine,
    owner: &Problem,
    problem: &ScoredProblem,
    mut cases: Vec<&mut Details>,
) -> Result<Option<String>> {
    let vis = match build_vis(engine, owner, problem).filter(|_| !cases.is_empty()) {
        Some(Ok(vis)) => vis,
        failed => {
            return Ok(failed.and_then(Result::err).map(|error| {
                gavel_text::clip_lines(&format!("there are no pictures: {error:#}"), 12)
            }));
        }
    };
    cases.sort_by_key(|case| case.message.is_none());
    let started = Instant::now();
    let mut bytes = 0;
    for chunk in cases.chunks_mut(rayon::current_num_threads()) {
        ui::status("drawing the pictures");
        let pictures: Vec<_> = chunk.par_iter().map(|case| draw(engine, &vis, case)).collect();
        for (case, picture) in chunk.iter_mut().zip(pictures) {
            let picture = picture?;
            bytes += picture.as_ref().map_or(0, String::len) as u64;
            if bytes > ALL_PICTURES_BYTES || started.elapsed() > DRAWING_TIME {
                return Ok(None);
            }
            case.picture = picture;
        }
    }
    Ok(None)
}

/// `None` unless the problem has AtCoder's tools.
fn build_vis(engine: &Engine, owner: &Problem, problem: &ScoredProblem) -> Option<Result<Program>> {
    let config = &problem.config;
    let (_, tools) = config.programs().find(|(_, program)| program.protocol == Protocol::Ahc)?;
    let dir = case_dir(&problem.name).join(tools.package.as_ref()?);
    let plan = Plan::without_jury(owner, config, &Solutions::Main).ok()?;
    let built =
        engine.build(&plan, &Source::Package { dir, binary: "vis".into() }, Profile::RELEASE);
    Some(built.map(|it| it.program).map_err(|error| error.of_helper("`vis`")))
}

fn draw(engine: &Engine, vis: &Program, case: &Details) -> Result<Option<String>> {
    let work_dir = engine.work_dirs.take()?;
    let paths = [
        work_dir.write("input", case.input.as_bytes())?,
        work_dir.write("output", case.output.as_bytes())?,
    ];
    let dir = &work_dir.solution_dir;
    let launch = Launch::new(&vis.command, dir, helper_limits(DRAWING_TIME)).with_args(paths);
    execute::run(&launch, execute::no_input()?, ALL_PICTURES_BYTES, &engine.cancel)?;
    Ok(PICTURE_FILES.iter().find_map(|name| files::read_text(&dir.join(name)).ok()))
}
