//! Each wording is one line here: what comes before it, the sentence, and what it must become.

use super::cutter::sentences;
use super::pattern::matched;
use super::phrases::FACTS;
use super::promises::without_fillers;
use super::remarks::without_opening;
use crate::read;

const N: &str = "The first line has an integer $n$ ($2 \\le n \\le 9$).\n";
const LIST: &str =
    "The second line has $n$ integers $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 50$) — the prices.";
const LONG_LIST: &str = "The second line has $2n$ integers $a_1, \\ldots, a_{2n}$.";
const BARE_LIST: &str = "The second line has $n$ integers $a_1, \\ldots, a_n$.";
const WORD: &str = "The second line has a string $s$ of length $n$.";
const GRID: &str = "Each of the next $n$ lines has $n$ characters, each `#` or `.`. Here `#` means a wall, and `.` is a free cell.";
const PAIRS: &str =
    "Each of the next $n$ lines has two integers $u$ and $v$ ($1 \\le u, v \\le n$).";
const TREE: &str =
    "Each of the next $n-1$ lines has two integers $u$ and $v$ ($1 \\le u, v \\le n$).";
const TESTS: &str = "The first line has the number of tests $t$ ($1 \\le t \\le 99$).\n\
    The first line of a test has two integers $n$ and $m$ ($1 \\le n, m \\le 50$).\n";

const ANY_GRAPH: &str = "n(u:1..n v:1..n)";
const CONNECTED: &str = "connected(n, n) loops repeats";
const NO_REPEATS: &str = "graph(n, n) loops";
const NO_LOOPS: &str = "graph(n, n) repeats";
const DISTINCT_ROWS: &str = "n(u:1..n v:1..n) distinct";
const PLAIN_LIST: &str = "a[n]:0..50";

