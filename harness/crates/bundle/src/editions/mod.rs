//! A bundle has one edition, and its crates may have had several. The compiler's migration lints
//! say where two editions differ. Their fixes, as `cargo fix` applies them, bring code forward.

mod if_let;

pub use if_let::with_probes;

use super::text::{Origin, Place, Text};
use super::tokens::Tokens;
use gavel_build::Edition::{self, E2018, E2021, E2024};
use gavel_build::{Diagnostic, Span};
use serde::{Deserialize, Serialize};

struct Lint {
    name: &'static str,
    /// The edition that brought the change.
    edition: Edition,
    /// What to do by hand, if the code would still compile but may behave differently.
    cure: Option<&'static str>,
}

const fn syntax(name: &'static str, edition: Edition) -> Lint {
    Lint { name, edition, cure: None }
}

const fn behaviour(name: &'static str, edition: Edition, cure: &'static str) -> Lint {
    Lint { name, edition, cure: Some(cure) }
}

/// This fires on every `$name:expr`, but matters only to a few calls.
const EXPRESSION_LINT: &str = "edition_2024_expr_fragment_specifier";
const IF_LET_LINT: &str = "if_let_rescope";
/// This fires wherever a generic type might have a destructor.
const DROP_ORDER_LINT: &str = "tail_expr_drop_order";
const PATTERN_LINT: &str = "rust_2021_incompatible_or_patterns";
const LINTS: [Lint; 23] = [
    syntax("absolute_paths_not_starting_with_crate", E2018),
    syntax("anonymous_parameters", E2018),
    behaviour("array_into_iter", E2021, "call `iter()`, or `IntoIterator::into_iter(…)`"),
    syntax("bare_trait_objects", E2021),
    syntax("ellipsis_inclusive_range_patterns", E2021),
    syntax("non_fmt_panics", E2021),
    behaviour("rust_2021_incompatible_closure_captures", E2021, "name the whole variable in it"),
    behaviour(PATTERN_LINT, E2021, "write `pat_param`"),
    syntax("rust_2021_prefixes_incompatible_syntax", E2021),
    behaviour("rust_2021_prelude_collisions", E2021, "call it through its trait"),
    behaviour("boxed_slice_into_iter", E2024, "call `iter()`, or `into_vec().into_iter()`"),
    syntax("dependency_on_unit_never_type_fallback", E2024),
    syntax("deprecated_safe_2024", E2024),
    behaviour(EXPRESSION_LINT, E2024, "write `expr_2021`"),
    behaviour(IF_LET_LINT, E2024, "store the matched value with `let` first"),
    syntax("impl_trait_overcaptures", E2024),
    syntax("missing_unsafe_on_extern", E2024),
    behaviour("never_type_fallback_flowing_into_unsafe", E2024, "write the type out"),
    syntax("rust_2024_guarded_string_incompatible_syntax", E2024),
    syntax("rust_2024_incompatible_pat", E2024),
    behaviour("rust_2024_prelude_collisions", E2024, "call it through its trait"),
    behaviour(DROP_ORDER_LINT, E2024, "store the last expression with `let` first"),
    syntax("unsafe_attr_outside_unsafe", E2024),
];

/// A place at which two editions differ.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// An index into `LINTS`.
    lint: usize,
    pub origin: Origin,
    /// The end of the outermost macro call that led there, or else `origin` again.
    pub site: Origin,
    pub message: String,
    /// The edits that keep the earlier edition's meaning under both. Empty if there are none.
    pub fix: Vec<(Place, String)>,
}

impl Difference {
    pub fn edition(&self) -> Edition {
        LINTS[self.lint].edition
    }

    /// `None` if the compiler would refuse the code, so that it cannot go wrong in silence.
    pub fn cure(&self) -> Option<&'static str> {
        LINTS[self.lint].cure
    }

    pub fn concerns_expression_arguments(&self) -> bool {
        LINTS[self.lint].name == EXPRESSION_LINT
    }

    /// An `if let` in a macro has no fix. A user can rewrite it, but not in a published crate.
    pub fn concerns_drop_order(&self, is_published: bool) -> bool {
        let name = LINTS[self.lint].name;
        name == DROP_ORDER_LINT || name == IF_LET_LINT && is_published && self.fix.is_empty()
    }

    pub fn separates(&self, left: Edition, right: Edition) -> bool {
        (left < self.edition()) != (right < self.edition())
    }
}

