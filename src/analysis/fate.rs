//! What becomes of a pattern, and what that says about period, glide and death.

use super::object::Object;
use crate::budget::Stopped;
use crate::pattern::is_glide;
use num_bigint::{BigInt, BigUint};
use num_rational::Ratio;
use num_traits::Zero;

/// Yes and no are proved. All else is undecided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Proved true.
    Yes,
    /// Proved false.
    No,
    /// Not settled within the limits.
    Undecided,
}

impl From<bool> for Answer {
    fn from(proved: bool) -> Self {
        if proved { Self::Yes } else { Self::No }
    }
}

/// From generation `start` on, the pattern repeats every `period` generations, moved by (`dx`, `dy`).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cycle {
    /// The first generation of the cycle; 0 when the pattern itself repeats.
    pub start: BigUint,
    /// The least period.
    pub period: BigUint,
    /// The move to the right over one period, not reduced.
    pub dx: BigInt,
    /// The move downward over one period, not reduced.
    pub dy: BigInt,
}

impl Cycle {
    /// Whether this is a spaceship, and not a still life or an oscillator.
    pub fn moves(&self) -> bool {
        !self.dx.is_zero() || !self.dy.is_zero()
    }
}

/// An engine that comes back every `period` generations, moved by (`dx`, `dy`), and leaves the same
/// output each time, for ever.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Emitter {
    /// The true period: the least with which every window that moves with the engine comes to repeat.
    pub period: BigUint,
    /// The move to the right over one period, not reduced.
    pub dx: BigInt,
    /// The move downward over one period, not reduced.
    pub dy: BigInt,
    pub(crate) growth: Box<Growth>,
}

/// Emitters are equal if their periods and their moves are.
impl PartialEq for Emitter {
    fn eq(&self, other: &Self) -> bool {
        (&self.period, &self.dx, &self.dy) == (&other.period, &other.dx, &other.dy)
    }
}

impl Eq for Emitter {}

impl Emitter {
    /// Whether this is a puffer, and not a gun.
    pub fn moves(&self) -> bool {
        !self.dx.is_zero() || !self.dy.is_zero()
    }
}

/// How a pattern grows for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The population grows like the generation to this power, which is 1 or 2.
    pub degree: u8,
    /// The limit of the population over that power of the generation, averaged over the phases.
    pub coefficient: Ratio<BigUint>,
    /// The places at which streams, trails or agars are made or used up.
    pub engines: Vec<Source>,
    /// A generation from which the growth is proved to be regular. It need not be the first.
    pub regular_from: BigUint,
}

/// One engine of a pattern that grows. It comes back every `period` generations, moved by (`dx`, `dy`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Source {
    /// The period of all that keeps pace with the engine.
    pub period: u64,
    /// The move to the right over one period, not reduced.
    pub dx: i64,
    /// The move downward over one period, not reduced.
    pub dy: i64,
}

/// What the population of an undecided pattern has looked like for a long time. This is an estimate, and not proved.
/// If it is right, no longer search would decide the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "reports",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Trend {
    /// It rises ever higher, and falls back again and again.
    Sawtooth,
    /// It grows about as slowly as the logarithm of the generation.
    Logarithmic,
    /// It grows faster than that, but not like the generation or its square.
    Irregular,
}

/// A ship that nothing else of the pattern can ever catch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Escape {
    /// The ship. Its count is that of the copies that fly abreast.
    pub ship: Object,
    /// A generation in which it is out of reach. It need not be the first.
    pub clear_from: BigUint,
}

/// What [`find_fate`](crate::find_fate) found. Generations count from the pattern as given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It is, or becomes, a still life, an oscillator or a spaceship.
    Cycle(Cycle),
    /// It vanishes.
    #[non_exhaustive]
    Dies {
        /// The first empty generation; 0 for the empty pattern.
        at: BigUint,
    },
    /// It becomes periodic parts of two or more velocities that never meet again, such as ash and gliders.
    #[non_exhaustive]
    Stabilises {},
    /// It is, or becomes, a gun or a puffer.
    Emits(Emitter),
    /// It grows for ever in a regular way, and is not one gun or one puffer. Breeders and spacefillers do.
    Grows(Growth),
    /// The search ended first.
    #[non_exhaustive]
    Unknown {
        /// No generation from 1 to this one is empty, or a copy of the pattern, moved or not.
        searched: BigUint,
        /// What ended the search.
        stopped: Stopped,
        /// What the population looks like, if that is beyond every proof of this release.
        trend: Option<Trend>,
        /// Ships that are proved to get away, each with another velocity. One shows that the pattern never dies and never comes
        /// back in place, and two that it is no spaceship.
        escapes: Vec<Escape>,
    },
}

impl Fate {
    /// How the population grows, if it is proved to grow for ever. Guns and puffers do.
    ///
    /// ```
    /// use lifequery::{Limits, Pattern, find_fate};
    ///
    /// let fate = find_fate(&Pattern::builtin("gosper-glider-gun").unwrap(), &Limits::default());
    /// assert_eq!(fate.growth().unwrap().coefficient.to_string(), "1/6");
    /// ```
    pub fn growth(&self) -> Option<&Growth> {
        match self {
            Self::Emits(emitter) => Some(&emitter.growth),
            Self::Grows(growth) => Some(growth),
            _ => None,
        }
    }

    /// Whether some later generation is the pattern itself, in place. The empty pattern has period 1.
    pub fn has_period(&self) -> Answer {
        match self {
            Self::Cycle(cycle) => (cycle.start.is_zero() && !cycle.moves()).into(),
            Self::Dies { at } => at.is_zero().into(),
            Self::Stabilises {} | Self::Emits(_) | Self::Grows(_) => Answer::No,
            Self::Unknown { escapes, .. } if !escapes.is_empty() => Answer::No,
            Self::Unknown { .. } => Answer::Undecided,
        }
    }

    /// Whether some later generation is the pattern itself, moved by at most `max` along each axis.
    pub fn glides(&self, max: Option<&BigUint>) -> Answer {
        match self {
            // Later repeats move further, so only the first can be within `max`.
            Self::Cycle(Cycle { start, dx, dy, .. }) => {
                (start.is_zero() && is_glide(&[dx.clone(), dy.clone()], max)).into()
            }
            Self::Dies { .. } | Self::Stabilises {} | Self::Emits(_) | Self::Grows(_) => Answer::No,
            Self::Unknown { escapes, .. } if escapes.len() > 1 => Answer::No,
            Self::Unknown { .. } => Answer::Undecided,
        }
    }

    /// Whether some generation is empty.
    pub fn disappears(&self) -> Answer {
        match self {
            Self::Cycle(_) | Self::Stabilises {} | Self::Emits(_) | Self::Grows(_) => Answer::No,
            Self::Dies { .. } => Answer::Yes,
            Self::Unknown { escapes, .. } if !escapes.is_empty() => Answer::No,
            Self::Unknown { .. } => Answer::Undecided,
        }
    }
}
