//! A context.

use std::ptr::{null, null_mut};

use cl3::context::{CL_CONTEXT_DEVICES, CL_CONTEXT_PLATFORM};
use cl3::device::CL_DEVICE_TYPE_ALL;
use shared::report::{Failure, ImageFormat, ImageQuery};

use super::api::{Api, ContextHandle, create, release};
use super::{Device, Platform, buffers};

const CL_CONTEXT_OFFLINE_DEVICES_AMD: isize = 0x403F;

pub struct Context {
    pub(super) api: Api,
    pub(super) handle: ContextHandle,
}

impl Context {
    /// The NULL platform is left unnamed.
    pub fn new(platform: Platform, device: Device) -> Result<Self, Failure> {
        let api = device.api;
        let named = [CL_CONTEXT_PLATFORM, platform.handle as isize, 0];
        let properties = if platform.handle.is_null() { null() } else { named.as_ptr() };
        // SAFETY: the list of properties ends in zero, and it passes one device.
        let handle = create(|status| unsafe {
            api.clCreateContext(properties, 1, &raw const device.handle, None, null_mut(), status)
        })?;
        Ok(Self { api, handle })
    }

    /// With every device of that type. The NULL platform is left unnamed.
    pub fn from_type(platform: Platform, device_type: u64) -> Result<Self, Failure> {
        let named = [CL_CONTEXT_PLATFORM, platform.handle as isize, 0];
        Self::from_properties(platform.api, (!platform.handle.is_null()).then_some(&named), device_type)
    }

    /// With the devices that AMD's compiler can target though they are not installed.
    pub fn of_offline_devices(platform: Platform) -> Result<Self, Failure> {
        let properties = [CL_CONTEXT_PLATFORM, platform.handle as isize, CL_CONTEXT_OFFLINE_DEVICES_AMD, 1, 0];
        Self::from_properties(platform.api, Some(&properties), CL_DEVICE_TYPE_ALL)
    }

    fn from_properties(api: Api, properties: Option<&[isize]>, device_type: u64) -> Result<Self, Failure> {
        let properties = properties.map_or(null(), <[isize]>::as_ptr);
        // SAFETY: both callers end their list of properties in zero.
        let handle =
            create(|status| unsafe { api.clCreateContextFromType(properties, device_type, None, null_mut(), status) })?;
        Ok(Self { api, handle })
    }

    pub fn devices(&self) -> Result<Vec<Device>, Failure> {
        // SAFETY: `fetch` passes a buffer with that much room.
        let info = |room, value, size| unsafe {
            self.api.clGetContextInfo(self.handle, CL_CONTEXT_DEVICES, room, value, size)
        };
        let handles = buffers::pointers(&buffers::fetch(&info)?);
        Ok(handles.into_iter().map(|handle| Device { api: self.api, handle }).collect())
    }

    pub fn image_formats(&self, query: ImageQuery) -> Result<Vec<ImageFormat>, Failure> {
        // SAFETY: `list` passes an array with that much room.
        let pairs = buffers::list([0; 2], |room, array, count| unsafe {
            self.api.clGetSupportedImageFormats(self.handle, query.access, query.image_type, room, array, count)
        })?;
        Ok(pairs.into_iter().map(|[channel_order, channel_type]| ImageFormat { channel_order, channel_type }).collect())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the handle is not used again.
        release(|| unsafe { self.api.clReleaseContext(self.handle) });
    }
}
