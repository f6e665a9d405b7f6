//! Compiles C and C++. The compiler lists every header that it read, so a change to any of them
//! builds the program again.

use super::cache::Made;
use super::sources::Reading;
use super::{BuildError, Builder, Built, Request};
use crate::plan::{Language, Native};
use anyhow::{Context, Result};
use gavel_os::{self as os, files, programs};
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The compiler looks for headers in these too.
const PATH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

#[derive(Hash)]
struct Compiler {
    path: PathBuf,
    /// The words after the program in CC or CXX, then those of CFLAGS or CXXFLAGS.
    own_flags: Vec<String>,
    version: String,
    digest: u128,
    is_bare: bool,
}

impl Compiler {
    fn find(language: Language, builder: &Builder) -> Result<Self> {
        let (variable, usual) = match language {
            Language::C => ("CC", ["cc", "gcc", "clang"]),
            _ => ("CXX", ["c++", "g++", "clang++"]),
        };
        let named = env::var(variable).unwrap_or_default();
        let is_one_path = Path::new(&named).is_file();
        let words: Vec<&str> =
            if is_one_path { vec![&named] } else { named.split_whitespace().collect() };
        let path = match words.first() {
            Some(name) => programs::find(name)
                .map_err(|error| error.context(format!("{variable} names no compiler")))?,
            None => usual
                .iter()
                .find_map(|name| programs::find(name).ok())
                .map_or_else(|| programs::find(usual[0]), Ok)?,
        };
        let mut own_flags: Vec<String> =
            words.iter().skip(1).map(|&word| word.to_owned()).collect();
        let flags_variable = if language == Language::C { "CFLAGS" } else { "CXXFLAGS" };
        let flags = os::split_words(&env::var(flags_variable).unwrap_or_default());
        own_flags.extend(flags.with_context(|| format!("{flags_variable} has an unclosed quote"))?);
        let version =
            programs::run(Command::new(&path).args(&own_flags).arg("--version"), &builder.cancel)?;
        Ok(Self {
            digest: files::digest(&path)?,
            path,
            own_flags,
            version: version.stdout,
            is_bare: false,
        })
    }

    /// Flags in CC or CXX come last, unless they lead with the real compiler, as after ccache.
    fn command(&self, flags: &[OsString]) -> Command {
        let leading = self.own_flags.iter().take_while(|word| !word.starts_with('-')).count();
        let mut command = Command::new(&self.path);
        command.args(&self.own_flags[..leading]).args(flags).args(&self.own_flags[leading..]);
        for name in PATH_VARIABLES.iter().filter(|_| self.is_bare) {
            command.env_remove(name);
        }
        command
    }
}

impl Builder<'_> {
    pub(super) fn native(&self, native: &Native, request: Request) -> Result<Built, BuildError> {
        let sources = &native.files;
        let is_c = |path: &PathBuf| Language::of(path) == Some(Language::C);
        let mut compiler = Compiler::find(
            if sources.iter().all(is_c) { Language::C } else { Language::Cpp },
            self,
        )?;
        if native.is_bare {
            compiler
                .own_flags
                .retain(|word| !word.starts_with('-') && programs::find(word).is_ok());
            compiler.is_bare = true;
        }
        // LLVM's Clang for Windows passes its arguments to a linker that works as MSVC's does.
        let links_as_msvc = compiler.version.contains("-windows-msvc");
        let stack = os::stack_link_arg(request.settings.stops.stack_bytes, links_as_msvc);
        let stack = stack.map(|arg| if links_as_msvc { format!("-Wl,{arg}") } else { arg });
        let include_dir = files::parent(&sources[0]);
        // A new header there could hide one that the last build found elsewhere.
        let neighbours =
            fs::read_dir(include_dir).into_iter().flatten().flatten().map(|it| it.path());
        let mut headers: Vec<PathBuf> =
            neighbours.filter(|it| files::has_extension(it, &["h", "hpp"])).collect();
        headers.sort();
        let key = files::fingerprint(&(&compiler, native, &stack, headers));
        let slot =
            format!("{}/c-{:08x}", request.problem.name, files::fingerprint(&sources) as u32);
        let program = format!("program{EXE_SUFFIX}");
        let cached = self.cache.obtain(&slot, key, |dir| {
            let mut reading = Reading::of_files(sources.iter().cloned());
            reading.variables.extend(PATH_VARIABLES.map(String::from));
            let work = tempfile::tempdir_in(dir)?;
            let mut link = compiler.command(&["-o".into(), dir.join(&program).into()]);
            for (index, source) in sources.iter().enumerate() {
                (self.progress)(&format!("Compiling {}", files::shown(source)));
                let object = work.path().join(format!("{index}.o"));
                let mut compile = compiler.command(&language_flags(is_c(source), native));
                compile.arg("-I").arg(include_dir).args(["-c", "-MD", "-MP", "-o"]).arg(&object);
                self.run_compiler(compile.arg(source))
                    .map_err(|error| explain_missing_header(error, native))?;
                let makefile = files::read_text(&object.with_extension("d"))?;
                reading.files.extend(
                    Reading::of_makefile(&makefile.replace("$$", "$").replace("\\#", "#")).files,
                );
                link.arg(object);
            }
            self.run_compiler(link.args(os::C_LINK_FLAGS).args(&stack))?;
            Ok(Made { reading, warnings: Vec::new() })
        })?;
        Ok(cached.built(&program))
    }

    pub(super) fn run_compiler(&self, command: &mut Command) -> Result<(), BuildError> {
        let output = programs::run(command, &self.cancel)?;
        if output.success {
            Ok(())
        } else {
            Err(BuildError::of_messages(output.stderr + &output.stdout))
        }
    }
}

/// A judge has these headers, so their lack is no fault of the solution.
fn explain_missing_header(error: BuildError, native: &Native) -> BuildError {
    let BuildError::Rejected { messages, .. } = &error else { return error };
    // As GCC says it, and as Clang does.
    let lacks = |header: &str| {
        ["", "'"].iter().any(|quote| messages.contains(&format!("fatal error: {quote}{header}")))
    };
    let cure = if lacks("bits/stdc++.h") {
        "this C++ compiler has no <bits/stdc++.h>; install GCC and name it in CXX (on macOS: `brew install gcc`, then for example CXX=g++-15)"
    } else if lacks("atcoder/") && !native.is_bare {
        "this C++ compiler cannot find the AtCoder Library; download ac-library from AtCoder, and set CPLUS_INCLUDE_PATH to the folder that holds its `atcoder` folder"
    } else {
        return error;
    };
    BuildError::Trouble(cure.into())
}

fn language_flags(is_c: bool, native: &Native) -> Vec<OsString> {
    let standard = format!("-std={}", native.standard.as_deref().unwrap_or("gnu++20"));
    let flags = match is_c {
        true => vec!["-O2", "-x", "c", "-std=gnu11"],
        // Several releases of testlib.h count on a header that GCC 13 no longer brings in.
        false => vec!["-O2", "-x", "c++", &standard, "-include", "cstdint"],
    };
    let defines = native.is_solution.then_some("-DONLINE_JUDGE");
    flags.into_iter().chain(defines).map(OsString::from).collect()
}
