//! Compiles a problem's own crates with rustc.

use super::cache::{CachedBuild, Made};
use super::diagnostics::Diagnostic;
use super::recipe::Recipe;
use super::sources::Reading;
use super::stub::Purpose;
use super::{BuildError, Builder, Built, Request, wrapper};
use crate::plan::{Checks, DebugInfo, Effort, Profile, Settings, helper_limits};
use anyhow::{Context, anyhow};
use gavel_os::invocation::program;
use gavel_os::{self as os, files, programs};
use gavel_workspace::Role;
use gavel_workspace::config::FileName;
use gavel_workspace::manifest::{Library, Manifest, name_in_code};
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

/// What a further solution's `solve` is called from.
pub const SOLUTION_CRATE: &str = "solution";

/// What the crates of one program share.
struct Compilation<'a> {
    builder: &'a Builder<'a>,
    manifest: &'a Manifest,
    recipe: Arc<Recipe>,
    profile: Profile,
    edition: String,
    stack_bytes: u64,
    /// Sets its slots apart from those of the problem's other programs.
    label: String,
    libraries: Vec<(String, CachedBuild)>,
    /// If not, anything that would have to be compiled is an error.
    may_compile: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Library,
    Binary,
}

impl Builder<'_> {
    fn compilation<'a>(
        &'a self,
        request: Request<'a>,
        purpose: Purpose,
        label: &str,
    ) -> Result<Compilation<'a>, BuildError> {
        let recipe = self.recipe(request.problem.buildable()?, purpose, request.profile)?;
        Compilation::new(self, request, recipe, label)
    }

    pub(super) fn main_binary(&self, request: Request) -> Result<Built, BuildError> {
        self.compilation(request, Purpose::Solution, "main")?.main_binary()
    }

    /// Whether the crate's own binary has been built this way since its last change.
    pub fn is_main_current(&self, request: Request) -> bool {
        let find = || {
            let recipe = self.current_recipe(request.problem.buildable().ok()?, request.profile)?;
            let compilation = Compilation::new(self, request, recipe, "main").ok()?;
            Compilation { may_compile: false, ..compilation }.main_binary().ok()
        };
        find().is_some()
    }

    pub(super) fn traced_binary(&self, request: Request) -> Result<Built, BuildError> {
        let mut compilation = self.compilation(request, Purpose::Solution, "traced")?;
        let library = compilation.manifest.library().context("it has no `solve`")?;
        compilation.add_library(&library)?;
        let main = include_str!("../templates/traced.rs").replace("{{crate}}", &library.name);
        compilation.binary(&request.problem.name, &self.generated(&main)?)
    }

    pub(super) fn kit_program(&self, role: Role, request: Request) -> Result<Built, BuildError> {
        let name = &request.problem.name;
        let source = role.source();
        if !request.problem.buildable()?.declares(role) {
            let cure =
                format!("`{} add-{} {name}` adds it and keeps the file", program(), role.name());
            return Err(anyhow!("crates/{name}/Cargo.toml does not list {source}; {cure}").into());
        }
        let mut compilation = self.compilation(request, Purpose::Kit, role.name())?;
        compilation.stack_bytes = helper_limits(Duration::ZERO).stack_bytes;
        let root_file = compilation.manifest.dir.join(&source);
        compilation
            .with_library_if_needed(&root_file, |it| it.binary(&role.target(name), &root_file))
    }

    pub(super) fn rust_file(&self, path: &Path, request: Request) -> Result<Built, BuildError> {
        let label = format!("{:08x}", files::fingerprint(&path) as u32);
        let mut compilation = self.compilation(request, Purpose::Solution, &label)?;
        let name = &request.problem.name;
        if crate::rust_text::defines_main(&files::read_text(path)?) {
            return compilation.with_library_if_needed(path, |it| it.binary(name, path));
        }
        let has_contest = compilation.manifest.depends_on("contest");
        let main =
            self.generated(&main_for_solve(SOLUTION_CRATE, request.settings, has_contest))?;
        let library = Library { name: SOLUTION_CRATE.into(), root_file: path.to_owned() };
        compilation.with_library_if_needed(path, |it| {
            it.add_library(&library)?;
            it.binary(name, &main)
        })
    }

    /// A file with this text, named by it.
    pub fn generated(&self, text: &str) -> anyhow::Result<PathBuf> {
        let path =
            self.cache.slot(&format!(".generated/{:016x}.rs", files::fingerprint(&text) as u64));
        // Windows cannot replace the file while another thread's compiler reads it.
        let _lock = files::lock(&path.with_file_name("lock"), &self.cancel)?;
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            files::replace(&path, text.as_bytes())?;
        }
        Ok(path)
    }
}

impl<'a> Compilation<'a> {
    fn new(
        builder: &'a Builder<'a>,
        request: Request<'a>,
        recipe: Arc<Recipe>,
        label: &str,
    ) -> Result<Self, BuildError> {
        let manifest = request.problem.buildable()?;
        Ok(Self {
            builder,
            manifest,
            recipe,
            profile: request.profile,
            edition: builder.edition(manifest)?,
            stack_bytes: request.settings.stops.stack_bytes,
            label: label.to_owned(),
            libraries: Vec::new(),
            may_compile: true,
        })
    }

