//! Text that was pasted, or dragged in from elsewhere.

use shared::import;
use shared::workspace::link::{Link, without_final_punctuation};
use shared::workspace::page;
use wasm_bindgen_futures::spawn_local;

use super::naming::Naming;
use super::reader::Reader;
use crate::browser::files::Offered;
use crate::session::{history, remote};
use crate::state::{Action, Dispatch};

/// What problems with a paste are listed under.
const SUBJECT: &str = "Pasted text";

/// Opens the reports in a text. One that holds none may be a share link, or the addresses of reports.
pub fn paste(dispatch: &Dispatch, text: &str) {
    dispatch.send(Action::ForgetProblemsOf(vec![SUBJECT.into()]));
    if let Some(link) = Link::find(text)
        && page::embedded(text).is_none()
        && import::read(text).is_err()
    {
        history::follow(&link.fragment());
    } else if let Some(addresses) = addresses(text) {
        remote::propose(dispatch, &addresses);
    } else {
        // It goes the way of a file, so that both give the same report.
        let file = Offered::bytes(SUBJECT, text.as_bytes());
        spawn_local(Reader::new(dispatch, Naming::AfterDevice).open(vec![file]));
    }
}

/// `None` unless every word is an address.
fn addresses(text: &str) -> Option<Vec<String>> {
    let mut addresses = Vec::new();
    for word in text.split_whitespace().take(remote::MAX_ADDRESSES + 1) {
        let address = without_final_punctuation(word.trim_start_matches(['<', '(']));
        if !address.starts_with("https://") && !address.starts_with("http://") {
            return None;
        }
        addresses.push(address.into());
    }
    Some(addresses)
}
