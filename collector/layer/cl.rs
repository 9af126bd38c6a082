//! The types and numbers of OpenCL that the layer needs.

use std::ffi::{CStr, c_char, c_void};

use crate::failure::{Failed, Outcome};

/// An OpenCL object, or an address in shared virtual memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Handle(usize);

impl Handle {
    pub const NULL: Self = Self(0);

    pub fn at(address: usize) -> Self {
        Self(address)
    }

    pub fn address(self) -> usize {
        self.0
    }
}

/// A pointer that the layer only passes on.
pub type Opaque = *const c_void;

/// `cl_image_desc`.
#[derive(Default)]
#[repr(C)]
pub struct ImageDescription {
    pub image_type: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub layers: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
    pub mip_levels: u32,
    pub samples: u32,
    pub memory: Handle,
}

/// Where the caller of a `clGet*Info` wants the answer.
#[derive(Clone, Copy)]
pub struct Info {
    pub room: usize,
    pub value: *mut u8,
    pub size: *mut usize,
}

impl Info {
    /// # Safety
    /// Each pointer is null or can be written, `value` for `room` bytes.
    pub unsafe fn give(self, answer: &[u8]) -> Outcome<()> {
        if !self.value.is_null() && self.room < answer.len() {
            return Err(Failed::new(INVALID_VALUE));
        }
        // SAFETY: the caller's promise.
        unsafe {
            if !self.value.is_null() {
                self.value.copy_from_nonoverlapping(answer.as_ptr(), answer.len());
            }
            write_if_wanted(self.size, answer.len());
        }
        Ok(())
    }
}

/// Answers a call such as `clGetDeviceIDs`.
///
/// # Safety
/// Each pointer is null or can be written, `list` for `room` items.
pub unsafe fn give_list<T: Copy>(items: &[T], room: u32, list: *mut T, count: *mut u32) -> Outcome<()> {
    if (room == 0 && !list.is_null()) || (list.is_null() && count.is_null()) {
        return Err(Failed::new(INVALID_VALUE));
    }
    // SAFETY: the caller's promise.
    unsafe {
        if !list.is_null() {
            list.copy_from_nonoverlapping(items.as_ptr(), items.len().min(room as usize));
        }
        write_if_wanted(count, items.len() as u32);
    }
    Ok(())
}

/// # Safety
/// The pointer is null or can be written.
pub unsafe fn write_if_wanted<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write_unaligned(value) };
    }
}

/// Empty for a null pointer.
///
/// # Safety
/// Any other pointer leads to that many items.
pub unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// Without its NUL, and empty for a null pointer.
///
/// # Safety
/// Any other pointer leads to a C string.
pub unsafe fn string<'a>(first: *const c_char) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if first.is_null() { &[] } else { unsafe { CStr::from_ptr(first) }.to_bytes() }
}

pub const SUCCESS: i32 = 0;
pub const DEVICE_NOT_FOUND: i32 = -1;
pub const MEM_OBJECT_ALLOCATION_FAILURE: i32 = -4;
pub const OUT_OF_RESOURCES: i32 = -5;
pub const IMAGE_FORMAT_NOT_SUPPORTED: i32 = -10;
pub const MISALIGNED_SUB_BUFFER_OFFSET: i32 = -13;
pub const EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: i32 = -14;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_DEVICE_TYPE: i32 = -31;
pub const INVALID_QUEUE_PROPERTIES: i32 = -35;
pub const INVALID_IMAGE_SIZE: i32 = -40;
pub const INVALID_BINARY: i32 = -42;
pub const INVALID_KERNEL_ARGS: i32 = -52;
pub const INVALID_WORK_GROUP_SIZE: i32 = -54;
pub const INVALID_WORK_ITEM_SIZE: i32 = -55;
pub const INVALID_OPERATION: i32 = -59;
pub const INVALID_BUFFER_SIZE: i32 = -61;
pub const INVALID_GLOBAL_WORK_SIZE: i32 = -63;
pub const PLATFORM_NOT_FOUND: i32 = -1001;

pub const LAYER_API_VERSION: u32 = 0x4240;
pub const LAYER_NAME: u32 = 0x4241;

pub const PLATFORM_NAME: u32 = 0x0902;
pub const DEVICE_ADDRESS_BITS: u32 = 0x100D;
pub const DEVICE_NAME: u32 = 0x102B;
pub const DRIVER_VERSION: u32 = 0x102D;
pub const DEVICE_VERSION: u32 = 0x102F;
pub const DEVICE_EXTENSIONS: u32 = 0x1030;
pub const DEVICE_PLATFORM: u32 = 0x1031;
pub const DEVICE_PARENT_DEVICE: u32 = 0x1042;
pub const DEVICE_TYPE_DEFAULT: u64 = 1;
pub const DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;
pub const CONTEXT_DEVICES: u32 = 0x1081;

