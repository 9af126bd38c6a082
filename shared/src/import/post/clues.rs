//! What a post's words, prompts and paths say about its machine, and what its writer complains of.

use itertools::Itertools;

use super::build_log::is_host_error;
use super::complaints::Complaints;
use super::gpus;
use super::own_findings::OwnFindings;
use super::remarks::{affirmed_remarks, answers_another, contrast, remarks};
use super::setting::Setting;
use super::versions::names_working_version;
use super::words::{NEGATIONS, Words, add};
use crate::catalogue::known_messages::frame;
use crate::import::common::{sentences, shell, thread};
use crate::report::{Complaint, Contrast, GpuKind, Post, Remark};

/// A listing of more is not one of a vendors directory.
const MOST_ENTRIES: usize = 16;
/// A line with a whole source or binary on it says nothing about the machine.
const LONGEST_LINE: usize = 4000;
/// What comes after this many is a log, and no more of the post.
const MOST_LINES: usize = 3000;

/// Words that only posts about OpenCL have: its functions, its drivers, and libraries that are built on it.
#[rustfmt::skip]
const OPENCL_WORDS: [&str; 44] = [
    "get global id", "enqueue the kernel", "enqueue kernel", "getplatformids", "getdeviceids", "open cl ", "opecl",
    "ocl ", "clinfo", "clpeak", "icd ", "icds ", "clcreate", "clenqueue", "clget", "clbuild", "clsetkernel",
    "cl out of ", "vc4cl", "clvk", "cl buffer", "cl context", "cl mem ", "cl build ", "cl khr ", "cl device ",
    "cl invalid ", "rusticl", "pocl", "beignet", "oclgrind", "rocm", "kfd ", "amdhsa", "fglrx", "amdgpu pro ",
    "libamdocl", "amd app ", "clblas", "clfft", "viennacl", "jocl", "aparapi", "boost compute",
];

const OTHER_APIS: [&str; 9] =
    ["cuda ", "vulkan ", "opengl ", "directx ", "direct3d ", "webgl ", "webgpu ", "metal ", "torch "];
/// People paste these whatever their trouble is with.
const OF_SYSTEM_INFORMATION: [&str; 4] = ["cuda version", "opengl renderer", "opengl version", "opengl vendor"];

/// A sentence with one of these names a GPU that is somebody else's, or on which the trouble does not come.
const OF_ANOTHER_MACHINE: [&str; 15] = [
    "another person",
    "someone else",
    "friend ",
    "colleague",
    "works fine with",
    "work fine on",
    "works on",
    "no such issue",
    "no such problem",
    "not happen",
    "not appear to",
    "not see this",
    "not occur",
    "works fine on",
    "no problem on",
];

#[derive(Default)]
pub struct Clues {
    lines_read: usize,
    setting: Setting,
    gpus: Vec<GpuKind>,
    models: Vec<String>,
    names_radeon_since_vega: bool,
    entries: Vec<String>,
    complaints: Complaints,
    contrasts: Vec<Contrast>,
    remarks: Vec<Remark>,
    pub own_findings: OwnFindings,
    pub answers_another: bool,
    fails_as_root_too: bool,
    names_opencl: bool,
    names_gpu: bool,
    names_other_api: bool,
}

impl Clues {
    pub fn take(&mut self, text: &str, is_title: bool) {
        self.lines_read += 1;
        if text.len() > LONGEST_LINE || self.lines_read > MOST_LINES {
            return;
        }
        // An address tells of another page, and a search of the disk finds the files of any Flatpak or container.
        let text = &text.split(' ').filter(|word| !word.starts_with("/var/lib/")).map(without_address).join(" ");
        self.setting.take_paths(text);
        self.take_listing(text);
        // neofetch counts the packages of every kind.
        if text.contains("Packages: ") {
            return;
        }
        // An issue form lists every system, with a box beside each or as examples.
        if text.contains("[ ]") || text.contains("[e.g.") || text.contains("(e.g.") || text.starts_with("<!--") {
            return;
        }
        // A form's headings speak of crashes and errors whatever the trouble is.
        if text.starts_with("##") && !is_title && text.contains(" or ") {
            return;
        }
        if is_title {
            self.complaints.take_title(thread::words_of_title(text));
            self.own_findings.take_title(text);
        }
        if !is_title || !text.starts_with("# ") {
            self.own_findings.take_line(text);
        }
        if is_host_error(text) || (text.starts_with("make") && text.contains(": *** ")) {
            self.complaints.take_failed_build();
        }
        if text.ends_with("=> not found") {
            add(&mut self.remarks, Remark::LibraryUnresolved);
        }
        if shell::runs_command_as_root(text) {
            add(&mut self.remarks, Remark::AsRoot);
        }
        if frame(text).is_some() {
            add(&mut self.remarks, Remark::GivesBacktrace);
        }
        if gpus::is_named_by_clover(text) {
            add(&mut self.remarks, Remark::RunsOnClover);
        }
        if is_progress_of_build(text) {
            add(&mut self.remarks, Remark::InOwnBuild);
        }
        for sentence in text.split_inclusive(". ") {
            self.take_sentence(sentence, is_title);
        }
        if is_title {
            self.setting.end_title();
        }
    }

