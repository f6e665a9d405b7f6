//! Reads an input that is described in sentences, as on Codeforces, CSES and HDU.
//!
//! `cutter` cuts the text into `pieces`. `steps` reads the sentences about lines, and `structure`
//! makes a layout of them. `values`, `glosses` and `promises` read all that is said about values. The wordings
//! are in `vocabulary` and `phrases`.

mod cutter;
mod glosses;
mod item;
mod kinds;
mod legend;
mod meanings;
mod pattern;
mod phrases;
mod pieces;
mod promises;
mod referents;
mod remarks;
mod rows;
mod shown;
mod steps;
pub mod story;
mod structure;
#[cfg(test)]
mod tests;
mod totals;
mod values;
mod vocabulary;

use crate::claim::{Claim, Constraint};
use crate::layout::Layout;
use crate::math::formula::Formula;
use crate::math::signs;
use crate::math::term::{Function, INDEX_LETTERS, Term};
use crate::reason::{Read, Reason, require};
use gavel_input::description::outline::FieldId;
use legend::Legend;
use pieces::{Piece, Sentence, Written, flattened, has};
use referents::Referents;
use remarks::restatement;
use shown::ShownSymbols;
use steps::{Place, Revision, Step, Stepper};
pub use structure::Style;
use structure::{Builder, Fields};
use vocabulary::{HACKS, PROMISES, TESTS};

const MOST_SENTENCES: usize = 80;
const MOST_PIECES: usize = 200;
const LONGEST_SENTENCE: usize = 2000;
const SPARE_NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// The section on the input, and then the lines of the constraints.
pub struct Prose {
    /// Each with its steps, if it describes the format.
    sentences: Vec<(Vec<Piece>, Vec<Step>)>,
    marks_formulas: bool,
}

/// A layout, and the fields of each item of each step.
pub struct Format {
    pub layout: Layout,
    fields: Vec<Vec<Fields>>,
}

impl Prose {
    pub fn new(input: &str, constraints: &str) -> Read<Self> {
        let marks_formulas = signs::marks_formulas(input);
        let is_for_hacks = |it: &Sentence| {
            it.starts_paragraph
                && has(&it.pieces[..it.pieces.len().min(4)], HACKS)
                && it.pieces.len() < 16
        };
        let input = cutter::sentences(input).into_iter().take_while(|it| !is_for_hacks(it));
        let (input, constraints) = (Vec::from_iter(input), cutter::sentences(constraints));
        require(
            input.len() + constraints.len() <= MOST_SENTENCES
                && input.iter().chain(&constraints).all(|it| is_short(&it.pieces)),
            Reason::TooLong,
        )?;
        let mut stepper = Stepper::default();
        let mut sentences: Vec<(Vec<Piece>, Vec<Step>)> = Vec::new();
        for sentence in
            input.into_iter().flat_map(steps::by_lines).filter(|it| !is_on_hacks(&it.pieces))
        {
            let mut steps = stepper.steps(&sentence);
            if steps.first().is_some_and(|it| it.place == Place::Kind) {
                drop_words_on_tag(&mut sentences);
            }
            let last_line = sentences.iter_mut().flat_map(|(_, steps)| steps).last();
            if let Some((last_line, step)) = last_line.zip(steps.first_mut()) {
                revise(last_line, step);
            }
            let says_it_again =
                restatement(&sentence.pieces).is_some_and(|(said, _)| said.is_empty());
            match sentences.last_mut() {
                Some((last, earlier)) if says_it_again && earlier.is_empty() => {
                    last.extend([Piece::Mark(',')].into_iter().chain(sentence.pieces))
                }
                _ => sentences.push((sentence.pieces, steps)),
            }
        }
        sentences.extend(constraints.into_iter().map(|it| (it.pieces, Vec::new())));
        Ok(Self { sentences, marks_formulas })
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.sentences.iter().flat_map(|(_, steps)| steps)
    }

    pub fn describes_lines(&self) -> bool {
        self.steps().any(|it| !it.items.is_empty())
    }

    pub fn format(&self, style: Style) -> Read<Format> {
        let mentions_tests = self.sentences.iter().any(|(pieces, _)| has(pieces, TESTS));
        let mut builder = Builder::new(style, mentions_tests);
        let fields = self.steps().map(|step| builder.add(step)).collect::<Read<_>>()?;
        let mut layout = builder.finish()?;
        for id in layout.ids().filter(|&it| layout.field(it).name.is_empty()).collect::<Vec<_>>() {
            layout.outline.fields[id].name = self.name_for(&layout, id);
        }
        layout.rename_twins();
        Ok(Format { layout, fields })
    }

