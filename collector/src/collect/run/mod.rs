//! One run: every driver together through the loader, as programs meet them, and then alone wherever that failed.

mod blame;

use std::mem;

use shared::display::file_name;
use shared::report::{Failure, Report};

use super::alone::try_each;
use super::builder::CollectedReport;
use super::launcher::Launcher;
use super::session::Session;
use super::survey::survey;
use super::worker::listing::ListPlatforms;
use super::worker::loading::{FindDriver, IdentifyLoader};
use super::{NullPlatform, Request, null};
use blame::is_hang;

/// `session` has opened the loader, or failed to.
pub fn run<'a>(launcher: &'a Launcher, request: &'a Request, session: Session<'a>, builder: CollectedReport) -> Report {
    let mut run = Run { launcher, request, builder };
    if run.builder.loader.error.is_some() {
        run.without_loader(session);
    } else {
        run.with_loader(session);
    }
    run.builder.finish(request.evidence)
}

struct Run<'a> {
    launcher: &'a Launcher,
    request: &'a Request,
    builder: CollectedReport,
}

impl<'a> Run<'a> {
    /// No program has any platform here, so the drivers are only checked, not surveyed.
    fn without_loader(&mut self, session: Session) {
        let incidents = self.builder.keep_output(session.close());
        self.builder.add_incidents(incidents, self.launcher.libraries.first().map(String::as_str));
        if self.request.evidence {
            self.try_unlisted_drivers(None, |_| {});
        }
    }

    fn with_loader(&mut self, mut session: Session<'a>) {
        session.callee = self.name_for_any_driver();
        let mut listed = session.prepare(ListPlatforms).map_err(|fault| fault.failure);
        if matches!(listed, Err(Failure::Crash(_)))
            && let Some((second, count)) = self.list_again()
        {
            let first = self.builder.keep_output(mem::replace(&mut session, second).close());
            self.builder.add_incidents(first, None);
            listed = Ok(count);
        }
        self.builder.report.platform_error = listed.clone().err();
        if listed.as_ref().is_err_and(Failure::is_fatal) {
            self.blame_listing(session);
            return;
        }
        let own_indices = self.match_platforms_to_drivers(&mut session, listed.unwrap_or(0));
        if !self.request.evidence {
            self.survey_through_loader(&mut session, &own_indices);
            session.dismiss();
            self.builder.keep_output(session.close());
            return;
        }
        let mut at_exit = Vec::new();
        self.try_unlisted_drivers(self.request_for_lone_drivers(), |run| {
            run.survey_through_loader(&mut session, &own_indices);
            session.callee = run.name_for_any_driver();
            session.check_exit();
            at_exit = run.builder.keep_output(session.close());
        });
        for incident in at_exit {
            self.blame_exit(incident);
        }
    }

    /// For the progress line, during the calls in which the loader goes through all its drivers.
    fn name_for_any_driver(&self) -> String {
        let libraries = self.builder.libraries();
        let names: Vec<_> = libraries.iter().map(|library| file_name(library)).collect();
        match names[..] {
            [] => "the OpenCL library".into(),
            [only] => only.into(),
            _ => format!("one of {}", names.join(", ")),
        }
    }

    /// `None` where the library takes no drivers, as Apple's does: their platforms are then not missing from it.
    fn request_for_lone_drivers(&self) -> Option<&'a Request> {
        let has_driver = self.builder.drivers.iter().any(|driver| !driver.platforms.is_empty());
        (self.builder.is_icd_loader || has_driver).then_some(self.request)
    }

    /// Learns which driver each platform comes from. Returns each one's index among its driver's own.
    fn match_platforms_to_drivers(&mut self, session: &mut Session, platforms: usize) -> Vec<Option<usize>> {
        let mut own_indices = vec![None; platforms];
        for index in 0..self.builder.drivers.len() {
            let driver = &mut self.builder.drivers[index];
            if driver.problem.is_some() {
                continue;
            }
            let library = driver.library.clone();
            session.callee = file_name(&library).into();
            if let Ok(Some(loaded)) = session.ask(FindDriver(library.clone())) {
                driver.resolved = loaded.path;
                for (platform, own_index) in loaded.own_indices.into_iter().enumerate().take(platforms) {
                    if let Some(own_index) = own_index {
                        driver.platforms.push(platform);
                        own_indices[platform].get_or_insert(own_index);
                    }
                }
            }
            self.builder.add_incidents(mem::take(&mut session.journal.incidents), Some(&library));
        }
        own_indices
    }

    /// Tries each driver that has no platform yet alone, while the other work goes on. Says whether all could be tried.
    fn try_unlisted_drivers(&mut self, request: Option<&Request>, meanwhile: impl FnOnce(&mut Self)) -> bool {
        self.builder.resolve_drivers();
        let unlisted = self.builder.libraries_where(|driver| driver.platforms.is_empty());
        let trials = try_each(self.launcher, &unlisted, request, || meanwhile(self));
        let all_were_tried = trials.iter().all(Result::is_ok);
        for (library, trial) in unlisted.iter().zip(trials) {
            match trial {
                Ok(trial) => self.builder.add_trial(library, trial),
                Err(error) => {
                    let warning =
                        format!("{} was not tried alone, as no worker could start: {error}", file_name(library));
                    self.builder.report.source.warnings.push(warning);
                }
            }
        }
        all_were_tried
    }

    /// The platforms are asked in turn: drivers share libraries such as LLVM, which two threads must not enter.
    fn survey_through_loader(&mut self, session: &mut Session, own_indices: &[Option<usize>]) {
        self.identify_loader(session);
        for (index, &own_index) in own_indices.iter().enumerate() {
            let library = self.builder.library_of(index);
            session.callee = match &library {
                Some(library) => file_name(library).into(),
                None => format!("platform {index}"),
            };
            let was_lost = session.is_lost();
            let mut surveyed = survey(session, self.request, index);
            if let (Some(library), Some(own_index)) = (&library, own_index) {
                surveyed = self.survey_again_alone(surveyed, library, own_index, was_lost);
            }
            let answerable = library.or_else(|| self.builder.loader.path.clone());
            self.builder.add_survey(surveyed, answerable.as_deref());
        }
        self.try_null_platform(session);
    }

    fn identify_loader(&mut self, session: &mut Session) {
        if !self.request.loader_identity {
            return;
        }
        let identity = session.ask(IdentifyLoader).unwrap_or_default();
        let loader = &mut self.builder.loader;
        loader.name = identity.name;
        loader.vendor = identity.vendor;
        loader.version = identity.version;
        loader.declared_opencl = identity.declared_opencl;
        self.builder.add_loader_incidents(mem::take(&mut session.journal.incidents));
    }

    fn try_null_platform(&mut self, session: &mut Session) {
        let report = &mut self.builder.report;
        let wanted = match self.request.null_platform {
            NullPlatform::All if report.incidents.iter().any(is_hang) => NullPlatform::Queries,
            wanted => wanted,
        };
        session.callee = "the default platform".into();
        session.renew_allowance();
        report.null_platform = null::attempts(session, wanted, &report.platforms);
        for incident in mem::take(&mut session.journal.incidents) {
            let library = self.builder.library_of(incident.platform.unwrap_or(0)).or(self.builder.loader.path.clone());
            // The attempt holds the failure. The fault behind it is most likely one that is already recorded.
            if !self.builder.report.incidents.iter().any(|known| known.driver == library) {
                self.builder.add_incidents([incident], library.as_deref());
            }
        }
    }
}
