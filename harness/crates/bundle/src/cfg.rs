//! Conditional compilation. What cargo decided for a crate is settled, and holds in the bundle as
//! it did there. What the judge decides, such as `unix` or `ONLINE_JUDGE`, stays open.

use super::text::Place;
use super::tokens::Tokens;
use proc_macro2::TokenTree;

/// These are never set in a solution.
const NEVER_SET: [&str; 3] = ["test", "doc", "doctest"];
/// The compiler sets these, and those that start with `target_`.
const BUILT_IN: [&str; 5] = ["unix", "windows", "debug_assertions", "panic", "overflow_checks"];

#[derive(Clone, Hash)]
pub struct Cfg {
    /// Features and what the build script set, each as `--cfg` takes it.
    pub enabled: Vec<String>,
    /// A published crate knows nothing of a judge's flags, so its other names are off.
    pub is_published: bool,
    /// The open options that hold while the bundle is checked on this machine.
    pub local: Vec<String>,
}

impl Cfg {
    /// `None` if the predicate is open.
    pub fn holds(&self, predicate: &Tokens) -> Option<bool> {
        self.holds_with(predicate, None)
    }

    /// `open` is the value of an option that is not settled.
    fn holds_with(&self, predicate: &Tokens, open: Option<bool>) -> Option<bool> {
        let name = predicate.word(0)?;
        let Some(operands) = predicate.inside(1) else {
            return self.option_holds(predicate, &name).or(open);
        };
        let values: Vec<Option<bool>> =
            operands.split().iter().map(|it| self.holds_with(it, open)).collect();
        let decided_by = |value: bool| match values.contains(&Some(value)) {
            true => Some(value),
            false => (!values.contains(&None)).then_some(!value),
        };
        match name.as_str() {
            "all" => decided_by(false),
            "any" => decided_by(true),
            "not" => values.first()?.map(|value| !value),
            _ => None,
        }
    }

    fn option_holds(&self, option: &Tokens, name: &str) -> Option<bool> {
        if self.is_enabled(option) || name == "true" {
            return Some(true);
        }
        let is_built_in = BUILT_IN.contains(&name) || name.starts_with("target_");
        let is_off = ["feature", "false"].contains(&name)
            || NEVER_SET.contains(&name)
            || (self.is_published && !is_built_in);
        is_off.then_some(false)
    }

    fn is_enabled(&self, option: &Tokens) -> bool {
        let written: String = option.0.iter().map(TokenTree::to_string).collect();
        self.enabled.contains(&written)
    }

    /// The places of the options that cargo turned on, which bare rustc would not know.
    pub fn enabled_places(&self, predicates: &Tokens) -> Vec<Place> {
        let places = |option: &Tokens| match option.inside(1) {
            Some(operands) => self.enabled_places(&operands),
            None if self.is_enabled(option) => vec![option.place(0, option.0.len() - 1)],
            None => Vec::new(),
        };
        predicates.split().iter().flat_map(places).collect()
    }

    /// Whether the content of an attribute is a `cfg` that a judge may decide otherwise.
    pub fn is_open(&self, attribute: &Tokens) -> bool {
        predicate(attribute).is_some_and(|predicate| self.holds(&predicate).is_none())
    }

    /// Whether the content of an attribute is an open `cfg` that fails on this machine.
    pub fn hides(&self, attribute: &Tokens) -> bool {
        let holds_here = |predicate: Tokens| {
            let enabled = [self.enabled.as_slice(), &self.local].concat();
            Self { enabled, ..self.clone() }.holds_with(&predicate, Some(false)) == Some(true)
        };
        self.is_open(attribute) && !predicate(attribute).is_some_and(holds_here)
    }

    /// Whether the content of an attribute rules its item out of every build of the bundle.
    pub fn excludes(&self, attribute: &Tokens) -> bool {
        let is_test = attribute.0.len() == 1 && attribute.is_any_word(0, &["test", "bench"]);
        is_test || predicate(attribute).is_some_and(|it| self.holds(&it) == Some(false))
    }
}

/// The predicate in the content of a `#[cfg(…)]`.
pub fn predicate(attribute: &Tokens) -> Option<Tokens> {
    attribute.inside(1).filter(|_| attribute.is_word(0, "cfg"))?.split().into_iter().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cargo_settles_features_and_the_judge_decides_the_rest() {
        let enabled = vec!["feature=\"on\"".into(), "big".into()];
        let own = Cfg { enabled, is_published: false, local: Vec::new() };
        let published = Cfg { is_published: true, ..own.clone() };
        for (predicate, in_own, in_published) in [
            ("all(big, feature = \"on\", not(test))", Some(true), Some(true)),
            ("all(unix, feature = \"off\")", Some(false), Some(false)),
            ("any(target_os = \"linux\", doc)", None, None),
            ("not(docsrs)", None, Some(true)),
        ] {
            let tokens = Tokens::new(predicate.parse().unwrap());
            assert_eq!((own.holds(&tokens), published.holds(&tokens)), (in_own, in_published));
        }
    }
}
