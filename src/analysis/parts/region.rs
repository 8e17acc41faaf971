//! Runs the bodies of one region in step, and merges and parts them.

use super::body::{Awake, Cells, Change, Sleeper, area_of, list_of};
use super::groups::Groups;
use crate::analysis::periodic::{BoxIndex, MovingBox, Periodic};
use crate::budget::{Budget, Reservation, Stopped};
use crate::pattern::{Area, CellList, Point, Rule};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

const FIRST_PATIENCE: i64 = 32;
/// A body that grows is searched for a gap once in this many generations.
const GAP_INTERVAL: i64 = 32;
const FIRST_GAP: i64 = 16;
/// Until this generation, cells at the speed of light keep coordinates that can be added.
const LAST_GENERATION: i64 = 1 << 59;

/// What a body takes besides its cells, with its share of the index and of the lists.
const BYTES_PER_BODY: usize = 640;
const WORK_PER_CLAIM: usize = 128;

enum State {
    Awake(Box<Awake>),
    Asleep(Arc<Sleeper>),
}

struct Body {
    state: State,
    /// The gap at which the body was cut from another, or 0.
    gap: i64,
}

impl Body {
    fn moving_box(&self) -> MovingBox {
        match &self.state {
            State::Awake(awake) => MovingBox::still(awake.claim),
            State::Asleep(sleeper) => sleeper.moving_box,
        }
    }

    fn bytes(&self) -> usize {
        BYTES_PER_BODY
            + match &self.state {
                State::Awake(awake) => awake.bytes(),
                State::Asleep(sleeper) => sleeper.bytes(),
            }
    }
}

pub(crate) struct Region {
    generation: i64,
    /// Generation 0.
    given: Cells,
    groups: Groups,
    /// For each group, the least gap at which it is cut. It doubles when the pieces come together again, so that a
    /// periodic group stays whole in the end.
    gaps: Vec<i64>,
    /// A body's number is its place here. A place that is free again is used for the next body.
    bodies: Vec<Option<Body>>,
    free: Vec<usize>,
    awake: Vec<usize>,
    box_index: BoxIndex,
    /// When each body must look ahead again. Of two bodies that will meet, one is here with that time or an earlier one.
    agenda: BinaryHeap<Reverse<(i128, usize)>>,
    /// The sleepers that were there at generation 0 already, in the order in which they fell asleep.
    originals: Vec<Arc<Sleeper>>,
    last_death: i64,
    /// A box around the claims that bodies have had while they were awake.
    pub roamed: Area,
    budget: Budget,
    bytes: usize,
    memory: Reservation,
}

/// Cuts `items` wherever the next column, or else the next row, `is_far` from the one before.
pub(super) fn cut_at_gaps<T: Clone, Along: Ord>(
    mut items: Vec<T>,
    place: impl Fn(&T) -> [&Along; 2] + Copy,
    is_far: impl Fn(&Along, &Along) -> bool + Copy,
    budget: &Budget,
) -> Result<Vec<Vec<T>>, Stopped> {
    let order = |axis: usize| move |a: &T, b: &T| place(a)[axis].cmp(place(b)[axis]);
    let is_near = |axis: usize| move |a: &T, b: &T| !is_far(place(a)[axis], place(b)[axis]);
    let mut pieces = Vec::new();
    budget.sort_by(&mut items, order(0))?;
    for strip in items.chunk_by_mut(is_near(0)) {
        budget.sort_by(strip, order(1))?;
        pieces.extend(strip.chunk_by(is_near(1)).map(<[T]>::to_vec));
    }
    Ok(pieces)
}

impl Region {
    /// About what `new` takes for each cell.
    pub const BYTES_PER_CELL: usize = 320;
    pub const WORK_PER_CELL: u64 = 32;

