use clreport_shared::catalogue::ErrorCode;
use clreport_shared::catalogue::Key::*;
use clreport_shared::compare::search::Search;
use clreport_shared::compare::{Comparison, Content, Filter, Options, Row, RowKind};
use clreport_shared::report::{Failure, ImageFormat, ImageFormats, ImageQuery, Report, SourceFormat, Value};
use clreport_shared::triage::coverage;
use serde_json::json;

use crate::{columns, comparison, first, gpu};

fn differing(comparison: &Comparison) -> Vec<String> {
    comparison.rows().filter(|row| row.differs).map(Row::full_label).collect()
}

fn row<'a>(comparison: &'a Comparison, label: &str) -> &'a Row {
    comparison.rows().find(|row| row.label == label).unwrap()
}

#[test]
fn what_opencl_2_requires_is_not_missed_for_lack_of_its_later_query() {
    let pipes_differ = |version: &str, is_supported_by_other: bool| {
        let older = json!({
            "CL_DEVICE_VERSION": format!("OpenCL {version}"),
            "CL_DEVICE_OPENCL_C_VERSION": format!("OpenCL C {version}"),
        });
        let newer = json!({ "CL_DEVICE_PIPE_SUPPORT": is_supported_by_other });
        row(&comparison(&[gpu(older), gpu(newer)]), "Pipes").differs
    };
    assert!(!pipes_differ("2.0", true));
    assert!(pipes_differ("2.0", false));
    assert!(pipes_differ("1.2", true));
}

#[test]
fn a_part_of_opencl_2_is_not_called_missing_where_the_versions_disagree() {
    for (device, language) in [("1.2", "2.0"), ("2.0", "1.2")] {
        let mixed = json!({
            "CL_DEVICE_VERSION": format!("OpenCL {device}"),
            "CL_DEVICE_OPENCL_C_VERSION": format!("OpenCL C {language}"),
        });
        let newer = json!({ "CL_DEVICE_PIPE_SUPPORT": true });
        assert!(!row(&comparison(&[gpu(mixed), gpu(newer)]), "Pipes").differs, "{device} with C {language}");
    }
}

#[test]
fn only_real_differences_are_marked() {
    let fp64 = |version: &str| json!([{ "name": "cl_khr_fp64", "version": version }]);
    let cases = [
        ("same", "CL_DEVICE_MAX_COMPUTE_UNITS", json!(8), json!(8), false),
        ("other number", "CL_DEVICE_MAX_COMPUTE_UNITS", json!(8), json!(9), true),
        ("beyond 53 bits", "CL_DEVICE_GLOBAL_MEM_SIZE", json!(u64::MAX), json!(u64::MAX - 1), true),
        ("not recorded", "CL_DEVICE_MAX_COMPUTE_UNITS", json!(8), json!(null), false),
        ("spacing", "CL_DEVICE_NAME", json!(" A  B "), json!("A B"), false),
        ("reordered set", "CL_DEVICE_EXTENSIONS", json!(["a", "b"]), json!(["b", "a", "a"]), false),
        ("reordered array", "CL_DEVICE_MAX_WORK_ITEM_SIZES", json!([1, 2]), json!([2, 1]), true),
        ("terminator", "CL_DEVICE_PARTITION_PROPERTIES", json!(["CL_NONE"]), json!([]), false),
        ("volatile", "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", json!([1, 2]), json!([3, 4]), false),
        ("handle", "CL_DEVICE_PLATFORM", json!("0x1"), json!("0x2"), false),
        ("masked", "CL_DEVICE_UUID", json!("masked"), json!("00".repeat(16)), false),
        ("asked though not advertised", "CL_DEVICE_WARP_SIZE_NV", json!(32), json!(null), false),
        ("extension's version", "CL_DEVICE_EXTENSIONS_WITH_VERSION", fp64("1.0.0"), fp64("1.1.0"), true),
        ("version not recorded", "CL_DEVICE_EXTENSIONS_WITH_VERSION", fp64("1.0.0"), json!(null), false),
        ("a later release's property", "CL_DEVICE_LATER", json!(1), json!(2), true),
    ];
    for (case, name, left, right, differs) in cases {
        let found = differing(&comparison(&[gpu(json!({ name: left })), gpu(json!({ name: right }))]));
        assert_eq!(found.len(), usize::from(differs), "{case}: {found:?}");
    }
}

