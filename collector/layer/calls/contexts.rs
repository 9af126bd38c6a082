//! Contexts, which show the devices that the program chose, and the errors that drivers report to their callbacks.

use std::ffi::c_char;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use super::{ask, listing};
use crate::cl::{self, Handle, Opaque};
use crate::failure::{self, Failed, Outcome};
use crate::functions::driver;
use crate::protocol::events::{Details, Event};
use crate::protocol::journal::{Section, id_of};
use crate::{objects, session};

/// In characters.
const MAX_MESSAGE: usize = 500;

type Notify = unsafe extern "system-unwind" fn(*const c_char, Opaque, usize, Opaque);

/// The program's callbacks, each with a function of the layer's that leads to it. Further ones go unheard.
/// The callback's data cannot lead there: Oclgrind 21 passes it in the wrong argument.
static CALLBACKS: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; _];
const LISTENERS: [Notify; 4] = [listen::<0>, listen::<1>, listen::<2>, listen::<3>];

/// Gives the callback for the driver. A context without one gets none.
fn listened_to(notify: Opaque) -> Opaque {
    if notify.is_null() {
        return notify;
    }
    for (place, listener) in CALLBACKS.iter().zip(LISTENERS) {
        let earlier = place.compare_exchange(0, notify as usize, SeqCst, SeqCst).unwrap_or_else(|taken| taken);
        if earlier == 0 || earlier == notify as usize {
            return listener as Opaque;
        }
    }
    notify
}

unsafe extern "system-unwind" fn listen<const PLACE: usize>(
    message: *const c_char,
    info: Opaque,
    size: usize,
    data: Opaque,
) {
    // Further lines may be a build's log, which quotes source.
    let text = String::from_utf8_lossy(cl::string(message));
    let first_line = text.trim().lines().next().unwrap_or_default();
    let event = Event::Notified(first_line.chars().take(MAX_MESSAGE).collect());
    let id = id_of(&event);
    session::record(Section::OtherFailures, id, || event);
    failure::expect_after(id);
    if let Some(callback) = CALLBACKS.get(PLACE) {
        std::mem::transmute::<usize, Notify>(callback.load(SeqCst))(message, info, size, data);
    }
}

pub unsafe fn create(
    properties: Opaque,
    count: u32,
    devices: *const Handle,
    notify: Opaque,
    data: Opaque,
) -> Outcome<Handle> {
    let wanted = cl::items(devices, count as usize);
    let notify = listened_to(notify);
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
    let notify = listened_to(notify);
    let context = driver::clCreateContextFromType(properties, device_type, notify, data).map_err(with_type)?;
    Ok(remember(context, &ask::handles(ask::context(context, cl::CONTEXT_DEVICES))))
}

unsafe fn remember(context: Handle, devices: &[Handle]) -> Handle {
    #[cfg(unix)]
    crate::crashes::catch_abort_above_driver();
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
