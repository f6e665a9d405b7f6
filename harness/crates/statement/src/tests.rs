//! Each wording is one line here: the format, a constraint, and what it must become.

use super::read;
use gavel_input::description::Description;
use gavel_text::compare::Allowance;

const LIST: &str = "$N$\n$A_1$ $A_2$ $\\ldots$ $A_N$";
const WORD: &str = "$N$\n$S$";
const WORDS: &str = "$N$\n$S_1$\n$\\vdots$\n$S_N$";
const ROWS: &str = "$N$ $M$\n$u_1$ $v_1$\n$\\vdots$\n$u_M$ $v_M$";
const TREE: &str = "$N$\n$u_1$ $v_1$\n:\n$u_{N-1}$ $v_{N-1}$";
const GRID: &str = "$N$\n$C_{1,1}C_{1,2}\\dots C_{1,N}$\n$\\vdots$\n$C_{N,1}C_{N,2}\\dots C_{N,N}$";
const QUERIES: &str = "$N$\n$\\text{query}_1$\n$\\vdots$\n$\\text{query}_N$\nA query looks like one of these:\n$1$ $x$\n$2$ $x$";
const TESTS: &str =
    "$N$\n$\\mathrm{case}_1$\n:\n$\\mathrm{case}_N$\nOne test looks like this:\n$K$";
const VALUES: &str = "$1 \\le A_i \\le 99$\n";
const LETTERS: &str = "$S$ is a string of length $N$ made of `a` and `b`.\n";
const LETTERS_OF_EACH: &str = "$S_i$ is a string of length $N$ made of `a` and `b`.\n";
const EDGES: &str = "$0 \\le M \\le 9$\n$1 \\le u_i, v_i \\le N$\n";

fn statement(format: &str, constraints: &str) -> String {
    format!("## Constraints\n$2 \\leq N \\leq 9$\n{constraints}\n## Input\n{format}\n")
}

fn described(text: &str) -> String {
    read(text, None).unwrap().input.unwrap().text().replace('\n', "; ")
}