#[rustfmt::skip]
const WORDINGS: &[(&str, &str, &str)] = &[
    // The lines.
    ("", "The next line holds $n$ distinct odd numbers $b_i$ ($1 \\le b_i \\le 99$).", "b[n]:1..99 distinct odd"),
    ("", "Then comes an array $b$ of length $n$ ($|b_i| \\le 7$).", "b[n]:-7..7"),
    ("", "The second line has $n$ integers. The $i$-th of them is $h_i$ ($1 \\le h_i \\le 5$).", "h[n]:1..5"),
    ("", "The second line has a permutation $p$ of length $n$.", "p[n] permutation"),
    ("", "The second line has $n-1$ integers $p_2, \\ldots, p_n$ ($1 \\le p_i < i$) — the parents.", "p[n-1]:1..i"),
    ("", "The second line has two integers — the age $x$ and the height $y$ ($1 \\le x, y \\le 7$).", "x:1..7 y:1..7"),
    ("", "The second line has $x$ ($1 \\le x \\le 3$), and the third line has $y$ ($0 \\le y \\le x$).", "x:1..3; y:0..x"),
    ("", "The second line has a binary string of length $n$.", "s:[0-1]{n}"),
    ("", "The second line has a string $s$ of $k$ lowercase letters ($1 \\le k \\le 30$).", "s:[a-z]{1..30}"),
    ("", "The second line has a string $s$ containing $n$ characters (each either `A` or `B`).", "s:[AB]{n}"),
    ("", "The next two lines have the binary strings $s$ and $t$. The length of $s$ and $t$ is $n$.", "s:[0-1]{n}; t:[0-1]{n}"),
    ("", "Then $n$ integers $x_i$ ($1 \\le x_i \\le 8$) follow, one per line.", "n(x:1..8)"),
    ("", "The next $n$ lines give the values of the cards: the $i$-th line has an integer $x_i$ ($1 \\le x_i \\le 8$).", "n(x:1..8)"),
    ("", "Each of the next $n$ lines has $n$ characters $0$ or $1$.", "n(s:[01]{n})"),
    ("", "Each of the next $n$ lines has $n$ integers $c_{i,1}, \\ldots, c_{i,n}$ ($0 \\le c_{i,j} \\le 4$).", "n(c[n]:0..4)"),
    ("", "Each of the next $n$ lines has two distinct integers $u$ and $v$ ($1 \\le u, v \\le 7$).", "n(u:1..7 v:1..7; if u != v)"),
    ("", "Each of the next $n$ lines has an integer $k$ ($1 \\le k \\le 3$), followed by $k$ integers $c_j$ ($1 \\le c_j \\le n$).", "n(k:1..3 c[k]:1..n)"),
    ("", "The next $n$ lines have a query each:\n\"$1$ $pos$ $val$\" ($1 \\le pos, val \\le n$);\n\"$2$ $x$\" ($0 \\le x \\le 5$).", "n(1 pos:1..n val:1..n | 2 x:0..5)"),
    ("", "Each of the next $n$ lines starts with an integer $t$.\nIf $t = 1$, an integer $x$ follows ($1 \\le x \\le 4$).\nIf $t = 2$, an integer $y$ follows ($5 \\le y \\le 6$).", "n(1 x:1..4 | 2 y:5..6)"),
    ("", "Each of the next $n$ lines starts with an integer $t$. If $t = 1$, an integer $x$ follows ($1 \\le x \\le 4$). Otherwise, an integer $y$ follows ($5 \\le y \\le 6$).", "n(1 x:1..4 | 2 y:5..6)"),
    ("", "Each of the next $n$ lines starts with an integer $t$.\nFor a query of the first type, an integer $x$ follows ($1 \\le x \\le 4$).", "n(1 x:1..4)"),
    ("", "The next $n$ lines describe events.\nA gift has the format `+` $x$ ($1 \\le x \\le 4$).\nA loss has the format `-` $y$ ($5 \\le y \\le 6$).", "n('+' x:1..4 | '-' y:5..6)"),
    ("", "A test has three lines. Each of these lines has an integer $x$ ($1 \\le x \\le 4$).", "3(x:1..4)"),
    ("", "The second and third lines each have a binary string of length $n$.", "2(s:[0-1]{n})"),
    ("", "The next $n$ lines have two integers each. Line $i$ has the integers $u$ and $v$ ($1 \\le u, v \\le n$).", ANY_GRAPH),
    ("", "The next $n$ lines describe rows. There are $n$ integers in each line ($0 \\le c_{i,j} \\le 4$).", "n(c[n]:0..4)"),
    ("", "The next line has an integer $k$ ($1 \\le k \\le 3$), followed by a line with $k$ integers $c_i$ ($1 \\le c_i \\le n$).", "k:1..3; c[k]:1..n"),
    ("", "The next line has the count of cats $x$ and the count of dogs $y$ ($1 \\le x, y \\le 7$).", "x:1..7 y:1..7"),
    ("", "The next line has two integers $1 \\le l \\le r \\le n$.", "l:1..n r:l..n"),
    ("", "The next line has the integers $c_r, c_g, c_b$ ($0 \\le c_r, c_g, c_b \\le 5$).", "cr:0..5 cg:0..5 cb:0..5"),
    ("", "The next line has an integer $k$ ($1 \\le k \\le 8$, $k$ divides $n$, $n$ even).", "n:2..9 even; k:1..8; if n%k == 0"),
    ("", "The next line has a lowercase letter $c$.", "c:[a-z]"),
    ("", "The next line has the binary strings $s$ and $p$ of length $n$.", "s:[0-1]{n} p:[0-1]{n}"),
    ("", "The next line has a string of lowercase letters, no longer than $30$ characters.", "s:[a-z]{1..30}"),
    ("", "The next line has a number of $n$ digits $0$ or $1$ without leading zeros.", "s:[01]{n}; if s[1] != '0'"),
    // Words that restrict nothing.
    (LIST, "The third line is empty.", PLAIN_LIST),
    (LIST, "A shop is one of the following.", PLAIN_LIST),
    (LIST, "The shops are independent.", PLAIN_LIST),
    (LIST, "The prices persist.", PLAIN_LIST),
    (LIST, "A price can come more than once.", PLAIN_LIST),
    (LIST, "A price can occur several times.", PLAIN_LIST),
    (LIST, "A shop is allowed to have a sale.", PLAIN_LIST),
    (LIST, "It is allowed to skip a shop.", PLAIN_LIST),
    (LIST, "The shops are not separated by commas.", PLAIN_LIST),
    (LIST, "See the picture.", PLAIN_LIST),
    (LIST, "The result doesn't fit into a 32 bit type.", PLAIN_LIST),
    (LIST, "It can be shown that an answer exists.", PLAIN_LIST),
    (PAIRS, "The $i$-th road connects the towns $u$ and $v$.", ANY_GRAPH),
    (LIST, "Each test has several sets of data.", PLAIN_LIST),
    (LIST, "The shops follow.", PLAIN_LIST),
    (LIST, "So ends the description.", PLAIN_LIST),
    (LIST, "Blank lines stand around it.", PLAIN_LIST),
    (LIST, "A shop takes a line.", PLAIN_LIST),
    (LIST, "Shops come in two kinds.", PLAIN_LIST),
    (LIST, "They look of the form above.", PLAIN_LIST),
    (LIST, "The rows and columns are numbered from the top.", PLAIN_LIST),
    (LIST, "The shops are numbered from left to right.", PLAIN_LIST),
    (LIST, "The shops come in any order.", PLAIN_LIST),
    (LIST, "They stand separated by blanks.", PLAIN_LIST),
    (LIST, "The prices are not necessarily different.", PLAIN_LIST),
    (LIST, "Shops can have equal prices.", PLAIN_LIST),
    (LIST, "A shop can be empty.", PLAIN_LIST),
    (LIST, "The line will not contain any other characters.", PLAIN_LIST),
    (LIST, "Prices can repeat.", PLAIN_LIST),
    (LIST, "There is no limit on the total.", PLAIN_LIST),
    (LIST, "A cheapest shop exists for all valid inputs.", PLAIN_LIST),
    (LIST, "Under these constraints, an answer exists.", PLAIN_LIST),
    (LIST, "If $a_i = 0$, the shop is closed.", PLAIN_LIST),
    (LIST, "Here $a_i$ is the price in the $i$-th shop.", PLAIN_LIST),
    (PAIRS, "All roads are two-way.", ANY_GRAPH),
    (LIST, "The sum of the prices is not limited.", PLAIN_LIST),
    (LIST, "The prices do not have to be distinct.", PLAIN_LIST),
    (PAIRS, "Loops and parallel edges are allowed.", ANY_GRAPH),
    (TREE, "The edges make up a tree. The root of the tree is vertex $1$.", "tree(n)"),
    (TREE, "The edges specify a tree. The tree is rooted at $1$.", "tree(n)"),
    ("", "The next $n$ lines have two integers $u$ and $v$ ($1 \\le u, v \\le n$), meaning that $u$ and $v$ are connected.", ANY_GRAPH),
    ("", "The next line has $n$ integers $a_i$ ($0 \\le a_i \\le 50$) — the number of different toys in a box.", PLAIN_LIST),
    // Lists.
    (LIST, "No number appears more than once.", "a[n]:0..50 distinct"),
    (LIST, "Each value occurs at most once.", "a[n]:0..50 distinct"),
    (LIST, "The prices are in increasing order.", "a[n]:0..50 increasing"),
    (LIST, "It is guaranteed that $a_i \\le a_{i+1}$ for all valid $i$.", "a[n]:0..50 sorted"),
    ("", "The next line has $n$ integers $a_i$ ($0 \\le a_i < n$). It is guaranteed that $a$ is a permutation.", "a[n]:0..n-1 distinct"),
    (LIST, "There are no duplicates in $a$.", "a[n]:0..50 distinct"),
    (BARE_LIST, "Here $a$ is a permutation of $n$ elements.", "a[n] permutation"),
    (BARE_LIST, "Here $a$ is a valid permutation.", "a[n] permutation"),
    (BARE_LIST, "These integers form a permutation.", "a[n] permutation"),
    (BARE_LIST, "Here $a_1, \\ldots, a_n$ form a permutation of $1, \\ldots, n$.", "a[n] permutation"),
    (LIST, "All prices are distinct.", "a[n]:0..50 distinct"),
    (LIST, "The array is guaranteed to be sorted.", "a[n]:0..50 sorted"),
    (LIST, "The sum of the array $a$ does not exceed $70$.", "if sum(a) <= 70"),
    (LIST, "All numbers occur exactly once.", "a[n]:0..50 distinct"),
    (LIST, "Any value appears in $a$ no more than twice.", "max-copies(2)"),
    (LIST, "Each value occurs at most $3$ times in $a$.", "max-copies(3)"),
    (BARE_LIST, "The numbers form a permutation of length $n$.", "a[n] permutation"),
    (BARE_LIST, "It is guaranteed that $a$ forms a permutation of size $n$.", "a[n] permutation"),
    (BARE_LIST, "Each number from $1$ to $n$ appears exactly once.", "a[n] permutation"),
    (BARE_LIST, "Each element lies in the range $[3, 8]$.", "a[n]:3..8"),
    (BARE_LIST, "Each of them is equal either to $1$ or to $-1$.", "a[n]:{1, -1}"),
    (LONG_LIST, "Each number from $1$ to $n$ appears exactly twice.", "a[2*n]:1..n max-copies(2)"),
    ("", "The second line has $n$ integers $a_i$ ($1 \\le a_i \\le 9$) — the sizes, in non-ascending order.", "a[n]:1..9 reversed"),
    ("", "The second line has $n$ integers $a_i$ ($1 \\le a_i \\le 9$) — the sizes, in a strictly ascending order.", "a[n]:1..9 increasing"),
    ("", "The next line has $n$ integers $a_i$ ($1 \\le a_i \\le 9$) — the positions. All positions are distinct.", "a[n]:1..9 distinct"),
    // Strings and grids.
    (WORD, "The string consists of the first $n$ lowercase letters.", "s:[a-z]{n} first(n)"),
    (WORD, "The string consists of the digits $0$, $1$ or $2$.", "s:[012]{n}"),
    ("", "The second line has a string $s$ of size $n$, made of $0$s and $1$s.", "s:[0-1]{n}"),
    ("", "The second line has a binary string $s_1 s_2 \\ldots s_n$.", "s:[0-1]{n}"),
    ("", "Then follow $n$ lines of length $n$, consisting of `x` and `o`.", "n(s:[xo]{n})"),
    (WORD, "The string consists of the letters `a`-`e`.", "s:[a-e]{n}"),
    (WORD, "The string is made of `0` and `1`. It is guaranteed that $s_1 = 1$.", "s:[01]{n}; if s[1] == '1'"),
    (WORD, "Each lamp is either `x` or `o`.", "s:[xo]{n}"),
    ("", "The second line has a string $s$ of length $n$, consisting of lowercase and uppercase letters and digits.", "s:[a-zA-Z0-9]{n}"),
    (GRID, "There is at least one free cell in the grid.", "if 1 <= count(s, '.')"),
    (GRID, "There are exactly two walls.", "if count(s, '#') == 2"),
    (GRID, "All cells on the border are `#`.", "n(s:[#.]{n} border('#'))"),
    // Rows and graphs.
    (PAIRS, "No two stones are in the same cell.", DISTINCT_ROWS),
    (PAIRS, "There are no two equal pairs here.", DISTINCT_ROWS),
    (PAIRS, "No point appears more than once.", DISTINCT_ROWS),
    (PAIRS, "No two stones coincide.", DISTINCT_ROWS),
    (PAIRS, "The segments are pairwise different.", DISTINCT_ROWS),
    (PAIRS, "The stones lie at distinct points.", DISTINCT_ROWS),
    (TREE, "These pipes form a tree.", "tree(n)"),
    (TREE, "Two towns are joined by exactly one path.", "tree(n)"),
    (TREE, "There is a unique route between two towns.", "tree(n)"),
    (PAIRS, "Any two towns are connected by some path.", CONNECTED),
    (PAIRS, "The network is connected.", CONNECTED),
    (PAIRS, "The pipes form a connected graph.", CONNECTED),
    (PAIRS, "A car can get from any town to any other.", CONNECTED),
    (PAIRS, "From any town a car can reach any other.", CONNECTED),
    (PAIRS, "It is possible from one town to go to any other.", CONNECTED),
    (PAIRS, "Each lake is reachable from any lake.", CONNECTED),
    (PAIRS, "There is a path between any two lakes.", CONNECTED),
    (PAIRS, "There is at most one pipe between two lakes.", NO_REPEATS),
    (PAIRS, "Two lakes share at most one road.", NO_REPEATS),
    (PAIRS, "There is no more than one pipe between two lakes.", NO_REPEATS),
    (PAIRS, "Each pair of lakes is connected by at most one pipe.", NO_REPEATS),
    (PAIRS, "No two pipes join the same pair of lakes.", NO_REPEATS),
    (PAIRS, "There are no parallel pipes.", NO_REPEATS),
    (PAIRS, "There is no pair of lakes connected by two or more pipes.", NO_REPEATS),
    (PAIRS, "Each unordered pair appears at most once.", NO_REPEATS),
    (PAIRS, "No edge is listed more than once.", NO_REPEATS),
    (PAIRS, "Each edge appears in the input at most once.", NO_REPEATS),
    (PAIRS, "A car can travel between any two towns.", CONNECTED),
    (PAIRS, "In this land there are no pipes that connect the same pair of lakes.", NO_REPEATS),
    (PAIRS, "The edges are not repeated.", NO_REPEATS),
    (PAIRS, "No road is listed twice.", NO_REPEATS),
    (PAIRS, "All roads are distinct.", NO_REPEATS),
    (PAIRS, "There are no loops or parallel edges between the lakes.", "graph(n, n)"),
    (PAIRS, "No pipe joins a lake to itself.", NO_LOOPS),
    (PAIRS, "A pipe connects two different lakes.", NO_LOOPS),
    (PAIRS, "The ends of each pipe are different.", NO_LOOPS),
    (PAIRS, "The graph is directed. The graph is acyclic.", "graph(n, n) dag repeats"),
    (PAIRS, "The pipes are one-way. There is a path from lake $1$ to lake $n$.", "directed loops repeats reach(1, n)"),
    (PAIRS, "There is a path from lake $1$ to every other lake.", "reach(1)"),
    (PAIRS, "A boat can get from lake $2$ to lake $1$.", "reach(2, 1)"),
    (PAIRS, "A boat can get from lake $2$ to any other lake.", "reach(2)"),
    (PAIRS, "The roads are one-way. Every town is reachable from town $1$.", "directed loops repeats reach(1)"),
];

