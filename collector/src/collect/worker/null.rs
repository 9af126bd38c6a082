//! The calls of a program that names no platform.

use std::ptr::{null, null_mut};

use shared::catalogue::{Key, wire};
use shared::report::Failure;

use super::api::{Api, Handle, create};
use super::buffers;
use super::platforms::{Platforms, devices_in, devices_of, property};
use crate::collect::protocol::{NullAnswer, NullCall};

pub fn attempt(loader: Api, platforms: &mut Platforms, call: NullCall) -> Result<NullAnswer, Failure> {
    let name = |object, key| property(loader, object, key).map(|bytes| wire::text(&bytes));
    let mut answer = NullAnswer::default();
    match call {
        NullCall::PlatformName => answer.platform_name = Some(name(null_mut(), Key::CL_PLATFORM_NAME)?),
        NullCall::Devices => answer.platform = owner(loader, platforms, &devices_of(loader, null_mut())?)?,
        NullCall::Context(platform) => {
            let device = platforms.get(platform)?.device(0)?;
            // SAFETY: it passes one device.
            let context = create(|status| unsafe {
                loader.clCreateContext(null(), 1, &raw const device, None, null_mut(), status)
            })?;
            answer.platform = Some(platform);
            release(loader, context);
        }
        NullCall::ContextFromType(kind) => {
            // SAFETY: every pointer but the status is optional.
            let context =
                create(|status| unsafe { loader.clCreateContextFromType(null(), kind, None, null_mut(), status) })?;
            let devices = devices_in(loader, context)?;
            answer.platform = owner(loader, platforms, &devices)?;
            answer.device_names =
                devices.iter().map(|&device| name(device, Key::CL_DEVICE_NAME)).collect::<Result<_, _>>()?;
            release(loader, context);
        }
    }
    Ok(answer)
}

/// The platform of the first of these devices.
fn owner(loader: Api, platforms: &Platforms, devices: &[Handle]) -> Result<Option<usize>, Failure> {
    let Some(&device) = devices.first() else { return Ok(None) };
    let handles = buffers::handles(&property(loader, device, Key::CL_DEVICE_PLATFORM)?);
    Ok(handles.first().and_then(|&handle| platforms.index_of(handle)))
}

fn release(loader: Api, context: Handle) {
    // SAFETY: the context is not used again.
    let _ = unsafe { loader.clReleaseContext(context) };
}
