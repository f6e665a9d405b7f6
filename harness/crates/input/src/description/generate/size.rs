//! Chooses the value of a size.

use super::Generator;
use super::cell::{Cell, PATTERN_ATTEMPTS};
use super::style::{Claim, Sharing, Sizes};
use crate::description::interval::Interval;
use crate::description::model::{Domain, Var, VarId};
use crate::shared::pattern::Spot;

/// After so many failed attempts, a size that shares a total gives up its claim too.
const CLAIM_ATTEMPTS: usize = 12;

/// A variable that decides how long an input is.
#[derive(Clone)]
pub struct Size {
    pub var: VarId,
    pub name: String,
    /// No valid input has more. Hard conditions may allow only less.
    pub bound: i64,
}

impl Generator<'_> {
    /// Nothing may have been drawn yet.
    pub(super) fn sizes(&mut self) -> Vec<Size> {
        let vars = self.description.vars.iter().enumerate();
        let size = |(id, var): (VarId, &Var)| {
            let spot = Spot { index: 0, len: 1, phase: 0, salt: 0 };
            let cell = Cell { var: id, position: 1, spot, options: None };
            let range = var.links.bounds;
            let bound = match var.domain {
                Domain::Range { .. } => self.nearest(&cell, range, range.high, false),
                _ => None,
            };
            let bound = bound.unwrap_or(range.high).min(i64::MAX.into()) as i64;
            Size { var: id, name: var.name.clone(), bound }
        };
        vars.filter(|(_, var)| var.is_free_size()).map(size).collect()
    }

    pub(super) fn wanted_size(&mut self, cell: &Cell, range: Interval) -> i128 {
        let cap = self.effort.caps[cell.var].unwrap_or(range.high);
        let range = Interval { high: cap.clamp(range.low, range.high), ..range };
        let span = range.high - range.low;
        let var = &self.description.vars[cell.var];
        let is_budgeted = var.links.is_budgeted && (var.depth() > 0 || var.length.is_some());
        let random = &mut self.source.random;
        match self.style.sizes {
            Sizes::Small(cap) => {
                let cap = span.min(cap + self.noise as i128 / 2);
                range.low + if random.one_in(4) { cap } else { random.between(0, cap) }
            }
            Sizes::Large if self.noise > PATTERN_ATTEMPTS && !is_budgeted => {
                random.between(range.low, range.high)
            }
            Sizes::Large if self.noise > CLAIM_ATTEMPTS => range.low + random.of_any_scale(span),
            Sizes::Large if is_budgeted => self.share(cell, range).clamp(range.low, range.high),
            Sizes::Large => self.claimed(cell, range),
        }
    }

    /// The first block makes its claim, and the others follow from it.
    fn share(&mut self, cell: &Cell, range: Interval) -> i128 {
        let earlier = &self.values.columns[cell.var].cells;
        match (self.style.sharing, earlier.first().zip(earlier.last())) {
            (Sharing::Rising, _) => earlier.len() as i128 + 1,
            (_, None) => self.claimed(cell, range),
            (Sharing::Random, Some((&first, _))) => {
                self.source.random.between(0, 2 * i128::from(first.max(0)))
            }
            _ => self.previous(cell, 0).unwrap_or(range.low),
        }
    }

    fn claimed(&mut self, cell: &Cell, range: Interval) -> i128 {
        let links = &self.description.vars[cell.var].links;
        let are_alike = links.is_budgeted && self.style.sharing != Sharing::Greedy;
        let largest = self.nearest(cell, range, range.high, are_alike).unwrap_or(range.high);
        let least = range.low.max(1).min(largest);
        let claim = self.style.claims[cell.var];
        if let Claim::Part(extent) = claim {
            return extent.of(largest).clamp(least, largest);
        }
        let (mut fitting, mut too_much) = (least, largest + 1);
        while fitting + 1 < too_much {
            let middle = fitting.midpoint(too_much);
            self.values.reserved = Some(if claim == Claim::Fair { middle } else { i128::MAX });
            match self.objection(cell, Interval { low: middle, high: largest }, are_alike) {
                None => fitting = middle,
                Some(_) => too_much = middle,
            }
        }
        self.values.reserved = None;
        fitting
    }
}
