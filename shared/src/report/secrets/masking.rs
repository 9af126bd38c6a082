//! Takes the identifiers out of a whole report.

use super::folders::without_own_folders;
use super::known::free_texts;
use super::{withhold, without_identifiers};
use crate::catalogue::{Key, Nature};
use crate::report::{Report, Value};

/// A paste as it may be passed on. A page hardly shows some of this, so its sender would not know to take it out.
pub fn masked_paste(paste: &Report) -> Report {
    let mut report = paste.clone();
    // A paste that an earlier release stored still has its messages whole.
    mask_messages(&mut report);
    mask_identifiers(&mut report);
    report
}

pub fn mask_messages(report: &mut Report) {
    for text in free_texts(report) {
        *text = without_own_folders(&without_identifiers(text));
    }
    for line in &mut report.source.unread {
        line.text = without_own_folders(&without_identifiers(&withhold(&line.text)));
    }
}

/// Masks the UUIDs and LUIDs among the properties, and returns them: a driver may also print them.
pub fn mask_identifiers(report: &mut Report) -> Vec<Vec<u8>> {
    let mut identifiers = Vec::new();
    for device in report.platforms.iter_mut().flat_map(|platform| &mut platform.devices) {
        let keys = device.properties.iter().map(|(key, _)| key);
        let keys: Vec<Key> = keys.filter(|key| key.nature == Nature::Identifier).collect();
        for key in keys {
            if let Some(Value::Bytes(bytes)) = device.properties.get(key) {
                identifiers.push(bytes.clone());
            }
            device.properties.insert(key, Value::Masked);
        }
    }
    identifiers
}
