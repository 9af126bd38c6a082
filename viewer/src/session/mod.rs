//! Everything that reaches outside the state: opening, storing, the browser's history and sharing.

pub mod history;
pub mod load;
pub mod remote;
pub mod share;
pub mod source;
mod start;
mod store;
pub mod work;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use shared::workspace::View;
use wasm_bindgen_futures::spawn_local;
use yew::{hook, use_effect_with, use_memo};

use crate::browser::{Outcome, describe};
use crate::library::Library;
use crate::scene::{Same, Scene};
use crate::state::{Action, Dispatch, State};
use store::{OWN_SHELF, Shelf};

/// Ties this tab to its shelf in the storage.
pub struct Session {
    dispatch: Dispatch,
    number: Cell<u64>,
    /// Stays empty where the browser offers no storage.
    shelf: OnceCell<Shelf>,
    /// The reports that a reload would bring back, or will once they are written.
    kept: RefCell<Weak<Library>>,
    has_failed: Cell<bool>,
}

/// Opens the workspace, and from then on keeps the storage and the history in step with the state.
#[hook]
pub fn use_session(state: &State, dispatch: &Dispatch) -> Rc<Session> {
    let session = use_memo((), |()| Session {
        dispatch: dispatch.clone(),
        number: Cell::new(OWN_SHELF),
        shelf: OnceCell::new(),
        kept: RefCell::default(),
        has_failed: Cell::new(false),
    });
    use_effect_with((), {
        let session = session.clone();
        move |()| {
            spawn_local(session.clone().start());
            let listener = history::listen(session);
            move || drop(listener)
        }
    });
    use_effect_with((state.origin, Same(state.library.clone()), Same(state.view.clone())), {
        let session = session.clone();
        move |(origin, library, view)| {
            if origin.is_some() {
                history::record(session.number.get(), &view.0);
                spawn_local(session.keep(library.0.clone(), view.0.clone()));
            }
        }
    });
    use_effect_with(state.storing, |&storing| {
        let options = EventListenerOptions::enable_prevent_default();
        let guard = storing.then(|| {
            EventListener::new_with_options(&window(), "beforeunload", options, |event| event.prevent_default())
        });
        move || drop(guard)
    });
    session
}

impl Session {
    async fn keep(self: Rc<Self>, library: Rc<Library>, view: Rc<View>) {
        let Some(shelf) = self.shelf.get() else { return };
        let is_kept = || std::ptr::eq(self.kept.borrow().as_ptr(), Rc::as_ptr(&library));
        if is_kept() {
            return self.check(shelf.put_header(&view, library.reports.len()).await);
        }
        self.kept.replace(Rc::downgrade(&library));
        self.dispatch.send(Action::Storing(true));
        self.check(shelf.put_header(&view, library.reports.len()).await);
        self.check(shelf.put_entries(&library.entries(), &is_kept).await);
        if is_kept() {
            self.dispatch.send(Action::Storing(false));
        }
    }

    /// Says once that the storage has failed.
    fn check(&self, outcome: Outcome<()>) {
        if let Err(error) = outcome
            && !self.has_failed.replace(true)
        {
            let advice = "a reload would lose it; keep it with “Save as one page” under Share";
            self.dispatch.fail("The workspace", format!("cannot be stored ({}), so {advice}", describe(&error)));
        }
    }

    pub fn clear(self: Rc<Self>) {
        self.dispatch.send(Action::Clear);
        spawn_local(async move {
            if let Some(shelf) = self.shelf.get() {
                self.check(shelf.clear_all().await);
            }
        });
    }

    /// Adds what a link or a page brought to the person's own workspace, and goes there.
    pub fn adopt(self: Rc<Self>, scene: Scene) {
        spawn_local(async move {
            match self.copy_to_own_shelf(&scene).await {
                Ok(()) => history::go_to_own_workspace(),
                Err(error) => {
                    self.dispatch.fail("Your workspace", format!("cannot be added to ({})", describe(&error)))
                }
            }
        });
    }

    async fn copy_to_own_shelf(&self, scene: &Scene) -> Outcome<()> {
        let mut entries = scene.library.entries();
        let work = work::Work::new(&self.dispatch, "Storing", 0);
        work.show();
        let arriving = load::renumber(&mut entries, &scene.view);
        let own = Shelf::open(OWN_SHELF).await?;
        let (view, reports) = match own.header(&self.dispatch).await? {
            Some((mut view, reports)) => {
                view.absorb(arriving);
                (view, reports)
            }
            None => (arriving, 0),
        };
        own.put_entries(&entries, &|| true).await?;
        own.put_header(&view, reports + entries.len()).await
    }
}
