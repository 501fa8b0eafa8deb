//! The footer, the predicates and the pruner, on files that the parquet crate writes and on files made byte by byte.

mod constants;
mod crafted;
mod filter_decoder;
mod filter_rules;
mod footer;
mod host;
mod kept_pages;
mod limits;
mod nested;
mod page_rules;
mod property;
mod reading;
mod requests;
mod sample;
mod schema_rules;
mod statistics_rules;
mod value_rules;
mod writer_rules;
mod written;
