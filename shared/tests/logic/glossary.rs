use clreport_shared::catalogue::names::error_name;
use clreport_shared::catalogue::{DocKind, Key, extension_docs, known_extensions};
use clreport_shared::diagnose::rule_ids;
use clreport_shared::glossary::{Kind, explain};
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
        ("__opencl_c_pipes", Kind::Feature, "__opencl_c_generic_address_space"),
        ("CL_DEVICE_NUMERIC_VERSION_KHR", Kind::Property, "CL_DEVICE_NUMERIC_VERSION,"),
        (" -5 ", Kind::Error, "CL_OUT_OF_RESOURCES"),
        ("CL_INVALID_WORK_GROUP_SIZE", Kind::Error, "-54"),
        ("loader-missing", Kind::Finding, "Install the loader"),
        ("darktable", Kind::Profile, "Requires"),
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
        [("cl_khr_fp46", "cl_khr_fp64?"), ("no-drivr", "no-driver?"), ("-9999", "no error code"), ("", "name an")];
    for (written, part) in cases {
        let message = explain(written).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn nothing_that_clreport_names_is_left_out() {
    let mut names: Vec<_> = Key::ALL.iter().map(|key| key.name).collect();
    names.extend((-2000..=0).filter_map(error_name));
    names.extend(rule_ids());
    names.extend(Profile::shipped_names());
    for name in names {
        assert_eq!(explain(name).unwrap().name, name);
    }
    for name in known_extensions() {
        let is_published = extension_docs(name).is_some_and(|link| link.kind == DocKind::Specification);
        assert!(!is_published || explain(name).unwrap().summary.starts_with("Lets a program"), "{name}");
    }
}

#[test]
fn the_manual_describes_findings_in_the_same_words() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/findings.md")).unwrap();
    for id in rule_ids() {
        let row = without_links(manual.lines().find(|line| line.starts_with(&format!("| `{id}` |"))).unwrap());
        let explanation = explain(id).unwrap();
        let fix = explanation.details[0].strip_prefix("Fix: ").unwrap();
        assert!(row.contains(&explanation.summary) && row.contains(fix), "{row}");
    }
}

fn without_links(markdown: &str) -> String {
    let mut text = markdown.to_string();
    while let Some(middle) = text.find("](") {
        let end = middle + text[middle..].find(')').unwrap();
        text.replace_range(middle..=end, "");
        text.remove(text[..middle].rfind('[').unwrap());
    }
    text
}
