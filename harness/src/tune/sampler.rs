//! Proposes the values of new trials.

use anyhow::Result;
use gavel_workspace::parameter::Parameter;
use rand::RngExt;
use rand::rngs::SmallRng;
use tpe::TpeOptimizerBuilder;

/// The sampler looks near this share of the trials.
const GOOD_SHARE: f64 = 0.15;
const MOST_GOOD_TRIALS: f64 = 20.0;
/// A step starts at one of so many of the best trials.
const STEP_STARTS: usize = 4;
/// It has the direction from one of the good trials to one of the better ones.
const GOOD_TRIALS: usize = 40;
const BETTER_TRIALS: usize = 8;
const STEP_LENGTH: f64 = 0.9;

/// For each parameter, what [`Parameter::value_at`] takes.
pub type Point = Vec<f64>;

pub fn at_random(parameters: &[Parameter], random: &mut SmallRng) -> Point {
    let position = |parameter: &Parameter| match parameter {
        Parameter::Range(_) => random.random(),
        Parameter::Choice(choices) => random.random_range(0..choices.len()) as f64,
    };
    parameters.iter().map(position).collect()
}

/// By the tree-structured Parzen estimator. `ranked` has the best trial first.
pub fn promising(
    parameters: &[Parameter],
    ranked: &[&Point],
    random: &mut SmallRng,
) -> Result<Point> {
    let mut builder = TpeOptimizerBuilder::new();
    builder.gamma(GOOD_SHARE.min(MOST_GOOD_TRIALS / ranked.len() as f64));
    let position = |(axis, parameter): (usize, &Parameter)| {
        let mut optimizer = match parameter {
            Parameter::Range(_) => builder.build(tpe::parzen_estimator(), tpe::range(0.0, 1.0)?)?,
            Parameter::Choice(choices) => {
                builder.build(tpe::histogram_estimator(), tpe::categorical_range(choices.len())?)?
            }
        };
        for (rank, point) in ranked.iter().enumerate() {
            optimizer.tell(point[axis], rank as f64)?;
        }
        Ok(optimizer.ask(random)?)
    };
    parameters.iter().enumerate().map(position).collect()
}

/// With one parameter drawn anew. The estimator alone can settle early on a wrong choice.
pub fn variation(parameters: &[Parameter], point: &Point, random: &mut SmallRng) -> Point {
    let axis = random.random_range(0..parameters.len());
    let mut varied = point.clone();
    varied[axis] = at_random(parameters, random)[axis];
    varied
}

/// As in differential evolution. The estimator takes each parameter alone, so it is slow where
/// several must change together.
pub fn step(parameters: &[Parameter], ranked: &[&Point], random: &mut SmallRng) -> Point {
    let among_best = |count: usize| ranked[random.random_range(0..count.min(ranked.len()))];
    let [start, better, good] = [STEP_STARTS, BETTER_TRIALS, GOOD_TRIALS].map(among_best);
    let position = |(axis, parameter): (usize, &Parameter)| match parameter {
        Parameter::Range(_) => moved(start[axis], STEP_LENGTH * (better[axis] - good[axis])),
        Parameter::Choice(_) => start[axis],
    };
    parameters.iter().enumerate().map(position).collect()
}

/// A move that would leave the range goes half of the way to its end.
fn moved(position: f64, change: f64) -> f64 {
    let wanted = position + change;
    let allowed = wanted.clamp(0.0, 1.0);
    if allowed == wanted { wanted } else { position.midpoint(allowed) }
}

/// The mean of the best trials, and their most common choice. Each of them owes its place partly to
/// luck, which the mean evens out.
pub fn centre(parameters: &[Parameter], best: &[&Point]) -> Point {
    let position = |(axis, parameter): (usize, &Parameter)| {
        let positions = best.iter().map(|point| point[axis]);
        let votes = |choice: &f64| positions.clone().filter(|it| it == choice).count();
        match parameter {
            Parameter::Range(_) => positions.clone().sum::<f64>() / best.len() as f64,
            Parameter::Choice(_) => positions.clone().rev().max_by_key(votes).unwrap_or(0.0),
        }
    };
    parameters.iter().enumerate().map(position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    #[test]
    fn steps_follow_a_ridge_beyond_the_best_trial_and_keep_its_choice() {
        let parameters: [Parameter; 3] = ["{ min = 0, max = 1 }", "{ min = 0, max = 1 }", "[1, 2]"]
            .map(|text| text.parse::<toml::Value>().unwrap().try_into().unwrap());
        let on_ridge = |rank: u8| {
            let position = 0.9 - 0.02 * f64::from(rank);
            vec![position, 1.0 - position, f64::from(rank < 4)]
        };
        let trials = Vec::from_iter((0..40).map(on_ridge));
        let ranked = Vec::from_iter(&trials);
        let mut random = SmallRng::seed_from_u64(1);
        let steps = Vec::from_iter((0..100).map(|_| step(&parameters, &ranked, &mut random)));
        for point in &steps {
            assert!((point[0] + point[1] - 1.0).abs() < 1e-9, "{point:?}");
            assert!((0.0..=1.0).contains(&point[0]) && point[2] == 1.0, "{point:?}");
        }
        assert!(steps.iter().filter(|point| point[0] > 0.9).count() > 50);
    }
}
