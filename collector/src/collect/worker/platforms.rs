//! The platforms and devices that the worker has listed, and their properties.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use cl3::context::{CL_CONTEXT_DEVICES, CL_CONTEXT_PLATFORM};
use cl3::device::CL_DEVICE_TYPE_ALL;
use cl3::error_codes::CL_DEVICE_NOT_FOUND;
use shared::catalogue::{Key, Scope, Type, wire};
use shared::report::{Failure, Value};

use super::api::{Api, Handle, create};
use super::buffers::{self, Info};
use super::libraries::DriverLibrary;
use crate::collect::protocol::{LoadedDriver, Reply, Target};

const CL_CONTEXT_OFFLINE_DEVICES_AMD: isize = 0x403F;

#[derive(Default)]
pub struct Platforms(Vec<Platform>);

pub struct Platform {
    pub api: Api,
    pub handle: Handle,
    devices: Option<Vec<Handle>>,
    offline_devices: Option<Vec<Handle>>,
}

impl Platforms {
    pub fn list_through(&mut self, loader: Api) -> Result<usize, Failure> {
        // SAFETY: `list` passes an array with that much room.
        let handles =
            buffers::list(null_mut(), |room, array, count| unsafe { loader.clGetPlatformIDs(room, array, count) })?;
        self.0 = handles.iter().chain([&null_mut()]).map(|&handle| Platform::new(loader, handle)).collect();
        Ok(handles.len())
    }

    pub fn list_directly(&mut self, driver: &DriverLibrary) -> Result<usize, Failure> {
        let handles = driver.platforms()?;
        self.0.extend(handles.iter().map(|&handle| Platform::new(driver.api(handle), handle)));
        Ok(handles.len())
    }

    /// A loader passes on its drivers' own handles, so a driver's platforms are known by them.
    pub fn owned_by(&self, driver: &DriverLibrary) -> LoadedDriver {
        let own = driver.platforms().unwrap_or_default();
        let listed = self.0.iter().filter(|platform| !platform.handle.is_null());
        let places = listed.map(|platform| own.iter().position(|&handle| handle == platform.handle)).collect();
        LoadedDriver { path: driver.path(), places }
    }

    pub fn get(&mut self, index: usize) -> Result<&mut Platform, Failure> {
        self.0.get_mut(index).ok_or_else(vanished)
    }

    pub fn index_of(&self, handle: Handle) -> Option<usize> {
        self.0.iter().position(|platform| platform.handle == handle)
    }

    pub fn query(&mut self, target: Target, key: Key) -> Result<Reply, Failure> {
        let platform = self.get(target.platform())?;
        let object = match target {
            Target::Platform(_) => platform.handle,
            Target::Device(position) => platform.device(position.device)?,
            Target::OfflineDevice(position) => {
                *platform.offline_devices()?.get(position.device).ok_or_else(vanished)?
            }
        };
        let bytes = property(platform.api, object, key)?;
        Ok(if matches!(key.ty, Type::StringPointers) { Reply::Strings(strings(&bytes)) } else { Reply::Bytes(bytes) })
    }
}

impl Platform {
    fn new(api: Api, handle: Handle) -> Self {
        Self { api, handle, devices: None, offline_devices: None }
    }

    pub fn devices(&mut self) -> Result<&[Handle], Failure> {
        let devices = match self.devices.take().map_or_else(|| devices_of(self.api, self.handle), Ok) {
            Err(Failure::Error(CL_DEVICE_NOT_FOUND)) => Vec::new(),
            listed => listed?,
        };
        Ok(self.devices.insert(devices))
    }

    pub fn device(&mut self, index: usize) -> Result<Handle, Failure> {
        self.devices()?.get(index).copied().ok_or_else(vanished)
    }

    pub fn offline_devices(&mut self) -> Result<&[Handle], Failure> {
        let devices = self.offline_devices.take().map_or_else(|| self.list_offline_devices(), Ok)?;
        Ok(self.offline_devices.insert(devices))
    }

