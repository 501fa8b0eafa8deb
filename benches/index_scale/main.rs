//! How the index grows with a table's files and with a row group's size, and what building costs beside decoding.
//!
//! Everything is in memory, on one thread. An argument chooses one of `files`, `decoding` and `row-group`.

#[path = "../scale/allocator.rs"]
mod allocator;
mod building;
mod host;
mod many_files;

fn main() {
    let chosen = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts: [(&str, fn()); 3] =
        [("files", many_files::run), ("decoding", building::beside_decoding), ("row-group", building::one_row_group)];
    for (_, run) in parts.into_iter().filter(|(name, _)| chosen.as_ref().is_none_or(|chosen| chosen == name)) {
        run();
    }
}
