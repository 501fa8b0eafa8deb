//! Looks for an integer in a folder of Parquet files. A second run reads no footer.
//!
//! `cargo run --example dataset -- samples target/samples.cache user_id 424242`

mod host;

use std::env;
use std::error::Error;

use pqskip::dataset::{FileAnswer, FileVerdicts};
use pqskip::predicate::{Comparison, Predicate};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, cache, column, value] = &arguments[..] else {
        return Err("usage: dataset FOLDER CACHE COLUMN INTEGER".into());
    };
    let predicate = Predicate::compare(column.as_str(), Comparison::Equal, value.parse::<i64>()?);
    let table = host::Table::open(folder.as_ref(), cache.as_ref())?;
    for FileVerdicts { file, answer, .. } in table.prune(&predicate)? {
        let name = table.files.entries()[file].name.escape_ascii();
        match answer {
            _ if !answer.keeps() => {}
            FileAnswer::Verdicts(verdicts) => println!("{name}: read rows {:?}", verdicts.rows().ranges()),
            _ => println!("{name}: read all of it"),
        }
    }
    Ok(())
}
