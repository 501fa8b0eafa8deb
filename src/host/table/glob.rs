//! A path with wildcards: `*`, `?` and `[a-z]` within a name, and `**` for any folders.

use glob::{MatchOptions, Pattern};

use crate::dataset::Membership;
use crate::host::Failure;
use crate::host::store::Location;

const OPTIONS: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: false };

pub(super) struct Glob {
    /// The folder before the first wildcard. All else here is about paths from it.
    pub(super) folder: Location,
    whole: Pattern,
    /// One for each name before any `**`.
    first_names: Vec<Pattern>,
}

impl Glob {
    /// `None` if `path` has no wildcard.
    pub(super) fn parse(path: &Location) -> Result<Option<Self>, Failure> {
        let (text, start) = (path.as_bytes(), path.origin_length());
        let Some(wildcard) = text[start..].iter().position(|byte| b"*?[".contains(byte)) else { return Ok(None) };
        let cut = text[..start + wildcard].iter().rposition(|&byte| byte == b'/');
        let folder = path.with_text(&text[..cut.map_or(0, |cut| cut.max(1))]);
        let pattern = String::from_utf8_lossy(&text[cut.map_or(0, |cut| cut + 1)..]);
        let names: Vec<_> = pattern.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        let compile =
            |text: &str| Pattern::new(text).map_err(|error| Failure::usage(format_args!("{path}: {}", error.msg)));
        let first_names = names.iter().take_while(|&&name| name != "**").map(|name| compile(name));
        Ok(Some(Self {
            folder,
            whole: compile(&names.join("/"))?,
            first_names: first_names.collect::<Result<_, _>>()?,
        }))
    }

    /// Whether anything at or under `relative` could match.
    pub(super) fn may_lead_to_match(&self, relative: &[u8]) -> bool {
        let relative = String::from_utf8_lossy(relative);
        self.first_names.iter().zip(relative.split('/')).all(|(pattern, name)| pattern.matches_with(name, OPTIONS))
    }

    /// A file that it matches belongs, hidden or not, and a folder is searched. `None` if it matches neither.
    pub(super) fn membership(&self, relative: &[u8]) -> Option<Membership> {
        let matches = |end: usize| self.whole.matches_with(&String::from_utf8_lossy(&relative[..end]), OPTIONS);
        match Membership::of(relative) {
            Membership::Machinery => Some(Membership::Machinery),
            Membership::Data | Membership::Hidden if matches(relative.len()) => Some(Membership::Data),
            _ if matches(relative.len()) => Some(Membership::DataIfParquet),
            _ => memchr::memrchr_iter(b'/', relative)
                .find(|&end| matches(end))
                .map(|end| Membership::of(&relative[end + 1..])),
        }
    }
}
