// pqskip: which parts of Parquet files cannot match a predicate. Apache License 2.0.
// Generated from src/ffi by cbindgen; do not edit.
//
// These conventions hold for every function.
//
// Errors. Whatever can fail returns a pqskip_status. If `error` is not NULL, it is set to NULL on success, and
// on failure to an object that you free. Failure never reads as "absent": a failed call leaves an output
// handle NULL, and fills its other outputs with "may be present" or "keep". No panic crosses this boundary.
//
// Pointers. NULL where a value is needed is an error. NULL with a length of 0 is an empty array. Any other
// pointer must be valid for its type and length during the call, and an output must not overlap another
// argument. Nothing that you pass is used after the call, unless the function says so.
//
// Handles are opaque, and each is freed once by its type's _free, which ignores NULL. Children keep their
// parents alive, so free them in any order. Where a type says that threads may share it, that covers the
// calls that take it as const; a call that does not needs the handle to itself. Any handle may move between
// threads.
//
// Flags are integers: 0 is false, and anything else is true. Text is UTF-8, given with its length.
// Bitmaps are LSB first, as Arrow's are, and a set bit means "may be present".
//
// Lending bytes. A function that takes `data`, `length`, `release` and `context` always consumes them:
// `release` runs exactly once, also when the call fails. Until then the bytes must stay unchanged; they are
// never written, and need no alignment. A NULL `release` means "copy now".


#ifndef PQSKIP_H
#define PQSKIP_H

#include <stddef.h>
#include <stdint.h>

// The structs of the Arrow C Data Interface. Your Arrow library's header defines them, before or after this one.
struct ArrowSchema;
struct ArrowArray;

// The name of the manifest in the folder of a table's index.
#define PQSKIP_MANIFEST_NAME "_manifest"

// The release of this header, as major * 1000000 + minor * 1000 + patch.
#define PQSKIP_VERSION 1001000

// The most parts that a path has.
#define PQSKIP_MAX_PATH_PARTS 256

// For a LIKE that has no escape character.
#define PQSKIP_NO_ESCAPE -1

// The usual false-positive rate of an index of values. A list of 1,000 absent keys keeps one granule in 1,000.
// For an index of text, ask `pqskip_index_kind_default_fpp`.
#define PQSKIP_DEFAULT_INDEX_FPP 0.000001

// In any decoder, the sources from this one on are segments of a table's index. `pqskip_segment_name` names them.
#define PQSKIP_FIRST_SEGMENT_SOURCE 4611686018427387904

// How much a segment's builder may well hold before it spills.
#define PQSKIP_SPILL_BYTES 100663296

// Bytes that the library made, such as an encoded filter. Threads may share it.
typedef struct pqskip_buffer pqskip_buffer;

// Takes every value of one column chunk, in any order and any number of batches. One thread at a time may use it.
//
// The chunk is indexed only once it is closed. If any call on it fails, it stays unindexed, and a prune keeps it.
typedef struct pqskip_chunk_builder pqskip_chunk_builder;

// A column by its path, in no file in particular. A list is named by its own path, not by that of its element.
// Threads may share it.
typedef struct pqskip_column pqskip_column;

// The columns that have one value in all of a file. Let the files of a folder share one. Threads may share it.
typedef struct pqskip_constants pqskip_constants;

// The footers of many files. It owns its bytes. Threads may share it.
//
// Files are numbered as in the listing. In a dataset's decoders, file `i` is source `2 * i`, and its sidecar is source
// `2 * i + 1`. A number out of range is `PQSKIP_ERROR_OUT_OF_RANGE`. Slices last as long as the dataset.
typedef struct pqskip_dataset pqskip_dataset;

// The answers for each file of a dataset. Threads may share it.
typedef struct pqskip_dataset_verdicts pqskip_dataset_verdicts;

// Makes a result from bytes that you read for it. One thread at a time may use it.
//
// Make one with a `pqskip_decoder_for_` function. Decode, push or fail each range that it needs, and repeat until it
// is ready. Then call the `pqskip_decoder_take_` function for its kind of result. One that gives a series of
// results goes on in the same way until it is finished. It may be freed at any point.
typedef struct pqskip_decoder pqskip_decoder;

// A failure's code and cause. Threads may share it.
typedef struct pqskip_error pqskip_error;

// Files to prune, whose footers are read only when they are needed, and then kept. Threads may share it.
//
// In its decoders, file `i` of the listing is source `2 * i`, and its sidecar is source `2 * i + 1`. The segments of
// its index are sources from `PQSKIP_FIRST_SEGMENT_SOURCE` on.
typedef struct pqskip_file_set pqskip_file_set;

// The tags that bind a sidecar or a cached footer to one version of a file, since an edit can leave its size and
// footer as they were. The ETag decides where both sides have one, else the mtime; with neither in common, what was
// stored is stale. Threads may share it.
typedef struct pqskip_file_tags pqskip_file_tags;

// What a Parquet file says about itself. It owns its bytes. Threads may share it.
//
// Its leaves are the columns that hold values. Leaves and row groups are numbered from 0 in the file's order, as
// every Parquet reader numbers them. A number out of range is `PQSKIP_ERROR_OUT_OF_RANGE`.
typedef struct pqskip_footer pqskip_footer;

// A sidecar, opened to learn what it holds and whether it is current. A prune does not need one. Threads may share it.
typedef struct pqskip_index pqskip_index;

// Builds the index of one file. Threads may share it, and so build its chunks side by side.
//
// For a sidecar, add the columns, then open, feed and close a chunk for each of their row groups, then finish. One
// from a `pqskip_segment_builder` has its columns already, and is finished there.
typedef struct pqskip_index_builder pqskip_index_builder;

// What a refresh changes in the columns that an index remembers. Threads may share it.
//
// A column is named by the parts of its path, as in `pqskip_column_from_path`.
typedef struct pqskip_index_changes pqskip_index_changes;

// Where the index of a folder may be. Use the first candidate that has a manifest, both to prune and to refresh, so
// that hosts find each other's. Threads may share it.
typedef struct pqskip_index_places pqskip_index_places;

// A file that an open index covers, in the version that it has now. Threads may share it.
typedef struct pqskip_indexed_file pqskip_indexed_file;

// The files of a dataset, numbered from 0 in the order in which you add them. Threads may share it.
typedef struct pqskip_listing pqskip_listing;

// Where some rows of some leaves lie in a file. Threads may share it.
typedef struct pqskip_pages pqskip_pages;

// A condition on rows, in SQL's three-valued logic: a row matches where it is true. Threads may share it.
//
// It keeps what it needs of the columns, values and predicates that it is made from, so free those when you like.
// It remembers how its literals were bound and hashed, so use one for all the files of a query.
typedef struct pqskip_predicate pqskip_predicate;

// How a decoder shapes its requests. No option changes a result. A decoder copies them when it is made, and takes
// NULL for the defaults. Threads may share it.
typedef struct pqskip_read_options pqskip_read_options;

// Brings a table's index up to date. One thread at a time may use it.
//
// Start a round, run its tasks side by side, and complete or fail each. Repeat until a round has none. Replace the
// manifest in one step, and only then delete the retired segments. Segments never change, so a run that stops anywhere
// leaves the index as its last manifest has it. Hold a lock meanwhile, or replace only the manifest that you read.
typedef struct pqskip_refresh pqskip_refresh;

// A prune, as you ask for it. Threads may share it.
//
// By default it covers the whole file, with every kind of evidence. A row is in scope if each call that narrows it
// includes the row. Nothing is read for the others, and a row group with none in scope is skipped.
typedef struct pqskip_request pqskip_request;

// A split-block bloom filter, bit for bit as the Parquet format defines it. Threads may share it.
//
// Values are hashed as their column stores them, so pick the function by the column's physical type: 8- and 16-bit
// integers are i32, and unsigned ones keep their bits.
//
// A filter over lent bytes reads them in place. Its first insert, union or fold copies them, and lets go of them.
typedef struct pqskip_sbbf pqskip_sbbf;

// A literal with a type of its own. It is bound anew to each file's column, exactly or not at all; a file where it
// cannot be bound is kept, with a warning. Threads may share it.
typedef struct pqskip_scalar pqskip_scalar;

// The values of an IN list, which may be a join's million keys: add them an array at a time. They are copied, and
// then hashed once for each physical type that they meet. Threads may share it.
//
// A list with a value missing would lose rows, so once a call fails to add to it, every use of it fails.
typedef struct pqskip_scalar_list pqskip_scalar_list;

// A file's columns, from its footer or from an index. Threads may share it.
typedef struct pqskip_schema pqskip_schema;

// One attempt at a task. Threads may share it, and so read its files side by side.
//
// For each of the task's files, get an index builder from `pqskip_decoder_for_segment_file`, feed the chunks of its
// leaves to read, and close the file. One that you do not close is left to the next refresh. Then store what
// `pqskip_decoder_for_segment` gives.
typedef struct pqskip_segment_builder pqskip_segment_builder;

// The index of a table, as one manifest describes it. Open it once for many queries. Threads may share it.
//
// A refresh deletes the segments that it has merged. A prune that misses one keeps its files, so open the index again
// when the manifest changes.
typedef struct pqskip_table_index pqskip_table_index;

// What is to go into one new segment: files to read, or segments to merge. A `pqskip_segment_builder` runs it, on any
// machine. Threads may share it.
typedef struct pqskip_task pqskip_task;

// The set of terms in a block of text. A term that checks as absent is certainly not there. If memory runs out
// while adding, every bit is set, so that no term that was missed checks as absent. Threads may share it.
typedef struct pqskip_token_filter pqskip_token_filter;

// Gathers items, and then sizes a token filter by how many are distinct. Threads may share it.
typedef struct pqskip_token_filter_builder pqskip_token_filter_builder;

// A list of tokens, in the order in which they occur, repeats included. A token is a maximal run of ASCII
// letters and digits, lower-cased; every other byte separates. Threads may share it.
typedef struct pqskip_tokens pqskip_tokens;

// The answers for one file: whether each row group is kept, and why. Threads may share it.
typedef struct pqskip_verdicts pqskip_verdicts;

// A batch of BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 values that stay in your memory. Threads may share it.
//
// A view borrows the arrays and buffers that it is made from: keep them alive and unchanged while you use it.
// It never writes to them. Bounds are checked once, when it is made.
//
// `validity` is NULL, or a bitmap of `count` bits in which a clear bit marks a null. A null has length 0, and
// whatever the layout says of its place is ignored.
typedef struct pqskip_view pqskip_view;

// The columns that an index builds for each new file. A column counts once for each of its kinds. Threads may share
// it.
typedef struct pqskip_wanted_columns pqskip_wanted_columns;

// `PQSKIP_OK`, or one of the `PQSKIP_ERROR_` codes. Later releases may add codes.
typedef int32_t pqskip_status;

// Borrowed bytes. Text is UTF-8 and does not end in a NUL.
typedef struct {
  // The first byte. May be NULL if `length` is 0.
  const uint8_t *data;
  // How many bytes.
  size_t length;
} pqskip_slice;

// What `pqskip_decoder_decode` answers: one of the `PQSKIP_STEP_` constants.
typedef int32_t pqskip_step;

// Bytes of one of your files. The function that makes a decoder says how it numbers its sources.
typedef struct {
  // Which file.
  uint64_t source;
  // The first byte, from the start of the file.
  uint64_t offset;
  // How many bytes.
  uint64_t length;
} pqskip_range;

// Gives lent bytes back to the host. It runs exactly once, on the thread that drops the last reference.
// It must not throw, and must not use the handle whose call it runs in.
typedef void (*pqskip_release_fn)(void *context);

// How a column's values are stored: one of the `PQSKIP_PHYSICAL_` constants, which are the format's numbers.
typedef int32_t pqskip_physical_type;

// One of the `PQSKIP_LEAF_` constants.
typedef int32_t pqskip_leaf_property;

// One of the `PQSKIP_ROW_GROUP_` constants.
typedef int32_t pqskip_row_group_property;

// One of the `PQSKIP_CHUNK_` constants.
typedef int32_t pqskip_chunk_property;

// One of the `PQSKIP_COMPARE_` constants.
typedef int32_t pqskip_comparison;

// The unit of a time or a timestamp: one of the `PQSKIP_UNIT_` constants.
typedef int32_t pqskip_time_unit;

// One of the `PQSKIP_INDEX_COLUMN_` constants.
typedef int32_t pqskip_index_column_property;

// What a column's index serves: one of the `PQSKIP_KIND_` constants.
typedef int32_t pqskip_index_kind;

// One data page of a column chunk.
typedef struct {
  // Where its header starts in the file.
  uint64_t offset;
  // Its stored size, with the header.
  uint64_t length;
  // Its first row, counted from the file's first.
  uint64_t first_row;
  // How many rows it has.
  uint64_t row_count;
  // 0 only if it is known to decode without its chunk's dictionary.
  uint8_t needs_dictionary;
  // 1 if it holds one of the rows that were asked for.
  uint8_t is_wanted;
} pqskip_page;

// A table, and the folder of its index. The slices last as long as the places that gave it.
typedef struct {
  // The folder from which the index names files.
  pqskip_slice table;
  // The folder of the segments, and of the file `PQSKIP_MANIFEST_NAME`.
  pqskip_slice folder;
  // How the index's names of the files in the folder that you asked about start: empty, or with a / at its end.
  pqskip_slice prefix;
} pqskip_index_place;

// Why a row group is skipped or kept: one of the `PQSKIP_REASON_` constants. Later releases may add some, so ask
// `pqskip_verdicts_keeps` what to read.
typedef int32_t pqskip_reason;

// Some rows of a file, counted from its first.
typedef struct {
  // The first of them.
  uint64_t start;
  // The one after the last.
  uint64_t end;
} pqskip_row_range;

// Kinds of evidence: `PQSKIP_EVIDENCE_` constants, joined with |.
typedef uint32_t pqskip_evidence;

// The pages of one column chunk. Read the dictionary if it is wanted, and then each page that is.
typedef struct {
  // The chunk's row group.
  size_t row_group;
  // The chunk's leaf.
  size_t leaf;
  // All its data pages, in order. They last as long as the `pqskip_pages`.
  const pqskip_page *pages;
  // How many there are.
  size_t page_count;
  // Where its dictionary page starts.
  uint64_t dictionary_offset;
  // The stored size of that page, or 0 if there is none.
  uint64_t dictionary_length;
  // 1 if a wanted page needs the dictionary.
  uint8_t is_dictionary_wanted;
  // 0 if its pages are not known. It then has one, which is the whole chunk with its dictionary.
  uint8_t is_located;
} pqskip_chunk_pages;

// One of the `PQSKIP_FILE_` constants.
typedef int32_t pqskip_file_property;

// How a drift group differs from the largest: one of the `PQSKIP_DIFFERENCE_` constants. Later releases may add some.
typedef int32_t pqskip_difference_kind;

// What a note is about: one of the `PQSKIP_NOTE_` constants. Later releases may add some.
typedef int32_t pqskip_note_kind;

// What a file under a table's folder is to the table: one of the `PQSKIP_MEMBERSHIP_` constants.
typedef int32_t pqskip_membership;

// One of the `PQSKIP_REFRESH_` constants.
typedef int32_t pqskip_refresh_property;

// One of the `PQSKIP_READERS_` constants.
typedef int32_t pqskip_readers_kind;

