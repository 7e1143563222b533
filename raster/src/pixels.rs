//! A frame's memory.

use std::ops::{Deref, DerefMut, Range};

/// In bytes.
const CACHE_LINE: usize = 64;

/// Pixels that start on a cache line. At the usual widths every tile's rows then do, and no two
/// threads write to one line.
pub(crate) struct Pixels {
    memory: Vec<u32>,
    used: Range<usize>,
}

impl Pixels {
    pub fn black(count: usize) -> Self {
        let spare = CACHE_LINE / size_of::<u32>();
        let memory = vec![0; count + spare];
        let start = memory.as_ptr().align_offset(CACHE_LINE).min(spare);
        Self { memory, used: start..start + count }
    }
}

impl Deref for Pixels {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.memory[self.used.clone()]
    }
}

impl DerefMut for Pixels {
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.memory[self.used.clone()]
    }
}
