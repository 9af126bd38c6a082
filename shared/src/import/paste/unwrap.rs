//! Joins the lines that a terminal or a mail program wrapped.

use super::{Line, has_gap};
use crate::catalogue::extension_docs;

/// The widths at which text is taken to be wrapped.
const WIDTHS: std::ops::RangeInclusive<usize> = 56..=400;

/// Whether a line is a further row of the entry, in a format whose values may take several.
pub type IsRow = fn(entry: &str, line: &Line) -> bool;

/// Joins each entry with its continuations. Its further rows follow it after `\n`.
pub fn entries<'a>(lines: Vec<Line<'a>>, is_row: IsRow) -> Vec<Line<'a>> {
    let wrapping = Wrapping::of(&lines, |line| line.is_entry);
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    let mut last_entry = None;
    for line in lines {
        let is_adjacent = last_entry.is_some_and(|index| index + 1 == joined.len());
        if let Some(entry) = last_entry.map(|index: usize| &mut joined[index]) {
            let continues = is_adjacent && !line.is_entry;
            let glue = if is_row(&entry.text, &line) {
                Some(if continues && wrapping.splits_a_word(entry, &line) { "" } else { "\n" })
            } else {
                continues.then(|| wrapping.list_glue(entry, &line).or_else(|| wrapping.glue(entry, &line))).flatten()
            };
            if let Some(glue) = glue {
                append(entry, glue, &line);
                continue;
            }
        }
        last_entry = if line.is_entry { Some(joined.len()) } else { last_entry };
        joined.push(line);
    }
    joined
}

/// Joins the lines of JSON, in which a line end matters only inside a string or a number.
pub fn json(lines: Vec<Line>) -> Vec<Line> {
    let wrapping = Wrapping::of(&lines, |line| line.text.contains('"'));
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    for line in lines {
        let glue = joined.last().and_then(|previous| wrapping.glue(previous, &line));
        match glue.zip(joined.last_mut()) {
            Some((glue, previous)) => append(previous, glue, &line),
            None => joined.push(line),
        }
    }
    joined
}

fn append(entry: &mut Line, glue: &str, line: &Line) {
    entry.text.to_mut().extend([glue, line.trimmed()]);
    (entry.width, entry.open) = (line.width, line.open);
}

struct Wrapping {
    /// The width of the longest line that the report owns.
    width: usize,
    /// Several lines end there, so it is no accident.
    is_wrapped: bool,
    /// Lines end at the last column, not at the last space.
    cuts_words: bool,
    /// The indentation that was added after wrapping.
    margin: usize,
    /// Values stand in a column, so a line without one shows.
    is_aligned: bool,
}

impl Wrapping {
    fn of(lines: &[Line], is_own: fn(&Line) -> bool) -> Self {
        let is_list = |text: &str| are_extensions(text.split(' ')) || text.contains(';') && !text.contains(' ');
        let own = lines.iter().filter(|line| is_own(line) || is_list(line.trimmed()));
        let width = own.map(|line| line.width).max().unwrap_or(0);
        let is_aligned = super::is_aligned(lines);
        let mut wrapping = Self { width, is_wrapped: false, cuts_words: false, margin: 0, is_aligned };
        let pairs = lines.iter().zip(lines.iter().skip(1));
        // The rows of a list with versions are all of one width.
        let is_break = |(line, next): &(&Line, &Line)| {
            !next.is_entry && wrapping.overflows(line, next) && !(line.text.ends_with(')') && line.text.contains("0x"))
        };
        let breaks: Vec<_> = pairs.filter(is_break).collect();
        wrapping.is_wrapped = breaks.len() >= 2 && WIDTHS.contains(&width);
        wrapping.margin = breaks.iter().map(|(_, next)| next.indent()).min().unwrap_or(0);
        let in_text = breaks.iter().filter(|(_, next)| next.indent() == wrapping.margin);
        let (full, short): (Vec<&(_, _)>, Vec<_>) = in_text.partition(|(line, _)| line.width + 1 >= width);
        wrapping.cuts_words = full.len() > 2 * short.len();
        wrapping
    }

    /// Text that was wrapped at spaces may have had a little more room than its longest known line shows.
    fn fits(&self, line: &Line) -> bool {
        line.width <= self.width + 8
    }

    /// Whether the next line's first word would not have fitted.
    fn overflows(&self, line: &Line, next: &Line) -> bool {
        self.fits(line) && line.width + 1 + first_word(next).chars().count() >= self.width
    }

