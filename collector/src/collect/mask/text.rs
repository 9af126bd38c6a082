//! Finds names, home paths and identifiers in a piece of text.

use std::cmp::Reverse;

use super::Personal;
use super::ordinary::is_ordinary;

const USER: &str = "<user>";
const HOST: &str = "<host>";
const UUID: &str = "<uuid>";
/// The next part of a path after one of these is somebody's name.
const HOME_PARENTS: [&str; 3] = ["/home/", "/Users/", ":\\Users\\"];

/// Text to look for, in any case of its ASCII letters.
struct Pattern {
    text: String,
    place: Place,
    mask: &'static str,
}

/// Where a pattern counts.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Anywhere,
    PathStart,
    Word,
    /// Initials are too short to look for among words, but not as a whole part of a path.
    PathPart,
    /// As in `user@host`: the only place where an ordinary word is surely a name.
    BesideAt,
}

pub struct Masker(Vec<Pattern>);

impl Masker {
    pub fn new(personal: &Personal, identifiers: &[Vec<u8>]) -> Self {
        let name = |name: &str, mask| Pattern { text: name.into(), place: Place::of_name(name), mask };
        let homes = personal.homes.iter().map(|home| home.trim_end_matches(['/', '\\']));
        let homes = homes.flat_map(|home| [home.into(), home.replace('\\', "/")]);
        let hosts = personal.hosts.iter().flat_map(|host| [host, host.split('.').next().unwrap_or(host)]);
        let hex = |bytes: &Vec<u8>| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let identifiers = identifiers.iter().filter(|bytes| bytes.iter().any(|&byte| byte != 0)).map(hex);

        let mut patterns: Vec<_> = personal.users.iter().map(|user| name(user, USER)).collect();
        patterns.extend(hosts.map(|host| name(host, HOST)));
        patterns.extend(homes.map(|text| Pattern { text, place: Place::PathStart, mask: "~" }));
        patterns.extend(identifiers.map(|text| Pattern { text, place: Place::Anywhere, mask: UUID }));
        patterns.retain(|pattern| !pattern.text.is_empty());
        patterns.sort_by_key(|pattern| Reverse(pattern.text.len()));
        Self(patterns)
    }

    pub fn mask(&self, text: &mut String) {
        if is_opencl_name(text) {
            return;
        }
        let (mut masked, mut at) = (String::with_capacity(text.len()), 0);
        while let Some(next) = text[at..].chars().next() {
            let (before, rest) = text.split_at(at);
            let found = uuid(before, rest).or_else(|| self.known(before, rest)).or_else(|| any_home(&masked, rest));
            let (length, replacement) = found.unwrap_or((next.len_utf8(), &rest[..next.len_utf8()]));
            masked += replacement;
            at += length;
        }
        *text = masked;
    }

    fn known(&self, before: &str, rest: &str) -> Option<(usize, &'static str)> {
        let matches = |pattern: &&Pattern| {
            let Some((start, after)) = rest.split_at_checked(pattern.text.len()) else { return false };
            start.eq_ignore_ascii_case(&pattern.text) && pattern.place.admits(before, after)
        };
        self.0.iter().find(matches).map(|pattern| (pattern.text.len(), pattern.mask))
    }
}

impl Place {
    fn of_name(name: &str) -> Self {
        match name.chars().count() {
            _ if is_ordinary(name) => Self::BesideAt,
            ..3 => Self::PathPart,
            _ => Self::Word,
        }
    }

    fn admits(self, before: &str, after: &str) -> bool {
        let is_word = !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        match self {
            Self::Anywhere => true,
            // A compiler's `-I/home/…` starts a path too.
            Self::PathStart => {
                let follows_flag = before.ends_with("-I") || before.ends_with("-L");
                let goes_on = after.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'));
                (follows_flag || !before.ends_with(char::is_alphanumeric)) && !goes_on
            }
            Self::Word => is_word,
            Self::PathPart => {
                let is_part = before.ends_with(['/', '\\']) && after.starts_with(['/', '\\']);
                is_part || Self::BesideAt.admits(before, after)
            }
            Self::BesideAt => is_word && (before.ends_with('@') || after.starts_with('@')),
        }
    }
}

