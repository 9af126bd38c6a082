//! `clinfo --json`. It is read member by member, since drivers print into it and pastes cut it anywhere.

mod node;

use std::borrow::Cow;

use super::clinfo_raw::{self, LOADER_FIELDS};
use super::documents::{Piece, after_tokens};
use super::machine::{CUT_OFF, LoaderField, Machine};
use super::{messages, values};
use crate::catalogue::{Key, Scope, Type};
use crate::clinfo::layout::KERNEL_MULTIPLE;
use crate::report::{Failure, NamedVersion, SourceFormat, Subject, Value, Version};
use node::Node;

/// `None` if the piece is some other JSON.
pub fn read(piece: Piece) -> Option<Machine> {
    let mut reader = Reader { machine: Machine::new(SourceFormat::ClinfoJson), ..Reader::default() };
    let mut rest = piece.text;
    while let Some((before, name, after)) = next_member(rest) {
        if !reader.pass(before) {
            break;
        }
        let line = piece.line_at(piece.text.len() - after.len());
        rest = reader.member(name, after, line);
    }
    reader.finish(rest)
}

/// The text before the next `"name" :`, the name, and the text after the colon.
fn next_member(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('"').find_map(|(at, _)| {
        let quoted = &text[at + 1..];
        let (name, after) = quoted.split_at(quoted.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
        Some((&text[..at], name, after_tokens(after.strip_prefix('"')?, &[":"])?)).filter(|_| !name.is_empty())
    })
}

#[derive(Default)]
struct Reader {
    machine: Machine,
    /// The braces that are open, outside values.
    depth: isize,
    /// The document's first brace was seen.
    has_start: bool,
    has_platforms: bool,
    /// Something that only clinfo writes was seen.
    is_clinfo: bool,
    /// Made with `--list`, so it holds only names.
    is_list: bool,
    members: usize,
    /// A brace opened since the last member.
    in_new_object: bool,
    /// The last value could not be read, so what follows is its remains and no message.
    in_remains: bool,
    build_log: Option<String>,
}

impl Reader {
    /// Takes in the text between two members. Returns whether the document goes on.
    fn pass(&mut self, between: &str) -> bool {
        let is_structure = |c: char| c.is_whitespace() || "{}[],".contains(c);
        let (between, log) = between
            .split_once(messages::BUILD_LOG_HEADING)
            .map_or((between, None), |(before, log)| (before, Some(log)));
        self.build_log = log.map(|log| log.trim().trim_end_matches(',').trim_end().into());
        self.in_new_object = between.contains('{');
        for brace in between.matches(['{', '}']) {
            self.depth += if brace == "{" { 1 } else { -1 };
            if self.has_start && self.depth == 0 {
                return false;
            }
        }
        if self.members > 0 && !self.in_remains {
            let noise = between
                .lines()
                .map(|line| line.trim_matches(is_structure))
                .filter(|text| messages::is_worth_keeping(text));
            self.machine.report.output.extend(noise.map(String::from));
        }
        true
    }

    /// Reads one member, and returns the text after it.
    fn member<'a>(&mut self, name: &str, text: &'a str, line: usize) -> &'a str {
        self.members += 1;
        self.has_start |= self.members == 1 && self.in_new_object && matches!(name, "platforms" | "devices");
        if !name.starts_with("CL_") && name != "_detected_version" {
            return self.section(name, text);
        }
        let Some((node, rest)) = Node::parse(text) else {
            self.in_remains = true;
            let start: String = text.chars().take(200).take_while(|c| !matches!(c, ',' | '\n')).collect();
            self.keep_unread(line, name, &start);
            return text;
        };
        self.in_remains = false;
        if self.property(name, &node).is_none() {
            self.keep_unread(line, name, &text[..text.len() - rest.len()]);
        }
        rest
    }

    fn keep_unread(&mut self, line: usize, name: &str, value: &str) {
        self.machine.keep_unread(line, &format!("\"{name}\": {}", value.trim().replace('\n', " ")));
    }

    fn section<'a>(&mut self, name: &str, text: &'a str) -> &'a str {
        match name {
            "platforms" => self.has_platforms = true,
            "online" => self.machine.add_listing(None),
            "offline" => self.machine.offline = true,
            "devices" | "icd_loader" => self.machine.last_key = None,
            _ => {
                self.in_remains = true;
                return text;
            }
        }
        self.is_clinfo |= matches!(name, "online" | "icd_loader") && self.has_platforms;
        self.is_clinfo |= self.members == 1 && after_tokens(text, &["[", "]", "}"]).is_some();
        let list = after_tokens(text, &["[", "\""]).and_then(|_| Node::parse(text));
        let Some((node, rest)) = list else { return text };
        self.is_list = true;
        for item in node.items().into_iter().flatten() {
            self.in_new_object = true;
            self.record(
                if name == "platforms" { Key::CL_PLATFORM_NAME } else { Key::CL_DEVICE_NAME },
                Ok(Value::Text(item.into())),
            );
        }
        rest
    }

    fn property(&mut self, name: &str, node: &Node) -> Option<()> {
        let loader = LOADER_FIELDS.iter().find(|field| field.0.raw == name).map(|field| field.1);
        if let Some(field) = loader.or((name == "_detected_version").then_some(LoaderField::SupportedOpencl)) {
            self.machine.record_loader(field, node.text()?);
        } else if name == KERNEL_MULTIPLE {
            self.machine.record_probe(values::kernel_multiple(node.text()?)?, self.build_log.take());
        } else {
            let key = clinfo_raw::key(name)?;
            self.is_clinfo |= node.raw().is_some() || self.has_platforms && self.members == 2;
            match node.text().and_then(values::failure) {
                Some((_, failure)) => self.record(key, Err(failure)),
                None if node.text().is_some_and(|text| values::is_absent(key, text)) => {}
                None => self.record(key, Ok(value(key, node)?)),
            }
        }
        Some(())
    }

    fn record(&mut self, key: Key, outcome: Result<Value, Failure>) {
        match key.scope() {
            Scope::Platform if self.in_new_object => self.machine.add_description(None),
            Scope::Device if self.in_new_object => self.machine.add_device(),
            _ => {}
        }
        self.machine.record(key, outcome);
    }

    fn finish(mut self, rest: &str) -> Option<Machine> {
        let is_closed = self.has_start && self.depth == 0 || !self.pass_end(rest);
        let machine = &mut self.machine;
        let has_whole_devices = self.is_list || machine.are_devices_whole();
        if !(is_closed && self.has_platforms && machine.is_all_listed() && has_whole_devices) {
            machine.mark_incomplete(CUT_OFF);
        }
        // With its start cut off, platforms pair with their devices only from an end that is whole.
        let is_anchored = self.has_start || machine.report.loader.is_some() || machine.listings.is_empty();
        if !is_anchored {
            machine.descriptions.clear();
        }
        let names_something = machine.descriptions.iter().any(|platform| platform.name().is_some());
        let is_report = names_something || !machine.listings.is_empty() || self.has_platforms && is_closed;
        (self.is_clinfo && is_report).then_some(self.machine)
    }

    /// Takes in only the closing brackets after the last member. Returns whether the document is still open.
    fn pass_end(&mut self, rest: &str) -> bool {
        let end = rest.find(|c: char| !c.is_whitespace() && !"{}[],".contains(c)).unwrap_or(rest.len());
        self.pass(&rest[..end])
    }
}

