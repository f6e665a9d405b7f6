//! What `[expect]` asks of a solution.

use crate::Verdict;
use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// All of its rules must hold.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Expectation(pub Vec<Rule>);

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Globs for cases, or for the folders that hold them. None means all cases.
    pub cases: Vec<Pattern>,
    /// Every case must have one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must have one of these, unless there are none.
    pub required: Vec<Verdict>,
}

/// All that a judged case can get.
pub fn any_verdict() -> Vec<Verdict> {
    [&[Verdict::Accepted][..], &Verdict::CASE_FAILURES].concat()
}

/// Whether the glob matches the path, or one of the folders on it. `*` stays within one name.
pub fn matches_path(glob: &Pattern, path: &str) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain([path]).any(|part| glob.matches_with(part, options))
}

impl Rule {
    /// It may fail in these ways, and must do so unless AC is among them.
    pub fn short(verdicts: &[Verdict]) -> Self {
        match verdicts.contains(&Verdict::Accepted) {
            true => Self::permitting(verdicts),
            false => {
                Self::permitting(&[&[Verdict::Accepted], verdicts].concat()).requiring(verdicts)
            }
        }
    }

    pub fn permitting(verdicts: &[Verdict]) -> Self {
        Self { cases: Vec::new(), permitted: verdicts.to_vec(), required: Vec::new() }
    }

    pub fn requiring(self, verdicts: &[Verdict]) -> Self {
        Self { required: verdicts.to_vec(), ..self }
    }

    pub fn covers(&self, case: &str) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|glob| matches_path(glob, case))
    }

    pub fn permits_anything(&self) -> bool {
        any_verdict().iter().all(|verdict| self.permitted.contains(verdict))
    }

    /// The list that [`short`](Self::short) makes it from, if there is one.
    pub fn as_short(&self) -> Option<&[Verdict]> {
        [&self.required, &self.permitted]
            .into_iter()
            .find(|list| !list.is_empty() && Self::short(list) == *self)
            .map(Vec::as_slice)
    }
}

impl Expectation {
    pub fn pass() -> Self {
        Self(vec![Rule::short(&[Verdict::Accepted])])
    }

    /// The rule that this verdict of this case breaks. An ERROR breaks any.
    pub fn broken_by(&self, case: &str, verdict: Verdict) -> Option<&Rule> {
        let is_broken = |rule: &&Rule| match verdict {
            Verdict::Unchecked | Verdict::Skipped => false,
            Verdict::Error | Verdict::CompileError => true,
            _ => rule.covers(case) && !rule.permitted.contains(&verdict),
        };
        self.0.iter().find(is_broken)
    }

    /// The first rule that covers some of these cases, and finds no required verdict among them.
    pub fn unmet(&self, cases: &[(&str, Verdict)]) -> Option<&Rule> {
        self.0.iter().filter(|rule| !rule.required.is_empty()).find(|rule| {
            let mut covered = cases.iter().filter(|(name, _)| rule.covers(name)).peekable();
            covered.peek().is_some() && !covered.any(|(_, verdict)| rule.required.contains(verdict))
        })
    }

    /// It may run out of time, and fail in no other way.
    pub fn is_right_but_slow(&self) -> bool {
        let is_permitted_only_if_slow = |it| self.permits(it) == (it == Verdict::TimeLimit);
        Verdict::CASE_FAILURES.into_iter().all(is_permitted_only_if_slow)
    }

    pub fn may_answer_wrongly(&self) -> bool {
        self.permits(Verdict::WrongAnswer)
    }

    /// By the rules that hold for all cases.
    fn permits(&self, verdict: Verdict) -> bool {
        let mut for_all_cases = self.0.iter().filter(|rule| rule.cases.is_empty());
        for_all_cases.all(|rule| rule.permitted.contains(&verdict))
    }
}

/// One value stands for a list of it.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn one_or_list(mut values: Vec<Value>) -> Value {
    if values.len() == 1 { values.remove(0) } else { values.into() }
}

fn read_verdicts(value: &Value) -> Result<Vec<Verdict>, String> {
    let verdict =
        |code: &Value| any_verdict().into_iter().find(|it| code.as_str() == Some(it.code()));
    let verdicts: Option<Vec<Verdict>> = items(value).iter().map(verdict).collect();
    verdicts.filter(|verdicts| !verdicts.is_empty()).ok_or_else(|| {
        format!("{value} is not one of \"WA\", \"TLE\", \"MLE\", \"OLE\", \"RE\" and \"AC\", or a list of them")
    })
}

