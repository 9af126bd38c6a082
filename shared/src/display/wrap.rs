//! Fits text to a terminal's columns.

use unicode_width::UnicodeWidthStr;

/// Breaks at spaces. A word that is longer than a line breaks after a joint such as `/` or `-`,
/// and failing that anywhere. There is always one line.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0);
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        for (index, piece) in pieces(word, width).into_iter().enumerate() {
            let space = usize::from(index == 0 && used > 0);
            if used > 0 && used + space + piece.width() > width {
                lines.push(std::mem::take(&mut line));
                used = 0;
            } else if space > 0 {
                line.push(' ');
                used += space;
            }
            line += piece;
            used += piece.width();
        }
    }
    lines.push(line);
    lines
}

fn pieces<'a>(word: &'a str, width: usize) -> Vec<&'a str> {
    if word.width() <= width {
        return vec![word];
    }
    let parts = word.split_inclusive(['/', '-', '_', '.', ':']);
    let split = |part: &'a str| {
        let is_too_long = part.width() > width;
        part.split_inclusive(move |_| is_too_long)
    };
    parts.flat_map(split).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_words_break_at_their_joints() {
        assert_eq!(
            super::wrap("in /usr/lib/libpocl.so or abcdefghijklm", 10),
            ["in /usr/", "lib/", "libpocl.so", "or abcdefg", "hijklm"]
        );
    }
}
