//! A decision diagram under construction. Equal nodes are made once, so a table is never expanded in full.
//!
//! One diagram for all transitions is the quickest to run, but it can be exponentially larger than its parts. So two groups
//! of transitions stay apart, each with a root of its own, when merging them takes much longer than building them did.

use crate::budget::{Budget, Reservation};
use crate::formats::error::Problem;
use crate::pattern::Numbering;
use crate::pattern::diagram::{Diagram, Link, Node};
use ahash::AHashMap;

/// A rule may take this many steps to build, which is about a second. A step makes or finds one node.
pub(super) const MAX_STEPS: u64 = 1 << 23;
const STEPS_PER_PAYMENT: u64 = 1024;
/// What a remembered merge takes, at the moment when its map doubles.
const BYTES_PER_MERGE: usize = 48;

/// Merging two groups may take this many steps, and `MERGE_STEPS_PER_STEP` more for each step that their transitions took.
const BASE_MERGE_STEPS: u64 = 1 << 13;
const MERGE_STEPS_PER_STEP: u64 = 2;

/// Transitions that follow each other, as one diagram.
#[derive(Clone, Copy)]
struct Group {
    root: Link,
    /// It has 2 to this power of transitions. It is `None` once the group has proved too large to take in more.
    size_log2: Option<u32>,
    /// What the transitions took to build, without the merges between them.
    steps: u64,
}

pub(super) struct Builder {
    pub highest_state: u8,
    nodes: Numbering<Node>,
    merged: AHashMap<[Link; 2], Link>,
    /// The transitions so far, the earliest first.
    groups: Vec<Group>,
    steps: u64,
    /// The count of steps at which the current transition began.
    transition_start: u64,
    /// The count of steps at which the current merge of groups is given up.
    merge_end: u64,
    budget: Budget,
    memory: Reservation,
}

impl Builder {
    pub fn new(highest_state: u8, budget: &Budget) -> Self {
        Self {
            highest_state,
            nodes: Numbering::default(),
            merged: AHashMap::new(),
            groups: Vec::new(),
            steps: 0,
            transition_start: 0,
            merge_end: u64::MAX,
            budget: budget.clone(),
            memory: budget.reservation(),
        }
    }

    /// Refuses work that is sure to pass the limit.
    pub fn afford(&self, steps: u64) -> Result<(), Problem> {
        if self.steps.saturating_add(steps) > MAX_STEPS {
            Err(Problem::TableTooLarge(MAX_STEPS))
        } else {
            Ok(())
        }
    }

    /// Counts one step.
    pub fn pay(&mut self) -> Result<(), Problem> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_PAYMENT) {
            self.afford(0)?;
            self.memory.cover(self.nodes.bytes() + self.merged.len() * BYTES_PER_MERGE)?;
            self.budget.spend(4 * STEPS_PER_PAYMENT as usize)?;
        }
        Ok(())
    }

    fn node(&mut self, links: Node) -> Result<Link, Problem> {
        self.pay()?;
        let is_decided = !links[0].is_node() && links == [links[0]; 16];
        Ok(if is_decided { links[0] } else { Link(self.nodes.id(links).0) })
    }

    /// The nodes that look at one cell, and go on by its state. A state that the rule lacks goes with the highest.
    pub fn choose(&mut self, by_state: impl Fn(u8) -> Link) -> Result<Link, Problem> {
        let highest = self.highest_state;
        let mut by_high_bits = [Link::NO_MATCH; 16];
        for high in 0..=highest / 16 {
            let node =
                self.node(std::array::from_fn(|low| by_state((16 * high + low as u8).min(highest))))?;
            by_high_bits[high.into()..].fill(node);
        }
        if highest < 16 { Ok(by_high_bits[0]) } else { self.node(by_high_bits) }
    }

    /// The outcome of `first` wherever it matches, and otherwise that of `second`.
    pub fn merge(&mut self, first: Link, second: Link) -> Result<Link, Problem> {
        if first == Link::NO_MATCH {
            return Ok(second);
        }
        if !first.is_node() || second == Link::NO_MATCH || first == second {
            return Ok(first);
        }
        if let Some(&known) = self.merged.get(&[first, second]) {
            return Ok(known);
        }
        if self.steps > self.merge_end {
            return Ok(first);
        }
        let links_of =
            |link: Link| if link.is_node() { self.nodes.values[link.0 as usize] } else { [link; 16] };
        let (mut links, others) = (links_of(first), links_of(second));
        for (link, other) in links.iter_mut().zip(others) {
            *link = self.merge(*link, other)?;
        }
        let node = self.node(links)?;
        self.merged.insert([first, second], node);
        Ok(node)
    }

    /// One group with the transitions of both, unless that takes too long.
    fn merge_groups(&mut self, earlier: Group, later: Group) -> Result<Option<Group>, Problem> {
        let steps = earlier.steps + later.steps;
        self.merge_end = self.steps + BASE_MERGE_STEPS + MERGE_STEPS_PER_STEP * steps;
        let root = self.merge(earlier.root, later.root)?;
        let is_whole = self.steps <= std::mem::replace(&mut self.merge_end, u64::MAX);
        self.merged = AHashMap::new();
        Ok(is_whole.then_some(Group { root, size_log2: later.size_log2.map(|log2| log2 + 1), steps }))
    }

    /// Adds a transition that counts where no earlier one matches. Merging groups of equal size keeps the work small.
    pub fn add(&mut self, transition: Link) -> Result<(), Problem> {
        let mut group =
            Group { root: transition, size_log2: Some(0), steps: self.steps - self.transition_start };
        while let Some(earlier) = self.groups.pop_if(|earlier| earlier.size_log2 == group.size_log2) {
            let Some(both) = self.merge_groups(earlier, group)? else {
                self.groups.push(Group { size_log2: None, ..earlier });
                break;
            };
            group = both;
        }
        self.groups.push(group);
        self.transition_start = self.steps;
        Ok(())
    }

    /// `places` are those of the cells that each path from a root looks at, in order.
    pub fn finish(mut self, places: &[usize]) -> Result<Diagram, Problem> {
        let mut apart = Vec::<Group>::new();
        while let Some(earlier) = self.groups.pop() {
            let later = apart.last().filter(|_| earlier.size_log2.is_some());
            match later.map(|&later| self.merge_groups(earlier, later)).transpose()?.flatten() {
                Some(both) => *apart.last_mut().expect("it was merged") = both,
                None => apart.push(earlier),
            }
        }
        self.nodes.seal();
        let (mut nodes, mut copies) = (vec![Node::default()], vec![Link::NO_MATCH; self.nodes.values.len()]);
        let roots: Vec<_> =
            apart.iter().rev().map(|group| self.copy(group.root, &mut nodes, &mut copies)).collect();
        let shifts: &[u8] = if self.highest_state < 16 { &[0] } else { &[4, 0] };
        let questions = places.iter().flat_map(|&place| shifts.iter().map(move |&shift| (place, shift)));
        Ok(Diagram { nodes, roots, questions: questions.collect(), orientations: 1 })
    }

    /// Copies what `link` leads to into `nodes`. That leaves out all that only the merges needed.
    fn copy(&self, link: Link, nodes: &mut Vec<Node>, copies: &mut [Link]) -> Link {
        if !link.is_node() {
            return link;
        }
        if copies[link.0 as usize] == Link::NO_MATCH {
            let node = self.nodes.values[link.0 as usize].map(|next| self.copy(next, nodes, copies));
            copies[link.0 as usize] = Link(nodes.len() as u32);
            nodes.push(node);
        }
        copies[link.0 as usize]
    }
}
