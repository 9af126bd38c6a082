//! Whether a watched program got OpenCL to do its work.

use super::{Judgement, Part, State};
use crate::diagnose::watched::{Overview, how_it_ended};
use crate::diagnose::{Finding, PROGRAM_RULES, Severity};
use crate::display::grouped;
use crate::report::Report;

const OVERFLOW: &str = "its record overflowed, so some of what it did is missing";

pub(super) fn judge(report: &Report, findings: &[Finding]) -> Judgement {
    let Some(program) = &report.program else { return Part::Program.is(State::NotExamined, "") };
    let run = Overview::of(program);
    if program.quoted {
        let failure = if run.builds.is_empty() { "a call failed" } else { "its kernels do not compile" };
        return Part::Program.is(State::Fails, format!("by what the post says, {failure}"));
    }
    let ending = how_it_ended(program, str::to_owned);
    let has_error = has_finding(findings, Severity::Error);
    let went_without = run.was_watched() && program.chosen.is_empty() && has_finding(findings, Severity::Warning);
    let (failure, gap) = (run.first_failure(), gap(&run));
    let has_overflowed = program.overflowed || run.calls.len() < program.failures.len();

    let state = if run.ending.is_failure() || run.crash_signal().is_some() || (has_error && run.was_watched()) {
        State::Fails
    } else if failure.is_some() || went_without {
        State::FailsInPart
    } else if !run.was_seen_to_work() || program.has_other_layers {
        State::NotExamined
    } else {
        return Part::Program.succeeded(report, &success(&run));
    };
    let mut evidence = vec![ending];
    evidence.extend(failure.or(gap.map(Into::into)));
    if has_overflowed {
        evidence.push(OVERFLOW.into());
    }
    Part::Program.is(state, evidence.join("; "))
}

fn success(run: &Overview) -> String {
    let program = run.program;
    let mut not_examined = Vec::new();
    if program.unchecked_launches > 0 {
        let [unchecked, all] = [program.unchecked_launches, program.finished_launches].map(grouped);
        not_examined.push(format!("the status of {unchecked} of its {all} launches, which --sync reads"));
    }
    if let Some(call) = run.calls.iter().find(|call| call.failed.later_succeeded) {
        not_examined.push(format!("whether its next try made up for {}", call.title()));
    }
    let ran = format!("{} ran kernels and {}", program.name, run.ending);
    if not_examined.is_empty() { ran } else { format!("{ran}; not examined: {}", not_examined.join(", and ")) }
}

/// One about the program.
pub(super) fn has_finding(findings: &[Finding], severity: Severity) -> bool {
    let is_ours = |finding: &Finding| PROGRAM_RULES.iter().any(|rule| rule.id == finding.id);
    findings.iter().any(|finding| finding.severity == severity && is_ours(finding))
}

/// Why its record cannot show that all went well.
fn gap(run: &Overview) -> Option<&'static str> {
    let program = run.program;
    let gaps = [
        (!run.was_watched(), "its calls were not seen"),
        (!program.unwatched_loaders.is_empty(), "its calls through another loader were not seen"),
        (!program.unwatched_processes.is_empty(), "the calls of another of its processes were not seen"),
        (!program.extension_functions.is_empty(), "its calls of extension functions were not seen"),
        (program.has_other_layers, "errors that come from the layers in OPENCL_LAYERS were not seen"),
        (!program.open_calls.is_empty(), "a call had not returned"),
        (program.chosen.is_empty(), "it used no device"),
        (!program.driver_errors.is_empty(), "a driver did not load in it"),
        (program.finished_launches == 0, "no launch was seen to finish"),
    ];
    gaps.into_iter().find(|(holds, _)| *holds).map(|(_, words)| words)
}
