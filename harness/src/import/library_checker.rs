//! A problem folder of Library Checker: info.toml, in/, out/ and checker.cpp.

use super::folder::Folder;
use super::{Package, jury, loose};
use crate::units::MIB;
use crate::workspace::Role;
use crate::workspace::toml_text::parse_toml;
use anyhow::{Result, ensure};
use serde::Deserialize;

/// info.toml has no key for it; the judge allows this to every problem.
const MEMORY_BYTES: u64 = 1024 * MIB;

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Option<f64>,
}

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    let path = folder.root.join("info.toml");
    let info: Info = parse_toml(&path, &package.consult(&path)?)?;
    package.settings.title = info.title;
    package.set_time_limit(info.timelimit.map(|seconds| seconds * 1000.0));
    package.set_memory_limit(Some(MEMORY_BYTES as f64));
    // gen/ holds the sources of cases, some of them as .in files.
    let generated = folder.below("in").chain(folder.below("out")).map(String::from).collect();
    loose::add_cases(&Folder { root: folder.root.clone(), files: generated }, package)?;
    ensure!(
        !package.cases.is_empty(),
        "{} has no cases in in/; run Library Checker's generate.py first",
        folder.root.display()
    );
    let beside = folder.files.iter().filter(|file| !file.contains('/'));
    let testlib = folder.root.ancestors().take(3).map(|dir| dir.join("common/testlib.h"));
    let headers =
        beside.map(|file| folder.root.join(file)).chain(testlib.filter(|path| path.is_file()));
    jury::wire_testlib(package, Role::Checker, folder.file("checker.cpp"), headers);
    Ok(())
}
