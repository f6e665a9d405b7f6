//! `run`.

use crate::cli::Run;
use crate::guard::{Guard, OutputPath};
use anyhow::{Context, Result, ensure};
use gavel_build::plan::{Checks, DebugInfo, Plan, Profile, Program, Solutions};
use gavel_os::invocation::program;
use gavel_os::{self as os, files, programs, ui};
use gavel_text as text;
use gavel_text::units::{about_memory, about_time};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::{Problem, Verdict, Workspace};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub fn run(workspace: &Workspace, args: &Run) -> Result<u8> {
    let problem = super::choose(workspace, args.target.name.as_deref())?;
    // Only a case needs the case directory to be in order.
    let suite = match Suite::load(&problem.name) {
        Err(_) if args.case.is_none() => Suite::default(),
        suite => suite?,
    };
    let given =
        args.input.as_ref().map(|path| Case::new("", Data::File(workspace.user_path(path)), None));
    let stored = args.case.as_deref().map(|name| find_case(&suite, name, &problem)).transpose()?;
    let case = stored.or(given.as_ref());
    let admit = |path: &Path| admit_output(workspace, &workspace.user_path(path), case);
    let output = args.output.as_deref().map(admit).transpose()?;
    let plan =
        Plan::without_jury(&problem, &suite.config, &Solutions::one(workspace, &args.solution))?;
    let profile = Profile {
        checks: if args.checked { Checks::All } else { Checks::Off },
        debug_info: if args.debug { DebugInfo::Full } else { DebugInfo::Lines },
        ..Profile::RELEASE
    };
    let engine = super::engine(workspace)?;
    let Some(built) = super::build_solution(&engine, &plan, profile)? else {
        return Ok(Verdict::CompileError.exit_code());
    };
    if args.stage {
        return stage_for_debugger(workspace, &plan, &built.program, case).map(|()| 0);
    }
    let stage = Stage::new(workspace, &plan, case)?;
    let mut command = match &args.with {
        Some(words) => under(words, &built.program.command, stage.stdin.as_deref())?,
        None => directly(&built.program.command, stage.stdin.as_deref())?,
    };
    command.current_dir(&stage.dir).envs(args.params.values());
    if env::var_os("RUST_BACKTRACE").is_none() {
        command.env("RUST_BACKTRACE", "1");
    }
    let cannot_run = format!("cannot run {}", command.get_program().display());
    // The program takes this process's place, so nothing may be left to tidy up.
    drop(engine);
    ui::clear_status();
    os::allow_stack(plan.settings.stops.stack_bytes);
    if output.is_none() && (case.is_none() || args.with.is_some()) {
        if let Some(file) = &stage.output_file {
            ui::note(format!(
                "this problem has an `output-file`, so the output goes to {}",
                file.display()
            ));
        }
        return os::run_in_foreground(&mut command).context(cannot_run);
    }
    let printed = output.as_ref().map(|_| tempfile::NamedTempFile::new()).transpose()?;
    if let Some(printed) = &printed {
        command.stdout(printed.reopen()?);
    }
    let (code, usage) = os::run_measured(&mut command).context(cannot_run)?;
    let result = stage.output_file.as_deref().or(printed.as_ref().map(|file| file.path()));
    match (&output, result) {
        (Some(output), Some(result)) if code == 0 => output.write(&files::read(result)?)?,
        (Some(_), _) => ui::error("the solution failed, so the output file was not written"),
        (None, Some(result)) => ui::emit(&fs::read(result).unwrap_or_default())?,
        (None, None) => {}
    }
    let cpu = about_time(usage.cpu);
    let wall = about_time(usage.wall);
    let peak = about_memory(usage.peak_bytes);
    ui::print_aside(ui::paint(ui::DIM, format!("{cpu} of CPU time, {wall} of wall clock, {peak}")));
    Ok(code)
}

fn admit_output(workspace: &Workspace, path: &Path, case: Option<&Case>) -> Result<OutputPath> {
    if let Some(Case { input: Data::File(input), .. }) = case {
        let is_input = os::real_path(path)
            .is_ok_and(|path| os::real_path(input).is_ok_and(|input| input == path));
        ensure!(!is_input, "{} is the input; give --output another name", files::shown(path));
    }
    Guard::new(workspace).admit(path, "--output", |_| false)
}

