//! `--junit`: a suite for each problem and a test for each case.

use super::{plain_evidence, plain_message};
use crate::grade::outcome::Standing;
use crate::results::{CaseResult, ProblemResult, SolutionResult};
use gavel_os::Usage;
use gavel_text::{escape, escape_lines};
use gavel_workspace::Verdict;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::io;

type Xml = Writer<Vec<u8>>;

/// The tests that are not cases of the problem's lead solution.
fn other_tests(report: &ProblemResult) -> Vec<CaseResult> {
    let test = |name: &str, verdict: Verdict, message: String| {
        CaseResult::new(name, verdict, Usage::default(), Some(message))
    };
    if report.further.is_some() {
        let solution_test = |solution: &SolutionResult| {
            let verdict = match solution.standing {
                Standing::AsExpected | Standing::Excused => Verdict::Accepted,
                Standing::Unfinished => Verdict::Skipped,
                // A solution that should have failed has no failure to name.
                Standing::Unexpected if !solution.verdict.is_failure() => Verdict::WrongAnswer,
                Standing::Unexpected => {
                    solution.surprise().map_or(solution.verdict, |case| case.verdict)
                }
            };
            test(
                &solution.name,
                verdict,
                solution.message.clone().unwrap_or_else(|| super::table::remark(solution)),
            )
        };
        return report.solutions().map(solution_test).collect();
    }
    // What befell a problem as a whole becomes a test too, or readers of the file would miss it.
    let lead = &report.lead;
    let unfinished = (lead.skipped > 0)
        .then(|| test(&report.name, Verdict::Skipped, format!("{} not run", lead.skipped)));
    Vec::from_iter(
        lead.message
            .clone()
            .map(|message| test(&report.name, lead.verdict, message))
            .or(unfinished),
    )
}

pub fn document(reports: &[ProblemResult]) -> io::Result<Vec<u8>> {
    let others: Vec<Vec<CaseResult>> = reports.iter().map(other_tests).collect();
    let tests: Vec<Vec<&CaseResult>> = reports
        .iter()
        .zip(&others)
        .map(|(report, others)| {
            report.lead.cases.iter().filter(|_| report.further.is_none()).chain(others).collect()
        })
        .collect();
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(&mut xml, "testsuites", "gavel", &tests.concat(), |xml| {
        reports.iter().zip(&tests).try_for_each(|(report, tests)| {
            group(xml, "testsuite", &report.name, tests, |xml| {
                tests.iter().try_for_each(|case| test(xml, &report.name, case))
            })
        })
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn element_for(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => None,
        Verdict::Unchecked | Verdict::Skipped => Some("skipped"),
        Verdict::Error => Some("error"),
        _ => Some("failure"),
    }
}

fn group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    tests: &[&CaseResult],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let having = |element: &str| {
        tests.iter().filter(|case| element_for(case.verdict) == Some(element)).count().to_string()
    };
    let seconds: f64 = tests.iter().fold(0.0, |sum, case| sum + case.usage.wall.as_secs_f64());
    let attributes = [
        ("name", escape(name)),
        ("tests", tests.len().to_string()),
        ("failures", having("failure")),
        ("errors", having("error")),
        ("skipped", having("skipped")),
        ("time", format!("{seconds:.3}")),
    ];
    // Jenkins's schema has no `skipped` at the root.
    let attributes = attributes
        .iter()
        .filter(|(key, _)| *key != "skipped" || tag != "testsuites")
        .map(|(key, value)| (*key, value.as_str()));
    xml.create_element(tag).with_attributes(attributes).write_inner_content(content).map(drop)
}

/// Escaping for the terminal also removes every character that XML forbids.
fn test(xml: &mut Xml, problem: &str, case: &CaseResult) -> io::Result<()> {
    let name = escape(&case.name);
    let problem = escape(problem);
    let time = format!("{:.3}", case.usage.wall.as_secs_f64());
    let element = xml.create_element("testcase").with_attributes([
        ("name", &*name),
        ("classname", &problem),
        ("time", &time),
    ]);
    let Some(tag) = element_for(case.verdict) else {
        return element.write_empty().map(drop);
    };
    let message = plain_message(case).unwrap_or(case.verdict.code().into());
    let body = escape_lines(&format!("{message}\n{}", plain_evidence(case).unwrap_or_default()));
    let attributes =
        [("type", case.verdict.code()), ("message", message.lines().next().unwrap_or_default())];
    let content = |xml: &mut Xml| {
        xml.create_element(tag)
            .with_attributes(attributes)
            .write_text_content(BytesText::new(&body))
            .map(drop)
    };
    element.write_inner_content(content).map(drop)
}
