//! A call that fails, on its way to the journal.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use crate::cl::Handle;
use crate::functions::Function;
use crate::protocol::events::{Details, Event, EventId, Failure, Retry};
use crate::protocol::journal::{Recorded, Section, id_of};
use crate::{objects, process, recovery, session};

thread_local! {
    /// What a driver has told a callback on this thread since its last call ended.
    static MESSAGE: Cell<Option<EventId>> = const { Cell::new(None) };
}

/// If the call that this thread is in fails, the message belongs to that failure.
pub fn expect_after(message: EventId) {
    MESSAGE.set(Some(message));
}

pub type Outcome<T> = Result<T, Failed>;

#[derive(Debug)]
pub struct Failed {
    pub code: i32,
    /// What the function returned. `clLinkProgram` gives a program even when it fails.
    pub object: Handle,
    pub details: Box<Details>,
    /// Why the posed device does not allow it.
    pub refusal: Option<String>,
}

impl Failed {
    #[cold]
    pub fn new(code: i32) -> Self {
        Self { code, object: Handle::NULL, details: Box::default(), refusal: None }
    }

    pub fn refused(code: i32, reason: String) -> Self {
        Self { refusal: Some(reason), ..Self::new(code) }
    }

    pub fn with(self, details: Details) -> Self {
        Self { details: Box::new(details), ..self }
    }

    /// `subject` is the call's first argument. A queue or a context there tells the device.
    #[cold]
    pub fn record(self, function: Function, subject: Handle) {
        let owner = process::this_thread();
        let mut failure = Failure {
            function: function.name().into(),
            code: self.code,
            details: *self.details,
            process: owner.process,
            process_name: owner.name,
            allocated: 0,
            message: MESSAGE.take(),
            refusal: self.refusal,
        };
        add_state(&mut failure, subject);

        if let Some(journal) = session::journal()
            && !function.is_release()
        {
            journal.last_failure.store(id(&failure), Relaxed);
        }
        let is_query = failure.details.query.is_some();
        let section = if is_query { Section::Queries } else { recovery::section_of(failure.details.attempt.as_ref()) };
        let mut recorded = count(section, &failure);
        if recorded == Recorded::NoRoom {
            // Sizes vary without end. Kernels and devices do not.
            let Details { device, kernel, after_queuing, .. } = failure.details;
            failure.details = Details { device, kernel, after_queuing, ..Details::default() };
            recorded = count(Section::Facts, &failure);
        }
        if let (Recorded::New, Some(reason)) = (recorded, &failure.refusal) {
            let error = session::settings().and_then(|all| all.errors.iter().find(|name| name.code == failure.code));
            let error = error.map_or("an error", |name| &name.symbol);
            session::say(&format!("{} fails with {error}: {reason}", failure.function));
        }
    }
}

fn add_state(failure: &mut Failure, subject: Handle) {
    let mut objects = objects::lock();
    failure.allocated = objects.allocated;
    failure.details.device = failure.details.device.or_else(|| objects.device_behind(subject));
    if let Some(attempt) = failure.details.attempt.clone() {
        let owed = recovery::Owed::after(failure.code, &failure.details.global_size, &failure.details.local_size);
        objects.failed_attempts.add(Retry { attempt, device: failure.details.device }, owed);
    }
}

fn id(failure: &Failure) -> EventId {
    id_of((&failure.function, failure.code, &failure.details, failure.refusal.is_some(), failure.message))
}

fn count(section: Section, failure: &Failure) -> Recorded {
    session::record(section, id(failure), || Event::Failure(failure.clone()))
}

/// Notes that the program has gone on since its last failure. One that gives up may still release what it holds.
pub fn went_on(function: Function) {
    MESSAGE.set(None);
    if let Some(journal) = session::journal()
        && journal.last_failure.load(Relaxed) != 0
        && !function.is_release()
    {
        journal.last_failure.store(0, Relaxed);
    }
}
