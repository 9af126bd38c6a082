//! `clinfo --list`: the names of platforms and devices, as a tree.

use super::lines::{Dialect, Fact};
use super::paste::Line;
use crate::catalogue::Key;
use crate::report::{SourceFormat, Value};

pub static DIALECT: Dialect = Dialect {
    format: SourceFormat::ClinfoList,
    openers: &["Platform #0:"],
    recognises: |text| entry(text).is_some(),
    is_unaligned_text: |_| false,
    is_row: |_, _| false,
    read,
};

enum Entry<'a> {
    Platform { index: usize, name: &'a str },
    Device { name: &'a str, is_offline: bool, has_successor: bool },
}

fn entry(text: &str) -> Option<Entry<'_>> {
    let (label, name) = text.split_at(text.bytes().take(40).position(|byte| byte == b':')?);
    let name = name[1..].trim();
    let (words, number) = label.rsplit_once('#')?;
    let index = number.parse().ok()?;
    // Markdown takes the backtick of the last branch, and some editors make a dash of the rest.
    let kind = words.trim_start_matches(['+', '`', '\\', '-', '–', '—', ' ', '\t']);
    let is_branch = words[..words.len() - kind.len()].contains(['-', '–', '—']) && !words.starts_with("- ");
    match kind.trim_end() {
        "Platform" if kind.len() == words.len() => Some(Entry::Platform { index, name }),
        kind @ ("Device" | "Offline Device") if is_branch => {
            Some(Entry::Device { name, is_offline: kind != "Device", has_successor: words.starts_with('+') })
        }
        _ => None,
    }
}

fn read<'a>(line: &'a Line, following: &'a [Line]) -> Option<Vec<Fact<'a>>> {
    let named = |key, name: &str| Fact::Property(key, Value::Text(name.replace('\t', " ")));
    let next = following.iter().find(|line| line.is_entry).and_then(|line| entry(line.trimmed()));
    let is_device_next = matches!(next, Some(Entry::Device { .. }));
    Some(match entry(line.trimmed())? {
        Entry::Platform { index, name } => {
            // Other programs number their platforms too, and go on in another way.
            let goes_on_otherwise = following.first().is_some_and(|line| !line.is_entry && line.text.contains("evice"));
            if !line.open && (name.is_empty() || goes_on_otherwise && !is_device_next && next.is_none()) {
                return None;
            }
            vec![Fact::NextPlatform(index), named(Key::CL_PLATFORM_NAME, name)]
        }
        Entry::Device { name, is_offline, has_successor } => {
            let offline = is_offline.then_some(Fact::OfflineDevices);
            let gap = (has_successor && !is_device_next).then_some(Fact::Gap);
            offline.into_iter().chain([Fact::NextDevice, named(Key::CL_DEVICE_NAME, name)]).chain(gap).collect()
        }
    })
}
