//! Command queues, which show the device that a command failed on.

use super::listing;
use crate::cl::{Handle, Opaque};
use crate::failure::Outcome;
use crate::functions::driver;
use crate::objects::{self, Queue};

pub unsafe fn create(context: Handle, device: Handle, properties: u64) -> Outcome<Handle> {
    Ok(remember(driver::clCreateCommandQueue(context, device, properties)?, device))
}

pub unsafe fn create_with_properties(context: Handle, device: Handle, properties: Opaque) -> Outcome<Handle> {
    Ok(remember(driver::clCreateCommandQueueWithProperties(context, device, properties)?, device))
}

unsafe fn remember(queue: Handle, device: Handle) -> Handle {
    let device_event = listing::device_event(device);
    objects::lock().queues.add(queue, Queue { device, device_event });
    queue
}

pub unsafe fn retain(queue: Handle) -> Outcome<()> {
    driver::clRetainCommandQueue(queue)?;
    objects::lock().queues.retain(queue);
    Ok(())
}

pub unsafe fn release(queue: Handle) -> Outcome<()> {
    objects::lock().queues.release(queue);
    driver::clReleaseCommandQueue(queue)
}
