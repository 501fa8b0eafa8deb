//! Backslashes in a quoted string, which Spark reads as escapes and the other engines as themselves.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let surrogates = r"u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})";
    Regex::new(&format!(r"(?s)\\(?:{surrogates}|u([[:xdigit:]]{{4}})|U([[:xdigit:]]{{8}})|([01][0-7]{{2}})|(.))"))
        .expect("a valid pattern")
});

/// The text that Spark makes of a quoted string, if that is another.
pub(super) fn as_spark_reads(text: &str) -> Option<String> {
    if !text.contains('\\') {
        return None;
    }
    let unescaped = ESCAPE.replace_all(text, |escape: &Captures<'_>| {
        let number = |group, radix| u32::from_str_radix(escape.get(group)?.as_str(), radix).ok();
        let pair = number(1, 16).zip(number(2, 16)).map(|(high, low)| 0x1_0000 + ((high & 0x3ff) << 10 | low & 0x3ff));
        match (pair.or(number(3, 16)).or(number(4, 16)).or(number(5, 8)), &escape[0]) {
            // Java writes half a pair as a question mark.
            (Some(code_point), _) => char::from_u32(code_point).unwrap_or('?').into(),
            (None, r"\0") => "\0".into(),
            (None, r"\b") => "\x08".into(),
            (None, r"\n") => "\n".into(),
            (None, r"\r") => "\r".into(),
            (None, r"\t") => "\t".into(),
            (None, r"\Z") => "\x1a".into(),
            (None, kept @ (r"\%" | r"\_")) => kept.into(),
            (None, other) => other[1..].to_owned(),
        }
    });
    (unescaped != text).then(|| unescaped.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases follow the table of string literals in Spark's SQL reference.
    #[test]
    fn each_escape_is_read() {
        assert_eq!(as_spark_reads(r"a\tb\\n\n\q\101\0\Z").unwrap(), "a\tb\\n\nqA\0\x1a");
        assert_eq!(as_spark_reads(r"\u00e9\U0001F44D\uD83D\uDC4D\u12").unwrap(), "é👍👍u12");
        assert_eq!([as_spark_reads(r"100\%"), as_spark_reads("plain")], [None, None]);
    }
}
