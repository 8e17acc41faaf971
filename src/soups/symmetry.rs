//! How an id becomes a soup. These are Catagolue's soups, so they never change.

use crate::pattern::{CellList, HEXAGONAL, Pattern, Point, Rule};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

/// What a quadrant holds, in terms of the square that the hash fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fill {
    Empty,
    Square,
    Transposed,
    /// The cells on or above the diagonal, with their mirror image.
    Upper,
    Lower,
}

/// One of the twenty ways to lay out the 256 bits of a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSymmetry {
    name: &'static str,
    row_length: i64,
    /// The south-east, north-west, north-east and south-west quadrants.
    quadrants: [Fill; 4],
    /// Where the origin's mirror image is.
    mirrored_origin: Point,
    /// How many times each cell then becomes a block of 2 x 2. Each is a leading `i` in the name.
    inflations: u8,
    /// Whether the soup is the mirror image of Catagolue's, which a leading `m` says.
    is_mirror_image: bool,
}

const MAX_INFLATIONS: usize = 4;

const ALL: [SoupSymmetry; 20] = {
    use Fill::{Empty, Lower, Square, Transposed, Upper};
    const fn rows(name: &'static str, row_length: i64) -> SoupSymmetry {
        SoupSymmetry { row_length, ..mirrored(name, [Square, Empty, Empty, Empty], 0, 0) }
    }
    const fn mirrored(name: &'static str, quadrants: [Fill; 4], x: i64, y: i64) -> SoupSymmetry {
        SoupSymmetry {
            name,
            row_length: 16,
            quadrants,
            mirrored_origin: Point { x, y },
            inflations: 0,
            is_mirror_image: false,
        }
    }
    [
        rows("C1", 16),
        rows("8x32", 32),
        rows("4x64", 64),
        rows("2x128", 128),
        rows("1x256", 256),
        mirrored("D2_x", [Upper, Empty, Empty, Empty], 0, 0),
        mirrored("D2_+1", [Square, Empty, Square, Empty], 0, 0),
        mirrored("D2_+2", [Square, Empty, Square, Empty], 0, -1),
        mirrored("C2_1", [Square, Square, Empty, Empty], 0, 0),
        mirrored("C2_2", [Transposed, Transposed, Empty, Empty], -1, 0),
        mirrored("C2_4", [Square, Square, Empty, Empty], -1, -1),
        mirrored("D4_+1", [Square; 4], 0, 0),
        mirrored("D4_+2", [Square; 4], -1, 0),
        mirrored("D4_+4", [Square; 4], -1, -1),
        mirrored("C4_1", [Square, Square, Transposed, Transposed], 0, 0),
        mirrored("C4_4", [Square, Square, Transposed, Transposed], -1, -1),
        mirrored("D4_x1", [Upper, Upper, Lower, Lower], 0, 0),
        mirrored("D4_x4", [Upper, Upper, Lower, Lower], -1, -1),
        mirrored("D8_1", [Upper; 4], 0, 0),
        mirrored("D8_4", [Upper; 4], -1, -1),
    ]
};

/// Whether `rule` is spelt with a final `H`.
pub(super) fn is_hexagonal(rule: &Rule) -> bool {
    rule.file().is_none() && rule.table.neighbours() == HEXAGONAL
}

impl SoupSymmetry {
    /// The usual soup: a square of 16 x 16 cells with no symmetry.
    pub const C1: Self = ALL[0];

