use kit::Rng;
use std::collections::BTreeSet;

fn sources() -> impl Iterator<Item = Rng> {
    (0..2000).map(|index| Rng::for_case(7, index))
}

#[test]
fn small_ranges_are_covered_exactly() {
    for (low, high) in [(0, 0), (1, 6), (-6, -2), (-2, 5), (-5, 2), (-3, 3), (-4, 0)] {
        let seen: BTreeSet<i32> = sources().map(|mut rng| rng.int(low..=high)).collect();
        assert_eq!(seen, (low..=high).collect());
    }
}

#[test]
fn the_ends_of_wide_ranges_come_up_often() {
    for (low, high) in [(i64::MIN, i64::MAX), (1, 1_000_000_000), (-1_000_000, 5_000)] {
        let values: Vec<i64> = sources().map(|mut rng| rng.int(low..=high)).collect();
        for end in [low, high] {
            assert!(values.iter().filter(|&&value| value == end).count() > 150, "{end}");
        }
    }
}

#[test]
fn sizes_start_tiny_and_reach_the_top() {
    let sizes: Vec<usize> = sources().map(|mut rng| rng.size(2..=100)).collect();
    assert_eq!(sizes[..8], [2; 8]);
    assert_eq!(sizes.iter().max(), Some(&100));
    let mut max = Rng::for_max_case(1);
    assert_eq!(max.size(1..=max.limit(8, 200_000)), 200_000);
}

#[test]
fn permutations_reach_every_order() {
    let seen: BTreeSet<Vec<usize>> = sources().map(|mut rng| rng.permutation(4)).collect();
    assert_eq!(seen.len(), 24);
    assert!(seen.iter().all(|order| (1..=4).all(|number| order.contains(&number))));
}

fn simple(edges: &[(usize, usize)]) -> BTreeSet<(usize, usize)> {
    let set: BTreeSet<_> = edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
    assert!(set.len() == edges.len() && set.iter().all(|(u, v)| u != v), "{edges:?}");
    set
}

fn connects(n: usize, edges: &[(usize, usize)]) -> bool {
    let mut reached = BTreeSet::from([1]);
    for &(u, v) in edges.iter().cycle().take(n * edges.len()) {
        if reached.contains(&u) || reached.contains(&v) {
            reached.extend([u, v]);
        }
    }
    reached == (1..=n).collect()
}

#[test]
fn trees_reach_all_sixteen_labelled_trees_on_four_vertices() {
    let trees: Vec<_> = sources().map(|mut rng| rng.tree(4)).collect();
    assert!(trees.iter().all(|tree| tree.len() == 3 && connects(4, tree)));
    assert_eq!(trees.iter().map(|tree| simple(tree)).collect::<BTreeSet<_>>().len(), 16);
}

#[test]
fn graphs_are_simple_and_as_large_as_fits() {
    for mut rng in sources() {
        let (n, m) = (rng.size(1..=6), rng.size(0..=20));
        let fitting = m.min(n * (n - 1) / 2);
        assert_eq!(simple(&rng.graph(n, m)).len(), fitting);
        let connected = rng.connected_graph(n, m);
        assert_eq!(simple(&connected).len(), fitting.max(n - 1));
        assert!(connects(n, &connected));
    }
}

#[test]
fn a_uniform_source_favours_no_value() {
    let (mut values, mut sizes) = ([0; 50], [0; 50]);
    for seed in 0..50_000 {
        let mut rng = kit::Rng::uniform(seed);
        values[rng.int(0..50usize)] += 1;
        sizes[rng.size(0..rng.limit(2, 50))] += 1;
    }
    // Each count has a mean of 1,000 and a deviation of 31.
    assert!(values.iter().chain(&sizes).all(|count| (850..1150).contains(count)));
}
