//! The rules that a submission gets from its folder, from submissions.yaml, and from DOMjudge's
//! `@EXPECTED_RESULTS@` comment.

use crate::yaml;
use gavel_workspace::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use gavel_workspace::{Rule, any_verdict, matches_path};
use glob::Pattern;
use std::collections::BTreeSet;
use yaml_rust2::Yaml;

/// The format has no verdicts for memory and output.
const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
/// Keys that say nothing of verdicts.
const DESCRIBING_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
const TIME_LIMIT_KEY: &str = "use_for_time_limit";
/// Each pair of braces multiplies the globs.
const MAX_EXPANSIONS: usize = 1000;

pub struct Rules<'a> {
    /// submissions.yaml.
    pub listed: &'a Yaml,
    pub is_legacy: bool,
    pub cases: &'a [String],
    /// What submissions.yaml asks and `[expect]` cannot say.
    pub lost: BTreeSet<String>,
}

impl<'a> Rules<'a> {
    fn entries_for(&self, submission: &str) -> Vec<(&'a str, &'a Yaml)> {
        let applies =
            |glob: &str| globs(glob).into_iter().flatten().any(|it| matches_path(&it, submission));
        yaml::entries(self.listed).filter(|(glob, _)| applies(glob)).collect()
    }

    pub fn language(&self, submission: &str) -> Option<String> {
        self.entries_for(submission).iter().find_map(|(_, entry)| yaml::text(&entry["language"]))
    }

    /// `comment` has the words of its `@EXPECTED_RESULTS@`. An error says why it cannot come.
    pub fn of(
        &mut self,
        submission: &str,
        comment: Option<Vec<String>>,
    ) -> Result<Vec<Rule>, &'static str> {
        let group = submission.split('/').next().unwrap_or_default();
        let mut rules = self.of_group(group);
        let has_default = !rules.is_empty();
        if let Some(words) = comment.filter(|_| !has_default) {
            let verdicts: Option<Vec<_>> = words.iter().map(|word| verdicts_of(word)).collect();
            let verdicts = verdicts
                .ok_or("their @EXPECTED_RESULTS@ allows a result that is no verdict of a case")?;
            rules.push(Rule::short(&verdicts.concat()));
        }
        for (glob, entry) in self.entries_for(submission) {
            // An entry with the very name of a folder replaces that folder's keys.
            if glob == group && has_default {
                rules[0] = self.with_keys(rules[0].clone(), glob, entry);
            } else {
                rules.push(self.with_keys(Rule::permitting(&any_verdict()), glob, entry));
            }
            rules.extend(for_time_limit(entry));
            rules.extend(self.of_cases(glob, entry));
        }
        if rules.is_empty() {
            return Err("the package expects nothing of them");
        }
        let mut kept: Vec<Rule> = Vec::new();
        for rule in rules.into_iter().filter(|it| !it.permits_anything() || !it.required.is_empty())
        {
            kept.extend((!kept.contains(&rule)).then_some(rule));
        }
        kept.extend(kept.is_empty().then(|| Rule::permitting(&any_verdict())));
        Ok(kept)
    }

    fn of_group(&self, group: &str) -> Vec<Rule> {
        let anything = Rule::permitting(&any_verdict());
        vec![match group {
            "accepted" => Rule::short(&[Accepted]),
            "wrong_answer" => Rule::short(&[WrongAnswer]),
            "time_limit_exceeded" if self.is_legacy => {
                Rule::permitting(&[Accepted, WrongAnswer, TimeLimit]).requiring(&[TimeLimit])
            }
            "time_limit_exceeded" => Rule::short(&[TimeLimit]),
            "run_time_error" if self.is_legacy => anything.requiring(&CRASHES),
            "run_time_error" => Rule::short(&CRASHES),
            "brute_force" => Rule::short(&[&[TimeLimit], &CRASHES[..]].concat()),
            "rejected" => Rule::short(&Verdict::CASE_FAILURES),
            "partially_accepted" => {
                // The samples give no points.
                let secret = Pattern::new("secret").ok().filter(|it| self.matches_a_case(it));
                let passes = Rule { cases: secret.into_iter().collect(), ..anything.clone() };
                return vec![
                    anything.requiring(&Verdict::CASE_FAILURES),
                    passes.requiring(&[Accepted]),
                ];
            }
            _ => return Vec::new(),
        }]
    }

    fn matches_a_case(&self, glob: &Pattern) -> bool {
        self.cases.iter().any(|case| matches_path(glob, case))
    }

    /// The rules under the keys of an entry that name cases.
    fn of_cases(&mut self, owner: &str, entry: &Yaml) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (key, inner) in yaml::entries(entry)
            .filter(|(key, inner)| inner.is_hash() && !DESCRIBING_KEYS.contains(key))
        {
            let place = format!("{owner}: {key}");
            let mut cases = globs(key).unwrap_or_default();
            cases.retain(|glob| self.matches_a_case(glob));
            if cases.is_empty() {
                self.lost.insert(format!("{place}, which matches no case"));
                continue;
            }
            let own = self.with_keys(Rule::permitting(&any_verdict()), &place, inner);
            let all = [own].into_iter().chain(for_time_limit(inner));
            rules.extend(all.map(|rule| Rule { cases: cases.clone(), ..rule }));
        }
        rules
    }

    fn with_keys(&mut self, mut rule: Rule, place: &str, entry: &Yaml) -> Rule {
        for (key, value) in yaml::entries(entry)
            .filter(|(key, value)| !value.is_hash() && !DESCRIBING_KEYS.contains(key))
        {
            let verdicts: Option<Vec<_>> =
                yaml::words(value).iter().map(|code| verdicts_of(code)).collect();
            match (key, verdicts.filter(|it| !it.is_empty())) {
                ("permitted", Some(verdicts)) => rule.permitted = verdicts.concat(),
                ("required", Some(verdicts)) => rule.required = verdicts.concat(),
                _ if key == TIME_LIMIT_KEY => {}
                _ => _ = self.lost.insert(format!("{place}: {key}")),
            }
        }
        rule
    }
}

