//! Pairing devices across reports, and grouping machines.

use std::collections::BTreeSet;

use clreport_shared::catalogue::Key::*;
use clreport_shared::compare::{Column, Comparison, Layout, Mark, Options, Row};
use clreport_shared::report::{Report, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::{columns, gpu, seeded};

const PLAIN: Options = Options { fold: false, baseline: None, side_by_side: false };
const FOLDED: Options = Options { fold: true, ..PLAIN };

/// A platform's name, and the properties of a device on it.
type Listed = (&'static str, Json);

fn card(name: &str, bus: u8) -> Listed {
    ("CUDA", json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_PCI_BUS_INFO_KHR": format!("0000:{bus:02x}:00.0") }))
}

fn processor(platform: &'static str, name: &str) -> Listed {
    (platform, json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_CPU"] }))
}

fn with((platform, mut properties): Listed, name: &str, value: impl Into<Json>) -> Listed {
    properties[name] = value.into();
    (platform, properties)
}

/// Devices whose platforms have the same name share one.
fn machine(devices: &[Listed]) -> Report {
    let mut report = Report::default();
    for (name, properties) in devices {
        let name = Value::Text(name.to_string());
        let mut platform = gpu(properties.clone()).platforms.remove(0);
        match report.platforms.iter_mut().find(|known| known.properties.get(CL_PLATFORM_NAME) == Some(&name)) {
            Some(known) => known.devices.append(&mut platform.devices),
            None => {
                platform.properties.insert(CL_PLATFORM_NAME, name);
                report.platforms.push(platform);
            }
        }
    }
    report
}

fn changes(layout: &Layout) -> Vec<String> {
    let changes = layout.groups.iter().flat_map(|group| &group.changes);
    changes.map(|change| format!("{}: {}", change.kind.word(), change.text())).collect()
}

fn differing(comparison: &Comparison) -> Vec<String> {
    comparison.rows().filter(|row| row.differs).map(Row::full_label).collect()
}

#[test]
fn lost_added_and_renamed_devices_are_named() {
    let pocl = || processor("PoCL", "pthread-znver3");
    let units = |device, count: u32| with(device, "CL_DEVICE_MAX_COMPUTE_UNITS", count);
    let cases: [(&str, _, _, &[&str]); 11] = [
        (
            "one of equal cards",
            vec![card("H100", 1), card("H100", 2), card("H100", 3)],
            vec![card("H100", 1), card("H100", 3)],
            &["Lost: H100 at 0000:02:00.0, on CUDA"],
        ),
        (
            "shifted addresses do not say which",
            vec![card("H100", 1), card("H100", 2)],
            vec![card("H100", 7)],
            &["Lost: H100, on CUDA"],
        ),
        ("the only GPU", vec![card("H100", 1), pocl()], vec![pocl()], &["Lost: H100 at 0000:01:00.0, on CUDA"]),
        (
            "every device",
            vec![card("H100", 1), pocl()],
            vec![],
            &["Lost: H100 at 0000:01:00.0, on CUDA", "Lost: pthread-znver3, on PoCL"],
        ),
        ("a first device", vec![], vec![pocl()], &["Added: pthread-znver3, on PoCL"]),
        ("a new driver", vec![card("H100", 1)], vec![pocl(), card("H100", 1)], &["Added: pthread-znver3, on PoCL"]),
        (
            "a version in the name",
            vec![processor("Clover", "llvmpipe (LLVM 15.0.6)"), processor("rusticl", "llvmpipe (LLVM 15.0.6)")],
            vec![processor("rusticl", "llvmpipe (LLVM 17.0.1)"), processor("Clover", "llvmpipe (LLVM 15.0.6)")],
            &["Renamed: llvmpipe (LLVM 15.0.6) → llvmpipe (LLVM 17.0.1), on rusticl"],
        ),
        (
            "a new name for the processor",
            vec![card("H100", 1), pocl()],
            vec![card("H100", 1), processor("PoCL", "cpu-znver3")],
            &["Renamed: pthread-znver3 → cpu-znver3, on PoCL"],
        ),
        (
            "another card in the slot",
            vec![card("H100", 1), units(card("T4", 2), 40)],
            vec![card("H100", 1), units(card("L4", 2), 58)],
            &["Replaced: T4 → L4 at 0000:02:00.0, on CUDA"],
        ),
        (
            "another card in another slot",
            vec![card("H100", 1), card("T4", 2)],
            vec![card("H100", 1), card("L4", 3)],
            &["Lost: T4 at 0000:02:00.0, on CUDA", "Added: L4 at 0000:03:00.0, on CUDA"],
        ),
        ("a renamed platform", vec![processor("Old", "Xeon"), pocl()], vec![pocl(), processor("New", "Xeon")], &[]),
    ];
    for (case, before, after, expected) in cases {
        let reports = [machine(&before), machine(&after)];
        for options in [PLAIN, FOLDED] {
            let comparison = Comparison::arranged(&columns(&reports), options);
            assert_eq!(changes(&comparison.layout), expected, "{case}, {options:?}");
            assert!(comparison.layout.is_paired && comparison.differences() > 0, "{case}, {options:?}");
        }
    }
}

#[test]
fn machines_that_share_only_a_software_device_stand_side_by_side() {
    let with_card = |name| machine(&[card(name, 1), processor("rusticl", "llvmpipe")]);
    let layout = Layout::new(&columns(&[with_card("RTX 3080"), with_card("RTX 4080")]), PLAIN);
    assert!(!layout.is_paired && changes(&layout).is_empty());
    assert!(layout.headings.iter().all(|heading| heading.against == 0));
}

#[test]
fn one_shared_emulator_does_not_make_two_machines_one() {
    let emulator = || processor("Emulation", "FPGA emulator");
    let reports = [machine(&[emulator(), processor("SDK", "Arria")]), machine(&[emulator(), card("UHD", 1)])];
    assert!(!Layout::new(&columns(&reports), PLAIN).is_paired);
}

#[test]
fn the_same_card_in_the_same_slot_pairs_under_any_name() {
    let called = |name| {
        let host = json!({ "gpus": [{ "id": "1002:73bf", "address": "0000:01:00.0" }] });
        Report { host: serde_json::from_value(host).unwrap(), ..machine(&[card(name, 1)]) }
    };
    let layout = Layout::new(&columns(&[called("gfx1030"), called("Radeon RX 6800")]), PLAIN);
    assert_eq!(changes(&layout), ["Renamed: gfx1030 → Radeon RX 6800 at 0000:01:00.0, on CUDA"]);
}

#[test]
fn a_device_that_is_known_only_by_its_board_pairs_and_is_not_renamed() {
    let amd = |name: Option<&str>, board| ("AMD", json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_BOARD_NAME_AMD": board }));
    let dump = machine(&[amd(Some("gfx1030"), "RX 6800"), amd(Some("gfx906"), "Radeon VII")]);
    let log = machine(&[amd(None, "Radeon VII"), amd(None, "RX 6800")]);
    let other_log = machine(&[amd(None, "RX 7600")]);
    assert!(!Layout::new(&columns(&[log.clone(), other_log]), PLAIN).is_paired);
    let comparison = Comparison::arranged(&columns(&[dump, log]), PLAIN);
    assert_eq!((changes(&comparison.layout), comparison.differences()), (vec![], 0));
}

#[test]
fn a_device_that_a_cut_off_report_lacks_is_not_called_lost() {
    let mut cut = machine(&[card("H100", 1)]);
    cut.source.incomplete = true;
    let comparison = Comparison::arranged(&columns(&[machine(&[card("H100", 1), card("T4", 2)]), cut]), PLAIN);
    assert_eq!(changes(&comparison.layout), ["Not in this report, which is cut off: T4 at 0000:02:00.0, on CUDA"]);
    assert!(!differing(&comparison).contains(&"Devices lost".into()));
}

#[test]
fn a_device_that_is_not_chosen_is_not_lost() {
    let reports = [(); 2].map(|()| machine(&[card("H100", 1), card("T4", 2)]));
    let all = columns(&reports);
    for left_out in 0..all.len() {
        let mut chosen = all.clone();
        chosen.remove(left_out);
        let comparison = Comparison::arranged(&chosen, PLAIN);
        assert_eq!((changes(&comparison.layout), comparison.differences()), (vec![], 0), "without {left_out}");
    }
}

#[test]
fn an_unrelated_machine_in_a_fleet_is_held_against_devices_of_its_kind() {
    let node = || machine(&[processor("PoCL", "Xeon"), card("H100", 1)]);
    let layout = Layout::new(&columns(&[node(), node(), machine(&[card("A100", 1)])]), FOLDED);
    let stranger = layout.headings.iter().find(|heading| heading.device == "A100").unwrap();
    assert_eq!(layout.headings[stranger.against].device, "H100");
}

#[test]
fn one_related_machine_among_unrelated_ones_pairs_nothing_and_its_loss_is_named() {
    let node = |name| machine(&[card(name, 1), card(name, 2)]);
    let reports = [node("H100"), machine(&[card("H100", 1)]), node("T4"), node("L4"), node("A100")];
    for options in [PLAIN, FOLDED] {
        let layout = Layout::new(&columns(&reports), options);
        assert!(!layout.is_paired && layout.headings.iter().all(|heading| heading.against == 0), "{options:?}");
        assert_eq!(changes(&layout), ["Lost: H100 at 0000:02:00.0, on CUDA"], "{options:?}");
        assert!(Layout::new(&columns(&reports[..4]), options).is_paired, "{options:?}");
    }
}

#[test]
fn a_report_without_devices_has_lost_them_only_among_like_machines() {
    let lost_among = |names: &[&str]| {
        let mut reports: Vec<_> = names.iter().map(|name| machine(&[card(name, 1)])).collect();
        reports.push(machine(&[]));
        changes(&Layout::new(&columns(&reports), FOLDED))
    };
    assert_eq!(lost_among(&["H100", "H100", "T4"]), ["Lost: H100 at 0000:01:00.0, on CUDA"]);
    assert_eq!(lost_among(&["H100", "H100", "T4", "L4"]), [""; 0]);
}

#[test]
fn a_chosen_baseline_overrules_the_largest_group() {
    let driver = |version| machine(&[with(card("H100", 1), "CL_DRIVER_VERSION", version)]);
    let reports = [driver("1"), driver("2"), driver("2")];
    let baseline_files =
        |baseline| Layout::new(&columns(&reports), Options { baseline, ..FOLDED }).groups.remove(0).files;
    assert_eq!(baseline_files(None), ["r1", "r2"]);
    assert_eq!(baseline_files(Some(0)), ["r0"]);
    assert_eq!(baseline_files(Some(2)), ["r2", "r1"]);
}

#[test]
fn a_mark_unfolds_a_device_and_leaves_the_baseline_alone() {
    let driver = |version| machine(&[with(card("H100", 1), "CL_DRIVER_VERSION", version)]);
    let reports = [driver("1"), driver("2"), driver("2")];
    let mut columns = columns(&reports);
    columns[2].mark = Some(Mark::Fails);
    let layout = Layout::new(&columns, FOLDED);
    assert_eq!((layout.headings.len(), layout.headings[layout.baseline].file.as_str()), (3, "r1"));
}

/// Few choices, so that names, slots and whole devices often coincide.
fn any_device() -> impl Strategy<Value = Listed> {
    let platform = prop::sample::select(vec!["CUDA", "rusticl", "Clover"]);
    let name = prop::sample::select(vec!["H100", "llvmpipe (LLVM 15.0.6)", "llvmpipe (LLVM 17.0.1)", ""]);
    let kind = prop::sample::select(vec!["CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_CPU"]);
    let details = (1..3u64, prop::option::of(1..3u8), prop::option::of(1..3u8));
    (platform, name, kind, details).prop_map(|(platform, name, kind, (gibibytes, bus, uuid))| {
        let properties = json!({
            "CL_DEVICE_NAME": name,
            "CL_DEVICE_TYPE": [kind],
            "CL_DEVICE_GLOBAL_MEM_SIZE": gibibytes << 30,
            "CL_DEVICE_PCI_BUS_INFO_KHR": bus.map(|bus| format!("0000:{bus:02x}:00.0")),
            "CL_DEVICE_UUID": uuid.map(|uuid| format!("{uuid:032x}")),
        });
        (platform, properties)
    })
}

fn any_devices() -> impl Strategy<Value = Vec<Listed>> {
    prop::collection::vec(any_device(), 0..6)
}

/// Copies of a few kinds of machine, and an order for their columns.
fn any_fleet() -> impl Strategy<Value = (Vec<Report>, Vec<usize>)> {
    let kinds = prop::collection::vec(any_devices(), 3);
    (kinds, prop::collection::vec(0..3usize, 1..6)).prop_flat_map(|(kinds, picks)| {
        let reports: Vec<_> = picks.iter().map(|&pick| machine(&kinds[pick])).collect();
        let order: Vec<_> = (0..columns(&reports).len()).collect();
        (Just(reports), Just(order).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn a_machine_never_differs_from_itself(
        (devices, shuffled) in any_devices().prop_flat_map(|devices| (Just(devices.clone()), Just(devices).prop_shuffle())),
        fold: bool,
        baseline in prop::option::of(0..12usize),
    ) {
        let reports = [machine(&devices), machine(&shuffled)];
        let comparison = Comparison::arranged(&columns(&reports), Options { fold, baseline, ..PLAIN });
        prop_assert_eq!(differing(&comparison), [""; 0]);
        prop_assert_eq!(changes(&comparison.layout), [""; 0]);
    }

    #[test]
    fn moving_columns_changes_neither_the_baseline_nor_the_differences((reports, order) in any_fleet(), fold: bool) {
        let columns = columns(&reports);
        let moved: Vec<_> = order.iter().map(|&index| columns[index].clone()).collect();
        let outcome = |columns: &[Column], baseline| {
            let comparison = Comparison::arranged(columns, Options { fold, baseline, ..PLAIN });
            let layout = &comparison.layout;
            let changes: BTreeSet<_> = changes(layout).into_iter().collect();
            (layout.headings[layout.baseline].label(), changes, differing(&comparison))
        };
        prop_assert_eq!(outcome(&columns, Some(0)), outcome(&moved, order.iter().position(|&index| index == 0)));
    }

    #[test]
    fn every_device_and_machine_has_one_place((reports, _) in any_fleet(), fold: bool, side_by_side: bool) {
        let columns = columns(&reports);
        let layout = Layout::new(&columns, Options { fold, side_by_side, baseline: None });
        let mut members: Vec<_> = layout.headings.iter().flat_map(|heading| heading.members.clone()).collect();
        members.sort();
        prop_assert_eq!(members, (0..columns.len()).collect::<Vec<_>>());
        prop_assert_eq!(layout.groups.iter().map(|group| group.files.len()).sum::<usize>(), reports.len());
        prop_assert!(layout.groups.is_sorted_by(|a, b| a.files.len() >= b.files.len()));
        for heading in &layout.headings {
            prop_assert_eq!(layout.headings[heading.against].against, heading.against);
        }
    }

    #[test]
    fn losing_any_device_is_a_difference(devices in any_devices(), lost: prop::sample::Index, fold: bool) {
        prop_assume!(!devices.is_empty());
        let mut rest = devices.clone();
        rest.remove(lost.index(devices.len()));
        let reports = [machine(&devices), machine(&rest)];
        let comparison = Comparison::arranged(&columns(&reports), Options { fold, ..PLAIN });
        prop_assert!(differing(&comparison).contains(&"Devices lost".into()));
        prop_assert_eq!(changes(&comparison.layout).len(), 1);
    }
}
