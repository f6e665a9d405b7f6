//! `add-case`.

use super::stress::brute_answer;
use crate::cli::AddCase;
use crate::compare::split::{lines, trim_end};
use crate::workspace::cases::{Case, CaseWriter, Data, Suite};
use crate::workspace::{Role, Workspace, case_dir};
use crate::{files, os, text, ui};
use anyhow::{Context, Result, ensure};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

const SEPARATOR: &[u8] = b"---";

pub fn add_case(workspace: &Workspace, args: &AddCase) -> Result<u8> {
    let problem = workspace.problem(args.target.name.as_deref())?;
    problem.buildable()?;
    let suite = Suite::load_or_empty(&problem.name)?;
    let mut writer = CaseWriter::new(case_dir(&problem.name), &suite.cases);
    let name = args.case.clone().unwrap_or_else(|| writer.numbered("case"));
    writer.check_name(&name)?;
    let (input, mut answer) = read_case(workspace, args)?;
    os::catch_interrupts();
    if args.brute {
        let Some(computed) = brute_answer(workspace, &problem, &input)? else { return Ok(1) };
        answer = Some(computed);
    }
    let checkable = answer.is_some()
        || [&suite.config.checker, &suite.config.interactor].iter().any(|it| it.is_some())
        || [Role::Checker, Role::Interactor].into_iter().any(|role| problem.has(role));
    let case = Case { name, input: Data::Bytes(input), answer: answer.map(Data::Bytes) };
    let path = writer.write(&case)?;
    let also = if case.answer.is_some() { " and its .out" } else { "" };
    ui::print(format!("added {}{also}", text::escape(path.display().to_string())));
    if !checkable {
        ui::note(format!(
            "it is UNCHECKED until its answer is in {}",
            path.with_extension("out").display()
        ));
    }
    Ok(0)
}

fn read_case(workspace: &Workspace, args: &AddCase) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let stdin = Path::new("-");
    let (input, output) = (args.input.as_deref().unwrap_or(stdin), args.output.as_deref());
    ensure!(
        input != stdin || output != Some(stdin),
        "standard input can give only one of --input and --output"
    );
    let read = |path: &Path, prompt: &str| {
        if path != stdin {
            return files::read(&workspace.user_path(path));
        }
        if io::stdin().is_terminal() {
            ui::print_aside(format!("Paste {prompt}, then press Ctrl-D."));
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        ensure!(
            !bytes.is_empty(),
            "standard input was empty, so nothing was added; pipe the case in, or name files with --input and --output"
        );
        Ok(bytes)
    };
    if args.input.is_some() || output.is_some() || args.brute {
        return Ok((
            read(input, "the input")?,
            output.map(|path| read(path, "the answer")).transpose()?,
        ));
    }
    let both = read(stdin, "the input, a line of ---, and the answer")?;
    let separators: Vec<(usize, &[u8])> =
        lines(&both).filter(|(_, line)| trim_end(line) == SEPARATOR).collect();
    ensure!(
        separators.len() <= 1,
        "several lines are `---`, so it is unclear where the answer starts; use --input and --output"
    );
    Ok(match separators.first() {
        Some((at, line)) => (both[..*at].to_vec(), Some(both[at + line.len()..].to_vec())),
        None => (both.clone(), None),
    })
}