    /// The rule must not have B0. Cells within distance 2 of each other start in one group.
    pub fn new(cells: &CellList, rule: &Rule, budget: &Budget) -> Result<Self, Stopped> {
        let memory = budget.reserve(cells.len() * Self::BYTES_PER_CELL)?;
        let clusters = cells.clusters(2, budget)?;
        let mut region = Self {
            generation: 0,
            given: Cells::with_capacity(cells.len()),
            groups: Groups::new(clusters.len(), rule, budget),
            gaps: vec![FIRST_GAP; clusters.len()],
            bodies: Vec::with_capacity(clusters.len()),
            free: Vec::new(),
            awake: Vec::from_iter(0..clusters.len()),
            box_index: BoxIndex::default(),
            agenda: (0..clusters.len()).map(|number| Reverse((0, number))).collect(),
            originals: Vec::new(),
            last_death: 0,
            roamed: cells.area(),
            budget: budget.clone(),
            bytes: cells.len() * size_of::<(Point, usize, u8)>(),
            memory,
        };
        for (cluster, group) in clusters.into_iter().zip(0..) {
            let cells: Cells = cluster.with_states().map(|(cell, state)| (cell, group, state)).collect();
            region.given.extend(&cells);
            let body =
                Body { state: State::Awake(Awake::new(cells, 0, FIRST_PATIENCE, budget)?.into()), gap: 0 };
            region.account(0, body.bytes())?;
            region.bodies.push(Some(body));
            budget.spend(WORK_PER_CLAIM)?;
        }
        budget.sort_by(&mut region.given, Ord::cmp)?;
        region.box_index = BoxIndex::of(region.bodies.iter().flatten().map(Body::moving_box));
        Ok(region)
    }

    fn account(&mut self, freed_bytes: usize, new_bytes: usize) -> Result<(), Stopped> {
        self.bytes = self.bytes + new_bytes - freed_bytes;
        self.memory.cover(self.bytes + size_of::<(i128, usize)>() * self.agenda.capacity())
    }

    pub fn generation(&self) -> i64 {
        self.generation
    }

    pub fn group_count(&self) -> usize {
        self.groups.count()
    }

    /// Whether all bodies are asleep, and will never meet.
    pub fn is_settled(&self) -> bool {
        self.awake.is_empty() && self.agenda.is_empty()
    }

    /// Goes on by a generation, or to the next meeting if nothing is awake. After an error the region is of no use.
    pub fn step(&mut self) -> Result<(), Stopped> {
        while let Some(&Reverse((time, number))) = self.agenda.peek()
            && (time <= i128::from(self.generation) || self.bodies[number].is_none() || self.awake.is_empty())
        {
            self.agenda.pop();
            if self.awake.is_empty() && self.will_meet(number) {
                let time = i64::try_from(time).ok().filter(|&time| time < LAST_GENERATION);
                self.generation = self.generation.max(time.ok_or(Stopped::GenerationLimit)?);
            }
            self.look_ahead(number)?;
        }
        let mut awake = std::mem::take(&mut self.awake);
        // A number may be here twice, if its first body was merged away.
        awake.sort_unstable();
        awake.dedup();
        awake.retain(|&number| matches!(self.bodies[number], Some(Body { state: State::Awake(_), .. })));
        self.generation += i64::from(!awake.is_empty());
        awake.into_iter().try_for_each(|number| self.step_body(number))
    }

    fn will_meet(&self, number: usize) -> bool {
        let meets_another = |body: &Body| {
            self.box_index.meetings(body.moving_box(), self.generation).any(|(other, _)| other != number)
        };
        self.bodies[number].as_ref().is_some_and(meets_another)
    }

    /// Merges the body with those that it meets now, or else notes when it will meet one.
    fn look_ahead(&mut self, number: usize) -> Result<(), Stopped> {
        let Some(body) = &self.bodies[number] else { return Ok(()) };
        let mut meetings = Vec::from_iter(self.box_index.meetings(body.moving_box(), self.generation));
        self.budget.spend(WORK_PER_CLAIM + meetings.len())?;
        match meetings.iter().filter(|meeting| meeting.0 != number).map(|meeting| meeting.1).min() {
            Some(time) if time == i128::from(self.generation) => {
                meetings.retain(|meeting| meeting.1 == time);
                self.merge(meetings.into_iter().map(|meeting| meeting.0).collect())?;
            }
            Some(time) => self.agenda.push(Reverse((time, number))),
            None => {}
        }
        Ok(())
    }

