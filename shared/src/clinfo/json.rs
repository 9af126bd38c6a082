//! The document in JSON. It is written by hand because clinfo's has members of the same name, and its own spacing.

use super::layout::END_MEMBER;
use super::rows::{self, Row};
use super::selection::{self, Selected};
use super::wording::json::string;
use super::{Options, ending, loader};
use crate::report::{Device, Loader, Report};

pub fn document(report: &Report, options: &Options) -> String {
    let platforms = selection::platforms(report, options);
    let mut members = vec![row("platforms", array(platforms.iter().map(|&selected| platform(selected, options))))];
    if !report.platforms.is_empty() {
        members.push(row("devices", array(platforms.iter().map(|&selected| devices(selected, options)))));
    }
    if let Some(loader) = &report.loader
        && options.shows_loader()
        && loader::describes_itself(loader)
    {
        members.push(row("icd_loader", icd_loader(loader, options)));
    }
    if let Some(end) = ending::End::of(report, options) {
        members.push(row(END_MEMBER, string(&end.words())));
    }
    object(members)
}

fn platform(selected: Selected, options: &Options) -> String {
    if options.list { string(selected.name()) } else { object(rows::of_platform(selected.platform, options)) }
}

fn devices(selected: Selected, options: &Options) -> String {
    let mut members = vec![row("online", device_array(selected, &selected.platform.devices, options))];
    if selected.shows_offline_devices() {
        members.push(row("offline", device_array(selected, &selected.platform.offline_devices, options)));
    }
    object(members)
}

fn device_array(selected: Selected, devices: &[Device], options: &Options) -> String {
    let mut elements = Vec::new();
    for (_, device) in selected.chosen(devices) {
        let rows = rows::of_device(selected.platform, device, options);
        if options.list {
            // The only row is the device's name.
            elements.extend(rows.into_iter().map(|name| name.value));
        } else {
            elements.push(object(rows));
        }
    }
    array(elements.into_iter())
}

fn icd_loader(loader: &Loader, options: &Options) -> String {
    let mut members = loader::rows(loader, options);
    if let Some(version) = loader.supported_opencl {
        members.push(row("_detected_version", string(&version.short())));
    }
    object(members)
}

fn row(name: &'static str, value: String) -> Row {
    Row { name, value }
}

fn object(members: Vec<Row>) -> String {
    format!("{{{} }}", spaced(members.iter().map(|Row { name, value }| format!("\"{name}\" : {value}"))))
}

fn array(elements: impl Iterator<Item = String>) -> String {
    format!("[{} ]", spaced(elements))
}

fn spaced(parts: impl Iterator<Item = String>) -> String {
    parts.map(|part| format!(" {part}")).collect::<Vec<_>>().join(",")
}
