//! From keys to the player's orders.

use crate::cli::options::offset;
use crate::cli::signals;
use crate::report::text::harmless;
use crate::{BigInt, BigUint, parse_count};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use std::sync::mpsc::{Receiver, channel};

pub(super) const HINT: &str = "? keys   space pause   . , step   g generation   c place   i o zoom   q quit";

pub(super) const HELP: &str = "\
space   Pause, or go on.
. ,     Take one step forward, or back.
g       Go to a generation, such as 1103 or 2^40.
+ -     Double or halve the speed.
arrows  Move the view; so do h, j, k and l.
c       Put a cell in the centre, such as -20,35.
i o     Zoom in or out.
f       Fit the whole pattern into the view.
t       Track a spaceship or a puffer, or stop.
b       Switch between half blocks and Braille dots.
?       Show or hide this list.
q       Quit; so does Escape.";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Order {
    Pause,
    Forward,
    Back,
    GoToGeneration(BigUint),
    Faster,
    Slower,
    Pan([i32; 2]),
    GoToPlace([BigInt; 2]),
    ZoomIn,
    ZoomOut,
    Fit,
    Track,
    SwitchGlyphs,
    Resize,
    ShowHelp(bool),
    /// The line on which the user is typing, or none when that is over.
    ShowPrompt(Option<String>),
    Quit,
    Interrupt,
}

#[derive(Clone, Copy)]
enum Question {
    Generation,
    Place,
}

#[derive(Default)]
enum Keyboard {
    #[default]
    Playing,
    Helping,
    /// It has what has been typed so far.
    Asking(Question, String),
}

impl Question {
    fn prompt(self, typed: &str, advice: &str) -> Order {
        let words = ["generation", "x,y"][self as usize];
        Order::ShowPrompt(Some(harmless(&format!("Go to {words}: {typed}▏ {advice}"))))
    }

    fn answer(self, typed: &str) -> Result<Order, String> {
        match self {
            Self::Generation => {
                parse_count(typed.trim()).map(Order::GoToGeneration).map_err(|error| error.to_string())
            }
            Self::Place => Ok(Order::GoToPlace(offset(typed.trim_matches(['(', ')', ' ']))?)),
        }
    }
}

impl Keyboard {
    fn press(&mut self, key: KeyEvent) -> Option<Order> {
        if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) {
            return Some(Order::Interrupt);
        }
        match std::mem::take(self) {
            Self::Playing => self.command(key.code),
            Self::Helping if key.code == KeyCode::Char('q') => Some(Order::Quit),
            Self::Helping => Some(Order::ShowHelp(false)),
            Self::Asking(question, typed) => Some(self.edit(question, typed, key.code)),
        }
    }

    fn edit(&mut self, question: Question, mut typed: String, key: KeyCode) -> Order {
        let mut advice = String::from("Enter goes, and Escape cancels");
        match key {
            KeyCode::Esc => return Order::ShowPrompt(None),
            KeyCode::Enter if typed.is_empty() => return Order::ShowPrompt(None),
            KeyCode::Enter => match question.answer(&typed) {
                Ok(order) => return order,
                Err(error) => advice = error,
            },
            KeyCode::Backspace => _ = typed.pop(),
            KeyCode::Char(letter) => typed.push(letter),
            _ => {}
        }
        let prompt = question.prompt(&typed, &advice);
        *self = Self::Asking(question, typed);
        prompt
    }

    fn command(&mut self, key: KeyCode) -> Option<Order> {
        Some(match key {
            KeyCode::Char(' ' | 'p') => Order::Pause,
            KeyCode::Char('.' | 'n') | KeyCode::Enter => Order::Forward,
            KeyCode::Char(',') | KeyCode::Backspace => Order::Back,
            KeyCode::Char('g') => self.edit(Question::Generation, String::new(), KeyCode::Null),
            KeyCode::Char('c') => self.edit(Question::Place, String::new(), KeyCode::Null),
            KeyCode::Char('+' | '=') => Order::Faster,
            KeyCode::Char('-' | '_') => Order::Slower,
            KeyCode::Left | KeyCode::Char('h') => Order::Pan([-1, 0]),
            KeyCode::Right | KeyCode::Char('l') => Order::Pan([1, 0]),
            KeyCode::Up | KeyCode::Char('k') => Order::Pan([0, -1]),
            KeyCode::Down | KeyCode::Char('j') => Order::Pan([0, 1]),
            KeyCode::Char('i') => Order::ZoomIn,
            KeyCode::Char('o') => Order::ZoomOut,
            KeyCode::Char('f') => Order::Fit,
            KeyCode::Char('t') => Order::Track,
            KeyCode::Char('b') => Order::SwitchGlyphs,
            KeyCode::Char('?') => {
                *self = Self::Helping;
                Order::ShowHelp(true)
            }
            KeyCode::Char('q') | KeyCode::Esc => Order::Quit,
            _ => return None,
        })
    }
}

/// Keys come from a thread of their own, so that quitting also stops a long step.
pub(super) fn listen() -> Receiver<Order> {
    let (sender, orders) = channel();
    std::thread::spawn(move || {
        let mut keyboard = Keyboard::default();
        while let Ok(event) = event::read() {
            let order = match event {
                Event::Resize(..) => Some(Order::Resize),
                event => event.as_key_press_event().and_then(|key| keyboard.press(key)),
            };
            let is_last = matches!(order, Some(Order::Quit | Order::Interrupt));
            order.into_iter().for_each(|order| _ = sender.send(order));
            if is_last {
                break;
            }
        }
        signals::cancel();
    });
    orders
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_order(keys: &str) -> Order {
        let code = |key: char| match key {
            '\n' => KeyCode::Enter,
            '\x1b' => KeyCode::Esc,
            '\x08' => KeyCode::Backspace,
            key => KeyCode::Char(key),
        };
        let mut keyboard = Keyboard::default();
        keys.chars().filter_map(|key| keyboard.press(code(key).into())).last().unwrap()
    }

    #[test]
    fn a_prompt_takes_the_keys_until_it_is_answered_or_left() {
        let cases = [
            ("g2^10\n", Order::GoToGeneration(1024u32.into())),
            ("g1q\n\x085\n", Order::GoToGeneration(15u32.into())),
            ("c(-20, 35)\n", Order::GoToPlace([(-20).into(), 35.into()])),
            ("c1,", Order::ShowPrompt(Some("Go to x,y: 1,▏ Enter goes, and Escape cancels".into()))),
            ("g5\x1b", Order::ShowPrompt(None)),
            ("g5\x1b,", Order::Back),
            ("?\x1b", Order::ShowHelp(false)),
            ("??\x1b", Order::Quit),
        ];
        for (keys, order) in cases {
            assert_eq!(last_order(keys), order, "{keys:?}");
        }
    }
}
