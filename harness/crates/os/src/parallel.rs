//! Work on a list, shared out in the thread pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

struct Slot<T, R> {
    item: Option<T>,
    result: Option<R>,
}

/// The items are begun in their order, and the results have that order too.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new(Slot { item: Some(item), result: None }));
    }
    for_each_index(slots.len(), &|index| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.result = slot.item.take().map(&work);
    });
    let mut results = Vec::new();
    for slot in slots {
        if let Some(result) = slot.into_inner().unwrap_or_else(PoisonError::into_inner).result {
            results.push(result);
        }
    }
    results
}

/// Like [`map`], without the items for which `work` gives nothing.
pub fn filter_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Option<R> + Sync,
) -> Vec<R> {
    map(items, work).into_iter().flatten().collect()
}

/// Not generic, so that the pool's code is compiled once, and not once for each caller.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let work_until_done = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return;
            }
            work(index);
        }
    };
    if count <= 1 {
        return work_until_done();
    }
    rayon_core::scope(|scope| {
        for _ in 0..count.min(rayon_core::current_num_threads()) {
            scope.spawn(|_| work_until_done());
        }
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_item_has_its_result_in_its_place() {
        for len in 0..40 {
            let expected: Vec<String> = (0..len).map(|it| it.to_string()).collect();
            assert_eq!(super::map(0..len, |it: u32| it.to_string()), expected);
        }
    }

    #[test]
    fn items_are_worked_on_at_the_same_time() {
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let threads = pool.install(|| {
            let both = std::sync::Barrier::new(2);
            super::map(0..2, |_| (both.wait(), std::thread::current().id()).1)
        });
        assert_ne!(threads[0], threads[1]);
    }
}
