//! Finds the driver behind a fault that happened while several were loaded.

use std::io;

use serde::de::IgnoredAny;
use shared::report::{Failure, Incident};

use super::Run;
use crate::collect::alone::{smallest_clash, try_each, try_one};
use crate::collect::protocol::Task;
use crate::collect::session::Session;
use crate::collect::survey::Survey;
use crate::collect::{Request, registered};

impl Run<'_> {
    /// The library died while it listed the platforms, without saying in which driver.
    pub(super) fn rescue(&mut self, session: Session) -> io::Result<()> {
        let together = self.draft.add_output(session.close());
        let Some(request) = self.request_for_lone_drivers() else {
            self.draft.add_incidents(together, self.draft.loader.path.clone().as_deref());
            return self.try_idle_drivers(None, |_| Ok(()));
        };
        self.try_idle_drivers(Some(request), Self::identify_loader_without_drivers)?;
        if self.draft.report.incidents.iter().any(stops_a_loader) {
            return Ok(());
        }
        for incident in together {
            let suspects = if is_hang(&incident) { Vec::new() } else { self.draft.libraries(|_| true) };
            let clashing = smallest_clash(self.launcher, &suspects)?;
            self.draft.report.incidents.push(Incident { only_together: true, clashing, ..incident });
        }
        Ok(())
    }

    /// A loader loads its drivers even to say its own name. Windows has no way to hide them from it.
    fn identify_loader_without_drivers(&mut self) -> io::Result<()> {
        if cfg!(unix) {
            let mut session = Session::start_with(self.launcher, "the OpenCL library", registered::hide_all)?;
            if session.prepare::<IgnoredAny>(Task::OpenLoader(self.launcher.libraries.clone())).is_ok() {
                self.identify_loader(&mut session);
            }
            session.close();
        }
        Ok(())
    }

    /// A crash may be another driver's doing, so the platform is asked again alone. A hang is not waited for twice.
    pub(super) fn second_opinion(
        &mut self,
        first: Survey,
        library: &str,
        place: usize,
        was_lost: bool,
    ) -> io::Result<Survey> {
        let only_crashed = !first.incidents.is_empty() && !first.incidents.iter().any(is_hang);
        if !(was_lost || only_crashed && self.draft.libraries(|_| true).len() > 1) {
            return Ok(first);
        }
        let trial = try_one(self.launcher, library, Some(&Request { evidence: false, ..self.request.clone() }))?;
        self.draft.add_output(trial.journal);
        Ok(match trial.surveys.into_iter().nth(place) {
            Some(second) if was_lost => second,
            Some(second) if second.incidents.is_empty() => {
                let marked = first.incidents.into_iter().map(|incident| Incident { only_together: true, ..incident });
                Survey { incidents: marked.collect(), ..second }
            }
            _ => first,
        })
    }

    /// Exit handlers run unannounced, so each driver repeats its work alone and exits.
    pub(super) fn blame_exit(&mut self, incident: Incident) -> io::Result<()> {
        let suspects = self.draft.libraries(|driver| !driver.platforms.is_empty() && !driver.only_alone);
        if suspects.len() > 1 {
            for (library, trial) in suspects.iter().zip(try_each(self.launcher, &suspects, Some(self.request))?) {
                let incidents = self.draft.add_output(trial.journal);
                self.draft.add_incidents(incidents.into_iter().filter(is_at_exit), Some(library));
            }
        }
        if !self.draft.report.incidents.iter().any(is_at_exit) {
            let only_together = suspects.len() > 1;
            let culprit = suspects.into_iter().next().or(self.draft.loader.path.clone()).filter(|_| !only_together);
            self.draft.add_incidents([Incident { only_together, ..incident }], culprit.as_deref());
        }
        Ok(())
    }
}

pub(super) fn is_hang(incident: &Incident) -> bool {
    incident.failure == Failure::Timeout
}

fn is_at_exit(incident: &Incident) -> bool {
    incident.call == shared::report::Call::Exit
}

/// Whether it happened in a call that loaders make while they list the platforms.
fn stops_a_loader(incident: &Incident) -> bool {
    incident.device.is_none() && !is_at_exit(incident)
}