fn write_verdicts(verdicts: &[Verdict]) -> Value {
    one_or_list(verdicts.iter().map(|verdict| verdict.code().into()).collect())
}

fn read_rule(value: &Value) -> Result<Rule, String> {
    let Some(table) = value.as_table() else { return Ok(Rule::short(&read_verdicts(value)?)) };
    let mut rule = Rule::permitting(&any_verdict());
    for (key, value) in table {
        match key.as_str() {
            "permitted" => rule.permitted = read_verdicts(value)?,
            "required" => rule.required = read_verdicts(value)?,
            "cases" => {
                let globs = items(value).iter().map(|glob| Pattern::new(glob.as_str()?).ok());
                rule.cases = globs
                    .collect::<Option<_>>()
                    .ok_or(format!("{value} is not a glob, or a list of globs"))?;
            }
            _ => {
                return Err(format!(
                    "a rule has no key `{key}`, only `cases`, `permitted` and `required`"
                ));
            }
        }
    }
    if !table.contains_key("permitted") && !table.contains_key("required") {
        return Err("a rule needs `permitted` or `required`".into());
    }
    Ok(rule)
}

fn write_rule(rule: &Rule) -> Value {
    let mut table = Table::new();
    if !rule.cases.is_empty() {
        table.insert(
            "cases".into(),
            one_or_list(rule.cases.iter().map(|glob| glob.as_str().into()).collect()),
        );
    }
    if !rule.permits_anything() || rule.required.is_empty() {
        table.insert("permitted".into(), write_verdicts(&rule.permitted));
    }
    if !rule.required.is_empty() {
        table.insert("required".into(), write_verdicts(&rule.required));
    }
    table.into()
}

impl TryFrom<Value> for Expectation {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match items(&value) {
            [] => Err("list at least one verdict or rule".into()),
            rules if rules.iter().all(Value::is_table) => {
                rules.iter().map(read_rule).collect::<Result<_, _>>().map(Self)
            }
            _ => Ok(Self(vec![read_rule(&value)?])),
        }
    }
}

impl From<Expectation> for Value {
    fn from(Expectation(rules): Expectation) -> Self {
        match rules.iter().map(Rule::as_short).collect::<Vec<_>>()[..] {
            [Some(verdicts)] => write_verdicts(verdicts),
            _ => one_or_list(rules.iter().map(write_rule).collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn parse(text: &str) -> Result<Expectation, String> {
        Expectation::try_from(text.parse::<Value>().unwrap())
    }

    #[test]
    fn each_form_is_written_as_it_was_read() {
        for text in [
            r#""TLE""#,
            r#"["AC", "TLE"]"#,
            r#"{ permitted = ["AC", "WA", "TLE"], required = "TLE" }"#,
            r#"[{ cases = "sample", permitted = "AC" }, { required = ["WA", "RE"] }]"#,
        ] {
            assert_eq!(Value::from(parse(text).unwrap()).to_string(), text);
        }
        for text in ["[]", "{ cases = 'a' }", "{ require = 'WA' }", "['WA', { required = 'WA' }]"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_solution_that_fails_by_time_alone_is_right_but_slow() {
        for (text, is_so) in [
            ("'TLE'", true),
            ("['AC', 'TLE']", true),
            ("[{ cases = 'sample', permitted = 'AC' }, { permitted = ['AC', 'TLE'] }]", true),
            ("'AC'", false),
            ("['TLE', 'WA']", false),
            ("{ required = 'TLE' }", false),
        ] {
            assert_eq!(parse(text).unwrap().is_right_but_slow(), is_so, "{text}");
        }
    }

    #[test]
    fn a_rule_for_a_group_leaves_other_cases_alone() {
        let expectation =
            parse("{ cases = 'secret/*-hard', permitted = ['AC', 'TLE'], required = 'TLE' }")
                .unwrap();
        assert!(expectation.broken_by("secret/a-hard/1", WrongAnswer).is_some());
        assert!(expectation.broken_by("secret/easy/a-hard", WrongAnswer).is_none());
        assert!(expectation.broken_by("sample/1", Error).is_some());
        assert!(
            expectation.unmet(&[("secret/a-hard", Accepted), ("sample/1", TimeLimit)]).is_some()
        );
        assert!(expectation.unmet(&[("secret/a-hard", TimeLimit)]).is_none());
    }
}
