//! What an animation shows: a pattern or a board, at some point of its run.

use crate::picture::{Picture, Viewport};
use crate::report::text::{log2, roughly};
use lifequery::{BigInt, BigUint, Board, Bounds, Limits, Pattern, Simulation, Stopped};
use num_integer::Integer;
use num_traits::Zero;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone)]
pub enum Subject {
    Pattern(Pattern),
    Board(Board),
}

impl Subject {
    /// The empty squares to show around it. A board has its own dead border.
    pub fn margin(&self) -> u32 {
        matches!(self, Self::Pattern(_)).into()
    }
}

/// A ship's or a puffer's move in its period.
#[derive(Clone)]
pub struct Course {
    pub moved: [BigInt; 2],
    pub period: BigUint,
}

pub struct Scene {
    subject: Subject,
    limits: Limits,
    simulation: Option<Simulation>,
    pub elapsed: BigUint,
}

/// In full while that is short.
pub fn figure(count: &BigUint) -> String {
    if count.bits() <= 50 { count.to_string() } else { roughly(log2(count)) }
}

impl Scene {
    pub fn new(subject: &Subject, limits: &Limits) -> Self {
        Self { subject: subject.clone(), limits: limits.clone(), simulation: None, elapsed: BigUint::ZERO }
    }

    /// Goes on by `step`, but not past `end`. Returns whether it went on at all.
    pub fn advance(&mut self, step: &BigUint, end: Option<&BigUint>) -> Result<bool, Stopped> {
        let step = end.map_or(step.clone(), |end| (end - &self.elapsed).min(step.clone()));
        match &mut self.subject {
            Subject::Pattern(pattern) => {
                let simulation = match &mut self.simulation {
                    Some(simulation) => simulation,
                    None => self.simulation.insert(Simulation::new(pattern, &self.limits)?),
                };
                simulation.advance(&step)?;
                *pattern = simulation.pattern()?;
            }
            Subject::Board(board) => {
                for _ in 0..u64::try_from(&step).unwrap_or(u64::MAX) {
                    if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
                        return Err(Stopped::Cancelled);
                    }
                    board.step();
                }
            }
        }
        self.elapsed += &step;
        Ok(!step.is_zero())
    }

    /// How far a view that follows `course` has moved. After whole periods that is exact.
    pub fn drift(&self, course: Option<&Course>) -> [BigInt; 2] {
        let along = |moved: &BigInt, period: &BigUint| {
            (moved * BigInt::from(self.elapsed.clone())).div_floor(&period.clone().into())
        };
        course
            .map(|course| course.moved.each_ref().map(|moved| along(moved, &course.period)))
            .unwrap_or_default()
    }

    /// As seen by a view that follows `course`.
    pub fn bounds(&self, course: Option<&Course>) -> Option<Bounds> {
        let [dx, dy] = self.drift(course);
        match &self.subject {
            Subject::Pattern(pattern) => pattern.offset(-dx, -dy).bounds(),
            Subject::Board(board) => {
                let (width, height) = (board.rows().next()?.len().into(), board.rows().count().into());
                Some(Bounds { width, height, ..Bounds::default() })
            }
        }
    }

    pub fn picture(&self, view: &Viewport, course: Option<&Course>) -> Picture {
        match &self.subject {
            Subject::Pattern(pattern) => Picture::of_pattern(pattern, &view.moved(self.drift(course))),
            Subject::Board(board) => Picture::of_board(board, view),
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
