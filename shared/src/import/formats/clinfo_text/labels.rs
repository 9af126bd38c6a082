//! The labels of clinfo's lines. `clinfo::layout` has today's, which `clreport clinfo` also prints.

use std::sync::LazyLock;

use super::older;
use crate::clinfo::layout::{self, DEVICE_LINES, LineLayout, PLATFORM_LINES, Wording};
use crate::import::common::fact::LoaderField;
use crate::import::formats::clinfo_common::LOADER_FIELDS;
use crate::import::formats::labels::Labels;

#[derive(Clone, Copy)]
pub enum Label {
    Property(&'static LineLayout),
    /// A `Yes`, a `No` or a number, which a line above it reads.
    Flag,
    FirstWorkItemSize,
    PlatformCount,
    DeviceCount,
    OfflineDeviceCount,
    TrailerHeading,
    End,
    Loader(LoaderField),
}

pub static LABELS: LazyLock<Labels<Label>> = LazyLock::new(all_labels);

fn all_labels() -> Labels<Label> {
    let mut labels = vec![
        (layout::PLATFORM_COUNT.human, Label::PlatformCount),
        (layout::DEVICE_COUNT.human, Label::DeviceCount),
        (layout::OFFLINE_DEVICE_COUNT.human, Label::OfflineDeviceCount),
        (older::OFFLINE_DEVICE_COUNT, Label::OfflineDeviceCount),
        (older::WORK_ITEM_SIZE[0], Label::FirstWorkItemSize),
        (older::WORK_ITEM_SIZE[1], Label::Flag),
        (older::WORK_ITEM_SIZE[2], Label::Flag),
        (layout::NULL_PLATFORM_HEADING, Label::TrailerHeading),
        (layout::END.human, Label::End),
        (layout::LOADER_HEADING, Label::TrailerHeading),
    ];
    let lines = || PLATFORM_LINES.iter().chain(DEVICE_LINES);
    for line in lines() {
        labels.push((line.label, Label::Property(line)));
    }
    for &(old, new) in older::LABELS {
        if let Some(line) = lines().find(|line| line.label.trim_start() == new) {
            labels.push((old, Label::Property(line)));
        }
    }
    for line in lines() {
        if let Wording::Checklist(words) | Wording::ProvidedChecklist(words) = line.wording {
            labels.extend(words.human.iter().map(|&(_, flag)| (flag, Label::Flag)));
        }
    }
    labels.push((layout::LOCAL_THREAD_EXECUTION, Label::Flag));
    labels.extend(older::FLAGS.map(|flag| (flag, Label::Flag)));
    labels.extend(LOADER_FIELDS.map(|(caption, field)| (caption.human, Label::Loader(field))));
    Labels::new(labels)
}
