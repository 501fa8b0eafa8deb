//! `pqskip index`: builds or refreshes each file's sidecar.

use std::collections::{BTreeMap, BTreeSet};

use pqskip::footer::{FileTags, Footer};
use pqskip::index::{DEFAULT_RATE, Index, IndexBuilder, IndexKind, IndexedColumn};
use pqskip::predicate::Column;
use pqskip::push::ReadOptions;
use pqskip::{Error, ErrorKind};

use crate::each_file::{self, FileError, Report};
use crate::exit::Outcome;
use crate::paths::Paths;
use crate::terminal::{count, size};
use pqskip::host::Failure;
use pqskip::host::decode::ColumnData;
use pqskip::host::sql::Names;
use pqskip::host::store::{Expect, Store};
use pqskip::host::{DataFile, Settings, Table};

#[derive(clap::Args)]
#[command(
    after_help = "Columns that a sidecar already has are kept. With no column named, stale sidecars are rebuilt."
)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Index COL's values, for =, IN and list_contains
    #[arg(long, value_name = "COL")]
    bloom: Vec<String>,
    /// Index COL's words, for has_token and patterns such as '% word %'
    #[arg(long, value_name = "COL")]
    tokens: Vec<String>,
    /// Index the runs of letters and digits in COL, for patterns such as '%needle%'
    #[arg(long, value_name = "COL")]
    substrings: Vec<String>,
    /// The false-positive rate of the named columns [default: as before, or 0.001]
    #[arg(long, value_name = "P", value_parser = parse_rate)]
    fpp: Option<f64>,
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&rate| rate > 0.0 && rate < 1.0).ok_or("a rate is a number between 0 and 1")
}

/// The rate for each leaf and kind that a file's sidecar is to have.
type Plan = BTreeMap<(usize, IndexKind), f64>;

/// What a file's sidecar holds now.
#[derive(Default)]
struct Earlier {
    columns: Vec<IndexedColumn>,
    /// The whole of it, if it is current and undamaged.
    current: Option<Index>,
}

pub(crate) fn run(args: &Args) -> Result<Outcome, Failure> {
    let table = args.paths.open(Settings::default())?;
    let options =
        [(&args.bloom, IndexKind::Bloom), (&args.tokens, IndexKind::Tokens), (&args.substrings, IndexKind::Substrings)];
    let named: Vec<_> = options.iter().flat_map(|&(names, kind)| names.iter().map(move |name| (name, kind))).collect();
    if named.is_empty() && table.unlisted().is_empty() && table.files().iter().all(|file| file.sidecar.is_none()) {
        return Err(Failure::usage("nothing is indexed yet: name a column with --bloom, --tokens or --substrings"));
    }
    let wanted = if named.is_empty() { Vec::new() } else { resolve(&named, args.fpp, &table)? };
    each_file::run("indexing", &table, |file, report| index_file(&table, file, &wanted, args.fpp, report))
}

fn read_footer(store: &Store, file: &DataFile) -> pqskip::Result<Footer> {
    store.run(Footer::decoder(file.object.size, &ReadOptions::default()), &file.object)
}

/// Finds the named columns. One that no file can index is a wrong call, so nothing is written.
fn resolve(
    named: &[(&String, IndexKind)],
    rate: Option<f64>,
    table: &Table,
) -> Result<Vec<(Column, IndexKind)>, Failure> {
    // One footer is kept for each schema. A file that cannot be read is reported when its turn comes.
    let mut schemas = BTreeSet::new();
    let footers = table
        .files()
        .iter()
        .flat_map(|file| read_footer(table.store(), file))
        .filter(|footer| schemas.insert(format!("{:?}", footer.schema())));
    let footers: Vec<_> = footers.collect();
    if footers.is_empty() {
        return Ok(Vec::new());
    }
    let names = Names::of(footers.iter().map(Footer::schema));
    let resolve_one = |&(name, kind): &(&String, IndexKind)| {
        let column = names.resolve_option(name)?;
        let mut refusal = None;
        for footer in &footers {
            match leaf_to_index(footer, &column, kind, rate.unwrap_or(DEFAULT_RATE)) {
                Ok(_) => return Ok((column, kind)),
                Err(error) if error.kind() == ErrorKind::OutOfRange => _ = refusal.get_or_insert(error),
                Err(error) => refusal = Some(error),
            }
        }
        Err(Failure::usage(refusal.expect("there is a footer")))
    };
    named.iter().map(resolve_one).collect()
}

