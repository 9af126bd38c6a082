//! Resolves HTML's character references.
//!
//! A library would bring all 2,125 names, most of them for mathematics, and 25 KB into the page.

/// Those that forums and editors put into a program's output.
const NAMED: [(&str, char); 21] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", '\u{A0}'),
    ("ensp", '\u{2002}'),
    ("emsp", '\u{2003}'),
    ("thinsp", '\u{2009}'),
    ("copy", '©'),
    ("reg", '®'),
    ("trade", '™'),
    ("micro", 'µ'),
    ("times", '×'),
    ("hellip", '…'),
    ("ndash", '–'),
    ("mdash", '—'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
    ("ldquo", '“'),
    ("rdquo", '”'),
];

/// Whatever is no known reference stays as it is.
pub fn resolve(line: &str) -> String {
    let mut pieces = line.split('&');
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        if let Some((reference, rest)) = piece.split_once(';')
            && let Some(character) = character(reference)
        {
            text.push(character);
            text += rest;
        } else {
            text.push('&');
            text += piece;
        }
    }
    text
}

/// `reference` is what stands between `&` and `;`.
fn character(reference: &str) -> Option<char> {
    let Some(number) = reference.strip_prefix('#') else {
        return NAMED.iter().find(|&&(name, _)| name == reference).map(|&(_, character)| character);
    };
    let code = match number.strip_prefix(['x', 'X']) {
        Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16),
        None => number.parse(),
    };
    char::from_u32(code.ok()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn references_are_resolved_once_and_the_rest_stays() {
        let cases = [
            ("Intel&reg; &lt;error&gt;", "Intel® <error>"),
            ("&#40;&#x29;&#X41;", "()A"),
            ("&amp;lt;", "&lt;"),
            ("a && b; &unknown; &#xD800; &#; &lt", "a && b; &unknown; &#xD800; &#; &lt"),
        ];
        for (line, expected) in cases {
            assert_eq!(super::resolve(line), expected);
        }
    }
}
