//! From a stream of bytes, gzipped or not, to passages of text that count toward the budget.

use super::error::{Excerpt, Problem, count_line_ends};
use crate::budget::{Budget, Reservation, Stopped};
use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::ops::Range;
use std::sync::Arc;

/// The most text that is held at once. Only a macrocell file may be longer, since it is read in pieces.
const MAX_PASSAGE_BYTES: usize = 1 << 30;
const READ_BYTES: usize = 1 << 16;
const ZIP_MAGIC: &[u8] = b"PK";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The start of a gzip stream is kept, so that a bomb can be found out without holding its text.
const GZIP_HEAD_BYTES: u64 = 4 << 20;
/// Once a passage is this long, the start of its gzip stream is tested.
const SUSPECT_PASSAGE_BYTES: usize = 32 << 20;

/// Whole lines of a source.
pub(crate) struct Passage {
    text: String,
    /// How many lines of the source come before it.
    pub lines_before: usize,
    _memory: Reservation,
}

/// The bytes that were read to tell gzip from text, and then the rest.
type Whole<R> = io::Chain<Cursor<Arc<[u8]>>, Uncounted<R>>;

enum Stream<R> {
    Plain(Whole<R>),
    Gzip(Box<Members<BufReader<Whole<R>>>>),
}

pub(crate) struct Source<R> {
    stream: Stream<R>,
    gzip_head: Option<Arc<[u8]>>,
    /// The bytes before `taken` have been handed out already.
    buffer: Vec<u8>,
    taken: usize,
    lines_taken: usize,
    has_ended: bool,
    /// Whether the last read gave less than was asked for.
    was_short: bool,
    budget: Budget,
    memory: Reservation,
    _head_memory: Reservation,
}

impl Passage {
    pub fn excerpt(&self) -> Excerpt<'_> {
        Excerpt { text: self.content(), lines_before: self.lines_before }
    }

    /// The text without what an editor or DOS may have put around it: a byte order mark and a Ctrl-Z.
    pub fn content(&self) -> &str {
        self.text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}')
    }
}

impl<R: Read> Source<R> {
    pub fn open(stream: R, budget: &Budget) -> Result<Self, Problem> {
        let (mut stream, mut head) = (Uncounted { stream, budget: budget.clone() }, Vec::new());
        stream
            .by_ref()
            .take(GZIP_MAGIC.len() as u64)
            .read_to_end(&mut head)
            .map_err(|error| Problem::of_stream(error, false))?;
        let is_gzip = head == GZIP_MAGIC;
        if is_gzip {
            stream
                .by_ref()
                .take(GZIP_HEAD_BYTES)
                .read_to_end(&mut head)
                .map_err(|error| Problem::of_stream(error, false))?;
        }
        let head = Arc::<[u8]>::from(head);
        let whole = Cursor::new(head.clone()).chain(stream);
        Ok(Self {
            stream: if is_gzip {
                Stream::Gzip(Members::new(BufReader::new(whole)).into())
            } else {
                Stream::Plain(whole)
            },
            _head_memory: budget.reserve(head.len())?,
            gzip_head: is_gzip.then_some(head),
            buffer: Vec::new(),
            taken: 0,
            lines_taken: 0,
            has_ended: false,
            was_short: false,
            budget: budget.clone(),
            memory: budget.reservation(),
        })
    }

    /// The bytes that have been read but not taken.
    pub fn pending(&self) -> &[u8] {
        &self.buffer[self.taken..]
    }