/// The leaf that a column names, if it can have such an index.
fn leaf_to_index(footer: &Footer, column: &Column, kind: IndexKind, rate: f64) -> pqskip::Result<usize> {
    let leaf = column.find_leaf(footer.schema())?.index();
    IndexBuilder::new(footer, FileTags::default()).add_column(leaf, kind, rate).map(|()| leaf)
}

fn index_file(
    table: &Table,
    file: &DataFile,
    wanted: &[(Column, IndexKind)],
    rate: Option<f64>,
    report: &mut Report<'_>,
) -> Result<(), FileError> {
    let store = table.store();
    let footer = read_footer(store, file)?;
    let earlier = read_earlier(store, file, &footer, wanted.is_empty(), report)?;
    let plan = plan(&footer, &earlier.columns, wanted, rate, report);
    if plan.is_empty() && file.sidecar.is_none() {
        report.lines.push("nothing to index".into());
        return Ok(());
    }
    let is_sound = |column: &&IndexedColumn| earlier.current.is_some() && column.unindexed_chunks == 0;
    let sound: Plan = earlier.columns.iter().filter(is_sound).map(|c| ((c.leaf, c.kind), c.rate)).collect();
    if earlier.current.is_some() && sound == plan {
        report.lines.push("the index is current".into());
        return Ok(());
    }

    let (kept, to_read): (Plan, Plan) = plan.iter().partition(|&(column, rate)| sound.get(column) == Some(rate));
    let builder = IndexBuilder::new(&footer, file.object.tags());
    to_read.iter().try_for_each(|(&(leaf, kind), &rate)| builder.add_column(leaf, kind, rate))?;
    let read = read_columns(store, file, &footer, &builder, to_read.keys().map(|&(leaf, _)| leaf).collect(), report);
    // A change to the file explains any error in reading it.
    store.check_unchanged(&file.object)?;
    report.errors.extend(read?);
    if let Some(current) = earlier.current {
        kept.keys().try_for_each(|&(leaf, kind)| builder.copy_column(&current, leaf, kind))?;
    }

    let location = table.sidecar_location(file)?;
    let write = || {
        let mut draft = store.create(&location, &store.access([&file.object], &location), Expect::Anything)?;
        builder.write_to(&mut draft).and_then(|written| draft.commit().map(|()| written))
    };
    let written = write().map_err(|error| format!("cannot write {location}: {error}"))?;
    let columns =
        plan.keys().flat_map(|&(leaf, kind)| footer.schema().leaf(leaf).map(|leaf| format!("{leaf} ({kind})")));
    let columns = if plan.is_empty() { "no column".into() } else { columns.collect::<Vec<_>>().join(", ") };
    report.lines.push(format!("indexed {columns} in {}", size(written)));
    Ok(())
}

