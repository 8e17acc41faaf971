//! The `@TABLE` section: variables, and transitions of which the first that matches wins.

use super::builder::Builder;
use super::settings::{Settings, highest_state};
use super::symmetry::{Ring, Symmetry};
use crate::budget::{Budget, Reservation};
use crate::formats::error::{Fault, Problem};
use crate::formats::text::split_word;
use crate::pattern::diagram::{Diagram, ITSELF, Link};
use ahash::AHashMap;
use std::collections::BTreeMap;

const SETTINGS: Settings = Settings { keys: ["n_states", "neighborhood", "symmetries"], separator: ':' };

/// What a variable takes at most, with its entry in the map.
const BYTES_PER_VARIABLE: usize = 512;

/// For each way in which Golly is lenient, the first place that needs it.
pub(super) type Remarks<'a> = BTreeMap<&'static str, &'a str>;

const AFTER_STATE: &str = "the characters after a state's number are passed over";
const AFTER_TRANSITION: &str = "the words after the transition are passed over";
pub(super) const LATER_SYMMETRY: &str = "the last `symmetries:` line applies to the whole table";

/// A bit for each state.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct StateSet([u128; 2]);

impl StateSet {
    fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        states.iter().for_each(|&state| set.0[usize::from(state / 128)] |= 1 << (state % 128));
        set
    }

    fn has(self, state: u8) -> bool {
        self.0[usize::from(state / 128)] >> (state % 128) & 1 == 1
    }
}

struct Table<'a> {
    ring: &'static Ring,
    symmetry: Symmetry,
    /// The distinct values of each variable, in the order in which they were listed.
    variables: AHashMap<&'a str, Vec<u8>>,
    builder: Builder,
    remarks: Remarks<'a>,
    memory: Reservation,
}

/// The diagram and the highest state. `heading` is the section's first line, and `lines` are the others, without comments.
pub(super) fn read<'a>(
    heading: &'a str,
    lines: impl Iterator<Item = &'a str> + Clone,
    remarks: &mut Remarks<'a>,
    budget: &Budget,
) -> Result<(Diagram, u8), Fault<'a>> {
    let (mut lines, mut last_line) = (lines.peekable(), heading);
    let [Some(count), Some(ring), Some(first_symmetry)] = SETTINGS.leading(&mut lines) else {
        let expected = "`n_states:`, `neighborhood:` and `symmetries:` at the start of the table";
        return Err(Problem::Expected(expected).at(lines.next().unwrap_or(heading)));
    };
    let rings = "`vonNeumann`, `Moore`, `hexagonal` or `oneDimensional`";
    let ring = Ring::called(ring).ok_or(Problem::Expected(rings).at(ring))?;
    let later_symmetries =
        lines.clone().filter_map(|line| SETTINGS.parse(line)).filter(|setting| setting.0 == 2);
    let symmetry = later_symmetries.clone().last().map_or(first_symmetry, |setting| setting.1);
    let mut all_symmetries = later_symmetries.map(|setting| setting.1).chain([first_symmetry]);
    let has_several = all_symmetries.any(|name| !name.eq_ignore_ascii_case(symmetry));
    let mut table = Table {
        ring,
        symmetry: symmetry_of(ring, symmetry)?,
        variables: AHashMap::new(),
        builder: Builder::new(highest_state(count)?, budget),
        remarks: Remarks::from_iter(has_several.then_some((LATER_SYMMETRY, symmetry))),
        memory: budget.reservation(),
    };
    for line in lines {
        last_line = line;
        let (keyword, definition) = split_word(line);
        match (SETTINGS.parse(line), keyword.eq_ignore_ascii_case("var")) {
            (Some((2, name)), _) => _ = symmetry_of(ring, name)?,
            (Some(_), _) => {
                return Err(Problem::Expected("this setting at the start of the table only").at(line));
            }
            (_, true) => table.add_variable(definition)?,
            _ => table.add_transition(line)?,
        }
    }
    let highest_state = table.builder.highest_state;
    *remarks = table.remarks;
    let diagram = table.builder.finish(&[&[ITSELF], ring.places].concat());
    let orientations = ring.orientations(&table.symmetry);
    Ok((Diagram { orientations, ..diagram.map_err(|problem| problem.at(last_line))? }, highest_state))
}

fn symmetry_of<'a>(ring: &Ring, name: &'a str) -> Result<Symmetry, Fault<'a>> {
    ring.symmetry_called(name).ok_or(Problem::Expected("a symmetry that this neighbourhood has").at(name))
}

