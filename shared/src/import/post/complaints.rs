//! What a post's writer complains of. The title says that best, and the text counts where the title does not.

use super::gpus;
use super::words::{Words, add};
use crate::report::Complaint::{self, *};

/// Only the tools that build a program print these.
#[rustfmt::skip]
const OF_BUILD_TOOLS: [&str; 14] = [
    "cmake error", "collect2 ", "ld returned ", "linker command failed", "error lnk", "ninja build stopped",
    "failed building wheel", "compilation failed for package", "configure error", "recipe for target",
    "compilation terminated", "error c2", "gyp err", "failed with exit status 1 ",
];

/// People say these of a program's own build.
#[rustfmt::skip]
const OF_CONFIGURING: [&str; 15] = [
    "error when making", "error when compiling", "error while compiling", "error during make", "make fails", "cmake fails",
    "find library", "find package", "cmake is not", "cmake can not", "configure finds", "configure does not",
    "configure can not", "configure fail", "include cl cl",
];

/// In a title, these are about the program's own build, unless it speaks of kernels.
#[rustfmt::skip]
const OF_BUILDING: [&str; 22] = [
    "not build ", "not compile ", "to build ", "to compile ", "build fail", "build error", "build issue", "build problem",
    "building ", "compile error", "compile fail", "compiling ", "compilation ", "link error", "linker ", "linking ",
    "cmake ", "make error", "make fail", "not install ", "install fail", "installation fail",
];

/// What follows these tells how the program was built, and no longer what goes wrong.
const AFTER_BUILDING: [&str; 4] = ["when compiled", "when built", "after building", "after compiling"];

/// These say that a device is missing, in a sentence that names one.
#[rustfmt::skip]
const OF_ABSENCE: [&str; 59] = [
    "only sees", "only detects", "only finds", "only lists", "not get me",
    "how to install opencl", "no compatible", "not report", "not appear", "not seeing", "not be using", "longer appear", "longer list", "longer see",
    "not detect", "not be detected", "not being detected", "not available", "unavailable", "not recogni",
    "not being recogni", "not found", "not be found", "not find", "not see ", "not seen", "not listed", "not list ",
    "not show", "not visible", "not used", "not use ", "not using", "not being used", "no device", "no gpu",
    "no usable", "no opencl", "no platform", "0 platforms", "0 devices", "platforms 0", "greyed", "grayed",
    "not enable", "not be enabled", "not activate", "undetected", "to detect", "to find", "longer find",
    "longer detect", "only the cpu", "only cpu", "missing", "disappear", "no valid", "no open cl ",
    "no registered platform",
];

const OF_FALLING_BACK: [&str; 4] = ["only uses the cpu", "only uses cpu", "uses only cpu", "only using the cpu"];

#[rustfmt::skip]
const OF_CHOICE: [&str; 11] = [
    "wrong gpu", "wrong device", "wrong platform", "wrong opencl device", "select", "choose", "choosing",
    "specify gpu", "specify device", "instead of discrete", "instead of nvidia",
];

#[rustfmt::skip]
const OF_WRONG_RESULTS: [&str; 46] = [
    "blue image", "green image", "white image",
    "wrong result", "wrong output", "wrong value", "wrong answer", "wrong color", "wrong colour", "wrong hash",
    "results are wrong", "result is wrong", "output is wrong", "incorrect result", "incorrect output", "incorrect value",
    "are incorrect", "incorrectly rendered", "correct result", "invalid result", "invalid share", "bad result",
    "different result", "different output", "results differ", "results are not the same", "inconsistent result",
    "artifacts ", "artefact", "garbage", "gibberish", "garbled", "corrupted image", "corrupted output",
    "image corruption", "black image", "black output", "image is black", "glitch", "stripes", "rectangles ",
    "black squares", "returns nan", "nan values", "all zeros", "false negative",
];

/// In a title that complains of nothing else.
#[rustfmt::skip]
const OF_ODD_OUTPUT: [&str; 16] = [
    "wrong ", "incorrect", "mismatch", "corrupt", "black ", "white ", "green ", "pink ", "blank ", "too bright",
    "too dark", "distort", "noise ", "differs", "discrepanc", "inaccura",
];

/// What is wrong beside one of these is what a program says of a device, and not what it computes.
const OF_LISTINGS: [&str; 11] =
    ["permission", "path ", "format", "detect", "platform", "version", "name", "report", "memory", "listed", "device "];

const OF_CRASHES: [&str; 9] = [
    "abort trap",
    "crash",
    "segfault",
    "seg fault",
    "segmentation",
    "sigsegv",
    "core dump",
    "access violation",
    "sigabrt",
];
const OF_HANGS: [&str; 10] =
    ["freez", "froze", "hangs ", "hang ", "hanging", "stuck at", "gets stuck", "is stuck", "deadlock", "never finish"];
