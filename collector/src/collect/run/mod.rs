//! One run: every driver together through the loader, as programs meet them, and then alone wherever that failed.

mod blame;

use std::{io, mem, panic, thread};

use shared::report::{Failure, Loader, Report};

use super::alone::try_each;
use super::draft::Draft;
use super::launcher::Launcher;
use super::protocol::{LoadedDriver, LoaderIdentity, Task};
use super::session::Session;
use super::survey::survey;
use super::{NullPlatform, Request, null, short_name};
use blame::is_hang;

/// `session` has opened the loader, or failed to.
pub fn run(launcher: &Launcher, request: &Request, session: Session, draft: Draft) -> io::Result<Report> {
    let mut run = Run { launcher, request, draft };
    if run.draft.loader.error.is_some() {
        run.without_loader(session)?;
    } else {
        run.with_loader(session)?;
    }
    Ok(run.draft.finish(request.evidence))
}

struct Run<'a> {
    launcher: &'a Launcher,
    request: &'a Request,
    draft: Draft,
}

impl<'a> Run<'a> {
    /// No program has any platform here, so the drivers are only checked, not surveyed.
    fn without_loader(&mut self, session: Session) -> io::Result<()> {
        let incidents = self.draft.add_output(session.close());
        self.draft.add_incidents(incidents, self.launcher.libraries.first().map(String::as_str));
        if self.request.evidence { self.try_idle_drivers(None, |_| Ok(())) } else { Ok(()) }
    }

    fn with_loader(&mut self, mut session: Session) -> io::Result<()> {
        self.call_on_everyone(&mut session);
        let listed = session.prepare(Task::ListPlatforms).map_err(|fault| fault.failure);
        self.draft.report.platform_error = listed.clone().err();
        if listed.as_ref().is_err_and(Failure::is_fatal) {
            return self.rescue(session);
        }
        let places = self.attribute(&mut session, listed.unwrap_or(0));
        if !self.request.evidence {
            self.together(&mut session, &places)?;
            session.dismiss();
            self.draft.add_output(session.close());
            return Ok(());
        }
        self.try_idle_drivers(self.request_for_lone_drivers(), |run| {
            run.together(&mut session, &places)?;
            run.call_on_everyone(&mut session);
            session.check_exit();
            Ok(())
        })?;
        let at_exit = self.draft.add_output(session.close());
        at_exit.into_iter().try_for_each(|incident| self.blame_exit(incident))
    }

    /// For the calls in which the loader goes through all its drivers.
    fn call_on_everyone(&self, session: &mut Session) {
        let libraries = self.draft.libraries(|_| true);
        let names: Vec<_> = libraries.iter().map(|library| short_name(library)).collect();
        session.callee = match names[..] {
            [] => "the OpenCL library".into(),
            [only] => only.into(),
            _ => format!("one of {}", names.join(", ")),
        };
    }

    /// A library such as Apple's takes no drivers, so theirs are not the platforms that it lacks.
    fn request_for_lone_drivers(&self) -> Option<&'a Request> {
        let has_driver = self.draft.drivers.iter().any(|driver| !driver.platforms.is_empty());
        (self.draft.is_icd_loader || has_driver).then_some(self.request)
    }

    /// Learns which driver each platform comes from. Returns each one's index among its driver's own.
    fn attribute(&mut self, session: &mut Session, platforms: usize) -> Vec<Option<usize>> {
        let mut places = vec![None; platforms];
        for index in 0..self.draft.drivers.len() {
            let driver = &mut self.draft.drivers[index];
            if driver.problem.is_some() {
                continue;
            }
            let library = driver.library.clone();
            session.callee = short_name(&library).into();
            if let Ok(Some(LoadedDriver { path, places: own })) = session.ask(Task::FindDriver(library.clone())) {
                driver.resolved = path;
                driver.platforms = (0..own.len()).filter(|&platform| own[platform].is_some()).collect();
                places.iter_mut().zip(own).for_each(|(place, own)| *place = place.or(own));
            }
            self.draft.add_incidents(mem::take(&mut session.journal.incidents), Some(&library));
        }
        places
    }

    /// Tries each driver that has no platform yet alone, while the other work goes on.
    fn try_idle_drivers(
        &mut self,
        request: Option<&Request>,
        meanwhile: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.draft.resolve_drivers();
        let (launcher, idle) = (self.launcher, self.draft.libraries(|driver| driver.platforms.is_empty()));
        let trials = thread::scope(|scope| {
            let trials = scope.spawn(|| try_each(launcher, &idle, request));
            meanwhile(self).and(trials.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
        })?;
        idle.iter().zip(trials).for_each(|(library, trial)| self.draft.add_trial(library, trial));
        Ok(())
    }

    /// The platforms are asked in turn: drivers share libraries such as LLVM, which two threads must not enter.
    fn together(&mut self, session: &mut Session, places: &[Option<usize>]) -> io::Result<()> {
        self.identify_loader(session);
        for (index, &place) in places.iter().enumerate() {
            let owner = self.draft.owner(index);
            session.callee = owner.as_deref().map_or_else(|| format!("platform {index}"), |it| short_name(it).into());
            let was_lost = session.is_lost();
            let mut surveyed = survey(session, self.request, index);
            if let (Some(library), Some(place)) = (&owner, place) {
                surveyed = self.second_opinion(surveyed, library, place, was_lost)?;
            }
            self.draft.add_survey(surveyed, owner.as_deref().or(self.draft.loader.path.clone().as_deref()));
        }
        self.try_null_platform(session);
        Ok(())
    }

    fn identify_loader(&mut self, session: &mut Session) {
        if self.request.loader_identity {
            let LoaderIdentity { name, vendor, version, declared_opencl } =
                session.ask(Task::IdentifyLoader).unwrap_or_default();
            self.draft.loader = Loader { name, vendor, version, declared_opencl, ..mem::take(&mut self.draft.loader) };
            let path = self.draft.loader.path.clone();
            self.draft.add_incidents(mem::take(&mut session.journal.incidents), path.as_deref());
        }
    }

    fn try_null_platform(&mut self, session: &mut Session) {
        let report = &mut self.draft.report;
        let wanted = match self.request.null_platform {
            NullPlatform::All if report.incidents.iter().any(is_hang) => NullPlatform::Queries,
            wanted => wanted,
        };
        session.callee = "the default platform".into();
        session.renew_patience();
        report.null_platform = null::attempts(session, wanted, &report.platforms);
        for incident in mem::take(&mut session.journal.incidents) {
            let owner = self.draft.owner(incident.platform.unwrap_or(0)).or(self.draft.loader.path.clone());
            // The attempt holds the failure. The fault behind it is most likely one that is already recorded.
            if !self.draft.report.incidents.iter().any(|known| known.driver == owner) {
                self.draft.add_incidents([incident], owner.as_deref());
            }
        }
    }
}
