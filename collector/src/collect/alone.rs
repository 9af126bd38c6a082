//! Tries drivers without the loader and without each other, to find which one is at fault.

use std::{io, panic, thread};

use serde::de::IgnoredAny;
use shared::report::{DriverProblem, Failure};

use super::launcher::Launcher;
use super::protocol::Task;
use super::session::{Fault, Journal, Session};
use super::survey::{Survey, survey};
use super::{Request, short_name};
use crate::host;

/// What one driver did in a process of its own.
#[derive(Default)]
pub struct Trial {
    pub resolved: Option<String>,
    pub problem: Option<DriverProblem>,
    pub error: Option<String>,
    pub lists_platforms: bool,
    pub surveys: Vec<Survey>,
    /// Its incidents are those of loading, listing and exit.
    pub journal: Journal,
}

/// Tries each library at the same time. Without a request, it is only loaded and asked for its platforms.
pub fn try_each(launcher: &Launcher, libraries: &[String], request: Option<&Request>) -> io::Result<Vec<Trial>> {
    thread::scope(|scope| {
        let trials: Vec<_> = libraries.iter().map(|it| scope.spawn(move || try_one(launcher, it, request))).collect();
        trials.into_iter().map(|trial| trial.join().unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}

pub fn try_one(launcher: &Launcher, library: &str, request: Option<&Request>) -> io::Result<Trial> {
    let mut session = Session::start(launcher, short_name(library))?;
    let mut trial = Trial::default();
    let opened = session.prepare::<Option<String>>(Task::OpenDriver(library.into()));
    let searched = || Some(host::find_library(library)?.to_string_lossy().into());
    trial.resolved = opened.clone().ok().flatten().or_else(searched);
    let listed = opened.as_ref().map_err(Fault::clone).and_then(|_| session.prepare(Task::ListDriverPlatforms));
    match listed.map_err(|fault| fault.failure) {
        Ok(0) => trial.problem = Some(DriverProblem::NoPlatform),
        Ok(count) => {
            trial.lists_platforms = true;
            if let Some(request) = request {
                // Positions count the loader's platforms, which mean nothing here.
                let request = Request { devices: None, ..request.clone() };
                trial.surveys = (0..count).map(|index| survey(&mut session, &request, index)).collect();
            }
        }
        Err(failure) if failure.is_fatal() => {}
        Err(Failure::MissingFunction) => {
            (trial.problem, trial.error) = (Some(DriverProblem::NotADriver), Some("no clIcdGetPlatformIDsKHR".into()));
        }
        Err(failure) => {
            trial.error = Some(failure.to_string());
            trial.problem = Some(match (&opened, &trial.resolved) {
                (Ok(_), _) => DriverProblem::NoPlatform,
                (Err(_), Some(_)) => DriverProblem::LoadFailed,
                (Err(_), None) => DriverProblem::NotFound,
            });
        }
    }
    if request.is_none_or(|request| request.evidence) {
        session.check_exit();
    }
    Ok(Trial { journal: session.close(), ..trial })
}

/// The fewest of these libraries that crash when they list their devices in one process. Empty if they all
/// get along without the loader.
pub fn smallest_clash(launcher: &Launcher, libraries: &[String]) -> io::Result<Vec<String>> {
    if libraries.len() < 2 || !crash_together(launcher, libraries)? {
        return Ok(Vec::new());
    }
    let mut needed = libraries.to_vec();
    for library in libraries {
        let others: Vec<_> = needed.iter().filter(|other| *other != library).cloned().collect();
        if others.len() >= 2 && crash_together(launcher, &others)? {
            needed = others;
        }
    }
    Ok(needed)
}

fn crash_together(launcher: &Launcher, libraries: &[String]) -> io::Result<bool> {
    let mut session = Session::start(launcher, "the drivers that clash")?;
    let crashed = list_together(&mut session, libraries).is_err_and(|fault| fault.failure.is_fatal());
    session.close();
    Ok(crashed)
}

/// As ocl-icd does it: every library is loaded before any is asked.
fn list_together(session: &mut Session, libraries: &[String]) -> Result<(), Fault> {
    let open = |session: &mut Session, library: &String| session.ask::<IgnoredAny>(Task::OpenDriver(library.clone()));
    libraries.iter().try_for_each(|library| open(session, library).map(drop))?;
    let mut platforms = 0;
    for library in libraries {
        open(session, library)?;
        platforms += count(session, Task::ListDriverPlatforms)?;
    }
    (0..platforms).try_for_each(|index| count(session, Task::ListDevices(index)).map(drop))
}

/// An error code only means that there are none.
fn count(session: &mut Session, task: Task) -> Result<usize, Fault> {
    session.ask(task).or_else(|fault| if fault.failure.is_fatal() { Err(fault) } else { Ok(0) })
}
