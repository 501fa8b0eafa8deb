//! The error that every fallible call returns.

use std::fmt;

/// The result of a fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, broadly. The message of the [`Error`] names the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The caller passed something that the call does not accept.
    InvalidArgument,
    /// An index or a byte range lies outside its container.
    OutOfRange,
    /// The call is not valid at this point, such as a push after the end.
    InvalidState,
    /// Stored bytes do not follow their format.
    Corrupt,
    /// The input is valid, but uses something that this release does not know.
    Unsupported,
    /// The input is encrypted.
    Encrypted,
    /// The input is past one of the [`limits`](crate::limits).
    LimitExceeded,
    /// A large allocation failed.
    OutOfMemory,
    /// The host reported that it could not read a range.
    ReadFailed,
}

/// A failure, with a message that names its cause.
///
/// An error never means "absent": whatever rested on the failed call has to be kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(
    // Boxed, so that the parsers' results fit in registers.
    Box<(ErrorKind, String)>,
);

impl Error {
    /// Makes an error, as a host's read function does with [`ErrorKind::ReadFailed`].
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// Formats the message here, and not at each of the hundreds of places that can fail.
    #[cold]
    #[inline(never)]
    pub(crate) fn formatted(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self::new(kind, fmt::format(message))
    }

    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, in words. It may quote names from a file, so escape it before printing to a terminal.
    pub fn message(&self) -> &str {
        &self.0.1
    }

    /// Puts what was being done in front of the message.
    #[cold]
    #[inline(never)]
    pub(crate) fn context(self, doing: impl fmt::Display) -> Self {
        Self::new(self.kind(), format!("{doing}: {}", self.message()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] from a kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::formatted($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($kind, $($message)+));
        }
    };
}

pub(crate) use {ensure, error};
