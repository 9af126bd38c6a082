//! The flags and enumerations that platform and device properties hold.

use super::{Name, Names, enumeration, flags};

flags! { DEVICE_TYPE:
    0 CL_DEVICE_TYPE_DEFAULT "default",
    1 CL_DEVICE_TYPE_CPU "CPU",
    2 CL_DEVICE_TYPE_GPU "GPU",
    3 CL_DEVICE_TYPE_ACCELERATOR "accelerator",
    4 CL_DEVICE_TYPE_CUSTOM "custom",
}

flags! { EXECUTION:
    0 CL_EXEC_KERNEL "OpenCL kernels",
    1 CL_EXEC_NATIVE_KERNEL "native kernels",
}

flags! { KERNEL_CLOCK:
    0 CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR "device",
    1 CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR "work-group",
    2 CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR "sub-group",
}

flags! { SCHEDULING_ARM:
    0 CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM "kernel batching",
    1 CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM "work-group batch size",
    2 CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM "work-group batch size modifier",
    3 CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM "deferred flush",
    4 CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM "register allocation",
    5 CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM "warp throttling",
    6 CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM "compute unit batch queue size",
    7 CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM "compute unit limit",
}

flags! { SCHEDULING_IMG:
    0 CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG "linear order",
    1 CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG "Morton order",
    2 CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG "2D Morton order",
    3 CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG "3D Morton order",
    8 CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG "arbitration by demand",
    9 CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG "round-robin arbitration",
    10 CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG "execute count",
}

flags! { TERMINATE:
    0 CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR "context",
}

flags! { TERMINATION_ARM:
    0 CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM "with success",
    1 CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM "with failure",
    2 CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM "reason can be queried",
}

enumeration! { CACHE_TYPE:
    0x0 CL_NONE "none",
    0x1 CL_READ_ONLY_CACHE "read-only",
    0x2 CL_READ_WRITE_CACHE "read and write",
}

enumeration! { LOCAL_MEMORY_TYPE:
    0x0 CL_NONE "none",
    0x1 CL_LOCAL "dedicated",
    0x2 CL_GLOBAL "in global memory",
}

flags! { ALLOCATION_IMG:
    0 CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG "relaxed requirements",
    1 CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG "GPU write-combined",
    2 CL_MEM_ALLOC_GPU_CACHED_IMG "GPU cached",
    3 CL_MEM_ALLOC_CPU_LOCAL_IMG "CPU local",
    4 CL_MEM_ALLOC_GPU_LOCAL_IMG "GPU local",
    5 CL_MEM_ALLOC_GPU_PRIVATE_IMG "GPU private",
}

flags! { SVM:
    0 CL_DEVICE_SVM_COARSE_GRAIN_BUFFER "coarse-grained buffers",
    1 CL_DEVICE_SVM_FINE_GRAIN_BUFFER "fine-grained buffers",
    2 CL_DEVICE_SVM_FINE_GRAIN_SYSTEM "fine-grained system",
    3 CL_DEVICE_SVM_ATOMICS "atomics",
}

flags! { SVM_ARM:
    0 CL_DEVICE_SVM_COARSE_GRAIN_BUFFER_ARM "coarse-grained buffers",
    1 CL_DEVICE_SVM_FINE_GRAIN_BUFFER_ARM "fine-grained buffers",
    2 CL_DEVICE_SVM_FINE_GRAIN_SYSTEM_ARM "fine-grained system",
    3 CL_DEVICE_SVM_ATOMICS_ARM "atomics",
}

flags! { SVM_TYPE:
    0 CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR "single address space",
    1 CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR "system-allocated",
    2 CL_SVM_CAPABILITY_DEVICE_OWNED_KHR "device-owned",
    3 CL_SVM_CAPABILITY_DEVICE_UNASSOCIATED_KHR "tied to no device",
    4 CL_SVM_CAPABILITY_CONTEXT_ACCESS_KHR "context access",
    5 CL_SVM_CAPABILITY_HOST_OWNED_KHR "host-owned",
    6 CL_SVM_CAPABILITY_HOST_READ_KHR "host read",
    7 CL_SVM_CAPABILITY_HOST_WRITE_KHR "host write",
    8 CL_SVM_CAPABILITY_HOST_MAP_KHR "host map",
    9 CL_SVM_CAPABILITY_DEVICE_READ_KHR "device read",
    10 CL_SVM_CAPABILITY_DEVICE_WRITE_KHR "device write",
    11 CL_SVM_CAPABILITY_DEVICE_ATOMIC_ACCESS_KHR "device atomics",
    12 CL_SVM_CAPABILITY_CONCURRENT_ACCESS_KHR "concurrent access",
    13 CL_SVM_CAPABILITY_CONCURRENT_ATOMIC_ACCESS_KHR "concurrent atomics",
    14 CL_SVM_CAPABILITY_INDIRECT_ACCESS_KHR "indirect access",
}