#[test]
fn a_pasted_uuid_is_masked_and_one_that_a_dump_keeps_is_shown() {
    let dump = gpu(json!({ "CL_DEVICE_UUID": "ab".repeat(16) }));
    let mut paste = dump.clone();
    paste.source.format = SourceFormat::Clinfo;
    let comparison = comparison(&[dump, paste]);
    let cells = &row(&comparison, CL_DEVICE_UUID.label).cells;
    assert_eq!([&cells[0], &cells[1]].map(|cell| cell.value == Some(Value::Masked)), [false, true]);
}

#[test]
fn an_older_device_lacks_no_feature_that_its_report_does_not_speak_of() {
    let older = gpu(json!({ "CL_DEVICE_VERSION": "OpenCL 2.0", "CL_DEVICE_IMAGE_SUPPORT": null }));
    let newer = gpu(json!({ "CL_DEVICE_OPENCL_C_FEATURES": [{ "name": "__opencl_c_images", "version": "3.0.0" }] }));
    let comparison = comparison(&[older, newer]);
    assert_eq!(row(&comparison, "__opencl_c_images").cells[0].content, Content::NotRecorded);
}

#[test]
fn a_failure_differs_from_a_value() {
    let mut failing = gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": null }));
    failing.platforms[0].devices[0].errors.insert(CL_DEVICE_GLOBAL_MEM_SIZE, Failure::Timeout);
    let comparison = comparison(&[gpu(json!({})), failing]);
    let cell = &row(&comparison, CL_DEVICE_GLOBAL_MEM_SIZE.label).cells[1];
    assert_eq!((&cell.content, cell.differs), (&Content::Failed(Failure::Timeout), true));
}

#[test]
fn an_empty_list_that_clinfo_failed_to_fetch_is_no_difference() {
    let mut pasted = gpu(json!({}));
    pasted.platforms[0].devices[0]
        .errors
        .insert(CL_DEVICE_PARTITION_PROPERTIES, Failure::Error(ErrorCode::CL_INVALID_VALUE));
    let differs = |list| {
        let native = gpu(json!({ "CL_DEVICE_PARTITION_PROPERTIES": list }));
        row(&comparison(&[native, pasted.clone()]), CL_DEVICE_PARTITION_PROPERTIES.label).differs
    };
    assert_eq!([differs(json!([])), differs(json!(["CL_DEVICE_PARTITION_EQUALLY"]))], [false, true]);
}

