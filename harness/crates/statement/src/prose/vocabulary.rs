//! The words with which prose describes the lines of an input. A new wording is one entry here.

/// What an item of a line is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noun {
    Number,
    /// Its length is given apart from it, as in "an array of length n".
    Array,
    String,
    Letter,
}

pub const NOUNS: [(Noun, &str); 4] = [
    (
        Noun::Number,
        "integer integers number numbers value values element elements parameters ints intergers",
    ),
    (Noun::Array, "array sequence permutation list"),
    (Noun::String, "string strings word words pattern bitstring bitstrings"),
    (Noun::Letter, "character characters letter letters symbol symbols digit digits bits chars"),
];

/// Before a noun, these say nothing.
pub const EMPTY_ADJECTIVES: &str = "a an the single exactly only just space-separated space separated space-delimited spaced bracket \
    given following more other additional whole initial natural latin english integer";
pub const DISTINCT: &str = "distinct different unique pairwise";
/// Before a noun, or as the noun, these say something of its values. Each has the words that say it.
pub const ADJECTIVES: &[(&str, &str)] = &[
    (DISTINCT, "is distinct"),
    ("positive natural", "is positive"),
    ("non-negative nonnegative", "is non-negative"),
    ("even", "is even"),
    ("odd", "is odd"),
    ("prime", "is prime"),
    ("sorted non-decreasing", "is sorted"),
    ("increasing", "is increasing"),
    ("non-increasing", "is non-increasing"),
    ("permutation", "is permutation"),
    ("non-empty nonempty", "is non-empty"),
    ("binary bit bits bitstring bitstrings", "consists binary string"),
    ("lowercase small lower-case", "consists lowercase"),
    ("uppercase capital upper-case", "consists uppercase"),
    ("real decimal", "is real with unknown decimals"),
];
pub const NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

pub const LINE: &str = "line row";
pub const LINES: &str = "lines rows";
/// Before "line", these make it one line, and not each of several.
pub const LATER_ORDINALS: &str = "second third fourth fifth sixth last";
pub const ORDINALS: &str = "first next only single sole following one another";
/// A sentence about the format has one of these before its items, or starts with "each".
pub const FORMAT_WORDS: &str = "line lines row rows input test tests testcase testcases case cases then next finally \
    followed follow follows following after description";
/// One of these comes before the items.
pub const VERBS: &str = "contain contains containing has have having consist consists consisting is are given gives follow \
    follows followed with of by then next finally be holds includes comes come features for read provides as";
/// After "if `t = 1`", one of these comes with the items of that kind.
pub const CASE_VERBS: &str = "follow follows followed contain contains line next given";
/// A sentence that starts so explains the input, and adds no line.
pub const NO_FORMAT_STARTS: &str = "if otherwise let note additional here";
pub const TESTS_OR_ROWS: &str = "cases testcases tests queries description descriptions";
/// After these, the words describe the items before them.
pub const GLOSS_WORDS: &str = "where denoting describing representing which that meaning indicating specifying \
    corresponding denotes denote describes describe represents represent each consisting containing separated \
    respectively defining giving signifying stating";
pub const TESTS: &str = "test tests testcase testcases test-cases cases datasets sets scenarios";
pub const PROMISES: &str =
    "guaranteed guarantee guarantees assume assumed assured ensured promised additional";
/// What follows is for those who write tests.
pub const HACKS: &str = "hack hacks hacking";

/// Without one of these, words that describe an item say nothing of its values.
pub const RESTRICTIONS: &str = "distinct different unique pairwise sorted increasing decreasing ascending descending \
    non-decreasing non-increasing nondecreasing nonincreasing non-ascending non-descending chronological strictly exactly most least exceed exceeds exceeding \
    greater less larger smaller no not non never none neither without don't doesn't won't isn't aren't cannot only even odd prime primes \
    divisible coprime multiples simple acyclic connected positive negative non-negative nonnegative \
    non-zero nonzero non-empty nonempty equal equals valid correct regular balanced convex clockwise counter-clockwise \
    counterclockwise random randomly uniformly always must palindrome palindromic real twice once guaranteed guarantee \
    assume satisfying satisfies satisfy lowercase uppercase binary permutation obtained generated unordered ordered \
    cactus forest polygon bipartite adjacency disjoint non-overlapping non-intersecting perfect";
/// Those of them that a story has too.
pub const COMPARISONS: &str = "exactly most least exceed exceeds greater less larger smaller no not never without \
    don't doesn't won't isn't aren't cannot only equal equals always must once obtained non-empty";
/// Such a word restricts nothing if one of the others follows it.
pub const HARMLESS_BEFORE: [(&str, &str); 8] = [
    ("without", "spaces quotes whitespace any separators"),
    ("most least", "expensive recent significant"),
    ("connected", "by with to vertices nodes"),
    ("not", "necessarily"),
    ("equal equals", "to the"),
    ("must", "be leave choose"),
    ("positive", "integers integer"),
    ("obtained", "from"),
];
/// The same for words that describe a single number, such as "the number of distinct colors".
pub const RESTRICTIONS_OF_ONE: &str = "even odd prime divisible guaranteed guarantee assume real";
/// A sentence with one of these explains what a value means.
pub const MEANINGS: &str = "denote denotes denoting denoted mean means meaning represent represents representing \
    represented indicate indicates indicating correspond corresponds corresponding stands describe describes \
    describing signifies specifies if otherwise connects goes leads need print output";
pub const SYMBOL_NAMES: [(&str, &str); 4] = [
    ("asterisk asterisks", "*"),
    ("dot dots", "."),
    ("underscore underscores", "_"),
    ("question-mark question-marks", "?"),
];
pub const PARENTS: &str = "parent parents ancestor ancestors boss bosses superior supervisor";
