//! Follows the groups of a pattern until no more can be joined, and splits what has settled into objects.

use super::reach::{Motion, may_meet, reason_of};
use crate::analysis::cells::BYTES_PER_CELL;
use crate::analysis::census::{Kind, name_in, split_objects};
use crate::analysis::fate::{Cycle, Fate};
use crate::analysis::identify::lifespan;
use crate::analysis::parts::Regions;
use crate::analysis::reason::Reason;
use crate::analysis::search::Analysis;
use crate::budget::{Budget, Limits, Reservation, Stopped};
use crate::engine::Universe;
use crate::pattern::{CellList, Pattern, Point};
use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// A part's entry in the list, which doubles as it grows, and the digits of its place.
const BYTES_PER_PART: usize = 256;
/// What a kind takes besides its cells.
const BYTES_PER_KIND: usize = 1024;

/// One independent part of a pattern.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its cells, in their place and in the pattern's rule.
    pub pattern: Pattern,
    /// What becomes of it alone, and so in company too.
    pub fate: Fate,
    /// The canonical code, if the part is a still life, an oscillator or a spaceship already.
    pub apgcode: Option<String>,
    /// The common name, for the usual objects of Life in any rule in which they work.
    pub name: Option<&'static str>,
}

/// What [`objects()`] found.
pub struct Split {
    /// Each distinct part, with the corner of its box at the origin.
    kinds: Vec<Part>,
    /// The top edge, the left edge and the kind of each part.
    places: Vec<(BigInt, BigInt, usize)>,
    reason: Option<Reason>,
    memory: Reservation,
}

impl Split {
    /// The parts, by the top edges of their boxes and then by the left edges.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Part> + '_ {
        self.places.iter().map(|(top, left, kind)| {
            let kind = &self.kinds[*kind];
            Part { pattern: kind.pattern.offset(left.clone(), top.clone()), ..kind.clone() }
        })
    }

    /// Otherwise some cells stayed together only because the limits did not allow proving them independent.
    pub fn is_finest(&self) -> bool {
        self.reason.is_none()
    }

    /// Why the split is not the finest, if it is not.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }
}

/// Splits the pattern into parts that run alone just as they do in company, for ever.
///
/// Cells within distance 2 of each other start together, and all that will ever affect each other stay together. What is
/// periodic already is split into its objects, as for a census. In a rule with B0, a bounded grid, walls or marks, the
/// whole pattern is one part.
///
/// ```
/// use lifequery::{Limits, Pattern, objects};
///
/// let bi_block: Pattern = "2ob2o$2ob2o!".parse()?;
/// let split = objects(&bi_block, &Limits::default());
/// assert_eq!(Vec::from_iter(split.parts().map(|part| part.name)), [Some("block"); 2]);
/// # Ok::<(), lifequery::ReadError>(())
/// ```
pub fn objects(pattern: &Pattern, limits: &Limits) -> Split {
    let ((whole, corner), budget) = (pattern.at_origin(), &Budget::new(limits));
    let mut splitter = Splitter::new(pattern, budget);
    if whole.is_empty() {
        return splitter.split;
    }
    let analysis = Analysis::new(&whole, budget).map_err(|(fate, _)| *fate);
    let fate = analysis.as_ref().map_or_else(Fate::clone, |analysis| analysis.fate.clone());
    let added =
        analysis.map_err(reason_of).and_then(|analysis| splitter.add_whole(&whole, &corner, analysis));
    if let Err(reason) = added {
        splitter = Splitter::new(pattern, budget);
        let [left, top] = pattern.bounds().map(|bounds| [bounds.x, bounds.y]).unwrap_or_default();
        let kind = splitter.add_kind(&pattern.offset(-&left, -&top), fate, None);
        (splitter.split.places, splitter.split.reason) = (vec![(top, left, kind)], Some(reason));
    }
    splitter.split
}

/// The parts of one shape: the corner of each one's box within the shape, and its kind.
type Layout = Vec<(Point, usize)>;

