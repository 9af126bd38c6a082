//! The rows of a comparison, section by section.
//!
//! A new section is a function from the columns to rows, and a line in [`all`]. It only says what each device has:
//! folding, marking, searching and exporting follow from that. If its rows are compared and are about a device,
//! add their values to the device's fingerprint in `machines/inventory.rs`.

mod builds;
mod changes;
mod extensions;
mod images;
mod kernel_test;
mod machine;
mod program;
mod properties;
mod self_tests;
mod speed;

pub(super) use changes::device_changes;
pub(super) use program::program_fingerprint;
pub(super) use speed::speed_cells;

use super::Column;
use super::table::TableSection;
use crate::catalogue::Group;
use machine::MachineRows;
use properties::PropertyRows;

pub(super) const EXTENSIONS: &str = "Extensions";
pub(super) const FEATURES: &str = "OpenCL C features";
pub const DEVICE_CHANGES_SECTION: &str = "Lost and added";
pub const FINDINGS_SECTION: &str = "Findings";
pub(super) const MACHINE_SECTION: &str = "Machine";

pub(super) fn all(columns: &[Column]) -> Vec<TableSection> {
    let section = |title, rows| TableSection { title, rows };
    let properties = PropertyRows::new(columns);
    let property_section = |group: Group| section(group.title(), properties.of_group(group));
    let machines = MachineRows::new(columns);

    let mut sections = vec![section(FINDINGS_SECTION, machines.findings()), section("Program", machines.program())];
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
        section("Platform extensions", extensions::platform_rows(columns)),
        section("Other properties", properties::unknown_rows(columns)),
        section(MACHINE_SECTION, machines.evidence()),
        section("Source", machines.source()),
    ]);
    sections
}
