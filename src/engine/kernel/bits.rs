//! Logic on 512 cells at a time.

use bytemuck::Pod;
use fearless_simd::{prelude::*, u8x64};

/// 64 bytes, with a row of cells in each lane.
pub(super) trait Rows<S: Simd>: SimdInt<S, Array: Pod, ByteVector = u8x64<S>> {}

impl<S: Simd, V: SimdInt<S, Array: Pod, ByteVector = u8x64<S>>> Rows<S> for V {}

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
    ternary::<S, V, 0b1100_1010>(mask, if_set, if_clear).unwrap_or(mask & if_set | !mask & if_clear)
}

/// For each byte of `indices`, the byte of `table` that its low six bits choose.
#[inline(always)]
pub(super) fn pick_bytes<S: Simd>(table: u8x64<S>, indices: u8x64<S>) -> u8x64<S> {
    table.swizzle_dyn(indices & 63)
}

/// Any function of three bits, where that is one instruction: bit 4a + 2b + c of `TABLE` is its value.
/// The compiler finds only some of these by itself.
#[inline(always)]
pub(super) fn ternary<S: Simd, V: Rows<S>, const TABLE: i32>(_a: V, _b: V, _c: V) -> Option<V> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(token) = _a.token().level().as_avx512() {
        use bytemuck::cast;
        #[cfg(target_arch = "x86")]
        use std::arch::x86::{__m512i, _mm512_ternarylogic_epi32};
        #[cfg(target_arch = "x86_64")]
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