struct Splitter<'a> {
    pattern: &'a Pattern,
    budget: &'a Budget,
    split: Split,
    /// The kinds of the periodic objects met so far. All shapes have the corner of their box at the origin.
    objects: AHashMap<CellList, usize>,
}

fn boxed(cells: &CellList) -> (CellList, Point) {
    let corner = cells.area().first;
    (cells.moved(-corner), corner)
}

impl<'a> Splitter<'a> {
    fn new(pattern: &'a Pattern, budget: &'a Budget) -> Self {
        let split =
            Split { kinds: Vec::new(), places: Vec::new(), reason: None, memory: budget.reservation() };
        Self { pattern, budget, split, objects: AHashMap::new() }
    }

    /// `whole` is the pattern, moved from `corner` to the origin.
    fn add_whole(
        &mut self,
        whole: &Pattern,
        corner: &[BigInt; 2],
        mut analysis: Analysis,
    ) -> Result<(), Reason> {
        whole.rule.is_local().then_some(()).ok_or(Reason::Rule)?;
        if let Ok(Some(layout)) = self.settled_layout(&mut analysis) {
            self.place(&layout, corner, Point::ZERO)?;
        } else {
            // Other growth has no such bound. It is followed for a while, and then each group is asked for its own.
            let last = match &analysis.fate {
                Fate::Emits(_) => Motion::of(&mut analysis)?.from,
                Fate::Grows(_) => 1 << 13,
                _ => i64::MAX,
            };
            let fate = analysis.fate.clone();
            drop(analysis);
            self.add_groups(whole, corner, fate, last)?;
        }
        Ok(self.budget.overtime().sort_by(&mut self.split.places, Ord::cmp)?)
    }

    /// Follows the groups of `whole`, which has this `fate`, until they have settled or generation `last` has come.
    fn add_groups(
        &mut self,
        whole: &Pattern,
        corner: &[BigInt; 2],
        fate: Fate,
        last: i64,
    ) -> Result<(), Reason> {
        let mut regions = Regions::new(whole, self.budget)?;
        while regions.only().is_none_or(|it| it.group_count() > 1 && it.generation() < last)
            && !regions.step()?
        {}
        let is_one = regions.only().is_some_and(|region| region.group_count() == 1);
        let mut layouts = AHashMap::<CellList, Layout>::new();
        for (origin, region) in regions.all {
            let (origin, mut groups) =
                ([0, 1].map(|axis| &corner[axis] + &origin[axis]), region.into_groups()?);
            if !is_one && matches!(fate, Fate::Grows(_)) {
                groups = self.kept_apart(groups, last)?;
            }
            for (shape, at) in groups.iter().map(boxed) {
                if !layouts.contains_key(&shape) {
                    let layout = self.group_layout(&shape, is_one.then(|| fate.clone()))?;
                    layouts.insert(shape.clone(), layout);
                }
                self.place(&layouts[&shape], &origin, at)?;
            }
        }
        Ok(())
    }

    /// `groups` have not affected each other up to generation `last`. This joins those that may do so later.
    fn kept_apart(&mut self, mut groups: Vec<CellList>, last: i64) -> Result<Vec<CellList>, Reason> {
        while groups.len() > 1 {
            let patterns =
                groups.iter().map(|group| self.pattern_of(group)).collect::<Result<Vec<_>, _>>()?;
            let sets = may_meet(&patterns, last, self.budget)?.sets();
            if sets.len() == groups.len() {
                break;
            }
            // What is joined may make something new, so all are looked at again.
            self.split.reason.get_or_insert(Reason::Cap);
            let join = |set: Vec<usize>| {
                CellList::union(&Vec::from_iter(set.iter().map(|&at| groups[at].clone())), self.budget)
            };
            groups = sets.into_iter().map(join).collect::<Result<_, _>>()?;
        }
        Ok(groups)
    }