// Who may read something. An index or a cache reveals values, so it is for only those who may read all that it covers.
//
// Join with `pqskip_readers_and` those of each covered file, of each folder above one that is not also above the
// index, and of the file that you replace.
typedef struct {
  // Who they are.
  pqskip_readers_kind kind;
  // For `PQSKIP_READERS_GROUP`, the group. Any number that tells groups apart will do.
  uint64_t group;
} pqskip_readers;

// What a leaf's values mean: one of the `PQSKIP_LOGICAL_` constants. Later releases may add some.
typedef int32_t pqskip_logical_type;

// What the footer alone tells of a chunk's bloom filter: one of the `PQSKIP_FILTER_` constants. Later releases may
// add some.
typedef int32_t pqskip_filter_status;

// The call succeeded.
#define PQSKIP_OK 0

// An argument is NULL, or is not one that the call accepts.
#define PQSKIP_ERROR_INVALID_ARGUMENT 1

// An index or a byte range lies outside its container.
#define PQSKIP_ERROR_OUT_OF_RANGE 2

// The call is not valid at this point, such as a push after the end.
#define PQSKIP_ERROR_INVALID_STATE 3

// Stored bytes do not follow their format.
#define PQSKIP_ERROR_CORRUPT 4

// The input is valid, but uses something that this release does not know.
#define PQSKIP_ERROR_UNSUPPORTED 5

// The input is encrypted.
#define PQSKIP_ERROR_ENCRYPTED 6

// The input is past a documented limit.
#define PQSKIP_ERROR_LIMIT_EXCEEDED 7

// A large allocation failed.
#define PQSKIP_ERROR_OUT_OF_MEMORY 8

// The host failed a range that the result cannot do without.
#define PQSKIP_ERROR_READ_FAILED 9

// A bug in pqskip, which was contained. Free the handles that the call was changing.
#define PQSKIP_ERROR_PANIC 10

#define PQSKIP_PHYSICAL_BOOLEAN 0

#define PQSKIP_PHYSICAL_INT32 1

#define PQSKIP_PHYSICAL_INT64 2

#define PQSKIP_PHYSICAL_INT96 3

#define PQSKIP_PHYSICAL_FLOAT 4

#define PQSKIP_PHYSICAL_DOUBLE 5

#define PQSKIP_PHYSICAL_BYTE_ARRAY 6

#define PQSKIP_PHYSICAL_FIXED_LEN_BYTE_ARRAY 7

#define PQSKIP_UNIT_SECONDS 0

#define PQSKIP_UNIT_MILLIS 1

#define PQSKIP_UNIT_MICROS 2

#define PQSKIP_UNIT_NANOS 3

// There is nothing more to do: every result has been announced, or the call failed.
#define PQSKIP_STEP_FINISHED 0

// Push or fail the ranges, then decode again.
#define PQSKIP_STEP_NEED 1

// A result can be taken. This is said once for each.
#define PQSKIP_STEP_READY 2

// The physical type says it all. That includes a signed INT32 or INT64 of full width.
#define PQSKIP_LOGICAL_NONE 0

// One whose values pqskip does not compare, such as INTERVAL or GEOMETRY.
#define PQSKIP_LOGICAL_OTHER 1

#define PQSKIP_LOGICAL_STRING 2

#define PQSKIP_LOGICAL_ENUM 3

#define PQSKIP_LOGICAL_JSON 4

#define PQSKIP_LOGICAL_BSON 5

#define PQSKIP_LOGICAL_UUID 6

#define PQSKIP_LOGICAL_FLOAT16 7

#define PQSKIP_LOGICAL_INTEGER 8

#define PQSKIP_LOGICAL_DECIMAL 9

#define PQSKIP_LOGICAL_DATE 10

#define PQSKIP_LOGICAL_TIME 11

#define PQSKIP_LOGICAL_TIMESTAMP 12

// A `pqskip_physical_type`.
#define PQSKIP_LEAF_PHYSICAL_TYPE 0

// A `pqskip_logical_type`.
#define PQSKIP_LEAF_LOGICAL_TYPE 1

// 1 if a row may have no value for it.
#define PQSKIP_LEAF_IS_NULLABLE 2

// 1 if it lies in a list or a map.
#define PQSKIP_LEAF_IS_REPEATED 3

// Of a FIXED_LEN_BYTE_ARRAY: its length.
#define PQSKIP_LEAF_LENGTH 4

// Of an INTEGER: its width in bits.
#define PQSKIP_LEAF_BITS 5

// Of an INTEGER: 1 if it is signed.
#define PQSKIP_LEAF_IS_SIGNED 6

// Of a DECIMAL: its precision.
#define PQSKIP_LEAF_PRECISION 7

// Of a DECIMAL: its scale.
#define PQSKIP_LEAF_SCALE 8

// Of a TIME or a TIMESTAMP: a `pqskip_time_unit`.
#define PQSKIP_LEAF_TIME_UNIT 9

// Of a TIME or a TIMESTAMP: 1 if it is adjusted to UTC.
#define PQSKIP_LEAF_IS_UTC 10

// Its rows.
#define PQSKIP_ROW_GROUP_ROW_COUNT 0

// The number of its first row within the file.
#define PQSKIP_ROW_GROUP_FIRST_ROW 1

// Where its first chunk starts.
#define PQSKIP_ROW_GROUP_OFFSET 2

// The stored size of its chunks.
#define PQSKIP_ROW_GROUP_COMPRESSED_BYTES 3

// The size of its chunks before compression.
#define PQSKIP_ROW_GROUP_UNCOMPRESSED_BYTES 4

// The optional `file_offset` field as written. Some writers get it wrong, but readers place row groups by it.
#define PQSKIP_ROW_GROUP_DECLARED_OFFSET 5

// The optional `total_compressed_size` field as written.
#define PQSKIP_ROW_GROUP_DECLARED_COMPRESSED_BYTES 6

// Its values, nulls included. Optional.
#define PQSKIP_CHUNK_VALUE_COUNT 0

// The `null_count` of its statistics. Optional: without it, the count is unknown.
#define PQSKIP_CHUNK_NULL_COUNT 1

// Where its first page starts.
#define PQSKIP_CHUNK_OFFSET 2

// Its stored size.
#define PQSKIP_CHUNK_COMPRESSED_BYTES 3

// Its size before compression.
#define PQSKIP_CHUNK_UNCOMPRESSED_BYTES 4

// Where its first data page starts.
#define PQSKIP_CHUNK_DATA_PAGE_OFFSET 5

// The optional `dictionary_page_offset` field as written. Some writers put 0 for none.
#define PQSKIP_CHUNK_DICTIONARY_PAGE_OFFSET 6

// The optional `bloom_filter_offset` field as written.
#define PQSKIP_CHUNK_FILTER_OFFSET 7

// The optional `bloom_filter_length` field as written.
#define PQSKIP_CHUNK_FILTER_LENGTH 8

// A `pqskip_filter_status`.
#define PQSKIP_CHUNK_FILTER_STATUS 9

// 1 if its data lies in another file.
#define PQSKIP_CHUNK_IS_EXTERNAL 10

// 1 if it is encrypted.
#define PQSKIP_CHUNK_IS_ENCRYPTED 11

// The chunk has none in this file.
#define PQSKIP_FILTER_ABSENT 0

// It may be read and probed.
#define PQSKIP_FILTER_USABLE 1

// No writer's filter of such a column proves anything.
#define PQSKIP_FILTER_IGNORED 2

// Its writer is known to leave values out.
#define PQSKIP_FILTER_DISTRUSTED 3

// Its offset or length cannot be right.
#define PQSKIP_FILTER_DAMAGED 4

#define PQSKIP_COMPARE_EQUAL 0

#define PQSKIP_COMPARE_NOT_EQUAL 1

#define PQSKIP_COMPARE_LESS 2

#define PQSKIP_COMPARE_LESS_OR_EQUAL 3

#define PQSKIP_COMPARE_GREATER 4

#define PQSKIP_COMPARE_GREATER_OR_EQUAL 5

// Equality, IN and list containment, for any type.
#define PQSKIP_KIND_BLOOM 0

// Whole words of text, and the patterns that bound a word on both sides.
#define PQSKIP_KIND_TOKENS 1

// Any three or more bytes of text in a row, as in LIKE '%needle%'.
#define PQSKIP_KIND_SUBSTRINGS 2

// Ranges and tests for null, by the true bounds and null count of each granule.
#define PQSKIP_KIND_BOUNDS 3

// Its leaf in the file that was indexed.
#define PQSKIP_INDEX_COLUMN_LEAF 0

// A `pqskip_index_kind`.
#define PQSKIP_INDEX_COLUMN_KIND 1

// The size of its filters.
#define PQSKIP_INDEX_COLUMN_BYTES 2

// How many of its chunks are not indexed, and so are always kept.
#define PQSKIP_INDEX_COLUMN_UNINDEXED_CHUNKS 3

// Kept: all the evidence allows a match.
#define PQSKIP_REASON_MAY_MATCH 0

// Kept: a filter or an index might have ruled it out, but it has none that serves.
#define PQSKIP_REASON_NO_FILTER 1

// Kept: the predicate cannot be applied to this file.
#define PQSKIP_REASON_PREDICATE_NOT_USABLE 2

// Kept: its writer is known to get this evidence wrong.
#define PQSKIP_REASON_WRITER_DISTRUSTED 3

// Kept: the sidecar index is stale, damaged or of a newer format.
#define PQSKIP_REASON_INDEX_IGNORED 4

// Kept: its filter is damaged, or of an unknown kind.
#define PQSKIP_REASON_FILTER_DAMAGED 5

// Kept: you failed a range.
#define PQSKIP_REASON_READ_FAILED 6

// Skipped: it has no rows.
#define PQSKIP_REASON_NO_ROWS 7

// Skipped: no value of the column's type can match, as in x = NULL.
#define PQSKIP_REASON_NEVER_TRUE 8

// Skipped by its bounds or its counts of nulls and NaN.
#define PQSKIP_REASON_STATISTICS 9

// Skipped by the sidecar index.
#define PQSKIP_REASON_INDEX 10

// Skipped by the file's own bloom filter.
#define PQSKIP_REASON_FILTER 11

// Skipped by a value that the whole file has, such as that of a partition folder.
#define PQSKIP_REASON_CONSTANTS 12

// Skipped by the bounds and counts of its pages.
#define PQSKIP_REASON_PAGE_INDEX 13

// Skipped: the request leaves it out.
#define PQSKIP_REASON_OUT_OF_SCOPE 14

// Values that the whole file has.
#define PQSKIP_EVIDENCE_CONSTANTS 1

// pqskip's own index, of the table or in a sidecar.
#define PQSKIP_EVIDENCE_INDEX 2

// Each chunk's bounds and counts, in the footer.
#define PQSKIP_EVIDENCE_STATISTICS 4

// The file's own bloom filters.
#define PQSKIP_EVIDENCE_BLOOM_FILTERS 8

// Each page's bounds and counts.
#define PQSKIP_EVIDENCE_PAGE_INDEX 16

// Its size, as listed.
#define PQSKIP_FILE_SIZE 0

// Its sidecar's size, as listed, if it has one.
#define PQSKIP_FILE_SIDECAR_SIZE 1

// The number of its first row within the dataset. An unreadable file counts as one of no rows.
#define PQSKIP_FILE_FIRST_ROW 2

// Its rows, if it is readable.
#define PQSKIP_FILE_ROW_COUNT 3

// Its row groups, if it is readable.
#define PQSKIP_FILE_ROW_GROUP_COUNT 4

// 1 if the cache answered for it, so that it was not read.
#define PQSKIP_FILE_IS_FROM_CACHE 5

// It has a column that the largest group lacks.
#define PQSKIP_DIFFERENCE_ADDED 0

// It lacks a column that the largest group has.
#define PQSKIP_DIFFERENCE_MISSING 1

// A column has another type.
#define PQSKIP_DIFFERENCE_RETYPED 2

// A column is nullable in only one of the two.
#define PQSKIP_DIFFERENCE_NULLABILITY 3

// The columns that both have stand in another order.
#define PQSKIP_DIFFERENCE_REORDERED 4

// A file is unreadable. Each has its own note.
#define PQSKIP_NOTE_UNREADABLE 0

// Some files have a column in another type than most do.
#define PQSKIP_NOTE_COLUMN_RETYPED 1

// Some files lack a column.
#define PQSKIP_NOTE_COLUMN_MISSING 2

// Some files' filters or bounds are set aside, because their writer is known to get them wrong.
#define PQSKIP_NOTE_WRITER_DISTRUSTED 3

// Some files have no usable bloom filter for a column or, if the note names none, no file has any.
#define PQSKIP_NOTE_NO_FILTERS 4

// Some files have no row group of 1 MiB or more, before compression.
#define PQSKIP_NOTE_SMALL_ROW_GROUPS 5

// Some files have a row group of more than 1 GiB, as stored.
#define PQSKIP_NOTE_LARGE_ROW_GROUPS 6

// It belongs. If it is not Parquet, it is damaged.
#define PQSKIP_MEMBERSHIP_DATA 0

// It belongs if it starts as Parquet. If not, it is a README or the like.
#define PQSKIP_MEMBERSHIP_DATA_IF_PARQUET 1

// It is left out, as Spark, Hive and Arrow do. DuckDB and Polars would read it, so tell the user.
#define PQSKIP_MEMBERSHIP_HIDDEN 2

// It is left out. Tell the user if it starts as Parquet.
#define PQSKIP_MEMBERSHIP_HIDDEN_IF_PARQUET 3

// It is an engine's or pqskip's own. Leave it out in silence. Such a folder need not be listed.
#define PQSKIP_MEMBERSHIP_MACHINERY 4

// Files that needed nothing.
#define PQSKIP_REFRESH_CURRENT 0

// Files that were new or changed, or lacked a column.
#define PQSKIP_REFRESH_READ 1

// Files that were known, by their bytes, as copies of what was indexed.
#define PQSKIP_REFRESH_REBOUND 2

// Files that are gone.
#define PQSKIP_REFRESH_FORGOTTEN 3

// Segments that were merged into others.
#define PQSKIP_REFRESH_MERGED_SEGMENTS 4

// Only the user who writes the index. A failed call gives this.
#define PQSKIP_READERS_OWNER 0

// The members of a group as well.
#define PQSKIP_READERS_GROUP 1

// Every user.
#define PQSKIP_READERS_EVERYONE 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The buffer's bytes, which last as long as it does.
pqskip_status pqskip_buffer_bytes(const pqskip_buffer *buffer, pqskip_slice *out, pqskip_error **error);

// Frees a buffer.
void pqskip_buffer_free(pqskip_buffer *buffer);

// The status that the failed call returned. For NULL, `PQSKIP_OK`.
pqskip_status pqskip_error_code(const pqskip_error *error);

// The cause, as UTF-8 that ends in a NUL and lasts as long as the error. For NULL, an empty string.
const char *pqskip_error_message(const pqskip_error *error);

// Frees an error.
void pqskip_error_free(pqskip_error *error);

// The `PQSKIP_VERSION` of the library that is loaded. A later one of the same major release serves this header.
uint32_t pqskip_version(void);

// The same as text, such as "1.1.0". It ends in a NUL, and lasts as long as the library is loaded.
const char *pqskip_version_string(void);

// Raises a panic inside the library, and so always returns `PQSKIP_ERROR_PANIC`. It prints nothing.
//
// Call it from a test of your own if you link pqskip statically: a link that drops the unwind tables aborts here,
// and not in production.
pqskip_status pqskip_check_unwinding(pqskip_error **error);

