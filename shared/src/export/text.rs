//! A comparison for a terminal: a table where the columns fit, and a list under each row where not.

use std::collections::HashMap;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::wording::{cell_text, headline, summaries};
use crate::compare::{Cell, Comparison, Content, Filter, Row, RowKind};
use crate::display::{printable, wrap};

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const DIFFERENT: Style = AnsiColor::Yellow.on_default();
/// Room in front of each cell, for the mark of one that differs.
const GAP: usize = 3;
const NARROWEST: usize = 18;

/// A cell's text, its style, and whether it is marked as different.
type Entry = (String, Style, bool);

/// With colour codes, which the caller's stream drops where they are not wanted.
pub fn text(comparison: &Comparison, filter: &Filter, width: usize) -> String {
    let width = width.max(2 * NARROWEST);
    let mut out = String::new();
    for (title, lines) in summaries(comparison) {
        out += &paragraph(&title, BOLD, "", width);
        out.extend(lines.iter().map(|(label, text)| paragraph(&format!("{label}: {text}"), Style::new(), "  ", width)));
        out.push('\n');
    }
    let sections = comparison.shown(filter);
    if !sections.is_empty() {
        out += &table(comparison, &sections, width).unwrap_or_else(|| list(comparison, &sections, width));
        out.push('\n');
    }
    out + &paragraph(&headline(comparison, filter), Style::new(), "", width)
}

fn paragraph(text: &str, style: Style, indent: &str, width: usize) -> String {
    let lines = wrap(&printable(text), width.saturating_sub(indent.len() + 2));
    let hanging = |index| if index > 0 { "  " } else { "" };
    lines
        .iter()
        .enumerate()
        .map(|(index, line)| format!("{indent}{}{style}{line}{style:#}\n", hanging(index)))
        .collect()
}

/// Properties go by the name that `check` and `jq` take.
fn label(row: &Row) -> String {
    match row.kind {
        RowKind::Property(key) => key.name.into(),
        _ => printable(&row.full_label()).into(),
    }
}

fn entry(row: &Row, cell: &Cell) -> Entry {
    let style = match cell.content {
        _ if cell.differs => DIFFERENT,
        Content::NotOffered | Content::NotRecorded => FAINT,
        _ => Style::new(),
    };
    (printable(&cell_text(row, cell)).into(), style, cell.differs)
}

/// `None` when the columns would be too narrow to read.
fn table(comparison: &Comparison, sections: &[(&str, Vec<&Row>)], width: usize) -> Option<String> {
    let columns = comparison.headings.len();
    let spare = width.checked_sub(columns * (NARROWEST + GAP)).filter(|&spare| spare >= 2 * NARROWEST)?;
    let rows = || sections.iter().flat_map(|(_, rows)| rows);
    let label_width = rows().map(|row| label(row).width()).max()?.min(spare).min((width * 2 / 5).max(2 * NARROWEST));
    let headings: Vec<Entry> =
        comparison.headings.iter().map(|heading| (printable(&heading.label()).into(), BOLD, false)).collect();
    let wanted = |index: usize| {
        rows().map(|row| entry(row, &row.cells[index]).0.width()).fold(headings[index].0.width(), usize::max)
    };
    let widths = share(width - label_width - columns * GAP, (0..columns).map(wanted).collect());
    let mut out = table_line("", &headings, label_width, &widths);
    for (title, rows) in sections {
        out += &format!("\n{BOLD}{title}{BOLD:#}\n");
        for row in rows {
            let entries: Vec<_> = row.cells.iter().map(|cell| entry(row, cell)).collect();
            out += &table_line(&label(row), &entries, label_width, &widths);
        }
    }
    Some(out)
}

/// Gives narrow columns what they want, and the others equal shares of the rest.
fn share(mut room: usize, mut widths: Vec<usize>) -> Vec<usize> {
    let mut order: Vec<_> = (0..widths.len()).collect();
    order.sort_by_key(|&index| widths[index]);
    for (done, &index) in order.iter().enumerate() {
        widths[index] = widths[index].min(room / (order.len() - done));
        room -= widths[index];
    }
    widths
}

fn table_line(label: &str, entries: &[Entry], label_width: usize, widths: &[usize]) -> String {
    // A name stays whole, for `grep`: one that is too long gets a line of its own.
    let (mut out, label) = match label.width() > label_width {
        true => (paragraph(label, Style::new(), "", label_width + widths.iter().sum::<usize>()), ""),
        false => (String::new(), label),
    };
    let wrapped: Vec<_> = entries.iter().zip(widths).map(|((text, ..), &width)| wrap(text, width)).collect();
    for index in 0..wrapped.iter().map(Vec::len).max().unwrap_or(0) {
        let label = if index == 0 { label } else { "" };
        out += label;
        let mut padding = label_width - label.width();
        for ((lines, (_, style, differs)), width) in wrapped.iter().zip(entries).zip(widths) {
            let Some(line) = lines.get(index) else {
                padding += GAP + width;
                continue;
            };
            let mark = if *differs && index == 0 { '*' } else { ' ' };
            out += &format!("{:padding$} {style}{mark} {line}{style:#}", "");
            padding = width.saturating_sub(line.width());
        }
        out.push('\n');
    }
    out
}

fn list(comparison: &Comparison, sections: &[(&str, Vec<&Row>)], width: usize) -> String {
    let mut out = String::new();
    for (number, heading) in (1..).zip(&comparison.headings) {
        out += &paragraph(&format!("[{number}] {}", heading.label()), BOLD, "", width);
    }
    for (title, rows) in sections {
        out += &format!("\n{BOLD}{title}{BOLD:#}\n");
        for row in rows {
            out += &paragraph(&label(row), Style::new(), "", width);
            for ((text, style, differs), numbers) in alike(row) {
                let mark = if differs { "  * " } else { "    " };
                let lines = paragraph(&format!("[{}] {text}", numbers.join(", ")), style, "    ", width);
                out += &lines.replacen("    ", mark, 1);
            }
        }
    }
    out
}

/// Each distinct entry of a row, with the numbers of the columns that have it.
fn alike(row: &Row) -> Vec<(Entry, Vec<String>)> {
    let mut places = HashMap::new();
    let mut groups: Vec<(Entry, Vec<String>)> = Vec::new();
    for (number, entry) in (1..).zip(row.cells.iter().map(|cell| entry(row, cell))) {
        let place = *places.entry(entry.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((entry, Vec::new()));
        }
        groups[place].1.push(u32::to_string(&number));
    }
    groups
}
