//! An animation as a GIF, or as plain frames for a pipe.

use super::animate::Plan;
use super::fitted_scale;
use super::scene::Scene;
use crate::cli::outcome::{Failure, Outcome, Status};
use crate::cli::{console, signals};
use crate::picture::encode::Film;
use crate::picture::terminal::Glyphs;
use crate::picture::{Viewport, united};
use lifequery::{Bounds, replace_file};
use std::io::{BufWriter, Write};
use std::path::Path;

const MOST_FRAMES: u32 = 10_000;
/// For the side of a plain frame.
const MOST_CHARACTERS: u32 = 200;

impl Plan {
    fn each_frame<E: From<lifequery::Stopped>>(
        &self,
        mut visit: impl FnMut(&Scene) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut scene = Scene::new(&self.subject, &self.limits);
        while visit(&scene)? && scene.advance(&self.step, self.end.as_ref())? {}
        Ok(())
    }

    /// The window, or else a box around the frames, as large as `most` squares a side allow.
    fn view(&self, most: u32) -> Result<Viewport, Failure> {
        if let Some(window) = &self.window {
            return Ok(Viewport::fit(window, [most; 2]));
        }
        let (mut all, mut frames) = (None::<Bounds>, 0);
        self.each_frame(|scene| {
            all = scene
                .bounds(self.course.as_ref())
                .into_iter()
                .chain(all.take())
                .reduce(|a, b| united(&a, &b));
            frames += 1;
            Ok::<bool, Failure>(frames < MOST_FRAMES)
        })?;
        Ok(Viewport::fit(&all.unwrap_or_default(), [most - 2; 2]).padded(self.subject.margin()))
    }
}

pub(super) fn print(plan: &Plan) -> Outcome {
    let view = plan.view(MOST_CHARACTERS)?;
    plan.each_frame(|scene| {
        let lines = scene.picture(&view, plan.course.as_ref()).lines(Glyphs::Plain, false);
        console::print(|out| writeln!(out, "{}\n{}\n", scene.caption(), lines.join("\n")))?;
        Ok::<bool, Failure>(true)
    })?;
    Ok(Status::Done)
}

#[derive(Debug, thiserror::Error)]
enum FilmError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Stopped(#[from] lifequery::Stopped),
}

pub(super) fn film(plan: &Plan, size: u32, path: &Path) -> Outcome {
    if plan.end.as_ref().is_none_or(|end| *end > &plan.step * (MOST_FRAMES - 1)) {
        return Err(Failure::of_file(
            path,
            format_args!("a GIF may have {MOST_FRAMES} frames; raise --step or lower --gens"),
        ));
    }
    let (view, course) = (plan.view(size)?, plan.course.as_ref());
    let write = |file: &mut std::fs::File| {
        let (mut out, first) =
            (BufWriter::new(file), Scene::new(&plan.subject, &plan.limits).picture(&view, course));
        let mut film = Film::new(&first, fitted_scale(&view, size), plan.delay, &mut out)?;
        plan.each_frame(|scene| match signals::was_received() {
            true => Err(FilmError::Stopped(lifequery::Stopped::Cancelled)),
            false => Ok(film.add(&scene.picture(&view, course)).map(|()| true)?),
        })?;
        film.finish()?;
        Ok(out.flush()?)
    };
    match signals::deferred(|| replace_file(path, write)) {
        Ok(()) => Ok(Status::Done),
        Err(FilmError::Io(error)) => Err(Failure::of_file(path, error)),
        Err(FilmError::Stopped(stopped)) => Err(stopped.into()),
    }
}
