//! A platform.

use cl3::device::CL_DEVICE_TYPE_ALL;
use shared::catalogue::Key;
use shared::report::Failure;

use super::api::{Api, PlatformHandle};
use super::{Device, buffers, properties};

/// One that a loader or a driver listed, or the NULL platform of a loader.
#[derive(Clone, Copy)]
pub struct Platform {
    pub(super) api: Api,
    pub(super) handle: PlatformHandle,
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl Platform {
    pub fn devices(self) -> Result<Vec<Device>, Failure> {
        // SAFETY: `list` passes an array with that much room.
        let handles = buffers::list(std::ptr::null_mut(), |room, array, count| unsafe {
            self.api.clGetDeviceIDs(self.handle, CL_DEVICE_TYPE_ALL, room, array, count)
        })?;
        Ok(handles.into_iter().map(|handle| Device { api: self.api, handle }).collect())
    }

    pub fn property(self, key: Key) -> Result<Vec<u8>, Failure> {
        properties::fetch(key.ty, &self.info(key))
    }

    /// Without asking for its size first.
    pub fn property_at_once(self, key: Key) -> Result<Vec<u8>, Failure> {
        properties::fetch_at_once(key.ty, &self.info(key))
    }

    fn info(self, key: Key) -> impl buffers::Info {
        // SAFETY: `buffers` passes a buffer with that much room.
        move |room, value, size| unsafe { self.api.clGetPlatformInfo(self.handle, key.id, room, value, size) }
    }
}
