//! Makes a report safe to post: no user or host name, home path, UUID or LUID anywhere in it.

mod ordinary;
mod text;

use std::{env, fs};

use anyhow::Result;
use serde_json::Value as Json;
use shared::catalogue::{Key, Nature};
use shared::report::{Report, Value};

use super::system;
use crate::host;
use text::Masker;

/// What identifies the person and the machine.
#[derive(Default)]
pub struct Personal {
    users: Vec<String>,
    hosts: Vec<String>,
    homes: Vec<String>,
}

impl Personal {
    pub fn of_this_run() -> Self {
        let variables = |names: &[&str]| names.iter().filter_map(|name| env::var(name).ok()).collect::<Vec<_>>();
        let mut users = variables(&["USER", "LOGNAME", "USERNAME", "SUDO_USER"]);
        let mut homes = variables(&["HOME", "USERPROFILE"]);
        let mut hosts = variables(&["HOSTNAME", "COMPUTERNAME"]);
        if let Some((user, home)) = system::account() {
            users.push(user);
            homes.push(home);
        }
        hosts.extend(system::host_name());
        // A report holds paths with their links followed, too.
        homes.extend(homes.clone().iter().filter_map(|home| fs::canonicalize(home).ok()?.to_str().map(Into::into)));
        Self { users, hosts, homes }
    }
}

pub fn mask(mut report: Report, personal: &Personal) -> Result<Report> {
    let identifiers = take_identifiers(&mut report);
    report.host.iter_mut().for_each(host::mask_device_ids);
    // Through JSON, so that a member that is added to the model later cannot be forgotten here.
    let mut json = serde_json::to_value(&report)?;
    mask_strings(&mut json, &Masker::new(personal, &identifiers));
    Ok(serde_json::from_value(json)?)
}

/// Masks the UUIDs and LUIDs, and returns them: a driver may also print them.
fn take_identifiers(report: &mut Report) -> Vec<Vec<u8>> {
    let keys: Vec<Key> = Key::ALL.iter().copied().filter(|key| key.nature == Nature::Identifier).collect();
    let mut identifiers = Vec::new();
    for device in report.platforms.iter_mut().flat_map(|platform| &mut platform.devices) {
        for &key in &keys {
            if let Some(Value::Bytes(bytes)) = device.properties.get(key) {
                identifiers.push(bytes.clone());
                device.properties.insert(key, Value::Masked);
            }
        }
    }
    identifiers
}

fn mask_strings(json: &mut Json, masker: &Masker) {
    match json {
        Json::String(text) => masker.mask(text),
        Json::Array(items) => items.iter_mut().for_each(|item| mask_strings(item, masker)),
        Json::Object(members) => {
            let masked = std::mem::take(members).into_iter().map(|(mut name, mut member)| {
                // Other names are the format's own.
                if name.contains(['/', '\\']) {
                    masker.mask(&mut name);
                }
                mask_strings(&mut member, masker);
                (name, member)
            });
            *members = masked.collect();
        }
        _ => {}
    }
}
