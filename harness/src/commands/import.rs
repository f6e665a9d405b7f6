//! `import`.

use crate::cli::Import;
use crate::commands::WRONG_CALL;
use anyhow::{Result, ensure};
use gavel_build::plan::{self, Plan, Solutions};
use gavel_import::archive::{self, Archive, Created, Tally};
use gavel_import::checkout::{self, Checkout};
use gavel_import::{self as import, Package, Stored};
use gavel_os::invocation::{program, shell_word};
use gavel_os::{self as os, files, ui};
use gavel_text::{clip, clip_lines, count, list};
use gavel_workspace::cases::Suite;
use gavel_workspace::config::Config;
use gavel_workspace::{Problem, Workspace, shared_cases};
use std::collections::BTreeMap;

pub fn import(workspace: &Workspace, args: &Import) -> Result<u8> {
    let scratch = files::scratch_dir()?;
    let path = workspace.user_path(&args.path);
    if args.name.is_none()
        && let Some(checkout) = Checkout::find(workspace, &path)?
    {
        return import_checkout(workspace, &checkout);
    }
    let packages = match Archive::find(&path)? {
        Some(archive) if !archive.may_be_one_problem() => {
            return import_archive(workspace, &archive, args);
        }
        Some(archive) => match import::read(&path, scratch.path()) {
            Err(error) if error.is::<import::NoPackage>() => {
                return import_archive(workspace, &archive, args);
            }
            Ok(packages) if packages.len() > 1 => return import_archive(workspace, &archive, args),
            packages => packages?,
        },
        None if archive::is_suite(&path) => vec![archive::read_lone_suite(&path)?],
        None => import::read(&path, scratch.path())?,
    };
    ensure!(
        args.name.is_none() || packages.len() == 1,
        "--name is for one problem, and this holds {}; import the folder of one",
        packages.len()
    );
    for mut package in packages {
        // A page is known by its address.
        if let Some(origin) = os::real_path(&path).ok().filter(|_| !package.is_from_page()) {
            package.settings.imported_from =
                Some(files::route(&origin, &os::real_path(&workspace.root)?));
        }
        import_package(workspace, package, args)?;
    }
    Ok(0)
}

fn import_checkout(workspace: &Workspace, checkout: &Checkout) -> Result<u8> {
    ensure!(
        checkout.has_users(),
        "this holds several problems of Library Checker, and no problem here has the address of one; import your check programs first, or import one problem's folder"
    );
    let outcome = checkout.store(workspace, |done, total| ui::progress(done, total, "problems"))?;
    ui::print(format!(
        "gave cases and checkers to {}; {} came into {}/",
        count(outcome.served.len(), "problem"),
        count(outcome.added_cases, "case"),
        shared_cases::DIR
    ));
    outcome.notes.iter().for_each(|note| ui::note(clip(note, 600)));
    if !outcome.not_generated.is_empty() {
        let names =
            Vec::from_iter(outcome.not_generated.iter().map(|name| shell_word(name))).join(" ");
        ui::note(format!(
            "the checkout has no cases yet for {}; run this there, and import it again:\n  python3 generate.py -p {names}",
            count(outcome.not_generated.len(), "problem")
        ));
    }
    if !outcome.absent.is_empty() {
        ui::note(format!("the checkout does not have {}", list(&outcome.absent)));
    }
    Ok(if outcome.served.is_empty() { WRONG_CALL } else { 0 })
}

fn import_package(workspace: &Workspace, mut package: Package, args: &Import) -> Result<()> {
    package.settings.score = args.score.or(package.settings.score);
    let stored =
        import::store(workspace, package, args.name.as_deref(), args.template.name.as_deref())?;
    announce(workspace, &stored)?;
    if stored.created {
        let name = &stored.name;
        let program = program();
        ui::print(format!(
            "next: {}, then run `{program} test {name}`",
            super::new::first_step(name)
        ));
        if let solutions @ 1.. = plan::further_solutions(name)?.len() {
            ui::print(format!(
                "      --all-solutions judges the {} that came along",
                count(solutions, "solution")
            ));
        }
    }
    Ok(())
}

