//! The document in the human and raw forms, in full or as a list.

use super::layout::{
    Caption, DEVICE_COUNT, END, LOADER_HEADING, LOADER_SUFFIX, NO_NAME, OFFLINE_DEVICE_COUNT, PLATFORM_COUNT,
    PLATFORM_LINES,
};
use super::rows::{self, Row};
use super::selection::{self, Selected};
use super::wording::labelled;
use super::{Form, Options, ending, errors, loader, null_platform};
use crate::catalogue::Key;
use crate::display::printable;
use crate::report::{Device, Report};

pub fn document(report: &Report, options: &Options) -> String {
    let platforms = selection::platforms(report, options);
    let mut page = Page { text: String::new(), options, prefix_width: prefix_width(&platforms) };
    page.count("", PLATFORM_COUNT, report.platforms.len());
    for selected in &platforms {
        page.rows("", rows::of_platform(selected.platform, options));
        page.gap();
    }
    for &selected in &platforms {
        page.platform_devices(selected);
        page.gap();
    }
    if options.shows_null_behaviour() {
        for line in null_platform::lines(report) {
            page.line(&line);
        }
    }
    if options.shows_loader() {
        page.loader(report);
    }
    if let Some(end) = ending::End::of(report, options) {
        page.line(&labelled(0, if page.is_human() { END.human } else { END.raw }, &printable(&end.words())));
    }
    page.text
}

/// Room for the longest `[suffix/device]` and two spaces.
fn prefix_width(platforms: &[Selected]) -> usize {
    let suffix = platforms.iter().map(|selected| selected.suffix().len()).max();
    let devices = platforms.iter().map(|selected| selected.platform.devices.len()).max();
    suffix.unwrap_or(0) + devices.unwrap_or(0).to_string().len() + "[/]  ".len()
}

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Online,
    Offline,
}

struct Page<'a> {
    text: String,
    options: &'a Options,
    prefix_width: usize,
}

impl Page<'_> {
    fn platform_devices(&mut self, selected: Selected) {
        let platform = selected.platform;
        let prefix = self.prefix(selected, "*");
        if self.options.shows_platform_names() {
            self.platform_name(selected, &prefix);
        }
        self.count(&prefix, DEVICE_COUNT, platform.announced_devices.unwrap_or(platform.devices.len()));
        self.devices(selected, &platform.devices, Presence::Online);
        if !selected.shows_offline_devices() {
            return;
        }
        self.gap();
        match &platform.offline_error {
            Some(error) => self.line(&printable(&errors::call("fetchOfflineDevicesAMD", "create context", error))),
            None => self.count(&prefix, OFFLINE_DEVICE_COUNT, platform.offline_devices.len()),
        }
        self.devices(selected, &platform.offline_devices, Presence::Offline);
    }

    fn platform_name(&mut self, selected: Selected, prefix: &str) {
        let index = selected.index;
        let has_name = selected.platform.properties.get(Key::CL_PLATFORM_NAME).is_some();
        let name = if has_name || !self.options.is_complete() { printable(selected.name()) } else { NO_NAME.into() };
        self.line(&match (self.options.list, self.is_human()) {
            (true, true) => format!("Platform #{index}: {name}"),
            (true, false) => format!("{index}: {name}"),
            (false, true) => labelled(1, PLATFORM_LINES[0].label, &name),
            (false, false) => prefix.to_owned() + &labelled(1, Key::CL_PLATFORM_NAME.name, &name),
        });
    }

    fn devices(&mut self, selected: Selected, devices: &[Device], presence: Presence) {
        for (index, device) in selected.chosen(devices) {
            let rows = rows::of_device(selected.platform, device, self.options);
            let is_last = index + 1 == devices.len();
            if self.options.list {
                let ends_branch = is_last && (presence == Presence::Offline || !selected.shows_offline_devices());
                let prefix = self.list_prefix(selected.index, index, presence, ends_branch);
                for name in rows {
                    self.line(&format!("{prefix}{}", name.value));
                }
                continue;
            }
            let sign = if presence == Presence::Offline && index > 0 { "-" } else { "" };
            self.rows(&self.prefix(selected, &format!("{sign}{index}")), rows);
            if !is_last {
                self.gap();
            }
        }
    }

    fn loader(&mut self, report: &Report) {
        let Some(loader) = &report.loader else { return };
        let rows = loader::rows(loader, self.options);
        if !self.is_human() {
            return self.rows(&format!("[{LOADER_SUFFIX}/*] "), rows);
        }
        if !rows.is_empty() {
            self.line(&format!("\n{LOADER_HEADING}"));
        }
        self.rows("", rows);
        self.text += &loader::notes(loader, &report.platforms);
    }

    fn list_prefix(&self, platform: usize, device: usize, presence: Presence, ends_branch: bool) -> String {
        let branch = if ends_branch { '`' } else { '+' };
        match (self.is_human(), presence) {
            (true, Presence::Online) => format!(" {branch}-- Device #{device}: "),
            (true, Presence::Offline) => format!(" {branch}-- Offline Device #{device}: "),
            (false, Presence::Online) => format!("{platform}.{device}: "),
            (false, Presence::Offline) => format!("{platform}*{device}: "),
        }
    }

    fn prefix(&self, selected: Selected, device: &str) -> String {
        if self.is_human() {
            return String::new();
        }
        format!("{:1$}", format!("[{}/{device}]", printable(&selected.suffix())), self.prefix_width)
    }

    fn count(&mut self, prefix: &str, caption: Caption, count: usize) {
        if self.options.is_complete() {
            let label = if self.is_human() { caption.human } else { caption.raw };
            self.line(&format!("{prefix}{}", labelled(0, label, &count.to_string())));
        }
    }

    fn rows(&mut self, prefix: &str, rows: Vec<Row>) {
        for row in rows {
            self.line(&format!("{prefix}{}", labelled(1, row.name, &row.value)));
        }
    }

    fn gap(&mut self) {
        if self.options.is_complete() {
            self.line("");
        }
    }

    fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn is_human(&self) -> bool {
        self.options.form == Form::Human
    }
}
