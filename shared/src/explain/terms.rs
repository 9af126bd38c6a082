//! The names that stand in reports beside the catalogue's: self-tests, figures, flags, functions and a driver's own error.

use super::{Explanation, Kind};
use crate::catalogue::names::{CHANNEL_ORDER, CHANNEL_TYPE, IMAGE_ACCESS, IMAGE_TYPE};
use crate::catalogue::{Key, Name, Names, SELF_TESTS, anchor_docs, self_test_checks};
use crate::report::{Call, CallKind, KernelProperties, KernelResources, Measure};

/// No header names it, so a dump holds its number.
pub(super) const NVIDIA_FAULT: i32 = -9999;

#[rustfmt::skip]
const KERNEL_PROPERTIES: [(&str, &str); 5] = [
    ("CL_KERNEL_WORK_GROUP_SIZE",
        "The largest work-group for this kernel. Its use of registers can make that less than the device's own limit."),
    ("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", "The work-group that the source demands with `reqd_work_group_size`."),
    ("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
        "Work-groups whose size is a multiple of this run best. It is only a hint."),
    ("CL_KERNEL_LOCAL_MEM_SIZE",
        "The bytes of local memory that a work-group takes, with the `local` arguments that have been set."),
    ("CL_KERNEL_PRIVATE_MEM_SIZE", "The least private memory that a work-item takes, in bytes."),
];

#[rustfmt::skip]
const FIGURES: [(&str, &str); 16] = [
    ("fp32_gflops", "From --speed: 10^9 multiplications and additions of floats a second."),
    ("fp64_gflops", "From --speed: 10^9 multiplications and additions of doubles a second."),
    ("memory_gb_per_s", "From --speed: how fast a kernel reads global memory, in 10^9 bytes a second."),
    ("to_device_gb_per_s", "From --speed: how fast the host copies to the device, in 10^9 bytes a second."),
    ("from_device_gb_per_s", "From --speed: how fast the host copies from the device, in 10^9 bytes a second."),
    ("launch_latency_us", "From --speed: the microseconds from queueing an empty kernel to its start."),
    ("vector_registers", "The registers that each work-item of a kernel takes. With more, fewer run at once."),
    ("scalar_registers", "The registers that a kernel takes for values which a whole wavefront shares."),
    ("virtual_registers", "The registers that a kernel's PTX declares. The driver maps them to fewer real ones."),
    ("spilled_vector_registers", "The vector registers whose values a kernel keeps elsewhere, for lack of room."),
    ("spilled_scalar_registers", "The scalar registers whose values a kernel keeps elsewhere, for lack of room."),
    ("local_bytes", "The local memory that a kernel declares for each work-group, without what arguments add."),
    ("scratch_bytes", "The private memory outside registers that each work-item of a kernel takes."),
    ("wavefront_size", "How many work-items of a kernel run in lockstep."),
    ("code_bytes", "The size of a kernel's machine code."),
    ("instructions", "The length of a kernel's PTX or SPIR-V."),
];

/// How a dump says that a call gave no answer, and the signals that follow `crash: `.
#[rustfmt::skip]
const ENDINGS: [(&str, &str); 9] = [
    ("crash", "The process died inside the call, of the signal or exception that follows."),
    ("exit", "The driver ended the process inside the call, with the status that follows."),
    ("timeout", "The call did not return within `--timeout`. The driver hung, or the device is slow or busy."),
    ("bad reply", "The call reported success, but its answer cannot be right, for the reason that follows."),
    ("SIGSEGV", "The process touched memory that is not its own. On a CPU device, a kernel can do that too."),
    ("SIGBUS", "The process touched memory that is misaligned, or that no file or device backs any longer."),
    ("SIGABRT", "The process ended itself, mostly after a failed assertion. What it printed last says which."),
    ("SIGILL", "The process ran an instruction that the processor lacks, or one that a compiler put in as a trap."),
    ("SIGFPE", "The process divided a whole number by zero, or raised another arithmetic fault."),
];

/// Calls ask for it, and no device has it.
const ALL_TYPES: Name = Name { value: 0xFFFF_FFFF, symbol: "CL_DEVICE_TYPE_ALL", label: "any type" };

const IMAGE_NAMES: [(&Names, &str); 4] = [
    (&IMAGE_TYPE, "an image's type"),
    (&IMAGE_ACCESS, "the access to an image"),
    (&CHANNEL_ORDER, "an image's channel order"),
    (&CHANNEL_TYPE, "an image's channel type"),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let rows = SELF_TESTS.iter().chain(&KERNEL_PROPERTIES).chain(&FIGURES).chain(&ENDINGS).map(|(name, _)| *name);
    rows.chain(values().map(|(name, _)| name.symbol)).chain(Call::function_names())
}

