/**
 * pqskip for parquet-java. {@link dev.pqskip.parquet.ParquetPruner} opens readers on the row groups that a filter may
 * match, {@link dev.pqskip.parquet.TextFilters} adds filters for text, and {@link dev.pqskip.parquet.Sidecars} indexes
 * files.
 */
package dev.pqskip.parquet;
