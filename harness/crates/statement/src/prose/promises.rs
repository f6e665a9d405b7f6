//! Reads what prose says about the values of an input.

use super::item::quantity;
use super::pattern::{matched, occurs};
use super::phrases::{FACTS, FILLERS, Fact, POSITIONS, WHOLE_GRID};
use super::pieces::{Piece, Written, flattened, has, without, words};
use super::referents::{Referents, Unnamed};
use super::remarks::{self, is_restricting, restatement, without_opening};
use super::totals;
use super::vocabulary::{PROMISES, RESTRICTIONS};
use crate::claim::{Claim, ONLY_STRING, Sentence};
use crate::math::term::{Function, Term};
use crate::reason::{Read, Reason, require};
use crate::sentence::{self, Bound};
use gavel_input::description::outline::Reach;

/// How often a sentence may be cut into clauses, and at how many places that is tried each time.
const MOST_CUTS: usize = 3;
const MOST_PLACES: usize = 6;
const CLAUSE_VERBS: &str = "is are will has have can does do contains appears occurs";

type Said = Read<Vec<Sentence>>;

/// How a sentence, or a part of one, is read.
#[derive(Clone, Copy)]
struct Manner {
    /// It is then no mere explanation.
    is_promised: bool,
    cuts_left: usize,
}

impl Referents {
    pub fn read(&self, pieces: &[Piece]) -> Said {
        self.sentence(pieces, Manner { is_promised: has(pieces, PROMISES), cuts_left: MOST_CUTS })
    }

    pub fn read_promise(&self, pieces: &[Piece]) -> Said {
        self.sentence(pieces, Manner { is_promised: true, cuts_left: MOST_CUTS })
    }

    /// For words that go on from the last item, such as "consisting of digits".
    pub fn read_predicate(&self, pieces: &[Piece]) -> Said {
        if let [name @ Piece::Math(_), adjective, ..] = pieces
            && adjective.is("even odd prime divisible")
        {
            return self.read(&[std::slice::from_ref(name), &words("is"), &pieces[1..]].concat());
        }
        let has_own_subject = occurs("# is/are/divides", pieces).is_some_and(|at| at < 4);
        let stands_alone = has_own_subject || pieces.iter().any(Piece::is_relation);
        match &self.last {
            Some(last) if !stands_alone || has(pieces, "length") => {
                let whole = [&[Piece::Math(last.clone())], &words("is")[..], pieces].concat();
                self.constraint(&whole).or_else(|_| self.read(pieces))
            }
            _ => self.read(pieces),
        }
    }

    fn sentence(&self, pieces: &[Piece], manner: Manner) -> Said {
        let pieces = &without_guaranteed_to(without_positions(without_opening(pieces)));
        if occurs("not guaranteed/necessary", pieces).is_some_and(|at| at < 3) {
            return Ok(Vec::new());
        }
        let obstacle = match self.clause(pieces, manner.is_promised) {
            Err(obstacle) if manner.cuts_left > 0 => obstacle,
            said => return said,
        };
        self.in_parts(pieces, Manner { cuts_left: manner.cuts_left - 1, ..manner }).ok_or(obstacle)
    }

    fn in_parts(&self, pieces: &[Piece], manner: Manner) -> Option<Vec<Sentence>> {
        let part = |pieces: &[Piece]| self.sentence(pieces, manner).ok();
        // Either side of "that is" says it all. But the second may repeat only the last clause.
        if let Some((said, again)) = restatement(pieces) {
            let earlier = &said[..said.iter().rposition(|it| it.is("and")).unwrap_or(0)];
            let earlier = if has(earlier, CLAUSE_VERBS) { earlier } else { &[] };
            return part(said).or_else(|| Some([part(earlier)?, part(again)?].concat()));
        }
        if pieces.iter().any(is_remark) {
            return part(&Vec::from_iter(pieces.iter().filter(|it| !is_remark(it)).cloned()));
        }
        if let Some((at, aside)) = (0..pieces.len()).find_map(|at| Some((at, pieces[at].aside()?)))
        {
            let says_it_again = restatement(aside).is_some();
            return match (part(&[&pieces[..at], &pieces[at + 1..]].concat()), part(aside)) {
                (Some(outside), Some(inside)) => Some([outside, inside].concat()),
                (outside, None) => {
                    outside.filter(|_| says_it_again || !is_restricting(aside, RESTRICTIONS))
                }
                (None, inside) => {
                    inside.filter(|it| says_it_again && !it.is_empty() && at + 1 == pieces.len())
                }
            };
        }
        let both = |at: usize| Some([part(&pieces[..at])?, part(&pieces[at + 1..])?].concat());
        let inner = 1..pieces.len().saturating_sub(1);
        inner.filter(|&at| separates_clauses(pieces, at)).take(MOST_PLACES).find_map(both)
    }

