//! What only the text of the task says, and not the sections on the input.

use crate::claim::{Choice, Claim, Constraint, Graph};
use crate::layout::Layout;
use crate::math::signs;
use crate::math::term::Term;
use crate::page::Page;
use crate::prose::story;
use gavel_input::description::outline::{Direction, FieldId, Modifier};

const TREE_WORDS: &str = "tree|木";
const ONE_WAY_WORDS: &str = " directed|DAG|one-way|unidirectional|有向|一方通行";
const TWO_WAY_WORDS: &str = "undirected|bidirectional|two-way|both directions|無向|双方向";
const ACYCLIC_WORDS: &str = "acyclic|DAG|no directed cycle|no cycle";
/// `#` is the name of a number. Blanks do not count.
const LENGTH_PHRASES: &str = "length#|length-#|長さ#|#columns|#verticalcolumns|横#|#列";
const GRAPH_PHRASES: [(&str, Graph); 4] = [
    (
        "connected undirected|connected graph|undirected connected|connected weighted|weighted connected|connected simple|graph is connected|exists a path between|path between any|path between every|reachable from any",
        Graph::CONNECTED,
    ),
    (
        "simple graph|simple undirected|simple connected|simple directed|simple weighted",
        Graph::SIMPLE,
    ),
    ("self-loop|self loop|without loops", Graph::NO_LOOPS),
    ("multiple edges|multi-edge|parallel edges", Graph::NO_REPEATS),
];
const ALPHABET_PHRASES: [(&str, &str); 7] = [
    ("binary string|bit string|binary matrix|binary grid|01-string", "01"),
    ("bracket sequence|parentheses", "()"),
    ("lowercase and uppercase|uppercase and lowercase", "a-zA-Z"),
    ("lowercase|a-z", "a-z"),
    ("uppercase|capital|A-Z", "A-Z"),
    ("digits", "0-9"),
    ("`0` and `1`|0 and 1|zeros and ones|zeroes and ones", "01"),
];
const PERMISSIONS: &str =
    " may | can be | can have | can contain | might | could |possibly|not necessarily|allowed";
const GIVEN_PHRASES: &str = "given|Given| has a| have a|There is a|There are ";
const DISTINCT_PHRASES: &str = "permutation|distinct integers|distinct positive|distinct non-negative|distinct numbers|pairwise distinct";

fn mentions(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|it| text.contains(it))
}

/// The name `a` is also an article, so it must have an index or follow a noun.
fn names(sentence: &str, list: &str) -> bool {
    [" #_", "array # ", "permutation # ", "sequence # "]
        .iter()
        .any(|it| sentence.contains(&it.replace('#', list)))
}

/// What the whole page says of the direction of edges. `None` if it speaks of both kinds.
pub fn direction(page: &Page) -> Option<Direction> {
    let text = format!("{}{}{}", page.task, page.constraints, page.input);
    match (mentions(&text, ONE_WAY_WORDS), mentions(&text, TWO_WAY_WORDS)) {
        (true, true) => None,
        (true, false) => Some(Direction::Directed),
        (false, _) => Some(Direction::Undirected),
    }
}

/// For a statement with a picture, whose constraints say nearly all.
pub fn hints(page: &Page, layout: &Layout) -> Vec<Constraint> {
    let task = signs::normalise(&page.task.replace('\n', " "));
    let tree = mentions(&task, TREE_WORDS).then_some(Claim::Graph(Graph::TREE));
    let is_acyclic =
        layout.direction == Some(Direction::Directed) && mentions(&task, ACYCLIC_WORDS);
    let claims = tree.into_iter().chain(is_acyclic.then_some(Claim::Graph(Graph::ACYCLIC)));
    let dense = task.replace(' ', "");
    let lengths = layout.ids().flat_map(|id| lengths_of(id, &dense, layout));
    claims.chain(lengths).map(|it| Constraint::hint(vec![it.into()])).collect()
}

fn lengths_of(string: FieldId, dense_task: &str, layout: &Layout) -> Vec<Claim> {
    let name = |id: FieldId| Term::index(layout.written_name(id));
    let is_called_length =
        |&id: &FieldId| mentions(dense_task, &LENGTH_PHRASES.replace('#', layout.written_name(id)));
    (0..string)
        .filter(is_called_length)
        .map(|length| Claim::UsualLength(name(string), name(length)))
        .collect()
}

/// For a statement in prose, which leaves much to its story.
pub fn of_story(page: &Page, layout: &Layout) -> Vec<Constraint> {
    // Some archives repeat the sections in the task.
    let is_own = |line: &&str| {
        line.len() < 20 || !page.input.contains(line.trim()) && !page.output.contains(line.trim())
    };
    let story = Vec::from_iter(page.task.lines().filter(is_own)).join("\n");
    let text = signs::normalise(&format!("{story} {}", page.input).replace('\n', " "));
    let asserted = || text.split(". ").filter(|it| !mentions(it, PERMISSIONS));
    let graphs =
        GRAPH_PHRASES.iter().filter(|(phrases, _)| asserted().any(|it| mentions(it, phrases)));
    let mut claims = vec![Claim::Graph(Graph::TREE)];
    claims.extend(graphs.map(|(_, graph)| Claim::Graph(*graph)));
    for id in layout.ids() {
        let name = || Term::index(layout.written_name(id));
        if layout.is_word(id) {
            let alphabets = ALPHABET_PHRASES.iter().filter(|(phrases, _)| mentions(&text, phrases));
            claims.extend(
                alphabets.map(|(_, letters)| Claim::Choices(name(), Choice::of_letters(letters))),
            );
        } else if layout.is_list(id) {
            claims.extend(text.contains("permutation").then(|| Claim::Permutation(name(), None)));
            let is_called_distinct =
                |it: &str| mentions(it, DISTINCT_PHRASES) && names(it, layout.written_name(id));
            let is_distinct =
                asserted().filter(|it| mentions(it, GIVEN_PHRASES)).any(is_called_distinct);
            claims.extend(is_distinct.then(|| Claim::Modifier(name(), Modifier::Distinct)));
        }
    }
    let hints = claims.into_iter().map(|it| Constraint::hint(vec![it.into()]));
    story::promises(&format!("{story}\n{}", page.output)).into_iter().chain(hints).collect()
}
