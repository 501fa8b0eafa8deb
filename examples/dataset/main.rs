//! Looks for an integer in a folder of Parquet files. A second run reads no footer.
//!
//! `cargo run --example dataset -- samples target/samples.cache user_id 424242`

mod host;

use std::env;
use std::error::Error;

use pqskip::predicate::{Comparison, Predicate};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, cache, column, value] = &arguments[..] else {
        return Err("usage: dataset FOLDER CACHE COLUMN INTEGER".into());
    };
    let table = host::Table::open(folder.as_ref(), cache.as_ref())?;
    for note in table.dataset.notes() {
        eprintln!("note: {}", note.message().escape_debug());
    }
    let predicate = Predicate::compare(column.as_str(), Comparison::Equal, value.parse::<i64>()?);
    for (file, answer) in table.dataset.files().iter().zip(table.prune(&predicate)?) {
        let name = file.entry().name.escape_ascii();
        match answer.map(|verdicts| verdicts.kept().collect::<Vec<_>>()) {
            Ok(kept) if kept.is_empty() => {}
            Ok(kept) => println!("{name}: read row groups {kept:?}"),
            Err(_) => println!("{name}: read all of it"),
        }
    }
    Ok(())
}