/// With `must_name_columns`, a sidecar that cannot say what it held is an error, since nothing else does.
fn read_earlier(
    store: &Store,
    file: &DataFile,
    footer: &Footer,
    must_name_columns: bool,
    report: &mut Report<'_>,
) -> Result<Earlier, FileError> {
    let Some(sidecar) = &file.sidecar else { return Ok(Earlier::default()) };
    let options = ReadOptions::default();
    let directory = match store.run(Index::directory_decoder(sidecar.size, &options), sidecar) {
        Ok(directory) => directory,
        Err(error) if error.kind() == ErrorKind::ReadFailed => return Err(format!("its sidecar: {error}").into()),
        Err(error) if must_name_columns => return Err(format!("name the columns to index again: {error}").into()),
        Err(error) => {
            report.warnings.push(format!("the sidecar is replaced, and its columns are not kept: {error}"));
            return Ok(Earlier::default());
        }
    };
    let current = directory.check_current(footer, Some(&file.object.tags())).ok().and_then(|()| {
        let whole = store.run(Index::decoder(sidecar.size, &options), sidecar);
        whole.inspect_err(|error| report.warnings.push(format!("the sidecar is rebuilt: {error}"))).ok()
    });
    Ok(Earlier { columns: directory.columns(), current })
}

/// The earlier columns, found again by name, and the wanted ones. `rate` is for those or, with none, for all.
fn plan(
    footer: &Footer,
    earlier: &[IndexedColumn],
    wanted: &[(Column, IndexKind)],
    rate: Option<f64>,
    report: &mut Report<'_>,
) -> Plan {
    let mut plan = Plan::new();
    for column in earlier {
        match Column::new(&column.path).and_then(|name| leaf_to_index(footer, &name, column.kind, column.rate)) {
            Ok(leaf) => _ = plan.insert((leaf, column.kind), rate.filter(|_| wanted.is_empty()).unwrap_or(column.rate)),
            Err(error) => report.warnings.push(format!("a {} index is dropped: {error}", column.kind)),
        }
    }
    for (column, kind) in wanted {
        match leaf_to_index(footer, column, *kind, DEFAULT_RATE) {
            Ok(leaf) => {
                let planned = plan.entry((leaf, *kind)).or_insert(DEFAULT_RATE);
                *planned = rate.unwrap_or(*planned);
            }
            // A file may be older than a column.
            Err(error) if error.kind() == ErrorKind::OutOfRange => report.warnings.push(error.to_string()),
            Err(error) => report.errors.push(error.to_string()),
        }
    }
    plan
}

/// Feeds the builder every chunk of these leaves. Says, for each leaf, which chunks stay unindexed and why.
fn read_columns(
    store: &Store,
    file: &DataFile,
    footer: &Footer,
    builder: &IndexBuilder,
    leaves: BTreeSet<usize>,
    report: &mut Report<'_>,
) -> Result<Vec<String>, FileError> {
    let data = ColumnData::new(store.open(&file.object)?, footer);
    let index_chunk = |row_group, leaf| -> pqskip::Result<()> {
        let (mut chunk, in_list) = (builder.chunk(row_group, leaf)?, footer.schema().leaf(leaf)?.is_repeated());
        data.read(row_group, leaf, &mut |batch| {
            chunk.add_rows(if in_list { batch.rows } else { batch.nulls });
            chunk.add_view(&batch.values)
        })?;
        chunk.close()
    };
    let row_groups = 0..footer.row_group_count();
    let chunks: Vec<_> = leaves.iter().flat_map(|&leaf| row_groups.clone().map(move |group| (group, leaf))).collect();
    let failures = report.in_parallel(&chunks, |&(row_group, leaf)| match index_chunk(row_group, leaf) {
        Err(error) if matches!(error.kind(), ErrorKind::LimitExceeded | ErrorKind::OutOfMemory) => Err(error),
        outcome => Ok(outcome.err().map(|error| (leaf, row_group, error))),
    })?;
    let describe = |failures: &[(usize, usize, Error)]| {
        let (leaf, first, error) = &failures[0];
        let (column, groups) = (footer.schema().leaf(*leaf)?, count(failures.len(), "row group"));
        Ok(format!("column {column} is not indexed in {groups}, which a prune keeps; in row group {first}, {error}"))
    };
    failures.chunk_by(|a, b| a.0 == b.0).map(describe).collect()
}
