//! Fits text to a terminal's columns.

use unicode_width::UnicodeWidthStr;

/// Breaks at spaces. A word that is longer than a line breaks after punctuation such as `/` or `-`,
/// and failing that anywhere. There is always one line.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Lines::new(width);
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        for (index, piece) in pieces(word, width).into_iter().enumerate() {
            lines.push(if index == 0 { " " } else { "" }, piece);
        }
    }
    lines.finish()
}

/// Like [`wrap`], but never breaks a word or code between backticks, so that a path or a command can be copied whole.
pub fn wrap_prose(text: &str, width: usize) -> Vec<String> {
    let mut in_code = false;
    let ends_word = |c: char| {
        if c == '`' {
            in_code = !in_code;
        }
        c == ' ' && !in_code
    };
    let mut lines = Lines::new(width);
    for word in text.split(ends_word) {
        lines.push(" ", word);
    }
    lines.finish()
}

/// Lines that are being filled.
struct Lines {
    width: usize,
    full: Vec<String>,
    current: String,
    current_width: usize,
}

impl Lines {
    fn new(width: usize) -> Self {
        Self { width, full: Vec::new(), current: String::new(), current_width: 0 }
    }

    /// The separator is left out at the start of a line.
    fn push(&mut self, separator: &str, piece: &str) {
        if !self.current.is_empty() && self.current_width + separator.width() + piece.width() > self.width {
            self.full.push(std::mem::take(&mut self.current));
            self.current_width = 0;
        }
        if !self.current.is_empty() {
            self.current += separator;
            self.current_width += separator.width();
        }
        self.current += piece;
        self.current_width += piece.width();
    }

    fn finish(mut self) -> Vec<String> {
        self.full.push(self.current);
        self.full
    }
}

/// The parts of a word between which a line may break.
fn pieces(word: &str, width: usize) -> Vec<&str> {
    if word.width() <= width {
        return vec![word];
    }
    let mut pieces = Vec::new();
    for part in word.split_inclusive(['/', '-', '_', '.', ':']) {
        if part.width() <= width {
            pieces.push(part);
        } else {
            pieces.extend(part.split_inclusive(|_any_character| true));
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_words_break_after_punctuation() {
        assert_eq!(
            wrap("in /usr/lib/libpocl.so or abcdefghijklm", 10),
            ["in /usr/", "lib/", "libpocl.so", "or abcdefg", "hijklm"]
        );
    }

    #[test]
    fn prose_keeps_paths_and_commands_whole() {
        assert_eq!(
            wrap_prose("Run `apt install x` on /usr/lib/libpocl.so or not", 10),
            ["Run", "`apt install x`", "on", "/usr/lib/libpocl.so", "or not"]
        );
    }
}
