//! The bars above and below the tabs.

use std::rc::Rc;

use shared::display::{counted, grouped};
use shared::workspace::Tab;
use yew::prelude::*;

use super::controls::{all, button, span};
use super::intake;
use crate::scene::Scene;
use crate::session::{Session, history, share};
use crate::state::{Action, Dialog, Edit, Origin, State};

pub fn header(scene: &Scene) -> Html {
    html! {
        <header>
            <h1>{ "clreport" }</h1>
            if !scene.library.is_empty() {
                { tabs(scene) }
                <div class="menus">
                    { menu("add", "Add", intake::choices(&scene.dispatch)) }
                    { menu("share", "Share", share_choices(scene)) }
                </div>
            }
        </header>
    }
}

fn tabs(scene: &Scene) -> Html {
    let Scene { library, view, dispatch } = scene;
    let tabs = [
        (Tab::Compare, "Compare", Some(view.columns.len())),
        (Tab::Devices, "Devices", Some(library.device_count)),
        (Tab::Reports, "Reports", Some(library.reports.len())),
        (Tab::Requirements, "Requirements", None),
        (Tab::Triage, "Works or fails", None),
        (Tab::Coverage, "Coverage", None),
    ];
    let tab = |(tab, title, count): (Tab, &'static str, Option<usize>)| {
        let edit = if tab == Tab::Reports { Edit::OpenReport(None) } else { Edit::Show(tab) };
        html! {
            <button type="button" aria-current={(view.tab == tab).then_some("page")} onclick={dispatch.edit(edit)}>
                { title }{ count.map(|count| span("count", &grouped(count as u64))) }
            </button>
        }
    };
    html! { <nav class="tabs" aria-label="Views">{ for tabs.map(tab) }</nav> }
}

fn menu(id: &'static str, title: &'static str, choices: Html) -> Html {
    let onclick = move |_| crate::browser::hide_popover(id);
    html! {
        <>
            <button type="button" class={id} popovertarget={id}>{ title }</button>
            <div {id} class="menu" popover="auto" {onclick}>{ choices }</div>
        </>
    }
}

fn share_choices(scene: &Scene) -> Html {
    let choice = |class, label, act: fn(&Scene)| {
        let scene = scene.clone();
        button(class, label, Callback::from(move |_| act(&scene)))
    };
    let of_comparison = (!scene.view.columns.is_empty()).then(|| {
        all(vec![
            choice("copy", "Copy the comparison as Markdown", share::copy_comparison),
            choice("save", "Save the comparison as CSV", share::save_csv),
        ])
    });
    all(vec![
        of_comparison.unwrap_or_default(),
        button("link", "Make a link", scene.dispatch.on_click(Action::Dialog(Some(Dialog::Link)))),
        choice("page", "Save as one page", share::save_page),
    ])
}

pub fn footer(state: &State, scene: &Scene, session: &Rc<Session>) -> Html {
    let session = session.clone();
    let parts = match state.origin {
        None => Vec::new(),
        Some(Origin::Own) if state.library.is_empty() && state.problems.is_empty() => {
            vec![span("", "Reports never leave this browser.")]
        }
        Some(Origin::Own) => {
            let reports = counted(state.library.reports.len(), "report");
            let status = if state.storing {
                format!("Storing {reports}…")
            } else {
                format!("{reports}, kept in this browser only")
            };
            vec![span("", &status), button("plain", "Clear all", Callback::from(move |_| session.clone().clear()))]
        }
        Some(origin) => {
            let scene = scene.clone();
            vec![
                span(
                    "",
                    if origin == Origin::Link {
                        "A shared link, apart from your workspace"
                    } else {
                        "A saved page, apart from your workspace"
                    },
                ),
                button("plain", "Add to mine", Callback::from(move |_| session.clone().adopt(scene.clone()))),
                button("plain", "Go to mine", Callback::from(|_| history::go_to_own_workspace())),
            ]
        }
    };
    html! { <footer aria-busy={state.storing.to_string()}>{ for parts }</footer> }
}
