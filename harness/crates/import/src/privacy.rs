//! Which files a repository keeps out of git, so that their copies stay out too.

use anyhow::{Context, Result, ensure};
use gavel_os::{self as os, Cancel, files, programs};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

/// All that git has or would add, and that anyone can read. A submodule's files are not listed.
const LIST_PUBLIC: [&str; 6] = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    ":(exclude,attr:filter=git-crypt)",
];

pub struct Repositories {
    /// The folder that is being imported.
    root: PathBuf,
    /// Its own rules say nothing of an archive that was put into it.
    workspace: PathBuf,
    /// For each repository that was asked. `None` if git is not installed.
    public: HashMap<PathBuf, Option<HashSet<PathBuf>>>,
}

impl Repositories {
    /// `root` has no links in it.
    pub fn around(root: &Path) -> Result<Self> {
        let workspace = os::real_path(Path::new("."))?;
        Ok(Self { root: root.to_owned(), workspace, public: HashMap::new() })
    }

    /// Those of `paths` that the repository around `dir` keeps out of git.
    pub fn private<'a>(
        &mut self,
        dir: &Path,
        paths: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<HashSet<PathBuf>> {
        let Some(top) = self.top_of(dir) else { return Ok(HashSet::new()) };
        let public = match self.public.entry(top.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(public_files(top)?),
        };
        let Some(public) = public else { return Ok(HashSet::new()) };
        // A link is public, but what it leads to need not be.
        let is_private =
            |path: &&PathBuf| os::real_path(path).is_ok_and(|it| !public.contains(&it));
        Ok(paths.filter(is_private).cloned().collect())
    }

    /// What to say if some repository could not be asked.
    pub fn doubt(&self) -> Option<String> {
        self.public.values().any(Option::is_none).then(|| {
            "git is not installed, so files that the archive keeps out of git were copied like all others; look at them before you publish this workspace".into()
        })
    }

    /// A copy of a repository may lack `.git`, and still have its rules.
    fn top_of<'a>(&self, dir: &'a Path) -> Option<&'a Path> {
        let mut above = dir.ancestors().take_while(|it| *it != self.workspace);
        let inside = above.clone().take_while(|it| it.starts_with(&self.root));
        let with_rules = || inside.filter(|it| it.join(".gitignore").exists()).last();
        above.find(|it| it.join(".git").exists()).or_else(with_rules)
    }
}

/// The note for a problem, or several, with files that stay out of git.
pub fn note(problems: &str) -> String {
    format!(
        "some files of {problems} were kept out of git where they came from, so git ignores their copies too; a .gitignore in the problem's folders lists them"
    )
}

fn public_files(top: &Path) -> Result<Option<HashSet<PathBuf>>> {
    let Ok(git) = programs::find("git") else { return Ok(None) };
    let run = |git_dir: &Path, args: &[&str]| {
        let mut command = Command::new(&git);
        // A repository's settings may name a program for `fsmonitor`.
        command.current_dir(top).args(["-c", "core.fsmonitor=false", "--work-tree=."]);
        let output =
            programs::run(command.arg("--git-dir").arg(git_dir).args(args), &Cancel::default())?;
        ensure!(output.success, "{}", output.stderr.trim());
        Ok(output.stdout)
    };
    let list = || {
        if top.join(".git").exists() {
            return run(&top.join(".git"), &LIST_PUBLIC);
        }
        let empty = files::scratch_dir()?;
        run(empty.path(), &["init", "--quiet"])?;
        run(empty.path(), &LIST_PUBLIC)
    };
    let listed: String = list().with_context(|| {
        format!("git cannot tell which files of {} are private; mend that repository, or import a copy without its .git", top.display())
    })?;
    Ok(Some(listed.split_terminator('\0').map(|file| top.join(file)).collect()))
}