    fn take_sentence(&mut self, sentence: &str, is_title: bool) {
        let words = Words::of(sentence);
        let list = words.list();
        self.setting.take_sentence(&list);
        self.names_other_api |= words.has(&OTHER_APIS) && !words.has(&OF_SYSTEM_INFORMATION);
        // Build options name every maker, as in `-D AMD_ROCM=0`.
        if !words.has(&OF_ANOTHER_MACHINE) && !sentence.contains(" -D ") {
            self.take_gpus(sentence, &list);
        }
        self.names_opencl |= words.has(&OPENCL_WORDS) || list.iter().any(|word| word.contains("opencl"));
        self.names_gpu |= gpus::is_named(&words) || !self.models.is_empty();
        self.fails_as_root_too |= words.has(&["even with sudo", "even as root", "even for root"]);
        self.answers_another |= answers_another(&words);
        // Such a line starts with its time or its source.
        let is_logged = sentence.starts_with('[')
            || sentence.contains("]: ")
            || sentence.split_once(" [").is_some_and(|(time, _)| is_time(time));
        // A folder such as `cx_Freeze` complains of nothing.
        let is_path = |word: &&str| word.matches(['/', '\\']).count() > 1 && !word.to_lowercase().contains("opencl");
        self.complaints.take(&Words::of(&sentence.split(' ').filter(|word| !is_path(word)).join(" ")), is_logged);
        for clause in sentence.split(" but ") {
            if let Some(found) = contrast(&Words::of(clause)) {
                add(&mut self.contrasts, found);
            }
            if !is_logged && names_working_version(clause) {
                add(&mut self.remarks, Remark::AnotherVersionWorks);
            }
        }
        let mut found = remarks(&words, is_title);
        if !sentence.trim_end().ends_with('?') {
            for clause in sentence.split(", ").flat_map(|part| part.split(" but ")) {
                let clause = Words::of(clause);
                if gpus::is_denied(&clause) {
                    found.push(Remark::OnMachineWithoutGpu);
                }
                let affirmed = clause.before(&NEGATIONS);
                found.extend(affirmed_remarks(&affirmed));
                self.own_findings.take_affirmed(&affirmed);
            }
            self.own_findings.take_statement(&words);
        }
        for remark in found {
            add(&mut self.remarks, remark);
        }
        self.own_findings.take_sentence(&words);
    }

    fn take_gpus(&mut self, sentence: &str, words: &[&str]) {
        for model in gpus::models(sentence) {
            add(&mut self.models, model);
        }
        let is_denied = |&start: &usize| matches!(words[..start], [.., "not"] | [.., "not", "a" | "an"]);
        let named = (0..words.len()).filter(|start| !is_denied(start));
        for start in named {
            if let Some(kind) = gpus::kind(&words[start..]) {
                add(&mut self.gpus, kind);
            }
            self.names_radeon_since_vega |= gpus::is_radeon_since_vega(&words[start..]);
        }
    }

    /// Takes the files in what `ls` or `find` printed. A command, a sentence or an error only names them.
    fn take_listing(&mut self, text: &str) {
        if !text.contains(".icd") || text.contains(": ") || shell::is_prompt(text) || sentences::is_sentence(text) {
            return;
        }
        let is_long_form = text.starts_with("-rw") || text.starts_with("lrw");
        if !is_long_form && !text.split_whitespace().all(|word| word.ends_with(".icd")) {
            return;
        }
        for path in text.split_whitespace().filter(|word| word.ends_with(".icd")) {
            if self.entries.len() < MOST_ENTRIES {
                add(&mut self.entries, path.rsplit('/').next().unwrap_or(path).to_owned());
            }
        }
    }

    /// People who miss their GPU in a program often do not know that it uses OpenCL.
    pub fn is_about_opencl(&self) -> bool {
        let is_about_gpu = self.names_gpu && !matches!(self.complaints.main(), None | Some(Complaint::Question));
        self.names_opencl || (is_about_gpu && !self.names_other_api)
    }

    pub fn into_post(mut self) -> Post {
        // Beside a newer card, nothing says that the old one is meant.
        if self.names_radeon_since_vega {
            self.gpus.retain(|kind| *kind != GpuKind::AmdBeforeVega);
        }
        if self.fails_as_root_too {
            self.contrasts.retain(|contrast| *contrast != Contrast::AsRoot);
        }
        let (system, distribution) = (self.setting.system(), self.setting.distribution());
        let complaint = self.complaints.main();
        let gpu_model = gpus::only_model(&self.models);
        let works = [Contrast::AsRoot, Contrast::AtTheConsole, Contrast::InOtherPrograms]
            .into_iter()
            .find(|it| self.contrasts.contains(it));
        self.remarks.append(&mut self.own_findings.remarks);
        let Self { setting: Setting { inside, .. }, gpus, entries, remarks, .. } = self;
        Post { system, distribution, inside, gpus, gpu_model, entries, works, complaint, remarks, ..Post::default() }
    }
}

fn without_address(word: &str) -> &str {
    word.split_once("https://").or(word.split_once("http://")).map_or(word, |(before, _)| before)
}

/// As CMake's makefiles print it: `[ 94%] Building …`.
fn is_progress_of_build(text: &str) -> bool {
    let percentage = text.trim_start_matches('`').strip_prefix('[').and_then(|rest| rest.split_once("%] "));
    percentage.is_some_and(|(number, _)| number.trim().parse::<u8>().is_ok())
}

fn is_time(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || ".,:".contains(c))
}
