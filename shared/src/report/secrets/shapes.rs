//! What a value's own shape says about it. Values come without their quotes.

/// How well-known services start their tokens. `eyJ` starts every JSON Web Token.
#[rustfmt::skip]
const TOKEN_STARTS: &[&str] = &[
    "AIza", "AKIA", "ASIA", "eyJ", "gho_", "ghp_", "ghr_", "ghs_", "ghu_", "github_pat_", "glpat-", "hf_", "npm_",
    "nvapi-", "pypi-", "rk_live_", "sk-", "sk_live_", "sk_test_", "whsec_", "xoxb-", "xoxp-",
];
/// None of those is shorter.
const SHORTEST_TOKEN: usize = 16;
/// Longer than any constant of 64 bits, such as `0x9E3779B97F4A7C15UL`.
const SHORTEST_OPAQUE_RUN: usize = 24;
/// The digits of a 32-bit number.
const LONGEST_QUANTITY: usize = 10;

const SWITCHES: &[&str] = &["false", "no", "none", "null", "off", "on", "true", "yes"];
#[rustfmt::skip]
const SCALAR_TYPES: &[&str] = &[
    "bool", "char", "double", "float", "half", "int", "long", "short", "size_t", "uchar", "uint", "ulong", "ushort",
];
const VECTOR_WIDTHS: &[&str] = &["", "2", "3", "4", "8", "16"];

pub fn is_known_token(word: &str) -> bool {
    // A function such as `hf_transform_kernel` has neither digits nor capitals.
    let is_random = |rest: &str| rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    word.len() >= SHORTEST_TOKEN && TOKEN_STARTS.iter().any(|start| word.strip_prefix(start).is_some_and(is_random))
}

/// Whether it is private under any name: an email address, or a long run of random letters and digits.
pub fn looks_private(value: &str) -> bool {
    if is_key_in_pieces(value) {
        return true;
    }
    // Options and further settings are judged one by one. Base64 ends in `=`.
    let is_compound = value.starts_with('-') || value.contains(' ') || value.trim_end_matches('=').contains('=');
    if is_compound || is_path(value) {
        return false;
    }
    is_email_address(value) || value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_opaque)
}

/// A list of hexadecimal numbers, such as `{0x2b7e1516, 0x28aed2a6, 0xabf71588}`.
fn is_key_in_pieces(value: &str) -> bool {
    let words = value.split(|c: char| !c.is_ascii_alphanumeric());
    let digits =
        words.filter_map(|word| word.strip_prefix("0x")).map(|rest| rest.trim_end_matches(['u', 'U', 'l', 'L']));
    !value.contains('=') && digits.map(str::len).sum::<usize>() >= SHORTEST_OPAQUE_RUN
}

/// Nix, Spack and caches have hashes in their paths.
fn is_path(value: &str) -> bool {
    let starts_path = |part: &str| part.starts_with(['/', '.', '~', '$']) && !part.starts_with("//");
    value.contains('\\') || value.split([':', ';']).any(starts_path)
}

fn is_email_address(value: &str) -> bool {
    let Some((person, domain)) = value.split_once('@') else { return false };
    let ends_in_word = domain.rsplit_once('.').is_some_and(|(_, last)| last.starts_with(char::is_alphabetic));
    !person.is_empty() && !person.contains('/') && ends_in_word
}

fn is_opaque(run: &str) -> bool {
    let count = |is_of_class: fn(&u8) -> bool| run.bytes().filter(is_of_class).count();
    // A name such as `convertFloat4ToUchar4Saturated` has a digit or two, and few capitals.
    let mixes_digits = count(u8::is_ascii_digit) > 2 && count(u8::is_ascii_alphabetic) > 0;
    let mixes_cases = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) > run.len() / 4;
    run.len() >= SHORTEST_OPAQUE_RUN && (mixes_digits || mixes_cases)
}

/// A switch, a single digit, a fraction or a type of OpenCL C.
pub fn is_plain_setting(value: &str) -> bool {
    let is_type = |scalar: &&str| value.strip_prefix(scalar).is_some_and(|width| VECTOR_WIDTHS.contains(&width));
    let is_fraction = value.split_once('.').is_some_and(|(whole, fraction)| {
        whole.len() == 1 && is_digits(whole) && is_digits(fraction.trim_end_matches('f'))
    });
    (value.len() == 1 && is_digits(value))
        || is_fraction
        || SWITCHES.iter().any(|switch| switch.eq_ignore_ascii_case(value))
        || SCALAR_TYPES.iter().any(is_type)
}

/// A decimal number, or a small sum such as `(1<<20)`.
pub fn is_quantity(value: &str) -> bool {
    let digits = value.trim_end_matches(['u', 'U', 'l', 'L']).replace(['(', ')', '<', '*', '+', '-', '/'], "");
    digits.len() <= LONGEST_QUANTITY && is_digits(&digits)
}

/// A name in a program, or a number that stands for one. Digits may only end its words, as in `uint32_t`.
pub fn is_identifier(value: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        letters.bytes().all(|byte| byte.is_ascii_alphabetic()) && word.len() - letters.len() <= "256".len()
    };
    value.split(['_', ' ']).all(is_word)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