/// The format defines these two as rules on verdicts.
fn for_time_limit(entry: &Yaml) -> Option<Rule> {
    match entry[TIME_LIMIT_KEY].as_str()? {
        "lower" => Some(Rule::permitting(&[&[Accepted, WrongAnswer], &CRASHES[..]].concat())),
        "upper" => Some(Rule::permitting(&any_verdict()).requiring(&[TimeLimit])),
        _ => None,
    }
}

/// In the words of the format, of DOMjudge, or of BAPCtools.
fn verdicts_of(word: &str) -> Option<Vec<Verdict>> {
    Some(match word.replace('_', "-").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => vec![Accepted],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => vec![WrongAnswer],
        "TLE" | "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => vec![TimeLimit],
        "RTE" | "RUN-TIME-ERROR" | "RUNTIME-ERROR" | "RUN-ERROR" => CRASHES.into(),
        "OUTPUT-LIMIT" => vec![OutputLimit],
        "MEMORY-LIMIT" => vec![MemoryLimit],
        _ => return None,
    })
}

pub fn expected_results(source: &str) -> Option<Vec<String>> {
    let source = source.to_uppercase();
    let line = source.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
    Some(
        line.trim_end()
            .trim_end_matches("*/")
            .split(',')
            .map(|word| word.trim().to_owned())
            .collect(),
    )
}

/// With the braces expanded. `None` if that gives too many, or one that is no glob.
pub fn globs(text: &str) -> Option<Vec<Pattern>> {
    let mut pending = vec![text.trim_end_matches('/').to_owned()];
    let mut done = Vec::new();
    while let Some(text) = pending.pop() {
        let innermost = text.find('}').and_then(|end| Some((text[..end].rfind('{')?, end)));
        match innermost {
            Some((start, end)) => {
                let with = |part: &str| [&text[..start], part.trim(), &text[end + 1..]].concat();
                pending.extend(text[start + 1..end].rsplit(',').map(with));
            }
            None => done.push(Pattern::new(&text).ok()?),
        }
        if done.len() + pending.len() > MAX_EXPANSIONS {
            return None;
        }
    }
    Some(done)
}

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_workspace::Expectation;

    #[test]
    fn a_folders_name_replaces_its_rule_and_other_globs_add_theirs() {
        let text = "time_limit_exceeded: {permitted: [AC, WA, TLE]}\n\
            '*/{a,b}.py': {sample: {permitted: [AC]}, secret/none: {required: [WA]}, score: 3}";
        let listed = yaml::parse("s".as_ref(), text).unwrap();
        let cases = ["sample/1".to_owned()];
        let mut rules =
            Rules { listed: &listed, is_legacy: false, cases: &cases, lost: BTreeSet::new() };
        let mut written = |submission, source| {
            let found = rules.of(submission, expected_results(source));
            found.map(|rules| toml::Value::from(Expectation(rules)).to_string()).ok()
        };
        let both = r#"[{ permitted = ["AC", "WA", "TLE"], required = "TLE" }, { cases = "sample", permitted = "AC" }]"#;
        assert_eq!(written("time_limit_exceeded/b.py", "").unwrap(), both);
        let comment = "/* @EXPECTED_RESULTS@: correct, TIMELIMIT */";
        assert_eq!(written("mixed/c.c", comment).unwrap(), r#"["AC", "TLE"]"#);
        assert_eq!(written("mixed/c.c", ""), None);
        assert_eq!(
            Vec::from_iter(rules.lost),
            ["*/{a,b}.py: score", "*/{a,b}.py: secret/none, which matches no case"]
        );
    }
}
