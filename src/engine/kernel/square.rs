//! The base case of the quadtree engines: a 32 x 32 square, in one vector of even rows and one of odd rows.

use super::bits::select;
use super::burst::Burst;
use super::logic::{Logic, Task};
use crate::pattern::node::Leaf;
use fearless_simd::{prelude::*, u32x16};

/// The moves that a square makes as a whole in 4 generations, but for a border of 4 cells: bits for
/// (1, 1), (0, 2), (-1, 1) and (-2, 0), then for their opposites. Empty space makes them all.
pub(crate) type Drifts = u8;

#[inline(always)]
fn load<S: Simd>(simd: S, &[nw, ne, sw, se]: &[Leaf; 4]) -> [u32x16<S>; 2] {
    let low_halves = u32x16::splat(simd, 0xffff);
    let west = u32x16::load_array(simd, bytemuck::cast([nw, sw]));
    let east = u32x16::load_array(simd, bytemuck::cast([ne, se]));
    [select(low_halves, west, east << 16), select(low_halves, west >> 16, east)]
}

pub(super) struct Advance<'a> {
    pub squares: &'a [[Leaf; 4]],
    pub burst: Burst,
    pub centres: &'a mut [Leaf],
}

impl Task for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &mut impl Logic) {
        for (square, centre) in self.squares.iter().zip(self.centres) {
            let mut bitmap = load(simd, square);
            logic.run(&mut bitmap, self.burst);
            let rows = select(u32x16::splat(simd, 0xffff), bitmap[0] >> 8, bitmap[1] << 8);
            centre.0.copy_from_slice(&rows.to_array()[4..12]);
        }
    }
}

pub(super) struct FindDrifts<'a>(pub &'a [Leaf; 4]);

impl Task for FindDrifts<'_> {
    type Output = Drifts;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, logic: &mut impl Logic) -> Drifts {
        let [even, odd] = load(simd, self.0);
        let mut later = [even, odd];
        logic.run(&mut later, Burst::even(4));
        let south = [odd.rotate_elements_right::<1>(), even];
        let north = [odd, even.rotate_elements_left::<1>()];
        let moved = [
            [south[0] << 1, south[1] << 1],
            [even.rotate_elements_right::<1>(), south[0]],
            [south[0] >> 1, south[1] >> 1],
            [even >> 2, odd >> 2],
            [north[0] >> 1, north[1] >> 1],
            [north[1], odd.rotate_elements_left::<1>()],
            [north[0] << 1, north[1] << 1],
            [even << 2, odd << 2],
        ];
        let mut inside = [0; 16];
        inside[2..14].fill(0x0fff_fff0);
        let mut drifts = 0;
        for (bit, [even, odd]) in moved.into_iter().enumerate() {
            let differences = (even ^ later[0] | odd ^ later[1]) & u32x16::load_array(simd, inside);
            drifts |= u8::from(differences.simd_eq(0).all_true()) << bit;
        }
        drifts
    }
}
