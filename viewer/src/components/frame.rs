//! The bar at the top: the tabs and the menus.

use shared::display::grouped;
use shared::workspace::Tab;
use yew::prelude::*;

use super::controls::{all, button, span};
use super::intake;
use crate::scene::Scene;
use crate::session::share;
use crate::state::{Action, Dialog, Edit};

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
        (Tab::Machines, "Machines", None),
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
    let mut choices = Vec::new();
    if !scene.view.columns.is_empty() {
        choices.push(choice("copy", "Copy the comparison as Markdown", share::copy_comparison));
        choices.push(choice("save", "Save the comparison as CSV", share::save_csv));
    }
    choices.push(button("link", "Make a link", scene.dispatch.on_click(Action::Dialog(Some(Dialog::Link)))));
    choices.push(choice("page", "Save as one page", share::offer_page));
    all(choices)
}
