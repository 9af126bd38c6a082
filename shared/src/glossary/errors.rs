//! What each error code means, and what usually lies behind it.

pub struct ErrorText {
    pub code: i32,
    pub meaning: &'static str,
    pub usual_cause: Option<&'static str>,
}

const fn row(code: i32, meaning: &'static str) -> ErrorText {
    ErrorText { code, meaning, usual_cause: None }
}

impl ErrorText {
    const fn usually(self, cause: &'static str) -> Self {
        Self { usual_cause: Some(cause), ..self }
    }
}

pub fn error_text(code: i32) -> Option<&'static ErrorText> {
    ERRORS.iter().find(|error| error.code == code)
}

/// The extension that adds the code. `None` for a core one.
pub fn extension_of(code: i32) -> Option<&'static str> {
    Some(match code {
        -1000 => "cl_khr_gl_sharing",
        -1001 => "cl_khr_icd",
        -1005..=-1002 => "cl_khr_d3d10_sharing",
        -1009..=-1006 => "cl_khr_d3d11_sharing",
        -1013..=-1010 => "cl_khr_dx9_media_sharing",
        -1059..=-1057 => "cl_ext_device_fission",
        -1093..=-1092 => "cl_khr_egl_image",
        -1097..=-1094 => "cl_intel_accelerator",
        -1101..=-1098 => "cl_intel_va_api_media_sharing",
        -1108 => "cl_arm_controlled_kernel_termination",
        -1121 => "cl_khr_terminate_context",
        -1126 => "cl_img_cancel_command",
        -1130..=-1127 => "cl_img_safety_mechanisms",
        -1140..=-1138 => "cl_khr_command_buffer",
        -1141 => "cl_khr_command_buffer_mutable_dispatch",
        -1142 => "cl_khr_semaphore",
        _ => return None,
    })
}

