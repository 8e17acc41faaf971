//! Golly's macrocell format: the quadtree itself, a node to a line.

use super::error::{Fault, Problem, Warning, WriteError};
use super::heading::{Heading, is_alive, split_tag, write_notes};
use super::text::lines;
use crate::pattern::node::{BRANCH_LEVEL, LEAF_LEVEL, Leaf, NodeId, Nodes, Square};
use crate::pattern::{Builder, MAX_LEVEL, Pattern, Tree};
use ahash::AHashMap;
use num_bigint::BigInt;
use num_traits::Zero;
use std::io::{self, Write};

/// The level of the format's own leaves, 8 x 8 cells.
const BLOCK_LEVEL: usize = 3;

/// A node as the file numbers it.
#[derive(Clone, Copy)]
struct Entry {
    /// Up to `BLOCK_LEVEL`, the cells, a byte to a row. Above it, a `NodeId`.
    content: u64,
    level: u32,
    used: bool,
}

fn node_lines(text: &str) -> impl Iterator<Item = &str> {
    lines(text).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).skip(1)
}

/// The top-left cell of a root of this level.
fn root_corner(level: usize) -> [BigInt; 2] {
    let half = BigInt::from(1) << (level - 1);
    [-&half, 1 - half]
}

pub(crate) fn read<'a>(text: &'a str, heading: &mut Heading) -> Result<Tree, Fault<'a>> {
    let mut has_timeline = false;
    for line in lines(text).filter_map(|line| line.trim().strip_prefix('#')) {
        match split_tag(line) {
            ("R", rule) => heading.set_rule(rule)?,
            ("G", generation) => heading.set_generation(generation)?,
            ("FRAME" | "FRAMES", _) => has_timeline = true,
            _ => heading.add_comment_line(line)?,
        }
    }
    let empty = Entry { content: 0, level: 0, used: true };
    let mut reader =
        Reader { builder: Builder::default(), entries: vec![empty], highest_state: heading.highest_state() };
    for line in node_lines(text) {
        let (level, content) = if line.starts_with(['.', '*', '$']) {
            (BLOCK_LEVEL, read_block(line)?)
        } else {
            reader.read_node(line)?
        };
        reader.entries.push(Entry { content, level: level as u32, used: false });
        let bytes = reader.builder.bytes() + size_of_val(reader.entries.as_slice());
        heading.allowance.check(bytes).map_err(|problem| problem.at(line))?;
    }
    let Reader { mut builder, mut entries, .. } = reader;
    let root = entries.pop().unwrap_or(empty);
    if let Some(unused) = entries.iter().position(|entry| !entry.used && !has_timeline) {
        let cause = Problem::CutShort(format!("node {unused} is part of no later node"));
        return Err(cause.at(node_lines(text).nth(unused - 1).unwrap_or(text)));
    }
    let level = root.level as usize;
    heading.corner = (level > 0).then(|| root_corner(level));
    let id = if level <= BLOCK_LEVEL {
        builder.add_leaf(leaf_of([root.content, 0, 0, 0]))
    } else {
        NodeId(root.content as u32)
    };
    let square = match level {
        BRANCH_LEVEL.. => Square { level, quadrants: builder.quadrants(level, id) },
        _ => Square { level: BRANCH_LEVEL, quadrants: [id, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY] },
    };
    Ok(Tree::gather(&builder, square))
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

struct Reader {
    builder: Builder,
    entries: Vec<Entry>,
    highest_state: u8,
}

impl Reader {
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
        let content = match level {
            ..=BLOCK_LEVEL => {
                let half = 1 << (level - 1);
                parts[0] | parts[1] << half | parts[2] << (8 * half) | parts[3] << (9 * half)
            }
            LEAF_LEVEL => self.builder.add_leaf(leaf_of(parts)).0.into(),
            _ => self.builder.join(level, parts.map(|id| NodeId(id as u32))).0.into(),
        };
        Ok((level, content))
    }

    fn child(&mut self, child: u32, level: usize) -> Result<u64, Problem> {
        if level == 0 {
            return is_alive(child, self.highest_state).map(u64::from);
        }
        let entry =
            self.entries.get_mut(child as usize).filter(|entry| child == 0 || entry.level as usize == level);
        let Some(entry) = entry else { return Err(Problem::BadChild { child: child as usize, level }) };
        entry.used = true;
        Ok(entry.content)
    }
}

