//! The system that a post names, and what its program runs inside.

use itertools::Itertools;

use super::words::add;
use crate::import::common::shell;
use crate::report::{Enclosure, System};

/// The system or the container after one of these is not the writer's.
const DENYING_WORDS: [&str; 4] = ["not", "non", "without", "unlike"];

#[derive(Default)]
pub struct Setting {
    named: Vec<System>,
    /// By their tools and files. These count only when none is named.
    hinted: Vec<System>,
    /// The text may name others, on which it works.
    in_title: Option<System>,
    distributions: Vec<&'static str>,
    pub inside: Vec<Enclosure>,
}

impl Setting {
    pub fn take_sentence(&mut self, words: &[&str]) {
        if lists_groups(words) || names_hash_mode(words) {
            return;
        }
        for start in 0..words.len() {
            let is_denied = words[..start].last().is_some_and(|word| DENYING_WORDS.contains(word));
            if !is_denied {
                self.take_name(&words[start..]);
            }
        }
    }

    pub fn end_title(&mut self) {
        self.in_title = self.named.iter().exactly_one().ok().cloned();
    }

    /// Reads what the first of the words names.
    fn take_name(&mut self, words: &[&str]) {
        match words {
            ["windows", "subsystem", ..] | ["wsl" | "wsl2", ..] => add(&mut self.inside, Enclosure::Wsl),
            ["windows" | "win7" | "win10" | "win11" | "win64" | "w10" | "w11" | "adrenalin" | "msvc", ..]
            | ["win", "7" | "10" | "11", ..]
            | ["visual", "studio", ..] => add(&mut self.named, System::Windows),
            ["macos" | "osx" | "macosx" | "mac" | "macbook" | "imac" | "xcode" | "dylib", ..]
            | ["os", "x", ..]
            | ["apple", "m1" | "m2" | "m3" | "m4" | "silicon" | "opencl", ..]
            | ["opencl", "framework", "versions", ..]
            | ["symbols", "for", "architecture", ..] => add(&mut self.named, System::Macos),
            [word, ..] if word.starts_with("android") || ["adb", "dimensity"].contains(word) => {
                add(&mut self.named, System::Android)
            }
            ["linux", ..] | ["apt", "install" | "get", ..] => add(&mut self.named, System::Linux),
            ["termux", ..] => add(&mut self.inside, Enclosure::Termux),
            ["docker" | "podman" | "dockerfile" | "kubernetes" | "distrobox", ..] => {
                add(&mut self.inside, Enclosure::Container)
            }
            ["in" | "into" | "inside" | "within", "the" | "a" | "my", "container", ..] => {
                add(&mut self.inside, Enclosure::Container)
            }
            ["flatpak" | "flathub", ..] => add(&mut self.inside, Enclosure::Flatpak),
            ["snap", "install" | "package" | "version" | "fails" | "does" | "can", ..]
            | ["the" | "a" | "via", "snap", ..]
            | ["snapcraft", ..] => add(&mut self.inside, Enclosure::Snap),
            ["systemd", "service" | "unit", ..] | ["as", "a", "service", ..] => {
                add(&mut self.inside, Enclosure::Service)
            }
            ["virtualbox" | "vmware", ..] => add(&mut self.inside, Enclosure::VirtualMachine),
            ["lspci" | "dmesg" | "aur" | "xorg" | "ldconfig" | "mono", ..]
            | ["core", "dumped", ..]
            | ["shared", "object", ..] => add(&mut self.hinted, System::Linux),
            [word, ..] if is_conda(word) => add(&mut self.inside, Enclosure::Conda),
            _ => {}
        }
        if let Some(id) = distribution(words) {
            add(&mut self.distributions, id);
            add(&mut self.named, System::Linux);
        }
    }

