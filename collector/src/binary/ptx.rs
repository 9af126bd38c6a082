//! PTX, the text that NVIDIA's driver gives as a program's binary.

use std::collections::{HashMap, HashSet};

use super::Damage;
use shared::report::identity::nvidia;
use shared::report::{Binary, KernelResources, wire};

pub fn recognises(bytes: &[u8]) -> bool {
    let text = wire::text(bytes);
    directive(&text, ".version").is_some() && directive(&text, ".target").is_some()
}

pub fn read(bytes: &[u8]) -> Result<Binary, Damage> {
    let text = wire::text(bytes);
    let code = without_comments_and_debug_data(&text);
    let version = directive(&code, ".version").ok_or("it states no version")?;
    let target = directive(&code, ".target").ok_or("it states no target")?;

    let (mut outside, mut bodies) = (Vec::new(), Vec::new());
    let mut rest = code.as_str();
    while let Some((head, after_brace)) = rest.split_once('{') {
        let (body, after_body) = split_block(after_brace).ok_or("it ends inside a function")?;
        outside.push(head);
        bodies.extend(kernel_name(head).map(|name| (name, body)));
        rest = after_body;
    }
    if kernel_name(rest).is_some() || rest.contains('}') {
        return Err("a function has no beginning or no body".into());
    }
    outside.push(rest);

    let declarations = outside.iter().flat_map(|text| text.split(';'));
    let shared: HashMap<&str, u64> = declarations.flat_map(|statement| variables(statement, ".shared")).collect();
    Ok(Binary {
        version: Some(version.into()),
        target: Some(target.into()),
        generation: nvidia::architecture_of_target(target).map(Into::into),
        kernels: bodies.into_iter().map(|(name, body)| kernel(name, body, &shared)).collect(),
        code: Some(code.clone()),
        ..Binary::default()
    })
}

/// The first argument of a directive that starts a line.
fn directive<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| {
        let mut words = words(line);
        let (first, argument) = (words.next()?, words.next()?);
        (first == name).then_some(argument)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')' | '{' | '}')).filter(|word| !word.is_empty())
}

/// Comments can quote the source, and debugging data spells out its paths. Blank lines go too.
fn without_comments_and_debug_data(text: &str) -> String {
    let mut uncommented = String::new();
    let mut rest = text;
    while let Some(slash) = rest.find('/') {
        uncommented += &rest[..slash];
        rest = &rest[slash..];
        if rest.starts_with("//") {
            rest = rest.find('\n').map_or("", |end| &rest[end..]);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
        } else {
            uncommented.push('/');
            rest = &rest[1..];
        }
    }
    uncommented += rest;

    let mut code = String::new();
    let mut is_in_section = false;
    for line in uncommented.lines() {
        let first_word = line.split_whitespace().next();
        if is_in_section || first_word == Some(".section") {
            is_in_section = !line.contains('}');
        } else if !matches!(first_word, None | Some(".file" | ".loc")) {
            code += line.trim_end();
            code.push('\n');
        }
    }
    code
}

/// Splits at the brace that closes a block which is already open.
fn split_block(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1_usize;
    for (at, brace) in text.match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth - 1 };
        if depth == 0 {
            return Some((&text[..at], &text[at + 1..]));
        }
    }
    None
}

/// The kernel that is declared last in the text before a block.
fn kernel_name(head: &str) -> Option<&str> {
    let declaration = head.rsplit(';').find(|statement| statement.contains(".entry") || statement.contains(".func"))?;
    words(declaration).skip_while(|&word| word != ".entry").nth(1)
}

fn kernel(name: &str, body: &str, shared_outside: &HashMap<&str, u64>) -> KernelResources {
    let total = |space| {
        let declared = body.split(';').flat_map(|statement| variables(statement, space));
        declared.fold(0_u64, |total, (_, size)| total.saturating_add(size))
    };
    let names: HashSet<&str> = body.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$')).collect();
    let used_outside = names.iter().filter_map(|name| shared_outside.get(name));
    let is_instruction = |statement: &&str| {
        words(statement).find(|word| !word.ends_with(':')).is_some_and(|word| !word.starts_with('.'))
    };
    KernelResources {
        name: name.into(),
        virtual_registers: Some(body.split(';').map(registers).fold(0, u64::saturating_add)),
        // PTX says `shared` for OpenCL's local memory, and `local` for its private memory.
        local_bytes: Some(used_outside.fold(total(".shared"), |total, &size| total.saturating_add(size))),
        scratch_bytes: Some(total(".local")),
        instructions: Some(body.split(';').filter(is_instruction).count() as u64),
        ..KernelResources::default()
    }
}

/// The words after a state space such as `.reg`, if the statement declares variables in it.
fn declaration<'a>(statement: &'a str, space: &str) -> impl Iterator<Item = &'a str> {
    // A parameter can name the space that it points to.
    let is_parameter_list = statement.contains(".param");
    words(statement).skip_while(move |&word| is_parameter_list || word != space).skip(1)
}

/// Counts `.reg .b32 %r<7>` as seven, and `.reg .b64 a, b` as two.
fn registers(statement: &str) -> u64 {
    let count = |name: &str| name.split(['<', '>']).nth(1).and_then(|count| count.parse().ok()).unwrap_or(1);
    declaration(statement, ".reg").filter(|word| !word.starts_with('.')).map(count).fold(0, u64::saturating_add)
}

/// The names and sizes in bytes that a statement such as `.shared .align 4 .b8 tile[1024]` declares.
fn variables<'a>(statement: &'a str, space: &str) -> Vec<(&'a str, u64)> {
    let (mut lanes, mut element_bytes) = (1, 1);
    let mut variables = Vec::new();
    for word in declaration(statement, space) {
        if let Some(count) = word.strip_prefix(".v") {
            lanes = count.parse::<u8>().unwrap_or(1).into();
        } else if let Some(ty) = word.strip_prefix('.') {
            let bits = ty.trim_start_matches(char::is_alphabetic).parse::<u8>();
            element_bytes = bits.map_or(element_bytes, |bits| u64::from(bits) / 8);
        } else if !word.starts_with(|c: char| c.is_ascii_digit()) {
            let mut parts = word.split('[');
            let name = parts.next().unwrap_or_default();
            let lengths = parts.map(|length| length.trim_end_matches(']').parse().unwrap_or(0));
            // A space may stand between a name and its brackets.
            let (name, size) =
                if name.is_empty() { variables.pop().unwrap_or_default() } else { (name, lanes * element_bytes) };
            variables.push((name, lengths.fold(size, u64::saturating_mul)));
        }
    }
    variables
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_space_before_the_brackets_changes_no_size() {
        assert_eq!(variables(".extern .shared .b32 open []", ".shared"), [("open", 0)]);
        assert_eq!(variables(".shared .b32 tile [4] [2], one", ".shared"), [("tile", 32), ("one", 4)]);
    }
}
