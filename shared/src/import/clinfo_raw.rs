//! `clinfo --raw`: a property's name and its value on each line, after a tag such as `[NV/0]`.

use super::lines::{Dialect, Fact};
use super::machine::LoaderField;
use super::paste::Line;
use super::{clinfo_text, values};
use crate::catalogue::{Key, Scope, Type};
use crate::clinfo::layout::{self, Caption, words};
use crate::report::{QueueFamily, SourceFormat, Value};

pub static DIALECT: Dialect = Dialect {
    format: SourceFormat::ClinfoRaw,
    openers: &[layout::PLATFORM_COUNT.raw],
    recognises: |text| entry(text).is_some() || clinfo_text::fatal_error(text).is_some(),
    is_unaligned_text: |_| false,
    is_row: |_, _| false,
    read,
};

pub const LOADER_FIELDS: [(Caption, LoaderField); 4] = [
    (layout::LOADER_NAME, LoaderField::Name),
    (layout::LOADER_VENDOR, LoaderField::Vendor),
    (layout::LOADER_VERSION, LoaderField::Version),
    (layout::LOADER_OPENCL, LoaderField::DeclaredOpencl),
];

struct Entry<'a> {
    /// The platform's suffix, and the device's number or `*`.
    tag: Option<(&'a str, &'a str)>,
    name: &'a str,
    value: &'a str,
}

fn entry(text: &str) -> Option<Entry<'_>> {
    let (tag, rest) = match text.strip_prefix('[') {
        Some(tagged) => tagged.split_once(']').and_then(|(tag, rest)| Some((Some(tag.rsplit_once('/')?), rest)))?,
        None => (None, text),
    };
    let rest = rest.trim_start();
    let (name, value) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'#'));
    // Other programs print the same names, but with no tag and mostly with a colon.
    let is_own = match tag {
        // Wrapping may leave a tag alone before a long name.
        Some((suffix, _)) if name.is_empty() => suffix.starts_with(|c: char| c.is_ascii_uppercase()),
        Some(_) => name.starts_with("CL_") || name.starts_with('#'),
        None => name.starts_with("CL_PLATFORM_") || name == layout::PLATFORM_COUNT.raw,
    };
    let value = value.trim_start();
    (is_name && is_own && !value.starts_with([':', '='])).then_some(Entry { tag, name, value })
}

fn read<'a>(line: &'a Line, _: &'a [Line]) -> Option<Vec<Fact<'a>>> {
    let Some(Entry { tag, name, value }) = entry(line.trimmed()) else {
        return clinfo_text::fatal_error(line.trimmed()).map(|fact| vec![fact]);
    };
    if let Some(&(_, field)) = LOADER_FIELDS.iter().find(|(caption, _)| caption.raw == name) {
        return Some(vec![Fact::PastDevices, Fact::Loader(field, value)]);
    }
    let fact = match name {
        _ if name == layout::PLATFORM_COUNT.raw => Some(Fact::PlatformCount(value.parse().ok()?)),
        _ if name == layout::DEVICE_COUNT.raw => Some(Fact::DeviceCount(value.parse().ok()?)),
        _ if name == layout::OFFLINE_DEVICE_COUNT.raw => Some(Fact::OfflineDevices),
        layout::KERNEL_MULTIPLE => Some(Fact::KernelMultiple(values::kernel_multiple(value)?)),
        _ => property(key(name).filter(|key| tag.is_some() || key.scope() == Scope::Platform)?, value)?,
    };
    Some(tag.map(|(platform, device)| Fact::Tag(platform, device)).into_iter().chain(fact).collect())
}

/// Also under the names that only clinfo has used.
pub fn key(name: &str) -> Option<Key> {
    Key::from_name(name.strip_suffix("_2x").unwrap_or(name))
}

/// The inner `None` is a value that says nothing.
fn property(key: Key, text: &str) -> Option<Option<Fact<'static>>> {
    if let Some((_, failure)) = values::failure(text) {
        return Some(Some(Fact::Failed(key, failure)));
    }
    let is_float_atomics = key.ty.names() == Some(words::FLOAT_ATOMICS.names);
    Some(match key.ty {
        _ if values::is_absent(key, text) => None,
        _ if is_float_atomics && !text.contains("CL_DEVICE_") => Some(Fact::Warning(values::FLOAT_ATOMICS_MISPRINTED)),
        Type::QueueFamilies => Some(Fact::Property(key, Value::QueueFamilies(queue_families(text)?))),
        _ => Some(Fact::Property(key, values::parse(key, text)?)),
    })
}

/// Reads `name:count:properties:capabilities`, any number of times between spaces.
fn queue_families(text: &str) -> Option<Vec<QueueFamily>> {
    let mut fields = text.split(':');
    let mut name = fields.next()?.to_owned();
    let mut families = Vec::new();
    while !name.is_empty() {
        let (count, properties, rest) = (fields.next()?, fields.next()?, fields.next()?);
        let is_flag = |word: &&str| *word == "|" || word.starts_with("CL_") || word.starts_with("0x");
        let (capabilities, next): (Vec<_>, Vec<_>) = rest.split_whitespace().partition(is_flag);
        let properties = values::flags(&words::QUEUE, properties)?;
        let capabilities = values::flags(&words::QUEUE_FAMILY, &capabilities.concat())?;
        let name = std::mem::replace(&mut name, next.join(" "));
        families.push(values::queue_family(name, count.parse().ok()?, properties, capabilities));
    }
    Some(families)
}
