//! A comparison as GitHub Markdown that fits an issue.

use super::wording::{cell_text, headline, summaries};
use crate::compare::{Comparison, Filter, Row, RowKind};
use crate::display::{counted, printable};

/// The most characters in the body of a GitHub issue. Counting bytes is on the safe side.
pub const ISSUE_LIMIT: usize = 65_536;
/// Leaves room for the closing remark, and for the user's own words.
pub(super) const BUDGET: usize = ISSUE_LIMIT - 2000;
const MAX_COLUMNS: usize = 16;
const MAX_CELL: usize = 400;
/// Longer tables are folded, so that the thread stays readable.
const OPEN_ROWS: usize = 25;

pub fn markdown(comparison: &Comparison, filter: &Filter) -> String {
    let mut out = format!("### OpenCL comparison\n\n{}\n", escape(&headline(comparison, filter)));
    for (title, lines) in summaries(comparison).take(MAX_COLUMNS - 1) {
        let lines: String = lines.iter().map(|(label, text)| format!("- {label}: {}\n", escape(text))).collect();
        let block = format!("\n**{}**\n\n{lines}", escape(&title));
        if out.len() + block.len() < BUDGET / 4 {
            out += &block;
        }
    }
    let sections = comparison.shown(filter);
    let all_rows: usize = sections.iter().map(|(_, rows)| rows.len()).sum();
    if all_rows == 0 {
        return out;
    }
    let header = header(comparison);
    let (body, rows) = body(&sections, BUDGET.saturating_sub(out.len() + header.len()));
    out += &match rows > OPEN_ROWS {
        true => format!("\n<details><summary>{}</summary>\n\n{header}{body}\n</details>\n", counted(rows, "row")),
        false => format!("\n{header}{body}"),
    };
    let columns = comparison.headings.len().saturating_sub(MAX_COLUMNS);
    let left_out =
        [(all_rows - rows, "more row"), (columns, "more column")].into_iter().filter(|(count, _)| *count > 0);
    let left_out: Vec<_> = left_out.map(|(count, noun)| counted(count, noun)).collect();
    if !left_out.is_empty() {
        out += &format!("\n{} left out to fit an issue; CSV holds them all.\n", left_out.join(" and "));
    }
    out
}

fn header(comparison: &Comparison) -> String {
    let headings = &comparison.headings[..comparison.headings.len().min(MAX_COLUMNS)];
    let labels = headings.iter().map(|heading| {
        format!(" {}{} |", escape(&heading.label()), if heading.is_baseline { ", baseline" } else { "" })
    });
    format!("| Property |{}\n|{}\n", labels.collect::<String>(), "---|".repeat(headings.len() + 1))
}

/// As many rows as fit, and their number. Rows that differ have the first claim on the room.
fn body(sections: &[(&str, Vec<&Row>)], room: usize) -> (String, usize) {
    let titles = sections.iter().map(|(title, _)| format!("| **{title}** |\n"));
    let mut room = room.saturating_sub(titles.clone().map(|title| title.len()).sum());
    let mut lines: Vec<Vec<_>> = sections.iter().map(|(_, rows)| vec![None; rows.len()]).collect();
    for differing in [true, false] {
        let places = sections.iter().zip(&mut lines).flat_map(|((_, rows), lines)| rows.iter().zip(lines));
        for (row, place) in places.filter(|(row, _)| row.differs == differing) {
            *place = Some(line(row)).filter(|line| line.len() <= room);
            room -= place.as_ref().map_or(0, String::len);
        }
    }
    let (mut body, mut count) = (String::new(), 0);
    for (title, lines) in titles.zip(lines) {
        let lines: Vec<_> = lines.into_iter().flatten().collect();
        if !lines.is_empty() {
            body += &(title + &lines.concat());
            count += lines.len();
        }
    }
    (body, count)
}

fn line(row: &Row) -> String {
    let label = match row.kind {
        RowKind::Property(key) => format!("{} `{key}`", escape(&row.label)),
        RowKind::Extension => name(&row.label),
        RowKind::Derived | RowKind::Other => escape(&row.full_label()),
    };
    let cells = row.cells.iter().take(MAX_COLUMNS).map(|cell| match escape(&cell_text(row, cell)) {
        text if cell.differs && !text.is_empty() => format!(" **{text}** |"),
        text => format!(" {text} |"),
    });
    format!("| {label} |{}\n", cells.collect::<String>())
}

/// An identifier, as code when it is a plain one.
pub(super) fn name(name: &str) -> String {
    let is_plain = (1..MAX_CELL).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain { format!("`{name}`") } else { escape(name) }
}

/// One line of inert text, shortened if it is very long.
pub(super) fn escape(text: &str) -> String {
    let text = printable(text.trim());
    let chars: Vec<char> = text.chars().take(MAX_CELL).collect();
    let is_alphanumeric = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let mut out = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let is_before_space = chars.get(at + 1).is_none_or(|next| *next == ' ');
        let is_before_digit = chars.get(at + 1).is_some_and(char::is_ascii_digit);
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '|' => out += "&#124;",
            '_' if is_alphanumeric(at.checked_sub(1)) && is_alphanumeric(Some(at + 1)) => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => out.extend(['\\', c]),
            // GitHub makes mentions, links and emoji from text even when it is escaped. A word joiner stops that.
            '@' | '#' if !is_before_space => out += &format!("{c}&#8288;"),
            ':' if !is_before_space && !is_before_digit => out += ":&#8288;",
            '.' if out.to_ascii_lowercase().ends_with("www") => out += "&#8288;.",
            _ => out.push(c),
        }
    }
    if text.chars().nth(MAX_CELL).is_some() { out + "…" } else { out }
}
