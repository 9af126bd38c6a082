//! clinfo's usual output, for people. `clinfo::layout` has its labels.

mod older;
mod properties;
mod trailer;

use std::sync::LazyLock;

use super::clinfo_raw::LOADER_FIELDS;
use super::lines::{self, Dialect, Fact, Labels};
use super::machine::LoaderField;
use super::paste::{Line, has_gap};
use super::values;
use crate::catalogue::Type;
use crate::clinfo::layout::{self, DEVICE_LINES, PLATFORM_LINES, Wording};
use crate::report::{Failure, SourceFormat};

pub static DIALECT: Dialect = Dialect {
    format: SourceFormat::Clinfo,
    openers: &[layout::PLATFORM_COUNT.human],
    recognises: |text| label(text).is_some() || trailer::recognises(text) || fatal_error(text).is_some(),
    is_unaligned_text,
    is_row,
    read,
};

#[derive(Clone, Copy)]
enum Label {
    Property(&'static layout::LineLayout),
    /// A `Yes`, a `No` or a number, which a line above it reads.
    Flag,
    FirstWorkItemSize,
    PlatformCount,
    DeviceCount,
    OfflineDeviceCount,
    TrailerHeading,
    Loader(LoaderField),
}

static LABELS: LazyLock<Labels<Label>> = LazyLock::new(|| {
    let lines = || PLATFORM_LINES.iter().chain(DEVICE_LINES);
    let checklists = lines().filter_map(|line| match line.wording {
        Wording::Checklist(words) | Wording::ProvidedChecklist(words) => Some(words),
        _ => None,
    });
    let flags = checklists.flat_map(|words| words.human).map(|flag| flag.1).chain([layout::LOCAL_THREAD_EXECUTION]);
    let renamed = older::LABELS
        .iter()
        .filter_map(|&(old, new)| Some((old, Label::Property(lines().find(|line| line.label.trim_start() == new)?))));
    let captions = [
        (layout::PLATFORM_COUNT.human, Label::PlatformCount),
        (layout::DEVICE_COUNT.human, Label::DeviceCount),
        (layout::OFFLINE_DEVICE_COUNT.human, Label::OfflineDeviceCount),
        (older::OFFLINE_DEVICE_COUNT, Label::OfflineDeviceCount),
        (older::WORK_ITEM_SIZE[0], Label::FirstWorkItemSize),
        (older::WORK_ITEM_SIZE[1], Label::Flag),
        (older::WORK_ITEM_SIZE[2], Label::Flag),
        (layout::NULL_PLATFORM_HEADING, Label::TrailerHeading),
        (layout::LOADER_HEADING, Label::TrailerHeading),
    ];
    let mut labels = Vec::from(captions);
    labels.extend(lines().map(|line| (line.label, Label::Property(line))).chain(renamed));
    labels.extend(flags.chain(older::FLAGS).map(|flag| (flag, Label::Flag)));
    labels.extend(LOADER_FIELDS.map(|(caption, field)| (caption.human, Label::Loader(field))));
    Labels::new(labels)
});

/// A line's label, and its value with the spaces before it.
fn label(text: &str) -> Option<(Label, &str)> {
    let (label, rest) = LABELS.find(text)?;
    let value = rest.trim_start();
    let fits = match label {
        Label::PlatformCount | Label::DeviceCount => value.parse::<u32>().is_ok(),
        Label::Flag => value.parse::<u64>().is_ok() || "Yes".starts_with(value) || "No".starts_with(value),
        // Labels such as `int` and `Local` also start sentences and build logs.
        Label::Property(line) if !line.label.trim_start().contains(' ') => {
            value.starts_with(|c: char| c.is_ascii_digit() || c == '<')
        }
        _ => !value.starts_with([':', '=']),
    };
    fits.then_some((label, rest))
}

/// In a text that may go on to other entries.
pub fn label_length(text: &str) -> Option<usize> {
    let Some((found, rest)) = LABELS.find(text) else { return trailer::call_length(text) };
    let is_label = !matches!(found, Label::Property(_)) || label(text).is_some();
    is_label.then_some(text.len() - rest.len())
}

fn is_unaligned_text(text: &str) -> bool {
    let Some((Label::Property(line), rest)) = label(text) else { return false };
    let is_text = line.keys.first().is_some_and(|key| matches!(key.ty, Type::Text | Type::List(_)));
    is_text && !rest.is_empty() && !has_gap(&rest[..rest.len() - rest.trim_start().len()])
}

/// Lists with versions, and queue families, take a row for each item.
fn is_row(entry: &str, line: &Line) -> bool {
    let text = line.trimmed();
    if line.is_entry && !text.starts_with(layout::FAMILY_PROPERTIES) {
        return false;
    }
    let Some((Label::Property(property), _)) = LABELS.find(entry) else { return false };
    let is_numeric = |word: &str| word.chars().all(|c| c.is_ascii_hexdigit() || "x(.)".contains(c));
    let last_word = text.rsplit([' ', '\t']).next().unwrap_or_default();
    let ends_a_row = last_word.ends_with(')') && is_numeric(last_word);
    match property.keys.first().map(|key| key.ty) {
        Some(Type::NamedVersions) => {
            // What wrapping leaves: a name that waits for its version, or the pieces of a version.
            let is_name = text == "OpenCL C"
                || !text.contains([' ', ':'])
                    && text.contains(['_', '-', '.'])
                    && text.contains(|c: char| c.is_ascii_alphabetic());
            let is_piece =
                is_name || last_word.starts_with('0') && is_numeric(last_word) || line.indent() >= layout::VALUE_COLUMN;
            !line.is_entry && (ends_a_row || is_piece)
        }
        Some(Type::QueueFamilies) => {
            let heads = [layout::FAMILY_PROPERTIES, layout::FAMILY_CAPABILITIES];
            ends_a_row || line.indent() >= layout::VALUE_COLUMN || heads.iter().any(|head| text.starts_with(head))
        }
        _ => false,
    }
}

fn read<'a>(line: &'a Line, following: &'a [Line]) -> Option<Vec<Fact<'a>>> {
    let text = line.trimmed();
    let Some((label, value)) = label(text) else {
        return fatal_error(text).map(|fact| vec![fact]).or_else(|| trailer::read(line));
    };
    let value = value.trim_start();
    Some(match label {
        Label::Property(property) => properties::read(property, value, following)?,
        Label::Flag => Vec::new(),
        Label::FirstWorkItemSize => vec![lines::work_item_sizes(value, following, &older::WORK_ITEM_SIZE[1..])?],
        Label::PlatformCount => vec![Fact::PlatformCount(value.parse().ok()?)],
        Label::DeviceCount => vec![Fact::DeviceCount(value.parse().ok()?)],
        Label::OfflineDeviceCount => vec![Fact::OfflineDevices],
        Label::TrailerHeading => vec![Fact::PastDevices],
        Label::Loader(field) => vec![Fact::PastDevices, Fact::Loader(field, value)],
    })
}

/// Reads the line with which clinfo gives up, such as `main:3415: number of platforms : error -6`.
pub fn fatal_error(text: &str) -> Option<Fact<'static>> {
    if !text.starts_with("main:") && !text.starts_with("gatherPlatformInfo:") {
        return None;
    }
    let failure = Failure::Error(values::error_code(text)?);
    Some(if text.contains("number of devices") { Fact::NoDevices(failure) } else { Fact::NoPlatforms(failure) })
}