    /// Makes one body of these, and of all that the box around them meets.
    fn merge(&mut self, mut numbers: Vec<usize>) -> Result<(), Stopped> {
        let (mut merged, mut patience, mut claim) = (Cells::new(), FIRST_PATIENCE, None::<Area>);
        while !numbers.is_empty() {
            for number in numbers {
                let body = self.take(number)?;
                let (cells, own_patience) = match &body.state {
                    State::Awake(awake) => (awake.cells(&self.budget)?, awake.patience),
                    State::Asleep(sleeper) => {
                        (sleeper.cells_at(self.generation, &mut self.groups, &self.budget)?, sleeper.patience)
                    }
                };
                for &(_, group, _) in &cells {
                    self.gaps[group] = self.gaps[group].max(body.gap.saturating_mul(2));
                }
                claim = claim.into_iter().chain([area_of(&cells)]).reduce(Area::united);
                patience = patience.max(own_patience);
                merged.extend(cells);
            }
            let meetings =
                self.box_index.meetings(MovingBox::still(claim.unwrap_or_default()), self.generation);
            numbers = meetings.filter(|it| it.1 == i128::from(self.generation)).map(|it| it.0).collect();
        }
        self.add_awake(merged, patience, 0)
    }

    fn take(&mut self, number: usize) -> Result<Body, Stopped> {
        let body = self.bodies[number].take().expect("the body exists");
        self.box_index.remove(number, &body.moving_box());
        self.free.push(number);
        self.account(body.bytes(), 0)?;
        self.budget.spend(WORK_PER_CLAIM).map(|()| body)
    }

    fn add_awake(&mut self, cells: Cells, patience: i64, gap: i64) -> Result<(), Stopped> {
        let awake = Awake::new(cells, self.generation, patience, &self.budget)?;
        let (body, number) = (Body { state: State::Awake(awake.into()), gap }, self.free.pop());
        let number = number.unwrap_or(self.bodies.len());
        self.bodies.resize_with(self.bodies.len().max(number + 1), || None);
        self.enter_claim(number, &body.moving_box())?;
        self.account(0, body.bytes())?;
        self.bodies[number] = Some(body);
        self.awake.push(number);
        Ok(())
    }

    fn enter_claim(&mut self, number: usize, moving_box: &MovingBox) -> Result<(), Stopped> {
        self.box_index.insert(number, moving_box);
        self.agenda.push(Reverse((i128::from(self.generation), number)));
        self.budget.spend(WORK_PER_CLAIM)
    }

    fn step_body(&mut self, number: usize) -> Result<(), Stopped> {
        let mut body = self.bodies[number].take().expect("the body exists");
        let (moving_box, bytes) = (body.moving_box(), body.bytes());
        let State::Awake(awake) = &mut body.state else { unreachable!("only bodies that are awake step") };
        let change = awake.step(self.generation, &mut self.groups, &self.budget)?;
        awake.has_grown |= awake.claim != moving_box.area;
        self.roamed = self.roamed.united(awake.claim);
        let has_died = matches!(change, Change::Died);
        if let Change::Repeats(sleeper) = change {
            let sleeper = Arc::new(sleeper);
            if sleeper.since == 0 || sleeper.cells.iter().all(|cell| self.group_at(cell).is_some()) {
                self.account(0, sleeper.bytes())?;
                self.originals.push(sleeper.clone());
            }
            body.state = State::Asleep(sleeper);
        }
        let new_box = body.moving_box();
        if (new_box.area, new_box.moved) != (moving_box.area, moving_box.moved) {
            self.box_index.remove(number, &moving_box);
            self.enter_claim(number, &new_box)?;
        }
        self.account(bytes, body.bytes())?;
        self.bodies[number] = Some(body);
        if has_died {
            self.last_death = self.generation;
            return self.take(number).map(drop);
        }
        self.review(number)
    }

    /// Takes the body apart if that may let the pieces repeat. Otherwise it goes on as it is.
    fn review(&mut self, number: usize) -> Result<(), Stopped> {
        let Some(Body { state: State::Awake(awake), gap }) = &mut self.bodies[number] else { return Ok(()) };
        let (age, patience, old_gap) = (self.generation - awake.since, awake.patience, *gap);
        if age % GAP_INTERVAL == 0 && std::mem::take(&mut awake.has_grown) {
            let cells = awake.cells(&self.budget)?;
            let gap = cells.iter().map(|cell| self.gaps[cell.1]).max().unwrap_or(FIRST_GAP);
            let pieces = cut_at_gaps(cells, |(at, ..)| [&at.x, &at.y], |a, b| b - a > gap, &self.budget)?;
            if pieces.len() > 1 {
                self.take(number)?;
                return pieces.into_iter().try_for_each(|piece| self.add_awake(piece, patience, gap));
            }
        }
        if age < patience {
            self.awake.push(number);
            return Ok(());
        }
        let mut cells = awake.cells(&self.budget)?;
        cells.iter_mut().for_each(|cell| cell.1 = self.groups.root(cell.1));
        self.budget.sort_by_key(&mut cells, |cell| cell.1)?;
        self.take(number)?;
        let mut groups = cells.chunk_by(|a, b| a.1 == b.1);
        groups.try_for_each(|cells| self.add_awake(cells.to_vec(), 2 * patience, old_gap))
    }

