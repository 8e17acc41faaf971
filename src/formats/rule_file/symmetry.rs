//! The neighbourhoods of a `@TABLE`, and their symmetries.

use crate::pattern::Orientation;

pub(super) struct Ring {
    name: &'static str,
    /// The neighbours in the order of a transition, as places of `Around`.
    pub places: &'static [usize],
    /// Each symmetry but `none` and `permute`: its name, the number of its rotations, and whether it reflects.
    symmetries: &'static [(&'static str, usize, bool)],
}

const RINGS: [Ring; 4] = [
    Ring {
        name: "vonNeumann",
        places: &[1, 5, 7, 3],
        symmetries: &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)],
    },
    Ring {
        name: "Moore",
        places: &[1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
        ],
    },
    Ring {
        name: "hexagonal",
        places: &[1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    // Swapping two neighbours is half a turn of their ring.
    Ring { name: "oneDimensional", places: &[3, 5], symmetries: &[("reflect", 2, false)] },
];

pub(super) enum Symmetry {
    /// For each image of a transition, which of its neighbours stands at each place of the ring.
    Images(Vec<Vec<usize>>),
    Permute,
}

impl Ring {
    pub fn called(name: &str) -> Option<&'static Self> {
        RINGS.iter().find(|ring| ring.name.eq_ignore_ascii_case(name))
    }

    /// A bit for each `Orientation` that moves the neighbours as `symmetry` allows.
    pub fn orientations(&self, symmetry: &Symmetry) -> u8 {
        let is_allowed = |orientation: &Orientation| {
            let turned = |&place: &usize| {
                let [x, y] = orientation.apply([place % 3, place / 3], |along| 2 - along);
                self.places.iter().position(|&other| other == 3 * y + x)
            };
            match (self.places.iter().map(turned).collect(), symmetry) {
                (Some(image), Symmetry::Images(images)) => images.contains(&image),
                (image, _) => image.is_some(),
            }
        };
        Orientation::by_bits().filter(is_allowed).map(|orientation| 1 << orientation.0).sum()
    }

    pub fn symmetry_called(&self, name: &str) -> Option<Symmetry> {
        if name.eq_ignore_ascii_case("permute") {
            return Some(Symmetry::Permute);
        }
        let mut known = self.symmetries.iter().chain(&[("none", 1, false)]);
        let (count, &(_, turns, reflects)) =
            (self.places.len(), known.find(|it| it.0.eq_ignore_ascii_case(name))?);
        let image = |index: usize| {
            let mirrored = |place: usize| if index < turns { place } else { count - place };
            (0..count).map(|place| (mirrored(place) + index * count / turns) % count).collect()
        };
        Some(Symmetry::Images((0..turns << u8::from(reflects)).map(image).collect()))
    }
}
