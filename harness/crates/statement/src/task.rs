//! What often only the text of the task says, and not its constraints.

use crate::claim::Graph;
use crate::layout::Layout;
use crate::math::signs;
use crate::math::term::Term;
use crate::page::Page;
use gavel_input::description::outline::{Connection, FieldId};

const TREE_WORDS: [&str; 2] = ["tree", "木"];
const DIRECTION_WORDS: [&str; 4] = [" directed", "one-way", "有向", "一方通行"];
/// `#` is the name of a number. Blanks do not count.
const LENGTH_PHRASES: &str = "length#|length-#|長さ#|#columns|#verticalcolumns|横#|#列";

pub fn is_directed(page: &Page) -> bool {
    DIRECTION_WORDS.iter().any(|word| page.task.contains(word))
}

/// Each addition makes the description stricter, and stays only if the samples fit it.
pub fn complete(layout: &mut Layout, page: &Page) {
    let mut tree = layout.clone();
    if TREE_WORDS.iter().any(|word| page.task.contains(word))
        && tree.enter_graph(Graph { connection: Connection::Tree, ..Graph::default() }).is_ok()
        && tree.fit(&page.samples).is_ok()
    {
        *layout = tree;
    }
    let task = signs::normalise(&page.task.replace('\n', " ")).replace(' ', "");
    for id in layout.ids() {
        if !layout.facts[id].is_string || layout.is_bounded(id) || page.samples.is_empty() {
            continue;
        }
        let is_called_length = |&number: &FieldId| {
            let name = &layout.field(number).name;
            LENGTH_PHRASES.split('|').any(|it| task.contains(&it.replace('#', name)))
        };
        let with_length = |number: FieldId| {
            let mut sized = layout.clone();
            let sizes = &mut sized.facts[id].sizes;
            sizes.low.stated.push(Term::Field(number, Vec::new()));
            sizes.high.stated.push(Term::Field(number, Vec::new()));
            (sized.is_bounded(id) && sized.fit(&page.samples).is_ok()).then_some(sized)
        };
        if let Some(sized) = (0..id).filter(is_called_length).find_map(with_length) {
            *layout = sized;
        }
    }
}