pub static ERRORS: &[ErrorText] = &[
    row(0, "The call succeeded."),
    row(-1, "The platform has no device of the type that was asked for.").usually(
        "The driver is installed but does not support this GPU, or may not open it. Or the program asked only \
        the first platform.",
    ),
    row(-2, "The device is listed, but cannot be used now.")
        .usually("Another program holds it exclusively, or its kernel driver has failed."),
    row(-3, "The device has no compiler, so it takes only binaries.")
        .usually("It is an FPGA, or the driver's compiler is not installed."),
    row(-4, "Memory for a buffer or an image could not be allocated.")
        .usually("The device's memory is full. Drivers often allocate at first use, so a launch or a copy reports it."),
    row(-5, "The driver ran out of something on the device.").usually(
        "A kernel needs too many registers or too much local memory for its work-group size. On NVIDIA it \
        often means that an earlier kernel went out of bounds.",
    ),
    row(-6, "The driver ran out of something on the host.")
        .usually("Memory is short, or a ulimit is low. Some drivers also give it when they cannot open the GPU."),
    row(-7, "The event has no times.")
        .usually("The queue was created without profiling, or the command has not finished."),
    row(-8, "A copy's source and destination overlap.")
        .usually("The program copies within one buffer, or between sub-buffers of one."),
    row(-9, "The two images of a copy have different formats.")
        .usually("The program expects the copy to convert the pixels, which it does not."),
    row(-10, "The device lacks that image format.")
        .usually("The format exists only for another type of image or access mode, or not at all."),
    row(-11, "The program did not build.").usually(
        "The build log says why: an error in the source, a missing extension such as cl_khr_fp64, or a driver \
        without its headers or libraries.",
    ),
    row(-12, "The region could not be mapped into the host's memory.")
        .usually("The host has no memory or address space left for it."),
    row(-13, "A sub-buffer does not start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN.")
        .usually("That property counts bits, not bytes."),
    row(-14, "A command that this one waits for has failed.").usually("An earlier kernel crashed or could not start."),
    row(-15, "The source did not compile.").usually("The build log says why."),
    row(-16, "The device has no linker.")
        .usually("An embedded device takes only finished binaries. CL_DEVICE_LINKER_AVAILABLE says so."),
    row(-17, "The compiled programs did not link.")
        .usually("A function is missing or defined twice. The build log says which."),
    row(-18, "The device could not be divided in that way.")
        .usually("The device knows that kind of partition, but cannot be divided any further."),
    row(-19, "The program holds no information about its kernels' arguments.")
        .usually("It was built without -cl-kernel-arg-info, or from a binary."),
    row(-30, "An argument has a value that the call does not take.").usually(
        "A query that the driver does not know, a buffer too small for the answer, or a range outside a \
        memory object. Programs often try a query and handle this.",
    ),
    row(-31, "That is no type of device.").usually("The program passed zero, or another constant, for the type."),
    row(-32, "That is no platform.").usually("The program passed NULL, which only some loaders take."),
    row(-33, "That is no device, or not one of this context.")
        .usually("The program mixes devices of different platforms or contexts."),
    row(-34, "That is no context, or the objects belong to different contexts.")
        .usually("An earlier call failed, and its result was used all the same."),
    row(-35, "The device lacks a property that was asked of the queue.").usually("It has no out-of-order execution."),
    row(-36, "That is no queue.")
        .usually("It was released. On NVIDIA it often means that an earlier kernel went out of bounds."),
    row(-37, "The host pointer does not fit the flags.")
        .usually("A pointer was given without CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, or the reverse."),
    row(-38, "That is no buffer or image.").usually("Its creation failed, or it was released."),
    row(-39, "The image format is not valid.")
        .usually("The channel order does not go with the channel type, or the format is NULL."),
    row(-40, "The image is larger than the device allows.")
        .usually("A side is above a limit such as CL_DEVICE_IMAGE2D_MAX_WIDTH."),
    row(-41, "That is no sampler.").usually("Its creation failed, or it was released."),
    row(-42, "The binary is not one for this device.")
        .usually("It was cached by another driver, or another version of it."),
    row(-43, "The build options are not valid.").usually(
        "One vendor's option was given to another's compiler, or -cl-std names a version that the device \
        lacks.",
    ),
    row(-44, "That is no program.").usually("Its creation failed, or it was released."),
    row(-45, "The program has not been built for this device.").usually("The build failed, and the program went on."),
    row(-46, "The program has no kernel of that name.")
        .usually("The name is mistyped, or an #if left the kernel out on this device."),
    row(-47, "The kernel's arguments differ between the program's devices.")
        .usually("An #if gives the kernel different arguments on each."),
    row(-48, "That is no kernel.").usually("Its creation failed, and the program went on."),
    row(-49, "The kernel has no argument with that index.")
        .usually("The host's code and the kernel's source are of different versions. Indices start at 0."),
    row(-50, "The argument's value does not fit its type.")
        .usually("A value was given for local memory, or none for a scalar."),
    row(-51, "The argument's size does not fit its type.")
        .usually("The host passed a size_t or a double for an int or a float."),
    row(-52, "An argument of the kernel was never set.")
        .usually("An earlier clSetKernelArg failed, and the program went on."),
    row(-53, "The number of dimensions is not one that the device has.")
        .usually("The program passed 0, or more than CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS."),
    row(-54, "The work-group size is not allowed.").usually(
        "It is above the device's limit or the kernel's own, does not divide the global size, or differs from \
        the size that the kernel requires.",
    ),
    row(-55, "One side of the work-group is above CL_DEVICE_MAX_WORK_ITEM_SIZES.")
        .usually("Many devices allow less in the second and third dimensions."),
    row(-56, "The global offset is not allowed.")
        .usually("Offset plus size is too large for the device's addresses. OpenCL 1.0 takes no offset at all."),
    row(-57, "The list of events to wait for is not valid.")
        .usually("Its count and its pointer disagree, or an event was released."),
    row(-58, "That is no event.").usually("The call that should have made it failed, or it was released."),
    row(-59, "The call is not allowed here.")
        .usually("The device lacks an optional feature such as images or SVM, or the object is in the wrong state."),
    row(-60, "That is no OpenGL object that can be shared.")
        .usually("The object has no storage yet, or the texture is incomplete."),
    row(-61, "The buffer's size is zero, or above CL_DEVICE_MAX_MEM_ALLOC_SIZE.")
        .usually("That limit is often a quarter of the device's memory."),
    row(-62, "The mipmap level is not valid.")
        .usually("The texture lacks that level, or the driver shares only level 0."),
    row(-63, "The global size is not allowed.")
        .usually("It is too large for the device's addresses or, before OpenCL 2.1, zero."),
    row(-64, "A property in the list is unknown, repeated or has a wrong value.")
        .usually("The property belongs to an extension that this driver lacks, or the list does not end with 0."),
    row(-65, "The image's description is not valid.")
        .usually("Members that the image's type does not use were not set to zero, or a pitch is wrong."),
    row(-66, "The options for compiling are not valid.")
        .usually("One vendor's option was given to another's compiler."),
    row(-67, "The options for linking are not valid.").usually("An option for the compiler was given to the linker."),
    row(-68, "The partition asks for too many sub-devices or compute units.")
        .usually("It is above CL_DEVICE_PARTITION_MAX_SUB_DEVICES or CL_DEVICE_MAX_COMPUTE_UNITS."),
    row(-69, "The pipe's packet size or number of packets is not allowed.")
        .usually("One of them is zero, or the size is above CL_DEVICE_PIPE_MAX_PACKET_SIZE."),
    row(-70, "That is no queue on the device.").usually("A queue of the host was given for a queue_t argument."),
    row(-71, "The SPIR-V module has no specialisation constant with that id.")
        .usually("The host's code and the module are of different versions."),
    row(-72, "An argument is larger than the SPIR-V module allows.")
        .usually("The buffer is larger than the argument's MaxByteOffset decoration promises."),
    row(-1000, "The OpenGL context cannot be shared.")
        .usually("It is not current, or it runs on another GPU than the OpenCL device."),
    row(-1001, "The loader found no driver.")
        .usually("None is installed or registered, or none loads. `clreport doctor` says which."),
    row(-1002, "That Direct3D 10 device cannot be shared.")
        .usually("It belongs to another GPU than the OpenCL device."),
    row(-1003, "That Direct3D 10 resource cannot be shared.")
        .usually("It was not made on the device that the context shares with, or is of a kind that is not shared."),
    row(-1004, "The Direct3D 10 resource has been acquired already.")
        .usually("The program did not release it after its last use."),
    row(-1005, "The Direct3D 10 resource was used without being acquired.")
        .usually("The program did not acquire it first, or has released it already."),
    row(-1006, "That Direct3D 11 device cannot be shared.")
        .usually("It belongs to another GPU than the OpenCL device."),
    row(-1007, "That Direct3D 11 resource cannot be shared.")
        .usually("It was not made on the device that the context shares with, or is of a kind that is not shared."),
    row(-1008, "The Direct3D 11 resource has been acquired already.")
        .usually("The program did not release it after its last use."),
    row(-1009, "The Direct3D 11 resource was used without being acquired.")
        .usually("The program did not acquire it first, or has released it already."),
    row(-1010, "That DirectX 9 adapter cannot be shared.").usually("It belongs to another GPU than the OpenCL device."),
    row(-1011, "That DirectX 9 surface cannot be shared.")
        .usually("It was not made on the device that the context shares with, or is of a kind that is not shared."),
    row(-1012, "The DirectX 9 surface has been acquired already.")
        .usually("The program did not release it after its last use."),
    row(-1013, "The DirectX 9 surface was used without being acquired.")
        .usually("The program did not acquire it first, or has released it already."),
    row(-1057, "The device could not be divided in that way.")
        .usually("The device knows that kind of partition, but cannot be divided any further."),
    row(-1058, "The partition asks for too many sub-devices or compute units.")
        .usually("The counts add up to more compute units than the device has."),
    row(-1059, "The partition names a compute unit that cannot be used.")
        .usually("The number is not below CL_DEVICE_MAX_COMPUTE_UNITS."),
    row(-1092, "The EGL object was used without being acquired.")
        .usually("The program did not acquire it first, or has released it already."),
    row(-1093, "That is no EGL object that can be shared.")
        .usually("The EGL image's creation failed, or it was destroyed."),
    row(-1094, "That is no accelerator object.").usually("Its creation failed, or it was released."),
    row(-1095, "That is no type of accelerator.")
        .usually("The program passed another constant, or the kernel takes another type of accelerator."),
    row(-1096, "The accelerator's description is not valid.")
        .usually("A member holds a value that this type of accelerator does not take."),
    row(-1097, "The device lacks that type of accelerator.").usually("The extension that adds that type is missing."),
    row(-1098, "That VA-API display cannot be shared.").usually("It belongs to another GPU than the OpenCL device."),
    row(-1099, "That VA-API surface cannot be shared.")
        .usually("It was not made on the device that the context shares with, or is of a kind that is not shared."),
    row(-1100, "The VA-API surface has been acquired already.")
        .usually("The program did not release it after its last use."),
    row(-1101, "The VA-API surface was used without being acquired.")
        .usually("The program did not acquire it first, or has released it already."),
    row(-1108, "The kernel ended itself, and reported a failure.")
        .usually("The kernel called arm_terminate_kernel with the status for failure."),
    row(-1121, "The context has been terminated.")
        .usually("The program called clTerminateContextKHR, and went on using the context."),
    row(-1126, "The command was cancelled.").usually("The program called clCancelCommandsIMG on it."),
    row(-1127, "The command ended in a page fault.")
        .usually("This kernel, or one that ran beside it, went out of bounds."),
    row(-1128, "A safety check detected a fault in the command.")
        .usually("Work-group protection, which the context asked for, found an error."),
    row(-1129, "The command ended in a fault of no more particular kind."),
    row(-1130, "The command met a memory error that ECC could not correct.").usually("The device's memory is faulty."),
    row(-1138, "That is no command buffer.").usually("Its creation failed, or it was released."),
    row(-1139, "The list of sync points to wait for is not valid.")
        .usually("Its count and its pointer disagree, or a sync point is another command buffer's."),
    row(-1140, "The queue does not suit the command buffer.")
        .usually("The queue's properties are not those that the device or the recorded queue requires."),
    row(-1141, "That is no command that can be changed.")
        .usually("The handle is NULL, or is another command buffer's."),
    row(-1142, "That is no semaphore.").usually("Its creation failed, or it was released."),
];