    fn clause(&self, pieces: &[Piece], is_promised: bool) -> Said {
        let says_nothing = pieces.iter().all(|it| it.is("then"))
            || remarks::is_theorem(pieces)
            || !is_promised && remarks::only_permits(pieces);
        if says_nothing {
            return Ok(Vec::new());
        }
        let bare = without_fillers(pieces);
        let fact = |is_wanted: &dyn Fn(&Fact) -> bool| {
            let mut wanted = FACTS.iter().filter(|(_, fact)| is_wanted(fact));
            wanted.find_map(|(pattern, fact)| self.of_fact(fact, &matched(pattern, &bare)?))
        };
        // As a constraint, these would be misread. A path from one vertex would be one between all.
        let special = || fact(&|it| matches!(it, Fact::Reach | Fact::Same(_)));
        if let Some(said) = totals::read(&self.with_sums(pieces), self.strings.as_deref())
            .map(|it| vec![it])
            .or_else(special)
        {
            return Ok(said);
        }
        // "All positions" are first the values that were called so, and only then any points.
        if let Some(said) = Unnamed::of(pieces).and_then(|it| self.about_called(&it)) {
            return Ok(said);
        }
        self.constraint(&self.with_names(pieces)).or_else(|obstacle| {
            fact(&|it| !(is_promised && matches!(it, Fact::Layout)))
                .or_else(|| self.about_unnamed(&Unnamed::of(pieces)?))
                .or_else(|| self.count_of_symbol(&bare))
                .or_else(|| (!is_promised && remarks::is_explanation(pieces)).then(Vec::new))
                .ok_or(obstacle)
        })
    }

    fn about_called(&self, sentence: &Unnamed) -> Option<Vec<Sentence>> {
        let name = self.name_of(sentence.subject).filter(|it| Some(it) == self.list.as_ref())?;
        self.constraint(&sentence.named(&name)).ok()
    }

    fn about_unnamed(&self, sentence: &Unnamed) -> Option<Vec<Sentence>> {
        let about = |name: &String| self.constraint(&sentence.named(name)).ok();
        let lists_choices = |said: &Vec<Sentence>| {
            said.iter().flat_map(|it| &it.claims).any(|it| matches!(it, Claim::Choices(..)))
        };
        let choices = self.owner_of_choices(sentence.subject).and_then(about).filter(lists_choices);
        choices.or_else(|| about(&self.name_of(sentence.subject)?))
    }

    /// Such as "there is at least one wall in the grid".
    fn count_of_symbol(&self, bare: &[Piece]) -> Option<Vec<Sentence>> {
        let place = occurs(WHOLE_GRID, bare).filter(|at| at + 2 == bare.len());
        let (start, rest) = bare[..place.unwrap_or(bare.len())].split_at_checked(2)?;
        matched("there is/are/exists", start)?;
        let (bound, [amount, called @ ..]) =
            rest.split_at(rest.iter().position(|it| quantity(it).is_some())?)
        else {
            return None;
        };
        let symbol = Term::Symbol(self.legend.symbol(called)?.to_owned());
        let count = Term::Call(Function::Count, vec![Term::index(ONLY_STRING), symbol]);
        let bound = match Written(bound).to_string().as_str() {
            "at least" => Bound::AtLeast,
            "at most" => Bound::AtMost,
            "exactly" => Bound::Exactly,
            _ => return None,
        };
        Some(vec![Claim::from(bound.on(count, quantity(amount)?)).into()])
    }