/// Says what was stored, and what still keeps the problem from being judged.
pub fn announce(workspace: &Workspace, stored: &Stored) -> Result<()> {
    let name = &stored.name;
    let suite = Suite::load_or_empty(name)?;
    let config = &suite.config;
    let title =
        config.title.as_ref().map(|title| format!("{}, ", clip(title, 80))).unwrap_or_default();
    let time = config.time_limit();
    let memory = config.memory_limit();
    ui::print(match (stored.created, count(stored.added_cases, "case")) {
        (true, cases) => format!("created {name}: {title}{cases}, {time}, {memory}"),
        _ if stored.added_cases == 0 => format!("{name} exists already, and no case is new"),
        (false, cases) => format!("{name} exists already; added {cases}"),
    });
    for note in &stored.notes {
        let lines: Vec<String> = note.lines().map(|line| clip(line, 600)).collect();
        ui::note(lines.join("\n"));
    }
    let problem = workspace.problem(Some(name))?;
    warn_of_open_matters(&problem, config);
    // Compiling now shows a fault early, and spares the first test the wait. A `build` script
    // waits for that test, as nothing of a package's should run before the user has seen it.
    let compiles =
        config.programs().next().is_some() && config.programs().all(|(_, it)| it.scripts.is_none());
    let plan = Plan::without_cases(&problem, &suite, &Solutions::Main);
    if let Some(plan) = plan.ok().filter(|_| compiles)
        && let Err(error) = super::engine(workspace)?.build_jury(&plan)
    {
        ui::warning(clip_lines(&format!("{error:#}"), 12));
    }
    Ok(())
}

fn warn_of_open_matters(problem: &Problem, config: &Config) {
    let name = &problem.name;
    if problem.lacks_interactor(config) {
        ui::note(format!(
            "it is interactive: to judge it here, start with `{} add-interactor {name}`",
            program()
        ));
    }
    warn_of_missing_goal(name, config);
    if !config.undecided.is_empty() {
        ui::warning(format!(
            "it is ERROR until you deal with this, and delete `undecided` from cases/{name}/problem.toml:\n- {}",
            config.undecided.join("\n- ")
        ));
    }
}

fn warn_of_missing_goal(name: &str, config: &Config) {
    if config.score.is_none() && config.uses_ahc_tools() {
        ui::warning(format!(
            "the tools do not say which direction is better; run `{} set {name} score=max`, or score=min",
            program()
        ));
    }
}

fn import_archive(workspace: &Workspace, archive: &Archive, args: &Import) -> Result<u8> {
    let progress = |done: usize, total: usize| ui::progress(done, total, "packages");
    let tally = archive::store(workspace, archive, args.name.as_deref(), args.score, progress)?;
    let mut by_cause: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    tally.failures.iter().for_each(|(what, cause)| by_cause.entry(cause).or_default().push(what));
    for (cause, failed) in by_cause {
        ui::warning(format!("{} did not come: {cause}", list(failed)));
    }
    ui::print(gavel_text::escape_lines(&counts(&tally).join("\n")));
    let notes = advice(&tally).into_iter().chain(tally.notes.iter().cloned());
    notes.for_each(|note| ui::note(clip_lines(&note, 12)));
    for created in &tally.created {
        warn_of_missing_goal(&created.name, &created.settings);
    }
    let nothing_came = tally.created.is_empty() && tally.known == 0;
    Ok(if nothing_came && !tally.failures.is_empty() { WRONG_CALL } else { 0 })
}

