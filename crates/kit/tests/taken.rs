use kit::shared::Interval;
use kit::shared::random::Random;
use kit::shared::taken::Taken;
use std::collections::BTreeSet;

#[test]
fn the_first_free_value_is_that_of_a_plain_scan() {
    let range = Interval { low: -300, high: 700 };
    for goes_down in [false, true] {
        let (mut taken, random) = (Taken::going(goes_down), &mut Random::of_seed(1));
        let mut free = [0, 1].map(|_| BTreeSet::from_iter(range.low..=range.high));
        for _ in 0..2100 {
            let (group, wanted) = (random.index(2), random.between(range.low, range.high));
            let free = &mut free[group];
            let expected = match goes_down {
                true => free.range(..=wanted).next_back().or(free.last()).copied(),
                false => free.range(wanted..).next().or(free.first()).copied(),
            };
            assert_eq!(taken.first_free(group as u64, wanted, range), expected);
            if let Some(value) = expected {
                taken.take(group as u64, value);
                assert!(free.remove(&value) && !taken.is_free(group as u64, value));
            }
        }
        assert!(free.iter().all(BTreeSet::is_empty));
    }
}
