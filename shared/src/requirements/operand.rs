//! Reads the value on the right of a comparison, as the type and unit on its left require.

use super::expression::{Comparator, Expression, Term, Test};
use super::tokens::Operator;
use super::{SyntaxError, spelling};
use crate::catalogue::{Key, Names, Type, Unit};

pub(super) struct Operand {
    pub text: String,
    pub is_quoted: bool,
}

const SIZES: &[(&str, u64)] = &[
    ("GiB", 1 << 30),
    ("MiB", 1 << 20),
    ("KiB", 1 << 10),
    ("TiB", 1 << 40),
    ("GB", 1_000_000_000),
    ("MB", 1_000_000),
    ("kB", 1000),
    ("TB", 1_000_000_000_000),
    ("B", 1),
    ("bytes", 1),
];

pub(super) fn test(name: &str, term: Term, operator: Operator, operand: &Operand) -> Result<Expression, SyntaxError> {
    let comparator = match operator {
        Operator::Compare(comparator) => Some(comparator),
        Operator::Has => None,
        Operator::NotEqual => {
            return test(name, term, Operator::Compare(Comparator::Equal), operand).map(Box::new).map(Expression::Not);
        }
    };
    let value = operand.text.as_str();
    let wants = |example: &str| {
        SyntaxError(format!(
            "`{name}` cannot be held against `{value}` like that; write, for example, `{name} {example}`"
        ))
    };
    let version = |comparator: Option<Comparator>| Some(Test::Version(comparator?, version(value)?));
    let is_equality = matches!(comparator, None | Some(Comparator::Equal));
    let text = || match comparator {
        None => Some(Test::HasText(value.to_ascii_lowercase())),
        Some(Comparator::Equal) if operand.is_quoted || version(comparator).is_none() => {
            Some(Test::IsText(value.to_ascii_lowercase()))
        }
        _ => version(comparator),
    };
    let test = match term {
        Term::Extension(_) | Term::OpenClC => version(comparator).ok_or_else(|| wants(">= 2.0"))?,
        Term::Architecture => text().filter(|_| is_equality).ok_or_else(|| wants("has RDNA"))?,
        Term::Property(key) | Term::Element(key, _) => match key.ty {
            Type::Bool => {
                let is_set = Expression::Test(term, Test::IsSet);
                return match value.to_ascii_lowercase().as_str() {
                    "true" | "yes" | "1" | "cl_true" if is_equality => Ok(is_set),
                    "false" | "no" | "0" | "cl_false" if is_equality => Ok(Expression::Not(Box::new(is_set))),
                    _ => Err(wants("== true")),
                };
            }
            Type::Uint | Type::Int | Type::Ulong | Type::Size | Type::Uints | Type::Sizes => match comparator {
                Some(comparator) => Test::Number(comparator, number(key, value)?),
                None if matches!(key.ty, Type::Uints | Type::Sizes) => Test::HasElement(number(key, value)?),
                None => return Err(wants(&format!(">= {value}"))),
            },
            Type::Version => version(comparator).ok_or_else(|| wants(">= 3.0"))?,
            ty => match ty.names() {
                Some(names) if is_equality && ty.is_bitfield() => Test::HasFlag(named(name, names, value)?),
                Some(names) if is_equality => Test::HasElement(named(name, names, value)?),
                Some(names) => return Err(wants(&format!("has {}", names.0[0].symbol))),
                None => text().ok_or_else(|| wants("has \"some text\"` or `… >= 1.2"))?,
            },
        },
    };
    Ok(Expression::Test(term, test))
}

fn version(text: &str) -> Option<Vec<u64>> {
    text.split('.').map(|part| part.parse().ok()).collect()
}

/// A flag or an enumeration, by its symbol or its label.
fn named(property: &str, names: &Names, text: &str) -> Result<u64, SyntaxError> {
    let is_it = |word: &str| word.eq_ignore_ascii_case(text);
    let known = names.0.iter().find(|name| is_it(name.symbol) || is_it(name.label));
    known.map(|name| name.value).or_else(|| names.parse(text)).ok_or_else(|| {
        let symbols: Vec<_> = names.0.iter().map(|name| name.symbol).collect();
        let advice = match spelling::nearest(text, symbols.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("it takes {}", symbols.join(", ")),
        };
        SyntaxError(format!("`{property}` has no value `{text}`; {advice}"))
    })
}

/// In the property's own unit. A number with no unit is taken to be in that one.
fn number(key: Key, text: &str) -> Result<u64, SyntaxError> {
    if let Some(number) = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
        return Ok(number);
    }
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && !"._,".contains(c)).unwrap_or(text.len()));
    let (units, own): (&[_], _) = match key.unit {
        Unit::Bytes => (SIZES, 1),
        Unit::Kibibytes => (SIZES, 1024),
        Unit::Megahertz => (&[("MHz", 1), ("GHz", 1000)], 1),
        Unit::Nanoseconds => (&[("ns", 1), ("us", 1000), ("µs", 1000), ("ms", 1_000_000)], 1),
        Unit::Bits => (&[("bits", 1), ("bit", 1), ("bytes", 8)], 1),
        Unit::Pixels => (&[("pixels", 1), ("px", 1)], 1),
        Unit::None | Unit::Celsius | Unit::Hex | Unit::Ordinal => (&[], 1),
    };
    let factor = match units.iter().find(|(symbol, _)| symbol.eq_ignore_ascii_case(unit.trim())) {
        Some((_, factor)) => Some(*factor),
        None => unit.is_empty().then_some(own),
    };
    factor.and_then(|factor| scale(digits, factor, own)).ok_or_else(|| {
        let units: Vec<_> = units.iter().map(|(symbol, _)| *symbol).collect();
        let advice =
            if units.is_empty() { "a whole number".into() } else { format!("a number in {}", units.join(", ")) };
        SyntaxError(format!("`{text}` is no value for `{key}`; write {advice}"))
    })
}

/// `digits × factor ÷ own`, exactly. A fraction of the property's own unit is refused.
fn scale(digits: &str, factor: u64, own: u64) -> Option<u64> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.split(',').skip(1).any(|thousands| thousands.len() != 3) || (factor == own && !fraction.is_empty()) {
        return None;
    }
    let scaled: u128 = format!("{}{fraction}", whole.replace([',', '_'], "")).parse().ok()?;
    let divisor = 10u128.checked_pow(fraction.len() as u32)?.checked_mul(own.into())?;
    scaled.checked_mul(factor.into())?.div_ceil(divisor).try_into().ok()
}
