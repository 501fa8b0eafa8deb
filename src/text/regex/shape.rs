//! What is known of the texts that a part of a regular expression matches.

use super::required::Required;
use crate::text::analyzer::TRIGRAM;
use crate::text::case::takes_one_byte;
use crate::text::tokens::{Pins, bounded, runs};

/// Alternatives are multiplied out with their neighbours up to this many texts, of up to this many bytes.
const MAX_TEXTS: usize = 8;
const MAX_TEXT_BYTES: usize = 256;
/// Copies of a repeated part that are spelled out.
const MAX_COPIES: u32 = 16;
/// In a text, a place that is not between two ASCII letters or digits. No literal is this character.
const BOUNDARY: char = char::REPLACEMENT_CHARACTER;

/// Alternatives, of which there is at least one.
type Texts = Vec<String>;

#[derive(Clone)]
pub(super) enum Shape {
    /// Every match is one of these.
    Exact(Texts),
    /// Every match starts with one of `starts`, holds all of `inside`, and ends with one of `ends`. They may overlap.
    Open { starts: Texts, inside: Vec<Required>, ends: Texts },
}

impl Shape {
    pub(super) fn empty() -> Self {
        Self::Exact(vec![String::new()])
    }

    pub(super) fn anything() -> Self {
        Self::holding(None)
    }

    pub(super) fn boundary() -> Self {
        Self::one_of(&[BOUNDARY])
    }

    pub(super) fn one_of(chars: &[char]) -> Self {
        Self::Exact(chars.iter().map(char::to_string).collect())
    }

    fn holding(required: Option<Required>) -> Self {
        Self::Open { starts: vec![String::new()], inside: Vec::from_iter(required), ends: vec![String::new()] }
    }

    pub(super) fn any_of(alternatives: Vec<Self>) -> Self {
        let exact =
            alternatives.iter().map(|shape| if let Self::Exact(texts) = shape { Some(&texts[..]) } else { None });
        match exact.collect::<Option<Vec<_>>>() {
            Some(texts) => Self::Exact(texts.concat()),
            None => Self::holding(Required::any(alternatives.into_iter().map(Self::required))),
        }
    }

    /// This, followed by `next`.
    pub(super) fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Exact(left), Self::Exact(right)) => match product(&left, &right) {
                Some(texts) => Self::Exact(texts),
                None => Self::Open { starts: left, inside: Vec::new(), ends: right },
            },
            (Self::Exact(left), Self::Open { starts, mut inside, ends }) => {
                let starts = product(&left, &starts).unwrap_or_else(|| {
                    inside.extend(one_required(&starts));
                    left
                });
                Self::Open { starts, inside, ends }
            }
            (Self::Open { starts, mut inside, ends }, Self::Exact(right)) => {
                let ends = product(&ends, &right).unwrap_or_else(|| {
                    inside.extend(one_required(&ends));
                    right
                });
                Self::Open { starts, inside, ends }
            }
            (Self::Open { starts, mut inside, ends: left }, Self::Open { starts: right, inside: more, ends }) => {
                match product(&left, &right) {
                    Some(seam) => inside.extend(one_required(&seam)),
                    None => inside.extend([left, right].iter().filter_map(one_required)),
                }
                inside.extend(more);
                Self::Open { starts, inside, ends }
            }
        }
    }

    pub(super) fn repeated(self, min: u32, max: Option<u32>) -> Self {
        let texts = match self {
            Self::Exact(_) if (min, max) == (0, Some(1)) => return Self::any_of(vec![self, Self::empty()]),
            _ if min == 0 => return Self::anything(),
            Self::Open { .. } => return self,
            Self::Exact(texts) => texts,
        };
        let (mut copies, mut all) = (1, texts.clone());
        while let Some(longer) = product(&all, &texts).filter(|_| copies < min.min(MAX_COPIES)) {
            (copies, all) = (copies + 1, longer);
        }
        match max == Some(copies) {
            true => Self::Exact(all),
            false => Self::Open { starts: all.clone(), inside: Vec::new(), ends: all },
        }
    }

    pub(super) fn required(self) -> Option<Required> {
        match self {
            Self::Exact(texts) => one_required(&texts),
            Self::Open { starts, inside, ends } => {
                Required::all(one_required(&starts).into_iter().chain(inside).chain(one_required(&ends)))
            }
        }
    }
}

/// Each of `left` followed by each of `right`, unless that is too much.
fn product(left: &Texts, right: &Texts) -> Option<Texts> {
    let longest = |texts: &Texts| texts.iter().map(String::len).max().unwrap_or(0);
    let fits = left.len() * right.len() <= MAX_TEXTS && longest(left) + longest(right) <= MAX_TEXT_BYTES;
    fits.then(|| left.iter().flat_map(|left| right.iter().map(move |right| format!("{left}{right}"))).collect())
}

/// That a match holds one of the texts, unless one of them is of no use to an index.
fn one_required(texts: &Texts) -> Option<Required> {
    Required::any(texts.iter().map(|text| {
        let literal = text.replace(BOUNDARY, "");
        let folded_bytes: usize = literal.chars().map(|c| if takes_one_byte(c) { 1 } else { c.len_utf8() }).sum();
        let bytes = literal.into_bytes();
        // Only next to a letter or digit does a word boundary say what lies on its other side.
        let pins = Pins {
            left: text.starts_with(BOUNDARY) && bytes.first().is_some_and(u8::is_ascii_alphanumeric),
            right: text.ends_with(BOUNDARY) && bytes.last().is_some_and(u8::is_ascii_alphanumeric),
        };
        let has_keys = folded_bytes >= TRIGRAM || runs(bounded(&bytes, pins)).next().is_some();
        has_keys.then_some(Required::Literal { bytes, pins, ignore_case: false })
    }))
}
