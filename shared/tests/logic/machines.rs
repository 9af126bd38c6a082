//! Pairing devices across reports, and grouping machines.

use std::collections::BTreeSet;

use clreport_shared::catalogue::Key::*;
use clreport_shared::compare::{
    ChangeKind, Column, Comparison, Counterpart, Layout, Mark, Options, Row, in_order_of_use, sort_by_date,
};
use clreport_shared::report::{Report, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::{columns, gpu, seeded};

const PLAIN: Options = Options { fold: false, baseline: None, side_by_side: false, without_software: false };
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
    changes.map(|change| change.sentence(("A", Some("B")))).collect()
}

fn differing(comparison: &Comparison) -> Vec<String> {
    comparison.rows().filter(|row| row.differs).map(Row::full_label).collect()
}

#[test]
fn devices_without_their_like_are_named_in_words_that_claim_no_history() {
    let pocl = || processor("PoCL", "pthread-znver3");
    let units = |device, count: u32| with(device, "CL_DEVICE_MAX_COMPUTE_UNITS", count);
    let cases: [(&str, _, _, &[&str]); 13] = [
        (
            "a card that is listed twice",
            vec![card("H100", 1); 2],
            vec![card("H100", 1)],
            &["H100: 1 of this model in B, where A has 2"],
        ),
        (
            "one of equal cards",
            vec![card("H100", 1), card("H100", 2), card("H100", 3)],
            vec![card("H100", 1), card("H100", 3)],
            &["H100: 2 of this model in B, where A has 3; none at 0000:02:00.0, on CUDA"],
        ),
        (
            "shifted addresses do not say which",
            vec![card("H100", 1), card("H100", 2)],
            vec![card("H100", 7)],
            &["H100: 1 of this model in B, where A has 2"],
        ),
        ("the only GPU", vec![card("H100", 1), pocl()], vec![pocl()], &["Only in A: H100 at 0000:01:00.0, on CUDA"]),
        (
            "every device",
            vec![card("H100", 1), pocl()],
            vec![],
            &["Only in A: H100 at 0000:01:00.0, on CUDA", "Only in A: the software device pthread-znver3, on PoCL"],
        ),
        (
            "a stranger's second card",
            vec![card("H100", 1), card("H100", 2)],
            vec![with(card("T4", 1), "CL_DEVICE_MAX_COMPUTE_UNITS", 40)],
            &["Only in A: 1 of its 2 H100 at 0000:02:00.0, on CUDA", "T4 in B, where A has H100"],
        ),
        ("a first device", vec![], vec![pocl()], &["Only in B: the software device pthread-znver3, on PoCL"]),
        (
            "a new driver",
            vec![card("H100", 1)],
            vec![pocl(), card("H100", 1)],
            &["Only in B: the software device pthread-znver3, on PoCL"],
        ),
        (
            "a version in the name",
            vec![processor("Clover", "llvmpipe (LLVM 15.0.6)"), processor("rusticl", "llvmpipe (LLVM 15.0.6)")],
            vec![processor("rusticl", "llvmpipe (LLVM 17.0.1)"), processor("Clover", "llvmpipe (LLVM 15.0.6)")],
            &["Called llvmpipe (LLVM 15.0.6) in A and llvmpipe (LLVM 17.0.1) in B"],
        ),
        (
            "a new name for the processor",
            vec![card("H100", 1), pocl()],
            vec![card("H100", 1), processor("PoCL", "cpu-znver3")],
            &["Called pthread-znver3 in A and cpu-znver3 in B"],
        ),
        (
            "another card in the slot",
            vec![card("H100", 1), units(card("T4", 2), 40)],
            vec![card("H100", 1), units(card("L4", 2), 58)],
            &["L4 in B, where A has T4"],
        ),
        (
            "an upgrade that renames one device and drops the other",
            vec![units(card("Old name", 1), 40), pocl()],
            vec![units(card("New name", 1), 40)],
            &["Only in A: the software device pthread-znver3, on PoCL", "Called Old name in A and New name in B"],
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
fn only_devices_that_are_shown_to_be_one_model_are_said_to_have_two_names() {
    let sized = |platform, name: &str, units: Option<u32>, gibibytes: Option<u64>| {
        let memory = gibibytes.map(|count| count << 30);
        let properties = json!({
            "CL_DEVICE_NAME": name, "CL_DEVICE_VENDOR": platform,
            "CL_DEVICE_MAX_COMPUTE_UNITS": units, "CL_DEVICE_GLOBAL_MEM_SIZE": memory,
        });
        (platform, properties)
    };
    let named = |platform, name| sized(platform, name, None, None);
    let cases = [
        (named("NVIDIA", "GeForce GTX 1060"), named("NVIDIA", "NVIDIA GeForce GTX 1060"), true),
        (processor("Intel", "Intel(R) Xeon(R) Gold"), processor("PoCL", "cpu-skylake-Intel(R) Xeon(R) Gold"), true),
        (sized("AMD", "Ellesmere", Some(36), Some(8)), sized("AMD", "gfx803", Some(36), Some(8)), true),
        (sized("AMD", "Ellesmere", Some(36), Some(8)), sized("AMD", "gfx803", Some(36), Some(4)), false),
        (named("AMD", "gfx1030"), named("AMD", "Radeon RX 6900 XT (navi21)"), false),
        (named("NVIDIA", "GeForce RTX 3060"), named("NVIDIA", "GeForce RTX 3060 Ti"), false),
        (sized("Arm", "Mali-T860", Some(4), Some(4)), sized("Qualcomm", "Adreno", Some(4), Some(4)), false),
        (processor("AMD", "AMD C-60"), processor("PoCL", "pthread-cortex-a57"), false),
    ];
    for (one, other, is_one_model) in cases {
        let told = changes(&Layout::new(&columns(&[machine(&[one]), machine(&[other])]), PLAIN));
        assert_eq!(told[0].starts_with("Called "), is_one_model, "{told:?}");
    }
}

/// Each set of devices that are held against each other, with its baseline first.
fn sets(layout: &Layout) -> Vec<String> {
    let names = |set: &Vec<usize>| Vec::from_iter(set.iter().map(|&index| &*layout.headings[index].device)).join(" | ");
    let mut sets: Vec<String> = layout.peer_sets().iter().map(names).collect();
    sets.sort();
    sets
}

fn integrated(name: &str) -> Listed {
    ("Intel", json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_HOST_UNIFIED_MEMORY": true }))
}

fn two_strangers() -> [Report; 2] {
    [
        machine(&[processor("PoCL", "Xeon"), integrated("UHD 630"), card("RTX 2080", 1)]),
        machine(&[processor("rusticl", "llvmpipe"), ("AMD", json!({ "CL_DEVICE_NAME": "gfx1151" }))]),
    ]
}

#[test]
fn strangers_pair_by_kind_and_their_main_gpus_lead() {
    let layout = Layout::new(&columns(&two_strangers()), PLAIN);
    assert_eq!(sets(&layout), ["RTX 2080 | gfx1151", "UHD 630", "Xeon | llvmpipe"]);
    assert_eq!(layout.headings[layout.baseline].device, "RTX 2080");
    assert_eq!(layout.headings[layout.pairs()[0].column].device, "gfx1151");
}

#[test]
fn the_same_device_pairs_before_the_main_ones_do_and_those_still_lead() {
    let reports = [machine(&[integrated("UHD 630"), card("GTX 1650", 1)]), machine(&[integrated("UHD 630")])];
    let layout = Layout::new(&columns(&reports), PLAIN);
    assert_eq!(sets(&layout), ["GTX 1650", "UHD 630 | UHD 630"]);
    assert_eq!(changes(&layout), ["Only in A: GTX 1650 at 0000:01:00.0, on CUDA"]);
    assert_eq!(layout.headings[layout.pairs()[0].baseline].device, "GTX 1650");
}

#[test]
fn a_person_can_change_a_pair_from_either_side() {
    let reports = two_strangers();
    let with_choice = |column: usize, counterpart| {
        let mut columns = columns(&reports);
        columns[column].counterpart = Some(counterpart);
        sets(&Layout::new(&columns, PLAIN))
    };
    assert_eq!(with_choice(4, Counterpart::Column(1)), ["RTX 2080", "UHD 630 | gfx1151", "Xeon | llvmpipe"]);
    assert_eq!(with_choice(1, Counterpart::Column(4)), with_choice(4, Counterpart::Column(1)));
    assert_eq!(with_choice(3, Counterpart::Nothing), ["RTX 2080 | gfx1151", "UHD 630", "Xeon", "llvmpipe"]);
}

#[test]
fn the_device_that_a_chosen_pair_leaves_over_is_the_one_only_there() {
    let reports = two_strangers();
    let mut columns = columns(&reports);
    let only_there = |columns: &[Column]| {
        let lost = Layout::new(columns, PLAIN).groups.remove(1).changes.into_iter();
        Vec::from_iter(lost.filter(|change| change.kind == ChangeKind::Lost).filter_map(|change| change.device))
    };
    assert_eq!(only_there(&columns), ["UHD 630"]);
    columns[4].counterpart = Some(Counterpart::Column(1));
    assert_eq!(only_there(&columns), ["RTX 2080"]);

    let (from_other_side, mut columns) = (Options { baseline: Some(4), ..PLAIN }, self::columns(&reports));
    columns[1].counterpart = Some(Counterpart::Column(4));
    let layout = Layout::new(&columns, from_other_side);
    assert_eq!(sets(&layout), ["RTX 2080", "gfx1151 | UHD 630", "llvmpipe | Xeon"]);
    assert_eq!(layout.headings[layout.pairs()[0].column].device, "UHD 630");
    assert!(changes(&layout).iter().any(|change| change.starts_with("Only in B: RTX 2080")));
}

#[test]
fn software_devices_are_left_out_only_beside_gpus_that_differ() {
    let shown = |reports: &[Report]| sets(&Layout::new(&columns(reports), Options { without_software: true, ..PLAIN }));
    assert_eq!(shown(&two_strangers()), ["RTX 2080 | gfx1151", "UHD 630"]);
    let with_processor = |name| machine(&[card("H100", 1), processor("PoCL", name)]);
    assert_eq!(shown(&[with_processor("old"), with_processor("new")]), ["H100 | H100", "old | new"]);
    assert_eq!(shown(&[with_processor("old"), machine(&[processor("PoCL", "only")])]), ["H100", "old | only"]);
}

#[test]
fn a_chip_that_two_drivers_list_is_used_through_its_makers() {
    let chip = |platform, is_unified: bool| {
        let properties = json!({ "CL_DEVICE_NAME": "gfx1151", "CL_DEVICE_VENDOR": "AMD" });
        with((platform, properties), "CL_DEVICE_HOST_UNIFIED_MEMORY", is_unified)
    };
    let report = machine(&[chip("rusticl", false), chip("AMD Accelerated Parallel Processing", true)]);
    assert_eq!(in_order_of_use(&report)[0].platform, 1);
}

#[test]
fn the_watched_device_is_the_main_one() {
    let [mut report, _] = two_strangers();
    let main = |report: &Report| report.device(in_order_of_use(report)[0]).unwrap().name().to_string();
    assert_eq!(main(&report), "RTX 2080");
    let platforms = json!([{ "devices": [{ "properties": { "CL_DEVICE_NAME": "UHD 630" } }] }]);
    let program = json!({ "name": "blur", "platforms": platforms, "chosen": [{ "platform": 0, "device": 0 }] });
    report.program = serde_json::from_value(program).unwrap();
    assert_eq!(main(&report), "UHD 630");
}

#[test]
fn dumps_sort_by_date_around_those_without_one() {
    let dated = |name, time: Option<&str>| {
        let mut report = Report::default();
        report.source.time = time.map(Into::into);
        (name, report)
    };
    let reports = vec![
        dated("after", Some("2026-03-01T10:30:00Z")),
        dated("paste", None),
        dated("before", Some("2026-03-01T12:00:00+02:00")),
    ];
    let sorted = sort_by_date(reports, |(_, report)| report);
    assert_eq!(Vec::from_iter(sorted.iter().map(|(name, _)| *name)), ["before", "paste", "after"]);
}

#[test]
fn noise_makes_no_group_and_the_gravest_group_comes_first() {
    let node = |memory: u64, cards: u8, driver: &str| {
        let mut devices = vec![with(processor("PoCL", "Xeon"), "CL_DEVICE_GLOBAL_MEM_SIZE", memory)];
        devices.extend((1..=cards).map(|bus| with(card("H100", bus), "CL_DRIVER_VERSION", driver)));
        machine(&devices)
    };
    // The sizes lie on both sides of a round number, which rounding them would split.
    let memory = |number: u64| (128 << 30) - 40_960 + 4096 * number;
    let mut reports: Vec<_> =
        (0..20).map(|n| node(memory(n), if n == 17 { 3 } else { 4 }, if n < 3 { "1" } else { "2" })).collect();
    reports.push(node(120 << 30, 4, "2"));
    let comparison = Comparison::arranged(&columns(&reports), FOLDED);
    let groups = Vec::from_iter(comparison.layout.groups.iter().map(|group| (&*group.files[0], group.files.len())));
    assert_eq!(groups, [("r3", 16), ("r17", 1), ("r0", 3), ("r20", 1)]);
    let memory = comparison.rows().find(|row| row.name() == Some(CL_DEVICE_GLOBAL_MEM_SIZE.name)).unwrap();
    assert_eq!(memory.cells.iter().filter(|cell| cell.differs).count(), 1);
}

#[test]
fn folding_never_hides_a_platforms_version() {
    for beside in [vec![], vec![card("H100", 1)]] {
        let reports = ["OpenCL 2.1 (3241.0)", "OpenCL 2.1 (3602.0)"].map(|version| {
            let mut report = machine(&beside);
            let platform = json!({ "properties": { "CL_PLATFORM_NAME": "AMD", "CL_PLATFORM_VERSION": version } });
            report.platforms.push(serde_json::from_value(platform).unwrap());
            report
        });
        for options in [PLAIN, FOLDED] {
            assert_eq!(Comparison::arranged(&columns(&reports), options).differences(), 1, "{beside:?}, {options:?}");
        }
    }
}

#[test]
fn a_cut_off_report_is_not_said_to_lack_a_finding() {
    let unavailable = machine(&[with(card("H100", 1), "CL_DEVICE_AVAILABLE", false)]);
    let mut other = machine(&[with(card("H100", 1), "CL_DEVICE_AVAILABLE", Json::Null)]);
    for is_cut_off in [false, true] {
        other.source.incomplete = is_cut_off;
        let comparison = Comparison::arranged(&columns(&[unavailable.clone(), other.clone()]), PLAIN);
        assert_eq!(comparison.layout.groups[1].baseline_findings.is_empty(), is_cut_off);
        assert_eq!(differing(&comparison).contains(&"Errors".into()), !is_cut_off);
    }
}

#[test]
fn the_same_card_in_the_same_slot_pairs_under_any_name() {
    let called = |name| {
        let host = json!({ "gpus": [{ "id": "1002:73bf", "address": "0000:01:00.0" }] });
        Report { host: serde_json::from_value(host).unwrap(), ..machine(&[card(name, 1)]) }
    };
    let layout = Layout::new(&columns(&[called("gfx1030"), called("Radeon RX 6800")]), PLAIN);
    assert_eq!(changes(&layout), ["Called gfx1030 in A and Radeon RX 6800 in B"]);
}

#[test]
fn a_device_that_is_known_only_by_its_board_pairs_and_is_not_renamed() {
    let amd = |name: Option<&str>, board| ("AMD", json!({ "CL_DEVICE_NAME": name, "CL_DEVICE_BOARD_NAME_AMD": board }));
    let dump = machine(&[amd(Some("gfx1030"), "RX 6800"), amd(Some("gfx906"), "Radeon VII")]);
    let log = machine(&[amd(None, "Radeon VII"), amd(None, "RX 6800")]);
    let comparison = Comparison::arranged(&columns(&[dump, log]), PLAIN);
    assert_eq!((changes(&comparison.layout), comparison.differences()), (vec![], 0));
}

#[test]
fn a_device_that_a_cut_off_report_lacks_is_not_called_lost() {
    let mut cut = machine(&[card("H100", 1)]);
    cut.source.incomplete = true;
    let comparison = Comparison::arranged(&columns(&[machine(&[card("H100", 1), card("T4", 2)]), cut]), PLAIN);
    assert_eq!(changes(&comparison.layout), ["Only in A, but B ends early: T4 at 0000:02:00.0, on CUDA"]);
    assert!(!differing(&comparison).contains(&"Absent from this report".into()));
}

#[test]
fn a_platform_whose_devices_are_cut_off_is_not_called_empty() {
    let mut cut = machine(&[card("H100", 1), processor("PoCL", "Xeon")]);
    cut.platforms[1].devices.clear();
    cut.source.incomplete = true;
    let comparison = Comparison::arranged(&columns(&[machine(&[card("H100", 1)]), cut]), PLAIN);
    assert_eq!(changes(&comparison.layout), [""; 0]);
}

#[test]
fn a_device_that_a_selection_lacks_is_not_called_lost() {
    let mut chosen = machine(&[card("H100", 1)]);
    chosen.source.selection = true;
    let comparison = Comparison::arranged(&columns(&[machine(&[card("H100", 1), card("T4", 2)]), chosen]), PLAIN);
    assert_eq!(
        changes(&comparison.layout),
        ["Only in A, but B is no full list of devices: T4 at 0000:02:00.0, on CUDA"]
    );
    assert_eq!(comparison.differences(), 0);
}

#[test]
fn a_space_that_a_wrapped_line_gained_or_lost_is_no_difference() {
    let reports = ["GeForce RTX 3060", "GeForceRTX 3060", "GeForce RTX 30 60"].map(|name| machine(&[card(name, 1)]));
    for options in [PLAIN, FOLDED] {
        let comparison = Comparison::arranged(&columns(&reports), options);
        assert_eq!((changes(&comparison.layout), comparison.differences()), (vec![], 0));
    }
}

#[test]
fn a_fact_of_the_system_makes_no_group_and_is_named() {
    let reports = ["6.1.0", "6.8.0"].map(|kernel| {
        let host = serde_json::from_value(json!({ "kernel": kernel })).unwrap();
        Report { host: Some(host), ..machine(&[card("H100", 1)]) }
    });
    let comparison = Comparison::arranged(&columns(&reports), FOLDED);
    assert_eq!(comparison.layout.groups.len(), 1);
    assert_eq!(comparison.varying_facts(0), ["Kernel"]);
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
        let layout = Layout::new(&columns, Options { fold, side_by_side, ..PLAIN });
        let mut members: Vec<_> = layout.headings.iter().flat_map(|heading| heading.members.clone()).collect();
        members.sort();
        prop_assert_eq!(members, (0..columns.len()).collect::<Vec<_>>());
        prop_assert_eq!(layout.groups.iter().map(|group| group.files.len()).sum::<usize>(), reports.len());
        prop_assert!(layout.groups.iter().all(|group| group.files.len() <= layout.groups[0].files.len()));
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
        prop_assert!(differing(&comparison).contains(&"Absent from this report".into()));
        prop_assert_eq!(changes(&comparison.layout).len(), 1);
    }
}
