//! The memory that reading a file may take.

use super::error::Problem;
use crate::limits::{MODEST_BYTES, PROCESS_BYTES, memory_limit};

#[derive(Clone, Copy, Default)]
pub(crate) struct Allowance {
    given_bytes: Option<u64>,
    spent_bytes: usize,
}

impl Allowance {
    pub fn new(given_bytes: Option<u64>) -> Self {
        Self { given_bytes, spent_bytes: PROCESS_BYTES }
    }

    /// What is left while `bytes` are held.
    pub fn after(self, bytes: usize) -> Self {
        Self { spent_bytes: self.spent_bytes + bytes, ..self }
    }

    #[inline]
    pub fn check(&self, bytes: usize) -> Result<(), Problem> {
        let wanted = (self.spent_bytes + bytes) as u64;
        if wanted <= self.given_bytes.unwrap_or(MODEST_BYTES) || wanted <= memory_limit(self.given_bytes) {
            return Ok(());
        }
        Err(Problem::OutOfMemory { limit_bytes: memory_limit(self.given_bytes) })
    }
}
