//! What the bundler knows of a library's files: what they hold, and what a solution reaches in them.

use super::analyse::outline::outline;
use super::analyse::pieces::{Kind, Piece};
use super::crates::Crate;
use super::prune::{self, Start};
use super::read::{Reader, flatten};
use super::text::Text;
use super::tokens;
use crate::Subject;
use anyhow::{Context, Result};
use gavel_os::files;
use gavel_workspace::manifest::Manifest;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// What one solution reaches.
#[derive(Default, Deserialize, Serialize)]
pub struct Reach {
    /// The files of local libraries that it needs in any way.
    pub files: BTreeMap<PathBuf, Reached>,
    /// The libraries that could not be analysed, each with the reason.
    pub obstacles: BTreeMap<PathBuf, String>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Reached {
    /// More of the file than its `mod` and `use` lines.
    pub code: bool,
    /// As in [`Function::end`].
    pub functions: BTreeSet<usize>,
}

/// One file of a library.
#[derive(Default, Deserialize, Serialize)]
pub struct Contents {
    /// It has more than `mod` and `use` lines.
    pub has_code: bool,
    pub public_functions: Vec<Function>,
}

#[derive(Deserialize, Serialize)]
pub struct Function {
    /// With its type or trait, as in `Dsu::merge`.
    pub name: String,
    /// The offset of its last byte in its file, which tells it from all others.
    pub end: usize,
}

fn is_code(piece: &Piece) -> bool {
    !piece.kind.is_import() && !matches!(piece.kind, Kind::Module | Kind::InherentImpl)
}

/// The file in which a piece ends, and the offset there.
fn end_of(piece: &Piece, text: &Text, files: &[PathBuf]) -> Option<(PathBuf, usize)> {
    // A module ends in its own file, but its parent declares it.
    let origin = if piece.kind == Kind::Module {
        text.origin(piece.place.start)
    } else {
        text.origin_of_end(&piece.place)
    }?;
    Some((files::normalize(&files[origin.source as usize]), origin.offset))
}

/// Also returns the solution's own files.
pub fn of_solution(subject: &Subject) -> Result<(Reach, Vec<PathBuf>)> {
    let found = subject.with_compiler(|roots, metadata, compiler| {
        let program = super::analyse_solution(roots, metadata, subject.builder, compiler)?;
        let kept = prune::kept(&program, Start::Main);
        let is_local = |krate: &Crate| !krate.package.is_fetched() && krate.dir != roots.dir;
        let mut reach = Reach::default();
        for (&index, unit) in
            program.units.iter().filter(|(index, _)| is_local(&program.crates[**index]))
        {
            for piece in
                program.pieces_of(index).filter(|&it| kept[it]).map(|it| &program.pieces[it])
            {
                let Some((file, end)) = end_of(piece, &unit.text, &unit.files) else { continue };
                let reached = reach.files.entry(file).or_default();
                reached.code |= is_code(piece);
                reached.functions.extend(piece.is_public_function.then_some(end));
            }
        }
        let obstacles =
            program.obstacles.iter().map(|(&index, cause)| (&program.crates[index], cause));
        reach.obstacles = obstacles
            .filter(|(krate, _)| is_local(krate))
            .map(|(krate, cause)| (krate.dir.clone(), cause.clone()))
            .collect();
        let own =
            program.units.iter().filter(|(index, _)| program.crates[**index].dir == roots.dir);
        Ok((reach, own.flat_map(|(_, unit)| unit.files.clone()).collect()))
    });
    found.map(|(found, _)| found)
}

/// Also returns every file that was looked for.
pub fn contents(manifest: &Manifest) -> Result<(BTreeMap<PathBuf, Contents>, Vec<PathBuf>)> {
    let krate = Crate::alone(manifest, manifest.library().context("it has no library")?);
    super::with_deep_stack(|| {
        let mut reader = Reader { krate: &krate, expands_proconio: false, files: Vec::new() };
        let text = flatten(&mut reader)?;
        let file = tokens::parse(tokens::tokenize(text.as_str(), &krate.name)?, &krate.name)?;
        let pieces = outline(&file, text.as_str(), &krate.cfg);
        let mut contents: BTreeMap<PathBuf, Contents> = BTreeMap::new();
        for piece in pieces.iter().filter(|piece| piece.parent.is_some()) {
            let Some((file, end)) = end_of(piece, &text, &reader.files) else { continue };
            let entry = contents.entry(file).or_default();
            entry.has_code |= is_code(piece);
            if piece.is_public_function {
                let owner =
                    piece.parent.and_then(|parent| owner_name(&pieces[parent], text.as_str()));
                let name =
                    owner.map_or(piece.name.clone(), |owner| format!("{owner}::{}", piece.name));
                entry.public_functions.push(Function { name, end });
            }
        }
        Ok((contents, reader.files))
    })
}

/// The trait, or the type of an `impl` block.
fn owner_name(parent: &Piece, code: &str) -> Option<String> {
    match parent.kind {
        Kind::Trait => Some(parent.name.clone()),
        Kind::InherentImpl => {
            match *syn::parse_str::<syn::ItemImpl>(&code[parent.place.clone()]).ok()?.self_ty {
                syn::Type::Path(it) => Some(tokens::name(&it.path.segments.last()?.ident)),
                _ => None,
            }
        }
        _ => None,
    }
}
