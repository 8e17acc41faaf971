//! Rule strings, without their suffixes for marks and grids: B/S with or without letters, and MAP.

use super::hensel;
use super::table::{CENTRE, FULL, HEXAGONAL, MOORE, Neighbourhood, Table, VON_NEUMANN, images};
use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

const NAMES: [(&str, &str); 7] = [
    ("life", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("dayandnight", "b3678/s34678"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("diamoeba", "b35678/s5678"),
    ("morley", "b368/s245"),
];

const SUFFIXES: [(&str, Neighbourhood); 3] = [("", MOORE), ("V", VON_NEUMANN), ("H", HEXAGONAL)];
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// `name` has no blanks. The error completes a sentence that starts with the rule.
pub(super) fn parse(name: &str) -> Result<Table, String> {
    let lower = name.to_ascii_lowercase();
    if lower.starts_with("map") {
        return parse_map(name[3..].trim_end_matches('='));
    }
    let name = NAMES.iter().find(|known| known.0 == lower).map_or(&*lower, |known| known.1);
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
    Ok(Table::from_fn(
        |cells| if cells & CENTRE == 0 { birth[cells & MOORE] } else { survival[cells & MOORE] },
    ))
}

/// The birth and survival sides. Bare digits give survival first.
fn sides(name: &str) -> Option<[&str; 2]> {
    let halves = |rest, other: char| {
        let (first, second) = str::split_once(rest, other).unwrap_or((rest, ""));
        [first.strip_suffix(['/', '_']).unwrap_or(first), second]
    };
    if let Some(rest) = name.strip_prefix('b') {
        Some(halves(rest, 's'))
    } else if let Some(rest) = name.strip_prefix('s') {
        let [survival, birth] = halves(rest, 'b');
        Some([birth, survival])
    } else {
        name.split_once('/').map(|(survival, birth)| [birth, survival])
    }
}

/// For each arrangement of neighbours, whether the side lists it.
fn parse_side(mut side: &str, counted: Neighbourhood) -> Result<[bool; FULL + 1], String> {
    let mut listed = [false; FULL + 1];
    while let Some(count) = side.chars().next().and_then(|digit| digit.to_digit(10)) {
        let qualifier;
        (qualifier, side) = side[1..].split_at(side[1..].find(char::is_numeric).unwrap_or(side.len() - 1));
        if count > counted.count_ones() {
            return Err(format!("counts {count} neighbours, but a cell has {}", counted.count_ones()));
        }
        if qualifier.is_empty() {
            (0..=FULL).for_each(|cells| listed[cells] |= (cells & counted).count_ones() == count);
            continue;
        }
        if counted != MOORE {
            return Err(
                "has letters in a hexagonal or von Neumann neighbourhood, which is not supported".into()
            );
        }
        let letters = qualifier.strip_prefix('-').unwrap_or(qualifier);
        if letters.is_empty()
            || letters.chars().any(|letter| hensel::shapes(count).all(|shape| shape.0 != letter))
        {
            return Err(format!(
                "has \"{count}{qualifier}\", which is not Hensel notation for {count} neighbours"
            ));
        }
        let is_listed = |shape: &(char, Neighbourhood)| letters.contains(shape.0) == (letters == qualifier);
        hensel::shapes(count)
            .filter(is_listed)
            .flat_map(|shape| images(shape.1))
            .for_each(|cells| listed[cells] = true);
    }
    Ok(listed)
}

fn parse_map(data: &str) -> Result<Table, String> {
    let bytes = BASE64.decode(data).unwrap_or_default();
    let bit = |index: usize| bytes[index / 8] << (index % 8) >= 128;
    match bytes.len() {
        64 => Ok(Table::from_fn(bit)),
        4 => Ok(Table::from_fn(|cells| bit(cells >> 3 & 0b10000 | cells >> 2 & 0b1110 | cells >> 1 & 1))),
        16 => Err("is a hexagonal MAP rule, which is ambiguous: programs order its bits differently".into()),
        _ => {
            Err("is not a MAP rule, which has 86 or 6 base64 characters; rule tables are not supported"
                .into())
        }
    }
}

/// Says what kind of rule a string that we cannot run names.
fn family(name: &str) -> &'static str {
    let numbered =
        |letter: char| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    if name.is_empty() {
        "is empty"
    } else if name.ends_with("investigator") {
        "is an Investigator rule, which is not supported"
    } else if name.matches('/').count() == 2 || numbered('g') || (numbered('b') && name.contains('g')) {
        "is a Generations rule, which is not supported"
    } else if numbered('r') || (name.contains(',') && name.chars().all(|c| c.is_ascii_digit() || c == ',')) {
        "is a Larger than Life rule, which is not supported"
    } else if numbered('w') {
        "is a one-dimensional rule, which is not supported"
    } else if (numbered('b') || name.starts_with("b/")) && name.ends_with(['h', 'v']) {
        "has letters in a hexagonal or von Neumann neighbourhood, which is not supported"
    } else {
        "is neither of the form B3/S23 nor a known name; rule tables are not supported"
    }
}

/// The simplest notation that can say `table`.
pub(super) fn spell(table: &Table) -> String {
    for (suffix, counted) in SUFFIXES {
        if let Some(counts) = table.counts_among(counted) {
            let [birth, survival] = counts
                .map(|mask| (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>());
            return format!("B{birth}/S{survival}{suffix}");
        }
    }
    if table.is_isotropic() {
        let [birth, survival] =
            [0, CENTRE].map(|centre| (0..9).map(|n| spell_count(table, centre, n)).collect::<String>());
        return format!("B{birth}/S{survival}");
    }
    let byte = |index: usize| (0..8).fold(0, |byte, bit| byte << 1 | u8::from(table.lives(8 * index + bit)));
    format!("MAP{}", BASE64.encode((0..64).map(byte).collect::<Vec<u8>>()))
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
