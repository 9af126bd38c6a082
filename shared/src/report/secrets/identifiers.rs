//! What identifies a person or a machine in any text, whoever wrote it.

use super::home_name_length;

pub const USER: &str = "<user>";
/// Stands for the user's name on their own terminal, where commands must still run.
pub const OWN_NAME: &str = "$USER";
pub const UUID: &str = "<uuid>";

/// For a line of somebody's post. A dump's own masking also knows the names of its user and its host.
pub fn without_identifiers(text: &str) -> String {
    let mut masked = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let of_user = home_name_length(&masked, rest).map(|length| (length, USER));
        let of_device = uuid_length(&masked, rest).map(|length| (length, UUID));
        let (length, new) = of_user.or(of_device).unwrap_or((next.len_utf8(), &rest[..next.len_utf8()]));
        masked += new;
        rest = &rest[length..];
    }
    masked
}

/// The length of the UUID that `rest` starts with. In braces it is one of Windows' class ids, the same on every machine.
pub fn uuid_length(before: &str, rest: &str) -> Option<usize> {
    const SHAPE: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let fits = |(&shape, byte): (&u8, u8)| if shape == b'-' { byte == b'-' } else { byte.is_ascii_hexdigit() };
    let is_uuid = rest.len() >= SHAPE.len() && SHAPE.iter().zip(rest.bytes()).all(fits);
    (is_uuid && !before.ends_with("\\{")).then_some(SHAPE.len())
}