    /// Whether not even the first word of a value fitted after its label.
    fn displaces_value(&self, line: &Line, next: &Line) -> bool {
        let after_tag = line
            .text
            .split_once(']')
            .filter(|_| line.trimmed().starts_with('['))
            .map_or(line.trimmed(), |parts| parts.1);
        let is_bare = line.text.len() <= line.width && !has_gap(after_tag.trim_start());
        self.is_aligned && line.is_entry && is_bare && (next.trimmed().starts_with('<') || !next.text.contains(": "))
    }

    fn splits_a_word(&self, line: &Line, next: &Line) -> bool {
        let is_full = line.width >= self.width && next.indent() <= self.margin;
        let room = self.width.saturating_sub(next.width.saturating_sub(next.trimmed().len()));
let is_long_word = || last_word(line).len() + first_word(next).len() > room;
        self.is_wrapped && is_full && (self.cuts_words || is_long_word())
    }

    fn glue(&self, line: &Line, next: &Line) -> Option<&'static str> {
        let reaches_the_edge = if self.cuts_words { line.width + 2 >= self.width } else { self.overflows(line, next) };
        let closes_a_bracket = || {
            let balance = |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
            line.text.len() <= 2 * self.width && balance(&line.text) > 0 && balance(&next.text) < 0
        };
        if !self.is_wrapped {
            let glue = if line.width == self.width && next.indent() == 0 { "" } else { " " };
            return (line.is_entry && reaches_the_edge && closes_a_bracket()).then_some(glue);
        }
        let after_hyphen = !self.cuts_words && line.text.ends_with('-') && last_word(line).len() > 1;
        // Padding may have pushed a remark in brackets to the next line.
        let is_remark =
            next.trimmed().starts_with('(') && next.text.ends_with(')') && first_word(next) == next.trimmed();
        ((reaches_the_edge || is_remark || self.displaces_value(line, next)) && self.fits(line) && self.fits(next))
            .then(|| if after_hyphen || self.splits_a_word(line, next) { "" } else { " " })
    }

    /// Lists of names show where they were wrapped even when the width does not.
    fn list_glue(&self, entry: &Line, next: &Line) -> Option<&'static str> {
        let (tail, head) = (last_word(entry), first_word(next));
        if tail.contains(';') && head == next.trimmed() && head.contains(';') && head.contains('_') {
            return Some("");
        }
        let is_in_list = starts_extension(tail) || ["c", "cl"].contains(&tail);
        let words = || next.trimmed().split_whitespace();
        if starts_extension(head) && are_extensions(words()) {
            // `cl_pocl_…` and `…_opencl_…` hold what looks like the start of a name.
            let splits_a_name = next.indent() <= self.margin && (tail.ends_with("_po") || tail.ends_with("_open"));
            let is_first = entry.text.trim_end_matches(':').ends_with("Extensions") || tail.ends_with("_EXTENSIONS");
            return (is_in_list || is_first).then_some(if splits_a_name { "" } else { " " });
        }
        if !is_in_list || !is_name(head) || "cl_".starts_with(head) && next.indent() > self.margin {
            return None;
        }
        let completes_a_name = "cl_".starts_with(tail) || extension_docs(&[tail, head].concat()).is_some();
        (completes_a_name || are_extensions(words().skip(1))).then_some("")
    }
}

fn first_word<'a>(line: &'a Line) -> &'a str {
    line.text.split_whitespace().next().unwrap_or_default()
}

/// At most its last few hundred bytes, since a joined line may be one huge word.
fn last_word<'a>(line: &'a Line) -> &'a str {
    let mut tail = line.text.char_indices().rev().take(*WIDTHS.end()).take_while(|(_, c)| !c.is_whitespace());
    &line.text[tail.by_ref().last().map_or(line.text.len(), |(start, _)| start)..]
}

fn starts_extension(word: &str) -> bool {
    word.starts_with("cl_") || word.starts_with("cles_")
}

fn is_name(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '…'))
}

/// Whether there are words, and each is an extension's name or the start of one.
fn are_extensions<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let mut words = words.peekable();
    let starts_well = |word: &str| starts_extension(word) || "cles_".starts_with(word) || word.starts_with(['.', '…']);
    words.peek().is_some() && words.all(|word| is_name(word) && starts_well(word))
}