    /// Reads some more, and returns whether there was any.
    pub fn fill(&mut self) -> Result<bool, Problem> {
        if self.has_ended {
            return Ok(false);
        }
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let before = self.buffer.len();
        // A small file, which is the usual kind, should not pay for a large buffer.
        let room = (before + 64 * self.lines_taken).clamp(READ_BYTES / 16, READ_BYTES);
        self.memory.cover(before + room)?;
        self.buffer.resize(before + room, 0);
        let stream: &mut dyn Read = match &mut self.stream {
            Stream::Plain(stream) => stream,
            Stream::Gzip(stream) => stream,
        };
        let read = loop {
            match stream.read(&mut self.buffer[before..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => break read,
            }
        };
        self.buffer.truncate(before + read.as_ref().map_or(0, |count| *count));
        let count = read.map_err(|error| Problem::of_stream(error, self.gzip_head.is_some()))?;
        if memchr::memchr(0, &self.buffer[before..]).is_some() {
            return Err(if self.buffer.starts_with(ZIP_MAGIC) { Problem::Zip } else { Problem::NotText });
        }
        self.vet_length(before..self.buffer.len())?;
        self.budget.spend(count / 8)?;
        (self.has_ended, self.was_short) = (count == 0, count < room);
        Ok(count > 0)
    }

    /// Whether all that the stream had for the moment has been taken.
    pub fn is_drained(&self) -> bool {
        self.was_short && self.gzip_head.is_none() && self.pending().is_empty()
    }

    /// Refuses a text whose length has gone through `growth`, if it is too long or clearly will be.
    pub fn vet_length(&self, growth: Range<usize>) -> Result<(), Problem> {
        if growth.end > MAX_PASSAGE_BYTES || (growth.contains(&SUSPECT_PASSAGE_BYTES) && self.is_bomb()?) {
            return Err(Problem::TooLarge { limit_bytes: MAX_PASSAGE_BYTES });
        }
        Ok(())
    }

    fn is_bomb(&self) -> Result<bool, Stopped> {
        let Some(head) = &self.gzip_head else { return Ok(false) };
        let mut text = Members::new(&head[..]).take(MAX_PASSAGE_BYTES as u64 + 1);
        // The head may end anywhere, so only a limit counts as an error.
        let copied = io::copy(&mut text, &mut self.budget.watch(io::sink()));
        copied.err().and_then(|error| error.downcast().ok()).map_or(Ok(text.limit() == 0), Err)
    }

    /// The first `length` bytes of those pending, which end with a line.
    pub fn take(&mut self, length: usize) -> Result<Passage, Stopped> {
        let (bytes, mut memory) = if self.taken == 0 && length > self.buffer.len() / 2 {
            // A long passage keeps the buffer and its reservation, and the rest is copied.
            let rest = self.buffer.split_off(length);
            let memory = std::mem::replace(&mut self.memory, self.budget.reservation());
            (std::mem::replace(&mut self.buffer, rest), memory)
        } else {
            let memory = self.budget.reserve(length)?;
            self.taken += length;
            (self.buffer[self.taken - length..self.taken].to_vec(), memory)
        };
        let lines_before = self.lines_taken;
        self.lines_taken += count_line_ends(&bytes);
        let text = String::from_utf8(bytes).or_else(|error| {
            // A byte that is not UTF-8 turns into three.
            memory.grow(3 * length).map(|()| String::from_utf8_lossy(error.as_bytes()).into_owned())
        })?;
        Ok(Passage { text, lines_before, _memory: memory })
    }

    /// The next few lines, unless there are none.
    pub fn take_lines(&mut self) -> Result<Option<Passage>, Problem> {
        let mut searched = 0;
        let length = loop {
            // A CR at the very end may be the first half of a line's end.
            let settled = self.pending().strip_suffix(b"\r").unwrap_or(self.pending());
            if let Some(end) = memchr::memrchr2(b'\n', b'\r', &settled[searched..]) {
                break searched + end + 1;
            }
            searched = settled.len();
            if !self.fill()? {
                break self.pending().len();
            }
        };
        Ok((length > 0).then(|| self.take(length)).transpose()?)
    }
}

/// A stream whose waiting does not count toward the timeout, since it may be a pipe from a slow program.
struct Uncounted<R> {
    stream: R,
    budget: Budget,
}

impl<R: Read> Read for Uncounted<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.budget.uncounted(|| self.stream.read(bytes))
    }
}

/// The text of each member of a gzip stream in turn. Tapes and block devices pad the last one with zeros.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Members<R> {
    fn new(stream: R) -> Self {
        Self(Some(GzDecoder::new(stream)))
    }
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(bytes)?;
            if count > 0 || bytes.is_empty() {
                return Ok(count);
            }
            let stream = member.get_mut();
            while let zeros @ 1.. = stream.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                stream.consume(zeros);
            }
            let has_more = !stream.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}
