//! An animation in the terminal, with keys.

use super::plan::{Plan, course_of};
use super::scene::{Scene, Subject, figure};
use crate::cli::outcome::{Failure, Outcome, Status};
use crate::cli::{console, signals};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Print, Stylize};
use crossterm::{cursor, execute, queue, terminal};
use lifequery::picture::Viewport;
use lifequery::picture::terminal::Glyphs;
use lifequery::{BigInt, BigUint, Bounds, Budget, Stopped};
use num_traits::One;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const KEYS: &str = "space pause  . step  +/- speed  arrows pan  i/o zoom  f fit  t track  b dots  q quit";
/// Any faster, and the step doubles instead.
const LEAST_DELAY: Duration = Duration::from_millis(25);
const MOST_DELAY: Duration = Duration::from_secs(8);
const SIGNAL_CHECK: Duration = Duration::from_millis(100);

static HAS_QUIT: AtomicBool = AtomicBool::new(false);

/// The terminal in raw mode, on its other screen, until this is dropped or the program panics.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Self> {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            drop(Self);
            usual(panic);
        }));
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

/// Keys come from a thread of their own, so that quitting also stops a long step.
fn listen() -> Receiver<Event> {
    let (sender, events) = channel();
    std::thread::spawn(move || {
        while let Ok(event) = event::read() {
            if let Event::Key(KeyEvent { code, modifiers, .. }) = event {
                let is_quit = matches!(code, KeyCode::Char('q') | KeyCode::Esc);
                if is_quit || (code, modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
                    HAS_QUIT.store(is_quit, SeqCst);
                    break;
                }
            }
            _ = sender.send(event);
        }
        signals::cancel_flag().store(true, SeqCst);
    });
    events
}

struct Player {
    plan: Plan,
    scene: Scene,
    glyphs: Glyphs,
    view: Viewport,
    /// Whether the view is the plan's window, and not the whole screen.
    is_windowed: bool,
    is_paused: bool,
}

impl Player {
    /// The squares that fit above the two lines of text.
    fn room(&self) -> [u32; 2] {
        let (columns, rows) = terminal::size().ok().filter(|size| size.0 > 0).unwrap_or((80, 24));
        let [across, down] = self.glyphs.squares();
        [u32::from(columns) * across, u32::from(rows.max(3) - 2) * down]
    }

    fn fit(&mut self) {
        let window = self.plan.window.clone().filter(|_| self.is_windowed);
        let bounds: Bounds =
            window.or_else(|| self.scene.bounds(self.plan.course.as_ref())).unwrap_or_default();
        self.view = Viewport::fit(&bounds, self.room());
        if !self.is_windowed {
            self.zoom(self.view.zoom_out);
        }
    }

    fn zoom(&mut self, zoom_out: u32) {
        (self.view, self.is_windowed) = (self.view.reshaped(zoom_out, self.room()), false);
    }

    fn pan(&mut self, dx: i32, dy: i32) {
        let eighth = |way: i32, squares: u32| (BigInt::from(way) * squares.div_ceil(8)) << self.view.zoom_out;
        self.view = self.view.moved([eighth(dx, self.view.columns), eighth(dy, self.view.rows)]);
    }

    /// Starts or stops following, without a jump of the view.
    fn track(&mut self) {
        let Subject::Pattern(pattern) = &self.plan.subject else { return };
        let before = self.scene.drift(self.plan.course.as_ref());
        self.plan.course = match self.plan.course {
            Some(_) => None,
            None => course_of(pattern, &self.plan.limits, 2).map(|found| found.0),
        };
        let after = self.scene.drift(self.plan.course.as_ref());
        self.view = self.view.moved([0, 1].map(|axis| &before[axis] - &after[axis]));
    }

    fn advance(&mut self) -> Result<bool, Stopped> {
        self.scene.advance(&self.plan.step, self.plan.end.as_ref())
    }

