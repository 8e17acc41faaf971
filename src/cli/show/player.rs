//! An animation in the terminal, which obeys the keys.

use super::keys::{self, Order};
use super::plan::{Plan, course_of};
use super::scene::{Moment, Scene, Subject, figure, signed_figure};
use super::screen::Screen;
use crate::cli::outcome::{Outcome, Status};
use crate::cli::{console, signals};
use crate::picture::Viewport;
use crate::picture::terminal::Glyphs;
use crate::{BigInt, BigUint, Bounds, Budget, Stopped};
use crossterm::style::Stylize;
use num_traits::{CheckedSub, One};
use std::io::{self, Write};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// Any faster, and the step doubles instead.
const MIN_DELAY: Duration = Duration::from_millis(25);
const MAX_DELAY: Duration = Duration::from_secs(8);
const SIGNAL_CHECK: Duration = Duration::from_millis(100);
/// Life cannot run backwards, so going back means running again. A milestone is left this many steps before the goal.
const MILESTONE_STEPS: u8 = 64;
/// The lines below the picture.
const TEXT_ROWS: u32 = 3;

struct Player {
    plan: Plan,
    scene: Scene,
    milestone: Option<Moment>,
    glyphs: Glyphs,
    view: Viewport,
    /// Whether the view is the plan's window, and not the whole screen.
    is_windowed: bool,
    is_paused: bool,
    shows_help: bool,
    /// What stands in place of the hint, until the next key.
    prompt: Option<String>,
}

impl Player {
    fn new(plan: Plan, glyphs: Glyphs) -> Self {
        let mut player = Self {
            scene: Scene::new(&plan.subject, &plan.limits),
            milestone: None,
            glyphs,
            view: Viewport::fit(&Bounds::default(), [1; 2]),
            is_windowed: plan.window.is_some(),
            is_paused: false,
            shows_help: false,
            prompt: None,
            plan,
        };
        player.fit();
        player
    }

    /// The squares that fit above the text.
    fn room(&self) -> [u32; 2] {
        let ([columns, rows], [across, down]) = (Screen::size(), self.glyphs.squares());
        [columns * across, rows.saturating_sub(TEXT_ROWS).max(1) * down]
    }

    fn fit(&mut self) {
        let window = self.plan.window.clone().filter(|_| self.is_windowed);
        let bounds = window.or_else(|| self.scene.bounds(self.plan.course.as_ref()));
        self.view = Viewport::fit(&bounds.unwrap_or_default(), self.room());
        if !self.is_windowed {
            self.zoom(self.view.zoom_out);
        }
    }

    fn refit(&mut self) {
        if self.is_windowed { self.fit() } else { self.zoom(self.view.zoom_out) }
    }

    fn zoom(&mut self, zoom_out: u32) {
        (self.view, self.is_windowed) = (self.view.reshaped(zoom_out, self.room()), false);
    }

    fn pan(&mut self, [dx, dy]: [i32; 2]) {
        let eighth = |way: i32, squares: u32| (BigInt::from(way) * squares.div_ceil(8)) << self.view.zoom_out;
        self.view = self.view.moved([eighth(dx, self.view.columns), eighth(dy, self.view.rows)]);
    }

    /// The cell in the middle of the screen.
    fn centre(&self) -> [BigInt; 2] {
        self.view.moved(self.scene.drift(self.plan.course.as_ref())).centre()
    }

    fn centre_on(&mut self, place: &[BigInt; 2]) {
        let centre = self.centre();
        self.view = self.view.moved([0, 1].map(|axis| &place[axis] - &centre[axis]));
    }

    /// Starts or stops following, without a jump of the view.
    fn track(&mut self) {
        let (Subject::Pattern(pattern), centre) = (&self.plan.subject, self.centre()) else { return };
        if self.plan.course.take().is_none() {
            self.plan.course = course_of(pattern, &self.plan.limits, 2).map(|found| found.0);
            self.prompt =
                self.plan.course.is_none().then(|| "It is not known to be a spaceship or a puffer.".into());
        }
        self.centre_on(&centre);
    }

    fn advance(&mut self) -> Result<bool, Stopped> {
        self.scene.advance(&self.plan.step, self.plan.end.as_ref())
    }

    /// Goes to `elapsed` generations after the first, or as near as the plan allows, and pauses there.
    fn seek(&mut self, elapsed: &BigUint) -> Result<(), Stopped> {
        let Plan { subject, limits, step, end, .. } = &self.plan;
        if *elapsed < self.scene.elapsed {
            self.scene = match self.milestone.clone().filter(|milestone| milestone.elapsed <= *elapsed) {
                Some(milestone) => Scene::at(milestone, limits),
                None => Scene::new(subject, limits),
            };
            if let Some(way) = elapsed.checked_sub(&(&self.scene.elapsed + step * MILESTONE_STEPS)) {
                self.scene.advance(&way, None)?;
                self.milestone = Some(self.scene.moment());
            }
        }
        self.is_paused = true;
        self.scene.advance(&(elapsed - &self.scene.elapsed), end.as_ref()).map(drop)
    }

