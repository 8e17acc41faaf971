//! The tables on their own.

use super::*;

#[test]
fn a_compacted_table_holds_no_stale_node() {
    let (mut table, mut ids) = (NodeTable::<2>::default(), Vec::new());
    table.intern_all(&[[1u64, 1], [2, 2], [3, 3]], &mut ids, &mut (0..0)).unwrap();
    table.compact([ids[2]].into_iter(), |node: [u64; 2]| node);
    table.reindex(0).unwrap();
    assert_eq!([1, 2, 3].map(|id| table.get::<[u64; 2]>(NodeId(id))), [[3, 3], [0, 0], [0, 0]]);
}

#[test]
fn threads_that_race_to_intern_agree_on_every_id() {
    let nodes: Vec<Quadrants> = (1..20_000).map(|n| [n % 7, n, 0, n / 3].map(NodeId)).collect();
    for _ in 0..10 {
        let mut table = NodeTable::<2>::default();
        table.grow(22_000).unwrap();
        let intern = || {
            let (mut ids, mut spare) = (Vec::new(), 0..0);
            table.intern_all(&nodes, &mut ids, &mut spare).unwrap();
            ids
        };
        let ids = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(intern)).map(|thread| thread.join().unwrap())
        });
        assert!(ids.iter().all(|own| *own == ids[0]));
        assert!(ids[0].iter().zip(&nodes).all(|(&id, node)| table.get::<Quadrants>(id) == *node));
    }
}

#[test]
fn threads_that_race_for_memo_entries_win_each_once() {
    let squares: Vec<Quadrants> = (1..20_000).map(|n| [n, n % 5, n / 2, 1].map(NodeId)).collect();
    for _ in 0..10 {
        let mut memo = Memo::default();
        memo.grow(22_000, None).unwrap();
        let race = || {
            let mut room = 0;
            let wins = |square: &&Quadrants| match memo.claim(square, 0, &mut room).unwrap() {
                Claim::Won(slot) => {
                    memo.publish(slot, square[0]);
                    true
                }
                Claim::Known(result) => {
                    assert_eq!(result, square[0]);
                    false
                }
                Claim::Pending(_) => false,
            };
            squares.iter().filter(wins).count()
        };
        let wins = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(race)).map(|thread| thread.join().unwrap())
        });
        assert_eq!(wins.iter().sum::<usize>(), squares.len());
    }
}
