//! The extreme inputs: the smallest, the largest, what it takes for each size to reach its bound,
//! and then a search for slower ones.

use super::ladder::{Cost, Rung};
use super::worst::Worst;
use crate::maker::InputRequest;
use crate::search::{Order, Outcome, Round, Source, Tried, Wanted};
use crate::summary::Log;
use crate::{Persistence, Testbed};
use anyhow::Result;
use gavel_input::description::Description;
use gavel_input::description::generate::Style;
use gavel_input::description::generate::shapes::{self, Shape};
use gavel_input::shared::extreme::{Extreme, RANDOM};
use gavel_workspace::Verdict;
use std::time::{Duration, Instant};

/// The extreme inputs keep the cores busy for about this long in all. The search gets what the
/// listed ones leave of that, within two bounds.
const ALL_WORK: Duration = Duration::from_millis(2400);
const LEAST_SEARCH_WORK: Duration = Duration::from_millis(600);
const MOST_SEARCH_WORK: Duration = Duration::from_millis(1200);
/// A solution that takes longer than this is nearer to failing. Its search gets so many times the
/// excess on top.
const QUICK_RUN: Duration = Duration::from_millis(70);
const EXCESS_FACTOR: u32 = 6;
/// The search ends after so many candidates in a row were not new, or could not be made.
const MOST_FRUITLESS: usize = 100;

pub struct ExtremeInputs<'a> {
    bed: &'a Testbed<'a>,
    persistence: Persistence,
    deadline: Option<Instant>,
    stage: Stage,
    pub log: Log,
    /// For the search: the inputs that have run at full size, and the random one at each size.
    known: Vec<(Style, Cost)>,
    rungs: Vec<Rung>,
    worst: Option<Worst<'a>>,
    /// On the ladder, for each order of the round.
    numbers: Vec<usize>,
    listed_work: Duration,
    search_work: Duration,
    fruitless: usize,
    searched: u64,
}

/// That of the last round.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    Smallest,
    Largest,
    /// With the number of the way to reach a bound that was tried.
    Reaching(usize),
    Measuring,
    Searching,
    /// A large input may have failed for time, so further ones would take long and say no more.
    TooSlow,
}

fn order(name: &str, request: InputRequest) -> Order {
    Order { is_optional: name != RANDOM, ..Order::extreme(name, request) }
}

fn of_shape(Shape { name, style }: Shape) -> Order {
    order(&name, InputRequest::Styled(style))
}

impl<'a> ExtremeInputs<'a> {
    pub fn new(bed: &'a Testbed<'a>, persistence: Persistence) -> Self {
        Self {
            bed,
            persistence,
            deadline: persistence.time.map(|time| Instant::now() + time),
            stage: Stage::Start,
            log: Log::new(bed.helpers.described_inputs().map(|it| it.sizes()).unwrap_or_default()),
            known: Vec::new(),
            rungs: Vec::new(),
            worst: None,
            numbers: Vec::new(),
            listed_work: Duration::ZERO,
            search_work: Duration::ZERO,
            fruitless: 0,
            searched: 0,
        }
    }

    fn of_description(&mut self, description: &'a Description) -> (Stage, Vec<Order>) {
        let seed = self.persistence.seed;
        let orders = |shapes: Vec<Shape>| shapes.into_iter().map(of_shape).collect();
        match self.stage {
            Stage::Start => (Stage::Smallest, orders(shapes::smallest(description, seed))),
            Stage::Smallest => (Stage::Largest, orders(shapes::largest(description, seed))),
            Stage::Largest | Stage::Reaching(_) => {
                let way = if let Stage::Reaching(last) = self.stage { last + 1 } else { 0 };
                let ways =
                    self.log.unreached().map(|size| shapes::reaching(description, size.var, seed));
                let shapes = Vec::from_iter(ways.filter_map(|it| it.into_iter().nth(way)));
                if !shapes.is_empty() {
                    return (Stage::Reaching(way), orders(shapes));
                }
                self.measure(description)
            }
            Stage::Measuring | Stage::Searching => (Stage::Searching, self.search(description)),
            Stage::TooSlow => (Stage::TooSlow, Vec::new()),
        }
    }

    /// The random input at each reduced size, which shows where runs are cheap.
    fn measure(&mut self, description: &'a Description) -> (Stage, Vec<Order>) {
        let random = Style::largest(description, self.persistence.seed);
        let halved =
            (1..=description.useful_halvings()).map(|it| InputRequest::Styled(random.halved(it)));
        match Vec::from_iter(halved.map(|request| self.searched(request))) {
            orders if orders.is_empty() => (Stage::Searching, self.search(description)),
            orders => (Stage::Measuring, orders),
        }
    }

