//! The document in JSON. It is written by hand because clinfo's has members of the same name, and its own spacing.

use super::rows::{self, Row};
use super::selection::{self, Selected};
use super::wording::json::string;
use super::{Options, loader};
use crate::report::{Device, Loader, Report};

pub fn document(report: &Report, options: &Options) -> String {
    let platforms = selection::platforms(report, options);
    let mut members = vec![row("platforms", array(platforms.iter().map(|&selected| platform(selected, options))))];
    if !report.platforms.is_empty() {
        members.push(row("devices", array(platforms.iter().map(|&selected| devices(selected, options)))));
    }
    let loader = report.loader.as_ref().filter(|loader| options.shows_loader() && loader::describes_itself(loader));
    members.extend(loader.map(|loader| row("icd_loader", icd_loader(loader, options))));
    object(members)
}

fn platform(selected: Selected, options: &Options) -> String {
    if options.list { string(selected.name()) } else { object(rows::of_platform(selected.platform, options)) }
}

fn devices(selected: Selected, options: &Options) -> String {
    let device = |(_, device): (usize, &Device)| {
        let mut rows = rows::of_device(selected.platform, device, options);
        if options.list { rows.pop().map(|name| name.value) } else { Some(object(rows)) }
    };
    let mut members = vec![row("online", array(selected.chosen(&selected.platform.devices).filter_map(device)))];
    if selected.shows_offline_devices() {
        members.push(row("offline", array(selected.chosen(&selected.platform.offline_devices).filter_map(device))));
    }
    object(members)
}

fn icd_loader(loader: &Loader, options: &Options) -> String {
    let detected = loader.supported_opencl.map(|version| row("_detected_version", string(&version.short())));
    object(loader::rows(loader, options).into_iter().chain(detected).collect())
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
