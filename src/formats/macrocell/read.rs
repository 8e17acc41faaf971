//! Reading a macrocell file a few lines at a time, since its text is several times as large as its tree.

use super::blocks::{BLOCK_LEVEL, Block, block_of_cell, leaf_of, root_corner};
use crate::budget::{Budget, Reservation, Stopped};
use crate::formats::error::{Excerpt, Fault, Problem, ReadError, Warning, count_line_ends};
use crate::formats::heading::{Heading, known_state, split_tag};
use crate::formats::text::{Text, WorkCounter};
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, NodeId, Nodes, Square};
use crate::pattern::{Builder, Grain, MAX_LEVEL, Pattern, Rule};
use nom::Offset;

/// What the first line starts with.
pub(crate) const SIGNATURE: &str = "[M2]";

/// A node as the file numbers it. There may be hundreds of millions, so it has no padding.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    /// If the node has no more dots than a block, this is the dots, and otherwise a `NodeId`.
    content: u64,
    /// The level, with `USED` set once a later node has this one as a child.
    mark: u32,
}

const USED: u32 = 1 << 31;
const EMPTY: Entry = Entry { content: 0, mark: USED };

impl Entry {
    fn level(self) -> usize {
        (self.mark & !USED) as usize
    }
}

pub(crate) struct Reader {
    heading: Heading,
    builder: Builder,
    entries: Vec<Entry>,
    /// For each run of nodes on consecutive lines, the index of its first node and the line of that.
    node_lines: Vec<(usize, usize)>,
    has_signature: bool,
    has_timeline: bool,
    memory: Reservation,
}

impl Reader {
    /// For a file whose rule is known.
    pub fn in_rule(rule: &Rule, budget: &Budget) -> Self {
        Self::new(Heading::new(Some(rule.clone()), budget))
    }

    pub(in crate::formats) fn new(heading: Heading) -> Self {
        Self {
            builder: Builder::new(&heading.budget),
            entries: vec![EMPTY],
            node_lines: Vec::new(),
            has_signature: false,
            has_timeline: false,
            memory: heading.budget.reservation(),
            heading,
        }
    }

    /// Takes the next lines of the file.
    pub fn read(&mut self, excerpt: Excerpt) -> Result<(), ReadError> {
        let counter = WorkCounter::new(&self.heading.budget);
        let (mut line_number, mut counted) = (excerpt.lines_before + 1, 0);
        for line in (Text { all: excerpt.text, counter: &counter }).filled_lines() {
            let (start, end) = (excerpt.text.offset(line), excerpt.text.offset(line) + line.len());
            line_number += match &excerpt.text.as_bytes()[counted..start] {
                b"\n" => 1,
                gap => count_line_ends(gap),
            };
            counted = end;
            self.read_line(line, line_number).map_err(|fault| fault.locate_in(excerpt))?;
        }
        Ok(counter.outcome()?)
    }