// Goes as far as the pushed bytes allow. Asking again before a push gives the same ranges. After an error here, the
// decoder gives only that error.
//
// The ranges are all that it knows it needs, sorted and disjoint, so read them side by side. The array lasts until
// the next decode, and pushes do not change it. Unless the step is `PQSKIP_STEP_NEED`, `count` is 0.
pqskip_status pqskip_decoder_decode(pqskip_decoder *decoder,
                                    pqskip_step *step,
                                    const pqskip_range **ranges,
                                    size_t *count,
                                    pqskip_error **error);

// Lends the bytes of `range`. They may come in advance, larger than asked, or in adjacent pieces.
//
// A `length` that differs from the range's is an error, and so is a push after the end. A refused push changes
// nothing, so after a short read, fail the range.
pqskip_status pqskip_decoder_push(pqskip_decoder *decoder,
                                  pqskip_range range,
                                  const uint8_t *data,
                                  size_t length,
                                  pqskip_release_fn release,
                                  void *context,
                                  pqskip_error **error);

// Pushes `buffers[i]` for each `ranges[i]`, up to the first that is refused. The buffers are lent together:
// `release` runs once, when the last of them is let go.
pqskip_status pqskip_decoder_push_many(pqskip_decoder *decoder,
                                       const pqskip_range *ranges,
                                       const pqskip_slice *buffers,
                                       size_t count,
                                       pqskip_release_fn release,
                                       void *context,
                                       pqskip_error **error);

// Reports that `range` cannot be read. A prune keeps whatever rested on it; a decoder that cannot do without it
// fails with `PQSKIP_ERROR_READ_FAILED`. `reason` is quoted in the warning or the error, and need not be UTF-8.
pqskip_status pqskip_decoder_fail(pqskip_decoder *decoder,
                                  pqskip_range range,
                                  const char *reason,
                                  size_t length,
                                  pqskip_error **error);

// Frees a decoder, with the bytes that it holds and the results that were not taken.
void pqskip_decoder_free(pqskip_decoder *decoder);

// Makes the default options, which suit a local disk.
pqskip_status pqskip_read_options_new(pqskip_read_options **out, pqskip_error **error);

// What one request costs, in bytes: two ranges are merged if the gap between them is no larger. About 1 MiB suits
// object storage.
pqskip_status pqskip_read_options_set_request_cost(pqskip_read_options *options, uint64_t bytes, pqskip_error **error);

// How much of a file's tail to ask for, in the hope that it holds the whole footer. The default is 64 KiB.
pqskip_status pqskip_read_options_set_footer_guess(pqskip_read_options *options, uint64_t bytes, pqskip_error **error);

// No new read is started in a round that already asks for this many bytes. The default is 64 MiB.
pqskip_status pqskip_read_options_set_max_bytes_in_flight(pqskip_read_options *options,
                                                          uint64_t bytes,
                                                          pqskip_error **error);

// Frees options.
void pqskip_read_options_free(pqskip_read_options *options);

// Makes a view whose value i is `values[i]`. The list is copied; the bytes are borrowed.
pqskip_status pqskip_view_from_slices(const pqskip_slice *values,
                                      size_t count,
                                      const uint8_t *validity,
                                      pqskip_view **out,
                                      pqskip_error **error);

// Makes a view whose value i lies at [starts[i], ends[i]) of `buffers[buffer_indices[i]]`. The list of buffers
// is copied; all else is borrowed.
pqskip_status pqskip_view_from_buffers(const pqskip_slice *buffers,
                                       size_t buffer_count,
                                       const uint32_t *buffer_indices,
                                       const uint32_t *starts,
                                       const uint32_t *ends,
                                       size_t count,
                                       const uint8_t *validity,
                                       pqskip_view **out,
                                       pqskip_error **error);

// Makes a view whose value i lies at [starts[i], ends[i]) of `data`.
pqskip_status pqskip_view_from_ranges(const uint8_t *data,
                                      size_t length,
                                      const uint32_t *starts,
                                      const uint32_t *ends,
                                      size_t count,
                                      const uint8_t *validity,
                                      pqskip_view **out,
                                      pqskip_error **error);

// Makes a view whose value i lies at [offsets[i], offsets[i + 1]) of `data`. There are `count + 1` offsets.
pqskip_status pqskip_view_from_offsets32(const uint8_t *data,
                                         size_t length,
                                         const int32_t *offsets,
                                         size_t count,
                                         const uint8_t *validity,
                                         pqskip_view **out,
                                         pqskip_error **error);

// As `pqskip_view_from_offsets32`, with 64-bit offsets.
pqskip_status pqskip_view_from_offsets64(const uint8_t *data,
                                         size_t length,
                                         const int64_t *offsets,
                                         size_t count,
                                         const uint8_t *validity,
                                         pqskip_view **out,
                                         pqskip_error **error);

// Makes a view of `count` values of `width` bytes each, end to end at the start of `data`.
pqskip_status pqskip_view_from_fixed(const uint8_t *data,
                                     size_t length,
                                     size_t width,
                                     size_t count,
                                     const uint8_t *validity,
                                     pqskip_view **out,
                                     pqskip_error **error);

// Makes a view whose value i is value `indices[i]` of `dictionary`. Filters hash each entry once, however many
// rows use it. The new view borrows what `dictionary` borrows, and not that handle.
pqskip_status pqskip_view_from_dictionary(const pqskip_view *dictionary,
                                          const uint32_t *indices,
                                          size_t count,
                                          const uint8_t *validity,
                                          pqskip_view **out,
                                          pqskip_error **error);

// Makes a view of an Arrow array: utf8 or binary in their plain, large or view forms, fixed-size binary, or a
// dictionary of one of those. The view borrows the array's buffers, so release the array only once you are done
// with the view. Neither struct is used after the call, and pqskip releases neither.
pqskip_status pqskip_view_from_arrow(const struct ArrowSchema *schema,
                                     const struct ArrowArray *array,
                                     pqskip_view **out,
                                     pqskip_error **error);

// How many values the view has, nulls included.
pqskip_status pqskip_view_size(const pqskip_view *view, size_t *out, pqskip_error **error);

// The value in place, and whether it is null. Either output may be NULL. Here and below, an index out of range
// is `PQSKIP_ERROR_OUT_OF_RANGE`.
pqskip_status pqskip_view_get(const pqskip_view *view,
                              size_t index,
                              pqskip_slice *value,
                              uint8_t *is_null,
                              pqskip_error **error);

// The buffer that holds the value. A null's is empty.
pqskip_status pqskip_view_buffer(const pqskip_view *view, size_t index, pqskip_slice *out, pqskip_error **error);

// Where the value starts in its buffer.
pqskip_status pqskip_view_start(const pqskip_view *view, size_t index, size_t *out, pqskip_error **error);

// Where the value ends in its buffer.
pqskip_status pqskip_view_end(const pqskip_view *view, size_t index, size_t *out, pqskip_error **error);

// The value's length in bytes.
pqskip_status pqskip_view_length(const pqskip_view *view, size_t index, size_t *out, pqskip_error **error);

// Copies the value to `destination + offset`, where `destination` has `capacity` bytes in all. If it does not
// fit, nothing is written and the status is `PQSKIP_ERROR_OUT_OF_RANGE`. `copied` may be NULL.
pqskip_status pqskip_view_copy_to(const pqskip_view *view,
                                  size_t index,
                                  uint8_t *destination,
                                  size_t capacity,
                                  size_t offset,
                                  size_t *copied,
                                  pqskip_error **error);

// Orders the value against `other` as unsigned bytes: -1 if it is less, 0 if equal, 1 if greater. A null
// compares as an empty value.
pqskip_status pqskip_view_compare(const pqskip_view *view,
                                  size_t index,
                                  const uint8_t *other,
                                  size_t length,
                                  int32_t *out,
                                  pqskip_error **error);

// A copy of the value, in a buffer that you free.
pqskip_status pqskip_view_copy(const pqskip_view *view, size_t index, pqskip_buffer **out, pqskip_error **error);

// Frees a view, and nothing that it borrows. That may be gone already.
void pqskip_view_free(pqskip_view *view);

// The name of the SIMD kernel in use: portable, avx2, avx512 or neon. It lasts as long as the library is loaded.
//
// That is the fastest one that the CPU has, unless the environment variable PQSKIP_KERNEL names another. If it names
// none, or one that the CPU lacks, this fails, and so does every call that makes a filter.
pqskip_status pqskip_kernel_name(pqskip_slice *out, pqskip_error **error);

// Makes an empty filter of `num_bytes`, rounded up to a multiple of 32. Arrow C++ reads a filter only if its size is
// a power of two, up to 128 MiB.
pqskip_status pqskip_sbbf_new(size_t num_bytes, pqskip_sbbf **out, pqskip_error **error);

// Makes an empty filter that holds `distinct` values at a false-positive rate of `fpp` or better. Its size is that of
// `pqskip_sbbf_bytes_for`, rounded up to a power of two.
pqskip_status pqskip_sbbf_with_capacity(uint64_t distinct, double fpp, pqskip_sbbf **out, pqskip_error **error);

// The smallest size that holds `distinct` values at an expected false-positive rate of `fpp`, which lies between
// 0 and 1.
pqskip_status pqskip_sbbf_bytes_for(uint64_t distinct, double fpp, size_t *out, pqskip_error **error);

// Makes the filter with this bare bitset, which you lend. Bytes after the last whole block are ignored.
pqskip_status pqskip_sbbf_from_bitset(const uint8_t *data,
                                      size_t length,
                                      pqskip_release_fn release,
                                      void *context,
                                      pqskip_sbbf **out,
                                      pqskip_error **error);

// Makes the filter whose header and bitset stand at the start of the bytes that you lend.
pqskip_status pqskip_sbbf_decode(const uint8_t *data,
                                 size_t length,
                                 pqskip_release_fn release,
                                 void *context,
                                 pqskip_sbbf **out,
                                 pqskip_error **error);

// The header and the bitset, as a Parquet file stores them, in a buffer that you free.
pqskip_status pqskip_sbbf_encode(const pqskip_sbbf *filter, pqskip_buffer **out, pqskip_error **error);

// The bare bitset, in place. It lasts until the filter is changed or freed.
pqskip_status pqskip_sbbf_bitset(const pqskip_sbbf *filter, pqskip_slice *out, pqskip_error **error);

// The number of 32-byte blocks.
pqskip_status pqskip_sbbf_block_count(const pqskip_sbbf *filter, size_t *out, pqskip_error **error);

// The chance that a value which was not inserted checks as present, worked out from the bits that are set.
pqskip_status pqskip_sbbf_estimated_fpp(const pqskip_sbbf *filter, double *out, pqskip_error **error);

// Makes a copy that owns its bytes.
pqskip_status pqskip_sbbf_copy(const pqskip_sbbf *filter, pqskip_sbbf **out, pqskip_error **error);

// Adds the values of `other`, whose block count is that of `filter` or a multiple of it. They may be one handle.
pqskip_status pqskip_sbbf_union(pqskip_sbbf *filter, const pqskip_sbbf *other, pqskip_error **error);

// Shrinks the filter to `num_bytes`, a multiple of 32 that divides its size. The result is the filter that the same
// values would have made at that size.
pqskip_status pqskip_sbbf_fold(pqskip_sbbf *filter, size_t num_bytes, pqskip_error **error);

// Folds the filter for as long as its estimated false-positive rate stays within `fpp`.
pqskip_status pqskip_sbbf_fold_to_fpp(pqskip_sbbf *filter, double fpp, pqskip_error **error);

// Frees a filter.
void pqskip_sbbf_free(pqskip_sbbf *filter);

// The hash that a filter keeps of a value: XXH64, with seed 0, of its PLAIN bytes without a length prefix. Hash a
// value once to check it against many filters.
pqskip_status pqskip_sbbf_hash(const uint8_t *value, size_t length, uint64_t *out, pqskip_error **error);

// Inserts a value's hash.
pqskip_status pqskip_sbbf_insert_hash(pqskip_sbbf *filter, uint64_t hash, pqskip_error **error);

// Inserts an INT32.
pqskip_status pqskip_sbbf_insert_i32(pqskip_sbbf *filter, int32_t value, pqskip_error **error);

// Inserts an INT64.
pqskip_status pqskip_sbbf_insert_i64(pqskip_sbbf *filter, int64_t value, pqskip_error **error);

// Inserts a FLOAT.
pqskip_status pqskip_sbbf_insert_f32(pqskip_sbbf *filter, float value, pqskip_error **error);

// Inserts a DOUBLE.
pqskip_status pqskip_sbbf_insert_f64(pqskip_sbbf *filter, double value, pqskip_error **error);

// Inserts a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
pqskip_status pqskip_sbbf_insert_bytes(pqskip_sbbf *filter, const uint8_t *value, size_t length, pqskip_error **error);

// Sets `may_be_present` to 0 if the value with this hash was never inserted, and otherwise to 1.
pqskip_status pqskip_sbbf_check_hash(const pqskip_sbbf *filter,
                                     uint64_t hash,
                                     uint8_t *may_be_present,
                                     pqskip_error **error);

// Checks an INT32.
pqskip_status pqskip_sbbf_check_i32(const pqskip_sbbf *filter,
                                    int32_t value,
                                    uint8_t *may_be_present,
                                    pqskip_error **error);

// Checks an INT64.
pqskip_status pqskip_sbbf_check_i64(const pqskip_sbbf *filter,
                                    int64_t value,
                                    uint8_t *may_be_present,
                                    pqskip_error **error);

// Checks a FLOAT. Either zero matches the other, and a NaN always may be present.
pqskip_status pqskip_sbbf_check_f32(const pqskip_sbbf *filter,
                                    float value,
                                    uint8_t *may_be_present,
                                    pqskip_error **error);

// Checks a DOUBLE. Either zero matches the other, and a NaN always may be present.
pqskip_status pqskip_sbbf_check_f64(const pqskip_sbbf *filter,
                                    double value,
                                    uint8_t *may_be_present,
                                    pqskip_error **error);

// Checks a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
pqskip_status pqskip_sbbf_check_bytes(const pqskip_sbbf *filter,
                                      const uint8_t *value,
                                      size_t length,
                                      uint8_t *may_be_present,
                                      pqskip_error **error);

// `pqskip_sbbf_insert_hash` for each of `hashes`, but several times as fast.
pqskip_status pqskip_sbbf_insert_hashes(pqskip_sbbf *filter,
                                        const uint64_t *hashes,
                                        size_t count,
                                        pqskip_error **error);

// `pqskip_sbbf_insert_i32` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_i32s(pqskip_sbbf *filter, const int32_t *values, size_t count, pqskip_error **error);

// `pqskip_sbbf_insert_i64` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_i64s(pqskip_sbbf *filter, const int64_t *values, size_t count, pqskip_error **error);

// `pqskip_sbbf_insert_f32` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_f32s(pqskip_sbbf *filter, const float *values, size_t count, pqskip_error **error);

// `pqskip_sbbf_insert_f64` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_f64s(pqskip_sbbf *filter, const double *values, size_t count, pqskip_error **error);

// `pqskip_sbbf_insert_bytes` for each of `values`, but faster.
pqskip_status pqskip_sbbf_insert_slices(pqskip_sbbf *filter,
                                        const pqskip_slice *values,
                                        size_t count,
                                        pqskip_error **error);

// Sets bit i of `bitmap` to whether `hashes[i]` may be present. The bitmap has (count + 7) / 8 bytes, and the
// rest of its last byte is cleared.
pqskip_status pqskip_sbbf_check_hashes(const pqskip_sbbf *filter,
                                       const uint64_t *hashes,
                                       size_t count,
                                       uint8_t *bitmap,
                                       pqskip_error **error);