fn counts(tally: &Tally) -> Vec<String> {
    let cases: usize = tally.created.iter().map(|created| created.cases).sum();
    let mut lines = vec![format!(
        "imported {} with {}",
        count(tally.created.len(), "solution"),
        count(cases, "case")
    )];
    let mut add_group = |what: &str, belongs: fn(&Created) -> bool| {
        let members = tally.created.iter().filter(|it| belongs(it));
        let names: Vec<&str> = members.map(|it| it.name.as_str()).collect();
        lines.extend(
            (!names.is_empty()).then(|| format!("  {} {what}: {}", names.len(), list(names))),
        );
    };
    add_group("with cases, not compiled yet", |it| {
        it.cases > 0
            && !it.lacks_answers
            && !it.settings.interactive
            && it.settings.undecided.is_empty()
    });
    add_group("with a case that has no answer", |it| it.lacks_answers && !it.settings.interactive);
    add_group("without cases", |it| it.cases == 0 && !it.settings.interactive);
    add_group("interactive, needing `add-interactor`", |it| it.settings.interactive);
    add_group("with a checker, which now runs in the case directory", |it| {
        it.settings.checker.is_some() && !it.settings.uses_ahc_tools()
    });
    add_group("with AtCoder's tools", |it| it.settings.uses_ahc_tools());
    add_group("with something `undecided` in problem.toml", |it| !it.settings.undecided.is_empty());
    let known = format!("here already, which gained {}", count(tally.added_cases, "case"));
    let helpers = format!("of a tool, or beside the solver: {}", list(&tally.helpers));
    let standalone =
        format!("with a STANDALONE comment, which `cargo run` tests: {}", list(&tally.standalone));
    let ignored = format!("with an IGNORE comment: {}", list(&tally.ignored));
    let left_out = [
        (tally.helpers.len(), helpers.as_str()),
        (tally.ignored.len(), &ignored),
        (tally.standalone.len(), &standalone),
        (tally.untouched, "untouched, still the template"),
        (tally.known, &known),
        (tally.failures.len(), "failed, as said above"),
    ];
    let left_out = left_out.into_iter().filter(|(number, _)| *number > 0);
    lines.extend(left_out.map(|(number, why)| format!("skipped {number} {why}")));
    lines
}

/// What did not come or still lacks something, each with the way forward.
fn advice(tally: &Tally) -> Vec<String> {
    let program = program();
    let lacking = tally.created.iter().filter(|it| it.cases == 0 && !it.settings.uses_ahc_tools());
    let (awaiting, others): (Vec<_>, Vec<_>) = lacking
        .partition(|it| it.settings.url.as_deref().and_then(checkout::name_on_judge).is_some());
    let mut notes = Vec::new();
    if !awaiting.is_empty() {
        notes.push(format!(
            "for the cases of {}, import a generated checkout of library-checker-problems",
            count(awaiting.len(), "problem")
        ));
    }
    if !others.is_empty() {
        notes.push(format!("to add the samples of a problem without cases, run `{program} listen` and press Competitive Companion's button on its page"));
    }
    let mut add = |names: &[String], what: &str| {
        notes.extend((!names.is_empty()).then(|| format!("{what}: {}", list(names))));
    };
    add(&tally.edited, "the archive has another version of these solutions, and yours stay");
    add(&tally.copies, "these files equal another solution, so they share its problem");
    add(
        &tally.with_build_steps,
        "these solutions may not compile here, since their package has a build script, which did not come, or a procedural macro, which may read files that did not come",
    );
    let leftovers = &tally.leftovers;
    add(
        &leftovers.programs,
        &format!(
            "these files have a `main` but seem to be no solutions; `{program} import FILE` takes one"
        ),
    );
    add(&leftovers.without_main, "these files have no `main`, so they were not imported");
    add(
        &leftovers.inputs,
        &format!(
            "these inputs belong to no solution; `{program} add-case NAME --input FILE` adds one, and --private keeps it out of git"
        ),
    );
    add(
        &leftovers.other_samples,
        "these files may hold samples, but in no form that Gavel reads, so they were not imported",
    );
    notes
}
