//! What the Competitive Companion browser extension sends for one problem.

use super::naming::Identity;
use super::package::Package;
use anyhow::Result;
use gavel_text::units::MIB;
use gavel_workspace::Address;
use gavel_workspace::cases::{Case, Data};
use serde::Deserialize;

/// No judge allows this many megabytes. One of HDU's pages sends kilobytes.
const KILOBYTES_FROM: f64 = 32_000.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    pub name: String,
    url: Option<String>,
    pub interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

/// The problems of a contest arrive one by one, and share this.
#[derive(Clone, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl Payload {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        // On one of its ports the extension puts this word first.
        Ok(serde_json::from_str(text.strip_prefix("json").unwrap_or(text))?)
    }

    pub fn into_package(self) -> Package {
        let url = self.url.filter(|url| !url.is_empty()).map(|url| own_page(url, &self.name));
        let identity = Identity::of_page(url.as_deref().unwrap_or_default(), &self.name);
        let mut package = Package { identity, ..Package::default() };
        let in_kilobytes = package.identity.name.starts_with("hdu")
            && self.memory_limit.is_some_and(|limit| limit >= KILOBYTES_FROM);
        if in_kilobytes {
            package.note("the memory limit was read as kilobytes; check it against the statement");
        }
        let unit = if in_kilobytes { 1024.0 } else { MIB as f64 };
        package.set_time_limit(self.time_limit);
        package.set_memory_limit(self.memory_limit.map(|limit| limit * unit));
        (package.settings.title, package.settings.url) = (Some(self.name), url);
        if self.interactive == Some(true) {
            package.settings.interactive = true;
            add_transcripts(&mut package, self.tests);
            return package;
        }
        let [input, mut output] = [self.input, self.output].map(Option::unwrap_or_default);
        // Meta's Hacker Cup gives out an input file, and takes the output file of a run at home.
        if input.r#type == "regex" {
            package.note("the solution uses standard input and output; `run --input FILE --output FILE` makes the file to upload");
            output = Stream::default();
        }
        let [input, output] = [&input, &output].map(|stream| {
            stream.file_name.as_deref().filter(|_| stream.r#type == "file").unwrap_or("")
        });
        package.set_named_files(input, output);
        if self.tests.is_empty() {
            package.note("the page has no samples");
        }
        package.cases.extend(self.tests.into_iter().zip(1..).map(|(sample, number)| {
            Case::new(
                format!("sample-{number}"),
                Data::Bytes(sample.input.into()),
                Some(Data::Bytes(sample.output.into())),
            )
        }));
        package
    }
}

/// Codeforces can show a whole contest on one page. A problem's letter is then only in its title.
fn own_page(url: String, title: &str) -> String {
    let address = Address::parse(&url);
    let index = title.split_once('.').map(|(index, _)| index);
    let is_index =
        |it: &&str| (1..=3).contains(&it.len()) && it.chars().all(|it| it.is_ascii_alphanumeric());
    match (address.path.as_slice(), index.filter(is_index), url.rsplit_once("/problems")) {
        ([.., "contest" | "gym", _, "problems"], Some(index), Some((contest, _)))
            if address.judge_key() == "codeforces" =>
        {
            format!("{contest}/problem/{index}")
        }
        _ => url,
    }
}

fn add_transcripts(package: &mut Package, samples: Vec<Sample>) {
    if !samples.is_empty() {
        package.note("the sample of an interactive problem cannot be used as a test case; it is kept as transcript-N.txt");
    }
    for (Sample { input, output }, number) in samples.into_iter().zip(1..) {
        let transcript = format!("The judge says:\n{input}\nThe solution says:\n{output}");
        package.support.push((format!("transcript-{number}.txt"), Data::Bytes(transcript.into())));
    }
}
