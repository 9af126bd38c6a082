//! A driver that stays alive but answers badly, or prints.

use clreport_tests::{Call, Effect, FakeDriver, Machine, Stream, synthetic_gpu};
use shared::catalogue::{ErrorCode, Key};
use shared::report::{BinaryFormat, Failure, Probe, ProbeStep, Report, Subject, Value};

use crate::{assert_whole, collect, device, each_case, platform};

fn with_fault(call: Call, effect: Effect) -> Report {
    collect(&Machine::new().fake(FakeDriver::gpu("bad").fault(call, effect)), &[])
}

#[test]
fn a_reply_of_the_wrong_size_is_an_error_and_never_a_value() {
    let cases = [
        (Key::CL_DEVICE_VENDOR, Effect::Size(usize::MAX), "bad reply: 18446744073709551615 bytes, expected at most"),
        (Key::CL_DEVICE_VENDOR, Effect::Size(1 << 40), "bad reply: 1099511627776 bytes, expected at most"),
        (Key::CL_DEVICE_VENDOR, Effect::Overrun(5000), "bad reply: more than the 7 bytes"),
        (Key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Effect::Size(27), "bad reply: 27 bytes, expected a multiple of 8"),
        (Key::CL_DEVICE_GLOBAL_MEM_SIZE, Effect::Size(4), "bad reply: 4 bytes, expected 8"),
        (Key::CL_DEVICE_MAX_COMPUTE_UNITS, Effect::Size(0), "bad reply: 0 bytes, expected 4"),
        (Key::CL_DEVICE_MAX_COMPUTE_UNITS, Effect::FetchError(-5), "CL_OUT_OF_RESOURCES"),
        (Key::CL_DEVICE_MAX_COMPUTE_UNITS, Effect::Error(-9999), "error -9999"),
    ];
    each_case(&cases, |(key, effect, expected)| {
        let report = with_fault(Call::Query(*key), effect.clone());
        let (bad, served) = (device(&report, "bad"), synthetic_gpu("bad"));
        let [(failed, failure)] = bad.errors.iter().collect::<Vec<_>>()[..] else { panic!("{:?}", bad.errors) };
        assert!(failed == *key && failure.to_string().starts_with(expected), "{failed}: {failure}");
        assert_eq!(bad.properties.iter().count() + 1, served.platforms[0].devices[0].properties.iter().count());
        assert_eq!(report.incidents, []);
    });
}

#[test]
fn a_sloppy_reply_gives_what_a_program_would_read() {
    let text = |text: &str| Value::Text(text.into());
    let cases = [
        (Key::CL_DEVICE_VENDOR, Effect::ShortWrite(3), text("rep")),
        (Key::CL_DEVICE_VENDOR, Effect::Size(4096), text("replay")),
        (Key::CL_DEVICE_VENDOR, Effect::Reply(b"no end".into()), text("no end")),
        (Key::CL_DEVICE_VENDOR, Effect::Reply(b"ends\0\0\0junk".into()), text("ends")),
        (Key::CL_DEVICE_BUILT_IN_KERNELS, Effect::Reply(Vec::new()), Value::Names(Vec::new())),
        (Key::CL_DEVICE_SVM_CAPABILITIES, Effect::Reply(3_u32.to_ne_bytes().into()), Value::Number(3)),
    ];
    each_case(&cases, |(key, effect, expected)| {
        let report = with_fault(Call::Query(*key), effect.clone());
        assert_eq!(device(&report, "bad").properties.get(*key), Some(expected));
    });
}

#[test]
fn text_that_is_not_utf8_is_kept_as_far_as_it_can_be() {
    let report = with_fault(Call::Query(Key::CL_DEVICE_NAME), Effect::Reply(b"caf\xe9 \x1b[2J\0".into()));
    assert_eq!(device(&report, "bad").name(), Some("caf\u{FFFD} \x1b[2J"));
    assert_eq!(report.source.warnings, ["libbad.so gave text that is not UTF-8 for CL_DEVICE_NAME"]);
}

#[test]
fn an_absurd_count_of_image_formats_is_an_error() {
    let report = with_fault(Call::clGetSupportedImageFormats, Effect::Size(1 << 30));
    let formats = &device(&report, "bad").image_formats.as_ref().unwrap().0;
    assert!(matches!(formats[..], [ref only] if matches!(only.error, Some(Failure::BadReply(_)))), "{formats:?}");
}

#[test]
fn what_a_driver_prints_goes_into_the_dump_and_nowhere_else() {
    let driver = FakeDriver::gpu("loud")
        .fault(Call::Load, Effect::print(Stream::Stdout, "{\"Done\":0}\n"))
        .fault(Call::clGetDeviceInfo, Effect::print(Stream::Stderr, "each time\n"))
        .fault(Call::Exit, Effect::print(Stream::BufferedStdout, "no line end"));
    let report = collect(&Machine::new().fake(driver), &[]);
    assert_whole(&report, "loud");
    assert_eq!(report.output, ["{\"Done\":0}", "each time", "no line end"]);
}

