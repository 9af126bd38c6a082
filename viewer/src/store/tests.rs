//! Tabs that share a shelf in memory, with their transactions and edits interleaved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use shared::workspace::{Entry, Mark, ReportId, Tab, View, WorkspaceError};

use super::{Agreed, Cause, Exchange, HeaderWrite, Ids, Shelf, Store};
use crate::state::tests::{device, devices, entry, names};
use crate::state::{Action, Edit, Origin, Round, State};
use crate::workspace::Workspace;

#[derive(Default)]
struct Records {
    header: Option<String>,
    reports: BTreeMap<ReportId, String>,
    is_blocked: bool,
    most_reports: Option<usize>,
}

#[derive(Clone, Default)]
struct Memory(Rc<RefCell<Records>>);

impl Memory {
    /// Gives the test a turn before each transaction.
    async fn transaction<T>(&self, body: impl FnOnce(&mut Records) -> Result<T, Cause>) -> Result<T, Cause> {
        let mut has_waited = false;
        poll_fn(|_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }).await;
        let mut records = self.0.borrow_mut();
        if records.is_blocked { Err("blocked".into()) } else { body(&mut records) }
    }
}

impl Shelf for Memory {
    async fn delete(&self, reports: &Ids) -> Result<(), Cause> {
        self.transaction(|records| {
            records.reports.retain(|id, _| !reports.contains(id));
            Ok(())
        })
        .await
    }

    async fn put_some(&self, entries: &[Entry]) -> Result<usize, Cause> {
        self.transaction(|records| {
            if records.most_reports == Some(records.reports.len()) {
                return Err("full".into());
            }
            records.reports.insert(entries[0].id, entries[0].to_record());
            Ok(1)
        })
        .await
    }

    async fn read(&self, reports: &Ids) -> Result<Vec<(ReportId, Result<Entry, WorkspaceError>)>, Cause> {
        self.transaction(|records| {
            let wanted = records.reports.iter().filter(|(id, _)| reports.contains(id));
            Ok(wanted.map(|(&id, record)| (id, Entry::from_record(id, record))).collect())
        })
        .await
    }

    async fn update_header<T>(&self, update: impl FnOnce(Option<String>, Ids) -> (HeaderWrite, T)) -> Result<T, Cause> {
        self.transaction(|records| {
            let (write, answer) = update(records.header.clone(), records.reports.keys().copied().collect());
            match write {
                HeaderWrite::Keep => {}
                HeaderWrite::Put(record) => records.header = Some(record),
                HeaderWrite::Delete => records.header = None,
            }
            Ok(answer)
        })
        .await
    }
}

type Running = Pin<Box<dyn Future<Output = (Round, Exchange)>>>;

/// Does what the session does for a browser's tab.
struct BrowserTab {
    state: State,
    store: Rc<Store<Memory>>,
    running: Option<Running>,
}

impl BrowserTab {
    fn open(memory: &Memory) -> Self {
        Self::visit(memory, None)
    }

    fn visit(memory: &Memory, source: Option<Workspace>) -> Self {
        let store = Rc::new(Store::new(memory.clone(), source.as_ref().map(Agreed::on)));
        let source = source.unwrap_or_default();
        let agreed = Agreed::on(&source);
        let mut first = Box::pin(store.exchange(&agreed, &source, 0));
        let exchange = loop {
            if let Poll::Ready(exchange) = first.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                break exchange;
            }
        };
        let workspace = exchange.news.as_ref().map_or(source.clone(), |news| news.applied_to(&source));
        let mut state = State::default();
        state.apply(Action::Open(Origin::Own, workspace, Rc::new(exchange)));
        Self { state, store: store.clone(), running: None }
    }

    /// Runs one transaction, if one is due.
    fn step(&mut self) -> bool {
        if self.running.is_none() {
            let Some(round) = self.state.next_round() else { return false };
            let store = self.store.clone();
            self.running = Some(Box::pin(async move {
                let exchange = store.exchange(&round.agreed, &round.workspace, 0).await;
                (round, exchange)
            }));
        }
        let polled = self.running.as_mut().unwrap().as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready((round, exchange)) = polled {
            self.running = None;
            self.state.apply(Action::Exchanged(round, Rc::new(exchange)));
        }
        true
    }

    fn act(&mut self, action: impl Into<Action>) {
        self.state.apply(action.into());
        while self.step() {}
    }

    fn view(&self) -> &View {
        &self.state.workspace.view
    }

    fn work(&self) -> (Vec<&str>, View) {
        (names(&self.state), View::default().with_work_of(self.view()))
    }
}