fn described(story: &str, input: &str, sample: &str) -> String {
    let sample =
        if sample.is_empty() { String::new() } else { format!("Sample Input\n{sample}\n") };
    let text = format!("Statement\n{story}\nInput\n{input}\nOutput\nPrint it.\n{sample}");
    match read(&text, None).unwrap().input {
        Ok(reading) => reading.text().replace('\n', "; "),
        Err(reason) => format!("error: {reason}"),
    }
}

fn assert_all(faults: impl Iterator<Item = String>) {
    assert_eq!(Vec::from_iter(faults).join("\n"), "");
}

#[test]
fn wordings_become_the_notation() {
    assert_all(WORDINGS.iter().filter_map(|(before, sentence, ending)| {
        let description = described("", &format!("{N}{before}\n{sentence}"), "");
        (!description.ends_with(ending)).then(|| format!("{sentence} => {description}"))
    }));
}

#[test]
fn each_pattern_has_a_sentence_above() {
    let all = Vec::from_iter(WORDINGS.iter().flat_map(|(_, text, _)| sentences(text)));
    let fits = |pattern: &str| {
        all.iter()
            .any(|it| matched(pattern, &without_fillers(without_opening(&it.pieces))).is_some())
    };
    assert_all(FACTS.iter().filter(|(it, _)| !fits(it)).map(|(it, _)| it.to_string()));
}

