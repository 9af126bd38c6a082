//! Has the compiler measure the `constant` arrays that a source defines, since no driver reports their size.
//!
//! A macro may stand for `constant`, so every array or structure with values gets an assertion, and the compiler
//! knows its address space. That goes right after the definition, where it is subject to the same `#if`.
//! Where a macro makes the name, a first compilation has the compiler spell it out, and a second measures it.

use std::collections::{BTreeMap, BTreeSet};

use super::definitions::{self, Definition};
use crate::protocol::settings::LARGE_CONSTANT;

/// Goes before a source with assertions. Only the size of what the functions return is used.
pub const PRELUDE: &str = "\
char __attribute__((overloadable)) clreport_space(__constant const volatile void *);
short __attribute__((overloadable)) clreport_space(__global const volatile void *);
short __attribute__((overloadable)) clreport_space(__private const volatile void *);
#define clreport_quoted(text) #text
#define clreport_expanded(text) clreport_quoted(text)
";
/// Starts a message with a definition's number and the expansion of its head.
const SPELT: &str = "clreport_spelt ";

/// The names that macros made, by the number of the definition. One inside a macro can have many.
#[derive(Default)]
pub struct Names(BTreeMap<usize, BTreeSet<String>>);

impl Names {
    pub fn in_log(log: &str) -> Self {
        let mut names = Self::default();
        for (number, name) in errors(log).filter_map(spelt_name) {
            names.0.entry(number).or_default().insert(name);
        }
        names
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn spelt_name(error: &str) -> Option<(usize, String)> {
    let (_, message) = error.split_once(SPELT)?;
    let (number, declaration) = message.split_once(' ')?;
    let name = definitions::name_in(declaration.as_bytes())?;
    Some((number.parse().ok()?, String::from_utf8_lossy(name).into()))
}

fn errors(log: &str) -> impl Iterator<Item = &str> {
    log.lines().filter(|line| line.contains("error:"))
}

pub fn shows_excess(log: &str) -> bool {
    errors(log).any(|line| line.contains(LARGE_CONSTANT))
}

pub fn assertion(name: &str, limit: u64) -> String {
    format!("; _Static_assert(sizeof({name}) <= {limit}u || sizeof(clreport_space(&{name})) > 1, \"{LARGE_CONSTANT}\")")
}

/// Puts assertions into the files of one compilation, and numbers the definitions across them.
pub struct Assertions<'a> {
    pub limit: u64,
    pub names: &'a Names,
    pub count: usize,
}

impl Assertions<'_> {
    pub fn put_into(&mut self, source: &[u8]) -> Vec<u8> {
        let mut checked = Vec::new();
        let mut copied = 0;
        for definition in definitions::all(source) {
            checked.extend(source.get(copied..definition.end).unwrap_or_default());
            checked.extend(self.about(&definition).bytes());
            copied = definition.end;
            self.count = self.count.saturating_add(1);
        }
        checked.extend(source.get(copied..).unwrap_or_default());
        checked
    }

    fn about(&self, definition: &Definition) -> String {
        let (head, number) = (String::from_utf8_lossy(definition.head), self.count);
        match self.names.0.get(&number) {
            Some(names) => names.iter().map(|name| assertion(name, self.limit)).collect(),
            None if definition.is_made_by_macro => {
                format!("; _Static_assert(0, \"{SPELT}{number} \" clreport_expanded({head}))")
            }
            None => assertion(&head, self.limit),
        }
    }
}
