//! What the page tells a person beside the tabs: failures, progress and confirmations.

use std::rc::Rc;

use shared::display::{counted, grouped};
use yew::prelude::*;

use super::controls::{all, button, clipped, group, icon_button, list, prose, span, text};
use crate::state::{Action, Dispatch, Problem, Progress, State};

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
    let undo = state.removals.last().map(|removal| {
        group(
            "toast",
            vec![
                clipped("", &removal.description),
                button("plain", "Undo", dispatch.on_click(Action::Undo)),
                icon_button("close", "Dismiss", Some(dispatch.on_click(Action::ForgetRemovals))),
            ],
        )
    });
    let passing = state.toast.clone().map(|toast| {
        let dispatch = dispatch.clone();
        let onanimationend = move |_| dispatch.send(Action::Toast(None));
        html! { <div key={&*toast} class="toast passing" {onanimationend}>{ text(&toast) }</div> }
    });
    html! { <div class="toasts" role="status">{ passing }{ undo }{ state.progress.map(progress) }</div> }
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