#[test]
fn sums_run_over_all_tests() {
    for (sentence, ending) in [
        ("The sum of $n$ over all tests is at most $70$.", "; if sum(n) <= 70"),
        ("The sum of $n \\cdot m$ across all test cases won't exceed $70$.", "; if sum(n*m) <= 70"),
        ("The sum of $n$ over all tests is bounded by $70$.", "; if sum(n) <= 70"),
        ("The sum of $n$ over all tests is guaranteed not to exceed $70$.", "; if sum(n) <= 70"),
        ("The sum of $n$ and $m$ over all tests is at most $70$.", "; if sum(n+m) <= 70"),
        (
            "Neither the sum of $n$ nor the sum of $m$ over all tests exceeds $70$.",
            "; if sum(n) <= 70; if sum(m) <= 70",
        ),
    ] {
        assert_eq!(
            described("", &format!("{TESTS}{sentence}"), ""),
            format!("t:1..99; t(n:1..50 m:1..50){ending}")
        );
    }
}

#[test]
fn a_sentence_that_is_not_understood_whole_is_unread_and_says_why() {
    for (before, sentence, reason) in [
        (LIST, "It is guaranteed that an answer exists.", "does not understand `answer`"),
        (LIST, "The prices are nearly distinct.", "does not understand"),
        (LIST, "It is guaranteed that $a_i \\le z$.", "nothing in the input matches `z`"),
        (LIST, "The array is a palindrome.", "`palindrome`"),
        (
            PAIRS,
            "There are no loops or multiple edges here and the graph is a cactus.",
            "does not understand",
        ),
        (
            PAIRS,
            "The roads are one-way. The network is connected.",
            "that directed edges lead everywhere",
        ),
        (LIST, "The total number of elements does not exceed $300$.", "Gavel does not"),
        (LIST, "The total length of $a$ does not exceed $300$.", "the length of a list"),
        (PAIRS, "The graph has no cycles.", "without a direction"),
        (GRID, "There is at least one door.", "`door`"),
        (GRID, "All cells of the diagonal are `#`.", "`diagonal`"),
        (
            WORD,
            "It consists of lowercase letters. The string is sorted.",
            "the letters of a string",
        ),
        (
            "",
            "Each of the next $n$ lines has $n$ integers $c_{i,j}$ ($1 \\le c_{i,j} \\le n$, $c_{i,j} \\ne i$).",
            "the number of a list's row",
        ),
    ] {
        let text = format!("Input\n{N}{before}\n{sentence}\nOutput\n");
        let unread = read(&text, None).unwrap().input.unwrap().unread;
        let reasons = String::from_iter(unread.iter().map(|it| it.reason.to_string()));
        assert!(reasons.contains(reason), "{sentence}: {reasons}");
    }
}

