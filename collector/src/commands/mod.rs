//! One module for each command: its arguments and its `run`.

pub mod check;
pub mod clinfo;
pub mod collect;
pub mod convert;
pub mod diff;
pub mod doctor;
pub mod explain;
pub mod inspect;
pub mod view;

/// How a command that did its job ends: exit status 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}
