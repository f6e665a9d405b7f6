//! Updates Cargo.lock after an import. If cargo refuses, it is asked about halves of the new
//! problems, until those that are at fault are found. They are left out.

use super::tally::{Created, Tally};
use anyhow::Result;
use gavel_os::Cancel;
use gavel_workspace::journal::Change;
use gavel_workspace::lockfile::{self, CargoRefusal};
use gavel_workspace::store::Store;

/// A new problem that is out of the workspace for now.
struct Withdrawn {
    created: Created,
    way_back: Change,
}

pub fn lock(tally: &mut Tally, store: &mut Store) -> Result<()> {
    if tally.created.is_empty() || update()?.is_ok() {
        return Ok(());
    }
    let all = withdraw(std::mem::take(&mut tally.created), tally, store);
    if let Err(refusal) = update()? {
        let edited = tally.created.iter().map(|created| &created.name);
        return Err(match tally.created.is_empty() {
            true => refusal.context("nothing was imported"),
            false => refusal
                .context(format!("only what you have edited stays: {}", gavel_text::list(edited))),
        });
    }
    let mut untried = vec![all];
    while let Some(group) = untried.pop() {
        let (group, ways_back): (Vec<_>, Vec<_>) =
            group.into_iter().map(|it| (it.created, it.way_back)).unzip();
        store.apply(&ways_back)?;
        let Err(refusal) = update()? else {
            tally.created.extend(group);
            continue;
        };
        let mut first_half = withdraw(group, tally, store);
        if let [Withdrawn { created: faulty, .. }] = &first_half[..] {
            // To ask about each problem with the same dependencies would take long.
            let fails_alike = |it: &mut Withdrawn| {
                !faulty.dependencies.is_empty() && it.created.dependencies == faulty.dependencies
            };
            let alike =
                untried.iter_mut().rev().flat_map(|group| group.extract_if(.., fails_alike));
            let names = [faulty.name.clone()].into_iter().chain(alike.map(|it| it.created.name));
            tally.failures.extend(names.map(|name| (name, cause(&refusal))));
        } else {
            let second_half = first_half.split_off(first_half.len() / 2);
            untried.extend([second_half, first_half]);
        }
        untried.retain(|group| !group.is_empty());
    }
    Ok(())
}

/// The inner error is cargo's refusal, and the outer one is an interruption.
fn update() -> Result<Result<()>> {
    let updated = lockfile::update(&Cancel::default());
    Cancel::default().check().map(|()| updated)
}

/// A problem that the user has edited meanwhile stays, and counts as created.
fn withdraw(problems: Vec<Created>, tally: &mut Tally, store: &mut Store) -> Vec<Withdrawn> {
    let mut withdrawn = Vec::new();
    for created in problems {
        match created.written.withdraw(store) {
            Some(way_back) => withdrawn.push(Withdrawn { created, way_back }),
            None => tally.created.push(created),
        }
    }
    withdrawn
}

fn cause(refusal: &anyhow::Error) -> String {
    let Some(CargoRefusal(message)) = refusal.downcast_ref() else { return format!("{refusal:#}") };
    let cause = message.split_once("error: ").map_or(&message[..], |(_, cause)| cause);
    let cause = Vec::from_iter(cause.lines().filter(|line| !line.trim().is_empty())).join("\n");
    format!("cargo says: {}", gavel_text::clip_lines(&cause, 14))
}