// `pqskip_sbbf_check_i32` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_i32s(const pqskip_sbbf *filter,
                                     const int32_t *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     pqskip_error **error);

// `pqskip_sbbf_check_i64` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_i64s(const pqskip_sbbf *filter,
                                     const int64_t *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     pqskip_error **error);

// `pqskip_sbbf_check_f32` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_f32s(const pqskip_sbbf *filter,
                                     const float *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     pqskip_error **error);

// `pqskip_sbbf_check_f64` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_f64s(const pqskip_sbbf *filter,
                                     const double *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     pqskip_error **error);

// `pqskip_sbbf_check_bytes` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_slices(const pqskip_sbbf *filter,
                                       const pqskip_slice *values,
                                       size_t count,
                                       uint8_t *bitmap,
                                       pqskip_error **error);

// Inserts the values that are not null. Of a dictionary, it inserts each entry that some row uses, once.
pqskip_status pqskip_sbbf_insert_view(pqskip_sbbf *filter, const pqskip_view *view, pqskip_error **error);

// Checks each row, into a bitmap of `bitmap_length` bytes, which is at least (rows + 7) / 8. A dictionary's entries
// are checked once each.
//
// A null's bit is set, since a filter knows nothing of nulls. To drop them, AND the bitmap with the validity.
pqskip_status pqskip_sbbf_check_view(const pqskip_sbbf *filter,
                                     const pqskip_view *view,
                                     uint8_t *bitmap,
                                     size_t bitmap_length,
                                     pqskip_error **error);

// `pqskip_sbbf_insert_view` for an Arrow array, which is not released, whose column has the type `physical`.
// Each type takes these Arrow types, or dictionaries of them:
// - INT32: integers of up to 32 bits, date32, time32 in milliseconds;
// - INT64: integers, time64, duration, timestamp in milliseconds or finer;
// - FLOAT: float32. DOUBLE: float64;
// - BYTE_ARRAY: utf8, binary, fixed-size binary. FIXED_LEN_BYTE_ARRAY: those three, and float16;
// - INT96: fixed-size binary of 12 bytes.
//
// Any other pair is an error. Units are not converted, so a time must be in the column's unit.
pqskip_status pqskip_sbbf_insert_arrow(pqskip_sbbf *filter,
                                       const struct ArrowSchema *schema,
                                       const struct ArrowArray *array,
                                       pqskip_physical_type physical,
                                       pqskip_error **error);

// `pqskip_sbbf_check_view` for an Arrow array, with the types of `pqskip_sbbf_insert_arrow`.
pqskip_status pqskip_sbbf_check_arrow(const pqskip_sbbf *filter,
                                      const struct ArrowSchema *schema,
                                      const struct ArrowArray *array,
                                      pqskip_physical_type physical,
                                      uint8_t *bitmap,
                                      size_t bitmap_length,
                                      pqskip_error **error);

// Makes an empty filter that has the false-positive `rate` once it holds `items` distinct items. The rate must
// lie strictly between 0 and 1. A count of 0 is taken as 1.
pqskip_status pqskip_token_filter_new(uint64_t items, double rate, pqskip_token_filter **out, pqskip_error **error);

// Reads the filter at the start of `bytes`, checking its bounds and its checksum. `consumed`, which may be NULL,
// is set to how many bytes it took.
pqskip_status pqskip_token_filter_decode(const uint8_t *bytes,
                                         size_t length,
                                         pqskip_token_filter **out,
                                         size_t *consumed,
                                         pqskip_error **error);

// The filter in its wire form, in a buffer that you free.
pqskip_status pqskip_token_filter_encode(const pqskip_token_filter *filter, pqskip_buffer **out, pqskip_error **error);

// The size of the bitset, m.
pqskip_status pqskip_token_filter_num_bits(const pqskip_token_filter *filter, uint64_t *out, pqskip_error **error);

// How many bits an item sets, k.
pqskip_status pqskip_token_filter_num_hashes(const pqskip_token_filter *filter, uint32_t *out, pqskip_error **error);

// Adds an item as it is, with no tokenizing or lower-casing.
pqskip_status pqskip_token_filter_add(pqskip_token_filter *filter,
                                      const uint8_t *item,
                                      size_t length,
                                      pqskip_error **error);

// Adds every token of a text.
pqskip_status pqskip_token_filter_add_text(pqskip_token_filter *filter,
                                           const uint8_t *text,
                                           size_t length,
                                           pqskip_error **error);

// Adds every token of each value of a view.
pqskip_status pqskip_token_filter_add_view(pqskip_token_filter *filter, const pqskip_view *view, pqskip_error **error);

// Whether an item, as it is, may be present. Tokens are stored in lower case.
pqskip_status pqskip_token_filter_check(const pqskip_token_filter *filter,
                                        const uint8_t *item,
                                        size_t length,
                                        uint8_t *may_be_present,
                                        pqskip_error **error);

// Whether some text that was added may contain `literal`, in any ASCII case: whether all its safe tokens may be
// present. That is true if it has none. The pins are those of `pqskip_tokens_from_literal`.
pqskip_status pqskip_token_filter_check_literal(const pqskip_token_filter *filter,
                                                const uint8_t *literal,
                                                size_t length,
                                                int32_t left_pinned,
                                                int32_t right_pinned,
                                                uint8_t *may_be_present,
                                                pqskip_error **error);

// Frees a token filter.
void pqskip_token_filter_free(pqskip_token_filter *filter);

// Makes a builder of filters with this false-positive rate, which must lie strictly between 0 and 1.
pqskip_status pqskip_token_filter_builder_new(double rate, pqskip_token_filter_builder **out, pqskip_error **error);

// Adds an item as it is, with no tokenizing or lower-casing.
pqskip_status pqskip_token_filter_builder_add(pqskip_token_filter_builder *builder,
                                              const uint8_t *item,
                                              size_t length,
                                              pqskip_error **error);

// Adds every token of a text.
pqskip_status pqskip_token_filter_builder_add_text(pqskip_token_filter_builder *builder,
                                                   const uint8_t *text,
                                                   size_t length,
                                                   pqskip_error **error);

// Adds every token of each value of a view.
pqskip_status pqskip_token_filter_builder_add_view(pqskip_token_filter_builder *builder,
                                                   const pqskip_view *view,
                                                   pqskip_error **error);

// How many distinct items have been added.
pqskip_status pqskip_token_filter_builder_distinct_count(const pqskip_token_filter_builder *builder,
                                                         size_t *out,
                                                         pqskip_error **error);

// Makes a filter of all that has been added so far. It fails if memory ran out while adding. The builder stays
// usable, and you still free it.
pqskip_status pqskip_token_filter_builder_build(const pqskip_token_filter_builder *builder,
                                                pqskip_token_filter **out,
                                                pqskip_error **error);

// Frees a builder.
void pqskip_token_filter_builder_free(pqskip_token_filter_builder *builder);

// The tokens of a text, which need not be UTF-8.
pqskip_status pqskip_tokens_from_text(const uint8_t *text, size_t length, pqskip_tokens **out, pqskip_error **error);

// The safe tokens of a literal: those that every value which contains it must hold whole. The run that touches
// an edge is dropped unless that edge is pinned, so "GET" alone yields none: it occurs in "xGETy".
//
// Pin an edge only if no match has a letter or a digit just beyond it, as with an anchor, a word boundary or
// equality. A wrong pin loses rows.
pqskip_status pqskip_tokens_from_literal(const uint8_t *literal,
                                         size_t length,
                                         int32_t left_pinned,
                                         int32_t right_pinned,
                                         pqskip_tokens **out,
                                         pqskip_error **error);

// How many tokens the list has.
pqskip_status pqskip_tokens_count(const pqskip_tokens *tokens, size_t *out, pqskip_error **error);

// The token at `index`, which lasts as long as the list.
pqskip_status pqskip_tokens_get(const pqskip_tokens *tokens, size_t index, pqskip_slice *out, pqskip_error **error);

// Frees a list of tokens.
void pqskip_tokens_free(pqskip_tokens *tokens);

// Makes a decoder for the footer of a file of `file_size` bytes, which is source 0. It asks for a guess at the file's
// tail, and for a second range if that fell short.
pqskip_status pqskip_decoder_for_footer(uint64_t file_size,
                                        const pqskip_read_options *options,
                                        pqskip_decoder **out,
                                        pqskip_error **error);

// Takes the result of a footer's decoder.
pqskip_status pqskip_decoder_take_footer(pqskip_decoder *decoder, pqskip_footer **out, pqskip_error **error);

// Reads the footer of a whole file that is held in memory. Only the footer is copied.
pqskip_status pqskip_footer_from_file(const uint8_t *data, size_t length, pqskip_footer **out, pqskip_error **error);

// The size of the file that the footer came from.
pqskip_status pqskip_footer_file_size(const pqskip_footer *footer, uint64_t *out, pqskip_error **error);

// The XXH3-64 of the footer's Thrift bytes.
pqskip_status pqskip_footer_hash(const pqskip_footer *footer, uint64_t *out, pqskip_error **error);

// The writer's name and version, or an empty slice. It lasts as long as the footer.
pqskip_status pqskip_footer_created_by(const pqskip_footer *footer, pqskip_slice *out, pqskip_error **error);

// Rows in the file.
pqskip_status pqskip_footer_row_count(const pqskip_footer *footer, uint64_t *out, pqskip_error **error);

// Row groups in the file.
pqskip_status pqskip_footer_row_group_count(const pqskip_footer *footer, size_t *out, pqskip_error **error);

// Leaves in the schema, which is how many chunks each row group has.
pqskip_status pqskip_footer_leaf_count(const pqskip_footer *footer, size_t *out, pqskip_error **error);

// Frees a footer.
void pqskip_footer_free(pqskip_footer *footer);

// A property of a leaf. For one that its type does not have, `value` and `is_set` are 0. `is_set` may be NULL.
pqskip_status pqskip_footer_leaf_get(const pqskip_footer *footer,
                                     size_t leaf,
                                     pqskip_leaf_property property,
                                     int64_t *value,
                                     uint8_t *is_set,
                                     pqskip_error **error);

// The names from the top-level field down to the leaf, which last as long as the footer. A name may hold a dot.
//
// `count` is how many there are. If that is more than `capacity`, the status is `PQSKIP_ERROR_OUT_OF_RANGE`;
// `PQSKIP_MAX_PATH_PARTS` is always enough.
pqskip_status pqskip_footer_leaf_path(const pqskip_footer *footer,
                                      size_t leaf,
                                      pqskip_slice *parts,
                                      size_t capacity,
                                      size_t *count,
                                      pqskip_error **error);

// As `pqskip_footer_leaf_path`, the path by which a predicate names the leaf: for the element of a list of plain
// values, that of the list.
pqskip_status pqskip_footer_leaf_column_path(const pqskip_footer *footer,
                                             size_t leaf,
                                             pqskip_slice *parts,
                                             size_t capacity,
                                             size_t *count,
                                             pqskip_error **error);

// A property of a row group. For an optional one that it lacks, `value` and `is_set` are 0. `is_set` may be NULL.
pqskip_status pqskip_footer_row_group_get(const pqskip_footer *footer,
                                          size_t row_group,
                                          pqskip_row_group_property property,
                                          int64_t *value,
                                          uint8_t *is_set,
                                          pqskip_error **error);

// A property of one leaf's chunk in a row group. Otherwise as `pqskip_footer_row_group_get`.
pqskip_status pqskip_footer_chunk_get(const pqskip_footer *footer,
                                      size_t row_group,
                                      size_t leaf,
                                      pqskip_chunk_property property,
                                      int64_t *value,
                                      uint8_t *is_set,
                                      pqskip_error **error);

// A footer's schema. Nothing is copied.
pqskip_status pqskip_footer_schema(const pqskip_footer *footer, pqskip_schema **out, pqskip_error **error);

// A number by which to remember what you have worked out for a schema, for as long as you hold it. The files of one
// index share it if their schemas are equal. Schemas that differ never do.
pqskip_status pqskip_schema_id(const pqskip_schema *schema, uint64_t *out, pqskip_error **error);

// As `pqskip_footer_leaf_count`.
pqskip_status pqskip_schema_leaf_count(const pqskip_schema *schema, size_t *out, pqskip_error **error);

// As `pqskip_footer_leaf_get`.
pqskip_status pqskip_schema_leaf_get(const pqskip_schema *schema,
                                     size_t leaf,
                                     pqskip_leaf_property property,
                                     int64_t *value,
                                     uint8_t *is_set,
                                     pqskip_error **error);

// As `pqskip_footer_leaf_path`.
pqskip_status pqskip_schema_leaf_path(const pqskip_schema *schema,
                                      size_t leaf,
                                      pqskip_slice *parts,
                                      size_t capacity,
                                      size_t *count,
                                      pqskip_error **error);

// As `pqskip_footer_leaf_column_path`.
pqskip_status pqskip_schema_leaf_column_path(const pqskip_schema *schema,
                                             size_t leaf,
                                             pqskip_slice *parts,
                                             size_t capacity,
                                             size_t *count,
                                             pqskip_error **error);

// Frees a schema.
void pqskip_schema_free(pqskip_schema *schema);

// Names a top-level column. A dot in the name is part of it.
pqskip_status pqskip_column_from_name(const char *name, size_t length, pqskip_column **out, pqskip_error **error);

// Names a column by the parts of its path: {"s", "a"} is the field a of the struct s.
//
// With `ignore_case`, a part also matches a name that differs in letter case. A file where two names match is kept.
pqskip_status pqskip_column_from_path(const pqskip_slice *parts,
                                      size_t count,
                                      int32_t ignore_case,
                                      pqskip_column **out,
                                      pqskip_error **error);

// The leaf that `column` names in a file: the column itself or, for a list of plain values, its element. If the file
// has no such column, the status is `PQSKIP_ERROR_OUT_OF_RANGE`. On any failure, `leaf` is `SIZE_MAX`.
pqskip_status pqskip_footer_find_leaf(const pqskip_footer *footer,
                                      const pqskip_column *column,
                                      size_t *leaf,
                                      pqskip_error **error);

// Names a column by its field id, as Iceberg does. A file that has no ids is kept.
pqskip_status pqskip_column_from_field_id(int32_t id, pqskip_column **out, pqskip_error **error);

// Names the value that `map` has for `key`, which any test takes. It is null where the map lacks the key.
pqskip_status pqskip_column_map_value(const pqskip_column *map,
                                      const pqskip_scalar *key,
                                      pqskip_column **out,
                                      pqskip_error **error);

// Names a field of the struct `parent`, which may be a map's value.
pqskip_status pqskip_column_field(const pqskip_column *parent,
                                  const char *name,
                                  size_t length,
                                  pqskip_column **out,
                                  pqskip_error **error);

// Frees a column.
void pqskip_column_free(pqskip_column *column);

// As `pqskip_footer_find_leaf`.
pqskip_status pqskip_schema_find_leaf(const pqskip_schema *schema,
                                      const pqskip_column *column,
                                      size_t *leaf,
                                      pqskip_error **error);

// Takes the values that the folders of `path` give, as in "logs/day=2026-01-03/part-0.parquet". An empty path gives
// none.
//
// Names and values are percent-decoded, and `__HIVE_DEFAULT_PARTITION__` is null. A value has no type, so a prune
// keeps for each that it could have. Where a file stores the column too, it keeps for either value.
pqskip_status pqskip_constants_from_path(const char *path, size_t length, pqskip_constants **out, pqskip_error **error);