    fn read_line<'a>(&mut self, line: &'a str, line_number: usize) -> Result<(), Fault<'a>> {
        if let Some(note) = line.strip_prefix('#').or(line.strip_prefix('!').filter(|_| !self.has_signature))
        {
            match split_tag(note) {
                ("R", rule) => self.heading.set_rule(rule)?,
                ("G", generation) => self.heading.set_generation(generation)?,
                ("FRAME" | "FRAMES", _) => self.has_timeline = true,
                _ => self.heading.add_comment_line(note)?,
            }
            return Ok(());
        }
        if !std::mem::replace(&mut self.has_signature, true) {
            return Ok(());
        }
        if self.entries.len() == 1 {
            self.heading.grain = Grain::for_states_up_to(self.heading.highest_state());
        }
        let (level, content) = if line.starts_with(['.', '*', '$']) {
            (BLOCK_LEVEL, self.content_of(read_block(line)?, BLOCK_LEVEL)?)
        } else {
            self.read_node(line)?
        };
        if self.line_of(self.entries.len()) != line_number {
            self.node_lines.push((self.entries.len(), line_number));
        }
        self.entries.push(Entry { content, mark: level as u32 });
        let bytes = size_of_val(self.entries.as_slice()) + size_of_val(self.node_lines.as_slice());
        Ok(self.memory.cover(bytes.next_multiple_of(4096))?)
    }

    fn line_of(&self, node: usize) -> usize {
        self.node_lines.iter().rfind(|run| run.0 <= node).map_or(0, |(first, line)| line + node - first)
    }

    /// The level and content of a line `level nw ne sw se`.
    fn read_node<'a>(&mut self, line: &'a str) -> Result<(usize, u64), Fault<'a>> {
        const SHAPE: &str = "a node: a level and four children";
        let mut words = line.split_ascii_whitespace();
        let mut number = || {
            let word = words.next().unwrap_or(&line[line.len()..]);
            word.parse::<u32>().map(|value| (value, word)).map_err(|_| Problem::Expected(SHAPE).at(word))
        };
        let level = number()?.0 as usize;
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(Problem::BadLevel.at(line));
        }
        let mut parts = [0; 4];
        for part in &mut parts {
            let (child, word) = number()?;
            *part = self.child(child, level - 1).map_err(|problem| problem.at(word))?;
        }
        if let Some(extra) = words.next() {
            return Err(Problem::unexpected(extra, "the end of the line after a node's four children"));
        }
        Ok((level, self.join(level, parts)?))
    }

    /// The content of the square of this level in the corner of `block`.
    fn content_of(&mut self, block: Block, level: usize) -> Result<u64, Stopped> {
        let half = match (self.heading.grain, level) {
            (Grain::PLAIN, _) => return Ok(block),
            (grain, 0) => return Ok(block_of_cell(grain, block as u8 & 1)),
            _ => 1 << (level - 1),
        };
        let [nw, ne, sw, se] = [0, 1, 8, 9].map(|way| self.content_of(block >> (way * half), level - 1));
        self.join(level, [nw?, ne?, sw?, se?])
    }

    /// The content of a node of this level, from the contents of its quadrants.
    fn join(&mut self, level: usize, parts: [u64; 4]) -> Result<u64, Stopped> {
        let level = level + self.heading.grain.log2();
        Ok(match level {
            ..=BLOCK_LEVEL => {
                let half = 1 << (level - 1);
                parts[0] | parts[1] << half | parts[2] << (8 * half) | parts[3] << (9 * half)
            }
            LEAF_LEVEL => self.builder.add_leaf(leaf_of(parts))?.0.into(),
            _ => self.builder.join(level, parts.map(|id| NodeId(id as u32)))?.0.into(),
        })
    }

    fn child(&mut self, child: u32, level: usize) -> Result<u64, Problem> {
        if level == 0 {
            let highest = self.heading.highest_state().min(self.heading.grain.highest_state());
            return Ok(block_of_cell(self.heading.grain, known_state(child, highest)?));
        }
        let entry = self.entries.get_mut(child as usize).filter(|entry| child == 0 || entry.level() == level);
        let Some(entry) = entry else { return Err(Problem::BadChild { child: child as usize, level }) };
        entry.mark |= USED;
        Ok(entry.content)
    }

    pub fn finish(mut self) -> Result<(Pattern, Vec<Warning>), ReadError> {
        let root = self.entries.pop().unwrap_or(EMPTY);
        if let Some(unused) =
            self.entries.iter().position(|entry| entry.mark & USED == 0 && !self.has_timeline)
        {
            let cause = Problem::CutShort(format!("node {unused} is part of no later node"));
            return Err(ReadError::at_line(cause, self.line_of(unused)));
        }
        let Self { mut heading, mut builder, entries, memory, .. } = self;
        drop((entries, memory));
        heading.corner = (root.level() > 0).then(|| root_corner(root.level()));
        let level = root.level() + heading.grain.log2();
        let id = match level {
            ..=BLOCK_LEVEL => builder.add_leaf(leaf_of([root.content, 0, 0, 0]))?,
            _ => NodeId(root.content as u32),
        };
        let square = match level {
            BRANCH_LEVEL.. => Square { level, quadrants: builder.quadrants(level, id) },
            _ => Square { level: BRANCH_LEVEL, quadrants: [id, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY] },
        };
        Ok(heading.into_pattern(builder.finish(square)?.into())?)
    }
}

fn read_block(line: &str) -> Result<u64, Fault<'_>> {
    let (mut block, mut x, mut y) = (0u64, 0, 0);
    for (offset, symbol) in line.bytes().enumerate() {
        match symbol {
            b'$' if y < 8 => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                (block, x) = (block | u64::from(symbol == b'*') << (8 * y + x), x + 1)
            }
            _ => {
                return Err(Problem::unexpected(
                    &line[offset..],
                    "up to 8 rows of up to 8 `.` or `*`, each ended by `$`",
                ));
            }
        }
    }
    if x > 0 {
        return Err(Problem::CutShort("this row does not end with `$`".into()).at(&line[line.len()..]));
    }
    Ok(block)
}
