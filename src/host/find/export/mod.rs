//! Rows as CSV, JSON Lines, text and Parquet. Arrow's writers do the work, and this gives them what they cannot take.

mod parquet_file;
mod text;

pub use parquet_file::ParquetFile;
pub use text::{cells, csv, json_lines};
