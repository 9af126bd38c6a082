//! Contexts, which show the devices that the program chose.

use super::{ask, listing};
use crate::cl::{self, Handle, Opaque};
use crate::failure::{Failed, Outcome};
use crate::functions::driver;
use crate::protocol::events::{Details, Event};
use crate::{objects, session};

pub unsafe fn create(
    properties: Opaque,
    count: u32,
    devices: *const Handle,
    notify: Opaque,
    data: Opaque,
) -> Outcome<Handle> {
    let wanted = cl::items(devices, count as usize);
    match driver::clCreateContext(properties, count, devices, notify, data) {
        Ok(context) => Ok(remember(context, wanted)),
        Err(failed) => {
            let device = wanted.first().and_then(|&device| objects::lock().device_behind(device));
            Err(failed.with(Details { device, ..Details::default() }))
        }
    }
}

pub unsafe fn create_from_type(properties: Opaque, device_type: u64, notify: Opaque, data: Opaque) -> Outcome<Handle> {
    let with_type = |failed: Failed| failed.with(Details { device_type: Some(device_type), ..Details::default() });
    if let Some(pose) = session::pose() {
        // The local driver would go by its own device's type.
        let device = listing::posing_as(pose, device_type).map_err(with_type)?;
        return create(properties, 1, &device, notify, data);
    }
    let context = driver::clCreateContextFromType(properties, device_type, notify, data).map_err(with_type)?;
    Ok(remember(context, &ask::handles(ask::context(context, cl::CONTEXT_DEVICES))))
}

unsafe fn remember(context: Handle, devices: &[Handle]) -> Handle {
    let events: Vec<_> = devices.iter().filter_map(|&device| listing::device_event(device)).collect();
    for &device in &events {
        session::note(Event::Chose(device));
    }
    objects::lock().contexts.add(context, events.first().copied());
    context
}

pub unsafe fn retain(context: Handle) -> Outcome<()> {
    driver::clRetainContext(context)?;
    objects::lock().contexts.retain(context);
    Ok(())
}

pub unsafe fn release(context: Handle) -> Outcome<()> {
    objects::lock().contexts.release(context);
    driver::clReleaseContext(context)
}
