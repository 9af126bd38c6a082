//! Takes people's own folders out of the paths in a paste.
//!
//! A cluster's home may be `/g/g91/NAME` or `/home/DEPARTMENT/NAME`, so nothing shows which part of a path is a name.
//! What stays is what can be recognised as software's.

use super::USER;

const FOLDER: &str = "<folder>";

/// Only packages put anything into these.
#[rustfmt::skip]
const SYSTEM_ROOTS: [&str; 21] = [
    "usr", "lib", "lib32", "lib64", "bin", "sbin", "etc", "dev", "sys", "proc", "opt", "snap", "app", "nix", "gnu",
    "vendor", "system", "apex", "System", "Library", "Applications",
];

#[rustfmt::skip]
const USUAL_FOLDERS: [&str; 28] = [
    "", ".", "..", "...", USER, FOLDER, "home", "Users", "root", "tmp", "var", "run", "mnt", "data", "share", "src",
    "include", "build", "CL", "clc", "kernels", "site-packages", "envs", "venv", ".venv", ".cache", ".local", "kcache",
];

/// A part of a path with one of these in it says whose code or library is meant.
#[rustfmt::skip]
const SOFTWARE: [&str; 17] = [
    "opencl", "clinfo", "rocm", "rocclr", "pocl", "cuda", "conda", "miniforge", "mesa", "llvm", "compute-runtime",
    "beignet", "python", "termux", "flatpak", "linux-gnu", "opengl-driver",
];

#[rustfmt::skip]
const FILE_TYPES: [&str; 24] = [
    "cl", "clh", "h", "hpp", "inl", "c", "cc", "cpp", "cxx", "rs", "py", "so", "dylib", "dll", "lib", "a", "o", "bc", "bin",
    "spv", "ptx", "icd", "cmake", "txt",
];

pub fn without_own_folders(text: &str) -> String {
    let mut masked = String::new();
    for piece in text.split_inclusive(ends_path) {
        let word = piece.strip_suffix(ends_path).unwrap_or(piece);
        let option = ["-I", "-L"].into_iter().find(|option| word.starts_with(option)).unwrap_or_default();
        masked += option;
        masked += &masked_path(&word[option.len()..]);
        masked += &piece[word.len()..];
    }
    masked
}

fn ends_path(c: char) -> bool {
    c.is_whitespace() || "\"'`‘’“”()[]{}:;,=".contains(c)
}

fn masked_path(word: &str) -> String {
    let parts: Vec<&str> = word.split('/').collect();
    // After a colon, `//` starts an address.
    let is_own_path = matches!(parts[..], ["", root, _, ..] if !root.is_empty() && !SYSTEM_ROOTS.contains(&root));
    if !is_own_path {
        return word.into();
    }
    let mut kept = Vec::new();
    for part in parts {
        let part = if is_of_software(part) { part } else { FOLDER };
        if part != FOLDER || kept.last() != Some(&FOLDER) {
            kept.push(part);
        }
    }
    kept.join("/")
}

fn is_of_software(part: &str) -> bool {
    let lower = part.to_ascii_lowercase();
    SYSTEM_ROOTS.contains(&part)
        || USUAL_FOLDERS.contains(&part)
        || SOFTWARE.iter().any(|name| lower.contains(name))
        || lower.split('.').skip(1).any(|ending| FILE_TYPES.contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_software_s_stays_of_a_path() {
        let cases = [
            ("/g/g91/jdoe/miniforge3/lib/libOpenCL.so.1: gone", "/<folder>/miniforge3/lib/libOpenCL.so.1: gone"),
            ("at /home/<user>/jdoe/work/a.cl:3:1: error", "at /home/<user>/<folder>/a.cl:3:1: error"),
            ("-I/scratch/j.doe -I '/tmp/jdoe/include'", "-I/<folder> -I '/tmp/<folder>/include'"),
        ];
        for (text, expected) in cases {
            assert_eq!(without_own_folders(text), expected);
            assert_eq!(without_own_folders(expected), expected);
        }
        let harmless = "/usr/lib/clc/tahiti.bc /tmp/OCL1.cl https://example.org/a/b 1/2/3 and/or /dev/dri/renderD128 /";
        assert_eq!(without_own_folders(harmless), harmless);
    }
}
