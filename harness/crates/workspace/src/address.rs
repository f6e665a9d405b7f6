//! A problem's URL, taken apart.

/// Whether two addresses lead to one problem.
pub fn same_page(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(Address::parse);
    left.judge_id().unwrap_or(left.key()) == right.judge_id().unwrap_or(right.key())
}

/// What [`Address::judge_id`] puts before the judge's own name for a problem.
const ID_PREFIXES: [&str; 12] =
    ["", "cf", "sgu", "hdu", "kattis-", "boj", "cses", "usaco", "poj", "luogu-", "yuki", "yosupo-"];

/// Whether `typed` is how the judge names the problem with this id, as `1928B` does `cf1928b`.
pub(crate) fn is_judges_name(typed: &str, id: &str) -> bool {
    let typed = typed.to_lowercase().replace('_', "-");
    id.strip_suffix(&typed).is_some_and(|prefix| ID_PREFIXES.contains(&prefix))
}

pub struct Address<'a> {
    pub host: String,
    /// With the fragment, in which some judges put the problem.
    pub path: Vec<&'a str>,
    pub query: Vec<&'a str>,
}

impl<'a> Address<'a> {
    pub fn parse(url: &'a str) -> Self {
        let rest = url.trim().split_once("://").map_or(url, |(_, rest)| rest);
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut parts = rest.split('/').chain(fragment.split('/')).filter(|part| !part.is_empty());
        let host = parts.next().unwrap_or_default().to_lowercase();
        let telling = |pair: &&str| {
            !pair.is_empty() && !pair.starts_with("locale=") && !pair.starts_with("lang=")
        };
        Self {
            host: host.trim_start_matches("www.").to_owned(),
            path: parts.collect(),
            query: query.split('&').filter(telling).collect(),
        }
    }

    pub fn key(&self) -> String {
        format!("{}/{}?{}", self.host, self.path.join("/"), self.query.join("&"))
    }

    /// `njupt` for acm.njupt.edu.cn.
    pub fn site(&self) -> &str {
        let mut labels = self.host.rsplit('.').skip(1);
        labels
            .find(|label| !["com", "edu", "org", "net", "ac", "co"].contains(label))
            .unwrap_or("p")
    }

    /// The judge in one word, as a template's folder is named. Virtual Judge passes a solution on.
    pub fn judge_key(&self) -> String {
        let key = match (self.site(), self.path.as_slice()) {
            ("vjudge", ["problem", problem, ..]) => problem.split('-').next().unwrap_or_default(),
            (site, _) => site,
        };
        match key.to_lowercase().as_str() {
            "codeforc" | "gym" => "codeforces".into(),
            key => key.into(),
        }
    }

    /// Whether it is at this host or at one of its subdomains.
    pub fn is_at(&self, host: &str) -> bool {
        let own = self.host.split(':').next().unwrap_or_default();
        format!(".{own}").ends_with(&format!(".{}", host.to_lowercase()))
    }

    /// The same for all problems of one contest. It ends with the contest's id.
    pub fn contest(&self) -> Option<String> {
        let (id, kind) = match self.path.as_slice() {
            ["problemset", "problem", id, ..] => (*id, "contest"),
            [
                ..,
                kind @ ("contest" | "contests" | "gym"),
                id,
                "problem" | "problems" | "tasks",
                _,
            ] => (*id, *kind),
            [.., "hacker-cup", year, round, "problems", _] => (*round, *year),
            _ => (self.parameter("cid")?, "contest"),
        };
        Some(format!("{}/{kind}/{id}", self.site()))
    }

    /// Whether it is the page of a whole contest, or its list of problems.
    pub fn is_contest(&self) -> bool {
        matches!(
            self.path.as_slice(),
            [.., "contest" | "contests" | "gym", _]
                | [
                    ..,
                    "contest" | "contests" | "gym",
                    _,
                    "problems" | "tasks" | "tasks_print" | "standings"
                ]
        ) && self.query.is_empty()
    }