flags! { USM:
    0 CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL "access",
    1 CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL "atomics",
    2 CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL "concurrent access",
    3 CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL "concurrent atomics",
}

flags! { FLOAT:
    0 CL_FP_DENORM "denormals",
    1 CL_FP_INF_NAN "infinity and NaN",
    2 CL_FP_ROUND_TO_NEAREST "round to nearest",
    3 CL_FP_ROUND_TO_ZERO "round to zero",
    4 CL_FP_ROUND_TO_INF "round to infinity",
    5 CL_FP_FMA "fused multiply-add",
    6 CL_FP_SOFT_FLOAT "emulated in software",
    7 CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT "correctly rounded divide and sqrt",
}

flags! { DOT_PRODUCT_INPUT:
    0 CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED "packed 4×8-bit",
    1 CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT "4×8-bit",
}

// The members of a struct, in order.
flags! { DOT_PRODUCT_ACCELERATION:
    0 signed_accelerated "signed",
    1 unsigned_accelerated "unsigned",
    2 mixed_signedness_accelerated "mixed-signedness",
    3 accumulating_saturating_signed_accelerated "saturating signed",
    4 accumulating_saturating_unsigned_accelerated "saturating unsigned",
    5 accumulating_saturating_mixed_signedness_accelerated "saturating mixed-signedness",
}

flags! { FEATURES_INTEL:
    0 CL_DEVICE_FEATURE_FLAG_DP4A_INTEL "DP4A",
    1 CL_DEVICE_FEATURE_FLAG_DPAS_INTEL "DPAS",
}

flags! { ATOMICS:
    0 CL_DEVICE_ATOMIC_ORDER_RELAXED "relaxed",
    1 CL_DEVICE_ATOMIC_ORDER_ACQ_REL "acquire-release",
    2 CL_DEVICE_ATOMIC_ORDER_SEQ_CST "sequentially consistent",
    3 CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM "work-item scope",
    4 CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP "work-group scope",
    5 CL_DEVICE_ATOMIC_SCOPE_DEVICE "device scope",
    6 CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES "all-devices scope",
}

flags! { FLOAT_ATOMICS:
    0 CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT "global load and store",
    1 CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT "global add",
    2 CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT "global min and max",
    16 CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT "local load and store",
    17 CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT "local add",
    18 CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT "local min and max",
}

flags! { QUEUE:
    0 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE "out-of-order execution",
    1 CL_QUEUE_PROFILING_ENABLE "profiling",
    2 CL_QUEUE_ON_DEVICE "on device",
    3 CL_QUEUE_ON_DEVICE_DEFAULT "default on device",
    29 CL_QUEUE_NO_SYNC_OPERATIONS_INTEL "no synchronising operations",
    31 CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL "thread-local execution",
}

flags! { QUEUE_FAMILY:
    0 CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL "create single-queue events",
    1 CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL "create cross-queue events",
    2 CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL "wait for single-queue events",
    3 CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL "wait for cross-queue events",
    8 CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL "transfer buffers",
    9 CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL "transfer buffer rectangles",
    10 CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL "map buffers",
    11 CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL "fill buffers",
    12 CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL "transfer images",
    13 CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL "map images",
    14 CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL "fill images",
    15 CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL "copy buffers to images",
    16 CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL "copy images to buffers",
    24 CL_QUEUE_CAPABILITY_MARKER_INTEL "markers",
    25 CL_QUEUE_CAPABILITY_BARRIER_INTEL "barriers",
    26 CL_QUEUE_CAPABILITY_KERNEL_INTEL "kernels",
}

flags! { DEVICE_ENQUEUE:
    0 CL_DEVICE_QUEUE_SUPPORTED "supported",
    1 CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT "replaceable default queue",
}

// Bit 3 has left the specification, but drivers still set it.
flags! { COMMAND_BUFFER:
    0 CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR "kernel printf",
    1 CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR "device-side enqueue",
    2 CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR "simultaneous use",
    3 CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR "out-of-order execution",
    4 CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR "several queues",
}

flags! { PLATFORM_COMMAND_BUFFER:
    0 CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR "universal sync",
    1 CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR "queue remapping",
    2 CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR "automatic remapping",
}

