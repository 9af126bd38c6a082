//! The grammar of requirements: tests joined by `and`, `or`, `not` and brackets.

use super::expression::Expression;
use super::tokens::Token;
use super::{SyntaxError, names, operand};

const MAX_NESTING: usize = 32;

pub(super) fn expression(tokens: &[(Token, &str)]) -> Result<Expression, SyntaxError> {
    let mut parser = Parser { tokens, depth: 0 };
    let expression = parser.any()?;
    if parser.tokens.is_empty() { Ok(expression) } else { Err(parser.expected("`and`, `or` or a comparison")) }
}

struct Parser<'t, 'a> {
    tokens: &'t [(Token<'a>, &'a str)],
    depth: usize,
}

impl<'a> Parser<'_, 'a> {
    fn any(&mut self) -> Result<Expression, SyntaxError> {
        self.joined(Token::Or, Self::all).map(Expression::Any)
    }

    fn all(&mut self) -> Result<Expression, SyntaxError> {
        self.joined(Token::And, Self::nested).map(Expression::All)
    }

    fn joined(
        &mut self,
        joint: Token,
        part: fn(&mut Self) -> Result<Expression, SyntaxError>,
    ) -> Result<Vec<Expression>, SyntaxError> {
        let mut parts = vec![part(self)?];
        while self.skip(joint) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn nested(&mut self) -> Result<Expression, SyntaxError> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(SyntaxError(format!("brackets nest at most {MAX_NESTING} deep; split the requirement")));
        }
        let expression = if self.skip(Token::Not) {
            Expression::Not(Box::new(self.nested()?))
        } else if self.skip(Token::Open) {
            let inner = self.any()?;
            self.skip(Token::Close).then_some(inner).ok_or_else(|| self.expected("`)`"))?
        } else {
            self.test()?
        };
        self.depth -= 1;
        Ok(expression)
    }

    fn test(&mut self) -> Result<Expression, SyntaxError> {
        let name = self.word().ok_or_else(|| self.expected("an extension or a property, such as `cl_khr_fp64`"))?;
        let Some(Token::Operator(operator)) = self.peek() else { return names::alone(name) };
        let term = names::term(name)?;
        self.advance();
        let operand = match self.peek() {
            Some(Token::Quoted(text)) => {
                self.advance();
                operand::Operand { text: text.into(), is_quoted: true }
            }
            _ => {
                let value = self.word().ok_or_else(|| self.expected(&format!("a value to hold `{name}` against")))?;
                let unit = if value.starts_with(|c: char| c.is_ascii_digit()) { self.word() } else { None };
                operand::Operand {
                    text: [value].into_iter().chain(unit).collect::<Vec<_>>().join(" "),
                    is_quoted: false,
                }
            }
        };
        operand::test(name, term, operator, &operand)
    }

    fn peek(&self) -> Option<Token<'a>> {
        self.tokens.first().map(|(token, _)| *token)
    }

    fn advance(&mut self) {
        self.tokens = &self.tokens[1..];
    }

    fn skip(&mut self, token: Token) -> bool {
        let is_next = self.peek() == Some(token);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn word(&mut self) -> Option<&'a str> {
        let Token::Word(word) = self.peek()? else { return None };
        self.advance();
        Some(word)
    }

    fn expected(&self, what: &str) -> SyntaxError {
        SyntaxError(match self.tokens.first() {
            Some((_, spelling)) => format!("expected {what}, but found `{spelling}`"),
            None => format!("expected {what}, but the requirement ends"),
        })
    }
}
