use clreport_shared::fleet::{Field, Query, Ranking, Strength, Tally, charts, coverage, rank};
use clreport_shared::report::{DeviceRef, Report};
use clreport_shared::requirements::Outcome;
use serde_json::json;

use crate::{first, gpu};

fn devices(reports: &[Report]) -> Vec<DeviceRef<'_>> {
    reports.iter().map(first).collect()
}

fn ranking(failing: &[Report], working: &[Report]) -> Ranking {
    rank(&devices(failing), &devices(working))
}

/// Devices whose memory varies for no reason.
fn with_drivers(versions: std::ops::Range<u64>) -> Vec<Report> {
    versions.map(|minor| gpu(json!({ "CL_DRIVER_VERSION": format!("535.{minor}"), "CL_DEVICE_GLOBAL_MEM_SIZE": (1 + minor % 3) << 30 }))).collect()
}

#[test]
fn a_driver_regression_is_found_as_a_threshold() {
    let ranking = ranking(&with_drivers(100..110), &with_drivers(90..100));
    let best = &ranking.clues[0];
    assert_eq!(best.text, "On Test platform, the driver is at least 535.100");
    assert_eq!((best.failing, best.working), (Tally { with: 10, known: 10 }, Tally { with: 0, known: 10 }));
    assert_eq!(best.strength, Strength::Strong);
    assert!(ranking.clues[1..].iter().all(|clue| clue.strength == Strength::CouldBeChance));
}

#[test]
fn a_small_sample_is_called_one_and_silent_reports_are_not_counted() {
    let failing =
        [gpu(json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_icd"] })), gpu(json!({ "CL_DEVICE_EXTENSIONS": null }))];
    let ranking = ranking(&failing, &[gpu(json!({}))]);
    let [clue] = &ranking.clues[..] else { panic!("{ranking:?}") };
    assert_eq!(
        (clue.text.as_str(), clue.failing, clue.strength),
        ("Lacks cl_khr_fp64", Tally { with: 1, known: 1 }, Strength::CouldBeChance)
    );
    assert!(ranking.caveat.starts_with("With only 2 failing and 1 working device,"), "{}", ranking.caveat);
}

#[test]
fn identical_groups_give_no_clue() {
    let ranking = ranking(&with_drivers(0..3), &with_drivers(0..3));
    assert!(ranking.clues.is_empty() && ranking.caveat.starts_with("Nothing"), "{ranking:?}");
}

#[test]
fn coverage_counts_only_reports_that_say() {
    let reports = [json!(["cl_a", "cl_b", "cl_b"]), json!(null), json!(["cl_b"]), json!([])]
        .map(|list| gpu(json!({ "CL_DEVICE_EXTENSIONS": list })));
    let shares = coverage(&devices(&reports)).extensions;
    assert_eq!(shares[1].lacking(), [2, 3]);
    let shares: Vec<_> =
        shares.iter().map(|share| (share.name.as_str(), share.devices.clone(), share.known, share.percent())).collect();
    assert_eq!(shares, [("cl_b", vec![0, 2], 3, 67), ("cl_a", vec![0], 3, 33)]);
}

#[test]
fn charts_group_spellings_of_a_vendor_and_sizes_of_one_magnitude() {
    let cases = [
        ("AuthenticAMD", json!(4u64 << 30)),
        ("Advanced Micro Devices, Inc.", json!(6u64 << 30)),
        ("Mesa", json!(null)),
    ];
    let reports =
        cases.map(|(vendor, memory)| gpu(json!({ "CL_DEVICE_VENDOR": vendor, "CL_DEVICE_GLOBAL_MEM_SIZE": memory })));
    let charts = charts(&devices(&reports));
    let chart = |title: &str| {
        let chart = charts.iter().find(|chart| chart.title == title).unwrap();
        (
            chart.bars.iter().map(|bar| (bar.label.as_str(), bar.devices.clone())).collect::<Vec<_>>(),
            chart.unknown.clone(),
        )
    };
    assert_eq!(chart("Vendor"), (vec![("AMD", vec![0, 1]), ("Mesa", vec![2])], vec![]));
    assert_eq!(chart("Global memory"), (vec![("4 GiB – 6 GiB", vec![0, 1])], vec![2]));
}

#[test]
fn a_list_sorts_by_value_and_filters_by_words_or_requirements() {
    let reports = with_drivers(9..11);
    assert!(Field::Driver.sort_key(first(&reports[0])) < Field::Driver.sort_key(first(&reports[1])));
    let outcome = |text| Query::parse(text).map(|query| query.outcome("bug-17.txt", first(&reports[0])));
    assert_eq!(outcome("TEST bug-17"), Ok(Outcome::Meets));
    assert_eq!(outcome(""), Ok(Outcome::Meets));
    assert_eq!(outcome("radeon"), Ok(Outcome::Fails));
    assert_eq!(outcome("memory > 1GiB"), Ok(Outcome::Fails));
    assert!(outcome("memroy > 1GiB").is_err());
}
