//! Every platform and device property, in the order of display. A new property is a new row.

use super::Nature::{self, Identifier, Location, Volatile};
use super::Type::{self, *};
use super::Unit::{self, Bits, Celsius, Hex, Kibibytes, Megahertz, Nanoseconds, Ordinal, Pixels};
use super::names::*;
use super::{Group, Property};

const BYTES: Unit = Unit::Bytes;

const fn row(id: u32, ty: Type, label: &'static str, explanation: &'static str) -> Property {
    Property {
        name: "",
        alias: None,
        id,
        ty,
        unit: Unit::None,
        group: Group::Identity,
        label,
        explanation,
        since: None,
        extensions: &[],
        gpu_only: false,
        revision_dependent: false,
        nature: Nature::Stable,
    }
}

impl Property {
    const fn core(self, major: u16, minor: u16) -> Self {
        Self { since: Some(super::Version::new(major, minor, 0)), ..self }
    }

    const fn by(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    const fn nature(self, nature: Nature) -> Self {
        Self { nature, ..self }
    }

    const fn on_gpus(self) -> Self {
        Self { gpu_only: true, ..self }
    }

    const fn in_some_revisions(self) -> Self {
        Self { revision_dependent: true, ..self }
    }
}

macro_rules! catalogue {
    ($($group:ident { $($name:ident = $row:expr;)* })*) => {
        /// A property, under its name in a dump. It dereferences to its [`Property`].
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key { $($($name,)*)* }

        impl Key {
            pub const ALL: &[Key] = &[$($(Key::$name,)*)*];
        }

        pub(super) static PROPERTIES: [Property; Key::ALL.len()] =
            [$($(Property { name: stringify!($name), group: Group::$group, ..$row },)*)*];
    };
}

const AMD: &[&str] = &["cl_amd_device_attribute_query"];
const NVIDIA: &[&str] = &["cl_nv_device_attribute_query"];
const INTEL: &[&str] = &["cl_intel_device_attribute_query"];

catalogue! {
    Identity {
        CL_DEVICE_NAME = row(0x102B, Text, "Name",
            "What the driver calls the device.").core(1, 0);
        CL_DEVICE_VENDOR = row(0x102C, Text, "Vendor",
            "Who makes the device.").core(1, 0);
        CL_DEVICE_VENDOR_ID = row(0x1001, Uint, "Vendor id",
            "The maker's PCI vendor id, or an id that Khronos assigned.").core(1, 0).unit(Hex);
        CL_DEVICE_TYPE = row(0x1000, Flags(&DEVICE_TYPE), "Type",
            "Whether it is a GPU, a CPU, an accelerator or a custom device.").core(1, 0);
        CL_DEVICE_VERSION = row(0x102F, Text, "OpenCL version",
            "The OpenCL version that the device implements, then the vendor's own words.").core(1, 0);
        CL_DEVICE_NUMERIC_VERSION = row(0x105E, Version, "OpenCL version, numeric",
            "The same version as major, minor and patch numbers.")
            .core(3, 0).by(&["cl_khr_extended_versioning"]).alias("CL_DEVICE_NUMERIC_VERSION_KHR");
        CL_DRIVER_VERSION = row(0x102D, Text, "Driver version",
            "The driver's release, in the vendor's own numbering.").core(1, 0);
        CL_DEVICE_PROFILE = row(0x102E, Text, "Profile",
            "The full profile, or the embedded one with its lower minimums.").core(1, 0);
        CL_DEVICE_AVAILABLE = row(0x1027, Bool, "Available",
            "Whether the device accepts work at present.").core(1, 0);
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED = row(0x1072, Text, "Conformance tests passed",
            "The newest Khronos test suite that this device has passed.").core(3, 0);
    }
    Compute {
        CL_DEVICE_MAX_COMPUTE_UNITS = row(0x1002, Uint, "Compute units",
            "Cores or multiprocessors; each runs whole work-groups.").core(1, 0);
        CL_DEVICE_MAX_CLOCK_FREQUENCY = row(0x100C, Uint, "Highest clock",
            "The highest clock frequency that the device is set to reach.").core(1, 0).unit(Megahertz);
        CL_DEVICE_MAX_WORK_GROUP_SIZE = row(0x1004, Size, "Largest work-group",
            "The most work-items in one work-group; a given kernel may allow fewer.").core(1, 0);
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS = row(0x1003, Uint, "Work-item dimensions",
            "How many dimensions a kernel's index space can have.").core(1, 0);
        CL_DEVICE_MAX_WORK_ITEM_SIZES = row(0x1005, Sizes, "Work-group extent",
            "The most work-items along each dimension of a work-group.")
            .core(1, 0).alias("CL_DEVICE_MAX_WORK_GROUP_SIZES");
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = row(0x1067, Size, "Preferred work-group multiple",
            "Work-groups run best when their size is a multiple of this.").core(3, 0);
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD = row(0x4030, Size, "Preferred work-group size (AMD)",
            "The work-group size that the driver recommends.").by(AMD).in_some_revisions();
        CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD = row(0x4031, Size, "Largest work-group (AMD)",
            "The limit for kernels that declare their work-group size.").by(AMD).in_some_revisions();
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = row(0x1065, Bool, "Non-uniform work-groups",
            "Whether the global size may leave a smaller work-group at the edge.").core(3, 0);
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT = row(0x1068, Bool, "Work-group collectives",
            "Whether kernels can reduce, scan and broadcast across a work-group.").core(3, 0);
        CL_DEVICE_MAX_NUM_SUB_GROUPS = row(0x105C, Uint, "Sub-groups per work-group",
            "The most sub-groups in one work-group; zero without sub-groups.").core(2, 1);
        CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = row(0x105D, Bool, "Independent sub-group progress",
            "Whether one sub-group keeps running while another waits.").core(2, 1);
        CL_DEVICE_SUB_GROUP_SIZES_INTEL = row(0x4108, Sizes, "Sub-group sizes",
            "The sub-group sizes that a kernel can require.").by(&["cl_intel_required_subgroup_size"]);
        CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR = row(0x2035, Uint, "Named barriers",
            "The most named barriers in one work-group.").by(&["cl_khr_subgroup_named_barrier"]);
        CL_DEVICE_WARP_SIZE_NV = row(0x4003, Uint, "Warp size (NVIDIA)",
            "How many work-items run in lockstep.").by(NVIDIA);
        CL_DEVICE_WAVEFRONT_WIDTH_AMD = row(0x4043, Uint, "Wavefront width (AMD)",
            "How many work-items run in lockstep.").by(AMD).on_gpus();
        CL_DEVICE_MAX_WARP_COUNT_ARM = row(0x41EA, Uint, "Warps per compute unit (Arm)",
            "The most warps that one compute unit holds at once.")
            .by(&["cl_arm_scheduling_controls"]).in_some_revisions();
        CL_DEVICE_MAX_PARAMETER_SIZE = row(0x1017, Size, "Kernel arguments, total size",
            "How large all the arguments of one kernel may be together.").core(1, 0).unit(BYTES);
        CL_DEVICE_EXECUTION_CAPABILITIES = row(0x1029, Flags(&EXECUTION), "Kinds of kernel",
            "Whether it runs OpenCL kernels, and host functions as well.").core(1, 0);
        CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV = row(0x4005, Bool, "Kernel time limit (NVIDIA)",
            "Whether a watchdog ends kernels that run too long.").by(NVIDIA);
        CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR = row(0x1076, Flags(&KERNEL_CLOCK), "Kernel clocks",
            "The scopes in which a kernel can read a clock.").by(&["cl_khr_kernel_clock"]);
        CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM = row(0x41E4, Flags(&SCHEDULING_ARM), "Scheduling controls (Arm)",
            "The ways in which a program can steer the scheduler.").by(&["cl_arm_scheduling_controls"]);
        CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM = row(0x41EB, Uints, "Register allocations (Arm)",
            "The register counts that a kernel can be compiled for.")
            .by(&["cl_arm_scheduling_controls"]).in_some_revisions();
        CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG = row(0x4222, Flags(&SCHEDULING_IMG), "Scheduling controls (Imagination)",
            "The orders and arbitration schemes that work-groups can be given.")
            .by(&["cl_img_scheduling_controls"]);
        CL_DEVICE_TERMINATE_CAPABILITY_KHR = row(0x2031, Flags(&TERMINATE), "Context termination",
            "Whether a program can abort all the work of a context.")
            .by(&["cl_khr_terminate_context"]).in_some_revisions();
        CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x = row(0x200F, Flags(&TERMINATE), "Context termination (1.x)",
            "The same query under the id that it had in OpenCL 1.x.")
            .by(&["cl_khr_terminate_context"]).in_some_revisions();
        CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM = row(0x41EE, Flags(&TERMINATION_ARM), "Kernel termination (Arm)",
            "How a kernel can end itself early.").by(&["cl_arm_controlled_kernel_termination"]);
    }
    Memory {
        CL_DEVICE_GLOBAL_MEM_SIZE = row(0x101F, Ulong, "Global memory",
            "All the memory that buffers and images can occupy.").core(1, 0).unit(BYTES);
        CL_DEVICE_MAX_MEM_ALLOC_SIZE = row(0x1010, Ulong, "Largest allocation",
            "The largest single buffer or image.").core(1, 0).unit(BYTES);
        CL_DEVICE_GLOBAL_FREE_MEMORY_AMD = row(0x4039, Sizes, "Free memory (AMD)",
            "The memory that was free, then the largest free block.")
            .by(AMD).unit(Kibibytes).on_gpus().nature(Volatile);
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE = row(0x101C, Enum(&CACHE_TYPE), "Global cache type",
            "Whether global memory is cached, and for reads or writes too.").core(1, 0);
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = row(0x101E, Ulong, "Global cache",
            "The size of the cache in front of global memory.").core(1, 0).unit(BYTES);
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = row(0x101D, Uint, "Global cache line",
            "How much that cache fetches at once.").core(1, 0).unit(BYTES);
        CL_DEVICE_LOCAL_MEM_TYPE = row(0x1022, Enum(&LOCAL_MEMORY_TYPE), "Local memory type",
            "Whether local memory is dedicated, or carved from global memory.").core(1, 0);
        CL_DEVICE_LOCAL_MEM_SIZE = row(0x1023, Ulong, "Local memory",
            "The memory that the work-items of one work-group share.").core(1, 0).unit(BYTES);
        CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE = row(0x1020, Ulong, "Largest constant buffer",
            "The largest buffer that a kernel can take as __constant.").core(1, 0).unit(BYTES);
        CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD = row(0x4033, Size, "Preferred constant buffer (AMD)",
            "Constant buffers up to this size are the fastest.").by(AMD).unit(BYTES).in_some_revisions();
        CL_DEVICE_MAX_CONSTANT_ARGS = row(0x1021, Uint, "Constant arguments",
            "The most __constant arguments of one kernel.").core(1, 0);
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE = row(0x104D, Size, "Largest global variable",
            "The largest variable at program scope; zero where there can be none.").core(2, 0).unit(BYTES);
        CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE = row(0x1054, Size, "Global variables, preferred total",
            "Program-scope variables are fastest while they fit in this.").core(2, 0).unit(BYTES);
        CL_DEVICE_ADDRESS_BITS = row(0x100D, Uint, "Address width",
            "The size of a pointer on the device.").core(1, 0).unit(Bits);
        CL_DEVICE_ENDIAN_LITTLE = row(0x1026, Bool, "Little-endian",
            "Whether the least significant byte comes first.").core(1, 0);
        CL_DEVICE_ERROR_CORRECTION_SUPPORT = row(0x1024, Bool, "Error correction",
            "Whether memory errors are corrected (ECC).").core(1, 0);
        CL_DEVICE_HOST_UNIFIED_MEMORY = row(0x1035, Bool, "Memory unified with the host",
            "Whether the device and the host use the same memory.").core(1, 1);
        CL_DEVICE_INTEGRATED_MEMORY_NV = row(0x4006, Bool, "Integrated memory (NVIDIA)",
            "Whether the GPU works from the host's memory.").by(NVIDIA);
        CL_DEVICE_MEM_BASE_ADDR_ALIGN = row(0x1019, Uint, "Sub-buffer alignment",
            "The alignment that the origin of a sub-buffer needs.").core(1, 0).unit(Bits);
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE = row(0x101A, Uint, "Alignment for any type",
            "An alignment that suits every built-in data type.").core(1, 0).unit(BYTES);
        CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM = row(0x40A0, Size, "External memory padding (Qualcomm)",
            "The padding that an imported allocation needs at its end.")
            .by(&["cl_qcom_ext_host_ptr"]).unit(BYTES);
        CL_DEVICE_PAGE_SIZE_QCOM = row(0x40A1, Size, "Page size (Qualcomm)",
            "The page size to which imported allocations are aligned.")
            .by(&["cl_qcom_ext_host_ptr"]).unit(BYTES);
        CL_DEVICE_MEMORY_CAPABILITIES_IMG = row(0x40D8, Flags(&ALLOCATION_IMG), "Allocation flags (Imagination)",
            "The allocation flags that buffers can be given.")
            .by(&["cl_img_mem_properties"]).in_some_revisions();
        CL_DEVICE_SAFETY_MEM_SIZE_IMG = row(0x40DC, Ulong, "Safety memory (Imagination)",
            "The memory set aside for safety-critical contexts.")
            .by(&["cl_img_safety_mechanisms"]).unit(BYTES).in_some_revisions();
    }
    SharedMemory {
        CL_DEVICE_SVM_CAPABILITIES = row(0x1053, Flags(&SVM), "Shared virtual memory",
            "The ways in which host and device can share pointers.").core(2, 0).by(&["cl_amd_svm"]);
        CL_DEVICE_SVM_CAPABILITIES_ARM = row(0x40B6, Flags(&SVM_ARM), "Shared virtual memory (Arm)",
            "The same, for Arm's devices that predate OpenCL 2.0.").by(&["cl_arm_shared_virtual_memory"]);
        CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR = row(0x1077, FlagsList(&SVM_TYPE), "Unified SVM types",
            "What the device can do with each of the platform's SVM types.").by(&["cl_khr_unified_svm"]);
        CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG = row(0x40DA, Flags(&SVM), "Protected SVM (Imagination)",
            "The SVM that remains while work-group protection is on.").by(&["cl_img_safety_mechanisms"]);
        CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL = row(0x4190, Flags(&USM), "Host USM",
            "How the device can use unified memory that the host owns.")
            .by(&["cl_intel_unified_shared_memory"]);
        CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL = row(0x4191, Flags(&USM), "Device USM",
            "How the device can use unified memory of its own.").by(&["cl_intel_unified_shared_memory"]);
        CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = row(0x4192, Flags(&USM), "Shared USM, one device",
            "How it can use memory that migrates between it and the host.")
            .by(&["cl_intel_unified_shared_memory"]);
        CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = row(0x4193, Flags(&USM), "Shared USM, across devices",
            "How it can use memory that migrates to other devices too.")
            .by(&["cl_intel_unified_shared_memory"]);
        CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL = row(0x4194, Flags(&USM), "System USM",
            "How it can use memory from the host's ordinary allocator.")
            .by(&["cl_intel_unified_shared_memory"]);
    }
    Arithmetic {
        CL_DEVICE_HALF_FP_CONFIG = row(0x1033, Flags(&FLOAT), "Half precision",
            "The rounding modes and IEEE 754 features of half.").by(&["cl_khr_fp16"]);
        CL_DEVICE_SINGLE_FP_CONFIG = row(0x101B, Flags(&FLOAT), "Single precision",
            "The rounding modes and IEEE 754 features of float.").core(1, 0);
        CL_DEVICE_DOUBLE_FP_CONFIG = row(0x1032, Flags(&FLOAT), "Double precision",
            "The rounding modes and IEEE 754 features of double; none without it.")
            .core(1, 2).by(&["cl_khr_fp64", "cl_amd_fp64", "cl_APPLE_fp64_basic_ops"]);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = row(0x1006, Uint, "Preferred vector, char",
            "The char vector length that the compiler handles best.").core(1, 0);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT = row(0x1007, Uint, "Preferred vector, short",
            "The short vector length that the compiler handles best.").core(1, 0);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = row(0x1008, Uint, "Preferred vector, int",
            "The int vector length that the compiler handles best.").core(1, 0);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG = row(0x1009, Uint, "Preferred vector, long",
            "The long vector length that the compiler handles best.").core(1, 0);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF = row(0x1034, Uint, "Preferred vector, half",
            "The half vector length that the compiler handles best; zero without the type.").core(1, 1);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT = row(0x100A, Uint, "Preferred vector, float",
            "The float vector length that the compiler handles best.").core(1, 0);
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = row(0x100B, Uint, "Preferred vector, double",
            "The double vector length that the compiler handles best; zero without the type.").core(1, 0);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR = row(0x1036, Uint, "Native vector, char",
            "How many char values one instruction works on.").core(1, 1);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT = row(0x1037, Uint, "Native vector, short",
            "How many short values one instruction works on.").core(1, 1);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = row(0x1038, Uint, "Native vector, int",
            "How many int values one instruction works on.").core(1, 1);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG = row(0x1039, Uint, "Native vector, long",
            "How many long values one instruction works on.").core(1, 1);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF = row(0x103C, Uint, "Native vector, half",
            "How many half values one instruction works on; zero without the type.").core(1, 1);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = row(0x103A, Uint, "Native vector, float",
            "How many float values one instruction works on.").core(1, 1);
        CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = row(0x103B, Uint, "Native vector, double",
            "How many double values one instruction works on; zero without the type.").core(1, 1);
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES = row(0x1073, Flags(&DOT_PRODUCT_INPUT), "Integer dot products",
            "The inputs that the integer dot product functions accept.")
            .core(3, 1).by(&["cl_khr_integer_dot_product"]).alias("CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR");
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT = row(0x1074, BoolStruct(&DOT_PRODUCT_ACCELERATION), "Fast dot products, 8-bit",
            "Which dot products of 8-bit vectors the hardware speeds up.")
            .core(3, 1).by(&["cl_khr_integer_dot_product"]).in_some_revisions().alias("CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR");
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED = row(0x1075, BoolStruct(&DOT_PRODUCT_ACCELERATION), "Fast dot products, packed",
            "Which dot products of packed 8-bit values the hardware speeds up.")
            .core(3, 1).by(&["cl_khr_integer_dot_product"]).in_some_revisions().alias("CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR");
        CL_DEVICE_FEATURE_CAPABILITIES_INTEL = row(0x4256, Flags(&FEATURES_INTEL), "Special instructions (Intel)",
            "The dot product and matrix instructions in the hardware.").by(INTEL).on_gpus();
    }
    Atomics {
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES = row(0x1063, Flags(&ATOMICS), "Atomic operations",
            "The memory orders and scopes that atomic operations can use.").core(3, 0);
        CL_DEVICE_ATOMIC_FENCE_CAPABILITIES = row(0x1064, Flags(&ATOMICS), "Atomic fences",
            "The memory orders and scopes that fences can use.").core(3, 0);
        CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT = row(0x4233, Flags(&FLOAT_ATOMICS), "Atomics on half",
            "The atomic operations on half, in global and local memory.")
            .by(&["cl_ext_float_atomics"]).in_some_revisions();
        CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT = row(0x4231, Flags(&FLOAT_ATOMICS), "Atomics on float",
            "The atomic operations on float, in global and local memory.").by(&["cl_ext_float_atomics"]);
        CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT = row(0x4232, Flags(&FLOAT_ATOMICS), "Atomics on double",
            "The atomic operations on double, in global and local memory.")
            .by(&["cl_ext_float_atomics"]).in_some_revisions();
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT = row(0x1058, Uint, "Atomic alignment, SVM",
            "The best alignment of atomics in shared memory; zero means their own size.")
            .core(2, 0).unit(BYTES);
        CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT = row(0x1059, Uint, "Atomic alignment, global",
            "The best alignment of atomics in global memory; zero means their own size.")
            .core(2, 0).unit(BYTES);
        CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT = row(0x105A, Uint, "Atomic alignment, local",
            "The best alignment of atomics in local memory; zero means their own size.")
            .core(2, 0).unit(BYTES);
        CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT = row(0x4032, Uint, "Atomic counters",
            "The most atomic counters that one kernel can use.")
            .by(&["cl_ext_atomic_counters_32", "cl_ext_atomic_counters_64"]);
    }
    Images {
        CL_DEVICE_IMAGE_SUPPORT = row(0x1016, Bool, "Images",
            "Whether kernels can use images and samplers at all.").core(1, 0);
        CL_DEVICE_IMAGE2D_MAX_WIDTH = row(0x1011, Size, "2D image width",
            "The widest 2D image, or 1D image that no buffer backs.").core(1, 0).unit(Pixels);
        CL_DEVICE_IMAGE2D_MAX_HEIGHT = row(0x1012, Size, "2D image height",
            "The tallest 2D image.").core(1, 0).unit(Pixels);
        CL_DEVICE_IMAGE3D_MAX_WIDTH = row(0x1013, Size, "3D image width",
            "The widest 3D image.").core(1, 0).unit(Pixels);
        CL_DEVICE_IMAGE3D_MAX_HEIGHT = row(0x1014, Size, "3D image height",
            "The tallest 3D image.").core(1, 0).unit(Pixels);
        CL_DEVICE_IMAGE3D_MAX_DEPTH = row(0x1015, Size, "3D image depth",
            "The deepest 3D image.").core(1, 0).unit(Pixels);
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE = row(0x1040, Size, "1D image from a buffer",
            "The longest 1D image that a buffer can back.").core(1, 2).unit(Pixels);
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE = row(0x1041, Size, "Images in an array",
            "The most layers in a 1D or 2D image array.").core(1, 2);
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT = row(0x104A, Uint, "Row pitch alignment",
            "The rows of a 2D image made from a buffer are a multiple of this.")
            .core(2, 0).by(&["cl_khr_image2d_from_buffer"]).unit(Pixels).alias("CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR");
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT = row(0x104B, Uint, "Image base alignment",
            "The alignment of host memory behind a 2D image made from a buffer.")
            .core(2, 0).by(&["cl_khr_image2d_from_buffer"]).unit(Pixels).alias("CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR");
        CL_DEVICE_MAX_SAMPLERS = row(0x1018, Uint, "Samplers per kernel",
            "The most samplers that one kernel can use.").core(1, 0);
        CL_DEVICE_MAX_READ_IMAGE_ARGS = row(0x100E, Uint, "Read-only images per kernel",
            "The most image arguments that one kernel can read.").core(1, 0);
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS = row(0x100F, Uint, "Write-only images per kernel",
            "The most image arguments that one kernel can write.").core(1, 0);
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS = row(0x104C, Uint, "Read-write images per kernel",
            "The most image arguments that one kernel can both read and write.").core(2, 0);
        CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL = row(0x417E, Size, "Planar YUV width",
            "The widest planar YUV image.").by(&["cl_intel_planar_yuv"]).unit(Pixels);
        CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL = row(0x417F, Size, "Planar YUV height",
            "The tallest planar YUV image.").by(&["cl_intel_planar_yuv"]).unit(Pixels);
        CL_DEVICE_ME_VERSION_INTEL = row(0x407E, Uint, "Motion estimation version",
            "The revision of Intel's built-in motion estimation kernels.")
            .by(&["cl_intel_advanced_motion_estimation"]).unit(Ordinal);
        CL_DEVICE_AVC_ME_VERSION_INTEL = row(0x410B, Uint, "AVC motion estimation version",
            "The revision of the motion estimation that kernels can call.")
            .by(&["cl_intel_device_side_avc_motion_estimation"]).unit(Ordinal);
        CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL = row(0x410C, Bool, "AVC estimation with samplers",
            "Whether a kernel that estimates motion can sample textures too.")
            .by(&["cl_intel_device_side_avc_motion_estimation"]);
        CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL = row(0x410D, Bool, "AVC estimation pre-emption",
            "Whether a kernel that estimates motion can be pre-empted.")
            .by(&["cl_intel_device_side_avc_motion_estimation"]);
    }
    Language {
        CL_DEVICE_COMPILER_AVAILABLE = row(0x1028, Bool, "Compiler",
            "Whether the driver can compile kernels from source.").core(1, 0);
        CL_DEVICE_LINKER_AVAILABLE = row(0x103E, Bool, "Linker",
            "Whether the driver can link programs that were compiled apart.").core(1, 2);
        CL_DEVICE_OPENCL_C_VERSION = row(0x103D, Text, "OpenCL C version",
            "The newest OpenCL C that also accepts all older code; 3.0 devices often say 1.2.").core(1, 1);
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR = row(0x105F, Version, "OpenCL C version, numeric",
            "The same version as major, minor and patch numbers.")
            .by(&["cl_khr_extended_versioning"]).in_some_revisions();
        CL_DEVICE_OPENCL_C_ALL_VERSIONS = row(0x1066, NamedVersions, "OpenCL C versions",
            "Every OpenCL C version that the compiler accepts.").core(3, 0);
        CL_DEVICE_OPENCL_C_FEATURES = row(0x106F, NamedVersions, "OpenCL C features",
            "The optional parts of OpenCL C 3.0 that the compiler has.").core(3, 0);
        CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT = row(0x4230, Version, "C++ for OpenCL version",
            "The version of C++ for OpenCL that the compiler accepts.").by(&["cl_ext_cxx_for_opencl"]);
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = row(0x1069, Bool, "Generic address space",
            "Whether one pointer type can address global, local and private memory.").core(3, 0);
        CL_DEVICE_IL_VERSION = row(0x105B, List(' '), "Intermediate languages",
            "The intermediate languages, such as SPIR-V, that programs can be built from.")
            .core(2, 1).by(&["cl_khr_il_program"]).alias("CL_DEVICE_IL_VERSION_KHR");
        CL_DEVICE_ILS_WITH_VERSION = row(0x1061, NamedVersions, "Intermediate language versions",
            "The same languages, each with a numeric version.")
            .core(3, 0).by(&["cl_khr_extended_versioning"]).alias("CL_DEVICE_ILS_WITH_VERSION_KHR");
        CL_DEVICE_SPIR_VERSIONS = row(0x40E0, List(' '), "SPIR versions",
            "The versions of SPIR, the LLVM-based forerunner of SPIR-V, that it accepts.")
            .by(&["cl_khr_spir"]);
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = row(0x12B9, StringPointers, "SPIR-V instruction sets",
            "The extended instruction sets that a SPIR-V module can import.")
            .core(3, 1).by(&["cl_khr_spirv_queries"]).alias("CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR");
        CL_DEVICE_SPIRV_EXTENSIONS = row(0x12BA, StringPointers, "SPIR-V extensions",
            "The extensions that a SPIR-V module can declare.")
            .core(3, 1).by(&["cl_khr_spirv_queries"]).alias("CL_DEVICE_SPIRV_EXTENSIONS_KHR");
        CL_DEVICE_SPIRV_CAPABILITIES = row(0x12BB, Enums(&SPIRV_CAPABILITY), "SPIR-V capabilities",
            "The capabilities that a SPIR-V module can declare.")
            .core(3, 1).by(&["cl_khr_spirv_queries"]).alias("CL_DEVICE_SPIRV_CAPABILITIES_KHR");
        CL_DEVICE_BUILT_IN_KERNELS = row(0x103F, List(';'), "Built-in kernels",
            "Kernels that come with the device and need no compiling.").core(1, 2);
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION = row(0x1062, NamedVersions, "Built-in kernel versions",
            "The same kernels, each with its version.")
            .core(3, 0).by(&["cl_khr_extended_versioning"]).alias("CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR");
        CL_DEVICE_PRINTF_BUFFER_SIZE = row(0x1049, Size, "printf buffer",
            "How much one kernel run can print.").core(1, 2).unit(BYTES);
    }
    Queues {
        CL_DEVICE_QUEUE_PROPERTIES = row(0x102A, Flags(&QUEUE), "Host queues",
            "What a command queue on the host can be asked to do.")
            .core(1, 0).alias("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES");
        CL_DEVICE_PROFILING_TIMER_RESOLUTION = row(0x1025, Size, "Profiling resolution",
            "The tick of the clock that times commands.").core(1, 0).unit(Nanoseconds);
        CL_DEVICE_PROFILING_TIMER_OFFSET_AMD = row(0x4036, Ulong, "Profiling offset (AMD)",
            "The time from the Unix epoch to the zero of that clock.")
            .by(AMD).unit(Nanoseconds).nature(Volatile);
        CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL = row(0x418B, QueueFamilies, "Queue families",
            "The device's engines: how many of each, and which commands they take.")
            .by(&["cl_intel_command_queue_families"]);
        CL_DEVICE_GPU_OVERLAP_NV = row(0x4004, Bool, "Copy while computing (NVIDIA)",
            "Whether a transfer can run beside a kernel.").by(NVIDIA);
        CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV = row(0x4007, Uint, "Copy engines (NVIDIA)",
            "How many transfers can run beside a kernel.").by(NVIDIA).in_some_revisions();
        CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD = row(0x404C, Uint, "Asynchronous queues (AMD)",
            "How many hardware queues can run at once.").by(AMD).in_some_revisions();
        CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD = row(0x404D, Uint, "Real-time queues (AMD)",
            "The most queues that can be given real-time priority.").by(AMD).in_some_revisions();
        CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD = row(0x404E, Uint, "Real-time compute units (AMD)",
            "The most compute units that those queues can reserve.").by(AMD).in_some_revisions();
        CL_DEVICE_JOB_SLOTS_ARM = row(0x41E0, Uint, "Job slots (Arm)",
            "One bit for each hardware slot that a queue can submit to.")
            .by(&["cl_arm_job_slot_selection"]).unit(Hex);
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES = row(0x1070, Flags(&DEVICE_ENQUEUE), "Device-side enqueue",
            "Whether kernels can launch kernels.").core(3, 0);
        CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG = row(0x40DB, Flags(&DEVICE_ENQUEUE), "Protected device-side enqueue (Imagination)",
            "The same, while work-group protection is on.")
            .by(&["cl_img_safety_mechanisms"]).in_some_revisions();
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES = row(0x104E, Flags(&QUEUE), "Device queues",
            "What a queue that kernels submit to can be asked to do.").core(2, 0);
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE = row(0x104F, Uint, "Device queue, preferred size",
            "The size at which such a queue works best.").core(2, 0).unit(BYTES);
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE = row(0x1050, Uint, "Largest device queue",
            "The largest such queue.").core(2, 0).unit(BYTES);
        CL_DEVICE_MAX_ON_DEVICE_QUEUES = row(0x1051, Uint, "Device queues per context",
            "The most such queues in one context.").core(2, 0);
        CL_DEVICE_MAX_ON_DEVICE_EVENTS = row(0x1052, Uint, "Events per device queue",
            "The most events that such a queue can have in use.").core(2, 0);
        CL_DEVICE_PIPE_SUPPORT = row(0x1071, Bool, "Pipes",
            "Whether kernels can pass packets to each other through pipes.").core(3, 0);
        CL_DEVICE_MAX_PIPE_ARGS = row(0x1055, Uint, "Pipes per kernel",
            "The most pipe arguments of one kernel.").core(2, 0);
        CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = row(0x1056, Uint, "Pipe reservations",
            "The most reservations that a work-item can hold on one pipe.").core(2, 0);
        CL_DEVICE_PIPE_MAX_PACKET_SIZE = row(0x1057, Uint, "Largest pipe packet",
            "The largest packet that a pipe carries.").core(2, 0).unit(BYTES);
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR = row(0x12A9, Flags(&COMMAND_BUFFER), "Command buffers",
            "What recorded command buffers can contain, and how they can be replayed.")
            .by(&["cl_khr_command_buffer"]);
        CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR = row(0x129A, Flags(&QUEUE), "Command buffer queues, allowed",
            "The queue properties that command buffers work with.")
            .by(&["cl_khr_command_buffer"]).in_some_revisions();
        CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR = row(0x12AA, Flags(&QUEUE), "Command buffer queues, required",
            "The queue properties that command buffers need.").by(&["cl_khr_command_buffer"]);
        CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR = row(0x12AB, Uint, "Command buffer peers",
            "How many devices it can synchronise with inside a command buffer.")
            .by(&["cl_khr_command_buffer_multi_device"]);
        CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR = row(0x12AC, Handles, "Command buffer peer handles",
            "Those devices' handles, valid in one process only.")
            .by(&["cl_khr_command_buffer_multi_device"]).nature(Volatile);
        CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR = row(0x12B0, Flags(&MUTABLE_DISPATCH), "Mutable dispatch",
            "What can be changed in a kernel launch after it is recorded.")
            .by(&["cl_khr_command_buffer_mutable_dispatch"]);
    }
    Partitioning {
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES = row(0x1043, Uint, "Sub-devices",
            "The most sub-devices that it can be split into.").core(1, 2);
        CL_DEVICE_PARTITION_PROPERTIES = row(0x1044, PointerSizedEnums(&PARTITION), "Ways to partition",
            "The schemes by which it can be split.").core(1, 2);
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN = row(0x1045, Flags(&AFFINITY), "Affinity domains",
            "The cache levels and NUMA nodes along which it can be split.").core(1, 2);
        CL_DEVICE_PARTITION_TYPE = row(0x1046, PointerSizedEnums(&PARTITION), "Partitioned by",
            "How this sub-device was made; empty for a whole device.").core(1, 2);
        CL_DEVICE_PARENT_DEVICE = row(0x1042, Handle, "Parent device",
            "The handle of the device that it was split from; zero for a whole device.")
            .core(1, 2).nature(Volatile);
        CL_DEVICE_REFERENCE_COUNT = row(0x1047, Uint, "Reference count",
            "How many references are held; always one for a whole device.").core(1, 2).nature(Volatile);
        CL_DEVICE_PARTITION_TYPES_EXT = row(0x4055, WideEnums(&PARTITION_EXT), "Ways to partition (fission)",
            "The schemes of the extension that came before OpenCL 1.2's partitioning.")
            .by(&["cl_ext_device_fission"]);
        CL_DEVICE_AFFINITY_DOMAINS_EXT = row(0x4056, WideEnums(&AFFINITY_EXT), "Affinity domains (fission)",
            "The domains along which that extension can split it.").by(&["cl_ext_device_fission"]);
        CL_DEVICE_PARTITION_STYLE_EXT = row(0x4058, WideEnums(&PARTITION_EXT), "Partitioned by (fission)",
            "How that extension made this sub-device.").by(&["cl_ext_device_fission"]).in_some_revisions();
        CL_DEVICE_PARENT_DEVICE_EXT = row(0x4054, Handle, "Parent device (fission)",
            "The handle of the device that that extension split it from.")
            .by(&["cl_ext_device_fission"]).nature(Volatile).in_some_revisions();
        CL_DEVICE_REFERENCE_COUNT_EXT = row(0x4057, Uint, "Reference count (fission)",
            "How many references are held, as that extension counts them.")
            .by(&["cl_ext_device_fission"]).nature(Volatile).in_some_revisions();
    }
    Interop {
        CL_DEVICE_PREFERRED_INTEROP_USER_SYNC = row(0x1048, Bool, "Program synchronises sharing",
            "Whether it is faster if the program, not the driver, orders access to shared objects.")
            .core(1, 2);
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = row(0x204F, Enums(&MEMORY_HANDLE), "Memory it imports",
            "The kinds of handle through which it takes memory from other APIs.")
            .by(&["cl_khr_external_memory"]);
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR = row(0x2052, Enums(&MEMORY_HANDLE), "Imports taken as linear images",
            "The kinds of handle whose images it takes to be laid out row by row.")
            .by(&["cl_khr_external_memory"]).in_some_revisions();
        CL_DEVICE_SEMAPHORE_TYPES_KHR = row(0x204C, Enums(&SEMAPHORE_TYPE), "Semaphore types",
            "The kinds of semaphore that it can create.").by(&["cl_khr_semaphore"]);
        CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = row(0x204D, Enums(&SEMAPHORE_HANDLE), "Semaphores it imports",
            "The kinds of handle through which it takes semaphores from other APIs.")
            .by(&["cl_khr_external_semaphore"]);
        CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = row(0x204E, Enums(&SEMAPHORE_HANDLE), "Semaphores it exports",
            "The kinds of handle through which it gives semaphores to other APIs.")
            .by(&["cl_khr_external_semaphore"]);
        CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL = row(0x4105, Uint, "Simultaneous sharing, sets",
            "How many combinations of graphics APIs one context can share with.")
            .by(&["cl_intel_simultaneous_sharing"]);
        CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL = row(0x4104, Enums(&INTEROP), "Simultaneous sharing",
            "Those combinations, each ended by a zero.").by(&["cl_intel_simultaneous_sharing"]);
        CL_DEVICE_NUM_P2P_DEVICES_AMD = row(0x4088, Uint, "Peer devices (AMD)",
            "How many other GPUs it can copy to directly.").by(&["cl_amd_copy_buffer_p2p"]);
        CL_DEVICE_P2P_DEVICES_AMD = row(0x4089, Handles, "Peer device handles (AMD)",
            "Those GPUs' handles, valid in one process only.")
            .by(&["cl_amd_copy_buffer_p2p"]).nature(Volatile);
    }
    Hardware {
        CL_DEVICE_BOARD_NAME_AMD = row(0x4038, Text, "Board name (AMD)",
            "The name that the card is sold under.").by(AMD);
        CL_DEVICE_PCIE_ID_AMD = row(0x4034, Uint, "PCI device id (AMD)",
            "The chip's id on the PCI bus.").by(AMD).unit(Hex).on_gpus().in_some_revisions();
        CL_DEVICE_GFXIP_MAJOR_AMD = row(0x404A, Uint, "Graphics IP, major (AMD)",
            "The generation of the shader core.").by(AMD).unit(Ordinal).on_gpus().in_some_revisions();
        CL_DEVICE_GFXIP_MINOR_AMD = row(0x404B, Uint, "Graphics IP, minor (AMD)",
            "The revision within that generation.").by(AMD).unit(Ordinal).on_gpus().in_some_revisions();
        CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD = row(0x4040, Uint, "SIMDs per compute unit (AMD)",
            "How many vector units one compute unit has.").by(AMD).on_gpus();
        CL_DEVICE_SIMD_WIDTH_AMD = row(0x4041, Uint, "SIMD width (AMD)",
            "How many lanes one vector unit has.").by(AMD).on_gpus();
        CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD = row(0x4042, Uint, "SIMD instruction width (AMD)",
            "How many operations a lane issues at once; above one on VLIW chips.").by(AMD).on_gpus();
        CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD = row(0x4044, Uint, "Memory channels (AMD)",
            "How many channels lead to global memory.").by(AMD).on_gpus();
        CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD = row(0x4045, Uint, "Banks per channel (AMD)",
            "How many banks each of those channels has.").by(AMD).on_gpus();
        CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD = row(0x4046, Uint, "Bank width (AMD)",
            "How much consecutive memory lies in one bank.").by(AMD).unit(BYTES).on_gpus();
        CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD = row(0x4047, Uint, "Local memory per compute unit (AMD)",
            "The local memory that all work-groups on one compute unit divide.")
            .by(AMD).unit(BYTES).on_gpus();
        CL_DEVICE_LOCAL_MEM_BANKS_AMD = row(0x4048, Uint, "Local memory banks (AMD)",
            "How many banks local memory has.").by(AMD).on_gpus();
        CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD = row(0x4049, Bool, "Thread trace (AMD)",
            "Whether profilers can trace single wavefronts.").by(AMD).on_gpus().in_some_revisions();
        CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = row(0x4000, Uint, "Compute capability, major (NVIDIA)",
            "The generation of the GPU, as CUDA numbers it.").by(NVIDIA).unit(Ordinal);
        CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = row(0x4001, Uint, "Compute capability, minor (NVIDIA)",
            "The revision within that generation.").by(NVIDIA).unit(Ordinal);
        CL_DEVICE_REGISTERS_PER_BLOCK_NV = row(0x4002, Uint, "Registers per work-group (NVIDIA)",
            "The 32-bit registers that one work-group can occupy.").by(NVIDIA);
        CL_DEVICE_ID_INTEL = row(0x4251, Uint, "Device id (Intel)",
            "The chip's id; on GPUs, its PCI device id.").by(INTEL).unit(Hex).on_gpus();
        CL_DEVICE_IP_VERSION_INTEL = row(0x4250, Version, "IP version (Intel)",
            "The generation and stepping of the GPU.").by(INTEL).on_gpus();
        CL_DEVICE_NUM_SLICES_INTEL = row(0x4252, Uint, "Slices (Intel)",
            "How many slices the GPU has.").by(INTEL).on_gpus();
        CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL = row(0x4253, Uint, "Sub-slices per slice (Intel)",
            "The most sub-slices in one slice.").by(INTEL).on_gpus();
        CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL = row(0x4254, Uint, "Execution units per sub-slice (Intel)",
            "The most execution units in one sub-slice.").by(INTEL).on_gpus();
        CL_DEVICE_NUM_THREADS_PER_EU_INTEL = row(0x4255, Uint, "Threads per execution unit (Intel)",
            "How many hardware threads one execution unit holds.").by(INTEL).on_gpus();
        CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM = row(0x40BF, Ulong, "Core ids (Arm)",
            "One bit for each shader core that is present.")
            .by(&["cl_arm_core_id"]).unit(Hex).in_some_revisions();
        CL_DEVICE_CORE_TEMPERATURE_ALTERA = row(0x40F3, Int, "Temperature (Altera)",
            "The FPGA's temperature when it was asked.")
            .by(&["cl_altera_device_temperature"]).unit(Celsius).nature(Volatile);
        CL_DEVICE_PCI_BUS_INFO_KHR = row(0x410F, PciBusInfo, "PCI address",
            "Where the device sits on the PCI bus.").by(&["cl_khr_pci_bus_info"]).nature(Location);
        CL_DEVICE_TOPOLOGY_AMD = row(0x4037, AmdTopology, "PCI address (AMD)",
            "Where the device sits on the PCI bus, without the domain.")
            .by(AMD).nature(Location).in_some_revisions();
        CL_DEVICE_PCI_DOMAIN_ID_NV = row(0x400A, Uint, "PCI domain (NVIDIA)",
            "The domain part of the GPU's PCI address.")
            .by(NVIDIA).unit(Hex).nature(Location).in_some_revisions();
        CL_DEVICE_PCI_BUS_ID_NV = row(0x4008, Uint, "PCI bus (NVIDIA)",
            "The bus part of the GPU's PCI address.")
            .by(NVIDIA).unit(Hex).nature(Location).in_some_revisions();
        CL_DEVICE_PCI_SLOT_ID_NV = row(0x4009, Uint, "PCI slot (NVIDIA)",
            "The slot part of the GPU's PCI address.")
            .by(NVIDIA).unit(Hex).nature(Location).in_some_revisions();
        CL_DEVICE_UUID = row(0x106A, Bytes(16), "Device UUID",
            "Identifies this very device across APIs and processes.")
            .core(3, 1).by(&["cl_khr_device_uuid"]).nature(Identifier).alias("CL_DEVICE_UUID_KHR");
        CL_DRIVER_UUID = row(0x106B, Bytes(16), "Driver UUID",
            "Tells whether another API's driver can share objects with this one.")
            .core(3, 1).by(&["cl_khr_device_uuid"]).nature(Identifier).alias("CL_DRIVER_UUID_KHR");
        CL_DEVICE_LUID_VALID = row(0x106C, Bool, "Has a LUID",
            "Whether the LUID and the node mask mean anything.")
            .core(3, 1).by(&["cl_khr_device_uuid"]).alias("CL_DEVICE_LUID_VALID_KHR");
        CL_DEVICE_LUID = row(0x106D, Bytes(8), "Device LUID",
            "Identifies the adapter to Windows until the next restart.")
            .core(3, 1).by(&["cl_khr_device_uuid"]).nature(Identifier).alias("CL_DEVICE_LUID_KHR");
        CL_DEVICE_NODE_MASK = row(0x106E, Uint, "Node mask",
            "Which node of a linked Direct3D adapter it is.")
            .core(3, 1).by(&["cl_khr_device_uuid"]).unit(Hex).nature(Location).alias("CL_DEVICE_NODE_MASK_KHR");
        CL_DEVICE_PLATFORM = row(0x1031, Handle, "Platform handle",
            "The handle of its platform, valid in one process only.").core(1, 0).nature(Volatile);
    }
    Extensions {
        CL_DEVICE_EXTENSIONS = row(0x1030, List(' '), "Extensions",
            "The extensions that the device has.").core(1, 0);
        CL_DEVICE_EXTENSIONS_WITH_VERSION = row(0x1060, NamedVersions, "Extension versions",
            "The same extensions, each with its version.")
            .core(3, 0).by(&["cl_khr_extended_versioning"]).alias("CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR");
    }
    Platform {
        CL_PLATFORM_NAME = row(0x0902, Text, "Platform name",
            "What the driver calls itself.").core(1, 0);
        CL_PLATFORM_VENDOR = row(0x0903, Text, "Platform vendor",
            "Who makes the driver.").core(1, 0);
        CL_PLATFORM_VERSION = row(0x0901, Text, "Platform version",
            "The OpenCL version that the driver implements, then the vendor's own words.").core(1, 0);
        CL_PLATFORM_NUMERIC_VERSION = row(0x0906, Version, "Platform version, numeric",
            "The same version as major, minor and patch numbers.")
            .core(3, 0).by(&["cl_khr_extended_versioning"]).alias("CL_PLATFORM_NUMERIC_VERSION_KHR");
        CL_PLATFORM_PROFILE = row(0x0900, Text, "Platform profile",
            "The full profile, or the embedded one with its lower minimums.").core(1, 0);
        CL_PLATFORM_ICD_SUFFIX_KHR = row(0x0920, Text, "Function suffix",
            "The suffix by which the loader routes extension functions to this driver.").by(&["cl_khr_icd"]);
        CL_PLATFORM_UNLOADABLE_KHR = row(0x0921, Bool, "Unloadable",
            "Whether the loader may unload the driver's library.").by(&["cl_khr_icd_unloadable"]);
        CL_PLATFORM_HOST_TIMER_RESOLUTION = row(0x0905, Ulong, "Host timer resolution",
            "The tick of the host clock; zero where it cannot be matched with a device's.")
            .core(2, 1).unit(Nanoseconds);
        CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR = row(0x0908, Flags(&PLATFORM_COMMAND_BUFFER), "Command buffers across devices",
            "How one command buffer can span or move between devices.")
            .by(&["cl_khr_command_buffer_multi_device"]);
        CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR = row(0x0909, FlagsList(&SVM_TYPE), "Platform SVM types",
            "The types of unified SVM, each with what every device of it can do.")
            .by(&["cl_khr_unified_svm"]);
        CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = row(0x2044, Enums(&MEMORY_HANDLE), "Memory all devices import",
            "The kinds of memory handle that every device takes from other APIs.")
            .by(&["cl_khr_external_memory"]);
        CL_PLATFORM_SEMAPHORE_TYPES_KHR = row(0x2036, Enums(&SEMAPHORE_TYPE), "Semaphore types of all devices",
            "The kinds of semaphore that every device can create.").by(&["cl_khr_semaphore"]);
        CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = row(0x2037, Enums(&SEMAPHORE_HANDLE), "Semaphores all devices import",
            "The kinds of semaphore handle that every device takes from other APIs.")
            .by(&["cl_khr_external_semaphore"]);
        CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = row(0x2038, Enums(&SEMAPHORE_HANDLE), "Semaphores all devices export",
            "The kinds of semaphore handle that every device gives to other APIs.")
            .by(&["cl_khr_external_semaphore"]);
        CL_PLATFORM_MAX_KEYS_AMD = row(0x403C, Size, "Metadata keys (AMD)",
            "The most keys under which data can be attached to OpenCL objects.")
            .by(&["cl_amd_object_metadata"]);
        CL_PLATFORM_EXTENSIONS = row(0x0904, List(' '), "Platform extensions",
            "The extensions that all of its devices have.").core(1, 0);
        CL_PLATFORM_EXTENSIONS_WITH_VERSION = row(0x0907, NamedVersions, "Platform extension versions",
            "The same extensions, each with its version.")
            .core(3, 0).by(&["cl_khr_extended_versioning"]).alias("CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR");
    }
}
