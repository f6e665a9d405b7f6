//! Writes out `include!`, `include_str!` and `include_bytes!`.

use crate::crates::Crate;
use crate::text::{Edits, Text};
use crate::tokens::Tokens;
use anyhow::{Context, Result, ensure};
use gavel_os::files;
use proc_macro2::Literal;
use std::path::Path;

/// The reader of the crate in which the macros stand.
pub trait Includer {
    fn krate(&self) -> &Crate;
    fn read_source(&mut self, path: &Path, depth: usize) -> Result<Text>;
    fn note_data_file(&mut self, path: &Path);
}

/// One that cannot be followed stays, for the compiler to report. So does one in the definition
/// of a macro, whose path starts at whichever file calls it.
pub fn inline(
    reader: &mut impl Includer,
    tokens: &Tokens,
    dir: &Path,
    depth: usize,
    edits: &mut Edits,
) -> Result<()> {
    for at in tokens.indices() {
        if let Some(inside) = tokens.inside(at).filter(|_| !tokens.is_macro_body(at)) {
            inline(reader, &inside, dir, depth, edits)?;
        }
        if !tokens.is_any_word(at, &["include", "include_str", "include_bytes"]) {
            continue;
        }
        let argument = tokens.macro_arguments(at).and_then(|it| constant(reader.krate(), &it));
        let Some(path) = argument.map(|it| dir.join(it)).filter(|it| it.is_file()) else {
            continue;
        };
        let first = start_of_path(tokens, at);
        if tokens.is_word(at, "include") {
            let text = reader.read_source(&path, depth + 1)?;
            let holds_items = !text.as_str().starts_with('(');
            let last = at + 2 + usize::from(holds_items && tokens.is_punct(at + 3, ';'));
            edits.splice(tokens.place(first, last), text.between("", "\n"));
        } else {
            let literal = literal(&path, tokens.is_word(at, "include_bytes"))?;
            edits.replace(tokens.place(first, at + 2), &literal);
            reader.note_data_file(&path);
        }
    }
    Ok(())
}

/// Goes back over a `std::` or `::core::` before the name at `at`.
fn start_of_path(tokens: &Tokens, mut at: usize) -> usize {
    while at >= 2 && tokens.is_colons(at - 2) {
        at -= 2 + usize::from(tokens.is_any_word(at.wrapping_sub(3), &["std", "core"]));
    }
    at
}

fn literal(path: &Path, as_bytes: bool) -> Result<String> {
    let shown = files::shown(path);
    let fits = path.metadata()?.len() <= files::MAX_TEXT_BYTES;
    ensure!(fits, "{shown} is larger than the limit of 16 MiB");
    let bytes = files::read(path)?;
    if as_bytes {
        return Ok(Literal::byte_string(&bytes).to_string());
    }
    Ok(format!("{:?}", String::from_utf8(bytes).context(shown)?))
}

/// The value of a string, or of `concat!` over strings and the folders that cargo names.
fn constant(krate: &Crate, tokens: &Tokens) -> Option<String> {
    let Some(arguments) = tokens.macro_arguments(0) else { return tokens.string(0) };
    let parts = arguments.split().into_iter().map(|part| constant(krate, &part));
    let joined: String = parts.collect::<Option<_>>()?;
    let dir = match (tokens.word(0)?.as_str(), joined.as_str()) {
        ("concat", _) => return Some(joined),
        ("env", "CARGO_MANIFEST_DIR") => &krate.dir,
        ("env", "OUT_DIR") => &krate.script.out_dir,
        _ => return None,
    };
    dir.to_str().map(String::from)
}
