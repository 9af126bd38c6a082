//! A property's value. Its [`Type`](crate::catalogue::Type) says which variant it takes.

use std::fmt;

use super::Version;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Bool(bool),
    Number(u64),
    Signed(i64),
    Numbers(Vec<u64>),
    Text(String),
    Names(Vec<String>),
    Version(Version),
    NamedVersions(Vec<NamedVersion>),
    Bytes(Vec<u8>),
    /// An identifier that was left out for privacy.
    Masked,
    Pci(PciAddress),
    QueueFamilies(Vec<QueueFamily>),
    /// JSON that does not fit the property's type, such as a flag that a later release named.
    Other(Box<serde_json::Value>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamedVersion {
    pub name: String,
    pub version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QueueFamily {
    pub name: String,
    pub count: u32,
    pub properties: u64,
    /// `None` from clinfo, which prints the properties a second time in their place.
    pub capabilities: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PciAddress {
    pub domain: Option<u32>,
    pub bus: u32,
    pub device: u32,
    pub function: u32,
}

impl Value {
    /// The names in a driver's list, without the empty ones that stray separators leave.
    pub fn split(list: &str, separator: char) -> Self {
        let is_separator = |c: char| c == separator || (separator == ' ' && c.is_whitespace());
        Self::Names(list.split(is_separator).map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect())
    }

    /// Reads bytes written as pairs of hexadecimal digits, with any dashes between them.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits: Vec<u32> = text.chars().filter(|&c| c != '-').map(|c| c.to_digit(16)).collect::<Option<_>>()?;
        let (pairs, odd) = digits.as_chunks::<2>();
        odd.is_empty().then(|| Self::Bytes(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect()))
    }

    /// The names in a list, with or without versions. Empty for any other value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let (plain, versioned) = match self {
            Self::Names(names) => (&names[..], &[][..]),
            Self::NamedVersions(entries) => (&[][..], &entries[..]),
            _ => (&[][..], &[][..]),
        };
        plain.iter().map(String::as_str).chain(versioned.iter().map(|entry| entry.name.as_str()))
    }
}

impl PciAddress {
    /// Reads `0000:01:00.0` or `01:00.0`.
    pub fn parse(text: &str) -> Option<Self> {
        let hex = |part: &str| u32::from_str_radix(part, 16).ok();
        let (rest, function) = text.rsplit_once('.')?;
        let (rest, device) = rest.rsplit_once(':')?;
        let (domain, bus) = match rest.split_once(':') {
            Some((domain, bus)) => (Some(hex(domain)?), bus),
            None => (None, rest),
        };
        Some(Self { domain, bus: hex(bus)?, device: hex(device)?, function: hex(function)? })
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(domain) = self.domain {
            write!(f, "{domain:04x}:")?;
        }
        write!(f, "{:02x}:{:02x}.{:x}", self.bus, self.device, self.function)
    }
}