// Says that `column` is `value` in every row, whatever the file stores.
pqskip_status pqskip_constants_set(pqskip_constants *constants,
                                   const pqskip_column *column,
                                   const pqskip_scalar *value,
                                   pqskip_error **error);

// Says that `column` is `value` in every row if the file lacks it. With a null, files that are older than a column are
// skipped by any comparison of it.
pqskip_status pqskip_constants_set_if_missing(pqskip_constants *constants,
                                              const pqskip_column *column,
                                              const pqskip_scalar *value,
                                              pqskip_error **error);

// Whether a file with these constants may have a row that matches, if it stores no column that a folder names.
pqskip_status pqskip_constants_may_match(const pqskip_constants *constants,
                                         const pqskip_predicate *predicate,
                                         uint8_t *keep,
                                         pqskip_error **error);

// Frees constants.
void pqskip_constants_free(pqskip_constants *constants);

// `column op value`.
pqskip_status pqskip_predicate_compare(const pqskip_column *column,
                                       pqskip_comparison op,
                                       const pqskip_scalar *value,
                                       pqskip_predicate **out,
                                       pqskip_error **error);

// `column BETWEEN low AND high`, both ends included.
pqskip_status pqskip_predicate_between(const pqskip_column *column,
                                       const pqskip_scalar *low,
                                       const pqskip_scalar *high,
                                       pqskip_predicate **out,
                                       pqskip_error **error);

// `column IN (values)`. Values that are added to the list later do not count.
pqskip_status pqskip_predicate_in(const pqskip_column *column,
                                  const pqskip_scalar_list *values,
                                  pqskip_predicate **out,
                                  pqskip_error **error);

// `column NOT IN (values)`. As in SQL, it is never true if the list holds a NULL.
pqskip_status pqskip_predicate_not_in(const pqskip_column *column,
                                      const pqskip_scalar_list *values,
                                      pqskip_predicate **out,
                                      pqskip_error **error);

// `column IS NULL`. The column may be a struct or a list.
pqskip_status pqskip_predicate_is_null(const pqskip_column *column, pqskip_predicate **out, pqskip_error **error);

// `column IS NOT NULL`.
pqskip_status pqskip_predicate_is_not_null(const pqskip_column *column, pqskip_predicate **out, pqskip_error **error);

// The list `column` has an element equal to `value`.
pqskip_status pqskip_predicate_list_contains(const pqskip_column *column,
                                             const pqskip_scalar *value,
                                             pqskip_predicate **out,
                                             pqskip_error **error);

// Whatever you cannot translate. It may be true, and so may its negation.
pqskip_status pqskip_predicate_unknown(pqskip_predicate **out, pqskip_error **error);

// All of `children` are true. With none, it is TRUE.
pqskip_status pqskip_predicate_and(const pqskip_predicate *const *children,
                                   size_t count,
                                   pqskip_predicate **out,
                                   pqskip_error **error);

// One of `children` is true. With none, it is FALSE.
pqskip_status pqskip_predicate_or(const pqskip_predicate *const *children,
                                  size_t count,
                                  pqskip_predicate **out,
                                  pqskip_error **error);

// `NOT child`: true where `child` is false, and not where it is NULL.
pqskip_status pqskip_predicate_not(const pqskip_predicate *child, pqskip_predicate **out, pqskip_error **error);

// The list `column` has an element equal to one of `values`.
pqskip_status pqskip_predicate_list_overlaps(const pqskip_column *column,
                                             const pqskip_scalar_list *values,
                                             pqskip_predicate **out,
                                             pqskip_error **error);

// The map `column` has this key. To test its value, use `pqskip_column_map_value`.
pqskip_status pqskip_predicate_map_has_key(const pqskip_column *column,
                                           const pqskip_scalar *key,
                                           pqskip_predicate **out,
                                           pqskip_error **error);

// One of `children`, where which one depends on the engine. A row is kept if any of them may be true or, under a NOT,
// false.
pqskip_status pqskip_predicate_any_reading(const pqskip_predicate *const *children,
                                           size_t count,
                                           pqskip_predicate **out,
                                           pqskip_error **error);

// Frees a predicate.
void pqskip_predicate_free(pqskip_predicate *predicate);

// `column` starts with these bytes. Here and below, the text need not be UTF-8.
pqskip_status pqskip_predicate_starts_with(const pqskip_column *column,
                                           const char *prefix,
                                           size_t length,
                                           pqskip_predicate **out,
                                           pqskip_error **error);

// `column` ends with these bytes.
pqskip_status pqskip_predicate_ends_with(const pqskip_column *column,
                                         const char *suffix,
                                         size_t length,
                                         pqskip_predicate **out,
                                         pqskip_error **error);

// `column` holds these bytes.
pqskip_status pqskip_predicate_contains(const pqskip_column *column,
                                        const char *needle,
                                        size_t length,
                                        pqskip_predicate **out,
                                        pqskip_error **error);

// `column` holds each token of `word` as a whole token, ignoring ASCII case.
pqskip_status pqskip_predicate_has_token(const pqskip_column *column,
                                         const char *word,
                                         size_t length,
                                         pqskip_predicate **out,
                                         pqskip_error **error);

// `column LIKE pattern`. `escape` is your engine's escape character, as a code point, or `PQSKIP_NO_ESCAPE`. A
// pattern that engines read in different ways keeps every row group.
pqskip_status pqskip_predicate_like(const pqskip_column *column,
                                    const char *pattern,
                                    size_t length,
                                    int32_t escape,
                                    pqskip_predicate **out,
                                    pqskip_error **error);

// `column ILIKE pattern`, under any of Unicode's case mappings. Otherwise as `pqskip_predicate_like`.
pqskip_status pqskip_predicate_ilike(const pqskip_column *column,
                                     const char *pattern,
                                     size_t length,
                                     int32_t escape,
                                     pqskip_predicate **out,
                                     pqskip_error **error);

// Some condition, such as a regular expression, that is true only where `column` holds `literal`. Its negation keeps
// every row group.
//
// Pin an edge only if no match has an ASCII letter or digit just beyond it, as at an anchor or a word boundary.
pqskip_status pqskip_predicate_requires_literal(const pqskip_column *column,
                                                const char *literal,
                                                size_t length,
                                                int32_t left_pinned,
                                                int32_t right_pinned,
                                                int32_t ignore_case,
                                                pqskip_predicate **out,
                                                pqskip_error **error);

// The regular expression `pattern`, in UTF-8, matches somewhere in `column` or, with `whole`, matches all of it.
//
// It prunes by the literals that every match holds. What RE2, Java and Rust read differently requires nothing, and so
// does a pattern that does not parse. Its negation keeps every row.
pqskip_status pqskip_predicate_regex(const pqskip_column *column,
                                     const char *pattern,
                                     size_t length,
                                     int32_t whole,
                                     int32_t ignore_case,
                                     pqskip_predicate **out,
                                     pqskip_error **error);

// SQL's NULL. A comparison with it is neither true nor false.
pqskip_status pqskip_scalar_null(pqskip_scalar **out, pqskip_error **error);

// A boolean.
pqskip_status pqskip_scalar_from_bool(int32_t value, pqskip_scalar **out, pqskip_error **error);

// An exact integer, for an integer, decimal or floating-point column of any width.
pqskip_status pqskip_scalar_from_i64(int64_t value, pqskip_scalar **out, pqskip_error **error);

// The same, unsigned.
pqskip_status pqskip_scalar_from_u64(uint64_t value, pqskip_scalar **out, pqskip_error **error);

// A half-precision float, from its bits.
pqskip_status pqskip_scalar_from_f16(uint16_t bits, pqskip_scalar **out, pqskip_error **error);

// A single-precision float.
pqskip_status pqskip_scalar_from_f32(float value, pqskip_scalar **out, pqskip_error **error);

// A double. Against an integer or decimal column, a float of any width stands for every value that rounds to it.
pqskip_status pqskip_scalar_from_f64(double value, pqskip_scalar **out, pqskip_error **error);

// `unscaled` divided by ten to the `scale`.
pqskip_status pqskip_scalar_from_decimal64(int64_t unscaled, int32_t scale, pqskip_scalar **out, pqskip_error **error);

// A decimal of any width, whose unscaled value is in big-endian two's complement.
pqskip_status pqskip_scalar_from_decimal(const uint8_t *data,
                                         size_t length,
                                         int32_t scale,
                                         pqskip_scalar **out,
                                         pqskip_error **error);

// The exact number that the text spells, such as "-12.50" or "1e40".
pqskip_status pqskip_scalar_from_number(const char *digits, size_t length, pqskip_scalar **out, pqskip_error **error);

// A date, in days since 1970.
pqskip_status pqskip_scalar_from_date(int32_t days, pqskip_scalar **out, pqskip_error **error);

// A time of day, in `unit`s since midnight.
pqskip_status pqskip_scalar_from_time(int64_t value, pqskip_time_unit unit, pqskip_scalar **out, pqskip_error **error);

// A timestamp, in `unit`s since 1970. It is compared with the stored number: no time zone is applied. Against a
// finer column it stands for every value that truncates or rounds to it, so give it in your engine's own unit.
pqskip_status pqskip_scalar_from_timestamp(int64_t value,
                                           pqskip_time_unit unit,
                                           pqskip_scalar **out,
                                           pqskip_error **error);

// A timestamp in the layout of INT96, from the 12 bytes at `data`.
pqskip_status pqskip_scalar_from_int96(const uint8_t *data, pqskip_scalar **out, pqskip_error **error);

// Text, for a STRING, ENUM, JSON or binary column. It is compared byte by byte, and need not be UTF-8.
pqskip_status pqskip_scalar_from_string(const char *data, size_t length, pqskip_scalar **out, pqskip_error **error);

// Bytes, for a text, binary, fixed-length binary or UUID column.
pqskip_status pqskip_scalar_from_binary(const uint8_t *data, size_t length, pqskip_scalar **out, pqskip_error **error);

// A UUID, from the 16 bytes at `data`, in the order of its text.
pqskip_status pqskip_scalar_from_uuid(const uint8_t *data, pqskip_scalar **out, pqskip_error **error);

// A value as the column stores it: its PLAIN bytes with no length prefix, or one byte for a BOOLEAN.
pqskip_status pqskip_scalar_from_raw(const uint8_t *data, size_t length, pqskip_scalar **out, pqskip_error **error);

// A literal that takes the column's type, as a quoted string does in SQL: the first of `readings` that can be bound
// to the column.
pqskip_status pqskip_scalar_from_readings(const pqskip_scalar *const *readings,
                                          size_t count,
                                          pqskip_scalar **out,
                                          pqskip_error **error);

// Frees a scalar.
void pqskip_scalar_free(pqskip_scalar *scalar);

// Makes an empty list.
pqskip_status pqskip_scalar_list_new(pqskip_scalar_list **out, pqskip_error **error);

// Adds one value of any type.
pqskip_status pqskip_scalar_list_add(pqskip_scalar_list *list, const pqskip_scalar *value, pqskip_error **error);

// Adds exact integers.
pqskip_status pqskip_scalar_list_add_i64s(pqskip_scalar_list *list,
                                          const int64_t *values,
                                          size_t count,
                                          pqskip_error **error);

// Adds unsigned ones.
pqskip_status pqskip_scalar_list_add_u64s(pqskip_scalar_list *list,
                                          const uint64_t *values,
                                          size_t count,
                                          pqskip_error **error);

// Adds doubles.
pqskip_status pqskip_scalar_list_add_f64s(pqskip_scalar_list *list,
                                          const double *values,
                                          size_t count,
                                          pqskip_error **error);

// Adds timestamps, as `pqskip_scalar_from_timestamp` makes them.
pqskip_status pqskip_scalar_list_add_timestamps(pqskip_scalar_list *list,
                                                const int64_t *values,
                                                size_t count,
                                                pqskip_time_unit unit,
                                                pqskip_error **error);

// Adds a view's values as text or bytes, as `pqskip_scalar_from_binary` makes them. A null is SQL's NULL.
pqskip_status pqskip_scalar_list_add_view(pqskip_scalar_list *list, const pqskip_view *view, pqskip_error **error);

// The same, as `pqskip_scalar_from_raw` makes them.
pqskip_status pqskip_scalar_list_add_raw_view(pqskip_scalar_list *list, const pqskip_view *view, pqskip_error **error);

// Adds the values of an Arrow array, which is not released, as literals of the array's type. A null is SQL's NULL.
pqskip_status pqskip_scalar_list_add_arrow(pqskip_scalar_list *list,
                                           const struct ArrowSchema *schema,
                                           const struct ArrowArray *array,
                                           pqskip_error **error);

// Frees a list.
void pqskip_scalar_list_free(pqskip_scalar_list *list);

// Adds values of any type as the file stores them: PLAIN bytes, with a BOOLEAN as one byte.
//
// Here and in the calls for numbers, each value or null counts as a row, unless the leaf is in a list.
pqskip_status pqskip_chunk_builder_add_view(pqskip_chunk_builder *chunk, const pqskip_view *view, pqskip_error **error);

// Adds the stored values of an INT32 leaf.
pqskip_status pqskip_chunk_builder_add_i32s(pqskip_chunk_builder *chunk,
                                            const int32_t *values,
                                            size_t count,
                                            pqskip_error **error);

// Adds the stored values of an INT64 leaf.
pqskip_status pqskip_chunk_builder_add_i64s(pqskip_chunk_builder *chunk,
                                            const int64_t *values,
                                            size_t count,
                                            pqskip_error **error);

// Adds the values of a FLOAT leaf.
pqskip_status pqskip_chunk_builder_add_f32s(pqskip_chunk_builder *chunk,
                                            const float *values,
                                            size_t count,
                                            pqskip_error **error);

// Adds the values of a DOUBLE leaf.
pqskip_status pqskip_chunk_builder_add_f64s(pqskip_chunk_builder *chunk,
                                            const double *values,
                                            size_t count,
                                            pqskip_error **error);

// Adds an Arrow array, which is not released, with one row for each row of the file: the leaf's own or, for a leaf
// in a list, the list's. Values are converted to the leaf's type and unit; one that does not convert exactly is an
// error.
pqskip_status pqskip_chunk_builder_add_arrow(pqskip_chunk_builder *chunk,
                                             const struct ArrowSchema *schema,
                                             const struct ArrowArray *array,
                                             pqskip_error **error);

// Counts rows that no other call does: nulls that were left out of a batch or, for a leaf in a list, the rows whose
// elements were added.
pqskip_status pqskip_chunk_builder_add_rows(pqskip_chunk_builder *chunk, uint64_t rows, pqskip_error **error);

// Puts the chunk in the index, if its rows are as many as the footer's. An error says why it stays unindexed; the
// rest of the index is unharmed. Either way, only `pqskip_chunk_builder_free` may follow.
pqskip_status pqskip_chunk_builder_close(pqskip_chunk_builder *chunk, pqskip_error **error);

// Says that the rows added so far are the chunk's first, with all their values, and that they end a page. If you add
// rows in order, call it after each page, and a prune keeps pages instead of whole row groups.
pqskip_status pqskip_chunk_builder_end_page(pqskip_chunk_builder *chunk, pqskip_error **error);

// The same for rows that end within a page, or where your reader does not show its pages.
pqskip_status pqskip_chunk_builder_end_batch(pqskip_chunk_builder *chunk, pqskip_error **error);

// Takes the next of the chunk's bytes as they lie in the file, from its `PQSKIP_CHUNK_OFFSET`. If every chunk of a
// leaf is given all of them, a later refresh knows a copy of the file without decoding it.
pqskip_status pqskip_chunk_builder_add_stored_bytes(pqskip_chunk_builder *chunk,
                                                    const uint8_t *data,
                                                    size_t length,
                                                    pqskip_error **error);

