//! The command line. Commands and flags are a public interface: add to them, never change them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use gavel_text::units::{Size, Time};
use gavel_workspace::Goal;
use gavel_workspace::config::FileName;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A local judge for contest problems solved in Rust
#[derive(Parser)]
#[command(name = "gavel", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

/// The heading under which `--help` lists each command and those that follow it.
const GROUPS: [(&str, &str); 4] = [
    ("test-all", "Every day"),
    ("run", "Finding a fault"),
    ("add-checker", "Special judges and scores"),
    ("init", "The workspace"),
];

/// The headings of the flags that are not for every day.
const RUNNING: &str = "How the cases run";
const REPORTS: &str = "Reports for programs";
const SCORES: &str = "Scored problems";

pub fn parse() -> Command {
    let mut command = Cli::command().bin_name(gavel_os::invocation::program());
    if gavel_os::invocation::program() != "gavel" {
        command = command.after_help(
            "`cargo xtask bench` measures the speed of Gavel, and `cargo xtask dist` packs it.",
        );
    }
    let help = grouped_help(&command);
    let matches = command
        .help_template(help)
        .try_get_matches()
        .unwrap_or_else(|error| with_tip(error).exit());
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
}

/// The watch is a flag of two commands, so clap cannot suggest it.
fn with_tip(mut error: clap::Error) -> clap::Error {
    if error.get(ContextKind::InvalidSubcommand) == Some(&ContextValue::String("watch".into())) {
        let program = gavel_os::invocation::program();
        let tip = format!(
            "`{program} listen --watch` receives a contest and judges each save; `{program} test --watch` only judges"
        );
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// clap can only list commands under one heading.
fn grouped_help(command: &clap::Command) -> String {
    let header = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let mut help = String::from("{about}\n\n{usage-heading} {usage}\n");
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        let name = subcommand.get_name();
        let about = subcommand.get_about().cloned().unwrap_or_default();
        let group = GROUPS.iter().find(|(first, _)| *first == name);
        help.extend(group.map(|(_, heading)| format!("\n{header}{heading}:{header:#}\n")));
        help += &format!("  {literal}{name:14}{literal:#}  {about}\n");
    }
    help + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

#[derive(Subcommand)]
pub enum Command {
    /// Build and judge every problem
    TestAll(TestAll),
    /// Build and judge some problems, listing each case
    Test(Test),
    /// Create a problem's crate and case directory
    New(New),
    /// Receive problems from the Competitive Companion extension
    Listen(Listen),
    /// Add a case from files or standard input
    AddCase(AddCase),
    /// Store the solution's output as an answer, or as one more
    Accept(Accept),
    /// Describe the valid inputs, so that Gavel can check them and make them
    Describe(Describe),
    /// Write one source file to submit
    Bundle(Bundle),
    /// Bundle, check, copy, and open the judge's page for submitting
    Submit(Submit),
    /// Change settings in a problem's problem.toml
    Set(Set),
    /// Run a solution on this terminal, a case or a debugger
    Run(Run),
    /// Run a stress test, shrink the failing input and save it as a case
    Stress(Stress),
    /// Add a generator and a brute force for `stress`
    AddStress(AddStress),
    /// Add a checker, written in Rust beside the solution
    AddChecker(Target),
    /// Add an interactor, written in Rust beside the solution
    AddInteractor(Target),
    /// Add inputs to a scored problem, from its generator
    AddSeeds(AddSeeds),
    /// Rank or compare the saved runs of a scored problem
    Scores(Scores),
    /// Search a scored problem's parameters
    Tune(Tune),
    /// Make a workspace for your solutions, or update its libraries
    Init(Init),
    /// Bring in a package, a folder of cases or a whole archive
    Import(Import),
    /// Show problems with their last verdicts, limits and URLs
    List(List),
    /// Show which problems verify each module of your libraries
    Library(Library),
    /// Rename a problem's folders and its package
    Rename(Rename),
    /// Print a completion script for `gavel`
    Completions { shell: clap_complete::Shell },
    /// Judge cases for a Dask worker, which starts this command by itself
    #[command(hide = true)]
    ClusterWorker {
        #[arg(long)]
        jobs: usize,
    },
}

#[derive(Args)]
pub struct Init {
    /// An empty or absent folder [default: this one]
    pub dir: Option<PathBuf>,
    /// Bring crates/contest and crates/kit up to this version, but for files that you changed
    #[arg(long)]
    pub update: bool,
}

#[derive(Args)]
pub struct Library {
    /// A library's name or path [default: all of yours]
    pub name: Option<String>,
    /// Exit with 1 if no passing problem uses some module
    #[arg(long)]
    pub check: bool,
    /// What to print on stdout
    #[arg(long, value_enum, default_value = "human")]
    pub format: TableFormat,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TableFormat {
    Human,
    Json,
    /// A table for a README
    Markdown,
}

#[derive(Args)]
pub struct List {
    /// Names, letters, globs or paths [default: all problems]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value = "human")]
    pub format: TableFormat,
}

#[derive(Args)]
pub struct Accept {
    #[command(flatten)]
    pub target: Target,
    /// Where several answers are right: store the output of each case that is WA as one more right answer
    #[arg(long)]
    pub also: bool,
    /// Only the cases whose name matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<glob::Pattern>,
}

#[derive(Args)]
pub struct Rename {
    /// The problem
    pub old: String,
    /// Its new name
    pub new: String,
}

#[derive(Args)]
pub struct TemplateChoice {
    /// Start from templates/NAME [default: the judge's folder there, else `default`]
    #[arg(id = "template", long, value_name = "NAME")]
    pub name: Option<String>,
}

#[derive(Args, Default)]
pub struct Target {
    /// A name, letter, URL, glob or path [default: the problem you are in, or else saved last]
    pub name: Option<String>,
}

#[derive(Args, Default)]
pub struct Jobs {
    /// Cases to run at once [default: one for each core; if scored, each physical performance core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Args, Default)]
pub struct ClusterChoice {
    /// Run the cases on the workers of this Dask scheduler, such as tcp://localhost:8786
    #[arg(id = "cluster", long, value_name = "ADDRESS")]
    pub address: Option<String>,
}

#[derive(Args, Default)]
pub struct Params {
    /// Give the solution this environment variable; may be repeated
    #[arg(long = "param", value_name = "KEY=VALUE", value_parser = param)]
    params: Vec<(String, String)>,
}

impl Params {
    /// The last value of a key counts.
    pub fn values(&self) -> BTreeMap<String, String> {
        self.params.iter().cloned().collect()
    }
}

fn param(typed: &str) -> Result<(String, String), &'static str> {
    let pair = typed.split_once('=').filter(|(key, _)| !key.is_empty());
    pair.map(|(key, value)| (key.into(), value.into())).ok_or("write it like T0=100")
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Short,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PlainFormat {
    Human,
    Json,
}

#[derive(Args, Default)]
pub struct Judging {
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    pub checked: bool,
    /// Run every case, even those that passed unchanged before
    #[arg(long, help_heading = RUNNING)]
    pub no_cache: bool,
    /// Judge the other solutions too, each against what is expected of it
    #[arg(long, help_heading = RUNNING)]
    pub all_solutions: bool,
    /// Do not run a failed case again to explain it
    #[arg(long, help_heading = RUNNING)]
    pub no_second_look: bool,
    #[command(flatten, next_help_heading = RUNNING)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub cluster: ClusterChoice,
    /// What to print on stdout; `short` is one `path:line:column: message` for each place, for editors
    #[arg(long, value_enum, default_value = "human", help_heading = REPORTS)]
    pub format: Format,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub junit: Option<PathBuf>,
}

#[derive(Args)]
pub struct TestAll {
    /// Leave out problems whose solution was never edited
    #[arg(long)]
    pub skip_unstarted: bool,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args, Default)]
pub struct Test {
    /// Names, letters, URLs, globs or paths, also of a library that they use [default: the problem you are in, or else saved last]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Only the cases whose name matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<glob::Pattern>,
    /// Judge again on every change; with no problem, follow the one saved last
    #[arg(long)]
    pub watch: bool,
    /// Run this command on each file that a key of the watch creates, such as 'code -r'
    #[arg(long, value_name = "COMMAND", requires = "watch")]
    pub open: Option<String>,
    /// Show every case in full, passes too
    #[arg(short, long)]
    pub verbose: bool,
    /// Judge this file of the crate's solutions/, or any source file, instead
    #[arg(long, value_name = "NAME", conflicts_with = "all_solutions")]
    pub solution: Option<String>,
    #[command(flatten)]
    pub judging: Judging,
    /// Write each case's output to DIR/CASE.out
    #[arg(long, value_name = "DIR", conflicts_with = "all_solutions", help_heading = REPORTS)]
    pub keep_output: Option<PathBuf>,
    /// Keep this run's scores and source
    #[arg(long, value_name = "LABEL", conflicts_with_all = ["all_solutions", "watch"], help_heading = SCORES)]
    pub save: Option<String>,
    /// Compare the scores with a saved run's; `best` is the top one
    #[arg(long, value_name = "LABEL", conflicts_with = "all_solutions", help_heading = SCORES)]
    pub against: Option<String>,
    /// Split the comparison by this field of the input, or by a figure printed as [DATA]
    #[arg(long, value_name = "FIELD", requires = "against", help_heading = SCORES)]
    pub by: Option<String>,
    #[command(flatten, next_help_heading = SCORES)]
    pub params: Params,
}

#[derive(Args)]
pub struct New {
    /// Lowercase letters, digits and hyphens, or the URL of the problem
    #[arg(value_name = "NAME|URL", required_unless_present = "statement")]
    pub name: Option<String>,
    /// Take the title, the limits, the samples and the description from the statement; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    #[command(flatten)]
    pub template: TemplateChoice,
    /// Start from this solution, which has `solve` or a plain `main`
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// The problem's title
    #[arg(long, allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Where the statement is
    #[arg(long)]
    pub url: Option<String>,
    /// CPU time for each case [default: 2s]
    #[arg(long, value_name = "TIME")]
    pub time_limit: Option<Time>,
    /// Peak memory for each case [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<Size>,
    /// The file that the solution reads instead of standard input
    #[arg(long, value_name = "FILE", value_parser = file_name)]
    pub input_file: Option<FileName>,
    /// The file that the solution writes instead of standard output
    #[arg(long, value_name = "FILE", value_parser = file_name)]
    pub output_file: Option<FileName>,
}

fn file_name(name: &str) -> Result<FileName, String> {
    name.to_owned().try_into()
}

#[derive(Args)]
#[command(
    after_help = "Without --input, standard input is the case's input. A line of `---` in it \
                        starts the answer, unless --output or --brute gives that."
)]
pub struct AddCase {
    #[command(flatten)]
    pub target: Target,
    /// The case's name [default: the next free case-N]
    #[arg(long = "name", value_name = "CASE")]
    pub case: Option<String>,
    /// The input, or - for standard input
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The expected output, or - for standard input
    #[arg(short, long, value_name = "FILE", visible_alias = "answer")]
    pub output: Option<PathBuf>,
    /// Take the expected output from the problem's brute force
    #[arg(long, conflicts_with = "output")]
    pub brute: bool,
    /// Keep the case and its answer out of git
    #[arg(long)]
    pub private: bool,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  one test:       describe e 'n:2e5 q:2e5; a[n]:1e9; q(l:1..n r:l..n)'
  several tests:  describe e 't:1e4; t(n:2e5; a[n]:1e9); sum n <= 2e5'

With no text, it shows the description that the problem has.")]
pub struct Describe {
    /// The problem, which may be left out, and then the description
    #[arg(value_name = "[NAME] TEXT", num_args = 0..=2)]
    pub words: Vec<String>,
    /// Take the description and all that the problem lacks from the statement; `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value = "human")]
    pub format: PlainFormat,
}

#[derive(Args)]
pub struct AddStress {
    #[command(flatten)]
    pub target: Target,
    /// Leave out the brute force: judge with the checker, or look only for crashes
    #[arg(long)]
    pub no_brute: bool,
    /// Instead, make the kept version that was too slow another solution, which then gives the answers
    #[arg(long, conflicts_with = "no_brute")]
    pub slow: bool,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub target: Target,
    /// Take the input from this case, and print the time and memory afterwards
    #[arg(long, value_name = "CASE")]
    pub case: Option<String>,
    /// Take the input from this file
    #[arg(long, value_name = "FILE", conflicts_with = "case")]
    pub input: Option<PathBuf>,
    /// Write the output to this file, if the solution ends without an error
    #[arg(long, value_name = "FILE", conflicts_with = "with")]
    pub output: Option<PathBuf>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    pub checked: bool,
    /// Build unoptimised, with full debug information
    #[arg(long)]
    pub debug: bool,
    /// Start it under this command, such as 'gdb --args'
    #[arg(long, value_name = "COMMAND")]
    pub with: Option<String>,
    /// Do not run it; put the program and its input in target/gavel-debug for an editor's debugger
    #[arg(long, conflicts_with_all = ["with", "output"])]
    pub stage: bool,
    /// Run this file of the crate's solutions/, or any source file, instead
    #[arg(long, value_name = "NAME")]
    pub solution: Option<String>,
    #[command(flatten)]
    pub params: Params,
}

#[derive(Args)]
pub struct AddSeeds {
    #[command(flatten)]
    pub target: Target,
    /// How many seeds
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub count: u32,
    /// The first seed [default: one past the highest case number]
    #[arg(long, value_name = "SEED", value_parser = clap::value_parser!(u64).range(..u64::MAX - 1_000_000))]
    pub first: Option<u64>,
    /// More arguments for the generator, after the seed
    #[arg(last = true, value_name = "ARGUMENTS")]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct Scores {
    /// The problem, which may be left out, and then two saved runs to compare
    #[arg(value_name = "[NAME] [OLD NEW]", num_args = 0..=3)]
    pub words: Vec<String>,
    /// Split the comparison by this field of the input, or by a figure printed as [DATA]
    #[arg(long, value_name = "FIELD", conflicts_with_all = ["html", "restore"])]
    pub by: Option<String>,
    /// Write a page that shows all runs, case by case
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    pub html: Option<PathBuf>,
    /// Write the source of this saved run to the folder of --into
    #[arg(long, value_name = "LABEL", requires = "into", conflicts_with_all = ["html", "format"])]
    pub restore: Option<String>,
    /// A new or empty folder
    #[arg(long, value_name = "DIR", requires = "restore")]
    pub into: Option<PathBuf>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value = "human")]
    pub format: PlainFormat,
}

