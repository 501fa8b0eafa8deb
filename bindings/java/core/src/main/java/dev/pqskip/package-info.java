/**
 * Tells a reader which Parquet row groups cannot match a predicate. A row group that holds a match is never skipped.
 *
 * <p>Most programs build a {@link dev.pqskip.Predicate} and give it to a {@link dev.pqskip.Pruner}. Whatever owns
 * native memory is a {@link dev.pqskip.Handle}; everything else is an immutable value. No argument may be null unless
 * its method says so.
 *
 * <p>Native code reads a direct buffer in place, even to copy it. Freeing one meanwhile, or shortening the file that it
 * maps, can crash the JVM. A heap buffer has no such risk.
 */
package dev.pqskip;
