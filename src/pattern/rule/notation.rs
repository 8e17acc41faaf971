//! Rule strings, without their suffixes for marks and grids: B/S with or without letters, and MAP.

use super::table::{CENTRE, FULL, HEXAGONAL, MOORE, Neighbourhood, Table, VON_NEUMANN, images};
use super::{hensel, names, range};
use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

const SUFFIXES: [(&str, Neighbourhood); 3] = [("", MOORE), ("V", VON_NEUMANN), ("H", HEXAGONAL)];
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

pub(super) const UNKNOWN: &str = "is neither of the form B3/S23 nor a known name";

/// The rule and its neighbours. `name` has no blanks. The error completes a sentence that starts with the rule.
pub(super) fn parse(name: &str) -> Result<(Table, Neighbourhood), String> {
    let lower = name.to_ascii_lowercase();
    if lower.starts_with("map") {
        return parse_map(name[3..].trim_end_matches('='));
    }
    range::parse(&lower)
        .map_or_else(|| parse_counts(&lower), Ok)
        .or_else(|problem| names::rule_called(name).and_then(|rule| parse(rule).ok()).ok_or(problem))
}

/// B/S notation, in lower case.
fn parse_counts(name: &str) -> Result<(Table, Neighbourhood), String> {
    let (body, counted) = match name.split_at_checked(name.len().saturating_sub(1)) {
        Some((body, "h")) => (body, HEXAGONAL),
        Some((body, "v")) => (body, VON_NEUMANN),
        _ => (name, MOORE),
    };
    let is_side = |side: &&str| {
        !side.starts_with(|c: char| !c.is_ascii_digit())
            && side.chars().all(|c| c.is_ascii_digit() || c == '-' || hensel::is_letter(c))
    };
    let sides = sides(body).filter(|sides| sides.iter().all(is_side)).ok_or_else(|| family(name))?;
    let [birth, survival] = [parse_side(sides[0], counted)?, parse_side(sides[1], counted)?];
    let lives = |cells| if cells & CENTRE == 0 { birth[cells & MOORE] } else { survival[cells & MOORE] };
    Ok((Table::from_fn(lives), counted))
}

/// The birth and survival sides. If neither has its letter, survival comes first.
fn sides(name: &str) -> Option<[&str; 2]> {
    let halves = |rest, other: char| {
        let (first, second) = str::split_once(rest, other).or(rest.split_once('/')).unwrap_or((rest, ""));
        [first.strip_suffix(['/', '_']).unwrap_or(first), second]
    };
    if let Some(rest) = name.strip_prefix('b') {
        Some(halves(rest, 's'))
    } else if let Some(rest) = name.strip_prefix('s') {
        let [survival, birth] = halves(rest, 'b');
        Some([birth, survival])
    } else {
        let (first, second) = name.split_once('/')?;
        Some(
            second
                .strip_prefix('s')
                .map_or([second.strip_prefix('b').unwrap_or(second), first], |survival| [first, survival]),
        )
    }
}

/// For each arrangement of neighbours, whether the side lists it.
fn parse_side(mut side: &str, counted: Neighbourhood) -> Result<[bool; FULL + 1], String> {
    // As in Golly, all that follows the same digit makes one group: `2-a2-c` is `2-ac`.
    let mut groups: [Option<String>; 9] = Default::default();
    while let Some(count) = side.chars().next().and_then(|digit| digit.to_digit(10)) {
        let qualifier;
        (qualifier, side) = side[1..].split_at(side[1..].find(char::is_numeric).unwrap_or(side.len() - 1));
        if count > counted.count_ones() {
            return Err(format!("counts {count} neighbours, but a cell has {}", counted.count_ones()));
        }
        if !qualifier.is_empty() && counted != MOORE {
            return Err(
                "has letters in a hexagonal or von Neumann neighbourhood, which is not supported".into()
            );
        }
        let are_letters = |part: &str| {
            !part.is_empty()
                && part.chars().all(|letter| hensel::shapes(count).any(|shape| shape.0 == letter))
        };
        let is_hensel = qualifier
            .strip_prefix('-')
            .map_or(are_letters(qualifier), |rest| rest.split('-').all(are_letters));
        if !qualifier.is_empty() && !is_hensel {
            return Err(format!(
                "has \"{count}{qualifier}\", which is not Hensel notation for {count} neighbours"
            ));
        }
        groups[count as usize].get_or_insert_default().push_str(qualifier);
    }
    let is_whole = |count: u32| groups[count as usize].as_ref().is_some_and(String::is_empty);
    let mut listed = std::array::from_fn(|cells| is_whole((cells & counted).count_ones()));
    for (letters, count) in groups.iter().zip(0..) {
        let letters = letters.as_deref().unwrap_or_default();
        let kept = hensel::shapes(count).filter(|shape| letters.contains(shape.0) != letters.contains('-'));
        kept.flat_map(|shape| images(shape.1)).for_each(|cells| listed[cells] = true);
    }
    Ok(listed)
}

