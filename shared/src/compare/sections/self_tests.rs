//! The rows of the self-tests: one for each test that any device ran.

use super::sparse::{Fact, SparseRows};
use crate::compare::basis::Basis;
use crate::compare::table::{TableCell, TableRow};
use crate::compare::{Cell, Column, Content, RowKind};
use crate::display::test_detail;
use crate::report::{Failure, SelfTest, TestOutcome, Value};

/// Ten times as many as there are. Beyond this many, only the rows that differ are shown.
const MOST_AGREED: usize = 512;

pub(super) fn rows(columns: &[Column]) -> Vec<TableRow> {
    let mut facts = Vec::new();
    for (column, at) in columns.iter().enumerate().filter_map(|(index, column)| Some((index, column.device()?))) {
        facts.extend(at.device.tests.iter().map(|test| Fact { name: &test.name, column, value: test }));
    }
    let compared = |test: &&SelfTest| (test.outcome.clone(), test.error.clone());
    SparseRows { facts, columns: columns.len(), most_agreed: MOST_AGREED, compared }.rows(|name, tests| {
        let results = tests.into_iter().map(|test| test.map(|test| (&test.outcome, &test.error, test_detail(test))));
        TableRow::new(RowKind::SelfTest, name, results, entry)
    })
}

/// Only the outcome and any error are compared: a race gives another wrong value each time.
fn entry(result: Option<(&TestOutcome, &Option<Failure>, Option<String>)>) -> TableCell {
    let Some((outcome, error, detail)) = result else { return TableCell::uncompared(Content::NotRecorded) };
    let content = match (outcome, detail) {
        (TestOutcome::Failed, Some(detail)) => Content::Failed(Failure::Other(detail)),
        (_, Some(detail)) => Content::Text(format!("{}: {detail}", outcome.word())),
        (_, None) => Content::Text(outcome.word().into()),
    };
    let compared = error.as_ref().map_or(outcome.word().into(), Failure::to_string);
    let cell = Cell { value: Some(Value::Text(outcome.word().into())), ..content.into() };
    TableCell::new(cell, Basis::exactly(Value::Text(compared)))
}