flags! { MUTABLE_DISPATCH:
    0 CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR "global offset",
    1 CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR "global size",
    2 CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR "local size",
    3 CL_MUTABLE_DISPATCH_ARGUMENTS_KHR "arguments",
    4 CL_MUTABLE_DISPATCH_EXEC_INFO_KHR "execution info",
}

enumeration! { PARTITION:
    0x0 CL_NONE "none",
    0x1086 CL_DEVICE_PARTITION_EQUALLY "equally",
    0x1087 CL_DEVICE_PARTITION_BY_COUNTS "by counts",
    0x1088 CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN "by affinity domain",
    0x4052 CL_DEVICE_PARTITION_BY_NAMES_INTEL "by names",
}

flags! { AFFINITY:
    0 CL_DEVICE_AFFINITY_DOMAIN_NUMA "NUMA",
    1 CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE "L4 cache",
    2 CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE "L3 cache",
    3 CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE "L2 cache",
    4 CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE "L1 cache",
    5 CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE "next partitionable",
}

enumeration! { PARTITION_EXT:
    0x0 CL_NONE "none",
    0x4050 CL_DEVICE_PARTITION_EQUALLY_EXT "equally",
    0x4051 CL_DEVICE_PARTITION_BY_COUNTS_EXT "by counts",
    0x4052 CL_DEVICE_PARTITION_BY_NAMES_EXT "by names",
    0x4053 CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT "by affinity domain",
}

enumeration! { AFFINITY_EXT:
    0x0 CL_NONE "none",
    0x1 CL_AFFINITY_DOMAIN_L1_CACHE_EXT "L1 cache",
    0x2 CL_AFFINITY_DOMAIN_L2_CACHE_EXT "L2 cache",
    0x3 CL_AFFINITY_DOMAIN_L3_CACHE_EXT "L3 cache",
    0x4 CL_AFFINITY_DOMAIN_L4_CACHE_EXT "L4 cache",
    0x10 CL_AFFINITY_DOMAIN_NUMA_EXT "NUMA",
    0x100 CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT "next fissionable",
}

// The Direct3D handles have left the specification, but drivers still list them.
enumeration! { MEMORY_HANDLE:
    0x2060 CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR "opaque file descriptor",
    0x2061 CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR "opaque Win32",
    0x2062 CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR "opaque Win32 KMT",
    0x2063 CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR "Direct3D 11 texture",
    0x2064 CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR "Direct3D 11 texture KMT",
    0x2065 CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR "Direct3D 12 heap",
    0x2066 CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR "Direct3D 12 resource",
    0x2067 CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR "dma-buf",
    0x2069 CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR "opaque Win32 name",
    0x2070 CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR "Android hardware buffer",
}

enumeration! { SEMAPHORE_TYPE:
    1 CL_SEMAPHORE_TYPE_BINARY_KHR "binary",
}

enumeration! { SEMAPHORE_HANDLE:
    0x2055 CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR "opaque file descriptor",
    0x2056 CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR "opaque Win32",
    0x2057 CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR "opaque Win32 KMT",
    0x2058 CL_SEMAPHORE_HANDLE_SYNC_FD_KHR "sync file descriptor",
    0x2059 CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR "Direct3D 12 fence",
    0x2068 CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR "opaque Win32 name",
}

// A zero ends each combination.
enumeration! { INTEROP:
    0x0 CL_NONE "(end)",
    0x2008 CL_GL_CONTEXT_KHR "OpenGL",
    0x2009 CL_EGL_DISPLAY_KHR "EGL",
    0x200A CL_GLX_DISPLAY_KHR "GLX",
    0x200B CL_WGL_HDC_KHR "WGL",
    0x200C CL_CGL_SHAREGROUP_KHR "CGL",
    0x2025 CL_CONTEXT_ADAPTER_D3D9_KHR "Direct3D 9",
    0x2026 CL_CONTEXT_ADAPTER_D3D9EX_KHR "Direct3D 9Ex",
    0x2027 CL_CONTEXT_ADAPTER_DXVA_KHR "DXVA",
    0x4014 CL_CONTEXT_D3D10_DEVICE_KHR "Direct3D 10",
    0x401D CL_CONTEXT_D3D11_DEVICE_KHR "Direct3D 11",
    0x4026 CL_CONTEXT_D3D9_DEVICE_INTEL "Direct3D 9 (Intel)",
    0x4072 CL_CONTEXT_D3D9EX_DEVICE_INTEL "Direct3D 9Ex (Intel)",
    0x4073 CL_CONTEXT_DXVA_DEVICE_INTEL "DXVA (Intel)",
    0x4097 CL_CONTEXT_VA_API_DISPLAY_INTEL "VA-API",
}
