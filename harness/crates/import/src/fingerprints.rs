//! Tells whether two cases are the same.

use anyhow::Result;
use gavel_text::compare::split::{lines, trim_end};
use gavel_text::compare::{Mode, Rules};
use gavel_workspace::cases::{Case, Data};
use std::collections::HashMap;
use xxhash_rust::xxh3::Xxh3Default;

/// The answers that each input has.
pub fn fingerprints(cases: &[Case]) -> Result<HashMap<u128, Vec<Option<u128>>>> {
    let mut prints: HashMap<u128, Vec<Option<u128>>> = HashMap::new();
    for case in cases {
        let (input, answer) = fingerprint(case)?;
        prints.entry(input).or_default().push(answer);
    }
    Ok(prints)
}

/// Digests of the input and the answer.
pub fn fingerprint(case: &Case) -> Result<(u128, Option<u128>)> {
    Ok((digest(&case.input)?, case.answer.as_ref().map(digest).transpose()?))
}

/// It survives an editor's saving the file.
pub fn digest(data: &Data) -> Result<u128> {
    let bytes = data.read()?;
    let mut hasher = Xxh3Default::new();
    for (_, line) in lines(Rules::plain(Mode::Lines).significant(&bytes)) {
        hasher.update(trim_end(line));
        hasher.update(b"\n");
    }
    Ok(hasher.digest128())
}
