//! A description with lower bounds on its sizes. All that fits it fits the original too.

use super::compile::compile;
use super::generate::MOST_HALVINGS;
use super::model::{Description, Domain, Expr, Operator};

/// No bound is lowered below this.
const LEAST_BOUND: i128 = 32;

fn halved(bound: i128, times: usize) -> i128 {
    (bound >> times).max(bound.min(LEAST_BOUND))
}

impl Description {
    /// How often a halving lowers any bound.
    pub fn useful_halvings(&self) -> usize {
        let sizes = self.vars.iter().filter(|var| var.is_free_size());
        let largest = sizes.map(|var| var.links.bounds.high).max().unwrap_or(0);
        (0..MOST_HALVINGS).take_while(|&done| largest >> done > LEAST_BOUND).count()
    }

    /// Its variables have the same numbers.
    pub(super) fn narrowed(&self, halvings: usize) -> Self {
        let mut narrow = compile(&self.outline, &self.text).expect("it was compiled before");
        for (var, linked) in narrow.vars.iter_mut().zip(&self.vars) {
            if let Domain::Range { low, high, .. } = &mut var.domain
                && linked.is_free_size()
            {
                let cap = Expr::Number(halved(linked.links.bounds.high, halvings));
                *high = high.clone().with(Operator::Min, cap.with(Operator::Max, low.clone()));
            }
        }
        for condition in &mut narrow.conditions {
            self.narrow_shared_bound(&mut condition.test, halvings);
        }
        narrow.link();
        narrow
    }

    fn narrow_shared_bound(&self, test: &mut Expr, halvings: usize) {
        match test {
            Expr::Binary(Operator::And, left, right) => {
                self.narrow_shared_bound(left, halvings);
                self.narrow_shared_bound(right, halvings);
            }
            Expr::Binary(Operator::Less | Operator::AtMost, bounded, limit) => {
                let named = self.with_bounds(self.named_in(bounded));
                if let Expr::Number(limit) = &mut **limit
                    && named.into_iter().any(|var| self.vars[var].links.shares_bound)
                {
                    *limit = halved(*limit, halvings);
                }
            }
            _ => {}
        }
    }
}