    fn main_binary(mut self) -> Result<Built, BuildError> {
        let manifest = self.manifest;
        if let Some(library) = manifest.library() {
            self.add_library(&library)?;
        }
        self.binary(
            &manifest.name,
            &manifest.binary(&manifest.name).context("it has no src/main.rs")?,
        )
    }

    /// A program that does not use the problem's library neither waits for it nor fails with it.
    fn with_library_if_needed(
        &mut self,
        root_file: &Path,
        build: impl Fn(&mut Self) -> Result<Built, BuildError>,
    ) -> Result<Built, BuildError> {
        let Some(library) = self.manifest.library() else { return build(self) };
        let is_named_in = |text: &str| text.contains(&format!("{}::", library.name));
        if !is_named_in(&files::read_text(root_file)?) {
            match build(self) {
                Err(BuildError::Rejected { messages, locations })
                    if gavel_text::has_word(&messages, &library.name) =>
                {
                    self.libraries.clear();
                    self.add_library(&library)
                        .map_err(|_| BuildError::Rejected { messages, locations })?;
                    return build(self);
                }
                outcome => return outcome,
            }
        }
        self.add_library(&library)?;
        build(self)
    }

    fn add_library(&mut self, library: &Library) -> Result<(), BuildError> {
        let cached = self.compile(Kind::Library, &library.name, &library.root_file)?;
        self.libraries.push((library.name.clone(), cached));
        Ok(())
    }

    fn binary(&self, name: &str, root_file: &Path) -> Result<Built, BuildError> {
        let binary = self.compile(Kind::Binary, name, root_file)?;
        let mut built = binary.built(&format!("{name}{EXE_SUFFIX}"));
        for (_, library) in &self.libraries {
            built.warnings.splice(..0, library.receipt.warnings.iter().cloned());
            built.sources.extend(library.receipt.sources.files.clone());
        }
        Ok(built)
    }

    fn compile(&self, kind: Kind, name: &str, root_file: &Path) -> Result<CachedBuild, BuildError> {
        let args = self.args(kind, name, root_file)?;
        let key = files::fingerprint(&(self.recipe.id, &args, &self.edition));
        let (file, part) = match kind {
            Kind::Library => (format!("lib{name}.rlib"), self.libraries.len().to_string()),
            Kind::Binary => (format!("{name}{EXE_SUFFIX}"), "bin".into()),
        };
        let slot = format!("{}/{}-{}-{part}", self.manifest.name, self.profile.name(), self.label);
        if !self.may_compile {
            return Ok(self.builder.cache.current(&slot, key).context("it is not built")?);
        }
        self.builder.cache.obtain(&slot, key, |dir| {
            (self.builder.progress)(&format!("Compiling {}", self.manifest.name));
            let mut rustc = self.rustc(name, &args, &self.edition);
            rustc.arg("--emit=link,dep-info=-");
            let output = match self.profile.effort {
                Effort::Full => {
                    programs::run(rustc.arg("-o").arg(dir.join(&file)), &self.builder.cancel)?
                }
                _ => {
                    let own = self.libraries.iter().map(|(_, library)| library.dir.as_path());
                    let dirs: Vec<&Path> = own.chain([self.recipe.library_dir.as_path()]).collect();
                    self.builder.run_incrementally(&rustc, &dirs, &slot, &dir.join(&file))?
                }
            };
            let diagnostics = Diagnostic::parse_all(&output.stderr);
            if !output.success {
                let messages = Diagnostic::errors(&diagnostics, &output.stderr);
                let mut error =
                    BuildError::of_compiler(messages, Diagnostic::error_locations(&diagnostics));
                if let BuildError::Rejected { messages, .. } = &mut error {
                    messages.insert_str(0, &self.edition_advice(name, &args, dir));
                }
                return Err(error);
            }
            Ok(Made {
                reading: Reading::of_makefile(&output.stdout),
                warnings: diagnostics.iter().filter_map(Diagnostic::as_warning).collect(),
            })
        })
    }

    /// All flags beyond the recipe's, but for the edition and the outputs.
    fn args(&self, kind: Kind, name: &str, root_file: &Path) -> Result<Vec<OsString>, BuildError> {
        let mut flags =
            vec![format!("--crate-name={}", name_in_code(name)), "-Cmetadata=problem".into()];
        flags.extend(optimisation_flags(self.profile).iter().map(|&flag| flag.to_owned()));
        flags.push(
            match self.profile.debug_info {
                DebugInfo::Off => "-Cstrip=symbols",
                DebugInfo::Lines => "-Cdebuginfo=line-tables-only",
                DebugInfo::Full => "-Cdebuginfo=full",
            }
            .into(),
        );
        flags.extend(wrapper::last_flags(self.profile.checks));
        flags.push(
            if kind == Kind::Library { "--crate-type=rlib" } else { "--crate-type=bin" }.into(),
        );
        if kind == Kind::Binary {
            flags.extend(self.builder.link_flags(self.stack_bytes)?);
        }
        for (name, library) in &self.libraries {
            let dir = library.dir.display();
            flags.extend([
                format!("--extern={name}={dir}/lib{name}.rlib"),
                format!("-Ldependency={dir}"),
            ]);
        }
        Ok(flags.into_iter().map(OsString::from).chain([root_file.into()]).collect())
    }