fn leaf_of(blocks: [u64; 4]) -> Leaf {
    let blocks = blocks.map(u64::to_le_bytes);
    Leaf::from_rows(std::array::from_fn(|y| u16::from_le_bytes([0, 1].map(|x| blocks[y / 8 * 2 + x][y % 8]))))
}

fn blocks_of(leaf: &Leaf) -> [u64; 4] {
    let row = |quadrant: usize, y: usize| leaf.row(quadrant / 2 * 8 + y).to_le_bytes()[quadrant % 2];
    std::array::from_fn(|quadrant| u64::from_le_bytes(std::array::from_fn(|y| row(quadrant, y))))
}

pub(crate) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<Vec<Warning>, WriteError> {
    writeln!(out, "[M2] (lifequery {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if !pattern.generation.is_zero() {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    write_notes(&pattern.notes, ["#N ", "#O ", "#C "], out)?;
    write_nodes(&centred(pattern), out)?;
    Ok(Vec::new())
}

/// The pattern on the format's grid, whose root is centred on the origin.
fn centred(pattern: &Pattern) -> Tree {
    let Some(bounds) = pattern.bounds() else { return Tree::gather(&*pattern.tree, Square::EMPTY) };
    // The format's rows are one further down than its columns are across.
    let (left, top) = (bounds.x, bounds.y - 1u8);
    let (right, bottom) =
        (&left + BigInt::from(bounds.width) - 1u8, &top + BigInt::from(bounds.height) - 1u8);
    let reach = [left, top, right, bottom].map(|edge| (!&edge).max(edge).bits());
    let level = BRANCH_LEVEL.max(reach.into_iter().max().unwrap_or(0) as usize + 1);
    let [x, y] = root_corner(level);
    let corner = [&(x - &pattern.corner[0]), &(y - &pattern.corner[1])];
    pattern.tree.reframe(corner, level, level)
}

/// Writes the nodes a level at a time, from the bottom.
fn write_nodes(tree: &Tree, out: &mut impl Write) -> io::Result<()> {
    let mut block_lines = AHashMap::from([(0, 0)]);
    for block in tree.leaves().iter().flat_map(blocks_of) {
        let next_line = block_lines.len();
        if *block_lines.entry(block).or_insert(next_line) == next_line {
            write_block(block, out)?;
        }
    }
    let mut write_node =
        |level: usize, [nw, ne, sw, se]: [usize; 4]| writeln!(out, "{level} {nw} {ne} {sw} {se}");
    for leaf in &tree.leaves()[1..] {
        write_node(LEAF_LEVEL, blocks_of(leaf).map(|block| block_lines[&block]))?;
    }
    let root = [tree.root().quadrants];
    let root = if tree.root().is_empty() { &root[..0] } else { &root[..] };
    // Node i of the level below is on line `lines_before + i`.
    let (mut lines_before, mut below) = (block_lines.len() - 1, tree.leaves().len() - 1);
    for (nodes, level) in tree.branches().iter().map(|nodes| &nodes[1..]).chain([root]).zip(BRANCH_LEVEL..) {
        for node in nodes {
            write_node(level, node.map(|id| if id.is_empty() { 0 } else { lines_before + id.index() }))?;
        }
        (lines_before, below) = (lines_before + below, nodes.len());
    }
    Ok(())
}

fn write_block(block: u64, out: &mut impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    for row in &block.to_le_bytes()[..=block.ilog2() as usize / 8] {
        line.extend((0..u8::BITS - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
        line.push(b'$');
    }
    line.push(b'\n');
    out.write_all(&line)
}