    /// The first name in a formula that no field has, and that suits this one.
    fn name_for(&self, layout: &Layout, id: FieldId) -> String {
        let formulas =
            self.sentences.iter().flat_map(|(pieces, _)| flattened(pieces)).filter_map(|piece| {
                match piece {
                    Piece::Math(text) => Formula::parse(text),
                    _ => None,
                }
            });
        let terms = Vec::from_iter(formulas.flat_map(|it| it.places.concat()));
        let is_single = layout.is_single_number(id);
        let suitable = terms.iter().flat_map(Term::parts).filter_map(|part| match part {
            Term::Name(name, indices) if indices.is_empty() == is_single => Some(name.as_str()),
            Term::Call(Function::Bars, inside) if layout.is_word(id) => inside[0].letter(),
            _ => None,
        });
        let spare = layout.is_word(id).then_some("s").into_iter().chain(SPARE_NAMES);
        let is_free = |name: &&str| {
            !layout.has_field(name)
                && !layout.has_field(&format!("{name}1"))
                && !INDEX_LETTERS.contains(name)
        };
        suitable.chain(spare).find(is_free).map_or_else(|| format!("x{id}"), str::to_owned)
    }

    /// All that it says about values. `format` may also be one that the user gave.
    pub fn constraints(&self, Format { layout, fields }: &Format) -> Vec<Constraint> {
        let legend = Legend::of(self.sentences.iter().map(|(pieces, _)| &pieces[..]));
        let (mut constraints, mut referents) = (Vec::new(), Referents::new(layout, legend));
        let mut fields = fields.iter();
        let mut shown = ShownSymbols::default();
        for (pieces, steps) in &self.sentences {
            if steps.is_empty() {
                constraints.push(Constraint::stated(Written(pieces), referents.read(pieces)));
            }
            for step in steps {
                let fields = fields.next().map_or(&[][..], Vec::as_slice);
                constraints.extend(values::constraints(step, fields, layout, &mut referents));
                if !step.items.is_empty() {
                    constraints.extend(std::mem::take(&mut shown).hint(layout));
                    shown.line = fields.concat();
                }
            }
            shown.add(pieces, layout, self.marks_formulas);
        }
        constraints.extend(shown.hint(layout));
        constraints.extend(usual_lengths(layout, referents.meanings.length()));
        constraints
    }
}

/// A string without a length of its own has the number that is called a length.
fn usual_lengths(layout: &Layout, length: Option<&String>) -> Vec<Constraint> {
    let strings = layout.ids().filter(|&it| layout.facts[it].is_string);
    let hint = |id: FieldId| {
        let claim = Claim::UsualLength(Term::index(layout.written_name(id)), Term::index(length?));
        Some(Constraint::hint(vec![claim.into()]))
    };
    strings.filter_map(hint).collect()
}

/// For a line in a list of constraints, which may also be a whole sentence of prose.
pub fn read_constraint(line: &str) -> Option<Vec<crate::claim::Sentence>> {
    let [only] = &cutter::sentences(line)[..] else { return None };
    let is_english = line.chars().all(|it| it.is_ascii() || !it.is_alphabetic());
    let said = Some(&only.pieces).filter(|it| is_english && is_short(it))?;
    Referents::default().read_promise(said).ok().filter(|it| !it.is_empty())
}

/// A line of the input may also count hacks.
fn is_on_hacks(pieces: &[Piece]) -> bool {
    has(pieces, HACKS) && !has(pieces, "line")
}

fn is_short(pieces: &[Piece]) -> bool {
    flattened(pieces).len() <= MOST_PIECES && Written(pieces).to_string().len() <= LONGEST_SENTENCE
}

/// The kinds of a row say what its first number may be, so the words on that are not needed.
fn drop_words_on_tag(sentences: &mut Vec<(Vec<Piece>, Vec<Step>)>) {
    while sentences
        .pop_if(|(pieces, steps)| {
            steps.is_empty() && has(pieces, "first") && !has(pieces, PROMISES)
        })
        .is_some()
    {}
}

fn revise(last_line: &mut Step, step: &mut Step) {
    match (step.revision, last_line.items.first_mut()) {
        (Some(Revision::Replaces), _) => last_line.items.clear(),
        (Some(Revision::Names), Some(unnamed)) => {
            for item in step.items.drain(..) {
                unnamed.columns = item.columns;
                unnamed.tail.extend([Piece::Mark('—')].into_iter().chain(item.tail));
            }
        }
        _ => {}
    }
}

impl From<Layout> for Format {
    fn from(layout: Layout) -> Self {
        Self { layout, fields: Vec::new() }
    }
}
