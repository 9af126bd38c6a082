//! A call that fails, on its way to the journal.

use std::sync::atomic::Ordering::Relaxed;

use crate::cl::Handle;
use crate::functions::Function;
use crate::protocol::events::{Attempt, Details, Event, EventId, Failure};
use crate::protocol::journal::{Recorded, Section, id_of};
use crate::{objects, session};

/// How many failed attempts a process remembers, to see whether they succeed later.
const MAX_FAILED_ATTEMPTS: usize = 256;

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
    pub fn record(self, function: Function, subject: Handle) {
        let mut failure = Failure {
            function: function.name().into(),
            code: self.code,
            details: *self.details,
            allocated: 0,
            refusal: self.refusal,
        };
        add_state(&mut failure, subject);

        if let Some(journal) = session::journal().filter(|_| !function.is_release()) {
            journal.last_failure.store(id(&failure), Relaxed);
        }
        let mut recorded = count(Section::Failures, &failure);
        if recorded == Recorded::NoRoom {
            failure.details = Details::default();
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
    if let Some(attempt) = &failure.details.attempt
        && !objects.failed_attempts.contains(attempt)
        && objects.failed_attempts.len() < MAX_FAILED_ATTEMPTS
    {
        objects.failed_attempts.push(attempt.clone());
    }
}

fn id(failure: &Failure) -> EventId {
    id_of((&failure.function, failure.code, &failure.details, failure.refusal.is_some()))
}

fn count(section: Section, failure: &Failure) -> Recorded {
    session::record(section, id(failure), || Event::Failure(failure.clone()))
}

/// Notes that the program has gone on since its last failure. One that gives up may still release what it holds.
pub fn went_on(function: Function) {
    if let Some(journal) = session::journal()
        && journal.last_failure.load(Relaxed) != 0
        && !function.is_release()
    {
        journal.last_failure.store(0, Relaxed);
    }
}

/// Notes that it succeeded, if it had failed before.
pub fn succeeded(attempt: &Attempt) {
    let mut objects = objects::lock();
    if let Some(place) = objects.failed_attempts.iter().position(|failed| failed == attempt) {
        objects.failed_attempts.swap_remove(place);
        session::note(Event::Recovered(attempt.clone()));
    }
}
