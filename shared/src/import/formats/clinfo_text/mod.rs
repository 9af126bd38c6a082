//! clinfo's usual output, for people.

mod labels;
mod older;
mod properties;
mod trailer;

use super::clinfo_common::fatal_error;
use super::{bits, rows};
use crate::catalogue::{Key, Type};
use crate::clinfo::ending::End;
use crate::clinfo::layout;
use crate::import::common::fact::Fact;
use crate::import::common::format::{Format, LabelledReader, Layout, Reader};
use crate::import::common::line::{PastedLine, has_gap};
use crate::report::SourceFormat;
use labels::{LABELS, Label};

pub static FORMAT: Format = Format {
    name: SourceFormat::Clinfo,
    anchors: &["Number of platforms", "Platform Name", "Device Name", "Device Extensions", "Max compute units"],
    hidden_bits: &[
        (Key::CL_DEVICE_HALF_FP_CONFIG, bits::CORRECTLY_ROUNDED),
        (Key::CL_DEVICE_DOUBLE_FP_CONFIG, bits::CORRECTLY_ROUNDED),
        (Key::CL_DEVICE_QUEUE_PROPERTIES, bits::BEYOND_PROFILING),
        (Key::CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, bits::BEYOND_PROFILING),
        (Key::CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, bits::BEYOND_PROFILING),
    ],
    reader: Reader::Labelled(LabelledReader {
        first_lines: &[layout::PLATFORM_COUNT.human],
        recognises: |text| label(text).is_some() || trailer::recognises(text) || fatal_error(text).is_some(),
        label_length: Some(label_length),
        is_unaligned_text,
        is_row,
        read,
        layout: Layout {
            first_of_platform: Key::CL_PLATFORM_NAME,
            first_of_device: Key::CL_DEVICE_NAME,
            labels_end_with_colon: false,
            lists_only_names: false,
            has_null_platform_section: true,
            is_report: |tally| tally.has_first_line || tally.keys.len() >= 3,
        },
    }),
};

/// A line's label, and its value with the spaces before it.
fn label(text: &str) -> Option<(Label, &str)> {
    let (label, rest) = LABELS.find(text)?;
    let value = rest.trim_start();
    let fits = match label {
        Label::PlatformCount | Label::DeviceCount => value.parse::<u32>().is_ok(),
        Label::End => End::read(value).is_some(),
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
fn label_length(text: &str) -> Option<usize> {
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
fn is_row(entry: &str, line: &PastedLine) -> bool {
    let text = line.trimmed();
    if line.is_entry && !text.starts_with(layout::FAMILY_PROPERTIES) {
        return false;
    }
    let Some((Label::Property(property), _)) = LABELS.find(entry) else { return false };
    match property.keys.first().map(|key| key.ty) {
        Some(Type::NamedVersions) => !line.is_entry && is_row_of_versions(line),
        Some(Type::QueueFamilies) => {
            let has_heading =
                text.starts_with(layout::FAMILY_PROPERTIES) || text.starts_with(layout::FAMILY_CAPABILITIES);
            has_heading || ends_with_bracketed_number(text) || line.indent() >= layout::VALUE_COLUMN
        }
        _ => false,
    }
}

/// A whole row, or what wrapping leaves of one: a name that waits for its version, or a piece of the version.
fn is_row_of_versions(line: &PastedLine) -> bool {
    let text = line.trimmed();
    let is_identifier = !text.contains([' ', ':'])
        && text.contains(['_', '-', '.'])
        && text.contains(|c: char| c.is_ascii_alphabetic());
    let ends_with_packed_version = last_word(text).starts_with('0') && is_numeric(last_word(text));
    ends_with_bracketed_number(text)
        || text == "OpenCL C"
        || is_identifier
        || ends_with_packed_version
        || line.indent() >= layout::VALUE_COLUMN
}

fn ends_with_bracketed_number(text: &str) -> bool {
    text.ends_with(')') && is_numeric(last_word(text))
}

fn last_word(text: &str) -> &str {
    text.rsplit([' ', '\t']).next().unwrap_or_default()
}

fn is_numeric(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_hexdigit() || "x(.)".contains(c))
}

fn read<'a>(line: &'a PastedLine, following: &'a [PastedLine]) -> Option<Vec<Fact<'a>>> {
    let text = line.trimmed();
    if let Some(fact) = fatal_error(text) {
        return Some(vec![fact]);
    }
    let Some((label, value)) = label(text) else { return trailer::read(text) };
    let value = value.trim_start();
    Some(match label {
        Label::Property(property) => properties::read(property, value, following)?,
        Label::Flag => Vec::new(),
        Label::FirstWorkItemSize => vec![rows::work_item_sizes(value, following, &older::WORK_ITEM_SIZE[1..])?],
        Label::PlatformCount => vec![Fact::PlatformCount(value.parse().ok()?)],
        Label::DeviceCount => vec![Fact::DeviceCount(value.parse().ok()?)],
        Label::OfflineDeviceCount => vec![Fact::OfflineDevices],
        Label::End => vec![Fact::End(End::read(value)?)],
        Label::TrailerHeading => vec![Fact::PastDevices],
        Label::Loader(field) => vec![Fact::PastDevices, Fact::Loader(field, value)],
    })
}
