//! The `pqskip` command: arguments and output. The work is done in `pqskip::host`.

pub(crate) mod exit;
pub(crate) mod find;
pub(crate) mod index;
pub(crate) mod inspect;
pub(crate) mod open;
pub(crate) mod paths;
pub(crate) mod prune;
pub(crate) mod query;
pub(crate) mod table;
pub(crate) mod terminal;
pub(crate) mod verify;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{Parser, Subcommand};
use pqskip::sbbf::Kernel;

use crate::exit::Outcome;
use pqskip::host::Failure;

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} ({} kernel)", env!("CARGO_PKG_VERSION"), Kernel::active().map_or("no", Kernel::name)));

/// Finds the rows of a Parquet table that match a predicate, and reads little else.
#[derive(Parser)]
#[command(name = "pqskip", version = VERSION.as_str(), after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the rows that match a predicate
    Find(find::Args),
    /// Say which row groups and rows have to be read for a predicate, and why
    Prune(prune::Args),
    /// Build or refresh the index of a table, without rewriting its files
    Index(index::Args),
    /// Describe files: their columns, row groups, filters and indexes
    Inspect(inspect::Args),
    /// Check that statistics, filters and indexes cover every stored value
    Verify(verify::Args),
}

/// Runs the command, and gives its exit status. The Python package calls this too.
pub(crate) fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    match Cli::try_parse_from(args) {
        Ok(cli) => exit::status(dispatch(&cli.command)),
        Err(answer) => {
            _ = answer.print();
            answer.exit_code() as u8
        }
    }
}

fn dispatch(command: &Command) -> Result<Outcome, Failure> {
    Kernel::active().map_err(Failure::usage)?;
    match command {
        Command::Find(args) => find::run(args),
        Command::Prune(args) => prune::run(args),
        Command::Index(args) => index::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Verify(args) => verify::run(args),
    }
}

fn main() -> ExitCode {
    run(std::env::args_os()).into()
}