#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    pub target: Target,
    /// Tune this file of the crate's solutions/, or any source file, instead
    #[arg(long, value_name = "NAME")]
    pub solution: Option<String>,
    /// Only the cases whose name matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<glob::Pattern>,
    #[command(flatten)]
    pub params: Params,
    /// Start the solution at most this often in all [default: 1000, unless --time is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..))]
    pub runs: Option<u32>,
    /// Take about this long in all
    #[arg(long)]
    pub time: Option<Time>,
    /// Each seed gives another search
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub cluster: ClusterChoice,
    /// What to print on stdout
    #[arg(long, value_enum, default_value = "human")]
    pub format: PlainFormat,
}

#[derive(Args, Default)]
pub struct Stress {
    #[command(flatten)]
    pub target: Target,
    /// Try the smallest and the largest inputs instead, and search for the slowest; --time lets that go on
    #[arg(long, conflicts_with = "runs")]
    pub max: bool,
    /// Take the answers from this other solution or source file
    #[arg(long, value_name = "SOLUTION")]
    pub against: Option<String>,
    /// Stop after this long [default: 10s, unless --runs is given]
    #[arg(long)]
    pub time: Option<Time>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub runs: Option<u64>,
    /// Repeat an earlier stress test [default: a new seed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Look for a case that this fails: a file of the crate's solutions/, or any source file
    #[arg(long, value_name = "SOLUTION")]
    pub solution: Option<String>,
    /// Take the inputs from this source file, whose program gets a seed and then any words after the file's name
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Bundle {
    #[command(flatten)]
    pub target: Target,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Put it on the clipboard instead of stdout
    #[arg(long)]
    pub copy: bool,
    /// Compile the bundle, but do not judge it
    #[arg(long)]
    pub no_check: bool,
    /// Bundle for this judge [default: the judge of the problem's URL]
    #[arg(long)]
    pub judge: Option<String>,
    /// Bundle this file of the crate's solutions/, or any source file, instead
    #[arg(long, value_name = "NAME")]
    pub solution: Option<String>,
}

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    pub target: Target,
    /// Compile the bundle, but run it neither on the cases nor on extreme inputs
    #[arg(long)]
    pub no_check: bool,
    /// Bundle for this judge [default: the judge of the problem's URL]
    #[arg(long)]
    pub judge: Option<String>,
    /// Submit this file of the crate's solutions/, or any source file, instead
    #[arg(long, value_name = "NAME")]
    pub solution: Option<String>,
}

