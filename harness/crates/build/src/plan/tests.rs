//! What is planned for a problem that has no files but its settings and its cases.

use super::*;
use gavel_workspace::cases::Data;
use gavel_workspace::manifest::Manifest;
use std::time::Duration;

const CHECKER: &str = "checker = { command = ['check'], protocol = 'testlib' }";

fn case(name: &str, answer: Option<&str>) -> Case {
    let answer = answer.map(|text| Data::Bytes(text.into()));
    Case::new(name, Data::Bytes(b"1".into()), answer)
}

fn config(settings: &str) -> Config {
    Config::parse("problem.toml".as_ref(), settings).unwrap()
}

fn plan(settings: &str, cases: &[Case], filters: &[&str]) -> Result<Plan> {
    let manifest = Manifest { name: "p".into(), dir: crate_dir("p"), table: Default::default() };
    let problem = Problem { name: "p".into(), manifest: Ok(manifest) };
    let suite = Suite { config: config(settings), cases: cases.into(), support: Vec::new() };
    let cases = filters.iter().map(|filter| Pattern::new(filter).unwrap()).collect();
    Plan::new(&problem, &suite, &Selection { cases, ..Selection::default() })
}

#[test]
fn a_filter_selects_by_its_pattern_or_by_its_very_text() {
    let cases = ["a1", "a2", "b[1]"].map(|name| case(name, Some("1")));
    let selected = |filters: &[&str]| {
        let plan = plan("", &cases, filters).unwrap();
        (Vec::from_iter(plan.cases.into_iter().map(|it| it.name)).join(" "), plan.is_partial)
    };
    assert_eq!(selected(&[]), ("a1 a2 b[1]".into(), false));
    assert_eq!(selected(&["a*"]), ("a1 a2".into(), true));
    assert_eq!(selected(&["b[1]", "a?"]), ("a1 a2 b[1]".into(), false));
}

#[test]
fn cases_that_were_not_selected_count_only_if_something_can_check_them() {
    let has_others = |answer: Option<&str>| {
        plan("", &[case("a", None), case("b", answer)], &["a"]).unwrap().has_other_cases_to_check
    };
    assert!(has_others(Some("1")));
    assert!(!has_others(None));
}

#[test]
fn nothing_is_planned_that_could_pass_without_being_checked() {
    let cases = [case("a", Some("1"))];
    let refusal = |settings: &str, cases: &[Case], filters: &[&str]| {
        plan(settings, cases, filters).err().expect("it is refused").to_string()
    };
    let interactor = "interactor = { command = ['talk'], protocol = 'kattis' }";
    assert!(refusal("", &[], &[]).contains("has no cases"));
    assert!(refusal("", &cases, &["b"]).contains("none of its cases matches"));
    assert!(refusal("interactive = true", &cases, &[]).contains("it has no interactor"));
    assert!(refusal("score = 'max'", &cases, &[]).contains("nothing gives one"));
    assert!(refusal("undecided = ['a checker']", &cases, &[]).contains("- a checker"));
    assert!(refusal(&format!("{CHECKER}\n{interactor}"), &cases, &[]).contains("would never run"));
    assert!(plan(CHECKER, &cases, &[]).unwrap().jury.checker.is_some());
}

#[test]
fn a_solution_is_stopped_only_past_its_limits() {
    let stops = Settings::of(&config("time-limit = '2s'\nmemory-limit = '1GiB'")).stops;
    assert_eq!((stops.cpu, stops.wall), (Duration::from_secs(3), Duration::from_secs(5)));
    assert!(stops.memory_bytes > 1 << 30);
    assert_eq!(stops.stack_bytes, 512 << 20);
    assert_eq!(Settings::of(&config("memory-limit = '64MiB'")).stops.stack_bytes, 64 << 20);
}

#[test]
fn whatever_can_change_a_verdict_changes_the_key_of_a_job() {
    let key = |program: &str, settings: &str, case: Case| {
        let solution = Program { command: Vec::new(), files: vec![Data::Bytes(program.into())] };
        let jury = Jury { checker: None, interactor: None };
        let setup = Setup { solution, jury, settings: Settings::of(&config(settings)) };
        Job { setup: &setup, case: &case }.key(setup.key())
    };
    let usual = || case("a", Some("1"));
    let first = key("code", "", usual());
    assert_eq!(first, key("code", "title = 'Another title'", usual()));
    for other in [
        key("edited code", "", usual()),
        key("code", "time-limit = '1s'", usual()),
        key("code", "compare = 'exact'", usual()),
        key("code", "", case("a", Some("2"))),
        key("code", "", Case { input: Data::Bytes(b"2".into()), ..usual() }),
    ] {
        assert_ne!(first, other);
    }
}
