//! Finds the driver behind a fault that happened while several were loaded.

use shared::report::{Call, Failure, Incident};

use super::Run;
use crate::collect::alone::{smallest_clash, try_each, try_one};
use crate::collect::session::Session;
use crate::collect::survey::Survey;
use crate::collect::worker::listing::ListPlatforms;
use crate::collect::worker::loading::OpenLoader;
use crate::collect::{Request, registered};

impl<'a> Run<'a> {
    /// A crash that does not come again shows no clash. `None` if the listing fails once more.
    pub(super) fn list_again(&self) -> Option<(Session<'a>, usize)> {
        let mut session = Session::start(self.launcher, &self.name_for_any_driver()).ok()?;
        session.prepare(OpenLoader(self.launcher.libraries.clone())).ok()?;
        let count = session.prepare(ListPlatforms).ok()?;
        Some((session, count))
    }

    /// The loader died while it listed the platforms, without saying in which driver.
    pub(super) fn blame_listing(&mut self, session: Session) {
        let together = self.builder.keep_output(session.close());
        let Some(request) = self.request_for_lone_drivers() else {
            self.builder.add_loader_incidents(together);
            self.try_unlisted_drivers(None, |_| {});
            return;
        };
        let all_were_tried = self.try_unlisted_drivers(Some(request), Self::identify_loader_without_drivers);
        if self.builder.report.incidents.iter().any(stops_a_loader) {
            return;
        }
        if !all_were_tried {
            self.builder.add_incidents(together, None);
            return;
        }
        for incident in together {
            // Each try at a hang would cost a time-out.
            let suspects = if is_hang(&incident) { Vec::new() } else { self.builder.libraries() };
            let clashing = smallest_clash(self.launcher, &suspects);
            self.builder.report.incidents.push(Incident { only_together: true, clashing, ..incident });
        }
    }

    /// A loader loads its drivers even to say its own name. Windows has no way to hide them from it.
    fn identify_loader_without_drivers(&mut self) {
        if !cfg!(unix) {
            return;
        }
        let Ok(mut session) = Session::start_with(self.launcher, "the OpenCL library", &registered::hide_all) else {
            return;
        };
        let opened = session.prepare(OpenLoader(self.launcher.libraries.clone()));
        if opened.is_ok() {
            self.identify_loader(&mut session);
        }
        session.close();
    }

    /// A crash may be another driver's doing, so the platform is asked again alone. A hang is not waited for twice.
    ///
    /// `own_index` is the platform's index among its driver's own. `was_lost` says that the loader no longer worked
    /// when this platform's turn came.
    pub(super) fn survey_again_alone(
        &mut self,
        first: Survey,
        library: &str,
        own_index: usize,
        was_lost: bool,
    ) -> Survey {
        let only_crashed = !first.incidents.is_empty() && !first.incidents.iter().any(is_hang);
        let may_be_a_clash = only_crashed && self.builder.libraries().len() > 1;
        if !was_lost && !may_be_a_clash {
            return first;
        }
        let request = Request { evidence: false, ..self.request.clone() };
        let Ok(trial) = try_one(self.launcher, library, Some(&request)) else { return first };
        self.builder.keep_output(trial.journal);
        match trial.surveys.into_iter().nth(own_index) {
            Some(second) if was_lost => second,
            Some(second) if second.incidents.is_empty() => {
                let marked = first.incidents.into_iter().map(|incident| Incident { only_together: true, ..incident });
                Survey { incidents: marked.collect(), ..second }
            }
            _ => first,
        }
    }

    /// Exit handlers run unannounced, so each driver repeats its work alone and exits.
    pub(super) fn blame_exit(&mut self, incident: Incident) {
        let suspects = self.builder.libraries_where(|driver| !driver.platforms.is_empty() && !driver.only_alone);
        let mut all_were_tried = true;
        if suspects.len() > 1 {
            let trials = try_each(self.launcher, &suspects, Some(self.request), || {});
            for (library, trial) in suspects.iter().zip(trials) {
                let Ok(trial) = trial else {
                    all_were_tried = false;
                    continue;
                };
                let incidents = self.builder.keep_output(trial.journal);
                self.builder.add_incidents(incidents.into_iter().filter(is_at_exit), Some(library));
            }
        }
        if self.builder.report.incidents.iter().any(is_at_exit) {
            return;
        }
        match &suspects[..] {
            [] => self.builder.add_loader_incidents([incident]),
            [only] => self.builder.add_incidents([incident], Some(only)),
            _ => self.builder.add_incidents([Incident { only_together: all_were_tried, ..incident }], None),
        }
    }
}

pub(super) fn is_hang(incident: &Incident) -> bool {
    incident.failure == Failure::Timeout
}

fn is_at_exit(incident: &Incident) -> bool {
    incident.call == Call::Exit
}

/// Whether it happened in a call that loaders make while they list the platforms.
fn stops_a_loader(incident: &Incident) -> bool {
    incident.device.is_none() && !is_at_exit(incident)
}
