//! What an imported problem is called, and how it is recognised when it comes again.

use crate::files;
use crate::scaffold::names::slug;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Folder names that say nothing about the problem.
pub const GENERIC_FOLDERS: &[&str] = &["test", "tests", "testcases", "testdata", "data", "cases"];

#[derive(Default)]
pub struct Identity {
    /// The name to take if it is free. It may need mending to be valid.
    pub name: String,
    /// Stored as `import-id`.
    pub id: String,
    pub basis: Basis,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Basis {
    /// The name and the id are the judge's own for this problem.
    Judge,
    /// The id is this page's alone, but another problem may want the same name.
    Page,
    /// Other problems may have the same id, so only the cases can tell.
    #[default]
    Folder,
}

impl Identity {
    pub fn of_page(url: &str, title: &str) -> Self {
        let address = Address::parse(url);
        if let Some(id) = address.judge_id() {
            return Self { name: slug(&id), id, basis: Basis::Judge };
        }
        // Some judges show a whole contest on one page, so the title counts too.
        let id = format!("{:016x}", xxh3_64(format!("{}\n{title}", address.key()).as_bytes()));
        let words = slug(title);
        let telling = words.len() > 3 || (title.is_ascii() && !words.is_empty());
        let name = match address.path.last().map(|last| slug(last)) {
            _ if telling => words,
            Some(last) if !last.is_empty() && address.query.is_empty() => {
                slug(&format!("{} {last}", address.site()))
            }
            _ => slug(&format!("{} {}", address.site(), &id[..6])),
        };
        Self { name, id, basis: Basis::Page }
    }

    /// `abc096/A` and `sum/test` are named with the help of their parent.
    pub fn of_folder(path: &Path) -> Self {
        let [own, parent] = [path, files::parent(path)].map(files::name);
        let name = match slug(&own) {
            words if GENERIC_FOLDERS.contains(&words.as_str()) => slug(&parent),
            words if words.len() == 1 => slug(&format!("{parent} {words}")),
            words => words,
        };
        Self::of_package(if name.is_empty() { &own } else { &name })
    }

    pub fn of_package(name: &str) -> Self {
        let hashed = || format!("p-{:06x}", xxh3_64(name.as_bytes()) >> 40);
        let name = Some(slug(name)).filter(|words| !words.is_empty()).unwrap_or_else(hashed);
        Self { id: format!("folder-{name}"), name, basis: Basis::Folder }
    }
}

/// Whether two addresses lead to one problem.
pub fn same_page(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(Address::parse);
    left.judge_id().unwrap_or(left.key()) == right.judge_id().unwrap_or(right.key())
}

struct Address<'a> {
    host: String,
    /// With the fragment, in which some judges put the problem.
    path: Vec<&'a str>,
    query: Vec<&'a str>,
}

impl<'a> Address<'a> {
    fn parse(url: &'a str) -> Self {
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

    fn key(&self) -> String {
        format!("{}/{}?{}", self.host, self.path.join("/"), self.query.join("&"))
    }

    /// `njupt` for acm.njupt.edu.cn.
    fn site(&self) -> &str {
        let mut labels = self.host.rsplit('.').skip(1);
        labels.find(|label| !["com", "edu", "org", "ac", "co"].contains(label)).unwrap_or("p")
    }

    fn parameter(&self, key: &str) -> Option<&str> {
        self.query.iter().find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }

    fn judge_id(&self) -> Option<String> {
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
