//! A fuzz target for each reader. `FUZZ_TARGET` names the one to run; see the script `run`.

#![no_main]

use lifequery::{Board, Budget, Collection, Format, Limits, Pattern, ReadOptions, Rule, parse_count, run};
use std::sync::LazyLock;
use std::time::Duration;

fn budget() -> Budget {
    Budget::new(&Limits::default().with_memory_bytes(64 << 20).with_timeout(Duration::from_secs(2)))
}

/// Whatever is read can be written and read again, with or without its marks.
fn pattern(bytes: &[u8]) {
    let mut options = ReadOptions::default();
    options.marks = bytes.len().is_multiple_of(2);
    let Ok((pattern, _)) = Pattern::read_within(bytes, &options, &budget()) else { return };
    let mut text = Vec::new();
    // Only RLE keeps a rule table.
    let is_built_in = !bytes.contains(&b'@');
    let format = if is_built_in { Format::Macrocell } else { Format::Rle };
    if pattern.write_within(format, &mut text, &budget()).is_err() {
        return;
    }
    match Pattern::read_within(&text[..], &options, &budget()) {
        Ok((back, _)) => assert_eq!(
            (back.rule(), back.bounds(), back.state_counts()),
            (pattern.rule(), pattern.bounds(), pattern.state_counts())
        ),
        Err(error) => assert!(error.stopped().is_some(), "{error}"),
    }
}

/// A rule that is read can be run, and gives only states that it has. A refusal names its line.
fn rule_file(start: &[u8], bytes: &[u8]) {
    let text = [b"x = 0, y = 0, rule = Fuzz\n.A$2.A$3A!\n@RULE Fuzz\n", start, bytes].concat();
    match Pattern::read_within(&text[..], &ReadOptions::default(), &budget()) {
        Ok((first, _)) => {
            let Ok(later) = run(&first, &5u8.into(), &budget().limits()) else { return };
            assert!(later.cell_states().all(|cell| Some(cell.2.into()) < first.rule().states()));
            pattern(&text);
        }
        Err(error) => {
            assert!(error.line().is_some() || error.stopped().is_some() || bytes.contains(&0), "{error}")
        }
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
        if let Err(error) = piece.read(&ReadOptions::default(), &budget) {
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
    Ok("table") => |bytes| rule_file(b"@TABLE\nn_states:", bytes),
    Ok("tree") => |bytes| rule_file(b"@TREE\nnum_neighbors=4\nnum_states=", bytes),
    Ok("mcell") => |bytes| pattern(&[b"#MCell\n", bytes].concat()),
    Ok("board") => board,
    Ok("count") => count,
    other => panic!("there is no target {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