#[test]
fn no_restriction_passes_for_an_explanation() {
    let list =
        |words: &str| format!("The next line has $n$ integers $a_i$ ($1 \\le a_i \\le 9$){words}.");
    for (before, sentence) in [
        (LIST, "The values may not exceed $20$."),
        (LIST, "The elements are the divisors of some number."),
        (LIST, "Here $a_1$ is the minimum of the array."),
        (LIST, "The array describes a forest."),
        ("", &list(" whose sum is $6$")),
        ("", &list(" that sum to $2n$")),
        ("", &list(" — the sizes, ordered by value")),
        ("", &list("").replace("integers", "consecutive integers")),
        ("", "The next line has a binary string $s$ of length $n$ that starts with `0`."),
        ("", "The next line has an integer $k$ ($1 \\le k \\le 8$, $k \\equiv 1 \\pmod 3$)."),
        (
            PAIRS,
            "The roads are lucky and the network is connected, that is, a car can get from any town to any other.",
        ),
        ("", &list(" — the ancestors of the nodes")),
        (
            "Each of the next $n$ lines has $n$ integers $c_{i,j}$ ($1 \\le c_{i,j} \\le n$).",
            "It is guaranteed that $c_{i,j} \\ne c_{k,j}$.",
        ),
        (TREE, "The edges form a tree of depth $2$."),
        (GRID, "There is at least one `#` in each row."),
        (GRID, "There is at least one wall in the last row."),
    ] {
        let description = described("", &format!("{N}{before}\n{sentence}"), "");
        assert!(description.contains("; unread: "), "{sentence}: {description}");
    }
}

