//! What the formats made of lines have in common. Each says what one line means; this builds reports from that.

mod cuts;
mod draft;
mod labels;

pub use labels::Labels;

use super::machine::LoaderField;
use super::paste::{Line, unwrap};
use super::{Found, ImportError, messages};
use crate::catalogue::Key;
use crate::report::{Failure, NullAttempt, ProbeFailure, SourceFormat, Value};
use draft::Draft;

/// One program's way of printing a report.
pub struct Dialect {
    pub format: SourceFormat,
    /// How the first line of a report may start.
    pub openers: &'static [&'static str],
    /// Whether a line starts with one of its labels.
    pub recognises: fn(&str) -> bool,
    /// Whether a line that it recognises has free text after only one space.
    pub is_unaligned_text: fn(&str) -> bool,
    pub is_row: unwrap::IsRow,
    /// What an entry says, given the lines after it. `None` if its value is not understood.
    pub read: for<'a> fn(&'a Line, &'a [Line]) -> Option<Vec<Fact<'a>>>,
}

#[derive(Debug)]
pub enum Fact<'a> {
    PlatformCount(usize),
    DeviceCount(usize),
    OfflineDevices,
    /// The platform's suffix and the device's number, which start each raw line.
    Tag(&'a str, &'a str),
    NextPlatform(usize),
    NextDevice,
    Property(Key, Value),
    /// A value of several rows, after which the report breaks off.
    PerhapsCut(Key, Value),
    Failed(Key, Failure),
    KernelMultiple(Result<u64, ProbeFailure>),
    /// No more platforms or devices follow.
    PastDevices,
    Null(NullAttempt),
    Loader(LoaderField, &'a str),
    /// The program could list no platform, or no device of this one.
    NoPlatforms(Failure),
    NoDevices(Failure),
    /// Something is missing here.
    Gap,
    Warning(&'static str),
}

pub fn read(lines: &[Line], dialect: &Dialect, prompted: bool, found: &mut Found) -> Result<(), ImportError> {
    let mut draft: Option<Draft> = None;
    // Where the lines begin that no report has claimed.
    let mut unclaimed = 0;
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.is_entry) {
        let following = &lines[at + 1..];
        let Some(facts) = (dialect.read)(line, following) else { continue };
        let between = &lines[unclaimed..at];
        if let Some(ended) = draft.take_if(|draft| draft.is_ended_by(&facts)) {
            ended.finish(between).map_or(Ok(()), |report| found.add(report))?;
            draft = Some(Draft::new(&dialect.format));
        } else if let Some(draft) = &mut draft {
            draft.take_strays(between);
        } else if facts.is_empty() || cuts::may_lack_its_start(line, &facts) {
            continue;
        } else {
            let first = draft.insert(Draft::new(&dialect.format));
            messages::keep_leading(first.report(), between, prompted);
        }
        draft.iter_mut().zip([facts]).for_each(|(draft, facts)| draft.take(line, facts));
        unclaimed = at + 1;
    }
    draft.and_then(|draft| draft.finish(&lines[unclaimed..])).map_or(Ok(()), |report| found.add(report))
}

/// Reads the `Yes` and `No` lines under a heading. `flag` gives the mask and the answer of such a line.
/// Returns the masks that were listed and those that were set.
pub fn checklist(following: &[Line], flag: impl Fn(&str) -> Option<(u64, bool)>) -> (u64, u64) {
    let unbroken = following.iter().take_while(|line| !messages::is_elision(line.trimmed()));
    let flags = unbroken.filter(|line| line.is_entry).map_while(|line| flag(line.trimmed()));
    flags.fold((0, 0), |(listed, set), (mask, yes)| (listed | mask, if yes { set | mask } else { set }))
}

/// Whether the report goes on, with nothing left out, to another entry.
pub fn goes_on(following: &[Line]) -> bool {
    let next = following.iter().find(|line| line.is_entry || messages::is_elision(line.trimmed()));
    next.is_some_and(|line| line.is_entry)
}

/// Reads work-item sizes that take a line each: the first one's value, then lines with these labels.
pub fn work_item_sizes(first: &str, following: &[Line], labels: &[&str]) -> Option<Fact<'static>> {
    let mut lines = following.iter().filter(|line| line.is_entry && !line.open);
    let mut sizes = vec![first.parse().ok()?];
    for label in labels {
        let Some(size) = lines.next().and_then(|line| line.trimmed().strip_prefix(label)) else {
            return Some(Fact::Gap);
        };
        sizes.push(size.trim_start().parse().ok()?);
    }
    Some(Fact::Property(Key::CL_DEVICE_MAX_WORK_ITEM_SIZES, Value::Numbers(sizes)))
}