    /// The twenty symmetries. Their names parse, and a leading `i` inflates one.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter()
    }

    pub(super) fn mirror_image(self) -> Self {
        Self { is_mirror_image: !self.is_mirror_image, ..self }
    }

    /// The cells that the soup has in `rule`. The pattern's own rule is still Life.
    pub fn soup(self, id: &str, rule: &Rule) -> Pattern {
        Pattern::from_cells(self.cells(id, is_hexagonal(rule)).iter().map(|cell| (cell.x, cell.y)))
    }

    pub(super) fn cells(self, id: &str, is_hexagonal: bool) -> CellList {
        let mut square = Vec::with_capacity(256);
        for (bytes, first) in Sha256::digest(id).as_chunks().0.iter().zip((0..).step_by(64)) {
            let mut bits = u64::from_be_bytes(*bytes).reverse_bits();
            while bits != 0 {
                let index = first + i64::from(bits.trailing_zeros());
                square.push(Point { x: index & (self.row_length - 1), y: index >> self.row_length.ilog2() });
                bits &= bits - 1;
            }
        }
        // Catagolue's older C2_2 soups, whose ids start like this, are not transposed.
        let is_older = self.name == "C2_2" && id.starts_with("l_");
        let (mut cells, origin) = (Vec::with_capacity(square.len()), self.mirrored_origin);
        for (fill, [is_west, is_north]) in
            self.quadrants.into_iter().zip([[false, false], [true, true], [false, true], [true, false]])
        {
            let mut add = |x: i64, y: i64| {
                cells.push(Point {
                    x: if is_west { origin.x - x } else { x },
                    y: if is_north { origin.y - y } else { y },
                });
            };
            for &Point { x, y } in square.iter().take_while(|_| fill != Fill::Empty) {
                match fill {
                    Fill::Transposed if !is_older => add(y, x),
                    Fill::Upper if x < y => {}
                    Fill::Lower if x > y => {}
                    Fill::Upper | Fill::Lower => [(x, y), (y, x)].into_iter().for_each(|(x, y)| add(x, y)),
                    _ => add(x, y),
                }
            }
        }
        for _ in 0..self.inflations {
            let block = |&cell: &Point| (0..4).map(move |at| cell * 2 + Point { x: at % 2, y: at / 2 });
            cells = cells.iter().flat_map(block).collect();
        }
        // apgsearch's hexagonal neighbours leave out the other diagonal than ours, which are Golly's.
        if is_hexagonal != self.is_mirror_image {
            let last = (self.row_length << self.inflations) - 1;
            cells.iter_mut().for_each(|cell| cell.x = last - cell.x);
        }
        cells.into_iter().collect()
    }

    /// The `PATTERN` argument that stands for a soup.
    pub(crate) fn argument(self, id: &str) -> String {
        if self == Self::C1 && !id.contains([':', '/']) {
            format!("soup:{id}")
        } else {
            format!("soup:{self}:{id}")
        }
    }

    /// The reverse of `argument`. It is `None` for a text that is not meant as a soup.
    pub(crate) fn split_argument(text: &str) -> Result<Option<(Self, &str)>, String> {
        let Some(soup) = text.strip_prefix("soup:") else { return Ok(None) };
        // Catagolue lists samples as `SYMMETRY/ID`, but an id may have a slash too.
        let looks_like_symmetry = |name: &str| {
            let rest = name.trim_start_matches(['i', 'm']).trim_start_matches(['C', 'D', 'G', 'H']);
            name.parse::<Self>().is_ok()
                || (rest.starts_with(|c: char| c.is_ascii_digit()) && rest.len() < name.len())
        };
        let parts =
            soup.split_once(':').or(soup.split_once('/').filter(|(name, _)| looks_like_symmetry(name)));
        parts.map_or(Ok((Self::C1, soup)), |(name, id)| Ok((name.parse()?, id))).map(Some)
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}{}{}",
            "m".repeat(self.is_mirror_image.into()),
            "i".repeat(self.inflations.into()),
            self.name
        )
    }
}

impl FromStr for SoupSymmetry {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().to_ascii_lowercase();
        let inflated = name.strip_prefix('m').unwrap_or(&name);
        let base = inflated.trim_start_matches('i');
        let (inflations, is_mirror_image) = (inflated.len() - base.len(), inflated.len() < name.len());
        // Catagolue's GPU searches have the same soups under other letters.
        let base = base.replacen('g', "c", 1).replacen('h', "d", 1);
        match Self::all().find(|symmetry| symmetry.name.eq_ignore_ascii_case(&base)) {
            Some(found) if inflations <= MAX_INFLATIONS => {
                Ok(Self { inflations: inflations as u8, is_mirror_image, ..found })
            }
            _ => Err(format!(
                "expected one of the symmetries {}, perhaps after up to {MAX_INFLATIONS} letters i",
                ALL.map(|it| it.name).join(", ")
            )),
        }
    }
}