pub fn lint_flags(edition: Edition) -> impl Iterator<Item = String> {
    let later = LINTS.iter().filter(move |lint| lint.edition > edition);
    later.map(|lint| format!("--force-warn={}", lint.name))
}

/// `text_of` gives the text that a span is in.
pub fn differences<'a>(
    diagnostics: &[Diagnostic],
    text_of: impl Fn(&Span) -> Option<&'a Text>,
) -> Vec<Difference> {
    let locate = |span: &Span| text_of(span)?.origin(span.byte_start);
    let read = |(diagnostic, span): (&Diagnostic, &Span)| {
        let lint = LINTS.iter().position(|lint| lint.name == diagnostic.lint())?;
        let origin = span.with_callers().find_map(locate)?;
        let edit = |part: &Span| {
            let start = locate(part).filter(|start| start.source == origin.source)?.offset;
            let place = start..start + part.byte_end - part.byte_start;
            Some((place, part.suggested_replacement.clone()?))
        };
        let fix = diagnostic.sure_fix().and_then(|parts| parts.iter().map(edit).collect());
        Some(Difference {
            lint,
            origin,
            site: span.with_callers().filter_map(locate).last()?,
            message: diagnostic.message.clone(),
            fix: fix.unwrap_or_default(),
        })
    };
    // One report can hold a whole chain of `if let`.
    let reports = diagnostics.iter().flat_map(|diagnostic| {
        let count = if diagnostic.lint() == IF_LET_LINT { usize::MAX } else { 1 };
        diagnostic.primary_spans().take(count).map(move |span| (diagnostic, span))
    });
    reports.filter_map(read).collect()
}

/// Gives each `if let` of a unit's text one fix. The compiler's would be for a probe.
pub fn settle_if_lets(differences: &mut [Difference], id: u64, code: &str) -> anyhow::Result<()> {
    let is_if_let = |it: &Difference| LINTS[it.lint].name == IF_LET_LINT;
    if !differences.iter().any(is_if_let) {
        return Ok(());
    }
    let branches = if_let::find(code)?;
    for difference in differences.iter_mut().filter(|it| is_if_let(it) && it.origin.source == id) {
        if let Some(found) = branches.iter().rfind(|it| it.head.contains(&difference.origin.offset))
        {
            difference.origin.offset = found.head.start;
            difference.fix = found.as_match.clone();
        }
    }
    Ok(())
}

/// From edition 2021 on, `$name:pat` takes `a | b` whole, which can choose another rule of a macro.
/// The lint reports only the rules that would no longer compile.
pub fn pattern_fragments(tokens: &Tokens, id: u64) -> Vec<Difference> {
    let mut found = Vec::new();
    let lint = LINTS.iter().position(|lint| lint.name == PATTERN_LINT).unwrap_or_default();
    tokens.walk(&mut |tokens, at| {
        if tokens.is_punct(at, '$') && tokens.is_punct(at + 2, ':') && tokens.is_word(at + 3, "pat")
        {
            let place = tokens.place(at + 3, at + 3);
            let origin = Origin { source: id, offset: place.start };
            let message = "the `pat` fragment takes more from edition 2021 on".into();
            let fix = vec![(place, "pat_param".into())];
            found.push(Difference { lint, origin, site: origin, message, fix });
        }
    });
    found
}

/// The editions to try for a solution, best first: its own, later ones, and earlier ones.
pub fn by_preference(offered: &[Edition], own: Edition) -> Vec<Edition> {
    let mut editions = offered.to_vec();
    editions.sort_by_key(|&edition| (edition < own, (edition as u16).abs_diff(own as u16)));
    editions.dedup();
    editions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_edition_is_better_than_an_earlier_one() {
        assert_eq!(by_preference(&[E2018, E2024, E2021], E2021), [E2021, E2024, E2018]);
        assert_eq!(by_preference(&[E2024, E2021], E2018), [E2021, E2024]);
    }
}
