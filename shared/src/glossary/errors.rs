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
    row(-8, "A copy's source and destination overlap."),
    row(-9, "The two images of a copy have different formats."),
    row(-10, "The device lacks that image format.")
        .usually("The format exists only for another type of image or access mode, or not at all."),
    row(-11, "The program did not build.").usually(
        "The build log says why: an error in the source, a missing extension such as cl_khr_fp64, or a driver \
        without its headers or libraries.",
    ),
    row(-12, "The region could not be mapped into the host's memory."),
    row(-13, "A sub-buffer does not start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN.")
        .usually("That property counts bits, not bytes."),
    row(-14, "A command that this one waits for has failed.").usually("An earlier kernel crashed or could not start."),
    row(-15, "The source did not compile.").usually("The build log says why."),
    row(-16, "The device has no linker."),
    row(-17, "The compiled programs did not link.")
        .usually("A function is missing or defined twice. The build log says which."),
    row(-18, "The device could not be divided in that way."),
    row(-19, "The program holds no information about its kernels' arguments.")
        .usually("It was built without -cl-kernel-arg-info, or from a binary."),
    row(-30, "An argument has a value that the call does not take.").usually(
        "A query that the driver does not know, a buffer too small for the answer, or a range outside a \
        memory object. Programs often try a query and handle this.",
    ),
    row(-31, "That is no type of device."),
    row(-32, "That is no platform.").usually("The program passed NULL, which only some loaders take."),
    row(-33, "That is no device, or not one of this context."),
    row(-34, "That is no context, or the objects belong to different contexts.")
        .usually("An earlier call failed, and its result was used all the same."),
    row(-35, "The device lacks a property that was asked of the queue.").usually("It has no out-of-order execution."),
    row(-36, "That is no queue.")
        .usually("It was released. On NVIDIA it often means that an earlier kernel went out of bounds."),
    row(-37, "The host pointer does not fit the flags.")
        .usually("A pointer was given without CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, or the reverse."),
    row(-38, "That is no buffer or image.").usually("Its creation failed, or it was released."),
    row(-39, "The image format is not valid."),
    row(-40, "The image is larger than the device allows."),
    row(-41, "That is no sampler."),
    row(-42, "The binary is not one for this device.")
        .usually("It was cached by another driver, or another version of it."),
    row(-43, "The build options are not valid.").usually(
        "One vendor's option was given to another's compiler, or -cl-std names a version that the device \
        lacks.",
    ),
    row(-44, "That is no program."),
    row(-45, "The program has not been built for this device.").usually("The build failed, and the program went on."),
    row(-46, "The program has no kernel of that name."),
    row(-47, "The kernel's arguments differ between the program's devices."),
    row(-48, "That is no kernel.").usually("Its creation failed, and the program went on."),
    row(-49, "The kernel has no argument with that index."),
    row(-50, "The argument's value does not fit its type.")
        .usually("A value was given for local memory, or none for a scalar."),
    row(-51, "The argument's size does not fit its type.")
        .usually("The host passed a size_t or a double for an int or a float."),
    row(-52, "An argument of the kernel was never set."),
    row(-53, "The number of dimensions is not one that the device has."),
    row(-54, "The work-group size is not allowed.").usually(
        "It is above the device's limit or the kernel's own, does not divide the global size, or differs from \
        the size that the kernel requires.",
    ),
    row(-55, "One side of the work-group is above CL_DEVICE_MAX_WORK_ITEM_SIZES.")
        .usually("Many devices allow less in the second and third dimensions."),
    row(-56, "The global offset is not allowed."),
    row(-57, "The list of events to wait for is not valid.")
        .usually("Its count and its pointer disagree, or an event was released."),
    row(-58, "That is no event."),
    row(-59, "The call is not allowed here.")
        .usually("The device lacks an optional feature such as images or SVM, or the object is in the wrong state."),
    row(-60, "That is no OpenGL object that can be shared."),
    row(-61, "The buffer's size is zero, or above CL_DEVICE_MAX_MEM_ALLOC_SIZE.")
        .usually("That limit is often a quarter of the device's memory."),
    row(-62, "The mipmap level is not valid."),
    row(-63, "The global size is not allowed.")
        .usually("It is too large for the device's addresses or, before OpenCL 2.1, zero."),
    row(-64, "A property in the list is unknown, repeated or has a wrong value."),
    row(-65, "The image's description is not valid."),
    row(-66, "The options for compiling are not valid."),
    row(-67, "The options for linking are not valid."),
    row(-68, "The partition asks for too many sub-devices or compute units."),
    row(-69, "The pipe's packet size or number of packets is not allowed."),
    row(-70, "That is no queue on the device."),
    row(-71, "The SPIR-V module has no specialisation constant with that id."),
    row(-72, "An argument is larger than the SPIR-V module allows."),
    row(-1000, "The OpenGL context cannot be shared.")
        .usually("It is not current, or it runs on another GPU than the OpenCL device."),
    row(-1001, "The loader found no driver.")
        .usually("None is installed or registered, or none loads. `clreport doctor` says which."),
    row(-1002, "That Direct3D 10 device cannot be shared."),
    row(-1003, "That Direct3D 10 resource cannot be shared."),
    row(-1004, "The Direct3D 10 resource has been acquired already."),
    row(-1005, "The Direct3D 10 resource was used without being acquired."),
    row(-1006, "That Direct3D 11 device cannot be shared."),
    row(-1007, "That Direct3D 11 resource cannot be shared."),
    row(-1008, "The Direct3D 11 resource has been acquired already."),
    row(-1009, "The Direct3D 11 resource was used without being acquired."),
    row(-1010, "That DirectX 9 adapter cannot be shared."),
    row(-1011, "That DirectX 9 surface cannot be shared."),
    row(-1012, "The DirectX 9 surface has been acquired already."),
    row(-1013, "The DirectX 9 surface was used without being acquired."),
    row(-1057, "The device could not be divided in that way."),
    row(-1058, "The partition asks for too many sub-devices or compute units."),
    row(-1059, "The partition names a compute unit that cannot be used."),
    row(-1092, "The EGL object was used without being acquired."),
    row(-1093, "That is no EGL object that can be shared."),
    row(-1094, "That is no accelerator object."),
    row(-1095, "That is no type of accelerator."),
    row(-1096, "The accelerator's description is not valid."),
    row(-1097, "The device lacks that type of accelerator."),
    row(-1098, "That VA-API display cannot be shared."),
    row(-1099, "That VA-API surface cannot be shared."),
    row(-1100, "The VA-API surface has been acquired already."),
    row(-1101, "The VA-API surface was used without being acquired."),
    row(-1108, "The kernel ended itself, and reported a failure."),
    row(-1121, "The context has been terminated."),
    row(-1126, "The command was cancelled."),
    row(-1127, "The command ended in a page fault."),
    row(-1128, "A safety check detected a fault in the command."),
    row(-1129, "The command ended in a fault of no more particular kind."),
    row(-1130, "The command met a memory error that ECC could not correct."),
    row(-1138, "That is no command buffer."),
    row(-1139, "The list of sync points to wait for is not valid."),
    row(-1140, "The queue does not suit the command buffer."),
    row(-1141, "That is no command that can be changed."),
    row(-1142, "That is no semaphore."),
];