/// The whole text is an extension, a feature or a constant, whose parts are no names.
fn is_opencl_name(text: &str) -> bool {
    ["cl_", "CL_", "__opencl_"].iter().any(|prefix| text.starts_with(prefix))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Anyone's name in a home directory: under `sudo`, or in a group's shared installation, it is not this user's.
fn any_home(before: &str, rest: &str) -> Option<(usize, &'static str)> {
    let parent = HOME_PARENTS.into_iter().find(|parent| before.ends_with(parent))?;
    let is_end = |c: char| matches!(c, '/' | '\\' | ':' | ';' | ',' | '"' | '\'' | ')' | '\n');
    // Only on Windows do such names hold spaces.
    let length = rest.find(|c: char| is_end(c) || (c == ' ' && !parent.contains('\\'))).unwrap_or(rest.len());
    (length > 0).then_some((length, USER))
}

/// In braces it is one of Windows' class ids, the same on every machine.
fn uuid(before: &str, rest: &str) -> Option<(usize, &'static str)> {
    const SHAPE: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let fits = |(&shape, byte): (&u8, u8)| if shape == b'-' { byte == b'-' } else { byte.is_ascii_hexdigit() };
    let is_uuid = rest.len() >= SHAPE.len() && SHAPE.iter().zip(rest.bytes()).all(fits);
    (is_uuid && !before.ends_with("\\{")).then_some((SHAPE.len(), UUID))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(user: &str, host: &str, home: &str, text: &str) -> String {
        let personal = Personal { users: vec![user.into()], hosts: vec![host.into()], homes: vec![home.into()] };
        let mut text = text.into();
        Masker::new(&personal, &[vec![0xAB, 0xCD, 0, 1, 2, 3, 4, 5], vec![0; 8]]).mask(&mut text);
        text
    }

    #[test]
    fn what_identifies_is_masked() {
        let cases = [
            ("/home/alice/.cache/x.cl:1: error", "~/.cache/x.cl:1: error"),
            ("/opt/lib:/home/alice:-I/home/alice/inc", "/opt/lib:~:-I~/inc"),
            ("/home/alice2/lib, /mnt/home/bob/lib", "/home/<user>/lib, /mnt/home/<user>/lib"),
            ("/scratch/alice_build/pocl-alice", "/scratch/<user>_build/pocl-<user>"),
            ("Alice's GPU on WONDER.example.org, wonder:80", "<user>'s GPU on <host>, <host>:80"),
            (r"C:\Users\Bob Smith\a.dll", r"C:\Users\<user>\a.dll"),
            ("GPU-0F1E2D3C-4b5a-6978-8796-a5b4c3d2e1f0,1", "GPU-<uuid>,1"),
            ("luid 0xABCD000102030405 é", "luid 0x<uuid> é"),
        ];
        for (text, expected) in cases {
            assert_eq!(masked("alice", "wonder.example.org", "/home/alice/", text), expected);
        }
        assert_eq!(masked("jd", "k1234567", "/srv/home", "/x/jd/ jd k1234567 /srv/home/a"), "/x/<user>/ jd <host> ~/a");
        assert_eq!(masked("20231234", "10.0.0.7", "", "/u/20231234 10.0.0.7 10"), "/u/<user> <host> 10");
        assert_eq!(masked("Zoë", "PC", r"C:\Users\Zoë", r"c:/users/Zoë/a C:\Users\Zoë\b"), r"~/a ~\b");
    }

    #[test]
    fn words_that_merely_resemble_a_name_are_kept() {
        let kept = "malice wonderful 0000000000000000 Class\\{4d36e968-e325-11ce-bfc1-08002be10318}";
        assert_eq!(masked("alice", "wonder", "/", kept), kept);
        assert_eq!(masked("subgroups", "khr", "", "cl_khr_subgroups"), "cl_khr_subgroups");
    }

    #[test]
    fn an_ordinary_name_is_masked_only_where_it_is_surely_a_name() {
        let kept =
            "NVIDIA H100 GPU, /dev/nvidia0, libnvidia-opencl.so.1, AMD gfx1030, /chroot/root/x, /rootfs, group root";
        for (user, host) in [("root", "gpu"), ("nvidia", "h100"), ("amd", "gfx1030")] {
            assert_eq!(masked(user, host, "/root", kept), kept);
            let text = format!("{user}@{host} /root/a /home/{user}/b");
            assert_eq!(masked(user, host, "/root", &text), "<user>@<host> ~/a /home/<user>/b");
        }
    }
}