// Frees a chunk builder. This does not close it.
void pqskip_chunk_builder_free(pqskip_chunk_builder *chunk);

// Makes a file's tags. `mtime_ms` is its modification time in whole milliseconds since 1970, or NULL. `etag` is the
// store's ETag or any other version string, or empty.
pqskip_status pqskip_file_tags_new(const int64_t *mtime_ms,
                                   const char *etag,
                                   size_t etag_length,
                                   pqskip_file_tags **out,
                                   pqskip_error **error);

// Makes the tags of a local file from what `stat` says of it, with links followed. Times are in microseconds since
// 1970. Every host uses this, so that each believes the others' indexes.
pqskip_status pqskip_file_tags_of_local_file(uint64_t inode,
                                             int64_t modified_us,
                                             int64_t changed_us,
                                             pqskip_file_tags **out,
                                             pqskip_error **error);

// How many microseconds to wait, after a `stat`, before you read a local file to index it or to cache its footer.
// Until then, a further change could leave its tags as they are. It is 0 unless the file has only just changed.
pqskip_status pqskip_local_file_settles_in(int64_t changed_us, int64_t now_us, uint64_t *wait_us, pqskip_error **error);

// What tags hold. `etag` is empty if they have none, and lasts as long as they do. It and `has_mtime` may be NULL.
pqskip_status pqskip_file_tags_get(const pqskip_file_tags *tags,
                                   int64_t *mtime_ms,
                                   uint8_t *has_mtime,
                                   pqskip_slice *etag,
                                   pqskip_error **error);

// Frees tags.
void pqskip_file_tags_free(pqskip_file_tags *tags);

// The path or URI of the sidecar of `file`, in a buffer that you free. Use this, so that hosts find each other's.
//
// With an empty `index_dir` it is `_pqskip/<name>.pqskip` beside the file. Otherwise it is
// `<index_dir>/<file>.pqskip`, so that equal names from different folders do not collide; `file` must then be
// absolute, and a URI loses its scheme. Give paths as they are listed, not percent-encoded.
pqskip_status pqskip_sidecar_path(const char *file,
                                  size_t file_length,
                                  const char *index_dir,
                                  size_t index_dir_length,
                                  pqskip_buffer **out,
                                  pqskip_error **error);

// Makes a decoder for a sidecar of `size` bytes, which is source 0. With `check_pages` it reads all of it, and fails
// on any damage. Without, it reads only the directory, usually in one small range.
pqskip_status pqskip_decoder_for_index(uint64_t size,
                                       int32_t check_pages,
                                       const pqskip_read_options *options,
                                       pqskip_decoder **out,
                                       pqskip_error **error);

// Takes the result of a sidecar's decoder.
pqskip_status pqskip_decoder_take_index(pqskip_decoder *decoder, pqskip_index **out, pqskip_error **error);

// Succeeds if this is the index of the file with this footer and these tags. For a stale one, the status is
// `PQSKIP_ERROR_INVALID_STATE`, and the error says what differs. With `ignore_tags`, `tags` may be NULL.
pqskip_status pqskip_index_check_current(const pqskip_index *index,
                                         const pqskip_footer *footer,
                                         const pqskip_file_tags *tags,
                                         int32_t ignore_tags,
                                         pqskip_error **error);

// How many columns it has, in the order of leaf and then kind. A leaf counts once for each of its kinds.
pqskip_status pqskip_index_column_count(const pqskip_index *index, size_t *out, pqskip_error **error);

// A property of one of its columns.
pqskip_status pqskip_index_column_get(const pqskip_index *index,
                                      size_t column,
                                      pqskip_index_column_property property,
                                      int64_t *value,
                                      pqskip_error **error);

// The false-positive rate that a column was built for.
pqskip_status pqskip_index_column_fpp(const pqskip_index *index, size_t column, double *out, pqskip_error **error);

// As `pqskip_footer_leaf_column_path`, the path of a column. Its parts last as long as the index.
pqskip_status pqskip_index_column_path(const pqskip_index *index,
                                       size_t column,
                                       pqskip_slice *parts,
                                       size_t capacity,
                                       size_t *count,
                                       pqskip_error **error);

// Frees an index.
void pqskip_index_free(pqskip_index *index);

// Starts the index of the file with this footer. Take `tags` before you read the file, and store the index only if
// they are the same afterwards.
pqskip_status pqskip_index_builder_new(const pqskip_footer *footer,
                                       const pqskip_file_tags *tags,
                                       pqskip_index_builder **out,
                                       pqskip_error **error);

// Indexes a leaf, with a false-positive rate of `fpp` for each key. A leaf may have each kind once.
pqskip_status pqskip_index_builder_add_column(const pqskip_index_builder *builder,
                                              size_t leaf,
                                              pqskip_index_kind kind,
                                              double fpp,
                                              pqskip_error **error);

// Starts the chunk of an indexed leaf in one row group. It serves every kind that the leaf has by now. An encrypted
// chunk is refused, since a sidecar would tell anyone which values it holds.
pqskip_status pqskip_index_builder_open_chunk(const pqskip_index_builder *builder,
                                              size_t row_group,
                                              size_t leaf,
                                              pqskip_chunk_builder **out,
                                              pqskip_error **error);

// The bytes of the sidecar, in a buffer that you free. A chunk that has not been closed is recorded as unindexed.
// Store them at `pqskip_sidecar_path`, replacing any earlier sidecar in one step.
pqskip_status pqskip_index_builder_finish(const pqskip_index_builder *builder,
                                          pqskip_buffer **out,
                                          pqskip_error **error);

// The leaves that have columns, in order: feed each of their chunks. `count` is how many there are. If that is more
// than `capacity`, the status is `PQSKIP_ERROR_OUT_OF_RANGE`; the file's number of leaves is always enough.
pqskip_status pqskip_index_builder_leaves_to_read(const pqskip_index_builder *builder,
                                                  size_t *leaves,
                                                  size_t capacity,
                                                  size_t *count,
                                                  pqskip_error **error);

// 1 if nothing yet says where a chunk's pages lie, so that the index would gain from `pqskip_index_builder_set_pages`.
pqskip_status pqskip_index_builder_needs_pages(const pqskip_index_builder *builder,
                                               size_t row_group,
                                               size_t leaf,
                                               uint8_t *out,
                                               pqskip_error **error);

// Records all the data pages of any chunk, indexed or not, so that a reader can fetch only those with its rows. Each
// must start with the first value of a row. Their `first_row` and `is_wanted` are ignored.
pqskip_status pqskip_index_builder_set_pages(const pqskip_index_builder *builder,
                                             size_t row_group,
                                             size_t leaf,
                                             const pqskip_page *pages,
                                             size_t count,
                                             pqskip_error **error);

// How many of a task's columns are not built for this file.
pqskip_status pqskip_index_builder_note_count(const pqskip_index_builder *builder, size_t *out, pqskip_error **error);

// Why one of them is not, as an error that you free. `PQSKIP_ERROR_OUT_OF_RANGE` there means that the file lacks the
// column, which is ordinary for a file that is older than the column.
pqskip_status pqskip_index_builder_note(const pqskip_index_builder *builder,
                                        size_t index,
                                        pqskip_error **out,
                                        pqskip_error **error);

// Frees a builder.
void pqskip_index_builder_free(pqskip_index_builder *builder);

// The false-positive rate that suits a kind of index.
pqskip_status pqskip_index_kind_default_fpp(pqskip_index_kind kind, double *out, pqskip_error **error);

// The columns that a refresh of a sidecar builds again.
pqskip_status pqskip_index_wanted_columns(const pqskip_index *index, pqskip_wanted_columns **out, pqskip_error **error);

// How many there are.
pqskip_status pqskip_wanted_columns_count(const pqskip_wanted_columns *columns, size_t *out, pqskip_error **error);

// A column's kind and false-positive rate. Either output may be NULL.
pqskip_status pqskip_wanted_columns_get(const pqskip_wanted_columns *columns,
                                        size_t column,
                                        pqskip_index_kind *kind,
                                        double *fpp,
                                        pqskip_error **error);

// As `pqskip_footer_leaf_column_path`, a column's path. Its parts last as long as `columns`.
pqskip_status pqskip_wanted_columns_path(const pqskip_wanted_columns *columns,
                                         size_t column,
                                         pqskip_slice *parts,
                                         size_t capacity,
                                         size_t *count,
                                         pqskip_error **error);

// Frees columns.
void pqskip_wanted_columns_free(pqskip_wanted_columns *columns);

// Works out the places for `folder`, an absolute path or a URI, as it is listed and not percent-encoded. The index of
// `/data/logs` is `/data/_logs.pqskip`, or the same path under an `index_dir` that is not empty.
pqskip_status pqskip_index_places_new(const char *folder,
                                      size_t folder_length,
                                      const char *index_dir,
                                      size_t index_dir_length,
                                      pqskip_index_places **out,
                                      pqskip_error **error);

// How many candidates there are: the folder's own index, and those of the folders above it.
pqskip_status pqskip_index_places_candidate_count(const pqskip_index_places *places, size_t *out, pqskip_error **error);

// One of them. The nearest comes first.
pqskip_status pqskip_index_places_candidate(const pqskip_index_places *places,
                                            size_t index,
                                            pqskip_index_place *out,
                                            pqskip_error **error);

// Where a new index goes, if no candidate has a manifest. A table with no folder above it needs an `index_dir`.
pqskip_status pqskip_index_places_for_new_index(const pqskip_index_places *places,
                                                pqskip_index_place *out,
                                                pqskip_error **error);

// Frees places.
void pqskip_index_places_free(pqskip_index_places *places);

// The name, in its index's folder, of the segment that is `source`, in a buffer that you free.
pqskip_status pqskip_segment_name(uint64_t source, pqskip_buffer **out, pqskip_error **error);

// Succeeds if a file that starts with `head`, its first 24 bytes or more, is a sidecar or a manifest that you may
// replace. The status is `PQSKIP_ERROR_UNSUPPORTED` if a later release wrote it, and else `PQSKIP_ERROR_CORRUPT`.
pqskip_status pqskip_index_recognize(const uint8_t *head, size_t length, pqskip_error **error);

// Opens the whole of a manifest. With `PQSKIP_ERROR_UNSUPPORTED`, a later release wrote it: do not replace it.
pqskip_status pqskip_table_index_open(const uint8_t *manifest,
                                      size_t length,
                                      pqskip_table_index **out,
                                      pqskip_error **error);

// How many files it covers.
pqskip_status pqskip_table_index_file_count(const pqskip_table_index *index, size_t *out, pqskip_error **error);

// The size of the segment that is `source`. For one that is not of this index, `PQSKIP_ERROR_OUT_OF_RANGE`.
pqskip_status pqskip_table_index_segment_size(const pqskip_table_index *index,
                                              uint64_t source,
                                              uint64_t *out,
                                              pqskip_error **error);

// The columns that it remembers.
pqskip_status pqskip_table_index_wanted_columns(const pqskip_table_index *index,
                                                pqskip_wanted_columns **out,
                                                pqskip_error **error);

// Finds the file of this `name` within the table, with / between folders, which has this size and these tags now.
// `ignore_tags` is as in `pqskip_decoder_for_indexed_prune`.
//
// The status is `PQSKIP_ERROR_OUT_OF_RANGE` if the index does not cover it, and `PQSKIP_ERROR_INVALID_STATE` if it has
// changed since. Then prune it without the index.
pqskip_status pqskip_table_index_file(const pqskip_table_index *index,
                                      const char *name,
                                      size_t name_length,
                                      uint64_t size,
                                      const pqskip_file_tags *tags,
                                      int32_t ignore_tags,
                                      pqskip_indexed_file **out,
                                      pqskip_error **error);

// Frees a table's index.
void pqskip_table_index_free(pqskip_table_index *index);

// The file's schema, with no read of its footer.
pqskip_status pqskip_indexed_file_schema(const pqskip_indexed_file *file, pqskip_schema **out, pqskip_error **error);

// The rows in each of its row groups. The array lasts as long as `file`.
pqskip_status pqskip_indexed_file_row_counts(const pqskip_indexed_file *file,
                                             const uint64_t **row_counts,
                                             size_t *count,
                                             pqskip_error **error);

// Succeeds if this is the footer that the file was indexed with. A decoder that is given both checks this itself.
pqskip_status pqskip_indexed_file_check_footer(const pqskip_indexed_file *file,
                                               const pqskip_footer *footer,
                                               pqskip_error **error);

// Frees an indexed file.
void pqskip_indexed_file_free(pqskip_indexed_file *file);

// Makes a decoder for the filter of a chunk. The file is source 0.
//
// It gives no filter where there is none that proves anything: unless the chunk's status is `PQSKIP_FILTER_USABLE`,
// and where no bit is set although the chunk may hold values. Damage is an error; keep the row group.
pqskip_status pqskip_decoder_for_chunk_filter(const pqskip_footer *footer,
                                              size_t row_group,
                                              size_t leaf,
                                              pqskip_decoder **out,
                                              pqskip_error **error);

// Makes a decoder for the filter at `offset` in a file of `file_size` bytes, which is source 0. It is for engines
// that parse footers themselves: pass the chunk's `bloom_filter_offset`, or 0 if it has none, and its
// `bloom_filter_length`, or NULL. With a length it asks for one range; without, for the header and then the bitset.
//
// It checks the header and the sizes, but it cannot apply the rules that need the footer. So do not use it for a chunk
// that is encrypted or in another file, a BOOLEAN or BYTE_ARRAY decimal column, a leaf whose dot-joined path is also
// another's, or a writer that leaves values out (docs/evidence.md), and do not believe a filter with no bit set.
pqskip_status pqskip_decoder_for_filter_at(uint64_t file_size,
                                           int64_t offset,
                                           const int32_t *length,
                                           pqskip_decoder **out,
                                           pqskip_error **error);

// Takes the result of a filter's decoder. If there is no filter, the call succeeds and gives NULL. A bitset that lay
// in one pushed buffer is probed in place, and holds on to that buffer.
pqskip_status pqskip_decoder_take_filter(pqskip_decoder *decoder, pqskip_sbbf **out, pqskip_error **error);

// Reads the filter of a chunk from the whole file, which you lend. It gives what `pqskip_decoder_for_chunk_filter`
// would. With a NULL `release`, only the filter is copied.
pqskip_status pqskip_footer_read_filter(const pqskip_footer *footer,
                                        size_t row_group,
                                        size_t leaf,
                                        const uint8_t *data,
                                        size_t length,
                                        pqskip_release_fn release,
                                        void *context,
                                        pqskip_sbbf **out,
                                        pqskip_error **error);

// Whether the chunk of `leaf` whose filter this is may hold a value equal to `value`, which is bound to the leaf's
// type as in a predicate. A value that cannot be bound to it is an error.
pqskip_status pqskip_sbbf_check_scalar(const pqskip_sbbf *filter,
                                       const pqskip_footer *footer,
                                       size_t leaf,
                                       const pqskip_scalar *value,
                                       uint8_t *may_be_present,
                                       pqskip_error **error);

// A reason's name, such as "no_filter", as the command's JSON has it. It lasts as long as the library is loaded.
pqskip_status pqskip_reason_name(pqskip_reason reason, pqskip_slice *out, pqskip_error **error);

// Asks which rows may match `predicate`.
pqskip_status pqskip_request_new(const pqskip_predicate *predicate, pqskip_request **out, pqskip_error **error);

