//! Importing folders and zips. The scaffolded solution sums a counted list.

use crate::sandbox::Sandbox;
use std::io::Write;
use zip::write::SimpleFileOptions;

const INPUT: &str = "2\n1 2\n";

fn zip(sandbox: &Sandbox, path: &str, files: &[(&str, &str)], links: &[(&str, &str)]) {
    let mut archive = zip::ZipWriter::new(std::fs::File::create(sandbox.path(path)).unwrap());
    for (name, text) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    for (name, target) in links {
        archive.add_symlink(*name, *target, SimpleFileOptions::default()).unwrap();
    }
    archive.finish().unwrap();
}

#[track_caller]
pub fn assert_settings(sandbox: &Sandbox, name: &str, expected: &str) {
    let mut settings: toml::Table =
        sandbox.read(&format!("cases/{name}/problem.toml")).parse().unwrap();
    settings.retain(|key, _| !["import-id", "imported-from", "other-names"].contains(&key));
    assert_eq!(settings, expected.parse().unwrap());
}

#[test]
fn loose_files_pair_up_in_every_layout() {
    let sandbox = Sandbox::new();
    for (dir, input, answer, name, case) in [
        ("flat", "1.in", "1.out", "flat", "1"),
        ("tool", "test/sample-1.in", "test/sample-1.out", "tool", "sample-1"),
        ("old", "I.1", "O.1", "old", "1"),
        ("abc001/A", "in/01.txt", "out/01.txt", "abc001-a", "01"),
        ("bare", "in/x", "out/x", "bare", "x"),
        ("beside", "01.txt", "out/01.txt", "beside", "01"),
    ] {
        sandbox.write_all(
            &format!("from/{dir}"),
            &[(input, INPUT), (answer, "3\n"), ("list.txt", "")],
        );
        let run = sandbox.run(&["import", &format!("from/{dir}")]).exits(0);
        run.says_on_stderr("not imported: list.txt").says_on_stderr("no time limit");
        assert_eq!(sandbox.read(&format!("cases/{name}/{case}.in")), INPUT);
        assert_eq!(sandbox.read(&format!("cases/{name}/{case}.out")), "3\n");
    }
    sandbox.write_all("from/flat", &[("2.in", "0"), ("3.out", "0")]);
    let again =
        sandbox.run(&["import", "from/flat"]).exits(0).says("flat exists already; added 1 case");
    again.says_on_stderr("no input: 3.out").says_on_stderr("without an answer: 2");
    sandbox.write_all("elsewhere/flat", &[("1.in", "other"), ("1.out", "other")]);
    sandbox.run(&["import", "elsewhere/flat"]).exits(0).says("created flat-2");
    sandbox.write_all("ahc001/tools/in", &[("0000.txt", "1"), ("0001.txt", "2")]);
    sandbox.run(&["import", "ahc001/tools/in"]).exits(0).says("created ahc001: 2 cases");
    sandbox.run(&["import", "from"]).exits(2).says_on_stderr("several problems");
    sandbox.run(&["import", "crates/kit"]).exits(2).says_on_stderr("has no cases");
}

pub fn polygon(assets: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
        <problem short-name="add-up"><names><name language="russian" value="Сумма"/><name language="english" value="A &amp; B"/></names>
        <judging input-file="" output-file=""><testset name="tests">
        <time-limit>3000</time-limit><memory-limit>134217728</memory-limit><test-count>2</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test sample="true"/><test method="generated"/></tests></testset></judging>
        <assets>{assets}</assets></problem>"#
    )
}

