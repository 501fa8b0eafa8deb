/**
 * Tells a reader which Parquet row groups cannot match a predicate. A row group that holds a match is never skipped.
 *
 * <p>Most programs build a {@link dev.pqskip.Predicate} and give it to a {@link dev.pqskip.Pruner}. Whatever owns
 * native memory is a {@link dev.pqskip.Handle}; everything else is an immutable value. No argument may be null unless
 * its method says so.
 */
package dev.pqskip;