fn with_two_reports() -> (Memory, BrowserTab) {
    let memory = Memory::default();
    let mut tab = BrowserTab::open(&memory);
    tab.act(Action::Add(vec![entry(1, "a"), entry(2, "b")]));
    (memory, tab)
}

/// Both tabs and a new one must then show the same work.
fn settle(memory: &Memory, tabs: &mut [BrowserTab; 2], seed: u64) {
    memory.0.borrow_mut().is_blocked = false;
    for index in [0, 1, 0, 1] {
        tabs[index].act(Action::RequestExchange);
    }
    assert_eq!(tabs[0].work(), tabs[1].work(), "seed {seed}");
    assert_eq!(tabs[0].work(), BrowserTab::open(memory).work(), "seed {seed}");
}

/// Lets some transactions run, some word of changes arrive, and the storage fail now and then.
fn interleave(memory: &Memory, tabs: &mut [BrowserTab; 2], random: &mut fastrand::Rng) {
    for _ in 0..random.usize(0..6) {
        memory.0.borrow_mut().is_blocked = random.u8(0..10) == 0;
        let tab = &mut tabs[random.usize(0..2)];
        if random.u8(0..4) == 0 {
            tab.state.apply(Action::RequestExchange);
        }
        tab.step();
    }
}

#[test]
fn two_tabs_end_up_agreeing_whatever_they_do() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (memory, first) = with_two_reports();
        let mut tabs = [first, BrowserTab::open(&memory)];
        for turn in 3..40 {
            let tab = &mut tabs[random.usize(0..2)];
            let id = random.choice(Vec::from_iter(tab.state.workspace.library.ids())).map_or(1, |id| id.0);
            tab.state.apply(match random.u8(0..14) {
                0 | 1 => Action::Add(vec![entry(turn, &format!("r{turn}"))]),
                2 => Action::Remove(ReportId(id)),
                3 => Action::Clear,
                4 | 5 => Action::Undo,
                6 => Action::Redo,
                7 => Action::RenameReport(ReportId(id), format!("n{turn}")),
                8 => Action::Type(Edit::Require(format!("memory > {turn}"))),
                9 => Edit::Mark(devices(&[id]), random.bool().then_some(Mark::Fails)).into(),
                10 => Edit::RemoveColumns(devices(&[id])).into(),
                11 => Edit::Compare(tab.view().columns.iter().rev().copied().collect()).into(),
                12 => Edit::Baseline(Some(device(id))).into(),
                _ => Edit::AddColumns(devices(&[id])).into(),
            });
            interleave(&memory, &mut tabs, &mut random);
        }
        settle(&memory, &mut tabs, seed);
    }
}

/// One tab marks and the other names, and each opens and removes reports of its own. A plain model says what must stay.
#[test]
fn no_edit_is_lost_unless_the_other_tab_changes_the_same_thing() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (memory, first) = with_two_reports();
        let mut tabs = [first, BrowserTab::open(&memory)];
        let mut model = tabs[0].state.clone();
        let mut opened = [Vec::new(), Vec::new()];
        for turn in 3..40 {
            let side = random.usize(0..2);
            let known = Vec::from_iter(tabs[side].state.workspace.library.ids());
            let chosen = devices(&[random.choice(known).unwrap().0]);
            let action = match (random.u8(0..7), side) {
                (0, _) => {
                    opened[side].push(ReportId(turn));
                    Action::Add(vec![entry(turn, &format!("r{turn}"))])
                }
                (1, _) if !opened[side].is_empty() => Action::Remove(opened[side].remove(0)),
                (2, _) => Edit::Show(Tab::Devices).into(),
                (3, 0) => Action::Type(Edit::Require(format!("memory > {turn}"))),
                (3, _) => Action::RenameReport(chosen[0].report, format!("n{turn}")),
                (_, 0) => {
                    Edit::Mark(chosen, random.choice([None, Some(Mark::Works), Some(Mark::Fails)]).unwrap()).into()
                }
                (_, _) => Edit::Rename(chosen, format!("l{turn}")).into(),
            };
            model.apply(action.clone());
            tabs[side].state.apply(action);
            interleave(&memory, &mut tabs, &mut random);
        }
        settle(&memory, &mut tabs, seed);
        let (kept, mut view) = tabs[0].work();
        view.columns.sort();
        assert_eq!((kept, view), (names(&model), View::default().with_work_of(&model.workspace.view)), "seed {seed}");
    }
}

