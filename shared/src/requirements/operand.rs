//! Reads the value on the right of a comparison, as the type and unit on its left require.

use super::expression::{Comparator, Term, Test};
use super::number::number;
use super::tokens::Operator;
use super::{SyntaxError, spelling};
use crate::catalogue::{Key, Names, Type};

pub(super) struct Operand {
    pub text: String,
    pub is_quoted: bool,
}

/// A comparison as it was written, such as `memory >= 4GiB`.
pub(super) struct Comparison<'a> {
    pub name: &'a str,
    pub operator: Operator,
    pub operand: &'a Operand,
}

impl Comparison<'_> {
    /// `term` is what the name stands for.
    pub fn test(&self, term: &Term) -> Result<Test, SyntaxError> {
        if self.operator == Operator::Compare(Comparator::Unequal) {
            let equality = Comparison { operator: Operator::Compare(Comparator::Equal), ..*self };
            return Ok(match equality.test(term)? {
                // A comparison with an array holds for each element, which the opposite of `==` would not.
                Test::Number(_, number) => Test::Number(Comparator::Unequal, number),
                test => Test::Opposite(Box::new(test)),
            });
        }
        match term {
            Term::Extension(_) | Term::OpenClC => self.version_test().ok_or_else(|| self.misfit(">= 2.0")),
            Term::Builds if self.operator == Operator::Has => Ok(Test::HasText(self.operand.text.clone())),
            Term::Builds => Err(self.misfit("has blur.cl")),
            Term::Architecture => match self.text_test() {
                Some(test) if self.is_equality() => Ok(test),
                _ => Err(self.misfit("has RDNA")),
            },
            Term::Property(key) | Term::Element(key, _) => self.property_test(*key),
        }
    }

    fn property_test(&self, key: Key) -> Result<Test, SyntaxError> {
        let value = self.operand.text.as_str();
        if let Some(names) = key.ty.names() {
            if !self.is_equality() {
                return Err(self.misfit(&format!("has {}", names.0[0].symbol)));
            }
            let named = named(self.name, names, value)?;
            return Ok(if key.ty.is_bitfield() { Test::HasFlag(named) } else { Test::HasElement(named) });
        }
        match (key.ty, self.operator) {
            (Type::Bool, _) => self.truth_test().ok_or_else(|| self.misfit("== true")),
            (Type::Version, _) => self.version_test().ok_or_else(|| self.misfit(">= 3.0")),
            (Type::Uints | Type::Sizes, Operator::Has) => Ok(Test::HasElement(number(key, value)?)),
            (Type::Uint | Type::Int | Type::Ulong | Type::Size | Type::Uints | Type::Sizes, operator) => match operator
            {
                Operator::Compare(comparator) => Ok(Test::Number(comparator, number(key, value)?)),
                Operator::Has => Err(self.misfit(&format!(">= {value}"))),
            },
            _ => self.text_test().ok_or_else(|| self.misfit("has \"some text\"` or `… >= 1.2")),
        }
    }

    fn truth_test(&self) -> Option<Test> {
        match self.operand.text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" | "cl_true" if self.is_equality() => Some(Test::IsSet),
            "false" | "no" | "0" | "cl_false" if self.is_equality() => Some(Test::Opposite(Box::new(Test::IsSet))),
            _ => None,
        }
    }

    fn version_test(&self) -> Option<Test> {
        let Operator::Compare(comparator) = self.operator else { return None };
        Some(Test::Version(comparator, version(&self.operand.text)?))
    }

    /// Text is compared as a version when the operand is an unquoted one.
    fn text_test(&self) -> Option<Test> {
        let text = self.operand.text.to_ascii_lowercase();
        match self.operator {
            Operator::Has => Some(Test::HasText(text)),
            Operator::Compare(Comparator::Equal) if self.operand.is_quoted || version(&text).is_none() => {
                Some(Test::IsText(text))
            }
            Operator::Compare(_) => self.version_test(),
        }
    }

    fn is_equality(&self) -> bool {
        matches!(self.operator, Operator::Has | Operator::Compare(Comparator::Equal))
    }

    /// The error for an operator or operand that does not suit the name.
    fn misfit(&self, example: &str) -> SyntaxError {
        let (name, value) = (self.name, &self.operand.text);
        SyntaxError(format!(
            "`{name}` cannot be held against `{value}` like that; write, for example, `{name} {example}`"
        ))
    }
}

fn version(text: &str) -> Option<Vec<u64>> {
    text.split('.').map(|part| part.parse().ok()).collect()
}

/// A flag or an enumeration, by its symbol or its label.
fn named(property: &str, names: &Names, text: &str) -> Result<u64, SyntaxError> {
    let is_written = |word: &str| word.eq_ignore_ascii_case(text);
    let known = names.0.iter().find(|name| is_written(name.symbol) || is_written(name.label));
    if let Some(value) = known.map(|name| name.value).or_else(|| names.parse(text)) {
        return Ok(value);
    }
    let symbols: Vec<_> = names.0.iter().map(|name| name.symbol).collect();
    let advice = match spelling::nearest(text, symbols.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("it takes {}", symbols.join(", ")),
    };
    Err(SyntaxError(format!("`{property}` has no value `{text}`; {advice}")))
}
