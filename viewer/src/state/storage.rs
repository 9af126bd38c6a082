//! How far the storage is behind the workspace, and what to do when an exchange with it ends.

use std::rc::Rc;

use shared::display::counted;

use super::undo::{Kind, Step};
use super::{Problem, State};
use crate::store::{Agreed, Cause, Exchange, News};
use crate::workspace::Workspace;

const UNSTORED_SUBJECT: &str = "The workspace is not stored";

#[derive(Clone, Default)]
pub struct Storage {
    /// The one that ended last.
    last: Round,
    agreed: Rc<Agreed>,
    /// Counts the reasons for an exchange other than an edit: word from another tab, or a retry.
    requests: u64,
    /// Why the last exchange failed.
    pub failure: Option<Cause>,
}

/// What one exchange starts from.
#[derive(Clone, Default)]
pub struct Round {
    pub number: u64,
    pub agreed: Rc<Agreed>,
    pub workspace: Workspace,
    requests: u64,
}

impl PartialEq for Round {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number && self.requests == other.requests && self.workspace.is_same(&other.workspace)
    }
}

/// What the storage has yet to be given, from the least urgent to the most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backlog {
    Nothing,
    Place,
    Edits,
    Reports,
}

impl State {
    /// The exchange that is due, if any. It keeps its number until it has ended.
    pub fn next_round(&self) -> Option<Round> {
        let Storage { last, agreed, requests, .. } = &self.storage;
        if self.origin.is_none() || (self.backlog() == Backlog::Nothing && *requests == last.requests) {
            return None;
        }
        let workspace = self.workspace.clone();
        Some(Round { number: last.number + 1, agreed: agreed.clone(), workspace, requests: *requests })
    }

    pub fn backlog(&self) -> Backlog {
        let (now, then) = (&self.workspace, &self.storage.last.workspace);
        if now.is_same(then) {
            Backlog::Nothing
        } else if !Rc::ptr_eq(&now.library, &then.library) {
            Backlog::Reports
        } else if now.view.has_work_of(&then.view) {
            Backlog::Place
        } else {
            Backlog::Edits
        }
    }

    /// Whether the storage has failed, and a reload would therefore lose something.
    pub fn has_unstored_work(&self) -> bool {
        self.storage.failure.is_some() && !self.storage.agreed.covers(&self.workspace)
    }

    pub fn unstored_reports(&self) -> usize {
        self.workspace.library.ids().filter(|id| !self.storage.agreed.reports.contains(id)).count()
    }

    pub(super) fn request_exchange(&mut self) {
        self.storage.requests += 1;
    }

    /// Takes the workspace as the first exchange left it.
    pub(super) fn start_storage(&mut self, first: &Exchange) {
        self.storage.last.workspace = self.workspace.clone();
        self.note_outcome(first);
    }

    pub(super) fn end_round(&mut self, mut round: Round, exchange: &Exchange) {
        let was_edited_meanwhile = !self.workspace.is_same(&round.workspace);
        let was_warned = self.storage.failure.is_some() && !self.storage.agreed.covers(&self.storage.last.workspace);
        if let Some(news) = &exchange.news {
            self.take_news(news);
        }
        if !was_edited_meanwhile {
            round.workspace = self.workspace.clone();
        }
        self.storage.last = round;
        self.note_outcome(exchange);

        let is_unstored = !exchange.agreed.covers(&self.storage.last.workspace);
        match &exchange.failure {
            Some(cause) if is_unstored && !was_warned => {
                let advice = "The page keeps trying. To be safe, use “Save as one page” under Share";
                self.problems
                    .push(Problem::new(UNSTORED_SUBJECT, format!("a reload would lose it ({cause}). {advice}")));
            }
            Some(_) if is_unstored => {}
            _ => self.problems.retain(|problem| problem.subject != UNSTORED_SUBJECT),
        }
    }

    fn note_outcome(&mut self, exchange: &Exchange) {
        self.storage.agreed = Rc::new(exchange.agreed.clone());
        self.storage.failure = exchange.failure.clone();
        for error in &exchange.unreadable {
            let message = format!("{error}; open a newer viewer, or discard that part with “Clear all”");
            self.problems.push(Problem::new("The stored workspace", message));
        }
    }

    /// Reports that another tab removed can be brought back here too, since that tab may be closed by then.
    fn take_news(&mut self, news: &News) {
        let before = self.workspace.clone();
        self.workspace = news.applied_to(&before);
        let removed = before.library.ids().filter(|id| news.removed.contains(id)).count();
        if removed == 0 {
            return;
        }
        // The step holds the removal alone, and none of the other tab's other edits.
        let mut after = before.without(|id| news.removed.contains(&id));
        if self.workspace.view.requirements.is_empty() {
            Rc::make_mut(&mut after.view).requirements.clear();
        }
        let description = format!("Another tab removed {}", counted(removed, "report"));
        self.record(Step::new(description, Kind::Destructive, before, after));
    }
}
