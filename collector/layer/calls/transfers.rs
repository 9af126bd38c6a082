//! Commands on a range of a buffer. When one fails, the range and the buffer's size are recorded.

use crate::cl::{Handle, Opaque};
use crate::failure::{Failed, Outcome};
use crate::functions::driver;
use crate::objects;
use crate::protocol::events::Details;

fn range(buffer: Handle, offset: usize, size: usize) -> Details {
    let buffer_size = objects::lock().memory.get(buffer).map(|memory| memory.size);
    Details { offset: Some(offset as u64), size: Some(size as u64), buffer_size, ..Details::default() }
}

fn in_range(buffer: Handle, offset: usize, size: usize) -> impl FnOnce(Failed) -> Failed {
    move |failed| failed.with(range(buffer, offset, size))
}

pub unsafe fn read(
    queue: Handle,
    buffer: Handle,
    blocking: u32,
    offset: usize,
    size: usize,
    host: Opaque,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<()> {
    driver::clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, event)
        .map_err(in_range(buffer, offset, size))
}

pub unsafe fn write(
    queue: Handle,
    buffer: Handle,
    blocking: u32,
    offset: usize,
    size: usize,
    host: Opaque,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<()> {
    driver::clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, event)
        .map_err(in_range(buffer, offset, size))
}

pub unsafe fn map(
    queue: Handle,
    buffer: Handle,
    blocking: u32,
    flags: u64,
    offset: usize,
    size: usize,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<Handle> {
    driver::clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits, wait_list, event)
        .map_err(in_range(buffer, offset, size))
}

pub unsafe fn fill(
    queue: Handle,
    buffer: Handle,
    pattern: Opaque,
    pattern_size: usize,
    offset: usize,
    size: usize,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<()> {
    driver::clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, waits, wait_list, event)
        .map_err(in_range(buffer, offset, size))
}

/// The range recorded is the source's if that is exceeded, and else the target's.
pub unsafe fn copy(
    queue: Handle,
    source: Handle,
    target: Handle,
    source_offset: usize,
    target_offset: usize,
    size: usize,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<()> {
    let outcome =
        driver::clEnqueueCopyBuffer(queue, source, target, source_offset, target_offset, size, waits, wait_list, event);
    outcome.map_err(|failed| {
        let from = range(source, source_offset, size);
        let is_exceeded = from.buffer_size.is_some_and(|whole| source_offset.saturating_add(size) as u64 > whole);
        failed.with(if is_exceeded { from } else { range(target, target_offset, size) })
    })
}
