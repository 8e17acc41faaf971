//! Keeps the allocator from hoarding once memory is tight.
//!
//! This changes the whole process, so it belongs to the binary and not to the library.

/// Hoarding is harmless while this much of the limit is still free.
const AMPLE_BYTES: u64 = 512 << 20;

/// After it has freed one large block, glibc keeps those of up to 32 MiB, which took a search a tenth past its
/// limit. Giving them back costs page faults, so that begins only when little of the limit is left.
pub fn adapt(used_bytes: u64, limit_bytes: u64) {
    if limit_bytes.saturating_sub(used_bytes) < AMPLE_BYTES {
        return_freed_memory();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn return_freed_memory() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: both functions take the allocator's own locks, and touch only memory that is free.
    ONCE.call_once(|| unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 10);
        libc::malloc_trim(0);
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn return_freed_memory() {}
