//! Which rows of a comparison are shown.

use super::{Cell, Comparison, Content, Row, RowKind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Has no effect on a single column.
    pub differences_only: bool,
    /// Words that must all occur in a row's section, label, name or values. Case, `_` and `-` are ignored.
    pub search: String,
}

/// What a search looks through in one row. It is prepared once, so that a keystroke costs little.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SearchText {
    names: String,
    values: String,
}

impl Comparison {
    /// The title and the rows of each section that has any to show. Every column counts, whether it is drawn or not.
    pub fn shown(&self, filter: &Filter) -> Vec<(&'static str, Vec<&Row>)> {
        let words: Vec<String> = filter.search.split_whitespace().map(normalised).collect();
        let differences_only = filter.differences_only && self.layout.headings.len() > 1;
        let mut shown = Vec::new();
        for section in &self.sections {
            let title = normalised(section.title);
            let candidates = section.rows.iter().filter(|row| row.differs || !differences_only);
            let rows: Vec<&Row> = candidates.filter(|row| matches(row, &title, &words)).collect();
            if !rows.is_empty() {
                shown.push((section.title, rows));
            }
        }
        shown
    }
}

fn matches(row: &Row, section_title: &str, words: &[String]) -> bool {
    let SearchText { names, values } = &*row.search_text;
    if row.is_blank() {
        // One who asks for a property or an extension by name learns that no device has it.
        return !words.is_empty() && words.iter().all(|word| names.contains(word));
    }
    words.iter().all(|word| section_title.contains(word) || names.contains(word) || values.contains(word))
}

impl SearchText {
    pub fn new<'a>(kind: RowKind, label: &str, cells: impl Iterator<Item = &'a Cell>) -> Self {
        let mut text = Self::default();
        text.add_name(label);
        if let RowKind::Property(key) = kind {
            for name in key.names() {
                text.add_name(name);
            }
        }
        if let RowKind::Speed(measure) = kind {
            text.add_name(measure.name());
        }
        // Words such as "not offered" or "yes" would match nearly every row.
        for cell in
            cells.filter(|cell| matches!(cell.content, Content::Text(_) | Content::List(_) | Content::Failed(_)))
        {
            add_line(&mut text.values, &cell.content.text());
            if let Some(exact) = &cell.exact {
                add_line(&mut text.values, exact);
            }
        }
        text
    }

    pub fn add_name(&mut self, name: &str) {
        add_line(&mut self.names, name);
    }
}

fn add_line(lines: &mut String, text: &str) {
    lines.push_str(&normalised(text));
    lines.push('\n');
}

/// OpenCL itself spells one word as `sub_group`, `sub-group` and `subgroup`.
fn normalised(text: &str) -> String {
    text.to_lowercase().replace(['_', '-'], "")
}
