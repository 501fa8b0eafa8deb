//! Times as SQL writes them, and time zones.

use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};

use arrow_schema::TimeUnit;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use crate::host::Failure;

pub(crate) const NANOS_PER_SECOND: i128 = 1_000_000_000;
pub(crate) const NANOS_PER_DAY: i128 = 86_400 * NANOS_PER_SECOND;
const EPOCH: DateTime = Date::constant(1970, 1, 1).at(0, 0, 0, 0);
/// The calendar repeats after 400 years, and so do a zone's first and last rules.
const SECONDS_PER_ERA: i128 = 146_097 * 86_400;

/// A time zone: a name such as `America/Denver` or `UTC`, or an offset such as `+01:00`.
#[derive(Clone, Debug)]
pub struct Zone(OnceLock<TimeZone>);

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.rules() == other.rules()
    }
}

impl FromStr for Zone {
    type Err = Failure;

    fn from_str(name: &str) -> Result<Self, Failure> {
        DateTimeParser::new().parse_time_zone(name).map(Self::new).map_err(|_| {
            Failure::usage(format_args!("'{name}' is not a known time zone, such as UTC, America/Denver or +01:00"))
        })
    }
}

impl Zone {
    fn new(rules: TimeZone) -> Self {
        Self(rules.into())
    }

    pub(crate) fn utc() -> Self {
        Self::new(TimeZone::UTC)
    }

    /// It is looked up only once a time needs it, since that lists the whole zone database.
    pub(crate) fn of_machine() -> Self {
        Self(OnceLock::new())
    }

    fn rules(&self) -> &TimeZone {
        self.0.get_or_init(TimeZone::system)
    }

    /// Every offset in use, for a column whose zone is not known.
    pub(super) fn every_offset() -> impl Iterator<Item = Self> {
        (-12 * 4..=14 * 4).flat_map(|quarters| Offset::from_seconds(quarters * 900)).map(TimeZone::fixed).map(Self::new)
    }

    /// The instants at which clocks show `wall`, which differ where they were put back or forward over it. DuckDB
    /// takes the later one.
    pub(crate) fn instants(&self, wall: i128) -> [i128; 2] {
        let offsets = match self.rules().to_ambiguous_timestamp(Offset::UTC.to_datetime(within_calendar(wall))).offset()
        {
            AmbiguousOffset::Unambiguous { offset } => [offset; 2],
            AmbiguousOffset::Gap { before, after } => [after, before],
            AmbiguousOffset::Fold { before, after } => [before, after],
        };
        offsets.map(|offset| wall - nanos(offset))
    }

    /// What clocks show at `instant`.
    pub(crate) fn wall(&self, instant: i128) -> i128 {
        instant + nanos(self.rules().to_offset(within_calendar(instant)))
    }

    /// The same and, beside a change of offset, what they would show with the other one: an engine that turns
    /// stored times into instants finds those on either side of `instant`.
    pub(super) fn walls(&self, instant: i128) -> impl Iterator<Item = i128> {
        let offset_at = move |instant| self.wall(instant) - instant;
        let here = offset_at(instant);
        let across = [-1, 1].into_iter().filter_map(move |direction| {
            let other = offset_at(instant + direction * NANOS_PER_DAY);
            (other != here && offset_at(instant + direction * (other - here).abs()) == other).then_some(other)
        });
        across.chain([here]).map(move |offset| instant + offset)
    }
}

fn nanos(offset: Offset) -> i128 {
    i128::from(offset.seconds()) * NANOS_PER_SECOND
}

/// A moment with the same offsets as `nanos`, in the years that the zone database takes.
fn within_calendar(nanos: i128) -> Timestamp {
    let seconds = nanos.div_euclid(NANOS_PER_SECOND);
    let far = 10 * SECONDS_PER_ERA;
    let seconds = if seconds > far { far + seconds % SECONDS_PER_ERA } else { seconds.max(-far) };
    Timestamp::UNIX_EPOCH + SignedDuration::from_secs(seconds as i64)
}

/// A date, with a time and an offset or without.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// Nanoseconds since 1970, with the offset dropped.
    pub(crate) wall: i128,
    /// In seconds.
    pub(crate) offset: Option<i32>,
}

impl Moment {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = padded(text).filter(|text| !has_leap_second(text))?;
        let pieces = Pieces::parse(&text).ok()?;
        let wall = pieces.date().to_datetime(pieces.time().unwrap_or_default()).duration_since(EPOCH).as_nanos();
        Some(Self { wall, offset: pieces.to_numeric_offset().map(Offset::seconds) })
    }

    pub(crate) fn midnight(days: i32) -> Self {
        Self { wall: i128::from(days) * NANOS_PER_DAY, offset: None }
    }

    /// Nanoseconds since 1970 in UTC, if it has an offset.
    pub(crate) fn instant(self) -> Option<i128> {
        self.offset.map(|offset| self.wall - i128::from(offset) * NANOS_PER_SECOND)
    }

    /// The date that is written, in days since 1970.
    pub(crate) fn days(self) -> i32 {
        self.wall.div_euclid(NANOS_PER_DAY).clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

/// A moment in the form of ISO 8601, from the looser ones that engines take, such as `2025/1/5 9:30 UTC`.
fn padded(text: &str) -> Option<String> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        let date = r"(\d{4})[-/](\d\d?)[-/](\d\d?)";
        let time = r"(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d{0,9})\d*)?)?)?";
        Regex::new(&format!(r"(?i-u)^\s*{date}(?:(?:T|\s+){time}\s*(Z|UTC|[-+][\d:]+)?)?\s*$")).expect("it is valid")
    });
    // Unlike a capture, a mere match allocates nothing, and most strings fail it.
    let parts = FORM.is_match(text).then(|| FORM.captures(text))??;
    let [year, month, day, hour, minute, second, fraction, offset] =
        std::array::from_fn(|place| parts.get(place + 1).map_or("", |part| part.as_str()));
    let offset = if offset.starts_with(char::is_alphabetic) { "+00" } else { offset };
    Some(format!("{year}-{month:0>2}-{day:0>2}T{hour:0>2}:{minute:0>2}:{second:0>2}.{fraction:0<9}{offset}"))
}

/// Nanoseconds since midnight.
pub(crate) fn time_of_day(text: &str) -> Option<i64> {
    // The parser would also take the time out of a timestamp, and drop an offset.
    let is_plain = text.contains(':') && text.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
    let time: Time = (is_plain && !has_leap_second(text)).then(|| text.parse().ok())??;
    Some(time.duration_since(Time::midnight()).as_nanos() as i64)
}

/// Whether `text` starts like a date, but with one that no calendar has.
pub(super) fn is_impossible_date(text: &str) -> bool {
    let has_form =
        |date: &str| date.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00");
    text.get(..10).is_some_and(|date| has_form(date) && date.parse::<Date>().is_err())
}

/// `nanos` without what is finer than a microsecond.
pub(crate) fn whole_micros(nanos: i128) -> i128 {
    nanos - nanos.rem_euclid(1000)
}

/// The parser reads second 60 as 59, and engines as the next minute.
fn has_leap_second(text: &str) -> bool {
    text.contains(":60")
}

pub(crate) fn nanos_in(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}