    fn obey(&mut self, order: Order) -> Result<(), Stopped> {
        self.prompt = None;
        let Plan { step, delay, subject, .. } = &mut self.plan;
        let (elapsed, first) = (&self.scene.elapsed, subject.generation());
        match order {
            Order::Pause => self.is_paused = !self.is_paused,
            Order::Forward => (self.is_paused, _) = (true, self.advance()?),
            Order::Back => {
                let earlier = elapsed.checked_sub(step).unwrap_or_default();
                self.seek(&earlier)?;
            }
            Order::GoToGeneration(goal) => self.seek(&goal.checked_sub(&first).unwrap_or_default())?,
            Order::Faster if *delay / 2 >= MIN_DELAY => *delay /= 2,
            Order::Faster => *step <<= 1,
            Order::Slower if step.is_one() => *delay = (*delay * 2).clamp(MIN_DELAY, MAX_DELAY.max(*delay)),
            Order::Slower => *step >>= 1,
            Order::Pan(way) => self.pan(way),
            Order::GoToPlace(place) => self.centre_on(&place),
            Order::ZoomIn => self.zoom(self.view.zoom_out.saturating_sub(1)),
            Order::ZoomOut => self.zoom(self.view.zoom_out + 1),
            Order::Fit => {
                self.is_windowed = false;
                self.fit();
            }
            Order::Track => self.track(),
            Order::SwitchGlyphs => {
                self.glyphs =
                    if self.glyphs == Glyphs::Braille { Glyphs::HalfBlocks } else { Glyphs::Braille };
                self.refit();
            }
            Order::Resize => self.refit(),
            Order::ShowHelp(is_shown) => self.shows_help = is_shown,
            Order::ShowPrompt(prompt) => self.prompt = prompt,
            Order::Quit | Order::Interrupt => {}
        }
        Ok(())
    }

    fn status(&self) -> [String; TEXT_ROWS as usize] {
        let pace = match self.is_paused {
            true => "paused".into(),
            false => format!("step {} every {} ms", figure(&self.plan.step), self.plan.delay.as_millis()),
        };
        let ([x, y], window) = (self.centre().each_ref().map(signed_figure), self.view.window());
        let size = format!("{} x {} cells", figure(&window.width), figure(&window.height));
        let scale = figure(&(BigUint::one() << self.view.zoom_out));
        let tracking = if self.plan.course.is_some() { ", tracking" } else { "" };
        [
            format!("{}, {pace}", self.scene.caption()),
            format!("centre ({x}, {y}), {size}, scale 1:{scale}{tracking}"),
            self.prompt.clone().unwrap_or_else(|| keys::HINT.dim().to_string()),
        ]
    }

    fn draw(&self) -> io::Result<()> {
        if self.shows_help {
            return Screen::show(&Vec::from_iter(keys::HELP.lines().map(String::from)), 0);
        }
        let may_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let picture =
            self.scene.picture(&self.view, self.plan.course.as_ref())?.lines(self.glyphs, may_colour)?;
        let full_lines = if self.view.columns >= self.room()[0] { picture.len() } else { 0 };
        Screen::show(&[picture, self.status().into()].concat(), full_lines)
    }

    fn run(&mut self, orders: &Receiver<Order>) -> Outcome {
        let (budget, mut shown) = (Budget::new(&self.plan.limits), Instant::now());
        self.draw()?;
        loop {
            budget.check()?;
            let is_waiting = self.is_paused || self.shows_help;
            let left =
                if is_waiting { SIGNAL_CHECK } else { self.plan.delay.saturating_sub(shown.elapsed()) };
            match orders.recv_timeout(left.min(SIGNAL_CHECK)) {
                Ok(Order::Quit) => return Ok(Status::Done),
                Ok(order) => {
                    if let Order::GoToGeneration(goal) = &order {
                        self.prompt = Some(format!("Going to generation {}; q quits.", figure(goal)));
                        self.draw()?;
                    }
                    self.obey(order)?;
                }
                Err(_) if is_waiting || shown.elapsed() < self.plan.delay => continue,
                Err(_) => {
                    shown = Instant::now();
                    if !self.advance()? {
                        return Ok(Status::Done);
                    }
                }
            }
            self.draw()?;
        }
    }
}

pub(super) fn play(mut plan: Plan, glyphs: Glyphs) -> Outcome {
    // A progress bar would be drawn over the picture.
    plan.limits.progress = None;
    let mut player = Player::new(plan, glyphs);
    let ended = signals::deferred(|| {
        let (_screen, orders) = (Screen::enter()?, keys::listen());
        // Quitting cancels the step that is under way, which is no failure.
        player.run(&orders).or_else(|failure| {
            orders.try_iter().find(|order| *order == Order::Quit).map(|_| Status::Done).ok_or(failure)
        })
    });
    console::print(|out| writeln!(out, "{}", player.scene.caption()))?;
    ended
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Pattern, run};

    #[test]
    fn going_back_and_forth_shows_the_right_generation_and_place() {
        let acorn = Pattern::builtin("acorn").unwrap();
        let (subject, limits, end) =
            (Subject::Pattern(acorn.clone()), Limits::default(), Some(900u32.into()));
        let plan =
            Plan { subject, limits, step: 2u8.into(), end, delay: MAX_DELAY, window: None, course: None };
        let mut player = Player::new(plan, Glyphs::Braille);
        let go_to = |generation: u32| (Order::GoToGeneration(generation.into()), generation.min(900));
        let orders = [go_to(500), (Order::Back, 498), (Order::Back, 496), (Order::Forward, 498), go_to(1)];
        for (order, generation) in orders.into_iter().chain([(Order::Back, 0), go_to(400), go_to(5000)]) {
            player.obey(order).unwrap();
            let Subject::Pattern(shown) = player.scene.moment().subject else { unreachable!() };
            assert_eq!(shown, run(&acorn, &generation.into(), &Limits::default()).unwrap(), "{generation}");
        }
        player.obey(Order::GoToPlace([(-20).into(), 35.into()])).unwrap();
        player.obey(Order::ZoomOut).unwrap();
        let [time, place, _] = player.status();
        assert!(
            time.starts_with("generation 900,")
                && place.starts_with("centre (-20, 35)")
                && place.ends_with("1:2")
        );
    }
}
