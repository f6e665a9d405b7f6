//! Conditional compilation: what a bundle can already tell about it.

use super::source::{Edits, Tokens};
use proc_macro2::TokenTree;
use syn::{Attribute, Meta};

/// Whether the attributes rule their item out of every build of the bundle.
pub fn excludes(attributes: &[Attribute], features: &[String]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::Path(path) => path.is_ident("test") || path.is_ident("bench"),
        Meta::List(list) if list.path.is_ident("cfg") => {
            holds(&Tokens::new(list.tokens.clone()), features) == Some(false)
        }
        _ => false,
    })
}

/// `None` where the judge decides, as for `unix` or `ONLINE_JUDGE`.
fn holds(predicate: &Tokens, features: &[String]) -> Option<bool> {
    let operands = predicate.group(1).map(|group| Tokens::new(group.stream()).split());
    let values: Vec<Option<bool>> =
        operands.iter().flatten().map(|operand| holds(operand, features)).collect();
    let decided_by = |value: bool| match values.contains(&Some(value)) {
        true => Some(value),
        false => (!values.contains(&None)).then_some(!value),
    };
    match predicate.ident(0)?.to_string().as_str() {
        "test" | "doc" | "doctest" => Some(false),
        "feature" => Some(is_enabled(predicate.0.get(2)?, features)),
        "all" => decided_by(false),
        "any" => decided_by(true),
        "not" => values.first()?.map(|value| !value),
        _ => None,
    }
}

fn is_enabled(literal: &TokenTree, features: &[String]) -> bool {
    features.iter().any(|feature| format!("{feature:?}") == literal.to_string())
}

/// Bare rustc knows no features, so each one that cargo turned on becomes `all()`, which holds.
pub fn pin_features(predicate: &Tokens, features: &[String], edits: &mut Edits) {
    for at in 0..predicate.0.len() {
        let value = predicate.0.get(at + 2).filter(|_| predicate.is_word(at, "feature"));
        if value.is_some_and(|value| is_enabled(value, features)) {
            edits.replace(predicate.place(at, at + 2), "all()");
        } else if let Some(group) = predicate.group(at) {
            pin_features(&Tokens::new(group.stream()), features, edits);
        }
    }
}
