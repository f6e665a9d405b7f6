use crate::{Reason, Sample, Statement, read};
use gavel_input::description::Description;
use gavel_text::compare::{Allowance, Tolerance};

const MARKDOWN: &str = "# B. Cheap Shops\nTime limit: 1.5 seconds\nMemory limit: 64 megabytes\n\nFind the lowest price.\n\
    ## Input\nThe first line has an integer $n$ ($1 \\le n \\le 2 \\cdot 10^5$).\n\n\
    The second line has $n$ integers $a_1, a_2, \\ldots, a_n$ ($0 \\le a_i < 10^9$).\n\
    ## Output\nPrint it.\n```input1\n2\n7 5\n```\n```output1\n5\n```\n## Note\nThe second shop wins.\n";
/// As Chromium copies a page that MathJax 2 drew.
const COPIED: &str = "B. Cheap Shops\ntime limit per test1.5 seconds\nmemory limit per test64 megabytes\n\nFind the lowest price.\n\n\
    Input\nThe first line has an integer n\n (1≤n≤2⋅105\n).\n\nThe second line has n\n integers a1,a2,…,an\n (0≤ai<109\n).\n\n\
    Output\nPrint it.\n\nExample\nInputCopy\n2\n7 5\nOutputCopy\n5\nNote\nThe second shop wins.\n";
const SAVED: &str = r#"<html><head><title>Problem</title></head><body><div class="title">B. Cheap Shops</div>
    <div><div>time limit per test</div>1.5 seconds</div><div><div>memory limit per test</div>64 megabytes</div>
    <p>Find the lowest price.</p><div>Input</div><p>The first line has an integer <span class="MathJax"><span>n</span></span><script type="math/tex">n</script> ($$$1 \le n \le 2 \cdot 10^5$$$).</p>
    <p>The second line has $$$n$$$ integers $$$a_1, a_2, \ldots, a_n$$$ ($$$0 \le a_i &lt; 10^9$$$).</p>
    <div>Output</div><p>Print it.</p><div>Example</div><div>Input<div>Copy</div></div><pre><div>2</div><div>7 5</div></pre>
    <div>Output<div>Copy</div></div><pre>5</pre><div>Note</div><p>The second shop wins.</p></body></html>"#;

fn statement(text: &str) -> Statement {
    read(text, None).unwrap()
}

#[test]
fn each_form_of_a_page_gives_the_same_problem() {
    let variants = |text: &str| {
        [
            text.to_owned(),
            text.replace('\n', "\r"),
            format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
        ]
    };
    for text in [MARKDOWN, COPIED, SAVED].into_iter().flat_map(variants) {
        let Statement { header, samples, input, .. } = statement(&text);
        assert_eq!(header.title.as_deref(), Some("Cheap Shops"), "{text}");
        assert_eq!(
            (header.time_limit, header.memory_limit),
            ("1500ms".parse().ok(), "64MiB".parse().ok())
        );
        assert_eq!(samples, [Sample { input: "2\n7 5\n".into(), output: Some("5\n".into()) }]);
        assert_eq!(input.unwrap().text(), "n:1..2e5\na[n]:0..1e9-1", "{text}");
    }
}

#[test]
fn each_output_belongs_to_its_input_also_where_all_inputs_come_first() {
    let pairs = |parts: &[&str]| {
        let text = String::from_iter(parts.iter().map(|it| format!("```{it}\n{it}\n```\n")));
        let samples = statement(&format!("## Input\nx\n{text}")).samples.into_iter();
        String::from_iter(samples.map(|it| it.input + &it.output.unwrap_or_default()))
    };
    assert_eq!(
        pairs(&["input1", "input2", "output1", "output2"]),
        "input1\noutput1\ninput2\noutput2\n"
    );
    assert_eq!(pairs(&["input1", "input2", "output2"]), "input1\ninput2\noutput2\n");
}

#[test]
fn of_two_limits_the_second_is_for_languages_other_than_java() {
    let text = "Dice\nTime Limit: 4000/2000 MS (Java/Others) Memory Limit: 65536/32768 K (Java/Others)\nInput\n";
    let header = statement(text).header;
    assert_eq!((header.time_limit, header.memory_limit), ("2s".parse().ok(), "32MiB".parse().ok()));
}

#[test]
fn a_flattened_formula_is_unread_unless_the_samples_decide() {
    let reading = |bound: &str, sample: &str| {
        statement(&COPIED.replace("109", bound).replace("7 5", sample)).input.unwrap()
    };
    let open = reading("230", "7 5");
    assert!(open.text().ends_with("\nunread: 230 may be 230 or 2^30"), "{}", open.text());
    assert_eq!(open.unread[0].reason, Reason::Flattened);
    assert!(reading("230", "7 500").text().ends_with("a[n]:0..2^30-1"));
    assert!(reading("n(n−1)2", "0 0").text().ends_with("a[n]:0..n*(n-1)/2-1"));
    assert!(reading("300", "7 5").text().ends_with("a[n]:0..299"));
}

#[test]
fn the_current_description_does_not_change_how_a_size_is_read() {
    let text =
        COPIED.replace("has n\n integers a1,a2,…,an", "has 2n\n integers ai").replace("2⋅105", "9");
    let text = text.replace("2\n7 5", "3\n1 2 3 4 5 6 7 8");
    let first = statement(&text).input.unwrap().text();
    assert_eq!(first, "n:1..9\na[2^n]:0..1e9-1");
    let current = Description::parse(&first).unwrap();
    assert_eq!(read(&text, Some(&current)).unwrap().input.unwrap().text(), first);
}

#[test]
fn a_sample_is_never_taken_for_the_format() {
    let text = "Input\nSee the example.\nOutput\nPrint it.\nExample\nInput:\nx y\nOutput:\n1\n";
    assert_eq!(statement(text).input.err(), Some(Reason::NoLine));
}

#[test]
fn an_interactive_problem_gets_no_description() {
    let read = statement(&MARKDOWN.replace("Find", "This is an interactive problem. Find"));
    assert!(read.is_interactive);
    assert_eq!(read.input.err(), Some(Reason::Interactive));
}

#[test]
fn a_tolerance_is_set_only_where_the_statement_gives_its_kind_and_its_bound() {
    let (both, small) = (|it| Tolerance { absolute: Some(it), relative: Some(it) }, Some(1e-4));
    for (output, expected) in [
        ("The absolute or relative error may be $10^{-9}$.", Some(both(1e-9))),
        (
            "Keep the relative order. The absolute error may be $10^{-4}$.",
            Some(Tolerance { absolute: small, relative: None }),
        ),
        ("The absolute error may be $5 \\cdot 10^{-4}$.", None),
        ("The absolute error must be small.", None),
    ] {
        let comparison = statement(&MARKDOWN.replace("Print it.", output)).comparison;
        assert_eq!(comparison.tolerance, expected, "{output}");
        assert!(matches!(comparison.allows, Some(Allowance::Tolerance(_))));
    }
}

#[test]
fn case_is_ignored_only_for_the_words_that_the_statement_names() {
    for (output, answer, expected) in [
        ("Print YES or NO. You can print them in any case.", "YES", true),
        ("Print YES or NO, and a word. You can print YES or NO in any case.", "YES\nabba", false),
        ("Print YES or NO. Do not print them in any case you like.", "YES", false),
        ("In any case, print the price.", "5", false),
        ("Print YES or NO.", "YES", false),
    ] {
        let text = MARKDOWN.replace("Print it.", output).replace("\n5\n", &format!("\n{answer}\n"));
        assert_eq!(statement(&text).comparison.ignores_case, expected, "{output}");
    }
}
