//! A fuzz target for each reader. `FUZZ_TARGET` names the one to run; see the script `run`.

#![no_main]

use lifequery::{Board, Budget, Collection, Format, Limits, Pattern, Rule, parse_count};
use std::sync::LazyLock;
use std::time::Duration;

fn budget() -> Budget {
    Budget::new(&Limits::default().with_memory_bytes(64 << 20).with_timeout(Duration::from_secs(2)))
}

/// Whatever is read can be written and read again.
fn pattern(bytes: &[u8]) {
    let Ok((pattern, _)) = Pattern::read_within(bytes, None, &budget()) else { return };
    let mut text = Vec::new();
    if pattern.write_within(Format::Macrocell, &mut text, &budget()).is_err() {
        return;
    }
    match Pattern::read_within(&text[..], None, &budget()) {
        Ok((back, _)) => assert_eq!((back.rule(), back.bounds()), (pattern.rule(), pattern.bounds())),
        Err(error) => assert!(error.stopped().is_some(), "{error}"),
    }
}

/// There is always some piece, the pieces come in order, and an error is never placed before its piece.
fn collection(bytes: &[u8]) {
    let budget = budget();
    let Ok(pieces) = Collection::open(bytes, &budget) else { return };
    let mut last_line = 0;
    for piece in pieces {
        let Ok(piece) = piece else { return };
        assert!(piece.line() >= last_line);
        last_line = piece.line();
        if let Err(error) = piece.read(None, &budget) {
            assert!(error.line().is_none_or(|line| line >= last_line), "{error}");
        }
    }
    assert!(last_line > 0);
}

fn rule(bytes: &[u8]) {
    if let Ok(rule) = String::from_utf8_lossy(bytes).parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

fn board(bytes: &[u8]) {
    if let Ok(board) = String::from_utf8_lossy(bytes).parse::<Board>() {
        assert!(board.rows().map(<[u64]>::len).collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]));
    }
}

fn count(bytes: &[u8]) {
    if let Ok(count) = parse_count(&String::from_utf8_lossy(bytes)) {
        assert_eq!(parse_count(&count.to_string()).ok(), Some(count));
    }
}

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("pattern") => pattern,
    Ok("collection") => collection,
    Ok("rule") => rule,
    Ok("board") => board,
    Ok("count") => count,
    other => panic!("there is no target {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
