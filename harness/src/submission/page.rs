//! Where each judge takes a solution.

use gavel_workspace::Address;

/// The page on which the problem is submitted. Library Checker, and any judge that is not known
/// here, has its form on the problem's own page.
pub fn submit_page(url: &str) -> String {
    let url = url.trim();
    let address = Address::parse(url);
    let Some((scheme, _)) = url.split_once("://") else { return url.to_owned() };
    let path = match (address.site(), address.path.as_slice()) {
        ("atcoder", ["contests", contest, "tasks", task, ..]) => {
            format!("contests/{contest}/submit?taskScreenName={task}")
        }
        ("codeforces" | "codeforc", ["problemset", "problem", contest, index, ..]) => {
            format!("problemset/submit?submittedProblemCode={contest}{index}")
        }
        ("codeforces" | "codeforc", ["problemset", "gymProblem", contest, index, ..]) => {
            format!("gym/{contest}/submit?submittedProblemIndex={index}")
        }
        (
            "codeforces" | "codeforc",
            [group @ .., kind @ ("contest" | "gym"), contest, "problem", index],
        ) => {
            let contest = [group, &[kind, contest]].concat().join("/");
            format!("{contest}/submit?submittedProblemIndex={index}")
        }
        ("kattis", path @ [.., "problems", _])
        | ("yukicoder", path @ (["problems", "no", _] | ["problems", _])) => {
            format!("{}/submit", path.join("/"))
        }
        ("cses", [course, "task", task]) => format!("{course}/submit/{task}/"),
        _ => return url.to_owned(),
    };
    format!("{scheme}://{}/{path}", address.host)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_judge_has_its_page_for_submitting() {
        for (problem, page) in [
            (
                "atcoder.jp/contests/abc042/tasks/arc058_a?lang=en",
                "atcoder.jp/contests/abc042/submit?taskScreenName=arc058_a",
            ),
            (
                "codeforces.com/contest/1930/problem/E2",
                "codeforces.com/contest/1930/submit?submittedProblemIndex=E2",
            ),
            (
                "codeforces.com/group/x/contest/5/problem/A",
                "codeforces.com/group/x/contest/5/submit?submittedProblemIndex=A",
            ),
            (
                "codeforces.com/gym/104000/problem/B",
                "codeforces.com/gym/104000/submit?submittedProblemIndex=B",
            ),
            (
                "codeforces.com/problemset/problem/4/A",
                "codeforces.com/problemset/submit?submittedProblemCode=4A",
            ),
            (
                "open.kattis.com/contests/c/problems/hello",
                "open.kattis.com/contests/c/problems/hello/submit",
            ),
            ("cses.fi/problemset/task/1068", "cses.fi/problemset/submit/1068/"),
            ("yukicoder.me/problems/no/9", "yukicoder.me/problems/no/9/submit"),
            ("judge.yosupo.jp/problem/aplusb", "judge.yosupo.jp/problem/aplusb"),
        ] {
            assert_eq!(
                super::submit_page(&format!("https://{problem}")),
                format!("https://{page}")
            );
        }
    }
}
