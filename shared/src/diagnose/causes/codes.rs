//! What an error says by itself, when a post gives none of the call's numbers.

use super::bytes;
use super::remarks::{
    NEW_DRIVER, NEWER_RELEASE, ONE_GPU_FOR_BOTH, SHARING, SHORTER_KERNELS, SMALLER_JOB, WATCHDOG, of_failed_build,
};
use crate::catalogue::ErrorCode;
use crate::diagnose::advice::obstacles::GO_BACK;
use crate::diagnose::case::Case;
use crate::report::{Call, CallKind, FailedCall, GpuKind, Remark, System};

/// NVIDIA's driver returns these, which no specification names.
const NVIDIA_FAULT: ErrorCode = ErrorCode(-9999);
const CUDA_UNKNOWN_ERROR: ErrorCode = ErrorCode(999);

const OF_FAILED_BUILD: [ErrorCode; 4] = [
    ErrorCode::CL_INVALID_BUILD_OPTIONS,
    ErrorCode::CL_INVALID_KERNEL,
    ErrorCode::CL_INVALID_PROGRAM,
    ErrorCode::CL_INVALID_PROGRAM_EXECUTABLE,
];

pub struct Reading {
    /// Whole sentences.
    pub meaning: String,
    /// What is worth trying before anything is recorded.
    pub first_step: Option<&'static str>,
}

fn means(meaning: &str) -> Reading {
    Reading { meaning: meaning.into(), first_step: None }
}

impl Reading {
    fn then(self, step: &'static str) -> Self {
        Self { first_step: Some(step), ..self }
    }
}

pub fn read(case: &Case, failed: &FailedCall) -> Reading {
    let is_starting = matches!(failed.call.kind(), CallKind::Listing | CallKind::NewContext | CallKind::NewQueue);
    let Some(error) = failed.error.code() else { return means("That alone does not say why.") };
    if OF_FAILED_BUILD.contains(&error)
        && let Some(cause) = of_failed_build(case)
    {
        return means(&cause.evidence).then(cause.fix);
    }
    match error {
        _ if case.post_says(Remark::AfterDriverUpdate) => beside_definition(error, NEW_DRIVER).then(GO_BACK),
        _ if case.post_says(Remark::OlderReleaseWorks) => beside_definition(error, NEWER_RELEASE),
        _ if case.post_says(Remark::AnotherVersionWorks) => {
            means("As another version works, the question is what changed between the two.")
                .then("Keep to the version that works for now.")
        }
        // Source: openmm/openmm#1886.
        _ if case.post_says(Remark::InForkedChild) && (is_starting || error == ErrorCode::CL_INVALID_CONTEXT) => {
            means("OpenCL mostly does not work in a process that was forked after its parent had used it.")
                .then("Use OpenCL only after the fork, or start the child afresh, as Python's `spawn` does.")
        }
        ErrorCode::CL_INVALID_BUILD_OPTIONS => {
            means("This driver's compiler does not accept one of the build options.")
        }
        _ if case.post_says(Remark::LocalMemoryExceeded) => {
            means("The driver counts more local memory for the kernel than the device has.")
        }
        ErrorCode::CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR => means(SHARING).then(ONE_GPU_FOR_BOTH),
        _ if is_starting && case.post_says(Remark::SharesWithOpengl) => means(SHARING).then(ONE_GPU_FOR_BOTH),
        ErrorCode::CL_INVALID_WORK_GROUP_SIZE | ErrorCode::CL_INVALID_WORK_ITEM_SIZE => work_group(case, error),
        ErrorCode::CL_INVALID_BUFFER_SIZE => buffer(failed),
        // Sources: RavenCommunity/kawpowminer#38 and xmrig/xmrig-amd#99.
        ErrorCode::CL_MEM_OBJECT_ALLOCATION_FAILURE if matches!(case.system, None | Some(System::Windows)) => means(
            "That mostly means that one buffer is larger than the device allows, or that the job needs more memory than \
             is free: on the GPU or, under Windows, in the page file that backs it.",
        )
        .then("Try a smaller job. On Windows, also make the page file as large as all the GPUs' memory together."),
        ErrorCode::CL_MEM_OBJECT_ALLOCATION_FAILURE => {
            means("That mostly means that one buffer is larger than the device allows, or that the job needs more memory than \
                 the GPU has free.").then(SMALLER_JOB)
        }
        ErrorCode::CL_INVALID_IMAGE_SIZE => {
            means("An image is larger than this device allows.").then("Try a smaller one.")
        }
        ErrorCode::CL_OUT_OF_HOST_MEMORY | ErrorCode::CL_OUT_OF_RESOURCES | ErrorCode::CL_DEVICE_NOT_AVAILABLE
            if is_starting =>
        {
            means(
                "This early, it mostly means that the driver could not start the device, or that another program holds it.",
            )
        }
        ErrorCode::CL_OUT_OF_RESOURCES | ErrorCode::CL_INVALID_COMMAND_QUEUE
            if case.post_says(Remark::DisplayResets) =>
        {
            means(WATCHDOG).then(SHORTER_KERNELS)
        }
        ErrorCode::CL_OUT_OF_RESOURCES => means(
            "Drivers give that error for many reasons: too little memory, a work-group that is too large, or a kernel \
             that faulted or ran too long.",
        ),
        ErrorCode::CL_OUT_OF_HOST_MEMORY => {
            means("Drivers give that error when memory runs out, but also for faults of their own.")
        }
        ErrorCode::CL_INVALID_COMMAND_QUEUE if case.named_gpu() == Some(GpuKind::Nvidia) => {
            means("NVIDIA's driver mostly gives that error after an earlier kernel went out of bounds or ran too long.")
        }
        NVIDIA_FAULT if is_starting => means("That number is NVIDIA's own, for a fault inside its driver."),
        NVIDIA_FAULT => {
            means("NVIDIA's driver mostly gives that number when a kernel reads or writes outside its buffers.")
        }
        // Source: lightvector/KataGo#582.
        CUDA_UNKNOWN_ERROR => means("That number comes from NVIDIA's driver, when it cannot use the GPU.")
            .then("Reboot, in case the driver was updated or the machine has slept."),
        ErrorCode::CL_INVALID_KERNEL | ErrorCode::CL_INVALID_PROGRAM | ErrorCode::CL_INVALID_PROGRAM_EXECUTABLE => {
            means("That mostly follows from a kernel that was not built, or was not found in its source.")
        }
        ErrorCode::CL_INVALID_KERNEL_ARGS => {
            means("The driver finds an argument of the kernel unset, which can also follow from an earlier failure.")
        }
        ErrorCode::CL_INVALID_MEM_OBJECT => {
            means("The driver was given a buffer or an image that it does not know as a valid one.")
        }
        ErrorCode::CL_INVALID_CONTEXT | ErrorCode::CL_INVALID_DEVICE | ErrorCode::CL_INVALID_COMMAND_QUEUE => {
            means("That mostly follows from an earlier step that failed, or from mixing the objects of two drivers.")
        }
        ErrorCode::CL_INVALID_PLATFORM => means("The platform that was passed is not a valid one."),
        _ if error == ErrorCode::CL_INVALID_BINARY || failed.call == Call::clCreateProgramWithBinary => {
            means("The driver refuses a compiled kernel.")
                .then("If the program caches its kernels, move those aside, so that they are compiled afresh.")
        }
        // Source: actions/runner-images#13223.
        ErrorCode::CL_INVALID_VALUE
            if failed.call.function() == Call::clGetDeviceIDs && case.runs_on(System::Macos) =>
        {
            means("Apple's driver gives that error in a virtual machine on an Arm Mac, such as a hosted CI runner.")
                .then("There, use PoCL or skip what needs OpenCL.")
        }
        ErrorCode::CL_INVALID_VALUE if failed.call.function() == Call::clGetDeviceInfo => {
            means("The driver does not know a property that was asked for, mostly one of a later version of OpenCL.")
        }
        ErrorCode::CL_INVALID_VALUE | ErrorCode::CL_INVALID_OPERATION | ErrorCode::CL_DEVICE_NOT_AVAILABLE => {
            means("Drivers give that error for many reasons.")
        }
        _ => from_catalogue(error),
    }
}

