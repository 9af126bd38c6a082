//! The language of requirements, for the manual pages of the commands that take it.

pub const INTRODUCTION: &str = "A requirement is one of the tests below, or several joined with and, or, not and \
    brackets. A file of requirements holds one on each line. A comment starts with #, and after a requirement it is \
    shown as the reason. Lines that start with name:, source:, date: or note: describe the file.";

/// An example of each kind of test, and when it holds.
pub const TESTS: &[(&str, &str)] = &[
    ("cl_khr_fp64", "The device or its platform lists the extension. * stands for any text."),
    ("cl_khr_command_buffer >= 0.9.5", "It lists that version of the extension, or a later one."),
    ("__opencl_c_pipes", "It has the OpenCL C feature."),
    ("gpu", "It is of that type. The others are cpu and accelerator."),
    ("CL_DEVICE_IMAGE_SUPPORT", "The property is true, not zero or not empty."),
    ("CL_DEVICE_SINGLE_FP_CONFIG has CL_FP_FMA", "The flag is set."),
    ("CL_DEVICE_NAME has \"RX 5\"", "The text contains that, in any case. == takes the whole text."),
    (
        "CL_DEVICE_GLOBAL_MEM_SIZE >= 4GiB",
        "The comparison holds: <, <=, ==, !=, >= or >. Sizes take B, KiB, MiB, GiB and TiB, or kB, MB, GB and TB; \
         clocks MHz and GHz; times ns, us and ms.",
    ),
    ("CL_DEVICE_MAX_WORK_ITEM_SIZES[2] >= 64", "It holds for that element or, with no index, for all."),
    (
        "opencl >= 1.2",
        "The version is at least that. The other short names are name, vendor, type, platform, driver, memory, \
         compute_units, opencl_c and architecture.",
    ),
    ("builds has blur.cl", "That file of --kernel builds and fits the device. Alone, builds means every file."),
    ("self_test.local-reduction", "That self-test of --deep passed. With *, at least one passed and none failed."),
    (
        "fp32_gflops >= 2 TFLOPS",
        "The figure of --speed is within the bound. The others are fp64_gflops, memory_gb_per_s, to_device_gb_per_s, \
         from_device_gb_per_s and launch_latency_us.",
    ),
];

pub const VERDICTS: &str = "A device meets the requirements when it works and all of them hold. It fails when it does \
    not work or one does not hold. Otherwise the report does not say, and the verdict is unknown.";
