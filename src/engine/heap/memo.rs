//! The memo of one level: four quadrants to the node that they become.
//!
//! It is kept apart from the nodes, so the overlapping squares of a step are looked up without ever
//! being interned, and a hit reads one cache line. Threads share it without locks: a result word goes
//! from `VACANT` through `WRITING` (one thread won it and is storing the key) and `PENDING` (that thread
//! is computing it) to `DONE`. A key is trusted only after its word has been seen past `WRITING`.

use super::nodes::{Full, grant_size, hash, home};
use super::slab::{BYTES_PER_TABLE, Refused, Slab};
use crate::engine::prefetch::prefetch;
use crate::engine::threads::Threads;
use crate::pattern::node::{NO_QUADRANTS, NodeId, Quadrants};
use bytemuck::Zeroable;
use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, AtomicUsize};

const VACANT: u32 = 0;
const WRITING: u32 = 1;
const PENDING: u32 = 2;
/// Its jump was given up. Whoever needs the result next takes the entry over.
const ABANDONED: u32 = 3;
/// Set in a finished word, whose other bits are the result's id.
const DONE: u32 = 1 << 31;

const WAYS: usize = 3;
const MIN_LINES: usize = 8;
/// How many lookups the prefetch runs ahead.
const AHEAD: usize = 24;

type Key = [u64; 2];

#[inline(always)]
fn key_of(square: &Quadrants) -> Key {
    bytemuck::cast(*square)
}

/// One cache line. Its ways fill from the left; when it is full, entries spill into the next line.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Line {
    keys: [[AtomicU64; 2]; WAYS],
    words: [AtomicU32; WAYS],
    /// The epoch of each entry's last use.
    stamps: [AtomicU8; WAYS],
}

/// An entry outside the table.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Entry {
    pub square: Quadrants,
    word: u32,
    pub stamp: u8,
}

/// Empty space has an entry like any other square, which saves the lookup a branch.
const EMPTY_SPACE: Entry = Entry { square: NO_QUADRANTS, word: DONE, stamp: 0 };

impl Entry {
    pub fn result(&self) -> Option<NodeId> {
        finished(self.word)
    }

    pub fn is_pending(&self) -> bool {
        self.word == PENDING
    }

    /// Applies `new_id` to the quadrants and to the result, which are all of one level.
    pub fn renumbered(self, new_id: impl Fn(NodeId) -> NodeId) -> Self {
        let word = self.result().map_or(self.word, |id| DONE | new_id(id).0);
        Self { square: self.square.map(new_id), word, ..self }
    }
}

#[inline(always)]
fn finished(word: u32) -> Option<NodeId> {
    (word >= DONE).then_some(NodeId(word & !DONE))
}

impl Line {
    #[inline(always)]
    fn key(&self, way: usize) -> Key {
        [self.keys[way][0].load(Relaxed), self.keys[way][1].load(Relaxed)]
    }

    #[inline(always)]
    fn holds(&self, way: usize, key: Key) -> bool {
        let [low, high] = self.key(way);
        (low ^ key[0]) | (high ^ key[1]) == 0
    }

    #[inline(always)]
    fn write(&self, way: usize, key: Key, stamp: u8, word: u32) {
        self.keys[way][0].store(key[0], Relaxed);
        self.keys[way][1].store(key[1], Relaxed);
        self.stamps[way].store(stamp, Relaxed);
        self.words[way].store(word, Release);
    }

    #[inline(always)]
    fn used(&self) -> usize {
        self.words.iter().map(|word| usize::from(word.load(Relaxed) != VACANT)).sum()
    }

    #[inline(always)]
    fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.used()).map(|way| Entry {
            square: bytemuck::cast(self.key(way)),
            word: self.words[way].load(Relaxed),
            stamp: self.stamps[way].load(Relaxed),
        })
    }
}

/// An entry's place. It holds until the table is resized or rebuilt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    line: u32,
    way: u32,
}

pub(crate) enum Claim {
    Known(NodeId),
    /// The caller must compute the result and publish it.
    Won(Slot),
    /// Somebody, perhaps the caller, is computing it.
    Pending(Slot),
}

pub(crate) struct Memo {
    lines: Slab<Line>,
    /// The entries, plus the room that threads hold.
    granted: AtomicUsize,
}

impl Default for Memo {
    fn default() -> Self {
        let memo = Self { lines: Slab::small(MIN_LINES), granted: 1.into() };
        memo.insert_all(&[EMPTY_SPACE]);
        memo
    }
}

impl Memo {
    /// At most three quarters of the ways are used.
    fn lines_for(capacity: usize) -> usize {
        (capacity * 4).div_ceil(3 * WAYS).max(MIN_LINES)
    }

    pub fn bytes_for(capacity: usize) -> usize {
        BYTES_PER_TABLE + Slab::<Line>::bytes_for(Self::lines_for(capacity))
    }

    pub fn capacity(&self) -> usize {
        self.lines.len() * WAYS * 3 / 4
    }

    pub fn len(&self) -> usize {
        self.granted.load(Relaxed)
    }