// Covers only these row groups. One that the file does not have fails the decoder.
pqskip_status pqskip_request_set_row_groups(pqskip_request *request,
                                            const size_t *row_groups,
                                            size_t count,
                                            pqskip_error **error);

// Covers only the row groups whose middle byte lies within these bytes, so that splits which tile a file share its row
// groups out. If your engine shares them out by its own rule, name them instead.
pqskip_status pqskip_request_set_split(pqskip_request *request, uint64_t offset, uint64_t length, pqskip_error **error);

// Covers only these rows, such as those that an earlier prune kept. They may come in any order, and overlap.
pqskip_status pqskip_request_set_rows(pqskip_request *request,
                                      const pqskip_row_range *ranges,
                                      size_t count,
                                      pqskip_error **error);

// Uses only these kinds of evidence, so that your engine can leave out what it does itself.
pqskip_status pqskip_request_set_evidence(pqskip_request *request, pqskip_evidence kinds, pqskip_error **error);

// Gives the values that every row of the file has.
pqskip_status pqskip_request_set_constants(pqskip_request *request,
                                           const pqskip_constants *constants,
                                           pqskip_error **error);

// Says that the file has a sidecar, which is source 1. The arguments are as in `pqskip_decoder_for_indexed_prune`.
pqskip_status pqskip_request_set_sidecar(pqskip_request *request,
                                         uint64_t sidecar_size,
                                         const pqskip_file_tags *tags,
                                         int32_t ignore_tags,
                                         pqskip_error **error);

// Binds each sidecar to its file by size and footer alone, for data that was copied along with its sidecars.
pqskip_status pqskip_request_ignore_tags(pqskip_request *request, pqskip_error **error);

// Makes a decoder that tells which rows of a file, which is source 0, may match. Its result is verdicts.
//
// Damage and failed reads do not fail it: whatever rested on them is kept, with a warning.
pqskip_status pqskip_decoder_for_request(const pqskip_request *request,
                                         const pqskip_footer *footer,
                                         const pqskip_read_options *options,
                                         pqskip_decoder **out,
                                         pqskip_error **error);

// Gives the file's part of its table's index. The decoder may then ask for ranges of that index's segments.
pqskip_status pqskip_request_set_indexed_file(pqskip_request *request,
                                              const pqskip_indexed_file *file,
                                              pqskip_error **error);

// Frees a request.
void pqskip_request_free(pqskip_request *request);

// Makes a decoder that tells which row groups of a file, which is source 0, cannot match `predicate`. It uses the
// statistics, and reads from the file's bloom filters only for the row groups that those leave in doubt.
//
// Damage and failed reads do not fail it: whatever rested on them is kept, with a warning.
pqskip_status pqskip_decoder_for_prune(const pqskip_footer *footer,
                                       const pqskip_predicate *predicate,
                                       const pqskip_read_options *options,
                                       pqskip_decoder **out,
                                       pqskip_error **error);

// The same for a file with a sidecar of `sidecar_size` bytes, which is source 1. A stale, damaged or newer-format
// sidecar is ignored, with a warning.
//
// `tags` are those that the Parquet file has now. `ignore_tags` is for data that was copied along with its index: then
// only the file's size and footer bind the two, and `tags` may be NULL.
pqskip_status pqskip_decoder_for_indexed_prune(const pqskip_footer *footer,
                                               const pqskip_predicate *predicate,
                                               uint64_t sidecar_size,
                                               const pqskip_file_tags *tags,
                                               int32_t ignore_tags,
                                               const pqskip_read_options *options,
                                               pqskip_decoder **out,
                                               pqskip_error **error);

// Takes the result of a prune's decoder.
pqskip_status pqskip_decoder_take_verdicts(pqskip_decoder *decoder, pqskip_verdicts **out, pqskip_error **error);

// How many row groups the file has.
pqskip_status pqskip_verdicts_row_group_count(const pqskip_verdicts *verdicts, size_t *out, pqskip_error **error);

// Whether a row group has to be read. For the NULL that a failed prune leaves, this fails too, and says 1.
pqskip_status pqskip_verdicts_keeps(const pqskip_verdicts *verdicts,
                                    size_t row_group,
                                    uint8_t *keep,
                                    pqskip_error **error);

// The same for all row groups, in a bitmap of `length` bytes. Every bit is set but those of the skipped row groups.
pqskip_status pqskip_verdicts_fill_bitmap(const pqskip_verdicts *verdicts,
                                          uint8_t *bitmap,
                                          size_t length,
                                          pqskip_error **error);

// Why a row group is skipped or kept. For some reasons, `detail` says what stood in the way and what would help; it
// lasts as long as the verdicts, and may quote names from the file. Either output may be NULL.
pqskip_status pqskip_verdicts_reason(const pqskip_verdicts *verdicts,
                                     size_t row_group,
                                     pqskip_reason *reason,
                                     pqskip_slice *detail,
                                     pqskip_error **error);

// How many things a user should hear of: damage, a stale index, a failed read, a literal of the wrong type.
pqskip_status pqskip_verdicts_warning_count(const pqskip_verdicts *verdicts, size_t *out, pqskip_error **error);

// One of those warnings, which lasts as long as the verdicts.
pqskip_status pqskip_verdicts_warning(const pqskip_verdicts *verdicts,
                                      size_t index,
                                      pqskip_slice *out,
                                      pqskip_error **error);

// The rows of the file that may match, sorted. They last as long as the verdicts. On failure, one range has every row.
pqskip_status pqskip_verdicts_rows(const pqskip_verdicts *verdicts,
                                   const pqskip_row_range **ranges,
                                   size_t *count,
                                   pqskip_error **error);

// The same for one row group. They are still counted from the file's first row.
pqskip_status pqskip_verdicts_row_group_rows(const pqskip_verdicts *verdicts,
                                             size_t row_group,
                                             const pqskip_row_range **ranges,
                                             size_t *count,
                                             pqskip_error **error);

// 1 if each of a row group's kept rows is sure to match, so that you need not filter them.
pqskip_status pqskip_verdicts_every_row_matches(const pqskip_verdicts *verdicts,
                                                size_t row_group,
                                                uint8_t *out,
                                                pqskip_error **error);

// Frees verdicts.
void pqskip_verdicts_free(pqskip_verdicts *verdicts);

// Makes a decoder that finds the pages of `leaves` that hold the rows in `ranges`. The file is source 0.
//
// It reads only the offset indexes of those chunks or, where the file has none, what `indexed` has recorded in their
// place. `indexed` may be NULL. A chunk that has neither, or whose read you fail, is given whole.
pqskip_status pqskip_decoder_for_pages(const pqskip_footer *footer,
                                       const pqskip_row_range *ranges,
                                       size_t range_count,
                                       const size_t *leaves,
                                       size_t leaf_count,
                                       const pqskip_indexed_file *indexed,
                                       const pqskip_read_options *options,
                                       pqskip_decoder **out,
                                       pqskip_error **error);

// Takes the result of a decoder for pages.
pqskip_status pqskip_decoder_take_pages(pqskip_decoder *decoder, pqskip_pages **out, pqskip_error **error);

// How many chunks there are: one for each row group that has any of the rows, and for each leaf, in that order. On
// failure it is 1.
pqskip_status pqskip_pages_chunk_count(const pqskip_pages *pages, size_t *out, pqskip_error **error);

// One of those chunks. On failure, its row group and leaf are `SIZE_MAX`, and one wanted page has every byte and row.
pqskip_status pqskip_pages_chunk(const pqskip_pages *pages,
                                 size_t index,
                                 pqskip_chunk_pages *out,
                                 pqskip_error **error);

// Frees pages.
void pqskip_pages_free(pqskip_pages *pages);

// Makes a decoder for the files of `listing`. It asks only for the footers that `cache`, the bytes of an earlier
// `pqskip_dataset_encode_cache` or none, does not hold for the same name, size and tags.
//
// A file that cannot be read does not fail it: see `pqskip_dataset_file_footer`. Nor does a cache that cannot be
// used: see `pqskip_dataset_cache_warning`.
pqskip_status pqskip_decoder_for_dataset(const pqskip_listing *listing,
                                         const uint8_t *cache,
                                         size_t cache_length,
                                         const pqskip_read_options *options,
                                         pqskip_decoder **out,
                                         pqskip_error **error);

// Takes the result of a dataset's decoder.
pqskip_status pqskip_decoder_take_dataset(pqskip_decoder *decoder, pqskip_dataset **out, pqskip_error **error);

// How many files were listed, unreadable ones included.
pqskip_status pqskip_dataset_file_count(const pqskip_dataset *dataset, size_t *out, pqskip_error **error);

// A file's name, as listed.
pqskip_status pqskip_dataset_file_name(const pqskip_dataset *dataset,
                                       size_t file,
                                       pqskip_slice *out,
                                       pqskip_error **error);

// A property of a file. For one that it does not have, `value` and `is_set` are 0. `is_set` may be NULL.
pqskip_status pqskip_dataset_file_get(const pqskip_dataset *dataset,
                                      size_t file,
                                      pqskip_file_property property,
                                      int64_t *value,
                                      uint8_t *is_set,
                                      pqskip_error **error);

// A new handle to a file's footer; nothing is copied. For an unreadable file, it fails with that file's error.
pqskip_status pqskip_dataset_file_footer(const pqskip_dataset *dataset,
                                         size_t file,
                                         pqskip_footer **out,
                                         pqskip_error **error);

// Rows in the readable files. They are numbered from 0, in the order of the listing.
pqskip_status pqskip_dataset_row_count(const pqskip_dataset *dataset, uint64_t *out, pqskip_error **error);

// Finds a row by its number: its file, its row group there, and its place in that. Any output may be NULL.
pqskip_status pqskip_dataset_locate_row(const pqskip_dataset *dataset,
                                        uint64_t row,
                                        size_t *file,
                                        size_t *row_group,
                                        uint64_t *row_in_group,
                                        pqskip_error **error);

// Makes a cache of the dataset's footers, for a later `pqskip_decoder_for_dataset`. It leaves out files without tags,
// and those whose read you failed.
pqskip_status pqskip_dataset_encode_cache(const pqskip_dataset *dataset, pqskip_buffer **out, pqskip_error **error);

// 1 if the cache that the dataset was opened with holds just what a new one would, so that it need not be written.
pqskip_status pqskip_dataset_cache_is_current(const pqskip_dataset *dataset, uint8_t *out, pqskip_error **error);

// Why the cache that the dataset was opened with was ignored, or an empty slice.
pqskip_status pqskip_dataset_cache_warning(const pqskip_dataset *dataset, pqskip_slice *out, pqskip_error **error);

// Frees a dataset.
void pqskip_dataset_free(pqskip_dataset *dataset);

// How many columns the union schema has: every one that any readable file has, in the order in which they first
// appear. Leaves are the same column if they have the same column path, and all or none of them are repeated.
pqskip_status pqskip_dataset_column_count(const pqskip_dataset *dataset, size_t *out, pqskip_error **error);

// As `pqskip_footer_leaf_column_path`, for a column of the union schema.
pqskip_status pqskip_dataset_column_path(const pqskip_dataset *dataset,
                                         size_t column,
                                         pqskip_slice *parts,
                                         size_t capacity,
                                         size_t *count,
                                         pqskip_error **error);

// As `pqskip_footer_leaf_get`, for a column of the union schema. Its type is the one that it has in the most files.
// It is nullable if it is so in any file, or is missing from one.
pqskip_status pqskip_dataset_column_get(const pqskip_dataset *dataset,
                                        size_t column,
                                        pqskip_leaf_property property,
                                        int64_t *value,
                                        uint8_t *is_set,
                                        pqskip_error **error);

// How many files have a column, and the size of its chunks as stored and before compression. Any output may be NULL.
pqskip_status pqskip_dataset_column_totals(const pqskip_dataset *dataset,
                                           size_t column,
                                           size_t *file_count,
                                           uint64_t *compressed_bytes,
                                           uint64_t *uncompressed_bytes,
                                           pqskip_error **error);

// How many drift groups there are. The files of one have the same columns, in the same order, with the same types and
// nullability. Each readable file is in one, and group 0 has the most.
pqskip_status pqskip_dataset_drift_group_count(const pqskip_dataset *dataset, size_t *out, pqskip_error **error);

// The numbers of a drift group's files, in order. There is at least one. The array lasts as long as the dataset.
pqskip_status pqskip_dataset_drift_group_files(const pqskip_dataset *dataset,
                                               size_t group,
                                               const size_t **files,
                                               size_t *count,
                                               pqskip_error **error);

// Which column of the union schema a leaf of a drift group's files is.
pqskip_status pqskip_dataset_drift_group_column(const pqskip_dataset *dataset,
                                                size_t group,
                                                size_t leaf,
                                                size_t *out,
                                                pqskip_error **error);

// In how many ways a drift group differs from group 0.
pqskip_status pqskip_dataset_difference_count(const pqskip_dataset *dataset,
                                              size_t group,
                                              size_t *out,
                                              pqskip_error **error);

// One of those ways. `column` is a column of the union schema, or `SIZE_MAX` if it is about no single one. `message`
// is a phrase such as "lacks region", and may quote names from a file. Any output may be NULL.
pqskip_status pqskip_dataset_difference(const pqskip_dataset *dataset,
                                        size_t group,
                                        size_t index,
                                        pqskip_difference_kind *kind,
                                        size_t *column,
                                        pqskip_slice *message,
                                        pqskip_error **error);

// How many things a user should know about the files. The gravest come first.
pqskip_status pqskip_dataset_note_count(const pqskip_dataset *dataset, size_t *out, pqskip_error **error);

// One of those notes. `column` is a column of the union schema, or `SIZE_MAX` if it is about no single one. `message`
// may quote names. Any output may be NULL.
pqskip_status pqskip_dataset_note(const pqskip_dataset *dataset,
                                  size_t index,
                                  pqskip_note_kind *kind,
                                  size_t *column,
                                  pqskip_slice *message,
                                  pqskip_error **error);

// The first of the files that a note is about, and how many there are. Either output may be NULL.
pqskip_status pqskip_dataset_note_files(const pqskip_dataset *dataset,
                                        size_t index,
                                        size_t *first_file,
                                        size_t *file_count,
                                        pqskip_error **error);

// Makes a decoder that tells which row groups of each file cannot match `predicate`. The files are pruned side by
// side, so they share their rounds. `ignore_tags` is as in `pqskip_decoder_for_indexed_prune`.
pqskip_status pqskip_decoder_for_dataset_prune(const pqskip_dataset *dataset,
                                               const pqskip_predicate *predicate,
                                               int32_t ignore_tags,
                                               const pqskip_read_options *options,
                                               pqskip_decoder **out,
                                               pqskip_error **error);

// Takes the result of the decoder of a dataset's prune.
pqskip_status pqskip_decoder_take_dataset_verdicts(pqskip_decoder *decoder,
                                                   pqskip_dataset_verdicts **out,
                                                   pqskip_error **error);

// How many files the dataset has.
pqskip_status pqskip_dataset_verdicts_file_count(const pqskip_dataset_verdicts *verdicts,
                                                 size_t *out,
                                                 pqskip_error **error);

// Whether a file has to be opened: because one of its row groups is kept, or because it is unreadable.
pqskip_status pqskip_dataset_verdicts_keeps_file(const pqskip_dataset_verdicts *verdicts,
                                                 size_t file,
                                                 uint8_t *keep,
                                                 pqskip_error **error);

