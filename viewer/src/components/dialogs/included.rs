//! Which reports go into a link or a saved page.

use shared::display::counted;
use shared::workspace::{Entry, Tab};
use yew::prelude::*;

use crate::components::controls::checkbox;
use crate::scene::Scene;
use crate::session::share;

pub struct Included {
    pub entries: Vec<Entry>,
    pub is_everything: bool,
    /// Empty when there is nothing to choose.
    pub checkbox: Html,
}

/// From the comparison, it starts with the compared reports only; from any other tab, with all.
#[hook]
pub fn use_included(scene: &Scene) -> Included {
    let wants_everything = use_state_eq(|| scene.view.tab != Tab::Compare);
    let Some(compared) = share::compared_entries(scene) else {
        return Included { entries: scene.library.entries(), is_everything: true, checkbox: Html::default() };
    };
    let is_everything = *wants_everything;
    let reports = counted(scene.library.reports.len(), "report");
    let label = format!("All {reports}, not only the {} in the comparison", compared.len());
    Included {
        entries: if is_everything { scene.library.entries() } else { compared },
        is_everything,
        checkbox: checkbox(&label, is_everything, Callback::from(move |_| wants_everything.set(!is_everything))),
    }
}