    fn parameter(&self, key: &str) -> Option<&str> {
        self.query.iter().find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn judge_id(&self) -> Option<String> {
        let id = match (self.site(), self.path.as_slice()) {
            ("atcoder", [.., "tasks", task] | [_, _, "tasks", task, ..]) => task.to_string(),
            ("codeforces" | "codeforc", path) => match path {
                [_, "acmsguru", "problem", _, number, ..] => format!("sgu{number}"),
                [.., "contest" | "gym", contest, "problem", index]
                | ["problemset", "problem" | "gymProblem", contest, index, ..] => {
                    codeforces_id(contest, index)
                }
                _ => return None,
            },
            ("hdu", _) => match (self.parameter("cid"), self.parameter("pid")?) {
                (Some(contest), problem) => format!("hdu-c{contest}-{problem}"),
                (None, problem) => format!("hdu{problem}"),
            },
            ("vjudge", ["problem", problem, ..]) => match problem.split_once('-')? {
                ("CodeForces" | "Gym", number) => format!("cf{number}"),
                ("AtCoder", task) => task.to_owned(),
                ("Kattis", name) => format!("kattis-{name}"),
                (judge, number) => format!("{judge}{number}"),
            },
            ("vjudge", ["contest", contest, "problem", index]) => format!("vj{contest}-{index}"),
            ("kattis", [.., "problems", name]) => format!("kattis-{name}"),
            ("acmicpc", ["problem", number]) => format!("boj{number}"),
            ("cses", ["problemset", "task", number]) => format!("cses{number}"),
            ("usaco", _) => format!("usaco{}", self.parameter("cpid")?),
            ("poj", ["problem"]) => format!("poj{}", self.parameter("id")?),
            ("luogu", ["problem", number]) => format!("luogu-{number}"),
            ("yukicoder", ["problems", "no", number]) => format!("yuki{number}"),
            ("yosupo", ["problem", name]) => format!("yosupo-{name}"),
            _ => return None,
        };
        Some(id.to_lowercase().replace('_', "-"))
    }
}

/// A few contests number their problems, and 92 with 101 must differ from 921 with 01.
fn codeforces_id(contest: &str, index: &str) -> String {
    let joint = if index.starts_with(|first: char| first.is_ascii_digit()) { "-" } else { "" };
    format!("cf{contest}{joint}{index}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judges_name_is_the_whole_id_without_the_judge() {
        for (typed, url, is_so) in [
            ("1928B", "codeforces.com/contest/1928/problem/B", true),
            ("CF1928b", "codeforces.com/problemset/problem/1928/B", true),
            ("928B", "codeforces.com/contest/1928/problem/B", false),
            ("ABC396_C", "atcoder.jp/contests/abc396/tasks/abc396_c", true),
            ("396_c", "atcoder.jp/contests/abc396/tasks/abc396_c", false),
            ("1068", "cses.fi/problemset/task/1068", true),
            ("hello", "open.kattis.com/problems/hello", true),
            ("", "open.kattis.com/problems/hello", false),
        ] {
            let id = Address::parse(url).judge_id().unwrap();
            assert_eq!(is_judges_name(typed, &id), is_so, "{typed}");
        }
    }

    #[test]
    fn a_contest_is_told_from_its_problems() {
        for (url, is_contest) in [
            ("codeforces.com/contest/1929", true),
            ("codeforces.com/gym/104000/problems?locale=en", true),
            ("atcoder.jp/contests/abc396/tasks/", true),
            ("atcoder.jp/contests/abc396/tasks/abc396_c", false),
            ("vjudge.net/contest/5#problem/A", false),
            ("judge.example/contest/problem.php?pid=1", false),
        ] {
            assert_eq!(Address::parse(url).is_contest(), is_contest, "{url}");
        }
    }
}