/// A C++ checker that accepts a 3, whatever the answer is.
const WANTS_THREE: &str = "#include <cstdio>\n#include \"testlib.h\"
    int main(int, char** argv) { int n = 0; fscanf(fopen(argv[2], \"r\"), \"%d\", &n); return n != WANTED; }";

#[test]
fn polygon_packages_bring_limits_and_checkers() {
    let sandbox = Sandbox::new();
    let stock =
        polygon(r#"<checker name="std::rcmp6.cpp"><source path="files/check.cpp"/></checker>"#);
    let files =
        [("tests/01", INPUT), ("tests/01.a", "3.0000001"), ("files/check.cpp", WANTS_THREE)];
    sandbox.write_all("pack", &files);
    sandbox.write_all(
        "pack",
        &[
            ("problem.xml", &stock),
            ("files/testlib.h", "#define WANTED 3"),
            ("solutions/a.cpp", ""),
        ],
    );
    sandbox
        .run(&["import", "pack"])
        .exits(0)
        .says_on_stderr("missing, and a full package has them: 02")
        .says_on_stderr("solutions/");
    let limits = "title = 'A & B'\ntime-limit = '3s'\nmemory-limit = '128MiB'";
    assert_settings(&sandbox, "add-up", &format!("{limits}\ncompare = 'tokens'\ntolerance = 1e-6"));

    sandbox
        .write_all("pack", &[("tests/01.a", "anything"), ("tests/02", "1 4"), ("tests/02.a", "4")]);
    sandbox.edit("pack/problem.xml", "std::rcmp6.cpp", "");
    sandbox.run(&["import", "pack", "--name", "own"]).exits(0);
    sandbox.judge("own").has("01", "AC", "").has("02", "WA", "checker");

    sandbox.write(
        "pack/problem.xml",
        polygon(r#"<interactor><source path="../Cargo.toml"/></interactor>"#),
    );
    sandbox
        .run(&["import", "pack", "--name", "talk"])
        .exits(0)
        .says_on_stderr("the interactor is not in the package");
    assert_settings(&sandbox, "talk", &format!("{limits}\ninteractive = true"));
    sandbox.write("pack/problem.xml", "<problem>\n<judging></problem>");
    sandbox.run(&["import", "pack"]).exits(2).says_on_stderr("problem.xml:2");
}

#[test]
fn library_checker_folders_find_the_shared_header() {
    let sandbox = Sandbox::new();
    let info = "title = 'Sum'\ntimelimit = 2.5\n[[tests]]\nname = 'example.in'\nnumber = 1";
    let files = [("info.toml", info), ("checker.cpp", WANTS_THREE), ("gen/example_00.in", INPUT)];
    sandbox.write_all("repo/sample/many_sums", &files);
    sandbox.write("repo/common/testlib.h", "#define WANTED 3");
    sandbox.run(&["import", "repo/sample/many_sums"]).exits(2).says_on_stderr("generate.py");
    sandbox.write_all(
        "repo/sample/many_sums",
        &[("in/example_00.in", INPUT), ("out/example_00.out", "?")],
    );
    sandbox
        .run(&["import", "repo/sample/many_sums"])
        .exits(0)
        .says("many-sums: Sum, 1 case, 2500ms, 1GiB");
    sandbox.judge("many-sums").has("example_00", "AC", "");
}

#[test]
#[cfg(unix)]
fn kattis_packages_bring_their_rules() {
    let sandbox = Sandbox::new();
    sandbox.write_all(
        "pack/data",
        &[("sample/1.in", INPUT), ("sample/1.ans", "3"), ("invalid_input/x.in", "")],
    );
    sandbox.write_all("pack/data", &[("secret/g/2.in", "1 4"), ("secret/g/2.ans", "4")]);
    sandbox.write("pack/.timelimit", "4\r\n");
    let current = "problem_format_version: 2025-09\nname: {sv: Summa, en: Sum}\nlimits: {time_limit: 0.5, memory: 512, output: 4}";
    let legacy_limits = "time-limit = '4s'\nmemory-limit = '2GiB'\noutput-limit = '8MiB'";
    for (name, yaml, group, settings) in [
        ("plain", "name: Sum", "", format!("title = 'Sum'\n{legacy_limits}\ncompare = 'tokens'\nignore-case = true")),
        (
            "flags",
            "validator_flags: case_sensitive float_absolute_tolerance 1e-4",
            "",
            format!("{legacy_limits}\ncompare = 'tokens'\ntolerance = {{ absolute = 1e-4 }}"),
        ),
        (
            "current",
            current,
            "output_validator_args: [space_change_sensitive]",
            "title = 'Sum'\ntime-limit = '500ms'\nmemory-limit = '512MiB'\noutput-limit = '4MiB'\ncompare = 'exact'\nignore-case = true".into(),
        ),
    ] {
        sandbox.write_all("pack", &[("problem.yaml", yaml), ("data/secret/test_group.yaml", group)]);
        sandbox.run(&["import", "pack", "--name", name]).exits(0).says("2 cases").says_on_stderr("data/invalid_input/");
        assert_settings(&sandbox, name, &settings);
    }

    sandbox.write("pack/data/secret/test_group.yaml", "");
    sandbox.write("pack/problem.yaml", "validation: custom\nvalidator_flags: '3'");
    sandbox.write(
        "pack/output_validators/v/run",
        "#!/bin/sh\n[ \"$(cat)\" = \"$4\" ] && exit 42; exit 43",
    );
    sandbox.run(&["import", "pack", "--name", "custom"]).exits(0);
    sandbox.judge("custom").has("sample/1", "AC", "").has("secret/g/2", "WA", "");

    sandbox.write(
        "pack/problem.yaml",
        "problem_format_version: 2025-09\ntype: [interactive, scoring]",
    );
    sandbox.write("pack/output_validator/play.sh", "echo 1 5; read sum; exit $((37 + sum))");
    sandbox
        .run(&["import", "pack", "--name", "talk"])
        .exits(0)
        .says_on_stderr("scores were left out");
    sandbox.judge("talk").has("sample/1", "AC", "");

    let doublings: String =
        (1..9).map(|it| format!("k{it}: &a{it} [*a{0}, *a{0}]\n", it - 1)).collect();
    let aliases = format!("k0: &a0 [{}]\n{doublings}", "1,".repeat(30_000));
    for (yaml, cause) in
        [("name: [", "problem.yaml:"), (&"- ".repeat(9999), "limit"), (&aliases, "limit")]
    {
        sandbox.write("pack/problem.yaml", yaml);
        sandbox.run(&["import", "pack"]).exits(2).says_on_stderr(cause);
    }
}

#[test]
fn a_zip_stays_in_its_folder_and_its_size() {
    let sandbox = Sandbox::new();
    let files = [
        ("hello/problem.yaml", ""),
        ("hello/data/sample/1.in", INPUT),
        ("hello/data/sample/1.ans", "3"),
    ];
    zip(&sandbox, "good.zip", &files, &[("hello/data/secret/same", "../sample")]);
    sandbox.run(&["import", "good.zip"]).exits(0).says("created hello: 2 cases");
    assert_eq!(sandbox.read("cases/hello/secret/same/1.in"), INPUT);

    zip(&sandbox, "up.zip", &[("1.in", ""), ("../escaped.in", "")], &[]);
    zip(&sandbox, "link.zip", &[("1.in", "")], &[("2.in", "../../Cargo.toml")]);
    let copies: Vec<String> = (0..1100).map(|number| format!("copy{number}.in")).collect();
    let links: Vec<_> = copies.iter().map(|name| (name.as_str(), "1.in")).collect();
    zip(&sandbox, "huge.zip", &[("1.in", &"0".repeat(1 << 20))], &links);
    sandbox.write("text.zip", "not a zip");
    for (file, cause) in
        [("up", "outside"), ("link", "outside"), ("huge", "1 GiB"), ("text", "text.zip")]
    {
        sandbox.run(&["import", &format!("{file}.zip")]).exits(2).says_on_stderr(cause);
    }
    assert_eq!(
        (sandbox.list("cases").len(), sandbox.temp_dir().read_dir().unwrap().count()),
        (1, 0)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn names_are_mended_so_that_every_system_can_hold_them() {
    let sandbox = Sandbox::new();
    let names = ["aux.in", "a:b?.in", "Big.in", "big.in"];
    names.iter().for_each(|name| sandbox.write(&format!("odd/{name}"), name));
    sandbox.run(&["import", "odd"]).exits(0);
    assert_eq!(
        sandbox.list("cases/odd"),
        ["Big.in", "_aux.in", "a_b_.in", "big-1.in", "problem.toml"]
    );
    for name in ["nul", "BIG", "a\\b"] {
        sandbox.feed(&["add-case", "odd", "--name", name], "1").exits(2);
    }
}
