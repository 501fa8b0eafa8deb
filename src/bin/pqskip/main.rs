//! The `pqskip` command.

fn main() {}
