//! A regular expression of RE2's, which DuckDB runs, in the syntax of the `regex` crate.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSetBinaryOp, ClassSetItem, Flag, Flags, FlagsItemKind,
    Span,
};

/// The pattern that matches what `pattern` does in RE2, or why there is none.
pub(super) fn translate(pattern: &str) -> Result<String, String> {
    let tree = Parser::new().parse(pattern).map_err(|error| format!("in its regular expression, {}", error.kind()))?;
    ast::visit(&tree, Translation { pattern, translated: String::new(), copied: 0 })
}

struct Translation<'a> {
    pattern: &'a str,
    translated: String,
    /// How much of the pattern is in it.
    copied: usize,
}

impl Translation<'_> {
    fn replace(&mut self, span: &Span, with: &str) {
        self.translated.extend([&self.pattern[self.copied..span.start.offset], with]);
        self.copied = span.end.offset;
    }

    /// RE2's `\d`, `\s` and `\w` have only ASCII.
    fn replace_class(&mut self, class: &ClassPerl) {
        let members = match class.kind {
            ClassPerlKind::Digit => "0-9",
            ClassPerlKind::Space => r"\t\n\f\r ",
            ClassPerlKind::Word => "0-9A-Za-z_",
        };
        self.replace(&class.span, &format!("[{}{members}]", if class.negated { "^" } else { "" }));
    }

    fn text(&self, span: &Span) -> &str {
        &self.pattern[span.start.offset..span.end.offset]
    }

    fn refuse(&self, span: &Span) -> Result<(), String> {
        Err(format!("engines read `{}` in a regular expression differently", self.text(span)))
    }

    fn check(&self, flags: &Flags) -> Result<(), String> {
        let is_foreign =
            |kind| matches!(kind, &FlagsItemKind::Flag(Flag::Unicode | Flag::CRLF | Flag::IgnoreWhitespace));
        flags.items.iter().filter(|item| is_foreign(&item.kind)).try_for_each(|item| self.refuse(&item.span))
    }
}

impl ast::Visitor for Translation<'_> {
    type Output = String;
    type Err = String;

    fn visit_pre(&mut self, node: &Ast) -> Result<(), String> {
        match node {
            Ast::ClassPerl(class) => self.replace_class(class),
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine
                | AssertionKind::EndLine
                | AssertionKind::StartText
                | AssertionKind::EndText => {}
                AssertionKind::WordBoundary => self.replace(&assertion.span, r"(?-u:\b)"),
                AssertionKind::NotWordBoundary => self.replace(&assertion.span, r"(?-u:\B)"),
                _ => self.refuse(&assertion.span)?,
            },
            Ast::Flags(set) => self.check(&set.flags)?,
            Ast::Group(group) => group.flags().map_or(Ok(()), |flags| self.check(flags))?,
            // RE2 takes `{1, 2}` and `{01}` for text, and Java `*+` for one operator.
            Ast::Repetition(repetition) => {
                let operator = self.text(&repetition.op.span);
                let is_padded = |count: &str| count.starts_with('0') && count.len() > 1;
                if operator.contains(char::is_whitespace) || operator.split(['{', ',', '}']).any(is_padded) {
                    self.refuse(&repetition.op.span)?;
                } else if matches!(*repetition.ast, Ast::Repetition(_)) {
                    self.refuse(&repetition.span)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), String> {
        match item {
            ClassSetItem::Perl(class) => self.replace_class(class),
            ClassSetItem::Bracketed(inner) => self.refuse(&inner.span)?,
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_binary_op_pre(&mut self, operation: &ClassSetBinaryOp) -> Result<(), String> {
        self.refuse(&operation.span)
    }

    fn finish(self) -> Result<String, String> {
        Ok(self.translated + &self.pattern[self.copied..])
    }
}
