//! The rows that are no OpenCL property: findings, the kernel test, the machine and the source.

use super::Column;
use super::row::{Content, Draft, Row, RowKind, Table};
use crate::diagnose::{self, Finding, Severity};
use crate::evidence::facts;
use crate::report::{Probe, Report, Source};

/// Each column's errors and warnings.
pub(super) fn findings(table: &Table) -> Vec<Vec<Finding>> {
    let grave = |column: &Column| {
        diagnose::findings(column.report).into_iter().filter(|finding| finding.severity != Severity::Note).collect()
    };
    table.columns.iter().map(grave).collect()
}

pub(super) fn finding_rows(table: &Table, findings: &[Vec<Finding>]) -> Vec<Row> {
    // A paste holds less evidence than a dump, so fewer findings there are no difference.
    let comparable = table.columns.windows(2).all(|pair| pair[0].report.source.format == pair[1].report.source.format);
    let row = |label, severity| {
        let draft = |findings: &Vec<Finding>| {
            let mut ids: Vec<String> =
                findings.iter().filter(|f| f.severity == severity).map(|f| f.id.into()).collect();
            ids.dedup();
            if comparable { Draft::list(Some(ids)) } else { Draft::uncompared(Content::list(ids)) }
        };
        let occurs = findings.iter().flatten().any(|finding| finding.severity == severity);
        occurs.then(|| table.row(RowKind::Other, label, findings.iter().map(draft).collect()))
    };
    [row("Errors", Severity::Error), row("Warnings", Severity::Warning)].into_iter().flatten().collect()
}

pub(super) fn probe_rows(table: &Table) -> Vec<Row> {
    let row = |label, draft: fn(Option<&Probe>) -> Draft<'static>| {
        let drafts = table.columns.iter().map(|column| draft(column.device().and_then(|at| at.device.probe.as_ref())));
        table.row(RowKind::Other, label, drafts.collect())
    };
    vec![
        row("Result", |probe| Draft::text(probe.and_then(outcome))),
        row("Preferred work-group multiple of a kernel", |probe| {
            Draft::text(probe.and_then(|probe| probe.work_group_multiple).map(|multiple| multiple.to_string()))
        }),
        row("Program binary", |probe| {
            Draft::text(probe.and_then(|probe| probe.binary_format.as_ref()).map(|format| format.title().into()))
        }),
        // Logs name temporary files.
        row("Build log", |probe| {
            let log = probe.and_then(|probe| probe.build_log.as_ref());
            Draft::uncompared(log.map_or(Content::NotRecorded, |log| Content::list(log.lines().map(Into::into))))
        }),
    ]
}

fn outcome(probe: &Probe) -> Option<String> {
    match &probe.failure {
        Some(failure) => Some(format!("cannot {}: {}", failure.step.action(), failure.error)),
        None => probe.verified.then(|| "builds, runs and computes correctly".into()),
    }
}

pub(super) fn evidence_rows(table: &Table) -> Vec<Row> {
    let labels = facts(&Report::default()).into_iter().map(|fact| fact.label);
    let mut columns: Vec<_> = table.columns.iter().map(|column| evidence(column).into_iter()).collect();
    labels
        .map(|label| table.row(RowKind::Other, label, columns.iter_mut().flat_map(Iterator::next).collect()))
        .collect()
}

fn evidence(column: &Column) -> Vec<Draft<'static>> {
    let own = facts(column.report);
    let mut varies = vec![false; own.len()];
    for twin in column.twins.iter().filter(|twin| !std::ptr::eq(twin.report, column.report)) {
        facts(twin.report)
            .iter()
            .zip(&own)
            .zip(&mut varies)
            .for_each(|((theirs, own), varies)| *varies |= theirs != own);
    }
    let draft = |(lines, varies)| if varies { Draft::uncompared(Content::Varies) } else { Draft::list(lines) };
    own.into_iter().map(|fact| fact.lines).zip(varies).map(draft).collect()
}

pub(super) fn source_rows(table: &Table) -> Vec<Row> {
    let row = |label, text: fn(&Source) -> Option<String>| {
        let draft = |column: &Column| {
            let own = text(&column.report.source);
            let varies = column.twins.iter().any(|twin| text(&twin.report.source) != own);
            Draft::uncompared(if varies { Content::Varies } else { own.map_or(Content::NotRecorded, Content::Text) })
        };
        table.row(RowKind::Other, label, table.columns.iter().map(draft).collect())
    };
    vec![row("Format", |source| Some(describe(source))), row("Collected", |source| source.time.clone())]
}

fn describe(source: &Source) -> String {
    let version = source.tool_version.as_ref().map(|version| format!(" ({version})")).unwrap_or_default();
    format!("{}{version}{}", source.format.title(), if source.incomplete { ", incomplete" } else { "" })
}