    fn of_fact(&self, fact: &Fact, formulas: &[String]) -> Option<Vec<Sentence>> {
        let claim = match fact {
            Fact::Nothing | Fact::Layout => return Some(Vec::new()),
            Fact::Same(template) => {
                let filled = |word: &str| match word {
                    "X" => formulas.first().map(|it| as_name(it)),
                    "Y" => formulas.get(1).cloned(),
                    "LIST" => self.list.as_deref().map(as_name),
                    _ => Some(word.to_owned()),
                };
                let words: Vec<String> = template.split(' ').map(filled).collect::<Option<_>>()?;
                return sentence::read(&words.join(" ")).ok();
            }
            Fact::Graph(graph) => Claim::Graph(*graph),
            Fact::Reach => {
                let ends: Vec<Term> =
                    formulas.iter().map(|it| Term::parse(it)).collect::<Option<_>>()?;
                Claim::Reach(Reach { from: ends.first()?.clone(), to: ends.get(1).cloned() })
            }
            Fact::DistinctRows => Claim::DistinctPoints,
        };
        Some(vec![Sentence::from(claim)])
    }

    /// Reads it as a line of a list of constraints. There, an unknown word could pass for a name, and
    /// a name for a letter.
    fn constraint(&self, pieces: &[Piece]) -> Said {
        let line = as_line(pieces);
        let all = flattened(pieces);
        let is_prose = |word: &String| {
            word.len() > 1
                && word.starts_with(char::is_lowercase)
                && all.iter().any(|it| it.is(word))
        };
        let unknown = sentence::unknown_words(&line).into_iter().filter(is_prose);
        if let Some(word) = unknown.max_by_key(String::len) {
            return Err(Reason::UnknownWords(word));
        }
        let said = sentence::read(&line)?;
        let is_name = |value: &str| {
            self.is_name(value) && all.iter().skip(1).any(|it| it.term() == Some(value))
        };
        let takes_name_for_letter = said.iter().flat_map(|it| &it.claims).any(
            |it| matches!(it, Claim::Choices(_, all) if all.iter().filter_map(|it| it.value()).any(is_name)),
        );
        require(!takes_name_for_letter, Reason::Wording).map(|()| said)
    }
}

/// The form that the patterns of `FACTS` are for.
pub fn without_fillers(pieces: &[Piece]) -> Vec<Piece> {
    without(pieces, FILLERS).into_iter().filter(|it| !it.is_mark(",")).collect()
}

/// So the name `a` cannot be taken for the article.
fn as_name(formula: &str) -> String {
    if formula == "a" { "{a}" } else { formula }.to_owned()
}

fn as_line(pieces: &[Piece]) -> String {
    let unambiguous = |(at, piece): (usize, &Piece)| match piece {
        _ if piece.is("a") && !has(&pieces[at..], "single") => None,
        Piece::Math(text) => Some(Piece::Math(as_name(text))),
        _ => {
            Some(piece.named_symbol().map_or_else(|| piece.clone(), |it| Piece::Symbol(it.into())))
        }
    };
    Written(&Vec::from_iter(pieces.iter().enumerate().filter_map(unambiguous))).to_string()
}

/// Without "for all `i`" at its end. It then holds at all positions, which can only be stricter.
fn without_positions(pieces: &[Piece]) -> &[Piece] {
    let is_index = |at: usize| matched(POSITIONS, &pieces[at..]).is_some_and(|all| all[0] == "i");
    let start = (1..pieces.len())
        .find(|&at| pieces[at].is("for") && pieces[at - 1].is_relation() && is_index(at));
    &pieces[..start.unwrap_or(pieces.len())]
}

/// "The edges are guaranteed to form a tree" says that they form one.
fn without_guaranteed_to(pieces: &[Piece]) -> Vec<Piece> {
    let Some(at) = occurs("is/are guaranteed to", pieces) else { return pieces.to_vec() };
    let keeps_verb = pieces.get(at + 3).is_some_and(|it| it.is("be"));
    let kept = usize::from(keeps_verb);
    [&pieces[..at + kept], &pieces[at + 3 + kept..]].concat()
}

/// Brackets with only words that restrict nothing.
fn is_remark(piece: &Piece) -> bool {
    piece.aside().is_some_and(|it| {
        it.iter().all(|it| it.word().is_some()) && !is_restricting(it, RESTRICTIONS)
    })
}

/// Under a condition, the parts of a sentence do not stand alone.
fn separates_clauses(pieces: &[Piece], at: usize) -> bool {
    let is_under_condition = has(&pieces[..at], "if either") || pieces[0].is("for");
    let is_link = (pieces[at].is("and") || pieces[at].is_mark(",:—")) && !pieces[at + 1].is("or");
    pieces[at].is_mark(";") || is_link && !is_under_condition
}