const OF_SLOWNESS: [&str; 7] = [
    "slow",
    "poor performance",
    "low performance",
    "bad performance",
    "performance drop",
    "performance regr",
    "low hash",
];
#[rustfmt::skip]
const OF_FAILURE: [&str; 19] = [
    "faced issue", "facing issue", "having issue", "having problem", "having trouble",
    "fail", "error", "abort", "exception", "not work", "not run", "broken", "not supported", "stopped working",
    "but not on", "unable to", "can not", "unsupported", "i fix ",
];

const QUESTION_STARTS: [&str; 9] =
    ["how ", "does ", "is ", "can i ", "will ", "support ", "add ", "feature ", "question "];

/// From the most telling. Nearly any post has a word of failure.
const ORDER: [Complaint; 9] = [Build, WrongResults, Crash, Hang, NoDevice, DeviceChoice, Slow, Failure, Question];

#[derive(Default)]
pub struct Complaints {
    of_title: Vec<Complaint>,
    of_text: Vec<Complaint>,
    /// The title asks for something new, so the text tells what the program lacks, and not the machine.
    is_wish: bool,
}

impl Complaints {
    pub fn take_title(&mut self, title: &str) {
        let words = Words::of(title);
        self.of_title = in_sentence(&words);
        let is_of_kernels =
            words.has(&["kernel", "program", "clbuild", "shader", "rusticl", "clover", "opencl compil"]);
        if words.before(&AFTER_BUILDING).has(&OF_BUILDING) && !is_of_kernels {
            let is_of_installing_driver = words.has(&["install"]) && words.has(&["driver"]);
            self.of_title.push(if is_of_installing_driver { NoDevice } else { Build });
        }
        if words.has(&OF_CHOICE) && words.has(&["gpu", "device", "platform", "card"]) {
            self.of_title.push(DeviceChoice);
        }
        if words.has(&OF_ODD_OUTPUT) && !words.has(&OF_LISTINGS) && self.of_title.is_empty() {
            self.of_title.push(WrongResults);
        }
        if words.has(&["performance", "speed "]) {
            self.of_title.push(Slow);
        }
        self.is_wish = words.starts_with(&["add ", "feature "]);
        if title.ends_with('?') || title.ends_with("upport") || words.starts_with(&QUESTION_STARTS) {
            self.of_title.push(Question);
        }
    }

    /// A log can show a failure. But only a person finds a program slow, and a search logs each place that is empty.
    pub fn take(&mut self, sentence: &Words, is_logged: bool) {
        for complaint in in_sentence(sentence) {
            if !is_logged || !matches!(complaint, Slow | NoDevice) {
                add(&mut self.of_text, complaint);
            }
        }
    }

    pub fn take_failed_build(&mut self) {
        add(&mut self.of_text, Build);
    }

    pub fn main(&self) -> Option<Complaint> {
        let of_title = ORDER.into_iter().find(|complaint| self.of_title.contains(complaint));
        // People start with what matters most, but a build that fails leaves nothing to run.
        let first = self.of_text.iter().find(|it| **it == Build).or(self.of_text.iter().find(|it| **it != Failure));
        let of_text = first.or(self.of_text.first()).cloned();
        match of_title {
            // What does not run at all is not slow: something else is.
            Some(Failure) if of_text == Some(Slow) => of_title,
            None | Some(Failure) => of_text,
            Some(Question) if !self.is_wish => of_text.or(of_title),
            particular => particular,
        }
    }
}

fn in_sentence(words: &Words) -> Vec<Complaint> {
    let names_device =
        gpus::is_named(words) || words.has(&["opencl", "open cl ", "device", "platform", "card", "clinfo"]);
    let denies_crash = words.has(&["not crash", "no crash", "without crash"]);
    let all = [
        (Build, words.has(&OF_BUILD_TOOLS) || words.has(&OF_CONFIGURING)),
        (WrongResults, words.has(&OF_WRONG_RESULTS)),
        (Crash, words.has(&OF_CRASHES) && !denies_crash),
        (Hang, words.has(&OF_HANGS)),
        (
            NoDevice,
            names_device
                && words.has(&OF_ABSENCE)
                && !words.has(&["file ", "header", "module named", "cmake", "clang"]),
        ),
        (NoDevice, words.has(&OF_FALLING_BACK)),
        (Slow, words.has(&OF_SLOWNESS)),
        (Failure, words.has(&OF_FAILURE)),
    ];
    all.into_iter().filter(|(_, is_found)| *is_found).map(|(complaint, _)| complaint).collect()
}
