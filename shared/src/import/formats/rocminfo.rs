//! ROCm's `rocminfo`, which describes HSA agents and not OpenCL devices.
//!
//! It gives no report. It has a row so that its `Name:` and `Profile:` lines are never taken for AMD's clinfo.

use crate::import::common::format::{Format, LogReader, Reader};
use crate::report::SourceFormat;

pub static FORMAT: Format = Format {
    name: SourceFormat::Messages,
    anchors: &[],
    hidden_bits: &[],
    reader: Reader::Log(LogReader { starts_report, recognises, read: |_| None }),
};

const OWN_LABELS: [&str; 6] =
    ["Marketing Name:", "Vendor Name:", "Uuid:", "Float Round Mode:", "Max Queue Number:", "Compute Unit:"];

/// People cut its output anywhere, so each of its headings counts as a start.
fn starts_report(text: &str) -> bool {
    let is_agent = text.strip_prefix("Agent ").is_some_and(|number| number.parse::<u32>().is_ok());
    is_agent || text.starts_with("ROCk module") || text == "HSA System Attributes" || text == "HSA Agents"
}

fn recognises(text: &str) -> bool {
    starts_report(text) || OWN_LABELS.iter().any(|label| text.starts_with(label))
}