impl<'a> Table<'a> {
    /// What a variable or a state stands for.
    fn values(&mut self, word: &'a str) -> Result<Vec<u8>, Fault<'a>> {
        if let Some(values) = self.variables.get(word) {
            return Ok(values.clone());
        }
        let (highest, rest) =
            (self.builder.highest_state, word.trim_start_matches(|c: char| c.is_ascii_digit()));
        if !rest.is_empty() {
            self.remarks.entry(AFTER_STATE).or_insert(word);
        }
        match word[..word.len() - rest.len()].parse::<u32>() {
            Ok(state) if state <= highest.into() => Ok(vec![state as u8]),
            Ok(state) => Err(Problem::NoSuchState { state, highest }.at(word)),
            _ => Err(Problem::Expected("a state, or a variable that is defined above").at(word)),
        }
    }

    fn add_variable(&mut self, definition: &'a str) -> Result<(), Fault<'a>> {
        const SHAPE: &str = "a variable with at least one value, such as `var a={1,2}`";
        let mut words = definition.split([' ', '\t', '=', '{', '}', ',']).filter(|word| !word.is_empty());
        let (name, mut values, mut is_listed) = (words.next(), Vec::new(), [false; 256]);
        for word in words {
            let is_new = |state: &u8| !std::mem::replace(&mut is_listed[usize::from(*state)], true);
            values.extend(self.values(word)?.into_iter().filter(is_new));
            self.builder.pay().map_err(|problem| problem.at(definition))?;
        }
        let name = name.filter(|_| !values.is_empty()).ok_or(Problem::Expected(SHAPE).at(definition))?;
        self.variables.insert(name, values);
        Ok(self.memory.cover(self.variables.len() * BYTES_PER_VARIABLE)?)
    }

    /// The cell, its neighbours and its new state.
    fn entries(&mut self, line: &'a str) -> Result<Vec<&'a str>, Fault<'a>> {
        let wanted = self.ring.places.len() + 2;
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let mut entries: Vec<&str> = match self.builder.highest_state < 10 && digits >= wanted {
            true => line.split_inclusive(|_| true).take(wanted + 1).collect(),
            false => line.split([',', ' ', '\t']).filter(|word| !word.is_empty()).take(wanted + 1).collect(),
        };
        if entries.len() > wanted {
            self.remarks.entry(AFTER_TRANSITION).or_insert(line);
            entries.truncate(wanted);
        }
        if entries.len() == wanted { Ok(entries) } else { Err(Problem::TransitionLength(wanted).at(line)) }
    }

    fn add_transition(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        let entries = self.entries(line)?;
        let values = entries.iter().map(|entry| self.values(entry)).collect::<Result<Vec<_>, _>>()?;
        // The bound variables in the order of their names, each with the entries that it fills.
        let mut bound = BTreeMap::<&str, Vec<usize>>::new();
        entries.iter().zip(0..).for_each(|(entry, at)| bound.entry(entry).or_default().push(at));
        bound.retain(|_, places| places.len() > 1);
        let output = entries.len() - 1;
        if values[output].len() > 1 && !bound.contains_key(entries[output]) {
            let expected = "as the new state a number, or a variable that the transition has already used";
            return Err(Problem::Expected(expected).at(entries[output]));
        }
        self.add_choices(&values, &Vec::from_iter(bound.into_values())).map_err(|problem| problem.at(line))
    }

    /// Adds the transition once for each choice of bound values. The first of the `bound` variables changes fastest.
    fn add_choices(&mut self, values: &[Vec<u8>], bound: &[Vec<usize>]) -> Result<(), Problem> {
        let choices = bound.iter().map(|places| values[places[0]].len() as u64).product::<u64>();
        self.builder.afford(choices * (values.len() as u64 - 1))?;
        let (mut sets, last) = (Vec::from_iter(values.iter().map(|it| StateSet::of(it))), values.len() - 1);
        for mut choice in 0..choices as usize {
            let mut output = values[last][0];
            for places in bound {
                let options = &values[places[0]];
                let state = options[choice % options.len()];
                choice /= options.len();
                places.iter().for_each(|&place| sets[place] = StateSet::of(&[state]));
                output = if places.contains(&last) { state } else { output };
            }
            let neighbours = self.neighbours(&sets[1..last], Link::to_state(output))?;
            let transition = require(&mut self.builder, sets[0], neighbours)?;
            self.builder.add(transition)?;
        }
        Ok(())
    }

    /// Leads to `outcome` if the neighbours are in these `sets`, under some symmetry.
    fn neighbours(&mut self, sets: &[StateSet], outcome: Link) -> Result<Link, Problem> {
        let Self { symmetry, builder, .. } = self;
        let Symmetry::Images(images) = symmetry else {
            let mut known = std::array::from_fn(|unused| (unused == 0).then_some(outcome));
            return in_any_order(builder, sets, (1 << sets.len()) - 1, &mut known);
        };
        let mut images =
            Vec::from_iter(images.iter().map(|image| Vec::from_iter(image.iter().map(|&at| sets[at]))));
        images.sort();
        images.dedup();
        images.iter().try_fold(Link::NO_MATCH, |any, image| {
            let this = image.iter().try_rfold(outcome, |rest, &set| require(builder, set, rest))?;
            builder.merge(any, this)
        })
    }
}

/// Leads to `rest` if the next cell is in `set`.
fn require(builder: &mut Builder, set: StateSet, rest: Link) -> Result<Link, Problem> {
    builder.choose(|state| if set.has(state) { rest } else { Link::NO_MATCH })
}

/// Matches the next cells, in any order, with those `sets` that have a bit in `unused`. `known` has the results so far by
/// those bits, and starts with the outcome for 0.
fn in_any_order(
    builder: &mut Builder,
    sets: &[StateSet],
    unused: usize,
    known: &mut [Option<Link>; 256],
) -> Result<Link, Problem> {
    if let Some(link) = known[unused] {
        return Ok(link);
    }
    let (is_unused, mut any) = (|&at: &usize| unused >> at & 1 == 1, Link::NO_MATCH);
    for at in (0..sets.len()).filter(is_unused) {
        // Of equal sets only the first is tried, or the work would not shrink with the symmetry.
        if !(0..at).filter(is_unused).any(|earlier| sets[earlier] == sets[at]) {
            let rest = in_any_order(builder, sets, unused & !(1 << at), known)?;
            let this = require(builder, sets[at], rest)?;
            any = builder.merge(any, this)?;
        }
    }
    Ok(*known[unused].insert(any))
}
