//! Works out from the lengths of its lines whether and how a paste was wrapped.

use std::ops::RangeInclusive;

use super::{Line, has_gap};

/// The widths at which text is taken to be wrapped.
pub const WIDTHS: RangeInclusive<usize> = 56..=400;

/// Where a single break must speak for itself, these widths suggest a terminal.
const TERMINAL_WIDTHS: [usize; 4] = [80, 100, 120, 132];

pub struct Wrapping {
    /// The width of the longest line that the report owns.
    width: usize,
    /// Several lines end there, so it is no accident.
    pub is_certain: bool,
    /// Lines end at the last column, not at the last space.
    cuts_words: bool,
    /// The indentation that was added after wrapping.
    pub margin: usize,
    is_aligned: bool,
}

impl Wrapping {
    pub fn of(lines: &[Line], is_own: fn(&Line) -> bool) -> Self {
        let is_list = |text: &str| are_extensions(text.split(' ')) || text.contains(';') && !text.contains(' ');
        let own = lines.iter().filter(|line| is_own(line) || is_list(line.trimmed()));
        let width = own.map(|line| line.width).max().unwrap_or(0);
        let guess =
            Self { width, is_certain: false, cuts_words: false, margin: 0, is_aligned: super::is_aligned(lines) };
        // The rows of a list with versions are all of one width.
        let is_row = |line: &Line| line.text.ends_with(')') && line.text.contains("0x");
        let is_break =
            |pair: &&[Line]| !pair[1].is_entry && guess.breaks_between(&pair[0], &pair[1]) && !is_row(&pair[0]);
        let breaks: Vec<&[Line]> = lines.windows(2).filter(is_break).collect();
        let is_full = |pair: &&&[Line]| pair[0].width + 1 >= width;
        let margin = breaks.iter().filter(is_full).map(|pair| pair[1].indent()).min().unwrap_or(0);
        let in_text = breaks.iter().filter(|pair| pair[1].indent() == margin);
        let (full, all) = (in_text.clone().filter(is_full).count(), in_text.count());
        let is_certain = breaks.len() >= 2 && WIDTHS.contains(&width);
        let cuts_words = if is_certain { 3 * full > 2 * all } else { TERMINAL_WIDTHS.contains(&width) };
        Self { is_certain, cuts_words, margin, ..guess }
    }

    /// Whether the line ends where it does for lack of room.
    pub fn breaks_between(&self, line: &Line, next: &Line) -> bool {
        let needed = if self.cuts_words { 1 } else { next.first_word().chars().count() };
        // Text that was wrapped at spaces may have had a little more room than its longest known line shows.
        line.width.max(next.width) <= self.width + 8 && line.width + 1 + needed >= self.width
    }

    /// Whether a line that is no entry goes on with the one before it.
    pub fn continues(&self, entry: &Line, next: &Line) -> bool {
        let text = next.trimmed();
        if !self.is_certain {
            let is_unclosed = entry.text.len() <= entry.width && entry.text.rfind('(') > entry.text.rfind(')');
            let is_scrap =
                text.split(' ').count() <= 2 && text.contains(|c: char| c.is_ascii_digit()) || text.len() <= 2;
            let is_in_name = entry.width >= 72 && entry.text.len() <= entry.width && is_about_a_name(&entry.text);
            return self.breaks_between(entry, next) && (is_unclosed && text.contains(')') || is_scrap && is_in_name);
        }
        // Padding may push a remark in brackets, or a whole value, to the next line.
        let is_remark = text.starts_with('(') && text.ends_with(')') && !text.contains(' ');
        self.breaks_between(entry, next) || is_remark || self.is_aligned && is_bare_label(entry)
    }

    /// What stood at a break: nothing, or a space.
    pub fn glue(&self, line: &Line, next: &Line) -> &'static str {
        let (tail, head) = (line.last_word(), next.first_word());
        let is_full = line.width >= self.width && next.indent() <= self.margin;
        let room = self.width.saturating_sub(next.width.saturating_sub(next.trimmed().len()));
        let is_in_word = match (self.cuts_words, self.is_certain) {
            (true, _) => is_full && (self.is_certain || !line.text.ends_with(')')),
            (false, true) => is_full && tail.len() + head.len() > room || tail.len() > 1 && tail.ends_with('-'),
            (false, false) => is_full && next.trimmed().len() <= 2,
        };
        if is_in_word { "" } else { " " }
    }
}

fn is_about_a_name(text: &str) -> bool {
    ["Device #", "Name", "Version"].iter().any(|word| text.contains(word))
}

fn is_bare_label(entry: &Line) -> bool {
    let text = entry.trimmed();
    let after_tag = || text.strip_prefix('[').and_then(|tagged| tagged.split_once(']')).map_or(text, |parts| parts.1);
    text.len() <= entry.width && !has_gap(after_tag().trim_start())
}

pub fn starts_extension(word: &str) -> bool {
    word.starts_with("cl_") || word.starts_with("cles_")
}

pub fn is_name(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '…'))
}

/// Whether there are words, and each is an extension's name or the start of one.
pub fn are_extensions<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let mut words = words.peekable();
    let starts_well = |word: &str| starts_extension(word) || "cles_".starts_with(word) || word.starts_with(['.', '…']);
    words.peek().is_some() && words.all(|word| is_name(word) && starts_well(word))
}
