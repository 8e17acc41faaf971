use super::*;
use std::sync::atomic::AtomicBool;

const TICK: Duration = Duration::from_millis(1);

fn lasting(ticks: u32) -> Budget {
    Budget::with_clock(&Limits::default().with_timeout(TICK * ticks), Clock::ticking(TICK))
}

fn checks_passed(budget: &Budget) -> usize {
    (0..1000).take_while(|_| budget.check().is_ok()).count()
}

#[test]
fn a_part_ends_at_the_earlier_of_two_deadlines() {
    assert_eq!(checks_passed(&lasting(10)), 10);
    assert_eq!(checks_passed(&Budget::new(&lasting(10).limits().with_timeout(TICK * 3))), 3);
    assert_eq!(checks_passed(&Budget::new(&lasting(10).limits().with_timeout(TICK * 50))), 9);
}

#[test]
fn waiting_does_not_count() {
    let budget = lasting(10);
    budget.uncounted(|| (0..99).for_each(|_| _ = budget.now()));
    assert_eq!(checks_passed(&budget), 9);
}

#[test]
fn overtime_has_no_deadline_or_cancellation_but_the_same_memory() {
    let limits = Limits::default().with_timeout(Duration::ZERO).with_cancel(Arc::new(AtomicBool::new(true)));
    let budget = Budget::new(&limits.with_memory_bytes(16 << 20));
    let _held = budget.reserve(5 << 20).unwrap();
    assert_eq!((budget.check(), budget.overtime().check()), (Err(Stopped::Cancelled), Ok(())));
    assert!(budget.overtime().reserve(5 << 20).is_err());
}

#[test]
fn a_reservation_gives_its_memory_back() {
    let budget = Budget::new(&Limits::default().with_memory_bytes(16 << 20));
    let mut held = budget.reserve(5 << 20).unwrap();
    assert_eq!(held.cover(usize::MAX), Err(Stopped::OutOfMemory { limit_bytes: 16 << 20 }));
    assert!(Budget::new(&budget.limits()).reserve(5 << 20).is_err());
    drop(held);
    assert_eq!(budget.memory().held_bytes(), 0);
    assert!(budget.reserve(5 << 20).is_ok());
}

#[test]
fn a_long_sort_can_be_stopped_and_is_otherwise_a_sort() {
    let numbers: Vec<u32> = (0..600_000u32).map(|at| at.wrapping_mul(2_654_435_761) >> 14).collect();
    assert_eq!(lasting(2).sort_by_key(&mut numbers.clone(), |&it| it), Err(Stopped::Timeout));
    let (mut sorted, mut expected) = (numbers.clone(), numbers);
    lasting(100).sort_by_key(&mut sorted, |&it| it).unwrap();
    expected.sort();
    assert!(sorted == expected);
}
