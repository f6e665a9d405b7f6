//! Whole sentences of prose, as patterns. A new wording is one line here.

use crate::claim::Graph;

/// These may start a sentence, and say nothing.
pub const OPENINGS: &[&str] = &[
    "it is/was also? guaranteed/guranteed/garanteed/assured/ensured/promised also? that?",
    "it's/its also? guaranteed that?",
    "we/input/tests/authors guarantee/guarantees that?",
    "you are guaranteed that?",
    "there is additional constraint",
    "you may/can also? assume that?",
    "additional/extra constraint/constraints on/for/of? input? data?",
    "please? note/notice/remember that?",
    "similarly/also/additionally/moreover/furthermore/besides/here/and/but/however/so/where/finally/such/that/therefore",
    "in addition/particular",
    "in this version/subtask of? this? problem/task?",
    "it is known/given that",
    "in/for/within each/every/single/one/all? test/tests/input/testcase file/case/cases/data?",
];
pub const RESTATEMENTS: [&str; 4] =
    ["that is", "in other words", "more? formally", "which/this/that means that?"];
pub const PERMISSIONS: [&str; 3] = ["may/might _", "there can", "possible that/for"];
/// A gloss that starts so tells what the values mean in the story.
pub const STORY_OPENINGS: [&str; 5] = [
    "you must",
    "that there/you",
    "meaning/indicating/denoting that",
    "the number/time/cost/amount of/that/when/to",
    "where # is/denotes/represents the",
];
/// These restrict values, though none of their words does.
pub const RESTRICTING_PHRASES: [&str; 5] = [
    "power/powers of two",
    "power/powers of #",
    "sum/sums/up to #",
    "whose sum/product/total",
    "that/which starts/begins/ends with",
];
/// The last of these three words restricts nothing.
pub const HARMLESS_ENDINGS: [&str; 2] = ["# are connected", "number of different/distinct"];
/// After a formula, this says where it holds.
pub const POSITIONS: &str = "for all/each/every/any valid/possible? # from? #? to? #?";
/// At the end of a sentence, this means the whole grid or string.
pub const WHOLE_GRID: &str = "in/on grid/field/board/map/table/matrix/string";
/// These are left out before a pattern is tried.
pub const FILLERS: &str = "a an the given all always also indeed these";

/// After a comma or "and", these start the description of another line.
pub const NEXT_LINES: [&str; 6] = [
    "followed by a/one line",
    "followed by # lines",
    "a/one/another line with/containing",
    "second/third/fourth/fifth/sixth/last/next line/contains",
    "second/third/fourth/fifth/sixth/last/next one contains/has",
    "then/finally # lines/rows",
];
pub const ONE_PER_LINE: [&str; 3] = ["one per line", "separate/own/new line", "separate lines"];

