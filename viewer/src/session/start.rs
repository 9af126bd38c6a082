//! Chooses the workspace that the page opens with: a link's, a saved page's, or the person's own.

use std::rc::Rc;

use js_sys::Date;
use shared::workspace::link::{self, Link};
use shared::workspace::{Entry, View, WorkspaceError, page};

use super::store::{OWN_SHELF, Shelf};
use super::{Session, history, load, remote, source};
use crate::browser::Outcome;
use crate::library::Library;
use crate::state::{Action, Origin};

/// What a shelf holds.
#[derive(Default)]
struct Stored {
    view: Option<View>,
    entries: Vec<Entry>,
}

impl Session {
    pub(super) async fn start(self: Rc<Self>) {
        let address = history::address();
        let (link, packed) = (Link::parse(&address), source::workspace());
        let is_visit = link.is_some() || packed.is_some();
        let number = history::shelf().unwrap_or(if is_visit { Date::now() as u64 } else { OWN_SHELF });
        if number != OWN_SHELF {
            let origin = if link.is_some() { Origin::Link } else { Origin::Page };
            match self.visit(number, origin, link, &packed.unwrap_or_default()).await {
                Ok(()) => return,
                Err(error) => self.refuse(origin, &error),
            }
        }
        let (shelf, stored) = self.read(OWN_SHELF).await;
        self.open(Origin::Own, shelf, stored.entries, stored.view.unwrap_or_default()).await;
    }

    /// After a reload the shelf has the view and, if they were changed, the reports.
    async fn visit(
        &self,
        number: u64,
        origin: Origin,
        link: Option<Link<'_>>,
        packed: &str,
    ) -> Result<(), WorkspaceError> {
        let (shelf, stored) = self.read(number).await;
        let (entries, view) = match link {
            _ if !stored.entries.is_empty() => (stored.entries, View::default()),
            Some(Link::Remote(addresses)) => {
                let decoded: Vec<_> = addresses.into_iter().map(percent_decoded).collect();
                remote::propose(&self.dispatch, &decoded.iter().map(String::as_str).collect::<Vec<_>>());
                Default::default()
            }
            Some(Link::Shared(packed)) => load::unpack(&self.dispatch, link::unpack(packed)).await?,
            None => load::unpack(&self.dispatch, page::unpack(packed)).await?,
        };
        self.number.set(number);
        self.open(origin, shelf, entries, stored.view.unwrap_or(view)).await;
        Ok(())
    }

    fn refuse(&self, origin: Origin, error: &WorkspaceError) {
        let subject = if origin == Origin::Link { "This link" } else { "This saved page" };
        let message =
            format!("cannot be opened: {error}; ask for it again, or for the files. Your own workspace is unchanged");
        self.dispatch.fail(subject, message);
    }

    async fn read(&self, number: u64) -> (Option<Shelf>, Stored) {
        let read = async {
            let shelf = Shelf::open(number).await?;
            let view = shelf.header(&self.dispatch).await?.map(|(view, _)| view);
            let entries = shelf.entries(&self.dispatch).await?;
            Outcome::Ok((Some(shelf), Stored { view, entries }))
        };
        read.await.unwrap_or_else(|error| {
            self.check(Err(error));
            Default::default()
        })
    }

    async fn open(&self, origin: Origin, shelf: Option<Shelf>, entries: Vec<Entry>, view: View) {
        let library = Rc::new(Library::default().with(entries));
        super::work::fingerprint(&self.dispatch, &library, &view.columns).await;
        self.kept.replace(Rc::downgrade(&library));
        if let Some(shelf) = shelf {
            self.shelf.get_or_init(|| shelf);
        }
        self.dispatch.send(Action::Open(origin, library, Rc::new(view)));
    }
}

/// An address that was written out plainly keeps its own escapes.
fn percent_decoded(address: &str) -> String {
    let decoded = js_sys::decode_uri_component(address).ok().filter(|_| !address.contains("://"));
    decoded.map_or_else(|| address.into(), Into::into)
}
