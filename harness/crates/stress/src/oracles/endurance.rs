//! How large an input the brute force or the reference solution can answer. A description gives the
//! statement's bounds, which a brute force seldom manages, so a stress test learns that as it goes.

use gavel_input::shrink::Load;
use parking_lot::Mutex;

/// A load counts as the highest of these that it reaches.
const SIZES: [usize; 9] = [0, 3, 5, 7, 9, 13, 20, 40, 200];
const VALUES: [u64; 6] = [0, 11, 101, 10_001, 1_000_001, 1_000_000_001];
/// Any brute force can answer this much.
const TINY: Load = Load { size: 5, value: 100 };

#[derive(Default)]
pub struct Endurance(Mutex<Experience>);

#[derive(Default)]
struct Experience {
    answered: Vec<Load>,
    too_much: Vec<Load>,
}

pub fn is_tiny(load: Load) -> bool {
    covers(TINY, load)
}

fn covers(larger: Load, smaller: Load) -> bool {
    larger.size >= smaller.size && larger.value >= smaller.value
}

fn class_of(load: Load) -> Load {
    let size = SIZES.into_iter().rfind(|&step| step <= load.size).unwrap_or(0);
    let value = VALUES.into_iter().rfind(|&step| step <= load.value).unwrap_or(0);
    Load { size, value }
}

impl Endurance {
    pub fn is_too_much(&self, load: Load) -> bool {
        !is_tiny(load) && self.0.lock().too_much.iter().any(|&limit| covers(load, limit))
    }

    pub fn note_answer(&self, load: Load) {
        let answered = &mut self.0.lock().answered;
        if !answered.contains(&class_of(load)) {
            answered.push(class_of(load));
        }
    }

    /// If such values were answered before, the size is to blame, and the other way round.
    pub fn note_failure(&self, load: Load) {
        let mut experience = self.0.lock();
        let class = class_of(load);
        let bears_values =
            experience.answered.iter().any(|it| it.value >= class.value && it.size > 0);
        let bears_size = experience.answered.iter().any(|it| it.size >= class.size);
        experience.too_much.push(match (bears_values, bears_size) {
            (true, false) => Load { value: 0, ..class },
            (false, true) => Load { size: 0, ..class },
            _ => class,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_new_in_an_input_is_blamed() {
        let load = |size, value| Load { size, value };
        let exponential = Endurance::default();
        exponential.note_answer(load(8, 1_000_000_000));
        exponential.note_failure(load(30, 1_000_000_000));
        assert!(
            exponential.is_too_much(load(25, 1)) && !exponential.is_too_much(load(12, 1 << 60))
        );
        let counting = Endurance::default();
        counting.note_answer(load(50, 100));
        counting.note_failure(load(4, 900_000_000));
        assert!(
            counting.is_too_much(load(1, 5_000_000)) && !counting.is_too_much(load(1000, 5000))
        );
    }
}