#[derive(Args)]
pub struct Set {
    /// The problem, which may be left out, and then settings such as time-limit=3s
    #[arg(value_name = "[NAME] KEY=VALUE", required = true)]
    pub words: Vec<String>,
}

#[derive(Args)]
pub struct Import {
    /// A folder, a zip, a Competitive Companion payload, or a .yml file of cargo-compete
    pub path: PathBuf,
    #[command(flatten)]
    pub template: TemplateChoice,
    /// Which way the scores of a scored problem are better
    #[arg(long, value_parser = goal_parser(), value_name = "GOAL")]
    pub score: Option<Goal>,
    /// The problem to create or add to [default: made from the URL or title]
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Args)]
pub struct Listen {
    /// Also judge each save, and take keys that submit and more
    #[arg(long, conflicts_with = "once")]
    pub watch: bool,
    /// Run this command on the file of each new solution, such as 'code -r'
    #[arg(long, value_name = "COMMAND")]
    pub open: Option<String>,
    #[command(flatten)]
    pub template: TemplateChoice,
    /// The port [default: the first free one that the extension posts to]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Stop after one problem or contest
    #[arg(long)]
    pub once: bool,
}

fn goal_parser() -> impl TypedValueParser<Value = Goal> {
    PossibleValuesParser::new(["max", "min"])
        .map(|word| if word == "max" { Goal::Max } else { Goal::Min })
}