#[test]
fn clearing_spares_the_reports_that_the_tab_has_not_seen() {
    let (memory, mut first) = with_two_reports();
    BrowserTab::open(&memory).act(Action::Add(vec![entry(3, "c")]));
    first.act(Action::Clear);
    assert_eq!(names(&first.state), ["c"]);
    first.act(Action::Undo);
    assert_eq!(names(&BrowserTab::open(&memory).state), ["a", "b", "c"]);
}

#[test]
fn what_another_tab_cleared_can_be_brought_back() {
    let (memory, mut first) = with_two_reports();
    first.act(Edit::Mark(devices(&[1]), Some(Mark::Fails)));
    first.act(Edit::Require("gpu".into()));
    let before = first.view().clone();
    BrowserTab::open(&memory).act(Action::Clear);
    assert!(memory.0.borrow().header.is_none() && memory.0.borrow().reports.is_empty());
    first.act(Action::RequestExchange);
    assert!(first.state.workspace.library.is_empty());
    first.act(Action::Undo);
    assert_eq!(BrowserTab::open(&memory).work(), (vec!["a", "b"], before));
}

#[test]
fn a_full_storage_is_admitted_and_used_once_there_is_room() {
    let (memory, mut tab) = with_two_reports();
    memory.0.borrow_mut().most_reports = Some(2);
    tab.act(Action::Add(vec![entry(3, "c")]));
    tab.act(Edit::Mark(devices(&[1, 3]), Some(Mark::Fails)));
    assert_eq!((tab.state.has_unstored_work(), tab.state.unstored_reports(), tab.state.problems.len()), (true, 1, 1));
    assert_eq!(BrowserTab::open(&memory).view().mark(device(1)), Some(Mark::Fails));
    tab.act(Action::Remove(ReportId(2)));
    assert_eq!((tab.state.has_unstored_work(), tab.state.problems.len()), (false, 0));
    assert_eq!(BrowserTab::open(&memory).work(), tab.work());
}

#[test]
fn a_visit_stores_only_its_changes_down_to_the_removal_of_its_last_report() {
    let source = with_two_reports().1.state.workspace;
    let memory = Memory::default();
    let reload = || BrowserTab::visit(&memory, Some(source.clone()));
    let mut tab = reload();
    assert!(memory.0.borrow().header.is_none());
    tab.act(Action::Remove(ReportId(1)));
    assert_eq!(names(&reload().state), ["b"]);
    tab.act(Action::Remove(ReportId(2)));
    assert!(reload().state.workspace.library.is_empty() && memory.0.borrow().reports.is_empty());
    tab.act(Action::Undo);
    assert_eq!(reload().work(), tab.work());
}

#[test]
fn a_visit_that_the_first_release_changed_keeps_its_removals() {
    let source = with_two_reports().1.state.workspace;
    let memory = Memory::default();
    memory.0.borrow_mut().header = Some(r#"{"version":1,"reports":1,"view":{"columns":["2/0:0"]}}"#.into());
    memory.0.borrow_mut().reports.insert(ReportId(2), entry(2, "b").to_record());
    assert_eq!(names(&BrowserTab::visit(&memory, Some(source)).state), ["b"]);
}

#[test]
fn what_a_later_release_stored_stays_until_it_is_cleared() {
    let (memory, _) = with_two_reports();
    let later = r#"{"version":2}"#;
    memory.0.borrow_mut().header = Some(later.into());
    memory.0.borrow_mut().reports.insert(ReportId(3), "?".into());
    let mut tab = BrowserTab::open(&memory);
    assert_eq!((names(&tab.state), tab.state.problems.len()), (vec!["a", "b"], 2));
    tab.act(Edit::Mark(devices(&[1]), Some(Mark::Fails)));
    assert!(tab.state.has_unstored_work());
    assert_eq!((memory.0.borrow().header.as_deref(), memory.0.borrow().reports.len()), (Some(later), 3));
    tab.store.discard_unreadable();
    tab.act(Action::Clear);
    assert!(memory.0.borrow().header.is_none() && memory.0.borrow().reports.is_empty());
}
