//! What is known of a circuit with one input.

use super::herschel::Herschel;
use super::layout::{Input, Layout};
use crate::analysis::census::Kind;
use crate::analysis::object::Object;
use crate::analysis::periodic::Phases;
use crate::budget::Stopped;
use crate::engine::Universe;
use crate::pattern::{CellList, Orientation, Point, Rule};
use num_bigint::BigInt;

/// A ship or a Herschel that goes in or comes out.
#[derive(Clone, Debug)]
pub(crate) struct Signal {
    /// `None` for a Herschel.
    pub ship: Option<Object>,
    pub heading: Point,
    pub lane: Option<BigInt>,
    /// A ship comes in when it is first touched, and out when it is touched no more.
    pub generation: i64,
    /// In that generation: the corner of a ship's box, or the middle of a Herschel's row of three cells.
    pub at: [BigInt; 2],
    /// Which input of the cycle it comes from, counted from 0.
    pub input: usize,
    pub(super) colour: Option<i64>,
    pub(super) herschel: Option<Herschel>,
}

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub period: u64,
    pub inputs_per_cycle: usize,
    pub input: Signal,
    pub outputs: Vec<Signal>,
    /// `None` if there is no spacing from which all work.
    pub repeat_time: Option<i64>,
    pub overclock: Vec<i64>,
    /// The repeat time if each output Herschel's first glider is taken out, where that is less.
    pub repeat_time_glider_eaten: Option<i64>,
    /// The population, width and height of the circuit without its signals.
    pub apparatus: [u64; 3],
    pub rule: Rule,
    pub(super) layout: Layout,
    pub(super) source: Input,
}

/// The glider in the phase whose leading cell gives its colour.
pub(super) fn glider() -> CellList {
    [(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)].into_iter().map(|(x, y)| Point { x, y }).collect()
}

fn colour(ship: &Phases) -> Option<i64> {
    let is_rotated = |phase: &&CellList| {
        Orientation::ALL[..4].iter().any(|&turn| glider().turned(turn).shape() == phase.shape())
    };
    let leading = ship.all.iter().find(is_rotated)?.iter().max_by_key(|&&cell| ship.moved.dot(cell))?;
    Some((leading.x + leading.y) & 1)
}

impl Signal {
    pub(super) fn of_ship(
        universe: &mut Universe,
        layout: &Layout,
        ship: &Phases,
        generation: i64,
        input: usize,
    ) -> Result<Self, Stopped> {
        let part = ship.part_from(0);
        Ok(Self {
            ship: Some(Object::new(&Kind::of(universe, &part.cells, part.period)?, 1, universe.rule())),
            heading: ship.moved,
            lane: part.lane(universe, &layout.origin)?,
            generation,
            at: layout.in_file(ship.at(generation).area().first),
            input,
            colour: colour(ship),
            herschel: None,
        })
    }

    pub(super) fn of_herschel(layout: &Layout, herschel: Herschel, generation: i64, input: usize) -> Self {
        let (heading, at) = (herschel.heading(), layout.in_file(herschel.at));
        Self {
            ship: None,
            heading,
            lane: None,
            generation,
            at,
            input,
            colour: None,
            herschel: Some(herschel),
        }
    }
}

impl Circuit {
    fn only_ship(&self) -> Option<&Signal> {
        self.outputs
            .first()
            .filter(|output| self.outputs.len() == 1 && output.ship.is_some() && self.input.ship.is_some())
    }

    /// In whole degrees, for one ship in and one out.
    pub fn turn(&self) -> Option<u16> {
        let (from, to) = (self.input.heading, self.only_ship()?.heading);
        Some(((from.x * to.y - from.y * to.x).abs() as f64).atan2(from.dot(to) as f64).to_degrees().round()
            as u16)
    }

    /// For a glider that is turned.
    pub fn preserves_colour(&self) -> Option<bool> {
        self.turn().filter(|&turn| turn > 0)?;
        Some(self.input.colour? == self.only_ship()?.colour?)
    }

    /// For one Herschel in and one out: a name such as `Fx77`, and the offset.
    pub fn conduit(&self) -> Option<(String, Point)> {
        let mut herschels =
            self.outputs.iter().filter_map(|output| Some((output.generation, output.herschel?)));
        let (from, (generation, to)) = (self.input.herschel?, herschels.next()?);
        let upright = |step: Point| from.orientation.inverse().of_point(step);
        let turn =
            ["F", "R", "B", "L"][Point::WAYS.iter().position(|&way| way == upright(to.heading()))? / 2];
        let mirror =
            if from.orientation.is_reflection() == to.orientation.is_reflection() { "" } else { "x" };
        let name = format!("{turn}{mirror}{}", generation - self.input.generation);
        herschels.next().is_none().then(|| (name, upright(to.at - from.at)))
    }
}
