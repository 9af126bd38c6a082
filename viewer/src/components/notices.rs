//! What the page tells a person beside the tabs: failures, progress and confirmations.

use std::rc::Rc;

use shared::display::{counted, grouped};
use yew::prelude::*;

use super::controls::{all, button, group, icon_button, list, prose, span, text};
use crate::state::{Action, Dispatch, Fetch, Notice, Problem, Progress, State};

const MAX_PROBLEMS: usize = 200;

pub fn problems(problems: &[Rc<Problem>], dispatch: &Dispatch) -> Html {
    if problems.is_empty() {
        return Html::default();
    }
    // Files that fail alike share one message.
    let alike = problems[..problems.len().min(MAX_PROBLEMS)].chunk_by(|a, b| a.message == b.message);
    let item = |alike: &[Rc<Problem>]| {
        let subjects: Vec<_> = alike.iter().map(|problem| problem.subject.as_str()).collect();
        all(vec![span("subject", &subjects.join(", ")), text(": "), prose(&alike[0].message)])
    };
    let mut items: Vec<_> = alike.map(item).collect();
    if problems.len() > MAX_PROBLEMS {
        items.push(text(&format!("and {}", counted(problems.len() - MAX_PROBLEMS, "more problem"))));
    }
    html! {
        <section class="problems" aria-label="Problems">
            <div role="alert" tabindex="0">{ list("", items) }</div>
            { icon_button("close", "Dismiss these messages", Some(dispatch.on_click(Action::DismissProblems))) }
        </section>
    }
}

pub fn toasts(state: &State, dispatch: &Dispatch) -> Html {
    html! {
        <div class="toasts" role="status">
            <div>{ state.toast.as_ref().map(|toast| confirmation(toast, dispatch)) }</div>
            <div>{ state.notice.as_ref().map(|notice| undo_notice(notice, state.history.done.len(), dispatch)) }</div>
            <div>{ fetches(&state.fetches) }</div>
            <div>{ state.progress.map(progress) }</div>
        </div>
    }
}

fn confirmation(words: &str, dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    let onanimationend = move |_| dispatch.send(Action::Toast(None));
    html! { <div key={words} class="toast passing" {onanimationend}>{ text(words) }</div> }
}

/// Keyed by the number of steps, so that each step's notice stays for the whole time.
fn undo_notice(notice: &Notice, steps: usize, dispatch: &Dispatch) -> Html {
    let (words, label, reverse) = match notice {
        Notice::Done(description) => (description.clone(), "Undo", Action::Undo),
        Notice::Undone(description) => (format!("Undone: {description}"), "Redo", Action::Redo),
    };
    let expiring = dispatch.clone();
    let onanimationend = move |_| expiring.send(Action::DismissNotice);
    html! {
        <div key={steps} class="toast passing slowly" {onanimationend}>
            { span("", &words) }
            { button("plain", label, dispatch.on_single_click(reverse)) }
            { icon_button("close", "Dismiss", Some(dispatch.on_click(Action::DismissNotice))) }
        </div>
    }
}

fn fetches(fetches: &[Rc<Fetch>]) -> Html {
    let Some((first, others)) = fetches.split_first() else { return Html::default() };
    let mut words = format!("Waiting for {}", first.address);
    if !others.is_empty() {
        words += &format!(" and {}", counted(others.len(), "other"));
    }
    let fetches = fetches.to_vec();
    let cancel = Callback::from(move |_| {
        for fetch in &fetches {
            fetch.cancel.emit(());
        }
    });
    group("toast", vec![span("", &words), button("plain", "Cancel", cancel)])
}

fn progress(Progress { doing, done, total }: Progress) -> Html {
    let words = match total {
        0 | 1 => format!("{doing}…"),
        _ => format!("{doing} {} of {}", grouped(done as u64), grouped(total as u64)),
    };
    html! {
        <div class="toast" aria-live="off">
            { span("", &words) }
            <progress aria-label={doing} max={total.to_string()} value={(total > 1).then(|| done.to_string())} />
        </div>
    }
}