    fn search(&mut self, description: &'a Description) -> Vec<Order> {
        let slowest = self.log.slowest_time();
        let share =
            ALL_WORK.saturating_sub(self.listed_work).clamp(LEAST_SEARCH_WORK, MOST_SEARCH_WORK);
        let extra = slowest.saturating_sub(QUICK_RUN) * EXCESS_FACTOR;
        let usual_work = (share + extra).saturating_sub(self.search_work);
        let work_left = usual_work.max(self.time_left() * self.bed.jobs as u32);
        let (seed, known) = (self.persistence.seed, std::mem::take(&mut self.known));
        if self.rungs.is_empty() || self.fruitless >= MOST_FRUITLESS {
            return Vec::new();
        }
        let worst = self
            .worst
            .get_or_insert_with(|| Worst::new(description, seed, work_left, &self.rungs, known));
        let styles: Vec<Style>;
        (self.numbers, styles) = worst.next(work_left, slowest).into_iter().unzip();
        styles.into_iter().map(|style| self.searched(InputRequest::Styled(style))).collect()
    }

    /// A generator's sizes cannot be halved, so it is only given more of its random extremes.
    fn of_generator(&mut self) -> (Stage, Vec<Order>) {
        let (seed, list) = (self.persistence.seed, Extreme::list());
        let listed = list
            .iter()
            .zip(0..)
            .map(|((name, _), number)| order(name, InputRequest::Extreme { seed, number }));
        match self.stage {
            Stage::Start => (Stage::Smallest, listed.filter(|it| !it.request.is_large()).collect()),
            Stage::Smallest => {
                (Stage::Largest, listed.filter(|it| it.request.is_large()).collect())
            }
            Stage::TooSlow => (self.stage, Vec::new()),
            _ if self.fruitless >= MOST_FRUITLESS || self.time_left().is_zero() => {
                (self.stage, Vec::new())
            }
            _ => {
                let numbers = (list.len() as u64 + self.searched..).take(self.bed.jobs);
                (
                    Stage::Searching,
                    numbers
                        .map(|number| self.searched(InputRequest::Extreme { seed, number }))
                        .collect(),
                )
            }
        }
    }

    fn searched(&mut self, request: InputRequest) -> Order {
        self.searched += 1;
        order(&format!("search-{}", self.searched), request)
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::ZERO, |it| it.saturating_duration_since(Instant::now()))
    }

    fn learn_cost(&mut self, tried: &Tried) {
        let Outcome::Passed(candidate, pass) = &tried.outcome else {
            if let Some(worst) = &mut self.worst {
                worst.learn(self.numbers[tried.at], None);
            }
            return;
        };
        let InputRequest::Styled(style) = &candidate.request else { return };
        let usage = pass.judged.usage;
        let cost = Cost {
            seconds: usage.fine_time().as_secs_f64().max(1e-4),
            bytes: usage.peak_bytes as f64,
        };
        let work = tried.work.saturating_sub(usage.waiting);
        match (self.stage, &mut self.worst) {
            (_, Some(worst)) => worst.learn(self.numbers[tried.at], Some(cost)),
            (Stage::Measuring, _) => {
                self.rungs.push(Rung { halvings: tried.at + 1, usual: cost, work })
            }
            _ => self.known.push((style.clone(), cost)),
        }
        if self.stage == Stage::Largest && self.rungs.is_empty() {
            self.rungs.push(Rung { halvings: 0, usual: cost, work });
        }
    }
}

impl Source for ExtremeInputs<'_> {
    fn next_round(&mut self) -> Result<Option<Round>> {
        let orders;
        (self.stage, orders) = match self.bed.helpers.described_inputs() {
            Some(inputs) => self.of_description(&inputs.description),
            None => self.of_generator(),
        };
        let wanted = if self.stage == Stage::Measuring { Wanted::All } else { Wanted::New };
        Ok((!orders.is_empty()).then_some(Round { orders, wanted, deadline: None }))
    }

    fn learn(&mut self, tried: Tried) {
        let is_listed = !matches!(self.stage, Stage::Measuring | Stage::Searching);
        match &tried.outcome {
            // It will run once more, with overflow checks.
            Outcome::Passed(_, pass) if is_listed => {
                self.listed_work += tried.work + pass.judged.usage.cpu
            }
            _ if is_listed => self.listed_work += tried.work,
            outcome => {
                let is_fruitless = matches!(outcome, Outcome::Unwanted | Outcome::Unmade(_));
                self.fruitless = if is_fruitless { self.fruitless + 1 } else { 0 };
                self.search_work += tried.work;
            }
        }
        self.learn_cost(&tried);
        match tried.outcome {
            Outcome::Passed(candidate, pass) => self.log.add(*candidate, *pass, is_listed),
            Outcome::PossiblyFailed(Verdict::TimeLimit) if self.stage != Stage::Smallest => {
                self.stage = Stage::TooSlow
            }
            Outcome::Unmade(error) if matches!(self.stage, Stage::Smallest | Stage::Largest) => {
                self.log.unmade.push(error)
            }
            _ => {}
        }
    }

    fn status(&self) -> String {
        match self.stage {
            Stage::Start | Stage::Smallest => "trying the smallest inputs".into(),
            Stage::Largest | Stage::Reaching(_) => "trying the largest inputs".into(),
            _ => format!(
                "searching for an input that takes more than {}",
                gavel_text::units::about_time(self.log.slowest_time())
            ),
        }
    }
}