#[test]
fn wordings_become_the_notation() {
    for (format, known, constraint, ending) in [
        (LIST, "", "$-10^9 \\le A_i \\le 2 \\times 10^{5}\\ (1 \\le i \\le N)$", "A[N]:-1e9..2e5"),
        (LIST, "", "$|A_i| < 200\\,000$", "A[N]:-199999..199999"),
        (LIST, "", "$0 < A_1 < A_2 < \\dots < A_N < 50$", "A[N]:1..49 increasing"),
        (LIST, "", "$9 \\ge A_1 \\ge \\dots \\ge A_N \\ge 0$", "A[N]:0..9 reversed"),
        (LIST, "", "Every $A_i$ is an integer from $3$ to $7$.", "A[N]:3..7"),
        (LIST, "", "$A_i$ は $3$ 以上 $7$ 未満の整数", "A[N]:3..6"),
        (LIST, "", "$A$ is a permutation of $(0, 1, \\dots, N-1)$.", "A[N]:0..N-1 distinct"),
        (LIST, "", "$A$ is a permutation of $(1, 2, \\dots, N)$.", "A[N] permutation"),
        (ROWS, EDGES, "There is a path from vertex $1$ to vertex $N$.", "reach(1, N)"),
        (WORDS, LETTERS_OF_EACH, "$S_i$ contains at least one `a`.", "; if 1 <= count(S, 'a'))"),
        (WORDS, LETTERS_OF_EACH, "The grid contains at least one `a`.", "); if 1 <= count(S, 'a')"),
        (LIST, "", "$A_i$ is $1$, $2$ or $4$.", "A[N]:{1, 2, 4}"),
        (LIST, "", "$1 \\le A_i \\le i$", "A[N]:1..i"),
        (LIST, VALUES, "When $i \\ne j$, $A_i \\ne A_j$.", "1..99 distinct"),
        (LIST, VALUES, "$A$ の値は互いに異なる。", "1..99 distinct"),
        (LIST, VALUES, "Each $A_i$ is odd.", "1..99 odd"),
        (LIST, VALUES, "$A_1 + \\dots + A_N \\le 100$", "if sum(A) <= 100"),
        (LIST, VALUES, "$A_i \\neq A_{i+1}$", "if A[i] != A[i+1]"),
        (LIST, VALUES, "There is an $i$ with $A_i = 5$.", "if 1 <= count(A, 5)"),
        (LIST, "", "$0 = A_1 < \\dots < A_N \\le 50$", "A[N]:0..50 increasing; if 0 == A[1]"),
        (
            LIST,
            "",
            "$A_i$ is $0$ or between $2$ and $N$.",
            "A[N]:0..N; if 2 <= A[i] and A[i] <= N or A[i] == 0",
        ),
        (LIST, "", "$A_i$ is $1, 2, \\dots,$ or $N$.", "A[N]:1..N"),
        (LIST, "", "$A$ consists of $0$ and $3$.", "A[N]:{0, 3}"),
        (LIST, "", "$1 \\le A_i \\le \\lceil N/2 \\rceil$", "A[N]:1..(N+1)/2"),
        (LIST, "", "$A_i$ is a two-digit integer.", "A[N]:10^(2-1)..1e2-1"),
        (LIST, VALUES, "No two values of $A$ are the same.", "1..99 distinct"),
        (LIST, VALUES, "$A$ は昇順に並んでいる", "1..99 sorted"),
        (LIST, VALUES, "$A_1 = A_N = 7$", "if A[1] == 7; if A[N] == 7"),
        (LIST, VALUES, "$N$ is even, and $A_i$ is odd.", "N:2..9 even; A[N]:1..99 odd"),
        (WORD, "", "$S$ consists of $N$ uppercase letters.", "S:[A-Z]{N}"),
        (
            WORD,
            "$|S| = N$\n",
            "Each character of $S$ is a capital letter or a digit.",
            "S:[A-Z0-9]{N}",
        ),
        (
            WORD,
            "$|S| = N$\nThe first character of $S$ is a digit.\n",
            "The remaining characters of $S$ are lowercase.",
            "S:[0-9][a-z]{N-1}",
        ),
        (WORD, LETTERS, "$S$ has exactly two `a`s.", "if count(S, 'a') == 2"),
        (WORD, LETTERS, "$S$ には `b` が少なくとも $1$ つ含まれる", "if 1 <= count(S, 'b')"),
        (WORD, LETTERS, "$S$ does not start with `b`.", "if S[1] != 'b'"),
        (WORD, LETTERS, "Adjacent letters of $S$ are different.", "if S[i] != S[i+1]"),
        (
            ROWS,
            EDGES,
            "From every town, each other town is reachable.",
            "connected(N, M) loops repeats",
        ),
        (ROWS, EDGES, "$\\{u_i, v_i\\} \\ne \\{u_j, v_j\\}$ for $i < j$", "graph(N, M) loops"),
        (ROWS, EDGES, "No two points have the same position.", "M(u:1..N v:1..N) distinct"),
        (
            GRID,
            "$C_{i,j}$ is `S`, `G` or `.`.\n",
            "The grid contains one `S` and one `G`.",
            "if count(C, 'S') == 1; if count(C, 'G') == 1",
        ),
        (
            QUERIES,
            "$1 \\le x \\le N$\n",
            "At least one query has type $2$.",
            "if count(kind, 2) >= 1",
        ),
        (WORD, "", "$S$ is a string of length $N$ made of `L` and `R`.", "S:[LR]{N}"),
        (WORD, "", "$S$ は長さ $1$ 以上 $N$ 以下の英大文字からなる文字列", "S:[A-Z]{1..N}"),
        (WORD, "$|S| = N$\n", "$S$ consists of digits from `1` to `4`.", "S:[1-4]{N}"),
        (ROWS, EDGES, "The graph is connected and simple.", "connected(N, M)"),
        (ROWS, EDGES, "グラフに自己ループは存在しない", "graph(N, M) repeats"),
        (ROWS, EDGES, "$(u_i, v_i) \\ne (u_j, v_j)$ for $i < j$", "M(u:1..N v:1..N) distinct"),
        (TREE, "$1 \\le u_i < v_i \\le N$\n", "The edges form a tree.", "tree(N) ordered"),
        (GRID, "", "Each $C_{i,j}$ is either `.` or `#`.", "N(C:[.#]{N})"),
        (
            QUERIES,
            "In a query of type $1$, $1 \\le x \\le N$.\n",
            "$2$ 種類目のクエリについて、$0 \\le x \\le 5$",
            "N(1 x:1..N | 2 x:0..5)",
        ),
        (
            TESTS,
            "$1 \\le K \\le 50$\n",
            "Over all tests, the sum of $K$ does not exceed $50$.",
            "N(K:1..50); if sum(K) <= 50",
        ),
    ] {
        let description = described(&statement(format, &format!("{known}{constraint}")));
        assert!(description.ends_with(ending), "{constraint}\n{description}");
    }
}

#[test]
fn what_is_not_understood_whole_is_unread() {
    for constraint in [
        "The values of $A$ are nearly distinct.",
        "$A_i$ is not prime.",
        "$A_i$ is even or at most $5$.",
        "$A_i \\ne A_j + 1$",
        "$A_i \\le K$",
        "An answer always exists.",
        "$A$ は回文ではない",
        "$A_1 > 100$",
        "$(0, 1)$ and $(A_i, A_i)$ are distinct.",
        "$A$ contains at least one $3$ and two $4$s.",
        "If $N$ is small, $A_i$ is even and $N$ is odd.",
    ] {
        let description = described(&statement(LIST, &format!("{VALUES}{constraint}")));
        assert!(description.starts_with("N:2..9; A[N]:1..99; unread: "), "{description}");
    }
}

#[test]
fn a_constraint_that_a_sample_breaks_is_unread() {
    let text = statement(LIST, &format!("{VALUES}$A_i$ is even.")) + "```input1\n2\n4 7\n```";
    assert_eq!(described(&text), "N:2..9; A[N]:1..99; unread: A_i is even.");
}