    pub fn take_paths(&mut self, text: &str) {
        let is_android_user = text.starts_with("u0_a") && text.contains("@localhost");
        if is_android_user || text.starts_with("~ $ pkg ") || text.contains("LD_LIBRARY_PATH=/vendor/lib") {
            add(&mut self.inside, Enclosure::Termux);
        }
        let starts_wsl = text.ends_with("> wsl") || text.ends_with(">wsl");
        if starts_wsl || (shell::runs_command(text) && text.contains(":/mnt/c")) {
            add(&mut self.inside, Enclosure::Wsl);
        }
        let has_bash_prompt = shell::runs_command(text) && text.contains(":~");
        let paths = ["/home/", "/usr/lib/x86_64", "/etc/OpenCL", "/usr/bin/ld:", "/opt/rocm", "/opt/intel"];
        if has_bash_prompt || paths.iter().any(|path| text.contains(path)) {
            add(&mut self.named, System::Linux);
        }
        if text.split([' ', '"', '\'']).any(|word| word.starts_with("/Users/")) {
            add(&mut self.named, System::Macos);
        }
        if text.contains(".so.") {
            add(&mut self.hinted, System::Linux);
        }
        if [".dll", ".exe", ".bat "].iter().any(|ending| text.contains(ending)) {
            add(&mut self.hinted, System::Windows);
        }
        if text.contains("C:\\") || text.contains("c:\\") {
            add(&mut self.named, System::Windows);
        }
    }

    pub fn distribution(&self) -> Option<String> {
        match self.distributions[..] {
            [id] if self.system() == Some(System::Linux) => Some(id.into()),
            _ => None,
        }
    }

    pub fn system(&self) -> Option<System> {
        if self.inside.contains(&Enclosure::Termux) {
            return Some(System::Android);
        }
        if self.inside.contains(&Enclosure::Wsl) {
            return Some(System::Linux);
        }
        match &self.named[..] {
            [] => self.hinted.iter().exactly_one().ok().cloned(),
            [only] => Some(only.clone()),
            // Android's toolchains and kernels have Linux in their names.
            [System::Android, System::Linux] | [System::Linux, System::Android] if self.distributions.is_empty() => {
                Some(System::Android)
            }
            _ => self.in_title.clone(),
        }
    }
}

/// As `groups` and `id` do. One of them is often called `docker`.
fn lists_groups(words: &[&str]) -> bool {
    const GROUPS: [&str; 10] =
        ["adm", "audio", "cdrom", "docker", "kvm", "plugdev", "render", "users", "video", "wheel"];
    // Docker's own command can name some, with `--group-add`.
    GROUPS.iter().filter(|group| words.contains(group)).count() > 2
        && !words.iter().any(|word| ["add", "in"].contains(word))
}

/// hashcat's modes are named after the systems whose passwords they hash.
fn names_hash_mode(words: &[&str]) -> bool {
    matches!(words, ["hashmode" | "hashtype", ..] | ["hash", "mode" | "type" | "name", ..])
}

fn is_conda(word: &str) -> bool {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
    ["conda", "anaconda", "miniconda", "miniforge", "mamba", "micromamba", "mambaforge", "pixi"].contains(&name)
}

/// The id of the distribution whose packages fit.
fn distribution(words: &[&str]) -> Option<&'static str> {
    Some(match words {
        ["kubuntu" | "xubuntu" | "lubuntu", ..] | ["linux", "mint", ..] | ["pop", "os", ..] => "ubuntu",
        [word, ..] if word.starts_with("ubuntu") => "ubuntu",
        ["debian" | "kali" | "raspbian" | "armbian", ..] => "debian",
        ["fedora" | "centos" | "rhel", ..] => "fedora",
        ["archlinux" | "manjaro" | "endeavouros" | "cachyos" | "pacman", ..]
        | ["arch", "linux", ..]
        | ["on", "arch", ..] => "arch",
        ["opensuse" | "tumbleweed", ..] => "opensuse",
        ["gentoo", ..] => "gentoo",
        ["nixos", ..] | ["configuration", "nix", ..] => "nixos",
        _ => return None,
    })
}
