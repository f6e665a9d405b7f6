//! Whether the judge's copy of a crate can stand for the one that the solution was tested with.

use super::package::Package;
use gavel_build::judges::Judge;
use std::collections::BTreeSet;

pub enum Supply {
    Supplied,
    NotListed,
    /// With the difference, in words.
    Differs(String),
}

/// `packages` are all that the solution is built from.
pub fn of(package: &Package, packages: &[Package], judge: &Judge) -> Supply {
    let Some(theirs) = judge.crates.get(&package.name) else { return Supply::NotListed };
    let (name, version) = (&package.name, &theirs.version);
    if series(&package.version) != series(version) {
        return Supply::Differs(format!(
            "{} has {name} {version}, and you have {}; write {name} = \"={version}\" in Cargo.toml to use the judge's",
            judge.name, package.version
        ));
    }
    // What the judge's other crates ask of it, they ask on the judge too.
    let users =
        packages.iter().filter(|it| !it.is_from_registry() || !judge.crates.contains_key(&it.name));
    let requests = users
        .flat_map(|it| &it.dependencies)
        .filter(|it| it.name == *name && it.kind.is_none() && !it.optional);
    let offered = implied(package, &theirs.features);
    match requests.flat_map(|it| &it.features).find(|it| !offered.contains(it.as_str())) {
        Some(feature) => Supply::Differs(format!(
            "{} builds {name} without the feature `{feature}`; remove that from Cargo.toml to use the judge's, or correct {}",
            judge.name, judge.file
        )),
        None => Supply::Supplied,
    }
}

/// Cargo takes two versions for compatible if they agree up to the first number that is not zero.
fn series(version: &str) -> Vec<&str> {
    let numbers = Vec::from_iter(version.split(['.', '-', '+']).take(3));
    let length = numbers.iter().position(|it| *it != "0").map_or(numbers.len(), |at| at + 1);
    numbers[..length].to_vec()
}

/// The default features, the listed ones, and all that those turn on.
fn implied<'a>(package: &'a Package, listed: &'a [String]) -> BTreeSet<&'a str> {
    let mut pending = Vec::from_iter(listed.iter().map(String::as_str).chain(["default"]));
    let mut all = BTreeSet::new();
    while let Some(feature) = pending.pop() {
        if all.insert(feature) {
            pending.extend(package.features.get(feature).into_iter().flatten().map(String::as_str));
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::series;

    #[test]
    fn versions_are_compatible_as_cargo_has_it() {
        assert_eq!(series("1.15.1"), series("1.2.0"));
        assert_eq!(series("0.5.0"), series("0.5.9"));
        assert_ne!(series("0.5.0"), series("0.6.0"));
        assert_ne!(series("0.0.1"), series("0.0.2"));
    }
}
