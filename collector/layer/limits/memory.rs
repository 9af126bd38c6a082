//! The limits on global memory.

use super::exceeded;
use crate::cl;
use crate::failure::{Failed, Outcome};
use crate::protocol::settings::MemoryLimits;

pub fn check_allocation(limits: &MemoryLimits, size: u64) -> Outcome<()> {
    let Some(largest) = exceeded(limits.largest_allocation, size) else { return Ok(()) };
    let reason = format!("{size} bytes are asked for, but the device's largest allocation is {largest}");
    Err(Failed::refused(cl::INVALID_BUFFER_SIZE, reason))
}

pub fn check_total(limits: &MemoryLimits, size: u64, allocated: u64) -> Outcome<()> {
    let Some(total) = exceeded(limits.total, allocated.saturating_add(size)) else { return Ok(()) };
    let reason = format!("{size} bytes are asked for, but {allocated} of the device's {total} are in use");
    Err(Failed::refused(cl::MEM_OBJECT_ALLOCATION_FAILURE, reason))
}