#[test]
fn the_story_may_promise_what_the_section_on_the_input_does_not() {
    let (list, pairs) = (format!("{N}{LIST}"), format!("{N}{PAIRS}"));
    for (story, input, sample, ending) in [
        ("You are given an array $a$ of distinct integers.", &list, "2\n4 7", "0..50 distinct"),
        ("You are given an array $a$ of distinct integers.", &list, "2\n4 4", "0..50"),
        ("We can assume that walking takes a minute.", &list, "2\n4 7", "0..50"),
        ("It is guaranteed that one shop is open.", &list, "2\n4 7", "one shop is open"),
        ("You are given a connected graph.", &pairs, "2\n1 2\n1 2", CONNECTED),
        ("There exists a path between all towns.", &pairs, "2\n1 2\n1 2", CONNECTED),
        ("You are given a cactus.", &pairs, "2\n1 2\n1 2", "unread: you are given a cactus"),
    ] {
        let description = described(story, input, sample);
        assert!(description.ends_with(ending), "{story}: {description}");
    }
}

#[test]
fn the_samples_decide_what_prose_leaves_open() {
    let letters = format!("{N}The second line has $n$ characters, each `x` or `y`.");
    assert_eq!(described("", &letters, "2\nxy"), "n:2..9; s:[xy]{n}");
    assert_eq!(described("", &letters, "2\nx y"), "n:2..9; a[n]:[xy]");
    let words = format!("{N}Then follow $n$ binary strings of length $3$.");
    assert_eq!(described("", &words, "2\n010 110"), "n:2..9; s[n]:[0-1]{3}");
    assert_eq!(described("", &words, "2\n010\n110"), "n:2..9; n(s:[0-1]{3})");
    assert!(described("", &letters, "2\nx y\n5").contains("a sample contradicts"));
    assert_eq!(
        described("", &format!("{N}{BARE_LIST}"), "2\n4 70"),
        "n:2..9; a[n]:1..100; unread: the bounds of a are a guess from the samples"
    );
}