    /// The group of generation 0 that has this cell in this state.
    fn group_at(&self, &(cell, _, state): &(Point, usize, u8)) -> Option<usize> {
        self.given
            .binary_search_by_key(&cell, |given| given.0)
            .ok()
            .map(|index| self.given[index])
            .filter(|given| given.2 == state)
            .map(|given| given.1)
    }

    fn sleepers(&self) -> impl Iterator<Item = &Sleeper> {
        self.bodies.iter().flatten().filter_map(|body| match &body.state {
            State::Asleep(sleeper) => Some(&**sleeper),
            State::Awake(_) => None,
        })
    }

    /// The courses of the bodies that are asleep.
    pub fn boxes(&self) -> impl Iterator<Item = MovingBox> {
        self.sleepers().map(|sleeper| sleeper.moving_box)
    }

    /// Once the region is settled: its bodies, run back to generation 0.
    pub fn ash(&self) -> impl Iterator<Item = Periodic> {
        self.sleepers().map(Sleeper::periodic)
    }

    /// Once the region is settled: a generation from which it is only its ash.
    pub fn horizon(&self) -> i64 {
        self.sleepers().map(|sleeper| sleeper.since).fold(self.last_death, i64::max)
    }

    /// Generation 0 as periodic pieces, each of which ran by itself for a period, if enough have been found.
    pub fn original_pieces(&self) -> Result<Option<Vec<Periodic>>, Stopped> {
        let (mut is_taken, mut pieces) = (vec![false; self.given.len()], Vec::new());
        // A later piece may hold an earlier one, as a shuttle holds the block at its end.
        for piece in self.originals.iter().rev() {
            let place = |cell: &(Point, usize, u8)| self.given.partition_point(|given| given.0 < cell.0);
            let places = self.budget.map(&piece.cells, place)?;
            if places.iter().all(|&place| !is_taken[place]) {
                places.iter().for_each(|&place| is_taken[place] = true);
                pieces.push(piece.periodic());
            }
        }
        Ok(is_taken.iter().all(|&is_taken| is_taken).then_some(pieces))
    }

    /// The cells of generation 0 in each group. A spark that died by itself goes with the phase that it completes.
    pub fn into_groups(mut self) -> Result<Vec<CellList>, Stopped> {
        let (mut is_alive, mut sparks) = (vec![false; self.gaps.len()], Vec::new());
        for body in self.bodies.iter().flatten() {
            let mut mark =
                |cells: &Cells| cells.iter().for_each(|cell| is_alive[self.groups.root(cell.1)] = true);
            match &body.state {
                State::Awake(awake) => mark(&awake.cells(&self.budget)?),
                State::Asleep(sleeper) => mark(&sleeper.cells),
            }
        }
        for sleeper in self.originals.iter().filter(|sleeper| sleeper.since > 0) {
            let pair = |cell: &(Point, usize, u8)| self.group_at(cell).map(|given| [cell.1, given]);
            let pairs = self.budget.map(&sleeper.cells, pair)?.into_iter().flatten();
            let (own, foreign): (Vec<_>, Vec<_>) =
                pairs.map(|pair| pair.map(|group| self.groups.root(group))).partition(|[a, b]| a == b);
            // Without a cell of its own there, the sleeper only happens to lie where something else began.
            sparks.extend(foreign.into_iter().filter(|&[_, spark]| !own.is_empty() && !is_alive[spark]));
        }
        sparks.into_iter().for_each(|[group, spark]| self.groups.join(group, spark));
        self.groups.review(&self.budget)?;
        self.given.iter_mut().for_each(|cell| cell.1 = self.groups.root(cell.1));
        self.budget.sort_by_key(&mut self.given, |&(cell, group, _)| (group, cell))?;

        self.budget.collect(self.given.chunk_by(|a, b| a.1 == b.1).map(list_of))
    }
}