/// Sources: clMathLibraries/clBLAS#25 and HandsOnOpenCL/Exercises-Solutions#66.
fn work_group(case: &Case, error: ErrorCode) -> Reading {
    const APPLE: &str = "Apple's CPU device allows work-groups in one dimension only, and often only of size 1.";
    let is_on_processor = case.post_says(Remark::OnProcessor) && case.post.gpus.is_empty();
    if is_on_processor && case.runs_on(System::Macos) {
        return means(APPLE).then("Use the GPU, or a work-group size of 1.");
    }
    let or_uneven =
        if error == ErrorCode::CL_INVALID_WORK_GROUP_SIZE { ", or does not divide the global size" } else { "" };
    let mut meaning = format!("The work-group size is more than this device allows for that kernel{or_uneven}.");
    if is_on_processor && case.system.is_none() {
        meaning += &format!(" If this is a Mac: {APPLE}");
    }
    means(&meaning).then("Try a smaller work-group size, or another device.")
}

fn buffer(failed: &FailedCall) -> Reading {
    let meaning = match failed.arguments.size {
        Some(size) => format!("A buffer of {} is more than this device allows in one piece.", bytes(size)),
        None => "A buffer is larger than this device allows in one piece, unless it is empty.".into(),
    };
    means(&format!("{meaning} That limit is often only a quarter of the GPU's memory."))
        .then("Try a smaller job, if it can be smaller. Otherwise that buffer has to be split, or needs a larger GPU.")
}

/// The post's own cause takes the place of the usual ones.
fn beside_definition(error: ErrorCode, cause: &str) -> Reading {
    match error.known() {
        Some(known) => means(&format!("{} {cause}", known.meaning)),
        None => means(cause),
    }
}

fn from_catalogue(error: ErrorCode) -> Reading {
    means(error.known().map_or("OpenCL does not define that number.", |known| known.meaning))
}
