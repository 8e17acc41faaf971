//! What an animation shows: a pattern or a board, at some point of its run.

use crate::picture::{Picture, Viewport};
use crate::report::text::{log2, roughly};
use crate::{BigInt, BigUint, Board, Bounds, Budget, Limits, Pattern, Simulation, Stopped};
use num_integer::Integer;
use num_traits::{Signed, Zero};

/// This is enough to draw a frame of the usual size.
const DRAWING_BYTES: usize = 3 << 20;

#[derive(Clone)]
pub enum Subject {
    Pattern(Pattern),
    Board(Board),
}

impl Subject {
    pub fn generation(&self) -> BigUint {
        match self {
            Self::Pattern(pattern) => pattern.generation().clone(),
            Self::Board(_) => BigUint::ZERO,
        }
    }

    /// The empty squares to show around it. A board has its own dead border.
    pub fn margin(&self) -> u32 {
        matches!(self, Self::Pattern(_)).into()
    }
}

/// A ship's or a puffer's move in its period.
#[derive(Clone)]
pub struct Motion {
    pub moved: [BigInt; 2],
    pub period: BigUint,
}

pub struct Scene {
    subject: Subject,
    budget: Budget,
    simulation: Option<Simulation>,
    pub elapsed: BigUint,
}

/// In full while that is short.
pub fn figure(count: &BigUint) -> String {
    if count.bits() <= 50 { count.to_string() } else { roughly(log2(count)) }
}

pub fn signed_figure(number: &BigInt) -> String {
    format!("{}{}", if number.is_negative() { "-" } else { "" }, figure(number.magnitude()))
}

/// A point of a run, from which a scene can start.
#[derive(Clone)]
pub struct Moment {
    pub subject: Subject,
    pub elapsed: BigUint,
}

impl Scene {
    pub fn new(subject: &Subject, limits: &Limits) -> Self {
        Self::at(Moment { subject: subject.clone(), elapsed: BigUint::ZERO }, limits)
    }

    pub fn at(Moment { subject, elapsed }: Moment, limits: &Limits) -> Self {
        Self { subject, budget: Budget::new(limits), simulation: None, elapsed }
    }

    pub fn moment(&self) -> Moment {
        Moment { subject: self.subject.clone(), elapsed: self.elapsed.clone() }
    }

    /// Goes on by `step`, but not past `end`. Returns whether it went on at all.
    pub fn advance(&mut self, step: &BigUint, end: Option<&BigUint>) -> Result<bool, Stopped> {
        let step = end.map_or(step.clone(), |end| (end - &self.elapsed).min(step.clone()));
        match &mut self.subject {
            Subject::Pattern(pattern) => {
                let simulation = match &mut self.simulation {
                    Some(simulation) => simulation,
                    None => self.simulation.insert(Simulation::new(pattern, &self.budget.limits())?),
                };
                // Holding this while the engine works makes it leave room to draw.
                let _memory = self.budget.reserve(DRAWING_BYTES)?;
                simulation.advance(&step)?;
                *pattern = simulation.pattern()?;
            }
            Subject::Board(board) => {
                for _ in 0..u64::try_from(&step).unwrap_or(u64::MAX) {
                    self.budget.check()?;
                    board.step();
                }
            }
        }
        self.elapsed += &step;
        Ok(!step.is_zero())
    }

    /// How far a view that follows `course` has moved. After whole periods that is exact.
    pub fn drift(&self, course: Option<&Motion>) -> [BigInt; 2] {
        let along = |moved: &BigInt, period: &BigUint| {
            (moved * BigInt::from(self.elapsed.clone())).div_floor(&period.clone().into())
        };
        course
            .map(|course| course.moved.each_ref().map(|moved| along(moved, &course.period)))
            .unwrap_or_default()
    }

    /// As seen by a view that follows `course`.
    pub fn bounds(&self, course: Option<&Motion>) -> Option<Bounds> {
        let [dx, dy] = self.drift(course);
        match &self.subject {
            Subject::Pattern(pattern) => pattern.offset(-dx, -dy).bounds_with_walls(),
            Subject::Board(board) => {
                let (width, height) = (board.rows().next()?.len().into(), board.rows().count().into());
                Some(Bounds { width, height, ..Bounds::default() })
            }
        }
    }

    pub fn picture(&self, view: &Viewport, course: Option<&Motion>) -> Result<Picture<'_>, Stopped> {
        match &self.subject {
            Subject::Pattern(pattern) => {
                Picture::of_pattern(pattern, &view.moved(self.drift(course)), &self.budget)
            }
            Subject::Board(board) => Picture::of_board(board, view, &self.budget),
        }
    }

    pub fn caption(&self) -> String {
        match &self.subject {
            Subject::Pattern(pattern) => {
                format!(
                    "generation {}, population {}",
                    figure(pattern.generation()),
                    figure(&pattern.population())
                )
            }
            Subject::Board(board) => {
                format!(
                    "step {}, population {}",
                    self.elapsed,
                    board.rows().flatten().filter(|&&age| age > 0).count()
                )
            }
        }
    }
}
