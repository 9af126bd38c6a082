//! The `clinfo` that comes with Vivante's driver, as on NXP's i.MX boards: a name, a colon and a value on each line.

use super::log::{self, LogBuilder};
use super::{bits, values};
use crate::catalogue::Key::{self, *};
use crate::catalogue::{Names, Type};
use crate::import::common::format::{Format, LogReader, Reader};
use crate::import::common::line::PastedLine;
use crate::import::common::messages;
use crate::report::{Device, Report, SourceFormat, Subject, Value};

pub static FORMAT: Format = Format {
    name: SourceFormat::VivanteClinfo,
    anchors: &["Available platforms:"],
    hidden_bits: &[
        (CL_DEVICE_SINGLE_FP_CONFIG, bits::CORRECTLY_ROUNDED),
        (CL_DEVICE_QUEUE_PROPERTIES, bits::BEYOND_PROFILING),
    ],
    reader: Reader::Log(LogReader { starts_report, recognises, read }),
};

/// After each device, it prints a context, a queue and a kernel under this.
const END_OF_DEVICE: &str = "Creating CLInfo context";

fn starts_report(text: &str) -> bool {
    text.strip_prefix("Available platforms:").is_some_and(|count| count.trim().parse::<usize>().is_ok())
}

/// Many programs print the specification's names, so those alone prove nothing.
fn recognises(text: &str) -> bool {
    let names_vivante = text.starts_with("CL_") && text.contains(": ") && text.contains("Vivante");
    starts_report(text) || names_vivante || text.starts_with("Device Ptr:")
}

fn read(lines: &[PastedLine]) -> Option<Report> {
    let mut run = Run::default();
    let end = lines.iter().rposition(|line| line.trimmed().starts_with("CL_")).map_or(0, |last| last + 1);
    // A driver's message may stand in the middle of a list.
    let mut own = Vec::new();
    for line in &lines[..end] {
        if !line.trimmed().starts_with("CL_") && messages::is_message(line.trimmed()) {
            run.log.keep_output(line.trimmed());
        } else {
            own.push(line.clone());
        }
    }
    for (index, line) in own.iter().enumerate() {
        run.take(line, &own[index + 1..]);
    }
    run.finish(&lines[end..])
}

#[derive(Default)]
struct Run {
    log: LogBuilder,
    announced_platforms: Option<usize>,
    is_past_device: bool,
}

impl Run {
    fn take(&mut self, line: &PastedLine, following: &[PastedLine]) {
        self.is_past_device |= line.text.contains(END_OF_DEVICE);
        let Some((label, value)) = log::label_and_value(line.trimmed()) else { return };
        match label.as_str() {
            "Available platforms" => self.announced_platforms = self.log.if_whole(line, value.parse().ok()),
            "Platform ID" => {
                self.log.add_platform();
                self.is_past_device = false;
            }
            "Available devices" => {
                let count = self.log.if_whole(line, value.parse().ok());
                if let Some(platform) = self.log.platforms().last_mut() {
                    platform.announced_devices = count;
                }
            }
            "Device ID" => {
                self.log.add_device(Device::default());
                self.is_past_device = false;
            }
            _ if self.is_past_device || !label.starts_with("CL_") => {}
            _ => self.take_property(line, &label, value, following),
        }
    }

    fn take_property(&mut self, line: &PastedLine, label: &str, value: &str, following: &[PastedLine]) {
        if label == "CL_DEVICE_MAX_WORK_ITEM_SIZES[0]" {
            let dimensions = self.log.device().and_then(|device| device.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
            return self.log.record(line, CL_DEVICE_MAX_WORK_ITEM_SIZES, work_item_sizes(value, following, dimensions));
        }
        let Some(key) = Key::from_name(label) else {
            // A flag or a further size is read with the line that starts its list.
            if !label.ends_with(']') && values::boolean(value).is_none() {
                self.log.keep_unread(line);
            }
            return;
        };
        let value = match key.ty {
            // An address in the memory of one run.
            Type::Handle => return,
            Type::Flags(_) if key == CL_DEVICE_TYPE => log::device_type(value).map(Value::Number),
            Type::Flags(names) => flags(key, names, following),
            Type::List(' ') => names(value, following),
            Type::Enum(_) => values::parse(key, &value.replace("Read Only", "Read-Only")),
            Type::Uint | Type::Ulong | Type::Size => log::size(value).map(Value::Number).or_else(|| log::number(value)),
            Type::Text => log::text(value),
            Type::Bool => values::boolean(value).map(Value::Bool),
            _ => None,
        };
        self.log.record(line, key, value);
    }

    fn finish(mut self, trailing: &[PastedLine]) -> Option<Report> {
        let platforms = self.log.platforms();
        let devices = || platforms.iter().flat_map(|platform| &platform.devices);
        let is_named = devices().any(|device| device.name().is_some())
            || platforms.iter().any(|platform| platform.name().is_some());
        if !is_named {
            return None;
        }
        let is_whole = self.announced_platforms.is_none_or(|count| platforms.len() >= count)
            && platforms.iter().all(|platform| platform.announced_devices == Some(platform.devices.len()))
            && devices().all(|device| device.number(CL_DEVICE_EXECUTION_CAPABILITIES).is_some());
        if !is_whole {
            self.log.mark_cut_off();
        }
        if self.announced_platforms.is_none() {
            self.log.mark_start_missing();
        }
        Some(self.log.finish(trailing))
    }
}

/// Each dimension has a line, as in `CL_DEVICE_MAX_WORK_ITEM_SIZES[1]: 1024`.
fn work_item_sizes(first: &str, following: &[PastedLine], dimensions: Option<u64>) -> Option<Value> {
    let mut sizes = vec![values::integer(first)?];
    for line in following.iter().take_while(|line| !line.may_be_cut) {
        let label = format!("CL_DEVICE_MAX_WORK_ITEM_SIZES[{}]:", sizes.len());
        let Some(size) = line.trimmed().strip_prefix(&label) else { break };
        sizes.push(values::integer(size.trim())?);
    }
    (sizes.len() as u64 == dimensions.unwrap_or(3)).then_some(Value::Numbers(sizes))
}

/// Each flag has a line with `Yes` or `No`. `None` if one that the program prints is missing.
fn flags(key: Key, names: &Names, following: &[PastedLine]) -> Option<Value> {
    let mut listed = 0;
    let mut set = 0;
    for line in following {
        let Some((symbol, answer)) = log::label_and_value(line.trimmed()) else { break };
        let (Some(mask), Some(is_set)) = (names.parse(&symbol), values::boolean(answer)) else { break };
        listed |= mask;
        if is_set {
            set |= mask;
        }
    }
    let hidden = FORMAT.hidden_bits.iter().find(|(hidden_in, _)| *hidden_in == key).map_or(0, |&(_, mask)| mask);
    names.0.iter().all(|flag| (listed | hidden) & flag.value != 0).then_some(Value::Number(set))
}

/// Each name after the first has a line of its own. `None` if the report ends among them.
fn names(first: &str, following: &[PastedLine]) -> Option<Value> {
    if first == "None" {
        return Some(Value::Names(Vec::new()));
    }
    let count = following.iter().position(|line| line.text.contains(':'))?;
    let mut names: Vec<&str> = first.split_whitespace().collect();
    names.extend(following[..count].iter().flat_map(|line| line.text.split_whitespace()));
    names.iter().all(|name| name.starts_with("cl")).then(|| Value::Names(names.into_iter().map(Into::into).collect()))
}