    /// A group that has settled already is split into its objects. Any other is one part. A `known` fate is that of a
    /// group which has not been split before.
    fn group_layout(&mut self, shape: &CellList, known: Option<Fate>) -> Result<Layout, Reason> {
        let pattern = self.pattern_of(shape)?;
        let fate = match known.map_or_else(|| Analysis::new(&pattern, self.budget).map_err(|it| *it.0), Err) {
            Ok(mut analysis) => match self.settled_layout(&mut analysis) {
                Ok(Some(layout)) => return Ok(layout),
                found => {
                    self.split.reason = self.split.reason.or(found.err());
                    analysis.fate
                }
            },
            Err(fate) => fate,
        };
        if matches!(&fate, Fate::Cycle(cycle) if cycle.start.is_zero()) {
            self.split.reason.get_or_insert(Reason::Cap);
        }
        Ok(vec![(Point::ZERO, self.add_kind(&pattern, fate, None))])
    }

    /// The objects that generation 0 is made of, or `None` if the pattern has yet to settle.
    fn settled_layout(&mut self, analysis: &mut Analysis) -> Result<Option<Layout>, Reason> {
        let stabilises = analysis.fate == Fate::Stabilises {};
        if !stabilises && !matches!(&analysis.fate, Fate::Cycle(cycle) if cycle.start.is_zero()) {
            return Ok(None);
        }
        let (ash, mut layout) = (analysis.ash()?, Layout::new());
        if stabilises && lifespan(analysis, &ash)?[0] > 0 {
            return Ok(None);
        }
        for part in ash.is_in_place.then_some(&ash.parts).ok_or(Reason::Cap)? {
            let (objects, is_finest) = split_objects(&mut analysis.universe, part)?;
            self.split.reason = self.split.reason.or((!is_finest).then_some(Reason::Cap));
            for (shape, at) in objects.iter().map(boxed) {
                self.budget.spend(4 + shape.len())?;
                layout.push((at, self.object_kind(&mut analysis.universe, shape, part.period)?));
            }
        }
        Ok(Some(layout))
    }

    /// `shape` repeats after `period` generations, or sooner.
    fn object_kind(
        &mut self,
        universe: &mut Universe,
        shape: CellList,
        period: u64,
    ) -> Result<usize, Stopped> {
        if let Some(&kind) = self.objects.get(&shape) {
            return Ok(kind);
        }
        let Kind { apgcode, period, moved } = Kind::of(universe, &shape, period)?;
        let fate = Fate::Cycle(Cycle {
            start: BigUint::ZERO,
            period: period.into(),
            dx: moved.x.into(),
            dy: moved.y.into(),
        });
        let pattern = self.pattern_of(&shape)?;
        let kind = self.add_kind(&pattern, fate, Some(apgcode));
        self.objects.insert(shape, kind);
        Ok(kind)
    }

    fn pattern_of(&mut self, shape: &CellList) -> Result<Pattern, Stopped> {
        self.split.memory.grow(BYTES_PER_KIND + shape.len() * BYTES_PER_CELL / 4)?;
        shape.to_pattern(&self.pattern.rule, self.budget)
    }

    fn add_kind(&mut self, cells: &Pattern, fate: Fate, apgcode: Option<String>) -> usize {
        let name = apgcode.as_ref().and_then(|apgcode| name_in(&cells.rule, apgcode));
        let pattern = Pattern {
            generation: self.pattern.generation.clone(),
            notes: Default::default(),
            ..cells.clone()
        };
        self.split.kinds.push(Part { pattern, fate, apgcode, name });
        self.split.kinds.len() - 1
    }

    fn place(&mut self, layout: &Layout, origin: &[BigInt; 2], at: Point) -> Result<(), Stopped> {
        let digit_bytes = (origin[0].bits() + origin[1].bits()) as usize / 8;
        self.split.memory.grow(layout.len() * (BYTES_PER_PART + digit_bytes))?;
        let place = |&(within, kind): &(Point, usize)| {
            (&origin[1] + (at + within).y, &origin[0] + (at + within).x, kind)
        };
        self.split.places.extend(layout.iter().map(place));
        Ok(())
    }
}
