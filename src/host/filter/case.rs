//! Letter case as DuckDB has it: each character maps to one, whatever its neighbours.

use arrow_array::builder::StringViewBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, StringViewArray};
use arrow_schema::{ArrowError, DataType};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use crate::host::sql::condition::Case;

/// `c` in that case.
pub(super) fn of_char(c: char, case: Case) -> char {
    let first_lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    match (case, c.to_uppercase()) {
        (Case::Lower, _) => first_lower(c),
        (Case::Upper, mut upper) if upper.len() == 1 => upper.next().unwrap_or(c),
        // The standard library spells these with several letters. The one letter is that whose lower case they are.
        (Case::Upper, _) => alike(c).find(|&other| other != c && first_lower(other) == c).unwrap_or(c),
    }
}

/// The characters that are `c` once they are in that case.
pub(super) fn sources(c: char, case: Case) -> impl Iterator<Item = char> {
    // Case folding leaves the Turkish letters out.
    alike(c)
        .chain(['İ', 'ı'].into_iter().filter(move |&other| other != c))
        .filter(move |&other| of_char(other, case) == c)
}

/// Each text of `array` in that case.
pub(super) fn of_array(array: &dyn Array, case: Case) -> Result<StringViewArray, ArrowError> {
    let texts = arrow_cast::cast(array, &DataType::Utf8View)?;
    let (mut changed, mut buffer) = (StringViewBuilder::with_capacity(array.len()), String::new());
    for text in texts.as_string_view() {
        buffer.clear();
        match text {
            Some(text) if !text.is_ascii() => buffer.extend(text.chars().map(|c| of_char(c, case))),
            ascii => {
                buffer.push_str(ascii.unwrap_or_default());
                if case == Case::Lower { buffer.make_ascii_lowercase() } else { buffer.make_ascii_uppercase() }
            }
        }
        changed.append_option(text.map(|_| &buffer));
    }
    Ok(changed.finish())
}

/// `c`, and the characters that fold to the same.
fn alike(c: char) -> impl Iterator<Item = char> {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
    class.case_fold_simple();
    class.ranges().to_vec().into_iter().flat_map(|range| range.start()..=range.end())
}
