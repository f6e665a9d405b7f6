//! Writes the pieces that stay as one file, with each library as a module. Every step edits the
//! source at places that a parser found, so layout and strings stay as they were written.

mod comments;
mod context;
mod crate_arguments;
mod cut;
mod layout;
mod order;
mod rewrite;
mod scopes;

use super::analyse::trace;
use super::crates::{BINARY, Role};
use super::licences;
use super::text::Text;
use super::tokens::{self, Tokens};
use anyhow::Result;
use cut::Cut;
use gavel_build::Edition;
use gavel_os::files;
use layout::Layout;
pub use order::Order;
pub use rewrite::Findings;
use rewrite::Rewriter;

/// The last line of every bundle that is not just the solution's own file.
pub const SIGNATURE: &str = "// Bundled by Gavel.\n";

pub struct Bundle {
    pub text: Text,
    /// The same, with a mark on each piece.
    pub marked: Text,
    pub findings: Findings,
    /// The libraries lost their comments and indentation.
    pub was_compacted: bool,
}

/// One crate, ready to be put in its place.
struct Part {
    krate: usize,
    /// Its inner attributes.
    header: Text,
    body: Text,
}

pub fn write(order: &Order) -> Result<Bundle> {
    let program = order.program;
    let kept_crates = program.units.keys().filter(|&&it| order.kept[program.pieces_of(it).start]);
    let cuts = kept_crates.map(|&krate| Cut::new(order, krate)).collect::<Result<Vec<Cut>>>()?;
    let layout = Layout::new(program, &cuts);
    let mut rewriter = Rewriter::new(program, order.kept, &layout, &cuts);
    let mut parts = Vec::new();
    for cut in &cuts {
        parts.push(Part::new(cut.krate, &rewriter.rewrite(cut)?)?);
    }
    let findings = rewriter.findings;
    let joined = |tidy: fn(&Text) -> Result<Text>| -> Result<(Text, Text)> {
        let marked = join(order, &layout, &parts, &findings, tidy)?;
        let ids = cuts.iter().map(|cut| program.crates[cut.krate].id);
        Ok((trace::without_marks(&marked, ids), marked))
    };
    let (mut text, mut marked) = joined(comments::tightened)?;
    let has_libraries = parts.iter().any(|part| !program.crates[part.krate].is_own());
    let was_compacted = has_libraries && text.as_str().len() > order.max_bytes;
    if was_compacted {
        (text, marked) = joined(comments::compacted)?;
    }
    if parts.len() == 1
        && is_as_written(&text, &files::read_text(&program.crates[BINARY].root_file)?)
    {
        text = Text::of(program.crates[BINARY].id, program.units[&BINARY].text.as_str());
    } else {
        text.push_str(&format!("\n{SIGNATURE}"));
    }
    Ok(Bundle { text, marked, findings, was_compacted })
}

/// Whether the two differ only in empty lines.
fn is_as_written(text: &Text, original: &str) -> bool {
    let has_code = |line: &&str| !line.trim().is_empty();
    text.as_str().lines().filter(has_code).eq(original.lines().filter(has_code))
}

impl Part {
    fn new(krate: usize, text: &Text) -> Result<Self> {
        let tokens = Tokens::new(tokens::tokenize(text.as_str(), "the bundle")?);
        let inner = (0..).step_by(3).map_while(|at| tokens.attribute(at).filter(|it| it.is_inner));
        let end = inner.last().map_or(0, |attribute| attribute.place.end);
        Ok(Self { krate, header: text.part(0..end), body: text.part(end..text.as_str().len()) })
    }

    fn whole(&self) -> Text {
        let mut text = self.header.clone();
        text.push(&self.body);
        text
    }
}

/// `tidy` is applied to each library.
fn join(
    order: &Order,
    layout: &Layout,
    parts: &[Part],
    findings: &Findings,
    tidy: fn(&Text) -> Result<Text>,
) -> Result<Text> {
    let program = order.program;
    let crate_of = |part: &Part| &program.crates[part.krate];
    let mut headers = vec![root_attributes(order, parts, findings)];
    let mut own = Vec::new();
    let mut libraries = vec![generated(&licences::notices(parts.iter().map(crate_of)))];
    // The solution comes before its `main`, whose inner attributes must still be at the top.
    let mut parts: Vec<&Part> = parts.iter().collect();
    parts.sort_by_key(|part| crate_of(part).role != Role::Solution);
    for &part in parts.iter().rev().filter(|part| layout.module(part.krate).is_none()) {
        headers.push(part.header.clone());
    }
    for part in parts {
        let Some(name) = layout.module(part.krate) else {
            own.push(part.body.clone());
            continue;
        };
        let opening = format!("#[allow(unused)]\npub mod {name} {{\n");
        if crate_of(part).is_own() {
            own.push(part.whole().trimmed().between(&opening, "\n}"));
        } else {
            let mark = program.mark(program.pieces_of(part.krate).start).attribute();
            let content = tidy(&part.whole())?.trimmed();
            libraries.push(content.between(&format!("#[{mark}]{opening}"), "\n}"));
        }
    }
    libraries.extend(findings.root_items.iter().map(|item| generated(item)));
    let sections = match layout.has_libraries_first {
        true => [headers, libraries, own],
        false => [headers, own, libraries],
    };
    let mut text = Text::default();
    for section in sections.iter().flatten().filter(|it| !it.as_str().trim().is_empty()) {
        let gap = if text.as_str().is_empty() { "" } else { "\n" };
        text.push(&section.trimmed().between(gap, "\n"));
    }
    Ok(text)
}

fn generated(code: &str) -> Text {
    Text::default().between(code, "")
}

fn root_attributes(order: &Order, parts: &[Part], findings: &Findings) -> Text {
    let mut attributes = String::new();
    let has_static_mut = |part: &Part| {
        order.program.crates[part.krate].edition < Edition::E2024
            && part.body.as_str().contains("static mut ")
    };
    // Edition 2024 makes an error of this lint.
    if order.edition >= Edition::E2024 && parts.iter().any(has_static_mut) {
        attributes += "#![allow(static_mut_refs)]\n";
    }
    if let Some(limit) = findings.recursion_limit {
        attributes += &format!("#![recursion_limit = \"{limit}\"]\n");
    }
    generated(&attributes)
}