    #[inline(always)]
    fn home(&self, square: &Quadrants) -> usize {
        home(hash(&key_of(square)), self.lines.len())
    }

    #[inline(always)]
    pub fn prefetch(&self, square: &Quadrants) {
        prefetch(&self.lines, self.home(square));
    }

    /// Answers the squares whose results stand in their home lines, and lists the others' indices.
    ///
    /// Most of the engine's time is spent here, so the loop has no branch that depends on the data.
    #[inline]
    pub fn look_up(
        &self,
        squares: &[Quadrants],
        epoch: u8,
        answers: &mut Vec<NodeId>,
        unanswered: &mut Vec<u32>,
    ) {
        let lines: &[Line] = &self.lines;
        let locate = |square: &Quadrants| {
            let home = home(hash(&key_of(square)), lines.len());
            prefetch(lines, home);
            NodeId(home as u32)
        };
        // Until a square is answered, its answer holds its home.
        answers.resize(squares.len(), NodeId::EMPTY);
        unanswered.resize(squares.len(), 0);
        let (answers, list) = (&mut answers[..squares.len()], &mut unanswered[..squares.len()]);
        answers.iter_mut().zip(squares).take(AHEAD).for_each(|(answer, square)| *answer = locate(square));
        let mut count = 0;
        for (index, square) in squares.iter().enumerate() {
            if let Some(later) = squares.get(index + AHEAD) {
                answers[index + AHEAD] = locate(later);
            }
            let home = answers[index].index();
            let (line, key) = (&lines[home], key_of(square));
            // The leftmost match wins, since only ways to the right of it can be vacant or half-written.
            let (mut word, mut way) = (VACANT, 0);
            for candidate in (0..WAYS).rev() {
                let seen = line.words[candidate].load(Acquire);
                let matches = line.holds(candidate, key);
                word = select_unpredictable(matches, seen, word);
                way = select_unpredictable(matches, candidate, way);
            }
            let is_done = word >= DONE;
            answers[index] = NodeId(select_unpredictable(is_done, word & !DONE, 0));
            list[count] = index as u32;
            // `claim` will go on to the next line.
            let is_full = line.words[WAYS - 1].load(Relaxed) != VACANT;
            prefetch(lines, home + usize::from(is_full & !is_done));
            count += usize::from(!is_done);
            if select_unpredictable(is_done, line.stamps[way].load(Relaxed), epoch) != epoch {
                line.stamps[way].store(epoch, Relaxed);
            }
        }
        unanswered.truncate(count);
    }

    /// Finds the square's entry or makes a pending one, which uses up one of the thread's `room`.
    #[inline(always)]
    pub fn claim(&self, square: &Quadrants, epoch: u8, room: &mut usize) -> Result<Claim, Full> {
        let (key, mut at) = (key_of(square), self.home(square));
        loop {
            let line = &self.lines[at];
            let words: [u32; WAYS] = std::array::from_fn(|way| line.words[way].load(Acquire));
            // The first way that is unsettled or holds the key.
            let stops = (0..WAYS).fold(1 << WAYS, |stops, way| {
                stops | u32::from((words[way] <= WRITING) | line.holds(way, key)) << way
            });
            let way = stops.trailing_zeros() as usize;
            let slot = Slot { line: at as u32, way: way as u32 };
            let take =
                |from: u32, to: u32| line.words[way].compare_exchange(from, to, Acquire, Relaxed).is_ok();
            match words.get(way) {
                None => at = if at + 1 == self.lines.len() { 0 } else { at + 1 },
                Some(&VACANT) => {
                    if *room == 0 {
                        *room = self.grant()?;
                    }
                    if take(VACANT, WRITING) {
                        *room -= 1;
                        line.write(way, key, epoch, PENDING);
                        return Ok(Claim::Won(slot));
                    }
                }
                Some(&PENDING) => return Ok(Claim::Pending(slot)),
                Some(&word @ DONE..) => {
                    if line.stamps[way].load(Relaxed) != epoch {
                        line.stamps[way].store(epoch, Relaxed);
                    }
                    return Ok(Claim::Known(NodeId(word & !DONE)));
                }
                Some(&ABANDONED) if take(ABANDONED, PENDING) => return Ok(Claim::Won(slot)),
                Some(_) => std::hint::spin_loop(),
            }
        }
    }

    fn grant(&self) -> Result<usize, Full> {
        let size = grant_size(self.capacity());
        let more = |granted: usize| (granted + size <= self.capacity()).then_some(granted + size);
        self.granted.fetch_update(Relaxed, Relaxed, more).map(|_| size).map_err(|_| Full)
    }

    pub fn return_room(&self, room: usize) {
        self.granted.fetch_sub(room, Relaxed);
    }

    #[inline(always)]
    fn word(&self, slot: Slot) -> &AtomicU32 {
        &self.lines[slot.line as usize].words[slot.way as usize]
    }

    #[inline(always)]
    pub fn publish(&self, slot: Slot, result: NodeId) {
        self.word(slot).store(DONE | result.0, Release);
    }

    pub fn abandon(&self, slot: Slot) {
        self.word(slot).store(ABANDONED, Relaxed);
    }