    fn rustc(&self, name: &str, args: &[OsString], edition: &str) -> Command {
        let mut rustc = Command::new(&self.recipe.rustc);
        rustc.args(&self.recipe.args).args(args).args([
            "--error-format=json",
            "--edition",
            edition,
        ]);
        rustc.envs(self.recipe.env.iter().cloned());
        let dir = self.builder.workspace.root.join(&self.manifest.dir);
        rustc.env("CARGO_MANIFEST_PATH", dir.join("Cargo.toml")).env("CARGO_MANIFEST_DIR", dir);
        rustc.env("CARGO_PKG_NAME", &self.manifest.name).env("CARGO_BIN_NAME", name);
        rustc.env("CARGO_CRATE_NAME", name_in_code(name));
        rustc
    }

    /// Pasted code is often older than edition 2024, and then fails for that alone.
    fn edition_advice(&self, name: &str, args: &[OsString], dir: &Path) -> String {
        if self.edition != "2024" {
            return String::new();
        }
        let builds = |edition: &'static str| {
            let mut rustc = self.rustc(name, args, edition);
            rustc.arg("--out-dir").arg(dir.join(edition));
            let output = programs::run(rustc.arg("--emit=metadata"), &self.builder.cancel);
            output.is_ok_and(|output| output.success).then_some(edition)
        };
        // A fault of the linker would not show in these checks.
        let found = thread::scope(|scope| {
            let checks =
                ["2024", "2021", "2018"].map(|edition| scope.spawn(move || builds(edition)));
            checks.into_iter().find_map(|check| check.join().ok().flatten())
        });
        match found.filter(|&edition| edition != "2024") {
            Some(edition) => format!(
                "it builds under edition {edition}: set edition = \"{edition}\" in {}/Cargo.toml\n",
                self.manifest.dir.display()
            ),
            None => String::new(),
        }
    }
}

fn optimisation_flags(profile: Profile) -> &'static [&'static str] {
    match profile.effort {
        _ if profile.debug_info == DebugInfo::Full => &["-Copt-level=0"],
        Effort::Full => &["-Copt-level=3"],
        // Such a build judges only light cases, so it need not optimise across its parts.
        Effort::Incremental if profile.checks == Checks::Off => {
            &["-Copt-level=3", "-Ccodegen-units=256", "-Clto=off"]
        }
        Effort::Incremental => &["-Copt-level=3", "-Ccodegen-units=256"],
        Effort::Unoptimised => &["-Copt-level=0", "-Ccodegen-units=256"],
    }
}

impl Builder<'_> {
    /// What makes a binary start quickly, and gives its main thread this much stack.
    pub fn link_flags(&self, stack_bytes: u64) -> Result<Vec<String>, BuildError> {
        let host = &self.toolchain()?.host;
        let stack = os::stack_link_arg(stack_bytes, host.ends_with("msvc"));
        let flags = os::static_link_flags(host).iter().map(|&flag| flag.to_owned());
        Ok(flags.chain(stack.map(|arg| format!("-Clink-arg={arg}"))).collect())
    }
}

/// A `main` that runs the `solve` of `krate`.
pub fn main_for_solve(krate: &str, settings: &Settings, has_contest: bool) -> String {
    let literal = |file: &Option<FileName>| format!("{:?}", file.as_ref().map(|file| &file.0));
    let body = match (&settings.input_file, &settings.output_file) {
        _ if !has_contest => format!(
            "let writer = std::io::BufWriter::new(std::io::stdout());\n    \
             {krate}::solve(std::io::BufReader::new(std::io::stdin()), writer).unwrap();"
        ),
        (None, None) => format!("contest::main({krate}::solve);"),
        (input, output) => {
            format!(
                "contest::main_with_files({krate}::solve, {}, {});",
                literal(input),
                literal(output)
            )
        }
    };
    format!("fn main() {{\n    {body}\n}}\n")
}

/// Whether the binary does nothing but run `solve`, so that `solve` can stand in for it.
pub fn calls_only_solve(manifest: &Manifest, settings: &Settings) -> bool {
    let bare = |source: &str| -> Option<String> {
        let tokens: proc_macro2::TokenStream = source.parse().ok()?;
        Some(tokens.to_string().replace([' ', ';', ','], ""))
    };
    let main = manifest.binary(&manifest.name).and_then(|path| files::read_text(&path).ok());
    let usual = manifest.library().map(|library| main_for_solve(&library.name, settings, true));
    main.zip(usual).is_some_and(|(main, usual)| bare(&main) == bare(&usual))
}
