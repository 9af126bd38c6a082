//! Closes a dump that was cut off, so that it opens as far as it goes.
//!
//! Half a list or half the host's evidence would mislead, so whatever the cut falls into is dropped whole. Only the
//! lists of platforms and devices, and their properties and errors, may end early.

/// An array or object that is open.
struct Container<'a> {
    closer: char,
    /// The member that holds it. Empty for the dump itself and for an item of an array.
    name: &'a str,
}

/// The names of the containers, from the outermost, inside which a dump may end after any whole value.
const MAY_END_INSIDE: [&[&str]; 4] = [
    &["", "platforms", "", "properties"],
    &["", "platforms", "", "errors"],
    &["", "platforms", "", "devices", "", "properties"],
    &["", "platforms", "", "devices", "", "errors"],
];

/// `start` is the valid start of a JSON object. `None` if it ends before its first whole member.
pub fn close(start: &str) -> Option<String> {
    let mut open: Vec<Container> = Vec::new();
    let mut last_string = "";
    let mut has_platforms = false;
    // The length of the text that can be kept, and the brackets that close it.
    let mut kept: Option<(usize, String)> = None;

    let mut chars = start.char_indices();
    while let Some((offset, c)) = chars.next() {
        let mut value_end = None;
        match c {
            '"' => {
                let Some(end) = string_end(&mut chars) else { break };
                last_string = &start[offset + 1..end];
            }
            '{' | '[' => {
                let is_member = open.last().is_some_and(|parent| parent.closer == '}');
                let name = if is_member { last_string } else { "" };
                open.push(Container { closer: if c == '{' { '}' } else { ']' }, name });
                if open.len() == 2 && name == "platforms" {
                    has_platforms = true;
                    value_end = Some(offset + 1);
                }
            }
            '}' | ']' => {
                open.pop();
                value_end = Some(offset + 1);
            }
            ',' => value_end = Some(offset),
            _ => {}
        }
        if let Some(end) = value_end
            && may_end_inside(&open)
        {
            kept = Some((end, open.iter().rev().map(|container| container.closer).collect()));
        }
    }

    let (length, closers) = kept?;
    let platforms = if has_platforms { "" } else { r#", "platforms": []"# };
    Some(format!("{}{platforms}{closers}", &start[..length]))
}

/// Skips the rest of a string, and returns the offset of its closing quote.
fn string_end(chars: &mut std::str::CharIndices) -> Option<usize> {
    loop {
        match chars.next()? {
            (offset, '"') => return Some(offset),
            (_, '\\') => {
                chars.next();
            }
            _ => {}
        }
    }
}

fn may_end_inside(open: &[Container]) -> bool {
    let leads_along =
        |path: &[&str]| open.len() <= path.len() && open.iter().zip(path).all(|(it, name)| it.name == *name);
    MAY_END_INSIDE.into_iter().any(leads_along)
}