#[test]
fn html_and_copied_text_read_as_markdown_does() {
    let html = "<h3>Constraints</h3><ul><li><var>1 \\le N &lt; 10^2</var></li><li><var>0 \\le A_i \\le \\frac{N}{2}</var></li></ul>\
        <h3>Input</h3><pre><var>N</var>\n<var>A_1</var> <var>\\dots</var> <var>A_N</var>\n</pre>";
    let drawn = "Constraints\n1≤N<10 \n2\n \n0≤A \ni\n\u{200b}\n ≤ \n2\nN\n\u{200b}\n \nInput\nN\nA \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \n";
    let with_mathml = "Constraints\n1\n≤\nN\n<\n10\n2\n1≤N<10 \n2\n \n0\n≤\nA\ni\n≤\nN\n2\n0≤A \ni\n\u{200b}\n ≤ \n2\nN\n\u{200b}\n \n\
        Input\nN\nN\nA\n1\nA \n1\n\u{200b}\n  \n…\n… \nA\nN\nA \nN\n\u{200b}\n \n";
    for text in [html, drawn, with_mathml, &format!("\u{feff}{}", drawn.replace('\n', "\r\n"))] {
        assert_eq!(described(text), "N:1..1e2-1; A[N]:0..N/2", "{text}");
    }
}

#[test]
fn constraints_alone_fill_in_the_bounds() {
    for (bare, constraints, filled) in [
        ("n; a[n]", "1 <= n <= 2*10^5\n0 <= a[i] <= 1e9", "n:1..2e5\na[n]:0..1e9"),
        ("n q:5; q(l r)", "1≤N≤100\n1≤l≤r≤N", "n:1..100 q:5\nq(l:1..n r:l..n)"),
        ("n; tree(n) w", "2 \\le n \\le 50\n1 \\le w_i \\le 9", "n:2..50\ntree(n) w:1..9"),
    ] {
        let bare = Description::parse(bare).unwrap();
        assert_eq!(read(constraints, Some(&bare)).unwrap().input.unwrap().text(), filled);
    }
}

#[test]
fn a_tolerance_and_other_answers_are_noticed() {
    let allowed = |output: &str| {
        read(&format!("{}## Output\n{output}", statement("$N$", "")), None)
            .unwrap()
            .comparison
            .allows
    };
    assert_eq!(
        allowed("A relative error of $10^{-9}$ is allowed."),
        Some(Allowance::Tolerance(1e-9))
    );
    assert_eq!(allowed("答えが複数ある場合、どれを書いてもよい。"), Some(Allowance::OtherAnswers));
    assert_eq!(allowed("Print the count."), None);
}

#[test]
fn no_cut_of_a_statement_makes_it_panic() {
    let text = statement(
        QUERIES,
        "$1 \\le x \\le \\min(N, \\frac{3}{2})$ (`é`)\n<b>$x$</b> は $2$ の倍数",
    );
    let cuts = text
        .char_indices()
        .map(|(at, sign)| format!("{}{}", &text[..at], &text[at + sign.len_utf8()..]));
    assert!(cuts.filter(|cut| read(cut, None).unwrap().input.is_ok()).count() > 50);
}

#[test]
fn the_task_tells_a_length_and_a_direction() {
    let with_task = |task: &str, format: &str, constraints: &str, sample: &str| {
        described(&format!(
            "## Statement\n{task}\n{}```input1\n{sample}\n```",
            statement(format, constraints)
        ))
    };
    let word =
        with_task("Take a word of length $N$.", WORD, "$S$ consists of `a` and `b`.", "2\nab");
    assert_eq!(word, "N:2..9; S:[ab]{N}");
    let reachable = format!("{EDGES}Every town is reachable.");
    assert!(
        with_task("The roads are one-way.", ROWS, &reachable, "2 1\n1 2").contains("unread: Every")
    );
}

#[test]
fn a_picture_with_an_unknown_line_is_not_cut_short() {
    let text =
        statement("$N$\n$u_1$ $v_1$\nand so on, until\n$u_N$ $v_N$", "$1 \\le u_i, v_i \\le 5$");
    assert!(read(&text, None).unwrap().input.is_err());
}

#[test]
fn a_copied_grid_has_each_cell_on_a_line() {
    let format = "$N$\nC_{1,1}\n…\nC_{1,N}\n⋮\nC_{N,1}\n…\nC_{N,N}";
    let text = statement(format, "C_{i,j} = . or C_{i,j} = #") + "```input1\n2\n.#\n##\n```";
    assert_eq!(described(&text), "N:2..9; N(C:[.#]{N})");
}

#[test]
fn the_picture_decides_how_many_tests_there_are() {
    let format = TESTS.replace("{case}_N", "{case}_3");
    assert_eq!(described(&statement(&format, "$1 \\le K \\le 50$")), "N:2..9; 3(K:1..50)");
}
