//! The colours of all pictures.

pub type Colour = [u8; 3];

pub(super) const PAPER: Colour = [255, 255, 255];
pub(super) const INK: Colour = [20, 24, 33];
pub(super) const GRID: Colour = [222, 226, 232];
pub(super) const SHADES: u8 = 32;

/// Okabe and Ito's colours, which people with any colour vision tell apart, and some darker ones.
pub(super) const DISTINCT: [Colour; 10] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [213, 94, 0],
    [204, 121, 167],
    [0, 114, 178],
    [240, 228, 66],
    [136, 34, 85],
    [17, 119, 51],
    [51, 34, 136],
];
pub(super) const FULL_PERIOD: Colour = [150, 155, 165];

/// From young to old. Each colour after the fourth covers twice the ages of the one before.
pub(super) const AGES: [Colour; 8] = [
    [94, 201, 98],
    [230, 200, 40],
    [245, 150, 40],
    [230, 85, 60],
    [200, 55, 120],
    [150, 70, 190],
    [90, 100, 220],
    [50, 150, 200],
];

pub(super) fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2]
        .map(|at| (f32::from(from[at]) + (f32::from(to[at]) - f32::from(from[at])) * share).round() as u8)
}

pub fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
