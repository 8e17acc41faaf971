//! How many generations one call of the kernel runs.

/// The most generations that leave the centre of a 32 x 32 square exact, as a power of two.
pub(crate) const KERNEL_STEP_LOG2: usize = 3;
pub(crate) const KERNEL_GENERATIONS: u8 = 1 << KERNEL_STEP_LOG2;

/// The generations of one call of the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Burst {
    pub generations: u8,
    /// Whether the first generation is odd, which matters only in a rule that alternates.
    pub starts_odd: bool,
}

impl Burst {
    pub const FULL: Self = Self::even(KERNEL_GENERATIONS);

    pub const fn even(generations: u8) -> Self {
        Self { generations, starts_odd: false }
    }
}
