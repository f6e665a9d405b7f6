//! A package, as `cargo metadata` describes it.

use serde::Deserialize;
use std::collections::HashMap;

#[derive(Clone, Default, Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    pub source: Option<String>,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    /// What each one turns on.
    pub features: HashMap<String, Vec<String>>,
    pub dependencies: Vec<Requirement>,
}

#[derive(Clone, Deserialize)]
pub struct Requirement {
    pub name: String,
    /// `None` for an ordinary dependency.
    pub kind: Option<String>,
    pub optional: bool,
    pub features: Vec<String>,
}

impl Package {
    /// It comes from a registry or a git repository.
    pub(crate) fn is_fetched(&self) -> bool {
        self.source.is_some()
    }

    pub(crate) fn is_from_registry(&self) -> bool {
        self.source.as_ref().is_some_and(|source| !source.starts_with("git+"))
    }
}
