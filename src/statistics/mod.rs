//! Which of a file's statistics can be believed, and what they prove.

mod chunk;
mod summary;

pub(crate) use summary::Summary;