pub const QUEUE_PROPERTIES: u64 = 0x1093;
pub const QUEUE_CONTEXT: u32 = 0x1090;
pub const QUEUE_OUT_OF_ORDER: u64 = 1;
pub const QUEUE_ON_DEVICE: u64 = 4;

pub const BUFFER_CREATE_TYPE_REGION: u32 = 0x1220;
pub const MEM_READ_WRITE: u64 = 1;
pub const MEM_WRITE_ONLY: u64 = 2;
pub const MEM_READ_ONLY: u64 = 4;
pub const MEM_USE_HOST_PTR: u64 = 1 << 3;
pub const MEM_COPY_HOST_PTR: u64 = 1 << 5;
pub const MEM_HOST_WRITE_ONLY: u64 = 1 << 7;
pub const MEM_HOST_NO_ACCESS: u64 = 1 << 9;
pub const MEM_KERNEL_READ_AND_WRITE: u64 = 1 << 12;
pub const MEM_TYPE: u32 = 0x1100;
pub const MEM_FLAGS: u32 = 0x1101;
pub const MEM_SIZE: u32 = 0x1102;
pub const MEM_OFFSET: u32 = 0x1108;
pub const MEM_OBJECT_BUFFER: u32 = 0x10F0;
pub const IMAGE2D: u32 = 0x10F1;
pub const IMAGE3D: u32 = 0x10F2;
pub const IMAGE2D_ARRAY: u32 = 0x10F3;
pub const IMAGE1D_ARRAY: u32 = 0x10F5;
pub const IMAGE_FORMAT: u32 = 0x1110;
pub const IMAGE_ELEMENT_SIZE: u32 = 0x1111;
pub const IMAGE_WIDTH: u32 = 0x1114;
pub const IMAGE_HEIGHT: u32 = 0x1115;
pub const IMAGE_DEPTH: u32 = 0x1116;
pub const IMAGE_ARRAY_SIZE: u32 = 0x1117;
pub const SAMPLER_NORMALIZED_COORDS: u32 = 0x1152;
pub const SAMPLER_ADDRESSING_MODE: u32 = 0x1153;
pub const SAMPLER_FILTER_MODE: u32 = 0x1154;

pub const PROGRAM_CONTEXT: u32 = 0x1161;
pub const PROGRAM_DEVICES: u32 = 0x1163;
pub const PROGRAM_SOURCE: u32 = 0x1164;
pub const PROGRAM_BINARY_SIZES: u32 = 0x1165;
pub const PROGRAM_BINARIES: u32 = 0x1166;
pub const PROGRAM_BUILD_STATUS: u32 = 0x1181;
pub const PROGRAM_BUILD_OPTIONS: u32 = 0x1182;
pub const PROGRAM_BUILD_LOG: u32 = 0x1183;
pub const PROGRAM_GLOBAL_VARIABLE_SIZE: u32 = 0x1185;
pub const BUILD_SUCCESS: i32 = 0;
pub const BUILD_ERROR: i32 = -2;
pub const BUILD_IN_PROGRESS: i32 = -3;

pub const KERNEL_FUNCTION_NAME: u32 = 0x1190;
pub const KERNEL_NUM_ARGS: u32 = 0x1191;
pub const KERNEL_PROGRAM: u32 = 0x1194;
pub const KERNEL_ARG_ADDRESS_QUALIFIER: u32 = 0x1196;
pub const KERNEL_ARG_ADDRESS_CONSTANT: u32 = 0x119D;
pub const KERNEL_WORK_GROUP_SIZE: u32 = 0x11B0;
pub const KERNEL_COMPILE_WORK_GROUP_SIZE: u32 = 0x11B1;
pub const KERNEL_LOCAL_MEM_SIZE: u32 = 0x11B2;
pub const KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: u32 = 0x11B3;
pub const KERNEL_PRIVATE_MEM_SIZE: u32 = 0x11B4;
pub const KERNEL_EXEC_INFO_SVM_PTRS: u32 = 0x11B6;

pub const EVENT_COMMAND_QUEUE: u32 = 0x11D0;
pub const EVENT_COMMAND_TYPE: u32 = 0x11D1;
pub const EVENT_COMMAND_EXECUTION_STATUS: u32 = 0x11D3;
pub const COMPLETE: i32 = 0;
pub const COMMAND_NDRANGE_KERNEL: u32 = 0x11F0;
