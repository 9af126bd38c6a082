//! Says which devices the filter and the subset leave, in the same words on every screen that follows them.

use yew::prelude::*;

use super::controls::{button, prose};
use crate::listing::Listing;
use crate::scene::Scene;
use crate::state::Edit;

pub fn scope(listing: &Listing, Scene { library, view, dispatch }: &Scene) -> Html {
    let chip = view.subset.as_ref().map(|subset| button("chip", &subset.title, dispatch.edit(Edit::ClearSubset)));
    html! {
        <>
            { chip }
            <span role="status">
                if let Some(error) = &listing.error {
                    <span class="failed">{ prose(&format!("The filter has an error: {error}")) }</span>
                } else {
                    { listing.describe(library.device_count) }
                }
                for hint in &listing.hints {
                    <span class="hint">{ prose(hint) }</span>
                }
            </span>
        </>
    }
}
