//! Everything that the command prints goes through here, so that no name or value from a file can steer a terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use pqskip::host::store::Reads;
use pqskip::host::{Failure, Observer};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Whether a terminal would act on `c`, or reorder the text around it, instead of showing it.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each unsafe character written as an escape, such as `\n` or `\u{1b}`.
pub(crate) fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_unsafe(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// Shows a job's warnings and progress on standard error.
pub(crate) struct Terminal;

impl Observer for Terminal {
    fn warning(&self, message: &str) {
        warning(message);
    }

    fn progress(&self, doing: &'static str, done: u64, total: u64) {
        static SHOWN: Mutex<Option<(&str, ProgressBar)>> = Mutex::new(None);
        let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
        shown.take_if(|(was_doing, _)| *was_doing != doing || done >= total);
        if done < total {
            let (_, bar) = shown.get_or_insert_with(|| (doing, progress(doing, total)));
            bar.set_length(total);
            bar.set_position(done);
        }
    }
}

/// Prints one line to standard error.
pub(crate) fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Prints one line to standard error.
pub(crate) fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// Prints one line to standard error.
pub(crate) fn note(message: impl Display) {
    let line = format!("{}\n", safe(&message.to_string()));
    // With no standard error there is nowhere to say so.
    _ = without_progress(|| io::stderr().write_all(line.as_bytes()));
}

/// Takes any progress bar off the screen while `print` runs.
pub(crate) fn without_progress<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
pub(crate) fn progress(doing: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% ({eta} left)").expect("a valid template");
    let bar = BARS.add(ProgressBar::new(steps).with_style(style).with_message(doing));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar.with_finish(ProgressFinish::AndClear)
}

/// Standard output. After a failed write it drops the rest, and [`finish`](Self::finish) tells of the failure.
pub(crate) struct Output {
    stream: BufWriter<Stdout>,
    written: io::Result<()>,
}

impl Output {
    pub(crate) fn new() -> Self {
        Self { stream: BufWriter::new(io::stdout()), written: Ok(()) }
    }

    /// Prints one line, made [`safe`].
    pub(crate) fn line(&mut self, text: impl Display) {
        self.write(|stream| writeln!(stream, "{}", safe(&text.to_string())));
    }

    /// Prints one line now, above any progress bar.
    pub(crate) fn line_now(&mut self, text: impl Display) {
        BARS.suspend(|| {
            self.line(text);
            self.write(BufWriter::flush);
        });
    }

    /// Prints `value` as one line of JSON.
    pub(crate) fn json(&mut self, value: &impl Serialize) {
        self.write(|stream| {
            value.serialize(&mut serde_json::Serializer::with_formatter(&mut *stream, SafeJson))?;
            writeln!(stream)
        });
    }

    /// A reader that has gone, as `head` does, is no failure.
    pub(crate) fn finish(mut self) -> Result<(), Failure> {
        self.write(BufWriter::flush);
        match self.written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::failed(format_args!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.written.is_ok() {
            self.written = write(&mut self.stream);
        }
    }
}

/// JSON must escape only the ASCII controls. This escapes every unsafe character, which a parser undoes.
struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        write_safe_json(writer, fragment)
    }
}

/// Writes a line of JSON or a part of one, in which the ASCII controls below the space are escaped already.
pub(crate) fn write_safe_json<W: Write + ?Sized>(writer: &mut W, fragment: &str) -> io::Result<()> {
    if fragment.bytes().all(|byte| byte < 0x7f) {
        return writer.write_all(fragment.as_bytes());
    }
    let mut written = 0;
    for (at, c) in fragment.char_indices().filter(|&(_, c)| is_unsafe(c)) {
        write!(writer, "{}\\u{:04x}", &fragment[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    writer.write_all(&fragment.as_bytes()[written..])
}

/// A number with its noun, as in `1 file` and `10,000 files`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}

/// A size, as in `2.62 MB`.
pub(crate) fn size(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}

/// A JSON array whose items are made as they are printed, since all of them at once may not fit in memory.
pub(crate) struct Lazily<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazily<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// What a run read, as a sentence.
pub(crate) fn reads(Reads { bytes, reads, rounds }: Reads) -> String {
    format!("Read {} in {} and {}.", size(bytes), count(reads, "read"), count(rounds, "round"))
}
