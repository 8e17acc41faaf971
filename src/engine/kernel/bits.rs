//! Logic on a vector of cells at a time.

use bytemuck::Pod;
use fearless_simd::prelude::*;

/// A vector with a row of 32 cells in each lane.
pub(super) trait Rows<S: Simd>:
    SimdInt<S, Element = u32, Array: Pod, ByteVector: SimdInt<S, Element = u8, Array: Pod>>
{
}

impl<S: Simd, V> Rows<S> for V where
    V: SimdInt<S, Element = u32, Array: Pod, ByteVector: SimdInt<S, Element = u8, Array: Pod>>
{
}

/// Whether the machine has vectors of 512 bits. In a `const` block, this keeps the other branch from being compiled.
pub(super) const fn is_wide<S: Simd>() -> bool {
    <S::u32s as SimdBase<S>>::LEN == 16
}

/// 64 bytes that vectors are loaded from.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Bytes64([u32; 16]);

impl Bytes64 {
    pub fn from_fn(byte: impl Fn(usize) -> u8) -> Self {
        Self(bytemuck::cast(std::array::from_fn::<u8, 64, _>(byte)))
    }

    /// As many of the first bytes as `V` holds.
    #[inline(always)]
    pub fn load<S: Simd, V: Rows<S>>(&self, simd: S) -> V::ByteVector {
        V::from_slice(simd, &self.0[..V::LEN]).to_bytes()
    }
}

/// A full adder for each bit: the ones, then the twos.
#[inline(always)]
pub(super) fn add<S: Simd, V: Rows<S>>(a: V, b: V, c: V) -> [V; 2] {
    match (ternary::<S, V, 0b1001_0110>(a, b, c), ternary::<S, V, 0b1110_1000>(a, b, c)) {
        (Some(ones), Some(twos)) => [ones, twos],
        _ => [a ^ b ^ c, a & b | c & (a ^ b)],
    }
}

#[inline(always)]
pub(super) fn select<S: Simd, V: Rows<S>>(mask: V, if_set: V, if_clear: V) -> V {
    mask & if_set | !mask & if_clear
}

/// Any function of three bits, where that is one instruction: bit 4a + 2b + c of `TABLE` is its value.
/// The compiler finds only some of these by itself.
#[inline(always)]
pub(super) fn ternary<S: Simd, V: Rows<S>, const TABLE: i32>(_a: V, _b: V, _c: V) -> Option<V> {
    #[cfg(target_arch = "x86_64")]
    if const { V::LEN == 16 }
        && let Some(token) = _a.token().level().as_avx512()
    {
        use bytemuck::cast;
        use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn instruction<const TABLE: i32>(_token: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
                _mm512_ternarylogic_epi32::<TABLE>(a, b, c)
            }
        );
        let result =
            instruction::<TABLE>(token, cast(_a.to_array()), cast(_b.to_array()), cast(_c.to_array()));
        return Some(V::load_array(_a.token(), cast(result)));
    }
    None
}