/// An editor's launch configuration needs paths that never change.
fn stage_for_debugger(
    workspace: &Workspace,
    plan: &Plan,
    built: &Program,
    case: Option<&Case>,
) -> Result<()> {
    ensure!(built.command.len() == 1, "--stage is for a solution in Rust, C or C++");
    let executable = Path::new(&built.command[0]);
    let dir = workspace.root.join("target/gavel-debug");
    _ = fs::remove_dir_all(&dir);
    for file in files::walk(files::parent(executable))? {
        let mut name = files::relative(&file, files::parent(executable));
        // A .dSYM is found by the program's name, and a .pdb by the name that it was built with.
        if !files::has_extension(&file, &["pdb"]) {
            let own = files::stem(executable);
            let renamed = |part: &str| {
                if files::stem(part.as_ref()) == own {
                    part.replacen(&own, "program", 1)
                } else {
                    part.to_owned()
                }
            };
            name = name.split('/').map(renamed).collect::<Vec<_>>().join("/");
        }
        let copy = dir.join(name);
        fs::create_dir_all(files::parent(&copy))?;
        fs::copy(&file, copy)?;
    }
    let input = case.map(|case| case.input.read()).transpose()?.unwrap_or_default();
    for name in plan.settings.input_file.iter().map(|name| name.0.as_str()).chain(["input"]) {
        files::replace(&dir.join(name), &input)?;
    }
    ui::print(format!("the program and its input are in {}", files::shown(&dir)));
    Ok(())
}

fn find_case<'a>(suite: &'a Suite, name: &str, problem: &Problem) -> Result<&'a Case> {
    let has_interactor = problem.has_interactor(&suite.config);
    let problem = &problem.name;
    let names = || suite.cases.iter().map(|case| case.name.as_str());
    let case = suite.cases.iter().find(|case| case.name == name).with_context(|| {
        match text::nearest(name, names()) {
            Some(nearest) => format!("{problem} has no case `{name}`; did you mean `{nearest}`?"),
            None => format!("{problem} has no case `{name}`; it has {}", text::list(names())),
        }
    })?;
    ensure!(
        !has_interactor,
        "a case of {problem} is for its interactor; `{} test {problem} -v` shows the dialogue",
        program()
    );
    Ok(case)
}

/// Where the solution runs, and where its case is.
struct Stage {
    dir: PathBuf,
    stdin: Option<PathBuf>,
    output_file: Option<PathBuf>,
}

impl Stage {
    fn new(workspace: &Workspace, plan: &Plan, case: Option<&Case>) -> Result<Self> {
        let settings = &plan.settings;
        let dir = workspace.start_dir.clone();
        let output_file = settings.output_file.as_ref().map(|name| dir.join(&name.0));
        let mut stage = Self { dir, stdin: None, output_file };
        let Some(case) = case else { return Ok(stage) };
        let own_dir = workspace.state.run().join(&plan.problem.name);
        _ = fs::remove_dir_all(&own_dir);
        let input = match (&settings.input_file, &case.input) {
            (None, Data::File(path)) => workspace.root.join(path),
            (name, input) => {
                let path = own_dir.join(name.as_ref().map_or("input", |name| &name.0));
                files::create(&path, input.reader()?).map(|()| path)?
            }
        };
        stage.stdin = Some(input);
        if settings.input_file.is_some() || settings.output_file.is_some() {
            fs::create_dir_all(&own_dir)?;
            stage.output_file = settings.output_file.as_ref().map(|name| own_dir.join(&name.0));
            stage.dir = own_dir;
        }
        Ok(stage)
    }
}

fn directly(words: &[std::ffi::OsString], stdin: Option<&Path>) -> Result<Command> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    if let Some(path) = stdin {
        command.stdin(files::open(path)?);
    }
    Ok(command)
}

/// A debugger reads its own commands from stdin, so it is told where the case is instead.
fn under(typed: &str, solution: &[std::ffi::OsString], input: Option<&Path>) -> Result<Command> {
    let words = os::split_words(typed).filter(|words| !words.is_empty());
    let mut words = words.context("--with takes a command, such as 'gdb --args'")?;
    let first = words.remove(0);
    let path =
        if first.contains(['/', '\\']) { PathBuf::from(&first) } else { programs::find(&first)? };
    let quoted = input
        .map(|path| shlex::try_quote(&path.to_string_lossy()).map(String::from))
        .transpose()?;
    let redirection = match (files::stem(&path), quoted) {
        (name, Some(input)) if name.ends_with("gdb") => {
            vec!["-ex".into(), format!("set args < {input}")]
        }
        (name, Some(input)) if name.ends_with("lldb") => {
            vec!["-O".into(), format!("settings set target.input-path {input}")]
        }
        _ => Vec::new(),
    };
    let stdin = input.filter(|_| redirection.is_empty());
    let leading = redirection.into_iter().chain(words).map(Into::into);
    directly(
        &Vec::from_iter([path.into()].into_iter().chain(leading).chain(solution.iter().cloned())),
        stdin,
    )
}
