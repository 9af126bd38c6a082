//! The values of clinfo's lines, one of which may hold several properties.

use super::{LABELS, Label};
use crate::catalogue::{Key, Type};
use crate::clinfo::layout::{self, Wording, Words, words};
use crate::import::lines::{self, Fact};
use crate::import::paste::Line;
use crate::import::values::{self, quantity};
use crate::report::{QueueFamily, Value};

pub fn read(property: &layout::LineLayout, text: &str, following: &[Line]) -> Option<Vec<Fact<'static>>> {
    let Some(&key) = property.keys.first() else {
        let is_probe = matches!(property.wording, Wording::KernelMultiple);
        return Some(if is_probe { vec![Fact::KernelMultiple(values::kernel_multiple(text)?)] } else { Vec::new() });
    };
    if let Some((named, failure)) = values::failure(text) {
        // OpenCL 1.0 has no native widths, and clinfo then blames the preferred one.
        let is_native = matches!(property.wording, Wording::VectorWidths);
        let failed =
            if is_native { property.keys.last().copied() } else { named.filter(|key| property.keys.contains(key)) };
        return Some(vec![Fact::Failed(failed.unwrap_or(key), failure)]);
    }
    let value = match property.wording {
        _ if values::is_absent(key, text) => return Some(Vec::new()),
        Wording::ProvidedChecklist(_) if text == layout::EMPTY => return Some(Vec::new()),
        Wording::Checklist(words) | Wording::ProvidedChecklist(words) => {
            return Some(vec![checklist(key, words, following)]);
        }
        _ if property.keys.len() > 1 => return several(property, text),
        Wording::BitRanges => Value::Number(bit_ranges(text)?),
        Wording::QueueFamilies => Value::QueueFamilies(queue_families(text)?),
        // clinfo repeats every size above 1 KiB in brackets, so one without them was cut. clinfo 2 forgot the cache.
        Wording::Memory if key != Key::CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => {
            Value::Number(quantity(text).filter(|&size| size <= 1024 || text.ends_with(')'))?)
        }
        _ => values::parse(key, text)?,
    };
    let takes_rows = matches!(key.ty, Type::NamedVersions | Type::QueueFamilies) && text != layout::EMPTY;
    Some(vec![if takes_rows && !lines::goes_on(following) {
        Fact::PerhapsCut(key, value)
    } else {
        Fact::Property(key, value)
    }])
}

fn checklist(key: Key, words: &'static Words, following: &[Line]) -> Fact<'static> {
    // clinfo 2 lists the last flag of single precision for the others too.
    let known = if std::ptr::eq(words, &words::OTHER_FLOAT) { &words::SINGLE_FLOAT } else { words };
    let (listed, set) = lines::checklist(following, |text| {
        let (Label::Flag, answer) = LABELS.find(text)? else { return None };
        let flag = text[..text.len() - answer.len()].split_whitespace();
        let mask = known.human.iter().find(|word| word.1.split(' ').eq(flag.clone()))?.0;
        Some((mask, values::boolean(answer.trim())?))
    });
    match words.human.iter().all(|word| listed & word.0 != 0) {
        true => Fact::Property(key, Value::Number(set)),
        false if std::ptr::eq(words, &words::FLOAT_ATOMICS) => Fact::Warning(values::FLOAT_ATOMICS_MISPRINTED),
        false => Fact::Gap,
    }
}

fn several(property: &layout::LineLayout, text: &str) -> Option<Vec<Fact<'static>>> {
    let number = |text: &str| quantity(text.trim()).map(|number| Some(Value::Number(number)));
    let pair =
        |separator| text.split_once(separator).and_then(|(first, second)| Some(vec![number(first)?, number(second)?]));
    let found = match property.wording {
        Wording::MajorMinor => pair('.')?,
        Wording::VectorWidths => pair('/')?,
        Wording::Architecture => {
            let (bits, order) = text.split_once(',')?;
            let is_little = ["Big-Endian", "Little-Endian"].iter().position(|word| *word == order.trim())? == 1;
            vec![number(bits)?, Some(Value::Bool(is_little))]
        }
        Wording::ImageSize => {
            let mut sizes = values::numbers(text.strip_suffix(property.suffix.trim())?)?;
            (sizes.len() == property.keys.len()).then(|| sizes.swap(0, 1))?;
            // For planar YUV images, clinfo prints the width of plain 2D ones.
            let is_real = |key: &Key| *key != Key::CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL;
            sizes
                .into_iter()
                .zip(property.keys)
                .map(|(size, key)| is_real(key).then_some(Value::Number(size)))
                .collect()
        }
        Wording::NvidiaTopology => {
            let at = values::pci_address(text)?;
            // clinfo splits the slot wrongly, which this undoes, and prints a domain of 0 when the query fails.
            let slot = u64::from(at.device) << 3 | u64::from(at.function);
            let domain = at.domain.filter(|&domain| domain != 0).map(u64::from);
            [Some(at.bus.into()), Some(slot), domain].map(|part| part.map(Value::Number)).into()
        }
        _ => return None,
    };
    Some(property.keys.iter().zip(found).filter_map(|(&key, value)| Some(Fact::Property(key, value?))).collect())
}

/// Reads `0-3, 8`.
fn bit_ranges(text: &str) -> Option<u64> {
    text.split(',').filter(|_| text != layout::EMPTY).try_fold(0, |mask, range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let bit = |text: &str| text.trim().parse::<u32>().ok().filter(|&bit| bit < u64::BITS);
        Some((bit(first)?..=bit(last)?).fold(mask, |mask: u64, bit| mask | 1 << bit))
    })
}

/// Reads rows of `name (count)`, each followed by one of properties and one of capabilities.
fn queue_families(text: &str) -> Option<Vec<QueueFamily>> {
    let flags = |words, text: &str| values::flags(words, &text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut families = Vec::new();
    let mut rest = if text == layout::EMPTY { "" } else { text };
    while !rest.is_empty() {
        let (name, after) = rest.split_once('(')?;
        let (count, after) = after.split_once(')')?;
        let (properties, after) = after.split_once(layout::FAMILY_CAPABILITIES)?;
        let properties = flags(&words::QUEUE, properties.trim_start().strip_prefix(layout::FAMILY_PROPERTIES)?)?;
        let (capabilities, next) = after.split_once('\n').unwrap_or((after, ""));
        let capabilities = flags(&words::QUEUE_FAMILY, capabilities)?;
        families.push(values::queue_family(name.trim().into(), count.parse().ok()?, properties, capabilities));
        rest = next;
    }
    Some(families)
}
