use clreport_shared::catalogue::{DocKind, ErrorCode, Key, KnownError, SELF_TESTS, extension_docs, known_extensions};
use clreport_shared::diagnose::rule_ids;
use clreport_shared::explain::{Kind, Piece, explain, explain_shown, pieces};
use clreport_shared::report::{Call, Measure};
use clreport_shared::requirements::Profile;

#[test]
fn each_kind_of_name_is_explained() {
    let cases = [
        ("cl_khr_fp64", Kind::Extension, "double precision"),
        ("CL_KHR_FP64", Kind::Extension, "part of OpenCL 1.2, but a device may still lack it"),
        ("cl_khr_spir", Kind::Extension, "cl_khr_il_program made it obsolete"),
        ("cl_khr_gl_event", Kind::Extension, "It requires cl_khr_gl_sharing"),
        ("cl_nv_device_attribute_query", Kind::Extension, "CL_DEVICE_WARP_SIZE_NV"),
        ("cl_amd_svm", Kind::Extension, "no source"),
        ("cl_APPLE_query_kernel_names", Kind::Extension, "OpenCL 1.2 has its own form of it"),
        ("cl_nv_d3d11_sharing", Kind::Extension, "cl_khr_d3d11_sharing gives a program the same ability"),
        ("cl_intel_media_block_io", Kind::Extension, "It requires cl_intel_subgroups"),
        ("__opencl_c_ext_fp32_local_atomic_add", Kind::Feature, "32-bit floats atomically in local memory"),
        ("__opencl_c_device_enqueue", Kind::Feature, "part of OpenCL 2.0, and is optional in OpenCL C 3.0"),
        ("-1142", Kind::Error, "It comes with cl_khr_semaphore"),
        ("__opencl_c_pipes", Kind::Feature, "__opencl_c_generic_address_space"),
        ("CL_DEVICE_NUMERIC_VERSION_KHR", Kind::Property, "CL_DEVICE_NUMERIC_VERSION,"),
        (" -5 ", Kind::Error, "CL_OUT_OF_RESOURCES"),
        ("CL_INVALID_WORK_GROUP_SIZE", Kind::Error, "-54"),
        ("loader-missing", Kind::Finding, "Install the loader"),
        ("darktable", Kind::Profile, "Requires"),
        ("−9999", Kind::Error, "outside a buffer"),
        ("error -9999", Kind::Error, "NVIDIA"),
        ("-65", Kind::Error, "num_samples"),
        ("cles_khr_int64", Kind::Extension, "64-bit integers"),
        ("cl_APPLE_gl_sharing", Kind::Extension, "with OpenGL"),
        ("self_test.local-reduction", Kind::SelfTest, "doubling stride"),
        ("CL_KERNEL_WORK_GROUP_SIZE", Kind::KernelProperty, "largest work-group"),
        ("CL_FP_FMA", Kind::Value, "CL_DEVICE_SINGLE_FP_CONFIG"),
        ("CL_UNORM_INT8", Kind::Value, "channel type"),
        ("clfinish", Kind::Function, "earlier kernel"),
    ];
    for (name, kind, part) in cases {
        let explanation = explain(name).unwrap();
        assert_eq!(explanation.kind, kind, "{name}");
        assert!(explanation.text(None).contains(part), "{}", explanation.text(None));
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    let cases =
        [("cl_khr_fp46", "cl_khr_fp64?"), ("no-drivr", "no-driver?"), ("-9998", "no error code"), ("", "name an")];
    for (written, part) in cases {
        let message = explain(written).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn nothing_that_clreport_names_is_left_out() {
    let mut names: Vec<_> = Key::ALL.iter().map(|key| key.name).collect();
    names.extend(KnownError::ALL.iter().map(|known| known.name));
    names.extend(rule_ids());
    names.extend(Profile::shipped_names());
    names.extend(SELF_TESTS.iter().map(|(name, _)| *name));
    names.extend(Measure::ALL.map(Measure::name));
    names.extend(Call::function_names());
    for name in names {
        assert_eq!(explain(name).unwrap().name, name);
    }
    for name in known_extensions() {
        let has_source =
            extension_docs(name).is_some_and(|link| link.kind != DocKind::Unconfirmed) || name == "cl_APPLE_gl_sharing";
        let start = if has_source { "Lets a program" } else { "clreport has no source" };
        assert!(explain(name).unwrap().summary.starts_with(start), "{name}");
    }
}

#[test]
fn each_error_has_a_link_and_its_usual_cause() {
    // Success has no cause, and nothing is known of what Imagination calls a general fault.
    let without_cause = [ErrorCode::CL_SUCCESS, ErrorCode::CL_GENERAL_FAULT_IMG];
    for KnownError { name, .. } in KnownError::ALL.iter().filter(|known| !without_cause.contains(&known.code)) {
        let explanation = explain(name).unwrap();
        assert!(explanation.details.iter().any(|sentence| sentence.starts_with("Usually: ")), "{name}");
        assert!(explanation.docs.is_some(), "{name}");
    }
}

#[test]
fn a_drivers_own_extension_is_said_to_have_no_source() {
    let explanation = explain_shown("cl_acme_rocket");
    assert_eq!((explanation.kind, explanation.docs), (Kind::Extension, None));
    assert!(explanation.summary.contains("no source"));
}

#[test]
fn whole_known_names_are_found_in_a_text() {
    use Piece::{Name, Text};
    let cases: [(&str, &[Piece]); 5] = [
        ("cl_khr_fp64 is missing", &[Name("cl_khr_fp64"), Text(" is missing")]),
        ("“cl_khr_icd”→CL_INVALID_VALUE", &[Text("“"), Name("cl_khr_icd"), Text("”→"), Name("CL_INVALID_VALUE")]),
        ("cl_khr_fp64x, my_cl_khr_fp64, cl_mem", &[Text("cl_khr_fp64x, my_cl_khr_fp64, cl_mem")]),
        ("/dev/nvidia-uvm", &[Text("/dev/nvidia-uvm")]),
        ("", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(pieces(text), expected);
    }
}

#[test]
fn each_way_in_which_a_call_goes_wrong_is_explained() {
    let cases =
        [("crash: SIGSEGV", "SIGSEGV"), ("crash: 0xC0000005", "crash"), ("exit: 3", "exit"), ("timeout", "timeout")];
    for (written, name) in cases {
        assert_eq!(explain(written).unwrap().name, name);
    }
}

#[test]
fn a_figure_is_known_by_its_label_too() {
    for (label, name) in [("Scratch memory", "scratch_bytes"), ("single precision", "fp32_gflops")] {
        assert_eq!(explain(label).unwrap().name, name);
    }
}
