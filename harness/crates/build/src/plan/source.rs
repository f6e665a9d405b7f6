//! What a program is built from, and how.

use super::Program;
use anyhow::{Context, Result, ensure};
use gavel_os::files;
use gavel_workspace::{Role, config};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Source {
    /// The crate's own binary.
    Main,
    /// The crate's `solve` behind a `main` that notes its reads and writes.
    Traced,
    Kit(Role),
    /// One file with `solve` or `main`, built with the crate's dependencies.
    Rust(PathBuf),
    Native(Native),
    Python(PathBuf),
    /// Words for a shell in `dir`, though no shell runs.
    Command {
        words: Vec<String>,
        dir: PathBuf,
    },
    /// A folder with `run` and perhaps `build`.
    Scripts(PathBuf),
    Package {
        dir: PathBuf,
        binary: String,
    },
    Built(Program),
}

/// C and C++ files.
#[derive(Clone, Hash)]
pub struct Native {
    pub files: Vec<PathBuf>,
    pub standard: Option<String>,
    /// It is built with `ONLINE_JUDGE` defined, as judges do.
    pub is_solution: bool,
    /// The user's flags and include paths do not count, as on a judge.
    pub is_bare: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Rust,
    C,
    Cpp,
    Python,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "rs" => Some(Self::Rust),
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn is_native(path: &Path) -> bool {
        matches!(Self::of(path), Some(Self::C | Self::Cpp))
    }
}

impl Source {
    pub fn of_file(path: &Path) -> Result<Self> {
        let shown = files::shown(path);
        let path = path.to_owned();
        ensure!(path.is_file(), "there is no file {shown}");
        let language = Language::of(&path);
        Ok(
            match language
                .with_context(|| format!("{shown} must end in .rs, .cpp, .cc, .c or .py"))?
            {
                Language::Rust => Self::Rust(path),
                Language::C | Language::Cpp => Self::Native(Native {
                    files: vec![path],
                    standard: None,
                    is_solution: true,
                    is_bare: false,
                }),
                Language::Python => Self::Python(path),
            },
        )
    }

    /// A program that problem.toml in `dir` names.
    pub fn of_external(program: &config::ExternalProgram, dir: &Path) -> Self {
        if let Some(scripts) = &program.scripts {
            Self::Scripts(dir.join(scripts))
        } else if let (Some(package), Some(binary)) = (&program.package, &program.binary) {
            Self::Package { dir: dir.join(package), binary: binary.clone() }
        } else if program.command.is_empty() {
            let files = program.sources.iter().map(|file| dir.join(file)).collect();
            Self::Native(Native {
                files,
                standard: program.standard.clone(),
                is_solution: false,
                is_bare: false,
            })
        } else {
            Self::Command { words: program.command.clone(), dir: dir.to_owned() }
        }
    }

    /// The file of a program that has one of its own.
    pub fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::Rust(path) | Self::Python(path) => Some(path),
            Self::Native(native) => native.files.first(),
            _ => None,
        }
    }

    pub fn is_rust(&self) -> bool {
        matches!(self, Self::Main | Self::Rust(_))
    }
}

/// How Rust is built. Nothing in the user's settings can change these.
#[derive(Clone, Copy, Hash, PartialEq, Deserialize, Serialize)]
pub struct Profile {
    pub checks: Checks,
    pub debug_info: DebugInfo,
    pub effort: Effort,
}

/// How much time the compiler spends on making the program fast.
#[derive(Clone, Copy, Hash, PartialEq, Deserialize, Serialize)]
pub enum Effort {
    /// As judges build.
    Full,
    /// Optimised in small parts, of which an edit changes only a few.
    Incremental,
    /// The problem's own code is not optimised, and is also built incrementally.
    Unoptimised,
}

#[derive(Clone, Copy, Hash, PartialEq, Deserialize, Serialize)]
pub enum Checks {
    /// As judges build.
    Off,
    Overflow,
    /// Overflow checks and debug assertions.
    All,
}

#[derive(Clone, Copy, Hash, PartialEq, Deserialize, Serialize)]
pub enum DebugInfo {
    Off,
    Lines,
    /// Also turns optimisation off.
    Full,
}

impl Profile {
    pub const RELEASE: Self =
        Self { checks: Checks::Off, debug_info: DebugInfo::Off, effort: Effort::Full };
    pub const CHECKED: Self = Self { checks: Checks::All, ..Self::RELEASE };
    pub const STRESS: Self = Self { effort: Effort::Incremental, ..Self::CHECKED };
    pub const OVERFLOW: Self = Self {
        checks: Checks::Overflow,
        debug_info: DebugInfo::Lines,
        effort: Effort::Incremental,
    };

    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// The profile of the libraries that such a program links. They always have line tables, which
    /// a judged program then drops.
    pub(crate) fn of_libraries(self) -> Self {
        Self {
            checks: if self.checks == Checks::Off { Checks::Off } else { Checks::All },
            debug_info: if self.debug_info == DebugInfo::Full {
                DebugInfo::Full
            } else {
                DebugInfo::Off
            },
            effort: if self.effort == Effort::Full { Effort::Full } else { Effort::Incremental },
        }
    }

    pub fn name(self) -> String {
        let checks = match self.checks {
            Checks::Off => "release",
            Checks::Overflow => "overflow",
            Checks::All => "checked",
        };
        let debug_info = match self.debug_info {
            DebugInfo::Off => "",
            DebugInfo::Lines => "-lines",
            DebugInfo::Full => "-debug",
        };
        let effort = match self.effort {
            Effort::Full => "",
            Effort::Incremental => "-incremental",
            Effort::Unoptimised => "-unoptimised",
        };
        format!("{checks}{debug_info}{effort}")
    }
}
