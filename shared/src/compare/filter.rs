//! Which rows of a comparison are shown.

use super::{Comparison, Content, Row, RowKind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Has no effect on a single column.
    pub differences_only: bool,
    /// Words that must all occur in a row's section, label, name or values.
    pub search: String,
}

impl Comparison {
    /// The title and the rows of each section that has any to show.
    pub fn shown(&self, filter: &Filter) -> Vec<(&'static str, Vec<&Row>)> {
        let search = filter.search.to_ascii_lowercase();
        let words: Vec<_> = search.split_whitespace().collect();
        let differences_only = filter.differences_only && self.headings.len() > 1;
        let shows = |title: &str, row: &Row| match &words[..] {
            _ if differences_only && !row.differs => false,
            [] => !row.is_blank(),
            // One who asks for a property by name also learns that no device offers it.
            _ if row.is_blank() => words.iter().all(|word| is_named(row, word)),
            _ => words.iter().all(|word| holds(title, word) || is_named(row, word) || has_value(row, word)),
        };
        let sections = self.sections.iter().map(|section| {
            (section.title, section.rows.iter().filter(|row| shows(section.title, row)).collect::<Vec<_>>())
        });
        sections.filter(|(_, rows)| !rows.is_empty()).collect()
    }
}

fn is_named(row: &Row, word: &str) -> bool {
    holds(&row.label, word)
        || row.qualifier.as_ref().is_some_and(|qualifier| holds(qualifier, word))
        || matches!(row.kind, RowKind::Property(key) if key.names().any(|name| holds(name, word)))
}

fn has_value(row: &Row, word: &str) -> bool {
    row.cells.iter().any(|cell| {
        let is_worded = matches!(cell.content, Content::Text(_) | Content::List(_) | Content::Failed(_));
        is_worded && (holds(&cell.content.text(), word) || cell.exact.as_ref().is_some_and(|exact| holds(exact, word)))
    })
}

fn holds(text: &str, lowercase_word: &str) -> bool {
    text.to_ascii_lowercase().contains(lowercase_word)
}
