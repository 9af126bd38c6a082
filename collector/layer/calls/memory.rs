//! Buffers and shared virtual memory, and how much the program holds.

use std::sync::atomic::Ordering::Relaxed;

use super::ask;
use crate::cl::{self, Handle, Opaque};
use crate::failure::{self, Failed, Outcome};
use crate::functions::driver;
use crate::objects::{self, Memory};
use crate::protocol::events::{Attempt, Details};
use crate::{limits, session};

pub unsafe fn create_buffer(context: Handle, flags: u64, size: usize, host: Opaque) -> Outcome<Handle> {
    allocate(size as u64, || driver::clCreateBuffer(context, flags, size, host))
}

pub unsafe fn create_buffer_with_properties(
    context: Handle,
    properties: Opaque,
    flags: u64,
    size: usize,
    host: Opaque,
) -> Outcome<Handle> {
    allocate(size as u64, || driver::clCreateBufferWithProperties(context, properties, flags, size, host))
}

pub unsafe fn allocate_shared(context: Handle, flags: u64, size: usize, alignment: u32) -> Outcome<Handle> {
    allocate(size as u64, || {
        if session::pose().is_some_and(|pose| pose.memory.lacks_svm) {
            return Err(Failed::refused(cl::INVALID_OPERATION, "the device has no shared virtual memory".into()));
        }
        driver::clSVMAlloc(context, flags, size, alignment)
    })
}

fn allocate(size: u64, create: impl FnOnce() -> Outcome<Handle>) -> Outcome<Handle> {
    let attempt = Attempt::Buffer(());
    match check_buffer(size).and_then(|()| create()) {
        Ok(memory) => {
            failure::succeeded(&attempt);
            Ok(remember(memory, Memory { size, is_view: false }))
        }
        Err(failed) => Err(failed.with(Details { size: Some(size), attempt: Some(attempt), ..Details::default() })),
    }
}

fn check_buffer(size: u64) -> Outcome<()> {
    let Some(pose) = session::pose() else { return Ok(()) };
    limits::memory::check_allocation(&pose.memory, size)?;
    limits::memory::check_total(&pose.memory, size, objects::lock().allocated)
}

pub unsafe fn create_sub_buffer(buffer: Handle, flags: u64, kind: u32, region: Opaque) -> Outcome<Handle> {
    let part = driver::clCreateSubBuffer(buffer, flags, kind, region)?;
    Ok(remember(part, Memory { size: size_of_memory(part), is_view: true }))
}

pub unsafe fn size_of_memory(memory: Handle) -> u64 {
    ask::value::<usize>(ask::memory(memory, cl::MEM_SIZE)).unwrap_or(0) as u64
}

pub fn remember(handle: Handle, memory: Memory) -> Handle {
    let mut objects = objects::lock();
    objects.memory.add(handle, memory);
    if !memory.is_view {
        objects.allocated = objects.allocated.saturating_add(memory.size);
    }
    if let Some(journal) = session::journal() {
        journal.peak_allocation.fetch_max(objects.allocated, Relaxed);
    }
    handle
}

fn forget(handle: Handle) {
    let mut objects = objects::lock();
    if let Some(Memory { size, is_view: false }) = objects.memory.release(handle) {
        objects.allocated = objects.allocated.saturating_sub(size);
    }
}

pub unsafe fn retain(memory: Handle) -> Outcome<()> {
    driver::clRetainMemObject(memory)?;
    objects::lock().memory.retain(memory);
    Ok(())
}

pub unsafe fn release(memory: Handle) -> Outcome<()> {
    forget(memory);
    driver::clReleaseMemObject(memory)
}

pub unsafe fn free_shared(context: Handle, address: Handle) -> Outcome<()> {
    forget(address);
    driver::clSVMFree(context, address)
}

pub unsafe fn enqueue_free_shared(
    queue: Handle,
    count: u32,
    addresses: *const Handle,
    free: Opaque,
    data: Opaque,
    waits: u32,
    wait_list: Opaque,
    event: Opaque,
) -> Outcome<()> {
    for &address in cl::items(addresses, count as usize) {
        forget(address);
    }
    driver::clEnqueueSVMFree(queue, count, addresses, free, data, waits, wait_list, event)
}