fn value(key: Key, node: &Node) -> Option<Value> {
    let version = |node: &Node| Some(Version::from_packed(node.raw()?.try_into().ok()?));
    let named_version =
        |(name, node): &(Cow<str>, Node)| Some(NamedVersion { name: name.trim().into(), version: version(node)? });
    let family = |(name, node): &(Cow<str>, Node)| {
        let properties = node.member("proprerties").or(node.member("properties"))?.raw()?;
        let count = node.member("count")?.text()?.parse().ok()?;
        Some(values::queue_family(name.to_string(), count, properties, node.member("capabilities")?.raw()?))
    };
    Some(match (key.ty, node) {
        (_, Node::Text(text)) => values::parse(key, text.trim())?,
        (_, Node::List(_)) => {
            values::parse(key, &node.items()?.join(", ")).filter(|value| matches!(value, Value::Numbers(_)))?
        }
        (Type::Version, _) => Value::Version(version(node)?),
        (Type::NamedVersions, _) => {
            Value::NamedVersions(node.members()?.iter().map(named_version).collect::<Option<_>>()?)
        }
        (Type::QueueFamilies, _) => Value::QueueFamilies(node.members()?.iter().map(family).collect::<Option<_>>()?),
        (Type::Flags(_) | Type::Uint | Type::Ulong, _) => Value::Number(node.raw()?),
        _ => return None,
    })
}