    fn obey(&mut self, event: Event) -> Result<(), Stopped> {
        let Plan { step, delay, .. } = &mut self.plan;
        match event.as_key_press_event().map(|key| key.code) {
            Some(KeyCode::Char(' ' | 'p')) => self.is_paused = !self.is_paused,
            Some(KeyCode::Char('.' | 'n') | KeyCode::Enter) => (self.is_paused, _) = (true, self.advance()?),
            Some(KeyCode::Char('+' | '=')) if *delay / 2 >= LEAST_DELAY => *delay /= 2,
            Some(KeyCode::Char('+' | '=')) => *step <<= 1,
            Some(KeyCode::Char('-' | '_')) if step.is_one() => {
                *delay = (*delay * 2).clamp(LEAST_DELAY, MOST_DELAY.max(*delay))
            }
            Some(KeyCode::Char('-' | '_')) => *step >>= 1,
            Some(KeyCode::Left | KeyCode::Char('h')) => self.pan(-1, 0),
            Some(KeyCode::Right | KeyCode::Char('l')) => self.pan(1, 0),
            Some(KeyCode::Up | KeyCode::Char('k')) => self.pan(0, -1),
            Some(KeyCode::Down | KeyCode::Char('j')) => self.pan(0, 1),
            Some(KeyCode::Char('i')) => self.zoom(self.view.zoom_out.saturating_sub(1)),
            Some(KeyCode::Char('o')) => self.zoom(self.view.zoom_out + 1),
            Some(KeyCode::Char('t')) => self.track(),
            Some(KeyCode::Char('f')) => {
                self.is_windowed = false;
                self.fit();
            }
            Some(KeyCode::Char('b')) => {
                self.glyphs =
                    if self.glyphs == Glyphs::Braille { Glyphs::HalfBlocks } else { Glyphs::Braille };
                self.refit();
            }
            _ if matches!(event, Event::Resize(..)) => self.refit(),
            _ => {}
        }
        Ok(())
    }

    fn refit(&mut self) {
        if self.is_windowed { self.fit() } else { self.zoom(self.view.zoom_out) }
    }

    /// Each line is written over the old one, in one write, so nothing flickers.
    fn draw(&self) -> io::Result<()> {
        let may_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut lines =
            self.scene.picture(&self.view, self.plan.course.as_ref())?.lines(self.glyphs, may_colour)?;
        let pace = match self.is_paused {
            true => "paused".into(),
            false => format!("step {} every {} ms", figure(&self.plan.step), self.plan.delay.as_millis()),
        };
        let scale = figure(&(BigUint::one() << self.view.zoom_out));
        let tracking = if self.plan.course.is_some() { ", tracking" } else { "" };
        lines.extend([
            format!("{}, {pace}, 1:{scale}{tracking}", self.scene.caption()),
            KEYS.dim().to_string(),
        ]);
        let mut frame = Vec::new();
        queue!(frame, terminal::BeginSynchronizedUpdate)?;
        let full_width = self.view.columns >= self.room()[0];
        for (line, row) in lines.iter().zip(0..) {
            queue!(frame, cursor::MoveTo(0, row), Print(line))?;
            // In the last column, clearing would take the character just written.
            if !full_width || usize::from(row) + 2 >= lines.len() {
                queue!(frame, terminal::Clear(terminal::ClearType::UntilNewLine))?;
            }
        }
        queue!(frame, terminal::Clear(terminal::ClearType::FromCursorDown), terminal::EndSynchronizedUpdate)?;
        console::print(|out| out.write_all(&frame))
    }

    fn run(&mut self) -> Result<(), Failure> {
        let (_screen, events) = (Screen::enter()?, listen());
        let mut shown = Instant::now();
        self.draw()?;
        let budget = Budget::new(&self.plan.limits);
        loop {
            budget.check()?;
            let left =
                if self.is_paused { SIGNAL_CHECK } else { self.plan.delay.saturating_sub(shown.elapsed()) };
            if let Ok(event) = events.recv_timeout(left.min(SIGNAL_CHECK)) {
                self.obey(event)?;
            } else if self.is_paused || shown.elapsed() < self.plan.delay {
                continue;
            } else {
                shown = Instant::now();
                if !self.advance()? {
                    return Ok(());
                }
            }
            self.draw()?;
        }
    }
}

pub(super) fn play(mut plan: Plan, glyphs: Glyphs) -> Outcome {
    // A progress bar would be drawn over the picture.
    plan.limits.progress = None;
    let (scene, is_windowed) = (Scene::new(&plan.subject, &plan.limits), plan.window.is_some());
    let view = Viewport::fit(&Bounds::default(), [1; 2]);
    let mut player = Player { plan, scene, glyphs, view, is_windowed, is_paused: false };
    player.fit();
    let ended = signals::deferred(|| player.run());
    console::print(|out| writeln!(out, "{}", player.scene.caption()))?;
    if HAS_QUIT.load(SeqCst) { Ok(Status::Done) } else { ended.map(|()| Status::Done) }
}
