//! Values in the human form. One may run on over several lines.

use super::{choice, choice_groups, flags, handles, hex, join, labelled, one_key, pci};
use crate::catalogue::{Key, Type};
use crate::clinfo::Form::Human;
use crate::clinfo::layout::Wording::{self, *};
use crate::clinfo::layout::words::{QUEUE, QUEUE_FAMILY};
use crate::clinfo::layout::{
    EMPTY, FAMILY_CAPABILITIES, FAMILY_PROPERTIES, LOCAL_THREAD_EXECUTION, LineLayout, VALUE_COLUMN, Words,
};
use crate::clinfo::owner::Owner;
use crate::display::printable;
use crate::report::{NamedVersion, PciAddress, QueueFamily, Value};

const SEPARATOR: &str = ", ";
/// The room for a name that has a version or a count after it.
const NAME_WIDTH: usize = 65;

/// The value of a whole line, which may join several properties. `None` if the report lacks one of them.
pub fn line(owner: Owner, line: &LineLayout) -> Option<String> {
    let first = *line.keys.first()?;
    let number = |index: usize| owner.number(line.keys[index]);
    Some(match line.wording {
        MajorMinor => format!("{}.{}", number(0)?, number(1)?),
        VectorWidths => vector_widths(owner, first, number(0)?, number(1)),
        Architecture => format!("{}, {}-Endian", number(0)?, if number(1)? == 0 { "Big" } else { "Little" }),
        ImageSize if line.keys.len() == 2 => format!("{}x{}", number(1)?, number(0)?),
        ImageSize => format!("{}x{}x{}", number(1)?, number(0)?, number(2)?),
        NvidiaTopology => pci(nvidia_address(owner, number(0)?, number(1)?, number(2))),
        wording => one_key(owner, first, wording, Human)?,
    })
}

/// `None` for a value that is plain text.
pub(super) fn value(owner: Owner, key: Key, wording: Wording, value: &Value) -> Option<String> {
    Some(match (wording, value) {
        (_, &Value::Bool(yes)) => yes_or_no(yes).into(),
        (Hex, &Value::Number(number)) => hex(number),
        (Memory, &Value::Number(bytes)) if bytes > 1024 => format!("{bytes} ({})", size(bytes as f64)),
        (BitsAndBytes, &Value::Number(bits)) => format!("{bits} bits ({} bytes)", bits / 8),
        (TimeOffset, &Value::Number(nanoseconds)) => format!("{nanoseconds}ns ({})", date(nanoseconds)?),
        (BitRanges, &Value::Number(bits)) => bit_ranges(bits),
        (Choice(words), &Value::Number(number)) => choice(words, number, Human),
        (Flags(words), &Value::Number(bits)) => flags(words, bits, Human).join(SEPARATOR),
        (Checklist(words), &Value::Number(bits)) => checklist(words, bits) + &local_threads(owner, key),
        (ProvidedChecklist(words), &Value::Number(bits)) => {
            format!("({}){}", owner.providers(key).join(SEPARATOR), checklist(words, bits))
        }
        (Numbers(separator), Value::Numbers(numbers)) => join(numbers, separator, u64::to_string),
        (FreeMemory, Value::Numbers(sizes)) => join(sizes, " ", |&kib| format!("{kib} ({})", size(kib as f64 * 1024.))),
        (Choices(words), Value::Numbers(values)) => join(values, SEPARATOR, |&value| choice(words, value, Human)),
        (ChoiceGroups(words), Value::Numbers(values)) => choice_groups(words, values, SEPARATOR, Human),
        (_, Value::Numbers(addresses)) if matches!(key.ty, Type::Handles) => handles(addresses, SEPARATOR),
        (_, Value::Version(version)) => format!("{} ({version})", hex(version.packed().into())),
        (_, Value::NamedVersions(entries)) => join(entries, &next_line(), named_version),
        (_, Value::QueueFamilies(families)) => join(families, &next_line(), queue_family),
        _ => return None,
    })
}

pub fn providers(owner: Owner, key: Key) -> String {
    let providers = owner.providers(key);
    if providers.is_empty() { EMPTY.into() } else { format!("({})", providers.join(SEPARATOR)) }
}

fn yes_or_no(yes: bool) -> &'static str {
    if yes { "Yes" } else { "No" }
}

fn next_line() -> String {
    format!("\n{:VALUE_COLUMN$}", "")
}

fn checklist(words: &Words, bits: u64) -> String {
    words.human.iter().map(|&(mask, word)| check(word, bits & mask != 0)).collect()
}

fn check(word: &str, yes: bool) -> String {
    format!("\n{}", labelled(2, word, yes_or_no(yes)))
}

