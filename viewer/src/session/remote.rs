//! Reports that are named by their addresses.

use std::rc::Rc;

use shared::import::MAX_BYTES;
use shared::workspace::link::raw_address;
use wasm_bindgen_futures::spawn_local;

use super::load;
use super::work::Work;
use crate::browser::files::Offered;
use crate::browser::network::{Address, Refusal};
use crate::state::{Action, Dialog, Dispatch};

pub const MAX_ADDRESSES: usize = 100;

/// Asks whether to fetch them.
pub fn propose(dispatch: &Dispatch, addresses: &[&str]) {
    if addresses.len() > MAX_ADDRESSES {
        return dispatch.fail("Addresses", format!("more than {MAX_ADDRESSES} at once; put the reports in a zip file"));
    }
    let checked = |text: &&str| {
        let address = Address::parse(&raw_address(text));
        if address.is_none() {
            dispatch.fail(text, "not an https address; download the file and drop it here".into());
        }
        address
    };
    let addresses: Rc<[Address]> = addresses.iter().filter_map(checked).collect();
    if !addresses.is_empty() {
        dispatch.send(Action::Dialog(Some(Dialog::Fetch(addresses))));
    }
}

pub fn fetch(dispatch: &Dispatch, addresses: Rc<[Address]>) {
    let dispatch = dispatch.clone();
    spawn_local(async move {
        let mut work = Work::new(&dispatch, "Fetching", addresses.len());
        let mut files = Vec::new();
        for address in addresses.iter() {
            work.show();
            match address.fetch(MAX_BYTES).await {
                Ok(bytes) => files.push(Offered::bytes(&address.file_name, &bytes)),
                Err(refusal) => dispatch.fail(&address.whole, explain(&refusal, &address.host)),
            }
            work.step().await;
        }
        drop(work);
        load::open(&dispatch, files);
    });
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
    }
}
