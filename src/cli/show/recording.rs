//! An animation as a GIF, or as plain frames for a pipe.

use super::plan::Plan;
use super::scene::Scene;
use crate::Bounds;
use crate::cli::outcome::{Failure, Outcome, Status};
use crate::cli::{console, output};
use crate::picture::terminal::Glyphs;
use crate::picture::{Film, Viewport, united};
use std::io::Write;
use std::path::Path;

const MAX_FRAMES: u32 = 10_000;
/// No plain frame has a longer side than this.
const MAX_CHARACTERS: u32 = 200;

impl Plan {
    fn each_frame<E: From<crate::Stopped>>(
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
            all = united(scene.bounds(self.course.as_ref()).into_iter().chain(all.take()));
            frames += 1;
            Ok::<bool, Failure>(frames < MAX_FRAMES)
        })?;
        Ok(Viewport::fit(&all.unwrap_or_default(), [most - 2; 2]).padded(self.subject.margin()))
    }
}

pub(super) fn print(plan: &Plan) -> Outcome {
    let view = plan.view(MAX_CHARACTERS)?;
    plan.each_frame(|scene| {
        let lines = scene.picture(&view, plan.course.as_ref())?.lines(Glyphs::Plain, false)?;
        console::print(|out| writeln!(out, "{}\n{}\n", scene.caption(), lines.join("\n")))?;
        Ok::<bool, Failure>(true)
    })?;
    Ok(Status::Done)
}

pub(super) fn film(plan: &Plan, size: u32, path: &Path) -> Outcome {
    if plan.end.as_ref().is_none_or(|end| *end > &plan.step * (MAX_FRAMES - 1)) {
        return Err(Failure::of_file(
            path,
            format_args!("a GIF may have {MAX_FRAMES} frames; raise --step or lower --gens"),
        ));
    }
    let (view, course) = (plan.view(size)?, plan.course.as_ref());
    output::save(path, |out| {
        let scale = view.fitted_scale(size);
        let mut film = Film::new(
            &Scene::new(&plan.subject, &plan.limits).picture(&view, course)?,
            scale,
            plan.delay,
            out,
        )?;
        plan.each_frame(|scene| film.add(&scene.picture(&view, course)?).map(|()| true))?;
        film.finish()
    })?;
    Ok(Status::Done)
}