    /// The devices live as long as their context, so it is kept.
    fn list_offline_devices(&self) -> Result<Vec<Handle>, Failure> {
        let properties = [CL_CONTEXT_PLATFORM, self.handle as isize, CL_CONTEXT_OFFLINE_DEVICES_AMD, 1, 0];
        // SAFETY: the list of properties ends in zero.
        let context = create(|status| unsafe {
            self.api.clCreateContextFromType(properties.as_ptr(), CL_DEVICE_TYPE_ALL, None, null_mut(), status)
        })?;
        devices_in(self.api, context)
    }
}

fn vanished() -> Failure {
    Failure::Other("no longer listed after the driver was loaded again".into())
}

pub fn devices_of(api: Api, platform: Handle) -> Result<Vec<Handle>, Failure> {
    // SAFETY: `list` passes an array with that much room.
    buffers::list(null_mut(), |room, array, count| unsafe {
        api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, array, count)
    })
}

pub fn devices_in(api: Api, context: Handle) -> Result<Vec<Handle>, Failure> {
    // SAFETY: `fetch` passes a buffer with that much room.
    let info = |room, value, size| unsafe { api.clGetContextInfo(context, CL_CONTEXT_DEVICES, room, value, size) };
    Ok(buffers::handles(&buffers::fetch(&info)?))
}

/// The bytes of a property of a platform or a device.
pub fn property(api: Api, object: Handle, key: Key) -> Result<Vec<u8>, Failure> {
    // SAFETY: `buffers` passes a buffer with that much room.
    let info = |room, value, size| unsafe {
        match key.scope() {
            Scope::Platform => api.clGetPlatformInfo(object, key.id, room, value, size),
            Scope::Device => api.clGetDeviceInfo(object, key.id, room, value, size),
        }
    };
    let width = key.ty.element_size();
    match key {
        // AMD gives the largest free block only when there is room for it.
        Key::CL_DEVICE_GLOBAL_FREE_MEMORY_AMD => buffers::fetch_sized(2 * width, &info),
        // AMD does not say how long this list is, except through another property.
        Key::CL_DEVICE_P2P_DEVICES_AMD => buffers::fetch_sized(peer_count(api, object)?.saturating_mul(width), &info),
        _ if is_number(key.ty) => number(key.ty, &info),
        _ => buffers::fetch(&info),
    }
}

fn is_number(ty: Type) -> bool {
    use Type::*;
    matches!(ty, Bool | Uint | Int | Ulong | Size | Version | Flags(_) | Enum(_) | Handle)
}

/// Programs fetch a number without asking for its size, so drivers that work can get that question wrong.
fn number(ty: Type, info: &impl Info) -> Result<Vec<u8>, Failure> {
    let width = ty.element_size();
    match buffers::size(info) {
        // PoCL 3 gives a bitfield in 32 bits, which a program reads into its zeroed 64. A `cl_ulong` could have
        // lost its upper half that way.
        Ok(4) if matches!(ty, Type::Flags(_) | Type::Size) && cfg!(target_endian = "little") => {
            buffers::fetch_sized(width, &|room, value, _| info(room, value, null_mut()))
        }
        announced => buffers::fetch_sized(announced.unwrap_or(width), info),
    }
}

fn peer_count(api: Api, device: Handle) -> Result<usize, Failure> {
    let key = Key::CL_DEVICE_NUM_P2P_DEVICES_AMD;
    match wire::decode(key.ty, &property(api, device, key)?)? {
        Value::Number(count) => Ok(count.try_into().unwrap_or(usize::MAX)),
        _ => Ok(0),
    }
}

fn strings(pointers: &[u8]) -> Vec<String> {
    // SAFETY: the specification promises C strings. A wild pointer ends this worker, which the supervisor records.
    let read = |pointer: Handle| unsafe { CStr::from_ptr(pointer.cast::<c_char>()) }.to_string_lossy().into_owned();
    buffers::handles(pointers).into_iter().map(read).collect()
}