#[test]
fn a_flood_is_capped_and_the_last_words_before_a_crash_survive_it() {
    let driver = FakeDriver::gpu("loud")
        .fault(Call::clBuildProgram, Effect::Print { stream: Stream::Stdout, bytes: vec![0xFF; 1000], times: 20_000 })
        .fault(Call::clBuildProgram, Effect::print(Stream::BufferedStdout, "\nout of registers"))
        .fault(Call::clBuildProgram, Effect::Crash);
    let report = collect(&Machine::new().fake(driver), &[]);
    assert!(report.output.concat().len() < 20_000);
    assert_eq!(report.output.last().unwrap(), "out of registers");
}

#[test]
fn a_failed_step_of_the_test_kernel_is_recorded_with_its_error() {
    let cases = [
        (Call::clCreateContext, ProbeStep::CreateContext),
        (Call::clCreateProgramWithSource, ProbeStep::CreateProgram),
        (Call::clBuildProgram, ProbeStep::Build),
        (Call::clCreateKernel, ProbeStep::CreateKernel),
        (Call::clGetKernelWorkGroupInfo, ProbeStep::QueryKernel),
        (Call::clCreateCommandQueue, ProbeStep::CreateQueue),
        (Call::clCreateBuffer, ProbeStep::CreateBuffer),
        (Call::clEnqueueNDRangeKernel, ProbeStep::Run),
        (Call::clEnqueueReadBuffer, ProbeStep::ReadResult),
        (Call::clGetProgramInfo, ProbeStep::ReadBinary),
        (Call::clReleaseContext, ProbeStep::Release),
    ];
    each_case(&cases, |(call, step)| {
        let Probe { failure, verified, .. } = probe(call.clone(), Effect::Error(-5));
        assert_eq!(
            failure.map(|failure| (failure.step, failure.error)),
            Some((step.clone(), Failure::Error(ErrorCode::CL_OUT_OF_RESOURCES)))
        );
        assert_eq!(
            verified,
            matches!(call, Call::clGetKernelWorkGroupInfo | Call::clGetProgramInfo | Call::clReleaseContext)
        );
    });
}

fn probe(call: Call, effect: Effect) -> Probe {
    device(&with_fault(call, effect), "bad").probe.clone().unwrap()
}

#[test]
fn a_failed_build_keeps_its_log_and_a_wrong_result_is_caught() {
    let built = probe(Call::clBuildProgram, Effect::BuildFailure("no libclc\n".into()));
    assert_eq!(built.build_log.as_deref(), Some("no libclc"));
    let flood = probe(Call::clBuildProgram, Effect::BuildFailure("error: unknown type\n".repeat(100_000)));
    assert!(flood.build_log.is_some_and(|log| log.starts_with("error: unknown type") && log.len() < 1 << 16));
    let ran = probe(Call::clEnqueueNDRangeKernel, Effect::WrongResult);
    assert_eq!((ran.verified, ran.failure.unwrap().step), (false, ProbeStep::CheckResult));
}

#[test]
fn the_binary_is_recognised_and_a_device_without_a_compiler_is_not_made_to_build() {
    let mut ptx = FakeDriver::gpu("ptx");
    ptx.config.binary = b".version 8.7\n.target sm_90\n".into();
    let mut fpga = FakeDriver::gpu("fpga");
    fpga.config.report.platforms[0].devices[0].properties.insert(Key::CL_DEVICE_COMPILER_AVAILABLE, Value::Bool(false));
    let report = collect(&Machine::new().fake(ptx).fake(fpga), &[]);
    assert_eq!(device(&report, "ptx").probe.as_ref().unwrap().binary_format, Some(BinaryFormat::Ptx));
    assert_eq!(platform(&report, "fpga").devices[0].probe, Some(Probe::default()));
}

#[test]
fn properties_with_their_own_protocol_are_read_whole() {
    let names = |names: &[&str]| Value::Names(names.iter().map(ToString::to_string).collect());
    let served = [
        (
            Key::CL_DEVICE_EXTENSIONS,
            names(&["cl_amd_device_attribute_query", "cl_amd_copy_buffer_p2p", "cl_khr_spirv_queries"]),
        ),
        (Key::CL_DEVICE_GLOBAL_FREE_MEMORY_AMD, Value::Numbers(vec![8000, 6000])),
        (Key::CL_DEVICE_NUM_P2P_DEVICES_AMD, Value::Number(2)),
        (Key::CL_DEVICE_P2P_DEVICES_AMD, Value::Numbers(vec![0x1000, 0x2000])),
        (Key::CL_DEVICE_SPIRV_EXTENSIONS, names(&["SPV_KHR_bit_instructions", "SPV_KHR_expect_assume"])),
    ];
    let mut driver = FakeDriver::gpu("amd");
    let properties = &mut driver.config.report.platforms[0].devices[0].properties;
    for (key, value) in &served {
        properties.insert(*key, value.clone());
    }
    let report = collect(&Machine::new().fake(driver), &["--quick"]);
    for (key, value) in &served {
        assert_eq!(device(&report, "amd").properties.get(*key), Some(value), "{key}");
    }
}