// A copy of one file's verdicts. For an unreadable file, which has to be kept whole, it fails with that file's error.
pqskip_status pqskip_dataset_verdicts_file(const pqskip_dataset_verdicts *verdicts,
                                           size_t file,
                                           pqskip_verdicts **out,
                                           pqskip_error **error);

// Frees a dataset's verdicts.
void pqskip_dataset_verdicts_free(pqskip_dataset_verdicts *verdicts);

// Takes the files of `listing`, and those of their footers that `cache`, the bytes of an earlier
// `pqskip_file_set_encode_cache` or none, still holds. It reads nothing.
pqskip_status pqskip_file_set_new(const pqskip_listing *listing,
                                  const uint8_t *cache,
                                  size_t cache_length,
                                  pqskip_file_set **out,
                                  pqskip_error **error);

// Makes a decoder that prunes every file. It is ready once for each file, in no fixed order, and then finished.
//
// Each file goes at its own pace: once its ranges have come, a decode adds its next ones to those that are still
// unanswered. No footer is read of a file that its constants or the index rule out, and none at all if the request
// uses only those two. The request's constants apply to every file; a scope, a sidecar or an index in it is refused.
pqskip_status pqskip_decoder_for_file_set_prune(const pqskip_file_set *files,
                                                const pqskip_request *request,
                                                const pqskip_read_options *options,
                                                pqskip_decoder **out,
                                                pqskip_error **error);

// Takes one file's answer. `keep` says whether any of it has to be read. `verdicts` say which part; they are NULL
// where its row groups are not known, and then a kept file is read whole. For an unreadable file it gives `file`, and
// fails with that file's error. On any other failure, `file` is `SIZE_MAX`.
pqskip_status pqskip_decoder_take_file_verdicts(pqskip_decoder *decoder,
                                                size_t *file,
                                                uint8_t *keep,
                                                pqskip_verdicts **verdicts,
                                                pqskip_error **error);

// A file's footer. It fails with the file's own error if that is unreadable, and with `PQSKIP_ERROR_INVALID_STATE` if
// it has been neither cached nor read.
pqskip_status pqskip_file_set_footer(const pqskip_file_set *files,
                                     size_t file,
                                     pqskip_footer **out,
                                     pqskip_error **error);

// A cache of the footers that are known so far.
pqskip_status pqskip_file_set_encode_cache(const pqskip_file_set *files, pqskip_buffer **out, pqskip_error **error);

// 1 if the cache that the set was made with holds just what a new one would, so that it need not be written.
pqskip_status pqskip_file_set_cache_is_current(const pqskip_file_set *files, uint8_t *out, pqskip_error **error);

// Why the cache that the set was made with was ignored, or an empty slice. It lasts as long as the set.
pqskip_status pqskip_file_set_cache_warning(const pqskip_file_set *files, pqskip_slice *out, pqskip_error **error);

// The file that a source belongs to: the source is that file, its sidecar, or a segment of the index that covers it.
pqskip_status pqskip_file_set_source_file(const pqskip_file_set *files,
                                          uint64_t source,
                                          size_t *out,
                                          pqskip_error **error);

// Frees a set of files.
void pqskip_file_set_free(pqskip_file_set *files);

// Makes an empty listing.
pqskip_status pqskip_listing_new(pqskip_listing **out, pqskip_error **error);

// Adds a file of `size` bytes. `name` is any bytes that tell it from others, such as its path; they are the cache's
// key, need not be UTF-8, and are never opened. A file whose `tags` are NULL or empty is never cached.
// `sidecar_size` is the size of its sidecar index, or NULL if it has none.
pqskip_status pqskip_listing_add(pqskip_listing *listing,
                                 const char *name,
                                 size_t name_length,
                                 uint64_t size,
                                 const pqskip_file_tags *tags,
                                 const uint64_t *sidecar_size,
                                 pqskip_error **error);

// Gives the values that every row of a file has.
pqskip_status pqskip_listing_set_constants(pqskip_listing *listing,
                                           size_t file,
                                           const pqskip_constants *constants,
                                           pqskip_error **error);

// Looks up in `index` each file that is listed by now and whose name starts with `table`, which is empty or ends in /.
// The rest of the name is the file's path within the table. A file that the index lacks is pruned without it, and so
// is one that has changed, with a warning. `ignore_tags` is as in `pqskip_decoder_for_indexed_prune`.
pqskip_status pqskip_listing_use_index(pqskip_listing *listing,
                                       const pqskip_table_index *index,
                                       const char *table,
                                       size_t table_length,
                                       int32_t ignore_tags,
                                       pqskip_error **error);

// The same for one file that you have looked up yourself.
pqskip_status pqskip_listing_set_indexed_file(pqskip_listing *listing,
                                              size_t file,
                                              const pqskip_indexed_file *indexed,
                                              pqskip_error **error);

// Frees a listing.
void pqskip_listing_free(pqskip_listing *listing);

// Judges a file by its path from the table's folder, with / between its parts. On failure it belongs.
pqskip_status pqskip_membership_of(const char *path, size_t length, pqskip_membership *out, pqskip_error **error);

// Whether a file that starts with `head`, its first four bytes or more, is Parquet, whole or damaged.
pqskip_status pqskip_starts_as_parquet(const uint8_t *head, size_t length, uint8_t *keep, pqskip_error **error);

// Makes changes that leave the columns as they are.
pqskip_status pqskip_index_changes_new(pqskip_index_changes **out, pqskip_error **error);

// Gives a column one kind of index. With an `fpp` of 0, it keeps the rate that it has, or gets its kind's default.
pqskip_status pqskip_index_changes_add(pqskip_index_changes *changes,
                                       const pqskip_slice *parts,
                                       size_t count,
                                       pqskip_index_kind kind,
                                       double fpp,
                                       pqskip_error **error);

// The same, but only if the index is new: for the columns of the sidecars whose place it takes.
pqskip_status pqskip_index_changes_inherit(pqskip_index_changes *changes,
                                           const pqskip_slice *parts,
                                           size_t count,
                                           pqskip_index_kind kind,
                                           double fpp,
                                           pqskip_error **error);

// Takes every kind of index from a column. One that the index does not have fails the refresh.
pqskip_status pqskip_index_changes_drop(pqskip_index_changes *changes,
                                        const pqskip_slice *parts,
                                        size_t count,
                                        pqskip_error **error);

// Sets the false-positive rate of the columns that are added or, if none are, of all.
pqskip_status pqskip_index_changes_set_fpp(pqskip_index_changes *changes, double fpp, pqskip_error **error);

// Frees changes.
void pqskip_index_changes_free(pqskip_index_changes *changes);

// Makes the task that writes a file's sidecar anew. If that is current, or there is nothing to index, the call
// succeeds and gives NULL. `earlier` is the sidecar that the file has, or NULL. Its columns stay, and what is current
// of them is copied from it as source 1. Store the task's segment at `pqskip_sidecar_path`; it needs no report.
pqskip_status pqskip_task_for_sidecar(uint64_t size,
                                      const pqskip_file_tags *tags,
                                      const pqskip_index *earlier,
                                      const pqskip_index_changes *changes,
                                      pqskip_task **out,
                                      pqskip_error **error);

// A task as bytes, to send to another process that has the same release.
pqskip_status pqskip_task_encode(const pqskip_task *task, pqskip_buffer **out, pqskip_error **error);

// Reads what `pqskip_task_encode` gave.
pqskip_status pqskip_task_decode(const uint8_t *data, size_t length, pqskip_task **out, pqskip_error **error);

// How many files it has to read. A merge has none.
pqskip_status pqskip_task_file_count(const pqskip_task *task, size_t *out, pqskip_error **error);

// A file's path within the table, which lasts as long as the task, and its size. Either output may be NULL.
pqskip_status pqskip_task_file(const pqskip_task *task,
                               size_t file,
                               pqskip_slice *name,
                               uint64_t *size,
                               pqskip_error **error);

// The tags that a file was listed with.
pqskip_status pqskip_task_file_tags(const pqskip_task *task, size_t file, pqskip_file_tags **out, pqskip_error **error);

// Frees a task.
void pqskip_task_free(pqskip_task *task);

// Starts an attempt at a task.
pqskip_status pqskip_segment_builder_new(const pqskip_task *task, pqskip_segment_builder **out, pqskip_error **error);

// The name that the segment is to have in its index's folder. Each attempt has its own. It lasts as long as `segment`.
pqskip_status pqskip_segment_builder_name(const pqskip_segment_builder *segment,
                                          pqskip_slice *out,
                                          pqskip_error **error);

// Makes a decoder that gives the index builder of one of the task's files, with its columns already added. The file
// is source 0. It is read only if it may be a copy of one that was indexed, to compare its bytes.
pqskip_status pqskip_decoder_for_segment_file(const pqskip_segment_builder *segment,
                                              size_t file,
                                              const pqskip_footer *footer,
                                              const pqskip_read_options *options,
                                              pqskip_decoder **out,
                                              pqskip_error **error);

// Takes the result of that decoder.
pqskip_status pqskip_decoder_take_index_builder(pqskip_decoder *decoder,
                                                pqskip_index_builder **out,
                                                pqskip_error **error);

// Puts a file in the segment, once its chunks are closed. Take `tags` afresh, after your last read of it. If they show
// that it has changed since it was listed, it is left out, and the status is `PQSKIP_ERROR_INVALID_STATE`.
pqskip_status pqskip_segment_builder_close_file(const pqskip_segment_builder *segment,
                                                size_t file,
                                                const pqskip_file_tags *tags,
                                                pqskip_error **error);

// Gives up the keys that it holds, if they take more than `over_bytes`: write `bytes` at `offset` of a scratch file.
// Otherwise `bytes` is NULL. Call it between batches, with `PQSKIP_SPILL_BYTES`, to build a segment of any size in
// bounded memory. After an error, the segment cannot be written.
pqskip_status pqskip_segment_builder_spill(const pqskip_segment_builder *segment,
                                           uint64_t over_bytes,
                                           uint64_t *offset,
                                           pqskip_buffer **bytes,
                                           pqskip_error **error);

// Makes a decoder that writes the segment, with the files that are closed by now. It is ready once for each piece of
// the segment, and last for its report. Source 0 is your scratch file, source 1 is the sidecar that the task
// replaces, and any other is a segment to merge.
pqskip_status pqskip_decoder_for_segment(const pqskip_segment_builder *segment,
                                         const pqskip_read_options *options,
                                         pqskip_decoder **out,
                                         pqskip_error **error);

// Takes a result of that decoder: either `piece`, to append to the segment, or `report`, for `pqskip_refresh_complete`
// once the segment is stored. The other is NULL.
pqskip_status pqskip_decoder_take_segment_piece(pqskip_decoder *decoder,
                                                pqskip_buffer **piece,
                                                pqskip_buffer **report,
                                                pqskip_error **error);

// Frees a segment's builder.
void pqskip_segment_builder_free(pqskip_segment_builder *segment);

// Starts a refresh of `index`. The names in `listing` are paths within the table, with / between folders.
pqskip_status pqskip_refresh_new(const pqskip_table_index *index,
                                 const pqskip_listing *listing,
                                 const pqskip_index_changes *changes,
                                 pqskip_refresh **out,
                                 pqskip_error **error);

// The same for a table that has no index yet, or one whose manifest is damaged.
pqskip_status pqskip_refresh_from_scratch(const pqskip_listing *listing,
                                          const pqskip_index_changes *changes,
                                          pqskip_refresh **out,
                                          pqskip_error **error);

// Forgets the files whose names start with `prefix` and that the listing lacks. Call it only for a prefix under which
// the listing is complete. An empty one is the whole table.
pqskip_status pqskip_refresh_forget_unlisted(pqskip_refresh *refresh,
                                             const char *prefix,
                                             size_t length,
                                             pqskip_error **error);

// Takes the names and sizes of the files in the index's own folder. What a missing segment held is read again.
pqskip_status pqskip_refresh_check_folder(pqskip_refresh *refresh, const pqskip_listing *stored, pqskip_error **error);

// Sets the most files, and bytes of them, in one task. Smaller tasks spread wider, and leave more to merge.
pqskip_status pqskip_refresh_set_batch(pqskip_refresh *refresh, size_t files, uint64_t bytes, pqskip_error **error);

// Starts the next round, and says how many tasks it has: 0 when all is done. Those of the last must have been
// answered.
pqskip_status pqskip_refresh_next_round(pqskip_refresh *refresh, size_t *task_count, pqskip_error **error);

// One of this round's tasks.
pqskip_status pqskip_refresh_task(pqskip_refresh *refresh, size_t index, pqskip_task **out, pqskip_error **error);

// Takes in the segment that a task wrote, which you have stored, by its `report`.
pqskip_status pqskip_refresh_complete(pqskip_refresh *refresh,
                                      const pqskip_task *task,
                                      const uint8_t *report,
                                      size_t length,
                                      pqskip_error **error);

// Notes that a task wrote no segment, for the next refresh to try again. If its decoder failed with the `cause`
// `PQSKIP_ERROR_CORRUPT`, the segments that it merges are dropped, and this refresh reads their files again.
pqskip_status pqskip_refresh_fail(pqskip_refresh *refresh,
                                  const pqskip_task *task,
                                  pqskip_status cause,
                                  pqskip_error **error);

// The manifest of what has been done. If that is the last that was given or opened, the call succeeds and gives NULL.
// Store it at the end, and as often before as you like.
pqskip_status pqskip_refresh_manifest(pqskip_refresh *refresh, pqskip_buffer **out, pqskip_error **error);

// The name of the next segment that the last manifest no longer has, or NULL. Delete it once that manifest is stored.
pqskip_status pqskip_refresh_next_retired(pqskip_refresh *refresh, pqskip_buffer **out, pqskip_error **error);

// 1 if a file in the index's folder, written `age_ms` ago, is a segment that a run left behind. Delete it once the
// last manifest is stored. A host that `holds_lock` knows that no other run is under way.
pqskip_status pqskip_refresh_is_orphan(pqskip_refresh *refresh,
                                       const char *name,
                                       size_t length,
                                       uint64_t age_ms,
                                       int32_t holds_lock,
                                       uint8_t *out,
                                       pqskip_error **error);

// The columns that the index has from now on.
pqskip_status pqskip_refresh_wanted_columns(pqskip_refresh *refresh, pqskip_wanted_columns **out, pqskip_error **error);

// A count of what it has done so far.
pqskip_status pqskip_refresh_get(pqskip_refresh *refresh,
                                 pqskip_refresh_property property,
                                 int64_t *value,
                                 pqskip_error **error);

// Frees a refresh.
void pqskip_refresh_free(pqskip_refresh *refresh);

// Those who may read a file of this POSIX mode and group or, with `is_folder`, reach what is in a folder. An access
// control list can deny any of them, so `has_acl` leaves only the owner.
pqskip_status pqskip_readers_of(uint32_t mode,
                                uint64_t group,
                                int32_t has_acl,
                                int32_t is_folder,
                                pqskip_readers *out,
                                pqskip_error **error);

// Those who are among both.
pqskip_status pqskip_readers_and(pqskip_readers first,
                                 pqskip_readers second,
                                 pqskip_readers *out,
                                 pqskip_error **error);

// The widest mode for a file or a folder that you write for `readers`, and that belongs to `group`. Give it to their
// group first, if you can. Narrow the mode by the umask, and by that of the file that it replaces.
pqskip_status pqskip_readers_mode(pqskip_readers readers,
                                  uint64_t group,
                                  int32_t is_folder,
                                  uint32_t *out,
                                  pqskip_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PQSKIP_H */