/// The member's name of a speed or a kernel's figure, for the words that a table shows in its place.
pub(super) fn name_of_label(label: &str) -> Option<&'static str> {
    let speeds = Measure::ALL.map(|measure| (measure.name(), measure.label()));
    let figures = KernelProperties::labels().into_iter().chain(KernelResources::labels());
    speeds.into_iter().chain(figures).find(|(_, known)| known.eq_ignore_ascii_case(label)).map(|(name, _)| name)
}

pub(super) fn explain(name: &str) -> Option<Explanation> {
    let found = |kind, summary: &str, details: &[&str], docs| {
        let details = details.iter().map(ToString::to_string).collect();
        Some(Explanation { name: name.into(), kind, summary: summary.into(), details, docs })
    };
    let row = |table: &[(&str, &'static str)]| table.iter().find(|(known, _)| *known == name).map(|(_, words)| *words);
    if let Some(checks) = self_test_checks(name) {
        let advice = "`clreport doctor --deep` runs it, and prints a reproducer if it fails.";
        return found(Kind::SelfTest, checks, &[advice], None);
    }
    if let Some(summary) = row(&KERNEL_PROPERTIES) {
        let source = "clGetKernelWorkGroupInfo gives it, for one kernel on one device.";
        return found(Kind::KernelProperty, summary, &[source], Some(anchor_docs(name)));
    }
    if let Some(summary) = row(&FIGURES) {
        return found(Kind::Figure, summary, &[], None);
    }
    if let Some(summary) = row(&ENDINGS) {
        return found(Kind::Ending, summary, &[], None);
    }
    if let Some(function) = Call::named(name) {
        return found(Kind::Function, purpose(function.kind()), &[], Some(anchor_docs(name)));
    }
    let uses: Vec<_> = values().filter(|(value, _)| value.symbol == name).collect();
    let (value, _) = uses.first()?;
    let owners: Vec<_> = uses.iter().map(|(_, owner)| *owner).collect();
    let summary = format!("“{}”, as a value of {}.", value.label, owners.join(" or "));
    found(Kind::Value, &summary, &[&format!("Its number is {:#X}.", value.value)], None)
}

/// Source: the tables of errors in many programs agree on it; NVIDIA does not document it.
pub(super) fn nvidia_fault() -> Explanation {
    Explanation {
        name: NVIDIA_FAULT.to_string(),
        kind: Kind::Error,
        summary: "NVIDIA's driver gives this undocumented number after a kernel has faulted.".into(),
        details: vec![
            "Usually: A kernel read or wrote outside a buffer. The call that reports it may be a later one.".into(),
        ],
        docs: None,
    }
}

/// Every flag and enumerated value, with what it is a value of.
fn values() -> impl Iterator<Item = (&'static Name, &'static str)> {
    let of_properties = Key::ALL.iter().filter_map(|key| Some((key.ty.names()?, key.name)));
    of_properties
        .chain(IMAGE_NAMES)
        .flat_map(|(names, owner)| names.0.iter().map(move |name| (name, owner)))
        .chain([(&ALL_TYPES, "the type that a program asks for")])
}

fn purpose(kind: CallKind) -> &'static str {
    match kind {
        CallKind::Listing => "It lists platforms or devices.",
        CallKind::Query => "It asks the driver about an object.",
        CallKind::NewContext => "It makes a context, which holds all else that a program makes for its devices.",
        CallKind::NewQueue => "It makes a queue of commands for a device.",
        CallKind::Allocation => "It takes memory for a device. A driver may put that off until the first use.",
        CallKind::MemoryView => "It makes an object for memory that exists already.",
        CallKind::NewProgram => "It makes a program, which is still to be built.",
        CallKind::Build => "It runs the driver's compiler or linker. The build log says why that failed.",
        CallKind::NewKernel => "It gets a kernel of a built program.",
        CallKind::Argument => "It sets what a kernel is given at its next launch.",
        CallKind::Launch => "It puts a kernel into a queue. A fault in the kernel shows only in a later call.",
        CallKind::Command => "It puts a command into a queue. Its error may be that of an earlier command.",
        CallKind::Wait => "It submits commands or waits for them, so its error is often that of an earlier kernel.",
        CallKind::Release => "It gives up a reference to an object.",
        CallKind::Other => "It is part of OpenCL's interface.",
    }
}
