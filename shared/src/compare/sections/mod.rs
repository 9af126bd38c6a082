//! The rows of a comparison, section by section.
//!
//! A new section is a function from the columns to rows, and a line in [`all`]. It only says what each device has:
//! folding, marking, searching and exporting follow from that. If its rows are compared and are about a device,
//! add their values to the device's fingerprint in `machines/fingerprint.rs`.

mod builds;
mod captures;
mod changes;
mod extensions;
mod images;
mod kernel_test;
mod machine;
mod program;
mod properties;
mod self_tests;
mod sparse;
mod speed;

pub(super) use builds::hash_builds;
pub(super) use captures::{capture_fingerprint, where_results_part};
pub(super) use changes::device_changes;
pub(super) use program::{program_failures, program_fingerprint};
pub(super) use speed::speed_cells;

use super::Column;
use super::table::TableSection;
use crate::catalogue::Group;
use machine::MachineRows;
use properties::PropertyRows;

pub(super) const EXTENSIONS: &str = "Extensions";
pub(super) const FEATURES: &str = "OpenCL C features";
pub const DEVICE_CHANGES_SECTION: &str = "Unpaired devices";
pub const FINDINGS_SECTION: &str = "Findings";
pub(super) const MACHINE_SECTION: &str = "Machine";
const PROGRAM_SECTION: &str = "Program";
const CAPTURE_SECTION: &str = "Captured launches";
const EMPTY_PLATFORMS_SECTION: &str = "Versions of platforms";

/// Whether a section's cells are the same in all the columns of a machine.
pub fn is_about_machines(title: &str) -> bool {
    [
        DEVICE_CHANGES_SECTION,
        FINDINGS_SECTION,
        PROGRAM_SECTION,
        CAPTURE_SECTION,
        EMPTY_PLATFORMS_SECTION,
        MACHINE_SECTION,
    ]
    .contains(&title)
}

pub(super) fn all(columns: &[Column]) -> Vec<TableSection> {
    let section = |title, rows| TableSection { title, rows };
    let properties = PropertyRows::new(columns);
    let property_section = |group: Group| section(group.title(), properties.of_group(group));
    let machines = MachineRows::new(columns);

    let mut sections = vec![
        section(FINDINGS_SECTION, machines.findings()),
        section(PROGRAM_SECTION, machines.program()),
        section(CAPTURE_SECTION, machines.captures()),
    ];
    sections.extend(Group::ALL.into_iter().filter(|&group| group < Group::Extensions).map(property_section));
    sections.extend([
        section(EXTENSIONS, extensions::device_rows(columns)),
        section(FEATURES, extensions::feature_rows(columns)),
        section("Image formats", images::rows(columns)),
        section("Kernel test", kernel_test::rows(columns)),
        section("Self-tests", self_tests::rows(columns)),
        section("Speed", speed::rows(columns)),
        section("Builds", builds::rows(columns)),
        property_section(Group::Platform),
        section(EMPTY_PLATFORMS_SECTION, machines.empty_platforms()),
        section("Platform extensions", extensions::platform_rows(columns)),
        section("Other properties", properties::unknown_rows(columns)),
        section(MACHINE_SECTION, machines.evidence()),
        section("Source", machines.source()),
    ]);
    sections
}
