//! What often only the text of the task says, and not its constraints.

use super::layout::{Graph, Layout};
use super::page::Page;
use super::term::Term;
use super::{fits_samples, signs};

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
        && tree.enter_graph(Graph { is_tree: true, ..Graph::default() }).is_some()
        && fits_samples(&tree, page)
    {
        *layout = tree;
    }
    let task = signs::normalise(&page.task.replace('\n', " ")).replace(' ', "");
    for id in 0..layout.fields.len() {
        if !layout.fields[id].is_string || layout.is_bounded(id) || page.samples.is_empty() {
            continue;
        }
        let is_called_length = |&number: &usize| {
            let name = &layout.fields[number].name;
            LENGTH_PHRASES.split('|').any(|it| task.contains(&it.replace('#', name)))
        };
        let with_length = |number: usize| {
            let mut sized = layout.clone();
            let sizes = &mut sized.fields[id].sizes;
            sizes.lows.push(Term::Field(number, Vec::new()));
            sizes.highs.push(Term::Field(number, Vec::new()));
            (sized.is_bounded(id) && fits_samples(&sized, page)).then_some(sized)
        };
        if let Some(sized) = (0..id).filter(is_called_length).find_map(with_length) {
            *layout = sized;
        }
    }
}
