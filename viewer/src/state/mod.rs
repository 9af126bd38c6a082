//! The page's state, and the one reducer that changes it.

mod edit;

use std::rc::Rc;

use shared::display::counted;
use shared::workspace::{Entry, ReportId, Tab, View};
use yew::{Callback, MouseEvent, Reducible, UseReducerDispatcher};

pub use edit::{Devices, Edit};

use crate::browser::network::Address;
use crate::library::Library;

#[derive(Clone, Default)]
pub struct State {
    /// `None` until the workspace has opened.
    pub origin: Option<Origin>,
    pub library: Rc<Library>,
    pub view: Rc<View>,
    pub problems: Vec<Rc<Problem>>,
    pub progress: Option<Progress>,
    /// Reports are on their way into the browser's storage.
    pub storing: bool,
    pub toast: Option<Rc<str>>,
    pub dialog: Option<Dialog>,
    /// The latest last.
    pub removals: Vec<Rc<Removal>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Own,
    Link,
    Page,
}

/// Something that could not be opened or done.
pub struct Problem {
    pub subject: String,
    pub message: String,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub doing: &'static str,
    pub done: usize,
    pub total: usize,
}

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Paste,
    Link,
    Rename(Devices),
    /// Asks before contacting these.
    Fetch(Rc<[Address]>),
    /// Text that the browser would not put on the clipboard.
    Copy(Rc<str>),
}

pub struct Removal {
    pub description: String,
    entries: Vec<Entry>,
    /// The view as it was before.
    view: Rc<View>,
}

#[derive(Clone)]
pub enum Action {
    Open(Origin, Rc<Library>, Rc<View>),
    Add(Vec<Entry>),
    /// Adds a saved workspace, whose ids are new here.
    Merge(Vec<Entry>, Rc<View>),
    Remove(ReportId),
    Clear,
    Undo,
    ForgetRemovals,
    Edit(Edit),
    Fail(Vec<Rc<Problem>>),
    DismissProblems,
    Progress(Option<Progress>),
    Storing(bool),
    Toast(Option<Rc<str>>),
    Dialog(Option<Dialog>),
    /// The browser tells of this late, when the next dialog may be open already.
    Closed(Dialog),
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.apply(action);
        Rc::new(state)
    }
}

impl State {
    fn apply(&mut self, action: Action) {
        match action {
            Action::Open(origin, library, view) => self.open(origin, library, view),
            Action::Add(entries) => self.add(entries),
            Action::Merge(entries, view) => self.merge(entries, &view),
            Action::Remove(report) => self.remove(&|id| id == report),
            Action::Clear => {
                self.remove(&|_| true);
                (self.view, self.problems) = Default::default();
            }
            Action::Undo => self.undo(),
            Action::ForgetRemovals => self.removals.clear(),
            Action::Edit(edit) => edit.apply(Rc::make_mut(&mut self.view)),
            Action::Fail(problems) => self.problems.extend(problems),
            Action::DismissProblems => self.problems.clear(),
            Action::Progress(progress) => self.progress = progress,
            Action::Storing(storing) => self.storing = storing,
            Action::Toast(toast) => self.toast = toast,
            Action::Dialog(dialog) => self.dialog = dialog,
            Action::Closed(closed) => drop(self.dialog.take_if(|dialog| *dialog == closed)),
        }
    }

    fn open(&mut self, origin: Origin, library: Rc<Library>, view: Rc<View>) {
        let dropped_meanwhile = self.library.entries();
        (self.origin, self.view) = (Some(origin), Rc::new(library.sound(&view)));
        self.library = library;
        self.add(dropped_meanwhile);
    }

    fn add(&mut self, entries: Vec<Entry>) {
        if entries.is_empty() {
            return;
        }
        let view = Rc::make_mut(&mut self.view);
        if self.library.is_empty() {
            view.tab = Tab::Compare;
        }
        view.welcome(&entries);
        self.toast = Some(format!("Opened {}", counted(entries.len(), "report")).into());
        self.library = Rc::new(self.library.with(entries));
    }

    fn merge(&mut self, entries: Vec<Entry>, view: &View) {
        let arriving = Library::default().with(entries.clone()).sound(view);
        if self.library.is_empty() {
            self.view = Rc::new(arriving);
        } else {
            Rc::make_mut(&mut self.view).absorb(arriving);
        }
        self.library = Rc::new(self.library.with(entries));
    }

    fn undo(&mut self) {
        let Some(removal) = self.removals.pop() else { return };
        let order_is_unchanged = self.library.sound(&removal.view).columns == self.view.columns;
        self.merge(removal.entries.clone(), &removal.view);
        if order_is_unchanged {
            Rc::make_mut(&mut self.view).columns = self.library.sound(&removal.view).columns;
        }
    }

    fn remove(&mut self, leaves: &dyn Fn(ReportId) -> bool) {
        let (entries, library) = self.library.split(leaves);
        let description = match &entries[..] {
            [entry] => format!("Removed {}", entry.name),
            entries => format!("Removed {}", counted(entries.len(), "report")),
        };
        let remaining = Rc::new(library.sound(&self.view));
        let view = std::mem::replace(&mut self.view, remaining);
        self.removals.push(Rc::new(Removal { description, entries, view }));
        (self.library, self.toast) = (Rc::new(library), None);
    }
}

/// Sends actions to the reducer.
#[derive(Clone, PartialEq)]
pub struct Dispatch(pub UseReducerDispatcher<State>);

impl Dispatch {
    pub fn send(&self, action: Action) {
        self.0.dispatch(action);
    }

    pub fn on_click(&self, action: Action) -> Callback<MouseEvent> {
        self.calling(move |dispatch| dispatch.send(action.clone()))
    }

    pub fn edit(&self, edit: Edit) -> Callback<MouseEvent> {
        self.on_click(edit.into())
    }

    pub fn calling(&self, handle: impl Fn(&Self) + 'static) -> Callback<MouseEvent> {
        let dispatch = self.clone();
        Callback::from(move |_| handle(&dispatch))
    }

    pub fn fail(&self, subject: &str, message: String) {
        self.send(Action::Fail(vec![Rc::new(Problem { subject: subject.into(), message })]));
    }

    pub fn toast(&self, text: &str) {
        self.send(Action::Toast(Some(text.into())));
    }
}
