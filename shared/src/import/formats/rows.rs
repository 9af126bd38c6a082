//! Reads the values that take several lines, each with a label of its own.

use crate::catalogue::Key;
use crate::import::common::fact::Fact;
use crate::import::common::line::PastedLine;
use crate::import::common::messages;
use crate::report::Value;

/// The `Yes` and `No` lines under a heading, as masks of the flags that they stand for.
#[derive(Default)]
pub struct Checklist {
    pub listed: u64,
    pub set: u64,
}

/// `read_flag` gives the mask and the answer of a line, or `None` where the list ends.
pub fn checklist(following: &[PastedLine], read_flag: impl Fn(&str) -> Option<(u64, bool)>) -> Checklist {
    let mut checklist = Checklist::default();
    for line in following {
        if messages::is_elision(line.trimmed()) {
            break;
        }
        if !line.is_entry {
            continue;
        }
        let Some((mask, is_set)) = read_flag(line.trimmed()) else { break };
        checklist.listed |= mask;
        if is_set {
            checklist.set |= mask;
        }
    }
    checklist
}

/// Whether the report goes on, with nothing left out, to another entry.
pub fn report_goes_on(following: &[PastedLine]) -> bool {
    let next = following.iter().find(|line| line.is_entry || messages::is_elision(line.trimmed()));
    next.is_some_and(|line| line.is_entry)
}

/// Reads work-item sizes that take a line each: the first one's value, then lines with these labels.
pub fn work_item_sizes(first: &str, following: &[PastedLine], labels: &[&str]) -> Option<Fact<'static>> {
    let mut lines = following.iter().filter(|line| line.is_entry && !line.may_be_cut);
    let mut sizes = vec![first.parse().ok()?];
    for label in labels {
        let Some(size) = lines.next().and_then(|line| line.trimmed().strip_prefix(label)) else {
            return Some(Fact::Gap);
        };
        sizes.push(size.trim_start().parse().ok()?);
    }
    Some(Fact::Property(Key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Numbers(sizes)))
}
