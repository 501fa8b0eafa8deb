//! The `pqskip` command: arguments and output. The work is done in `pqskip::host`.

mod each_file;
mod exit;
mod index;
mod inspect;
mod open;
mod paths;
mod prune;
mod table;
mod terminal;
mod verify;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{Parser, Subcommand};
use pqskip::sbbf::Kernel;

use crate::exit::Outcome;
use pqskip::host::Failure;

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} ({} kernel)", env!("CARGO_PKG_VERSION"), Kernel::active().map_or("no", Kernel::name)));

/// Tells which row groups of Parquet files cannot match a predicate.
#[derive(Parser)]
#[command(name = "pqskip", version = VERSION.as_str(), after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say which row groups have to be read for a predicate, and why
    Prune(prune::Args),
    /// Build sidecar indexes for files, without rewriting them
    Index(index::Args),
    /// Describe files: their columns, row groups, filters and indexes
    Inspect(inspect::Args),
    /// Check that statistics, filters and sidecars cover every stored value
    Verify(verify::Args),
}

fn run() -> Result<Outcome, Failure> {
    Kernel::active().map_err(Failure::usage)?;
    match Cli::parse().command {
        Command::Prune(args) => prune::run(&args),
        Command::Index(args) => index::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Verify(args) => verify::run(&args),
    }
}

fn main() -> ExitCode {
    exit::status(run())
}
