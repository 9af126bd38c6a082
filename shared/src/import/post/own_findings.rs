//! Whether a post's writer has already found the cause, a fix, or a change to the program.

use super::remarks::in_table;
use super::words::{Words, add};
use crate::report::Remark::{self, GivesCause, GivesFix, ProposesChange};

/// These count only in a clause that does not deny them.
#[rustfmt::skip]
const PHRASES: &[(Remark, &[&str])] = &[
    (ProposesChange, &[
        "should either be", "should be changed", "can be changed to", "could be changed to",
        "my suggestion", "i propose", "suggested fix", "proposed fix", "this patch", "following patch",
        "the fix would be", "a simple fix", "open a pr ", "submit a pr ", "working on a pr ", "send a pr ",
        "just change", "line should be", "should be revised",
    ]),
    (GivesCause, &[
        "turns out", "the cause of", "the cause is", "root cause", "the problem is that", "the reason is",
        "is caused by", "narrowed down", "narrowed it down", "tracked it down", "tracked this down", "the culprit",
        "the issue is that", "actual cause", "i believe this is", "i believe the",
        "seems to me that", "is due to", "be caused by", "be due to", "fail due to", "the problem seems to be",
        "the issue seems to be", "the problem lies", "the problem is in", "the bug is", "this is because",
        "happens because", "fails because", "my guess is", "i presume", "i think this is", "i think the problem",
        "i think the issue", "probably because", "figure it out", "figured out", "figured it out", "i found out",
        "misspel", "typo ", "bisect", "violates", "as a result",
    ]),
    (GivesFix, &[
        "the workaround", "a workaround is", "as a workaround", "my workaround", "this workaround", "found workaround",
        "found a workaround", "managed to fix", "able to fix", "able to solve", "able to work around", "i fixed",
        "i solved", "i worked around", "we worked around", "work around this by", "work around it by", "resolved by",
        "fixed by", "solved by", "fix is to", "the fix is", "after the fix", "the solution is", "the solution was",
        "got it to work", "got it working", "worked after", "works after", "works again", "well again", "now it works",
        "works now", "now it compiles", "now it builds", "ok now", "fine now", "then opencl works", "until i copied", "until i removed",
        "until i uninstalled", "until i did", "after reversing", "after reverting", "after downgrading",
        "after rolling back", "i had to run", "i had to install", "i had to add", "i had to change", "i had to set",
        "goes away", "went away", "is fixed in",
    ]),
];

const MENDING: [&str; 6] = ["fixes", "fixed", "solves", "solved", "resolves", "resolved"];
const MENDED: [&str; 7] = ["with", "it", "this", "that", "the", "my", "everything"];

/// A sentence with one of these and one of `SUCCESS` tells of a change that helps.
#[rustfmt::skip]
const CHANGES: [&str; 16] = [
    "removing ", "adding ", "changing ", "replacing ", "copying ", "commenting out", "renaming ", "deleting ",
    "i remove", "i add", "i change", "i replace", "i copy", "i move", "i comment", "simply ",
];
#[rustfmt::skip]
const SUCCESS: [&str; 9] = [
    "works", "worked", "allows", "compiles", "builds fine", "runs fine", "succeeds", "disappears", "did the trick",
];

#[rustfmt::skip]
const OF_RELAPSE: [&str; 12] = [
    "still ", "but now", "now i get", "now i have", "another error", "new error", "next error", "then i g", "until the next",
    "now runs into", "now fails", "need to investigate",
];
const FILES_OF_PROGRAM: [&str; 4] = ["cmakelists", "makefile", "cpp ", "setup py"];

#[derive(Default)]
pub struct OwnFindings {
    pub remarks: Vec<Remark>,
    /// What the heading on the last line promises. An issue form has its headings even with nothing below them.
    announced: Option<Remark>,
    /// A title or a heading gives the fix, so errors below it are from before.
    is_fix_final: bool,
}

impl OwnFindings {
    pub fn take_title(&mut self, title: &str) {
        if Words::of(title).starts_with(&["solved ", "fixed ", "resolved "]) {
            self.take_announced(GivesFix);
        }
    }

    pub fn take_line(&mut self, text: &str) {
        let announced = self.announced.take();
        if let Some(remark) = announced
            && !leaves_unanswered(text)
        {
            self.take_announced(remark);
        }
        let (label, rest) = text.split_once(':').unwrap_or((text, ""));
        match (announced_by(&Words::of(label)), Words::of(rest).list().len()) {
            (announced, 0) => self.announced = announced,
            (Some(remark), 2..) => self.take_announced(remark),
            _ => {}
        }
    }

    fn take_announced(&mut self, remark: Remark) {
        self.is_fix_final |= remark == GivesFix;
        add(&mut self.remarks, remark);
    }

    /// Takes a sentence that is no question.
    pub fn take_statement(&mut self, words: &Words) {
        if words.has(&CHANGES) && words.has(&SUCCESS) && !words.has(&["not ", "no ", "tried ", "only "]) {
            add(&mut self.remarks, GivesFix);
        }
    }

    pub fn take_sentence(&mut self, words: &Words) {
        if words.has(&["i fixed", "fixed it by", "fixed this by", "i solved"]) && words.has(&FILES_OF_PROGRAM) {
            add(&mut self.remarks, ProposesChange);
        }
        if words.has(&OF_RELAPSE) {
            self.forget_fix();
        }
    }

    /// Takes what a clause states as a fact.
    pub fn take_affirmed(&mut self, affirmed: &Words) {
        for remark in in_table(affirmed, PHRASES) {
            add(&mut self.remarks, remark);
        }
        if affirmed.list().windows(2).any(|pair| MENDING.contains(&pair[0]) && MENDED.contains(&pair[1])) {
            add(&mut self.remarks, GivesFix);
        }
    }

    /// A fix that is followed by more trouble was that of an earlier step.
    pub fn forget_fix(&mut self) {
        if !self.is_fix_final {
            self.remarks.retain(|remark| *remark != GivesFix);
        }
    }
}

/// Whether the line below a heading is the next heading, or words such as `_No response_`.
fn leaves_unanswered(text: &str) -> bool {
    text.starts_with('#') || Words::of(text).starts_with(&["no ", "none ", "n a ", "not "])
}

fn announced_by(heading: &Words) -> Option<Remark> {
    match heading.list()[..] {
        ["fix" | "workaround" | "solution" | "resolution" | "solved"]
        | ["work", "around"]
        | ["minimal" | "quick" | "temporary", "fix" | "workaround"] => Some(GivesFix),
        ["possible" | "proposed" | "suggested", "fix" | "solution"] => Some(ProposesChange),
        ["cause" | "reason" | "analysis"] | ["possible" | "likely" | "root", "cause"] => Some(GivesCause),
        _ => None,
    }
}
