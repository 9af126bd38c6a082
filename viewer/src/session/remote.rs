//! Reports that are named by their addresses.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use shared::import::MAX_BYTES;
use shared::workspace::link::raw_address;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::load;
use crate::browser::files::Offered;
use crate::browser::network::{Address, PATIENCE_SECONDS, Refusal, Request};
use crate::state::{Action, Dialog, Dispatch, Fetch};

pub const MAX_ADDRESSES: usize = 100;

/// How long a report that has arrived waits for the others, so that the columns usually keep the link's order.
const GATHERING_MILLISECONDS: u32 = 1000;

/// Asks whether to fetch them.
pub fn propose(dispatch: &Dispatch, texts: &[String]) {
    if texts.len() > MAX_ADDRESSES {
        return dispatch.fail("Addresses", format!("more than {MAX_ADDRESSES} at once; put the reports in a zip file"));
    }
    dispatch.send(Action::ForgetProblemsOf(texts.to_vec()));
    let mut addresses = Vec::new();
    for text in texts {
        match Address::parse(&raw_address(text)) {
            Some(address) => addresses.push(address),
            None => dispatch.fail(text, "not an https address; download the file and drop it here".into()),
        }
    }
    if !addresses.is_empty() {
        dispatch.send(Action::Dialog(Some(Dialog::Fetch(addresses.into()))));
    }
}

/// Asks for all at once, so that a slow host holds up no other.
pub fn fetch(dispatch: &Dispatch, addresses: &[Address]) {
    dispatch.send(Action::ForgetProblemsOf(addresses.iter().map(|address| address.whole.clone()).collect()));
    let downloads = Rc::new(Downloads {
        dispatch: dispatch.clone(),
        unanswered: Cell::new(addresses.len()),
        arrived: RefCell::default(),
    });
    for (place, address) in addresses.iter().enumerate() {
        spawn_local(downloads.clone().download(place, address.clone()));
    }
}

struct Downloads {
    dispatch: Dispatch,
    unanswered: Cell<usize>,
    /// The files that are yet to be opened, by the places of their addresses.
    arrived: RefCell<BTreeMap<usize, Offered>>,
}

impl Downloads {
    async fn download(self: Rc<Self>, place: usize, address: Address) {
        match self.request(&address).await {
            Ok(bytes) => {
                self.arrived.borrow_mut().insert(place, Offered::bytes(&address.file_name, &bytes));
            }
            Err(refusal) => self.dispatch.fail(&address.whole, explain(&refusal, &address.host)),
        }
        self.unanswered.set(self.unanswered.get() - 1);
        if self.unanswered.get() == 0 {
            self.open_arrived();
        } else {
            Timeout::new(GATHERING_MILLISECONDS, move || self.open_arrived()).forget();
        }
    }

    /// While it runs, the page names the address and offers to cancel it.
    async fn request(&self, address: &Address) -> Result<Vec<u8>, Refusal> {
        let request = Request::new()?;
        let cancelled = request.clone();
        let fetch =
            Rc::new(Fetch { address: address.whole.clone(), cancel: Callback::from(move |()| cancelled.cancel()) });
        self.dispatch.send(Action::FetchStarted(fetch.clone()));
        let outcome = request.get(address, MAX_BYTES).await;
        self.dispatch.send(Action::FetchEnded(fetch));
        outcome
    }

    fn open_arrived(&self) {
        let files: Vec<_> = self.arrived.take().into_values().collect();
        if !files.is_empty() {
            load::open(&self.dispatch, files);
        }
    }
}

fn explain(refusal: &Refusal, host: &str) -> String {
    match refusal {
        Refusal::Blocked => format!(
            "{host} cannot be reached, or does not let other pages read its files (a cross-origin refusal); \
             download the file and drop it here"
        ),
        Refusal::Redirected => {
            format!("{host} redirects elsewhere; paste the final address, or download the file and drop it here")
        }
        Refusal::Status(status) => format!("{host} answered with status {status}; check the address"),
        Refusal::TooLarge => format!("larger than {} MiB; download it and cut it down to the report", MAX_BYTES >> 20),
        Refusal::TimedOut => {
            format!("{host} sent nothing for {PATIENCE_SECONDS} seconds; paste the address to try again")
        }
        Refusal::Cancelled => "cancelled; paste the address to try again".into(),
    }
}
