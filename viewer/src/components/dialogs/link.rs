//! Makes a link that carries the reports and the view.

use std::cell::Cell;
use std::rc::Rc;

use shared::display::{counted, grouped};
use shared::export::ISSUE_LIMIT;
use shared::workspace::link::{Link, MAX_LENGTH};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::copyable;
use crate::components::controls::{all, button, checkbox, group, paragraph};
use crate::scene::Scene;
use crate::session::{history, share};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Scene,
    pub close: Callback<()>,
}

#[derive(Clone, PartialEq)]
enum Making {
    Underway,
    Made(Rc<str>),
    TooLong,
}

#[component]
pub fn ShareLink(Props { scene, close }: &Props) -> Html {
    let compared = share::compared_entries(scene);
    let everything = scene.library.reports.len();
    let carries_all = use_state_eq(|| compared.is_empty() || scene.view.tab != shared::workspace::Tab::Compare);
    let making = use_state_eq(|| Making::Underway);
    let choice = (!compared.is_empty() && compared.len() < everything).then(|| {
        let carries_all = carries_all.clone();
        let label = format!("All {}, not only the {} in the comparison", counted(everything, "report"), compared.len());
        checkbox(&label, *carries_all, Callback::from(move |_| carries_all.set(!*carries_all)))
    });
    use_effect_with(*carries_all, {
        let (scene, making) = (scene.clone(), making.setter());
        move |&carries_all| {
            let entries = if carries_all { scene.library.entries() } else { compared };
            let is_wanted = Rc::new(Cell::new(true));
            let wanted = is_wanted.clone();
            making.set(Making::Underway);
            spawn_local(async move {
                let packed = share::pack(&scene, &entries, &|packer| wanted.get() && packer.fits_a_link()).await;
                let link = packed.map(|packed| history::bare_address() + &Link::Shared(&packed).fragment());
                if wanted.get() {
                    making.set(
                        link.filter(|link| link.len() <= MAX_LENGTH)
                            .map_or(Making::TooLong, |link| Making::Made(link.into())),
                    );
                }
            });
            move || is_wanted.set(false)
        }
    });
    let (outcome, action) = match &*making {
        Making::Underway => (paragraph("", "Packing…"), Html::default()),
        Making::TooLong => (
            paragraph(
                "caution",
                "These reports are more than a browser takes in a link. Use “Save as one page” instead.",
            ),
            Html::default(),
        ),
        Making::Made(link) => (made(link), copy_button(link, scene, close)),
    };
    all(vec![
        paragraph("", "The reports and your view travel in the link itself, after the `#`, which no server sees."),
        choice.unwrap_or_default(),
        outcome,
        group("actions", vec![button("", "Close", close.reform(drop)), action]),
    ])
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

fn copy_button(link: &Rc<str>, scene: &Scene, close: &Callback<()>) -> Html {
    let (link, close) = (link.clone(), close.clone());
    let onclick = scene.dispatch.calling(move |dispatch| {
        close.emit(());
        share::copy(dispatch, link.clone(), "Copied the link");
    });
    button("primary", "Copy link", onclick)
}