fn local_threads(owner: Owner, key: Key) -> String {
    let listed = owner.has_extension("cl_intel_exec_by_local_thread") == Some(true);
    if listed && key == Key::CL_DEVICE_QUEUE_PROPERTIES { check(LOCAL_THREAD_EXECUTION, true) } else { String::new() }
}

/// To four significant digits, in the largest unit that the size exceeds.
fn size(bytes: f64) -> String {
    const UNITS: [&str; 8] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB"];
    let power = (1..UNITS.len() as i32).take_while(|&power| bytes > 1024f64.powi(power)).count();
    let amount = bytes / 1024f64.powi(power as i32);
    let decimals = match amount {
        ..10. => 3,
        ..100. => 2,
        ..1000. => 1,
        _ => 0,
    };
    let digits = format!("{amount:.decimals$}");
    let digits = if decimals == 0 { &digits } else { digits.trim_end_matches('0').trim_end_matches('.') };
    format!("{digits}{}", UNITS[power])
}

fn date(nanoseconds: u64) -> Option<String> {
    let time = chrono::DateTime::from_timestamp((nanoseconds / 1_000_000_000) as i64, 0)?;
    Some(time.format("%a %b %e %T %Y").to_string())
}

fn bit_ranges(bits: u64) -> String {
    let positions: Vec<u32> = (0..u64::BITS).filter(|position| bits >> position & 1 == 1).collect();
    join(positions.chunk_by(|left, right| left + 1 == *right), SEPARATOR, |run| match run {
        [first, .., last] => format!("{first}-{last}"),
        single => join(single, "", u32::to_string),
    })
}

/// OpenCL 1.0 has no native widths.
fn vector_widths(owner: Owner, key: Key, preferred: u64, native: Option<u64>) -> String {
    let widths = format!("{preferred:8} / {:8}", native.map_or(EMPTY.into(), |native| native.to_string()));
    match key {
        Key::CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF | Key::CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE => {
            format!("{widths} {}", providers(owner, key))
        }
        _ => widths,
    }
}

/// Drivers disagree on how the slot holds the device and the function, so the standard query comes first.
fn nvidia_address(owner: Owner, bus: u64, slot: u64, domain: Option<u64>) -> PciAddress {
    match owner.value(Key::CL_DEVICE_PCI_BUS_INFO_KHR) {
        Some(&Value::Pci(address)) => address,
        _ => PciAddress {
            domain: domain.map(|domain| domain as u32),
            bus: (bus & 0xFF) as u32,
            device: (slot >> 3 & 0xFF) as u32,
            function: (slot & 7) as u32,
        },
    }
}

fn named_version(entry: &NamedVersion) -> String {
    format!("{:NAME_WIDTH$}{:>8} ({})", printable(&entry.name), hex(entry.version.packed().into()), entry.version)
}

fn queue_family(family: &QueueFamily) -> String {
    let detail = |label: &str, words, bits| {
        let width = VALUE_COLUMN + NAME_WIDTH - 2;
        format!("\n{label:>width$}  {}", flags(words, bits, Human).join(SEPARATOR))
    };
    let properties = detail(FAMILY_PROPERTIES, &QUEUE, family.properties);
    let capabilities =
        family.capabilities.map(|bits| detail(FAMILY_CAPABILITIES, &QUEUE_FAMILY, bits)).unwrap_or_default();
    format!("{:NAME_WIDTH$}({}){properties}{capabilities}", printable(&family.name), family.count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_four_significant_digits() {
        let cases = [
            (0., "0B"),
            (1024., "1024B"),
            (1025., "1.001KiB"),
            (65536., "64KiB"),
            (102400., "100KiB"),
            (1023960., "1000KiB"),
            (1048576., "1024KiB"),
            (85017493504., "79.18GiB"),
            (u64::MAX as f64, "16EiB"),
            (u64::MAX as f64 * 1024., "16ZiB"),
        ];
        for (bytes, expected) in cases {
            assert_eq!(size(bytes), expected, "{bytes}");
        }
    }

    #[test]
    fn runs_of_bits_become_ranges() {
        for (bits, expected) in [(0, ""), (0b1, "0"), (0b1101, "0, 2-3"), (0x50005, "0, 2, 16, 18"), (u64::MAX, "0-63")]
        {
            assert_eq!(bit_ranges(bits), expected, "{bits:#x}");
        }
    }

    #[test]
    fn dates_are_in_utc_with_a_padded_day() {
        assert_eq!(date(0).unwrap(), "Thu Jan  1 00:00:00 1970");
        assert_eq!(date(1_700_000_000_999_999_999).unwrap(), "Tue Nov 14 22:13:20 2023");
    }
}