pub enum Fact {
    /// It says nothing of the values.
    Nothing,
    /// It is about the lines. With a promise, it would say more than that.
    Layout,
    Graph(Graph),
    /// Its formulas are the vertex to start from, and perhaps the one to reach.
    Reach,
    DistinctRows,
    /// It means the same as this sentence, in which `X` and `Y` are its formulas, and `LIST`
    /// is the last list.
    Same(&'static str),
}

#[rustfmt::skip]
pub const FACTS: &[(&str, Fact)] = &[
    // The lines and the tests.
    ("each/input/test/there/this * multiple/several/many/more * test/tests/testcases/sets/cases/data/input *", Fact::Layout),
    ("* follow/follows/followed/described/below *", Fact::Layout),
    ("* description/descriptions *", Fact::Layout),
    ("* empty/blank line/lines *", Fact::Layout),
    ("* consists/consist/contains/takes/occupies/has/given/are/is * exactly? * line/lines *", Fact::Layout),
    ("* types/type/forms/formats/kinds/format *", Fact::Layout),
    ("* of/in/following form *", Fact::Layout),
    ("* line * is empty/blank", Fact::Layout),
    ("* one of following *", Fact::Layout),
    // What is allowed.
    ("* are independent *", Fact::Nothing),
    ("* persist/persistent *", Fact::Nothing),
    ("* can/may * more than one/once *", Fact::Nothing),
    ("rows and columns are numbered *", Fact::Layout),
    ("* numbered/indexed/enumerated/labeled/1-indexed *", Fact::Layout),
    ("* in arbitrary/any order *", Fact::Layout),
    ("* separated by *", Fact::Layout),
    ("* not necessarily distinct/different/unique/connected/sorted/simple? *", Fact::Nothing),
    ("* may/can/might/could be/have/contain/exist multiple/several/duplicate/duplicates/repeated/equal/same/self-loops/loops *", Fact::Nothing),
    ("* can be disconnected/empty/negative/repeated", Fact::Nothing),
    ("* not contain any other characters *", Fact::Nothing),
    ("* may/can/might/could coincide/overlap/intersect/repeat *", Fact::Nothing),
    ("there is/are no additional? bound/bounds/limit/limits/constraint/constraints/restriction/restrictions on/for *", Fact::Nothing),
    ("sum of * is not bounded/limited", Fact::Nothing),
    ("* do/does/may/might not have/need? to? be distinct/different/connected", Fact::Nothing),
    ("multiple/parallel/loops/self-loops * edges/loops/self-loops are allowed/possible", Fact::Nothing),
    ("root of tree is _? #", Fact::Nothing),
    ("tree is rooted at _? #", Fact::Nothing),
    ("* is/are allowed to have/contain *", Fact::Nothing),
    ("it is allowed *", Fact::Nothing),
    ("* can/may appear/occur multiple/several times *", Fact::Nothing),
    ("* not separated by *", Fact::Layout),
    ("see/refer/look *", Fact::Layout),
    ("* doesn't/not fit * bit *", Fact::Nothing),
    // What follows from the other constraints.
    ("* exists/exist for valid inputs", Fact::Nothing),
    // Graphs.
    ("* is/are undirected/bidirectional/bi-directional/bidirected/one-directional/two-way/one-way/directed/unidirectional _?", Fact::Nothing),
    ("* form/forms/is/are/represent/represents/describe/describes/constitute/make/define/defines/denote/specify up? valid/correct? undirected? connected? rooted/unrooted/weighted? tree/trees structure? rooted? with/on/of/at? root/size? at/in? vertex/node? #? vertices/nodes?", Fact::Graph(Graph::TREE)),
    ("* exactly/only one simple? path/route/way *", Fact::Graph(Graph::TREE)),
    ("* unique simple? path/route/way between *", Fact::Graph(Graph::TREE)),
    ("any/every/each two/pair * is/are connected * other/sequence/path *", Fact::Graph(Graph::CONNECTED)),
    ("* is/are connected", Fact::Graph(Graph::CONNECTED)),
    ("* contains/is/form/forms connected undirected? graph", Fact::Graph(Graph::CONNECTED)),
    ("* possible/can/able * reach/get/travel/go/move/pass * any/every/each * any/every/each *", Fact::Graph(Graph::CONNECTED)),
    ("* any/every/each * can/possible * reach/get/travel/go/pass/reached * any/every/each *", Fact::Graph(Graph::CONNECTED)),
    ("* possible from one/any _ to go/get/travel to any/every *", Fact::Graph(Graph::CONNECTED)),
    ("* possible/can * travel/get/go/move between any/every/each *", Fact::Graph(Graph::CONNECTED)),
    ("every/each/any _ is reachable from every/each/any *", Fact::Graph(Graph::CONNECTED)),
    ("there is/exists at? least? * path/route/way * between any/every/each *", Fact::Graph(Graph::CONNECTED)),
    ("* at most one/1 * between/connecting/connects *", Fact::Graph(Graph::NO_REPEATS)),
    ("* unordered? pair/two * at most one/1 road/edge/flight/route/connection *", Fact::Graph(Graph::NO_REPEATS)),
    ("* no more than one * between/connecting *", Fact::Graph(Graph::NO_REPEATS)),
    ("* pair/two * connected/joined * at most one *", Fact::Graph(Graph::NO_REPEATS)),
    ("no two _ connect/share/have/join same pair/endpoints/ends/two *", Fact::Graph(Graph::NO_REPEATS)),
    ("* no _ which/that? connect/connecting same pair *", Fact::Graph(Graph::NO_REPEATS)),
    ("edges/roads are not repeated", Fact::Graph(Graph::NO_REPEATS)),
    ("there are no repeated/multiple/duplicate/parallel _", Fact::Graph(Graph::NO_REPEATS)),
    ("there is/are no pair/two * connected by two/2 or more _", Fact::Graph(Graph::NO_REPEATS)),
    ("there are no loops/self-loops or/and multiple/parallel edges *", Fact::Graph(Graph::SIMPLE)),
    ("* no * itself/themselves", Fact::Graph(Graph::NO_LOOPS)),
    ("* connects/connect/between two? different/distinct _", Fact::Graph(Graph::NO_LOOPS)),
    ("endpoints/ends of each/every _ are different/distinct", Fact::Graph(Graph::NO_LOOPS)),
    ("there is/exists * path/route/way from _ # to _ #", Fact::Reach),
    ("there is/exists * path/route/way from _ # to any/every/each? other? _", Fact::Reach),
    ("* possible/can reach/get/travel/go from _ # to _ #", Fact::Reach),
    ("* possible/can reach/get/travel/go from _ # to any/every/each other? _", Fact::Reach),
    ("every/each/any? _ is/are/can be? reachable/reached from _ #", Fact::Reach),
    // Rows and values.
    ("no two _ will? are/lie/have/share/be located? in/at/on? same? cell/point/position/coordinates/location", Fact::DistinctRows),
    ("there are no two equal/identical pairs/points *", Fact::DistinctRows),
    ("numbers/integers/elements/they/array/sequence form/forms/are permutation of length/size #", Fact::Same("1 ≤ LIST ≤ X ; LIST is distinct")),
    ("# is/forms valid? permutation of # elements/integers/numbers", Fact::Same("1 ≤ X ≤ Y ; X is distinct")),
    ("# is/forms/form valid? permutation", Fact::Same("X is permutation")),
    ("numbers/integers/elements/they form/are permutation", Fact::Same("LIST is permutation")),
    ("# form/forms permutation of #", Fact::Same("X is permutation Y")),
    ("no number/integer/value/element appears/occurs more than once", Fact::Same("LIST is distinct")),
    ("each/every number/integer/value appears/occurs at most once", Fact::Same("LIST is distinct")),
    ("there are no duplicates in #", Fact::Same("X is distinct")),
    ("# is/forms valid? permutation of length/size #", Fact::Same("1 ≤ X ≤ Y ; X is distinct")),
    ("each/every element/number/value belongs/lies to/in segment/range/interval #", Fact::Same("LIST ∈ X")),
    ("each/every/any integer/number/value value? occurs/appears in # no more than twice", Fact::Same("each value occurs at most 2 times in X")),
    ("numbers/values/elements/integers occur/appear exactly one/once time?", Fact::Same("LIST is distinct")),
    ("no pair/point/cell/segment/range appears/occurs/is * more than once *", Fact::DistinctRows),
    ("no two _ coincide", Fact::DistinctRows),
    ("no/each unordered pair * appears/occurs/is * more/most than? once *", Fact::Graph(Graph::NO_REPEATS)),
    ("no edge/road appears/occurs/is * more than once *", Fact::Graph(Graph::NO_REPEATS)),
    ("each/every edge/road/pair of? vertices/nodes? appears/occurs/is * at most once *", Fact::Graph(Graph::NO_REPEATS)),
    ("no pair/friendship/edge/road is/will/occurs/appears * twice *", Fact::Graph(Graph::NO_REPEATS)),
    ("_? edges/roads/connections * are pairwise? distinct/different/unique", Fact::Graph(Graph::NO_REPEATS)),
    ("_? segments/points/pairs/cells/intervals * are pairwise? distinct/different/unique", Fact::DistinctRows),
    ("_? _ lie/are/located at pairwise? distinct/different coordinates/points/positions", Fact::DistinctRows),
    ("each/every integer/number/value from # to # occurs/appears in? #? exactly once *", Fact::Same("X ≤ LIST ≤ Y ; LIST is distinct")),
    ("each/every integer/number/value from # to # occurs/appears exactly twice *", Fact::Same("X ≤ LIST ≤ Y ; each value occurs at most 2 times in LIST")),
];