#[test]
fn a_flag_that_a_format_never_prints_is_no_difference() {
    let native = gpu(json!({ "CL_DEVICE_DOUBLE_FP_CONFIG": ["CL_FP_FMA", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"] }));
    let mut other = gpu(json!({ "CL_DEVICE_DOUBLE_FP_CONFIG": ["CL_FP_FMA"] }));
    assert_eq!(comparison(&[native.clone(), other.clone()]).differences(), 1);
    other.source.format = SourceFormat::Clinfo;
    assert_eq!(comparison(&[native, other]).differences(), 0);
}

#[test]
fn a_silent_baseline_hides_no_difference_and_favours_no_column() {
    let reports = [json!(null), json!(1), json!(2)].map(|units| gpu(json!({ "CL_DEVICE_MAX_COMPUTE_UNITS": units })));
    let comparison = comparison(&reports);
    let marks: Vec<_> = row(&comparison, "Compute units").cells.iter().map(|cell| cell.differs).collect();
    assert_eq!(marks, [false, true, true]);
    assert!(comparison.summary.iter().all(|contrast| contrast.changes.is_empty()));
}

#[test]
fn ratios_and_the_summary_follow_the_baseline() {
    let large =
        gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": 16u64 << 30, "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16", "cl_khr_icd"] }));
    let reports = [gpu(json!({})), large];
    let comparison = Comparison::new(&columns(&reports), 1);
    let cells = &row(&comparison, CL_DEVICE_GLOBAL_MEM_SIZE.label).cells;
    assert_eq!((cells[0].ratio.as_deref(), cells[0].bar, cells[1].bar), (Some("×0.25"), Some(25), Some(100)));
    let [contrast] = &comparison.summary[..] else { panic!() };
    assert_eq!((contrast.changes[0].from.as_str(), contrast.changes[0].to.as_str()), ("16 GiB", "4 GiB"));
    assert_eq!((&contrast.gained[..], &contrast.lost[..]), (&["cl_khr_fp64".into()][..], &["cl_khr_fp16".into()][..]));
}

#[test]
fn a_platforms_extension_is_told_from_the_devices() {
    let mut reports = [gpu(json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_fp16"] })), gpu(json!({}))];
    for (report, names) in reports.iter_mut().zip([vec![], vec!["cl_khr_fp16".into()]]) {
        report.platforms[0].properties.insert(CL_PLATFORM_EXTENSIONS, Value::Names(names));
    }
    assert_eq!(
        differing(&comparison(&reports)),
        ["cl_khr_fp16", "cl_khr_fp64", "cl_khr_icd", "cl_khr_fp16 (the platform's own list)"]
    );
}

#[test]
fn a_report_without_devices_is_a_column_that_differs() {
    let comparison = comparison(&[gpu(json!({})), Report::default()]);
    assert_eq!(comparison.layout.headings[1].device, "No device");
    assert!(row(&comparison, "Name").differs);
}

#[test]
fn a_report_that_is_cut_off_before_its_devices_is_not_said_to_have_none() {
    let mut cut_off = Report::default();
    cut_off.source.incomplete = true;
    assert_eq!(comparison(&[gpu(json!({})), cut_off]).layout.headings[1].device, "No device shown");
}

#[test]
fn devices_that_differ_only_in_their_slot_fold() {
    let in_slot = |slot: &str| gpu(json!({ "CL_DEVICE_PCI_BUS_INFO_KHR": slot }));
    let reports = [in_slot("0000:01:00.0"), gpu(json!({ "CL_DRIVER_VERSION": "1" })), in_slot("0000:02:00.0")];
    let comparison = Comparison::arranged(&columns(&reports), Options { fold: true, ..Options::default() });
    assert_eq!(comparison.layout.headings.iter().map(|heading| heading.count).collect::<Vec<_>>(), [2, 1]);
    assert_eq!(row(&comparison, CL_DEVICE_PCI_BUS_INFO_KHR.label).cells[0].content, Content::Varies);
}

#[test]
fn image_formats_differ_by_usage() {
    let with_3d_types = |types: &[u32]| {
        let formats = |types: &[u32]| {
            Ok(types.iter().map(|&channel_type| ImageFormat { channel_order: 0x10B5, channel_type }).collect())
        };
        let query = |image_type| ImageQuery { image_type, access: 4 };
        let mut report = gpu(json!({}));
        report.platforms[0].devices[0].image_formats =
            Some(ImageFormats::from_answers([(query(0x10F1), formats(&[0x10DE])), (query(0x10F2), formats(types))]));
        report
    };
    let comparison = comparison(&[with_3d_types(&[0x10DD, 0x10DE]), with_3d_types(&[0x10DE]), gpu(json!({}))]);
    assert_eq!(differing(&comparison), ["RGBA (3D: read)"]);
}

#[test]
fn search_finds_labels_names_and_values() {
    let comparison = comparison(&[gpu(json!({}))]);
    let found = |search: &str| {
        let shown = comparison.shown(&Filter { differences_only: true, search: search.into() });
        shown.into_iter().flat_map(|(_, rows)| rows).map(|row| row.kind).collect::<Vec<_>>()
    };
    assert_eq!(found("global_mem_SIZE"), [RowKind::Property(CL_DEVICE_GLOBAL_MEM_SIZE)]);
    assert_eq!(found("535.54"), [RowKind::Property(CL_DRIVER_VERSION)]);
    assert_eq!(found("extensions fp64"), [RowKind::Extension]);
    assert_eq!(found("warp size"), [RowKind::Property(CL_DEVICE_WARP_SIZE_NV), RowKind::Extension]);
    assert!(!found("").contains(&RowKind::Property(CL_DEVICE_WARP_SIZE_NV)));
}

fn found(comparison: &Comparison, differences_only: bool, search: &str) -> Vec<String> {
    let shown = comparison.shown(&Filter { differences_only, search: search.into() });
    shown.into_iter().flat_map(|(_, rows)| rows).map(|row| row.name().unwrap_or(&row.label).to_string()).collect()
}

#[test]
fn a_search_for_an_extension_that_every_device_lacks_shows_its_row() {
    let comparison = comparison(&[gpu(json!({})), gpu(json!({}))]);
    assert_eq!(found(&comparison, false, "cl_khr_fp16"), ["cl_khr_fp16"]);
    assert!(row(&comparison, "cl_khr_fp16").cells.iter().all(|cell| cell.content == Content::Absent));
    assert!(!found(&comparison, false, "").contains(&"cl_khr_fp16".into()));
}

#[test]
fn a_search_finds_what_an_extension_does_in_the_comparison_and_the_coverage_alike() {
    let report = gpu(json!({}));
    let coverage = coverage(&[first(&report)]);
    let comparison = comparison(&[report]);
    let cases = [
        ("double precision", "cl_khr_fp64", true),
        ("Double-Precision", "cl_khr_fp64", true),
        ("precis fp64", "cl_khr_fp64", true),
        ("half precision", "cl_khr_fp16", true),
        ("wavefront", "cl_khr_subgroups", true),
        ("half precision", "cl_khr_fp64", false),
        ("ouble", "cl_khr_fp64", false),
        ("", "cl_khr_fp16", false),
    ];
    for (search, name, expected) in cases {
        assert_eq!(found(&comparison, false, search).contains(&name.into()), expected, "{search}");
        let shares = coverage.extensions.found(&Search::new(search));
        assert_eq!(shares.iter().any(|share| share.name == name), expected, "{search}");
    }
}

#[test]
fn a_search_ignores_underscores_and_hyphens() {
    let comparison = comparison(&[gpu(json!({ "CL_DEVICE_MAX_NUM_SUB_GROUPS": 32 }))]);
    for search in ["subgroup", "sub_group", "Sub-Group"] {
        let found = found(&comparison, false, search);
        for name in ["CL_DEVICE_MAX_NUM_SUB_GROUPS", "cl_khr_subgroups"] {
            assert!(found.contains(&name.into()), "{search}: {found:?}");
        }
    }
}

#[test]
fn rows_are_chosen_counted_and_searched_over_every_column() {
    let with_driver = |index: usize| {
        gpu(json!({ "CL_DRIVER_VERSION": format!("535.{index}"), "CL_DEVICE_ERROR_CORRECTION_SUPPORT": index == 13 }))
    };
    let comparison = comparison(&(0..14).map(with_driver).collect::<Vec<_>>());
    assert_eq!(found(&comparison, true, ""), ["CL_DRIVER_VERSION", "CL_DEVICE_ERROR_CORRECTION_SUPPORT"]);
    assert_eq!(found(&comparison, true, "correction"), ["CL_DEVICE_ERROR_CORRECTION_SUPPORT"]);
    assert_eq!(found(&comparison, true, "535.13"), ["CL_DRIVER_VERSION"]);
    assert_eq!(comparison.differences(), 2);
}

#[test]
fn a_rounded_size_differs_only_from_what_it_cannot_have_been() {
    const MIB: u64 = 1 << 20;
    let with_memory = |bytes: u64, format| {
        let mut report = gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": bytes }));
        report.source.format = format;
        report
    };
    let cases = [
        (SourceFormat::Hashcat, 4000 * MIB + 5, false),
        (SourceFormat::Hashcat, 4000 * MIB - 5, true),
        (SourceFormat::Hashcat, 4001 * MIB, true),
        (SourceFormat::Darktable, 4000 * MIB - 5, false),
        (SourceFormat::Clinfo, 4000 * MIB + 5, true),
    ];
    for (format, exact, differs) in cases {
        let reports = [with_memory(exact, SourceFormat::Clreport), with_memory(4000 * MIB, format.clone())];
        assert_eq!(comparison(&reports).differences(), usize::from(differs), "{format:?} against {exact}");
    }
}

#[test]
fn what_a_program_gets_without_a_platform_is_compared() {
    let with = |attempt| {
        let null_platform = vec![serde_json::from_value(attempt).unwrap()];
        Report { drivers: Some(Vec::new()), null_platform, ..gpu(json!({})) }
    };
    let call = "clCreateContext(NULL, ...) [default]";
    let works = with(json!({ "call": call, "platform": "A" }));
    for other in [json!({ "call": call, "platform": "B" }), json!({ "call": call, "error": "CL_OUT_OF_RESOURCES" })] {
        assert_eq!(differing(&comparison(&[works.clone(), with(other)])), ["NULL platform"]);
    }
}

#[test]
fn a_self_test_s_crash_differs_from_its_error() {
    let reports = ["crash: SIGSEGV", "CL_OUT_OF_RESOURCES"].map(|error| {
        let mut report = gpu(json!({}));
        let tests = json!([{ "name": "vectors", "outcome": "failed", "error": error }]);
        report.platforms[0].devices[0].tests = serde_json::from_value(tests).unwrap();
        report
    });
    assert_eq!(differing(&comparison(&reports)), ["vectors"]);
}
