//! What a caller asks of an index.

/// The changes to make to the columns that an index remembers. The default changes none, and only refreshes.
///
/// Columns are named as in SQL: `id`, `"Order Id"`, `address.city`, `items.sku`, or a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Columns whose values to index.
    pub bloom: Vec<String>,
    /// Columns whose words to index.
    pub tokens: Vec<String>,
    /// Columns in which any text is to be found.
    pub substrings: Vec<String>,
    /// Columns whose least and greatest values and nulls to record.
    pub bounds: Vec<String>,
    /// Columns to remove, with all their kinds of index.
    pub drop: Vec<String>,
    /// The false-positive rate of the columns that are added or, if none is, of all.
    pub rate: Option<f64>,
    /// Give each file of a folder a sidecar, and the folder no index.
    pub per_file: bool,
}