#[test]
fn the_words_for_a_name_tell_what_a_later_sentence_means() {
    let tests = "The first line has two integers $t$ and $p$ ($1 \\le t, p \\le 99$) — the number of tests and the price.\n";
    let cards =
        "The first line of a test has an integer $n$ ($1 \\le n \\le 9$) — the number of cards.\n";
    assert_eq!(
        described(
            "",
            &format!("{tests}{cards}The total number of cards in all tests is at most $20$."),
            ""
        ),
        "t:1..99 p:1..99; t(n:1..9); if sum(n) <= 20"
    );
    let word = "The first line has an integer $n$ ($2 \\le n \\le 9$) — the length of the word.\n\
        The second line has the word $s$. Here $1$ means a lamp, and $0$ means a gap.";
    assert_eq!(described("", word, "2\n01"), "n:2..9; s:[10]{n}");
}

#[test]
fn no_cut_of_a_text_makes_it_panic() {
    let text = format!(
        "{TESTS}{GRID} Then é $2n$ lines — (a) `+ x`, \"1 l r\". {LIST} There are exactly two walls."
    );
    let cuts =
        text.char_indices().map(|(at, sign)| [&text[..at], &text[at + sign.len_utf8()..]].concat());
    assert!(cuts.filter(|it| !described("", it, "").starts_with("error")).count() > 50);
}
