/**
 * pqskip for Spark 4. {@link dev.pqskip.spark.PqskipExtensions} prunes Parquet scans, and
 * {@link dev.pqskip.spark.IndexJob} builds the sidecars of a table.
 */
package dev.pqskip.spark;