/// Which bit of a short MAP rule has the outcome for these cells.
fn von_neumann_index(cells: Neighbourhood) -> usize {
    cells >> 3 & 0b10000 | cells >> 2 & 0b1110 | cells >> 1 & 1
}

fn parse_map(data: &str) -> Result<(Table, Neighbourhood), String> {
    let bytes = BASE64.decode(data).unwrap_or_default();
    let bit = |index: usize| bytes[index / 8] << (index % 8) >= 128;
    match bytes.len() {
        64 => Ok((Table::from_fn(bit), MOORE)),
        4 => Ok((Table::from_fn(|cells| bit(von_neumann_index(cells))), VON_NEUMANN)),
        16 => Err("is a hexagonal MAP rule, which is ambiguous: programs order its bits differently".into()),
        _ => Err("is not a MAP rule, which has 86 or 6 base64 characters".into()),
    }
}

/// Says what kind of rule a string that we cannot run names.
fn family(name: &str) -> &'static str {
    let numbered =
        |letter: char| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    if name.is_empty() {
        "is empty"
    } else if name.contains('|') {
        "is an alternating rule, which is not supported"
    } else if name.ends_with("investigator") {
        "is an Investigator rule, which is not supported"
    } else if name.matches('/').count() == 2 {
        "is not of the form 345/2/4 that a Generations rule has"
    } else if numbered('r') || (name.contains(',') && name.chars().all(|c| c.is_ascii_digit() || c == ',')) {
        "is a Larger than Life rule, which is supported only with range 1, two states and no weights"
    } else if numbered('w') {
        "is a one-dimensional rule, which is not supported"
    } else if (numbered('b') || name.starts_with("b/")) && name.ends_with(['h', 'v']) {
        "has letters in a hexagonal or von Neumann neighbourhood, which is not supported"
    } else {
        UNKNOWN
    }
}

/// The simplest notation that can say `table`.
pub(super) fn spell(table: &Table) -> String {
    let simplest = SUFFIXES.iter().find_map(|&(_, counted)| spell_counts(table, counted));
    simplest.unwrap_or_else(|| spell_shapes(table, MOORE))
}

/// Like `spell`, in a notation that has just these `neighbours`.
pub(super) fn spell_among(table: &Table, neighbours: Neighbourhood) -> String {
    spell_counts(table, neighbours).unwrap_or_else(|| spell_shapes(table, neighbours))
}

fn spell_counts(table: &Table, counted: Neighbourhood) -> Option<String> {
    let (suffix, _) = SUFFIXES.iter().find(|known| known.1 == counted)?;
    let counts = if counted == MOORE { table.counts() } else { table.counts_among(counted) }?;
    let [birth, survival] =
        counts.map(|mask| (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>());
    Some(format!("B{birth}/S{survival}{suffix}"))
}

/// With Hensel's letters, or else as a MAP rule.
fn spell_shapes(table: &Table, neighbours: Neighbourhood) -> String {
    if neighbours == MOORE && table.is_isotropic() {
        let [birth, survival] =
            [0, CENTRE].map(|centre| (0..9).map(|n| spell_count(table, centre, n)).collect::<String>());
        return format!("B{birth}/S{survival}");
    }
    let mut bytes = vec![0u8; if neighbours == VON_NEUMANN { 4 } else { 64 }];
    for cells in (0..=FULL).filter(|&cells| table.lives(cells)) {
        let index = if neighbours == VON_NEUMANN { von_neumann_index(cells) } else { cells };
        bytes[index / 8] |= 128 >> (index % 8);
    }
    format!("MAP{}", BASE64.encode(bytes))
}

fn spell_count(table: &Table, centre: Neighbourhood, count: u32) -> String {
    let letters = |lives: bool| -> String {
        hensel::shapes(count)
            .filter(|shape| table.lives(shape.1 | centre) == lives)
            .map(|shape| shape.0)
            .collect()
    };
    let (kept, dropped) = (letters(true), letters(false));
    let is_kept = match count {
        0 => table.lives(centre),
        8 => table.lives(MOORE | centre),
        _ => !kept.is_empty(),
    };
    match dropped.len() {
        _ if !is_kept => String::new(),
        0 => count.to_string(),
        fewer if fewer + 1 < kept.len() => format!("{count}-{dropped}"),
        _ => format!("{count}{kept}"),
    }
}
