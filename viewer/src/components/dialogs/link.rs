//! Makes a link that carries the reports and the view.

use std::cell::Cell;
use std::rc::Rc;

use shared::display::{counted, grouped};
use shared::export::ISSUE_LIMIT;
use shared::workspace::Entry;
use shared::workspace::link::{Link, MAX_LENGTH};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::included::use_included;
use super::{close_button, copyable};
use crate::components::controls::{all, button, group, paragraph};
use crate::scene::Scene;
use crate::session::{history, share};
use crate::state::Dispatch;

#[derive(Clone, PartialEq)]
enum Making {
    Underway,
    Made(Rc<str>),
    TooLong,
}

#[component]
pub fn ShareLink(scene: &Scene) -> Html {
    let included = use_included(scene);
    let making = use_state_eq(|| Making::Underway);
    use_effect_with(included.is_everything, {
        let (scene, entries, making) = (scene.clone(), included.entries, making.setter());
        move |_| {
            making.set(Making::Underway);
            let is_wanted = Rc::new(Cell::new(true));
            spawn_local(make(scene, entries, is_wanted.clone(), making));
            move || is_wanted.set(false)
        }
    });
    let (outcome, action) = match &*making {
        Making::Underway => (paragraph("", "Packing…"), Html::default()),
        Making::TooLong => {
            let advice = "These reports are more than a browser takes in a link. Use “Save as one page” instead.";
            (paragraph("caution", advice), Html::default())
        }
        Making::Made(link) => (made(link), copy_button(link.clone(), &scene.dispatch)),
    };
    all(vec![
        paragraph("", "The reports and your view travel in the link itself, after the `#`, which no server sees."),
        included.checkbox,
        outcome,
        group("actions", vec![close_button("", "Close", &scene.dispatch), action]),
    ])
}

/// Stops once the link is no longer wanted.
async fn make(scene: Scene, entries: Vec<Entry>, is_wanted: Rc<Cell<bool>>, making: UseStateSetter<Making>) {
    let packed = share::pack(&scene, &entries, |packer| is_wanted.get() && packer.fits_a_link()).await;
    if !is_wanted.get() {
        return;
    }
    match packed.map(|packed| history::bare_address() + &Link::Shared(packed).fragment()) {
        Some(link) if link.len() <= MAX_LENGTH => making.set(Making::Made(link.into())),
        _ => making.set(Making::TooLong),
    }
}

fn made(link: &Rc<str>) -> Html {
    let length = counted(link.len(), "character");
    let verdict = if link.len() > ISSUE_LIMIT {
        let limit = grouped(ISSUE_LIMIT as u64);
        paragraph(
            "caution",
            &format!(
                "{length}: too long to post, as a GitHub comment holds {limit}. Compare fewer reports, or attach a saved page."
            ),
        )
    } else {
        paragraph("", &format!("{length}: it fits a GitHub comment."))
    };
    let local = link.starts_with("file:").then(|| {
        paragraph("", "It starts with this file's path on your computer. Other people open it by pasting it into their own viewer.")
    });
    all(vec![copyable("Link", link), verdict, local.unwrap_or_default()])
}

fn copy_button(link: Rc<str>, dispatch: &Dispatch) -> Html {
    let copy = move |dispatch: &Dispatch| spawn_local(share::copy(dispatch.clone(), link.clone(), "Copied the link"));
    button("primary", "Copy link", dispatch.calling(copy))
}