    #[inline(always)]
    pub fn result(&self, slot: Slot) -> Option<NodeId> {
        finished(self.word(slot).load(Acquire))
    }

    /// Where a square that has an entry stands now.
    pub fn locate(&self, square: &Quadrants) -> Slot {
        let lines = (self.home(square)..self.lines.len()).chain(0..self.lines.len());
        let mut slots =
            lines.flat_map(|line| (0..WAYS as u32).map(move |way| Slot { line: line as u32, way }));
        let holds = |slot: &Slot| self.lines[slot.line as usize].holds(slot.way as usize, key_of(square));
        slots.find(holds).expect("an entry that a frame refers to is never evicted")
    }

    /// The entries, in pieces for `threads` to share.
    pub fn pieces(&self, threads: &Threads) -> impl Iterator<Item = impl Iterator<Item = Entry> + Send> {
        threads.pieces(self.lines.len()).map(|piece| self.lines[piece].iter().flat_map(Line::entries))
    }

    /// Grows in place. Homes keep their order, so the last lines move out into the new space, then the
    /// lines before them into the space that this freed, and so on; each round splits among `threads`.
    pub fn grow(&mut self, capacity: usize, threads: &Threads) -> Result<(), Refused> {
        let (old_len, new_len) = (self.lines.len(), Self::lines_for(capacity));
        self.lines.resize(new_len)?;
        let scaled = |line: usize| (line as u128 * new_len as u128 / old_len as u128) as usize;
        let mut strays = Vec::new();
        let mut end = old_len;
        while end > 0 {
            let start = ((end as u128 * old_len as u128).div_ceil(new_len as u128) as usize).min(end - 1);
            let (sources, mut targets) = self.lines[start..scaled(end).max(end)].split_at_mut(end - start);
            let (piece_len, mut pieces) = (threads.piece_len(sources.len()), Vec::new());
            let mut first_target = end;
            for (index, source) in sources.chunks_mut(piece_len).enumerate() {
                let stop = scaled(start + index * piece_len + source.len()).max(first_target);
                let (target, rest) = targets.split_at_mut(stop - first_target);
                pieces.push((source, target, first_target));
                (targets, first_target) = (rest, stop);
            }
            let relocate = |(source, target, first): (&mut [Line], &mut [Line], usize)| {
                let misfit = |entry: &Entry| !place(target, first, new_len, entry);
                let strays: Vec<Entry> = source.iter().flat_map(Line::entries).filter(misfit).collect();
                bytemuck::fill_zeroes(source);
                strays
            };
            strays.extend(threads.share(pieces, relocate).into_iter().flatten());
            end = start;
        }
        self.insert_all(&strays);
        Ok(())
    }

    /// Replaces the contents by `entries`, with room for `capacity`.
    pub fn rebuild(&mut self, entries: &[Entry], capacity: usize, threads: &Threads) -> Result<(), Refused> {
        let len = Self::lines_for(capacity.max(entries.len() + 1));
        let reused = len.min(self.lines.len());
        threads.share(self.lines[..reused].chunks_mut(threads.piece_len(reused)), bytemuck::fill_zeroes);
        self.lines.resize(len)?;
        self.insert_all(&[EMPTY_SPACE]);
        threads.share(threads.pieces(entries.len()), |piece| self.insert_all(&entries[piece]));
        self.granted = (entries.len() + 1).into();
        Ok(())
    }

    /// Adds entries that the table lacks. Threads may do this together, but not while any looks a square up.
    fn insert_all(&self, entries: &[Entry]) {
        for (index, entry) in entries.iter().enumerate() {
            if let Some(later) = entries.get(index + AHEAD) {
                self.prefetch(&later.square);
            }
            let mut lines = self.lines[self.home(&entry.square)..].iter().chain(self.lines.iter());
            let is_placed = lines.any(|line| try_shared_line(line, entry));
            assert!(is_placed, "a memo is never more than three quarters full");
        }
    }
}

/// Puts `entry` in `part`, which starts at line `first` of `len`, unless it belongs outside.
#[inline(always)]
fn place(part: &[Line], first: usize, len: usize, entry: &Entry) -> bool {
    let from_home = part.get(home(hash(&key_of(&entry.square)), len).wrapping_sub(first)..);
    from_home.is_some_and(|lines| lines.iter().any(|line| try_line(line, entry)))
}

#[inline(always)]
fn try_line(line: &Line, entry: &Entry) -> bool {
    let way = line.used();
    if way < WAYS {
        line.write(way, key_of(&entry.square), entry.stamp, entry.word);
    }
    way < WAYS
}

/// Like `try_line`, for a line that other threads may be filling too.
#[inline(always)]
fn try_shared_line(line: &Line, entry: &Entry) -> bool {
    let take = |&way: &usize| line.words[way].compare_exchange(VACANT, WRITING, Relaxed, Relaxed).is_ok();
    let way = (line.used()..WAYS).find(take);
    way.inspect(|&way| line.write(way, key_of(&entry.square), entry.stamp, entry.word)).is_some()
}
