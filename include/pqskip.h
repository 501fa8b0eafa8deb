// pqskip: which Parquet row groups cannot match a predicate. Apache License 2.0.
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

// Bytes that the library made, such as an encoded filter. Threads may share it.
typedef struct pqskip_buffer pqskip_buffer;

// A failure's code and cause. Threads may share it.
typedef struct pqskip_error pqskip_error;

// A split-block bloom filter, bit for bit as the Parquet format defines it. Threads may share it.
//
// Values are hashed as their column stores them, so pick the function by the column's physical type: 8- and 16-bit
// integers are i32, and unsigned ones keep their bits.
//
// A filter over lent bytes reads them in place. Its first insert, union or fold copies them, and lets go of them.
typedef struct pqskip_sbbf pqskip_sbbf;

// The set of terms in a block of text. A term that checks as absent is certainly not there. If memory runs out
// while adding, every bit is set, so that no term that was missed checks as absent. Threads may share it.
typedef struct pqskip_token_filter pqskip_token_filter;

// Gathers items, and then sizes a token filter by how many are distinct. Threads may share it.
typedef struct pqskip_token_filter_builder pqskip_token_filter_builder;

// A list of tokens, in the order in which they occur, repeats included. A token is a maximal run of ASCII
// letters and digits, lower-cased; every other byte separates. Threads may share it.
typedef struct pqskip_tokens pqskip_tokens;

// A batch of BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 values that stay in your memory. Threads may share it.
//
// A view borrows the arrays and buffers that it is made from: keep them alive and unchanged while you use it.
// It never writes to them. Bounds are checked once, when it is made.
//
// `validity` is NULL, or a bitmap of `count` bits in which a clear bit marks a null. A null has length 0, and
// whatever the layout says of its place is ignored.
typedef struct pqskip_view pqskip_view;

// `PQSKIP_OK`, or one of the `PQSKIP_ERROR_` codes. Later releases may add codes.
typedef int32_t pqskip_status;

// Borrowed bytes. Text is UTF-8 and does not end in a NUL.
typedef struct pqskip_slice {
  // The first byte. May be NULL if `length` is 0.
  const uint8_t *data;
  // How many bytes.
  size_t length;
} pqskip_slice;

// Gives lent bytes back to the host. It runs exactly once, on the thread that drops the last reference.
// It must not throw, and must not use the handle whose call it runs in.
typedef void (*pqskip_release_fn)(void *context);

// How a column's values are stored: one of the `PQSKIP_PHYSICAL_` constants, which are the format's numbers.
typedef int32_t pqskip_physical_type;

// The unit of a time or a timestamp: one of the `PQSKIP_UNIT_` constants.
typedef int32_t pqskip_time_unit;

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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The buffer's bytes, which last as long as it does.
pqskip_status pqskip_buffer_bytes(const struct pqskip_buffer *buffer,
                                  struct pqskip_slice *out,
                                  struct pqskip_error **error);

// Frees a buffer.
void pqskip_buffer_free(struct pqskip_buffer *buffer);

// The status that the failed call returned. For NULL, `PQSKIP_OK`.
pqskip_status pqskip_error_code(const struct pqskip_error *error);

// The cause, as UTF-8 that ends in a NUL and lasts as long as the error. For NULL, an empty string.
const char *pqskip_error_message(const struct pqskip_error *error);

// Frees an error.
void pqskip_error_free(struct pqskip_error *error);

// Makes a view whose value i is `values[i]`. The list is copied; the bytes are borrowed.
pqskip_status pqskip_view_from_slices(const struct pqskip_slice *values,
                                      size_t count,
                                      const uint8_t *validity,
                                      struct pqskip_view **out,
                                      struct pqskip_error **error);

// Makes a view whose value i lies at [starts[i], ends[i]) of `buffers[buffer_indices[i]]`. The list of buffers
// is copied; all else is borrowed.
pqskip_status pqskip_view_from_buffers(const struct pqskip_slice *buffers,
                                       size_t buffer_count,
                                       const uint32_t *buffer_indices,
                                       const uint32_t *starts,
                                       const uint32_t *ends,
                                       size_t count,
                                       const uint8_t *validity,
                                       struct pqskip_view **out,
                                       struct pqskip_error **error);

// Makes a view whose value i lies at [starts[i], ends[i]) of `data`.
pqskip_status pqskip_view_from_ranges(const uint8_t *data,
                                      size_t length,
                                      const uint32_t *starts,
                                      const uint32_t *ends,
                                      size_t count,
                                      const uint8_t *validity,
                                      struct pqskip_view **out,
                                      struct pqskip_error **error);

// Makes a view whose value i lies at [offsets[i], offsets[i + 1]) of `data`. There are `count + 1` offsets.
pqskip_status pqskip_view_from_offsets32(const uint8_t *data,
                                         size_t length,
                                         const int32_t *offsets,
                                         size_t count,
                                         const uint8_t *validity,
                                         struct pqskip_view **out,
                                         struct pqskip_error **error);

// As `pqskip_view_from_offsets32`, with 64-bit offsets.
pqskip_status pqskip_view_from_offsets64(const uint8_t *data,
                                         size_t length,
                                         const int64_t *offsets,
                                         size_t count,
                                         const uint8_t *validity,
                                         struct pqskip_view **out,
                                         struct pqskip_error **error);

// Makes a view of `count` values of `width` bytes each, end to end at the start of `data`.
pqskip_status pqskip_view_from_fixed(const uint8_t *data,
                                     size_t length,
                                     size_t width,
                                     size_t count,
                                     const uint8_t *validity,
                                     struct pqskip_view **out,
                                     struct pqskip_error **error);

// Makes a view whose value i is value `indices[i]` of `dictionary`. Filters hash each entry once, however many
// rows use it. The new view borrows what `dictionary` borrows, and not that handle.
pqskip_status pqskip_view_from_dictionary(const struct pqskip_view *dictionary,
                                          const uint32_t *indices,
                                          size_t count,
                                          const uint8_t *validity,
                                          struct pqskip_view **out,
                                          struct pqskip_error **error);

// Makes a view of an Arrow array: utf8 or binary in their plain, large or view forms, fixed-size binary, or a
// dictionary of one of those. The view borrows the array's buffers, so release the array only once you are done
// with the view. Neither struct is used after the call, and pqskip releases neither.
pqskip_status pqskip_view_from_arrow(const struct ArrowSchema *schema,
                                     const struct ArrowArray *array,
                                     struct pqskip_view **out,
                                     struct pqskip_error **error);

// How many values the view has, nulls included.
pqskip_status pqskip_view_size(const struct pqskip_view *view, size_t *out, struct pqskip_error **error);

// The value in place, and whether it is null. Either output may be NULL. Here and below, an index out of range
// is `PQSKIP_ERROR_OUT_OF_RANGE`.
pqskip_status pqskip_view_get(const struct pqskip_view *view,
                              size_t index,
                              struct pqskip_slice *value,
                              uint8_t *is_null,
                              struct pqskip_error **error);

// The buffer that holds the value. A null's is empty.
pqskip_status pqskip_view_buffer(const struct pqskip_view *view,
                                 size_t index,
                                 struct pqskip_slice *out,
                                 struct pqskip_error **error);

// Where the value starts in its buffer.
pqskip_status pqskip_view_start(const struct pqskip_view *view, size_t index, size_t *out, struct pqskip_error **error);

// Where the value ends in its buffer.
pqskip_status pqskip_view_end(const struct pqskip_view *view, size_t index, size_t *out, struct pqskip_error **error);

// The value's length in bytes.
pqskip_status pqskip_view_length(const struct pqskip_view *view,
                                 size_t index,
                                 size_t *out,
                                 struct pqskip_error **error);

// Copies the value to `destination + offset`, where `destination` has `capacity` bytes in all. If it does not
// fit, nothing is written and the status is `PQSKIP_ERROR_OUT_OF_RANGE`. `copied` may be NULL.
pqskip_status pqskip_view_copy_to(const struct pqskip_view *view,
                                  size_t index,
                                  uint8_t *destination,
                                  size_t capacity,
                                  size_t offset,
                                  size_t *copied,
                                  struct pqskip_error **error);

// Orders the value against `other` as unsigned bytes: -1 if it is less, 0 if equal, 1 if greater. A null
// compares as an empty value.
pqskip_status pqskip_view_compare(const struct pqskip_view *view,
                                  size_t index,
                                  const uint8_t *other,
                                  size_t length,
                                  int32_t *out,
                                  struct pqskip_error **error);

// A copy of the value, in a buffer that you free.
pqskip_status pqskip_view_copy(const struct pqskip_view *view,
                               size_t index,
                               struct pqskip_buffer **out,
                               struct pqskip_error **error);

// Frees a view, and nothing that it borrows.
void pqskip_view_free(struct pqskip_view *view);

// The name of the SIMD kernel in use: portable, avx2, avx512 or neon. It lasts as long as the library is loaded.
//
// That is the fastest one that the CPU has, unless the environment variable PQSKIP_KERNEL names another. If it names
// none, or one that the CPU lacks, this fails, and so does every call that makes a filter.
pqskip_status pqskip_kernel_name(struct pqskip_slice *out, struct pqskip_error **error);

// Makes an empty filter of `num_bytes`, rounded up to a multiple of 32. Arrow C++ reads a filter only if its size is
// a power of two, up to 128 MiB.
pqskip_status pqskip_sbbf_new(size_t num_bytes, struct pqskip_sbbf **out, struct pqskip_error **error);

// Makes an empty filter that holds `distinct` values at a false-positive rate of `fpp` or better. Its size is that of
// `pqskip_sbbf_bytes_for`, rounded up to a power of two.
pqskip_status pqskip_sbbf_with_capacity(uint64_t distinct,
                                        double fpp,
                                        struct pqskip_sbbf **out,
                                        struct pqskip_error **error);

// The smallest size that holds `distinct` values at an expected false-positive rate of `fpp`, which lies between
// 0 and 1.
pqskip_status pqskip_sbbf_bytes_for(uint64_t distinct, double fpp, size_t *out, struct pqskip_error **error);

// Makes the filter with this bare bitset, which you lend. Bytes after the last whole block are ignored.
pqskip_status pqskip_sbbf_from_bitset(const uint8_t *data,
                                      size_t length,
                                      pqskip_release_fn release,
                                      void *context,
                                      struct pqskip_sbbf **out,
                                      struct pqskip_error **error);

// Makes the filter whose header and bitset stand at the start of the bytes that you lend.
pqskip_status pqskip_sbbf_decode(const uint8_t *data,
                                 size_t length,
                                 pqskip_release_fn release,
                                 void *context,
                                 struct pqskip_sbbf **out,
                                 struct pqskip_error **error);

// The header and the bitset, as a Parquet file stores them, in a buffer that you free.
pqskip_status pqskip_sbbf_encode(const struct pqskip_sbbf *filter,
                                 struct pqskip_buffer **out,
                                 struct pqskip_error **error);

// The bare bitset, in place. It lasts until the filter is changed or freed.
pqskip_status pqskip_sbbf_bitset(const struct pqskip_sbbf *filter,
                                 struct pqskip_slice *out,
                                 struct pqskip_error **error);

// The number of 32-byte blocks.
pqskip_status pqskip_sbbf_block_count(const struct pqskip_sbbf *filter, size_t *out, struct pqskip_error **error);

// The chance that a value which was not inserted checks as present, worked out from the bits that are set.
pqskip_status pqskip_sbbf_estimated_fpp(const struct pqskip_sbbf *filter, double *out, struct pqskip_error **error);

// Makes a copy that owns its bytes.
pqskip_status pqskip_sbbf_copy(const struct pqskip_sbbf *filter, struct pqskip_sbbf **out, struct pqskip_error **error);

// Adds the values of `other`, whose block count is that of `filter` or a multiple of it. They may be one handle.
pqskip_status pqskip_sbbf_union(struct pqskip_sbbf *filter,
                                const struct pqskip_sbbf *other,
                                struct pqskip_error **error);

// Shrinks the filter to `num_bytes`, a multiple of 32 that divides its size. The result is the filter that the same
// values would have made at that size.
pqskip_status pqskip_sbbf_fold(struct pqskip_sbbf *filter, size_t num_bytes, struct pqskip_error **error);

// Folds the filter for as long as its estimated false-positive rate stays within `fpp`.
pqskip_status pqskip_sbbf_fold_to_fpp(struct pqskip_sbbf *filter, double fpp, struct pqskip_error **error);

// Frees a filter.
void pqskip_sbbf_free(struct pqskip_sbbf *filter);

// The hash that a filter keeps of a value: XXH64, with seed 0, of its PLAIN bytes without a length prefix. Hash a
// value once to check it against many filters.
pqskip_status pqskip_sbbf_hash(const uint8_t *value, size_t length, uint64_t *out, struct pqskip_error **error);

// Inserts a value's hash.
pqskip_status pqskip_sbbf_insert_hash(struct pqskip_sbbf *filter, uint64_t hash, struct pqskip_error **error);

// Inserts an INT32.
pqskip_status pqskip_sbbf_insert_i32(struct pqskip_sbbf *filter, int32_t value, struct pqskip_error **error);

// Inserts an INT64.
pqskip_status pqskip_sbbf_insert_i64(struct pqskip_sbbf *filter, int64_t value, struct pqskip_error **error);

// Inserts a FLOAT.
pqskip_status pqskip_sbbf_insert_f32(struct pqskip_sbbf *filter, float value, struct pqskip_error **error);

// Inserts a DOUBLE.
pqskip_status pqskip_sbbf_insert_f64(struct pqskip_sbbf *filter, double value, struct pqskip_error **error);

// Inserts a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
pqskip_status pqskip_sbbf_insert_bytes(struct pqskip_sbbf *filter,
                                       const uint8_t *value,
                                       size_t length,
                                       struct pqskip_error **error);

// Sets `may_be_present` to 0 if the value with this hash was never inserted, and otherwise to 1.
pqskip_status pqskip_sbbf_check_hash(const struct pqskip_sbbf *filter,
                                     uint64_t hash,
                                     uint8_t *may_be_present,
                                     struct pqskip_error **error);

// Checks an INT32.
pqskip_status pqskip_sbbf_check_i32(const struct pqskip_sbbf *filter,
                                    int32_t value,
                                    uint8_t *may_be_present,
                                    struct pqskip_error **error);

// Checks an INT64.
pqskip_status pqskip_sbbf_check_i64(const struct pqskip_sbbf *filter,
                                    int64_t value,
                                    uint8_t *may_be_present,
                                    struct pqskip_error **error);

// Checks a FLOAT. Either zero matches the other, and a NaN always may be present.
pqskip_status pqskip_sbbf_check_f32(const struct pqskip_sbbf *filter,
                                    float value,
                                    uint8_t *may_be_present,
                                    struct pqskip_error **error);

// Checks a DOUBLE. Either zero matches the other, and a NaN always may be present.
pqskip_status pqskip_sbbf_check_f64(const struct pqskip_sbbf *filter,
                                    double value,
                                    uint8_t *may_be_present,
                                    struct pqskip_error **error);

// Checks a string, or a BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96.
pqskip_status pqskip_sbbf_check_bytes(const struct pqskip_sbbf *filter,
                                      const uint8_t *value,
                                      size_t length,
                                      uint8_t *may_be_present,
                                      struct pqskip_error **error);

// `pqskip_sbbf_insert_hash` for each of `hashes`, but several times as fast.
pqskip_status pqskip_sbbf_insert_hashes(struct pqskip_sbbf *filter,
                                        const uint64_t *hashes,
                                        size_t count,
                                        struct pqskip_error **error);

// `pqskip_sbbf_insert_i32` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_i32s(struct pqskip_sbbf *filter,
                                      const int32_t *values,
                                      size_t count,
                                      struct pqskip_error **error);

// `pqskip_sbbf_insert_i64` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_i64s(struct pqskip_sbbf *filter,
                                      const int64_t *values,
                                      size_t count,
                                      struct pqskip_error **error);

// `pqskip_sbbf_insert_f32` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_f32s(struct pqskip_sbbf *filter,
                                      const float *values,
                                      size_t count,
                                      struct pqskip_error **error);

// `pqskip_sbbf_insert_f64` for each of `values`, but several times as fast.
pqskip_status pqskip_sbbf_insert_f64s(struct pqskip_sbbf *filter,
                                      const double *values,
                                      size_t count,
                                      struct pqskip_error **error);

// `pqskip_sbbf_insert_bytes` for each of `values`, but faster.
pqskip_status pqskip_sbbf_insert_slices(struct pqskip_sbbf *filter,
                                        const struct pqskip_slice *values,
                                        size_t count,
                                        struct pqskip_error **error);

// Sets bit i of `bitmap` to whether `hashes[i]` may be present. The bitmap has (count + 7) / 8 bytes, and the
// rest of its last byte is cleared.
pqskip_status pqskip_sbbf_check_hashes(const struct pqskip_sbbf *filter,
                                       const uint64_t *hashes,
                                       size_t count,
                                       uint8_t *bitmap,
                                       struct pqskip_error **error);

// `pqskip_sbbf_check_i32` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_i32s(const struct pqskip_sbbf *filter,
                                     const int32_t *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     struct pqskip_error **error);

// `pqskip_sbbf_check_i64` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_i64s(const struct pqskip_sbbf *filter,
                                     const int64_t *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     struct pqskip_error **error);

// `pqskip_sbbf_check_f32` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_f32s(const struct pqskip_sbbf *filter,
                                     const float *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     struct pqskip_error **error);

// `pqskip_sbbf_check_f64` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_f64s(const struct pqskip_sbbf *filter,
                                     const double *values,
                                     size_t count,
                                     uint8_t *bitmap,
                                     struct pqskip_error **error);

// `pqskip_sbbf_check_bytes` for each of `values`, into a bitmap as for `pqskip_sbbf_check_hashes`.
pqskip_status pqskip_sbbf_check_slices(const struct pqskip_sbbf *filter,
                                       const struct pqskip_slice *values,
                                       size_t count,
                                       uint8_t *bitmap,
                                       struct pqskip_error **error);

// Inserts the values that are not null. Of a dictionary, it inserts each entry that some row uses, once.
pqskip_status pqskip_sbbf_insert_view(struct pqskip_sbbf *filter,
                                      const struct pqskip_view *view,
                                      struct pqskip_error **error);

// Checks each row, into a bitmap of `bitmap_length` bytes, which is at least (rows + 7) / 8. A dictionary's entries
// are checked once each.
//
// A null's bit is set, since a filter knows nothing of nulls. To drop them, AND the bitmap with the validity.
pqskip_status pqskip_sbbf_check_view(const struct pqskip_sbbf *filter,
                                     const struct pqskip_view *view,
                                     uint8_t *bitmap,
                                     size_t bitmap_length,
                                     struct pqskip_error **error);

// `pqskip_sbbf_insert_view` for an Arrow array, which is not released, whose column has the type `physical`.
// Each type takes these Arrow types, or dictionaries of them:
// - INT32: integers of up to 32 bits, date32, time32 in milliseconds;
// - INT64: integers, time64, duration, timestamp in milliseconds or finer;
// - FLOAT: float32. DOUBLE: float64;
// - BYTE_ARRAY: utf8, binary, fixed-size binary. FIXED_LEN_BYTE_ARRAY: those three, and float16;
// - INT96: fixed-size binary of 12 bytes.
//
// Any other pair is an error. Units are not converted, so a time must be in the column's unit.
pqskip_status pqskip_sbbf_insert_arrow(struct pqskip_sbbf *filter,
                                       const struct ArrowSchema *schema,
                                       const struct ArrowArray *array,
                                       pqskip_physical_type physical,
                                       struct pqskip_error **error);

// `pqskip_sbbf_check_view` for an Arrow array, with the types of `pqskip_sbbf_insert_arrow`.
pqskip_status pqskip_sbbf_check_arrow(const struct pqskip_sbbf *filter,
                                      const struct ArrowSchema *schema,
                                      const struct ArrowArray *array,
                                      pqskip_physical_type physical,
                                      uint8_t *bitmap,
                                      size_t bitmap_length,
                                      struct pqskip_error **error);

// Makes an empty filter that has the false-positive `rate` once it holds `items` distinct items. The rate must
// lie strictly between 0 and 1. A count of 0 is taken as 1.
pqskip_status pqskip_token_filter_new(uint64_t items,
                                      double rate,
                                      struct pqskip_token_filter **out,
                                      struct pqskip_error **error);

// Reads the filter at the start of `bytes`, checking its bounds and its checksum. `consumed`, which may be NULL,
// is set to how many bytes it took.
pqskip_status pqskip_token_filter_decode(const uint8_t *bytes,
                                         size_t length,
                                         struct pqskip_token_filter **out,
                                         size_t *consumed,
                                         struct pqskip_error **error);

// The filter in its wire form, in a buffer that you free.
pqskip_status pqskip_token_filter_encode(const struct pqskip_token_filter *filter,
                                         struct pqskip_buffer **out,
                                         struct pqskip_error **error);

// The size of the bitset, m.
pqskip_status pqskip_token_filter_num_bits(const struct pqskip_token_filter *filter,
                                           uint64_t *out,
                                           struct pqskip_error **error);

// How many bits an item sets, k.
pqskip_status pqskip_token_filter_num_hashes(const struct pqskip_token_filter *filter,
                                             uint32_t *out,
                                             struct pqskip_error **error);

// Adds an item as it is, with no tokenizing or lower-casing.
pqskip_status pqskip_token_filter_add(struct pqskip_token_filter *filter,
                                      const uint8_t *item,
                                      size_t length,
                                      struct pqskip_error **error);

// Adds every token of a text.
pqskip_status pqskip_token_filter_add_text(struct pqskip_token_filter *filter,
                                           const uint8_t *text,
                                           size_t length,
                                           struct pqskip_error **error);

// Adds every token of each value of a view.
pqskip_status pqskip_token_filter_add_view(struct pqskip_token_filter *filter,
                                           const struct pqskip_view *view,
                                           struct pqskip_error **error);

// Whether an item, as it is, may be present. Tokens are stored in lower case.
pqskip_status pqskip_token_filter_check(const struct pqskip_token_filter *filter,
                                        const uint8_t *item,
                                        size_t length,
                                        uint8_t *may_be_present,
                                        struct pqskip_error **error);

// Whether some text that was added may contain `literal`, in any ASCII case: whether all its safe tokens may be
// present. That is true if it has none. The pins are those of `pqskip_tokens_from_literal`.
pqskip_status pqskip_token_filter_check_literal(const struct pqskip_token_filter *filter,
                                                const uint8_t *literal,
                                                size_t length,
                                                int32_t left_pinned,
                                                int32_t right_pinned,
                                                uint8_t *may_be_present,
                                                struct pqskip_error **error);

// Frees a token filter.
void pqskip_token_filter_free(struct pqskip_token_filter *filter);

// Makes a builder of filters with this false-positive rate, which must lie strictly between 0 and 1.
pqskip_status pqskip_token_filter_builder_new(double rate,
                                              struct pqskip_token_filter_builder **out,
                                              struct pqskip_error **error);

// Adds an item as it is, with no tokenizing or lower-casing.
pqskip_status pqskip_token_filter_builder_add(struct pqskip_token_filter_builder *builder,
                                              const uint8_t *item,
                                              size_t length,
                                              struct pqskip_error **error);

// Adds every token of a text.
pqskip_status pqskip_token_filter_builder_add_text(struct pqskip_token_filter_builder *builder,
                                                   const uint8_t *text,
                                                   size_t length,
                                                   struct pqskip_error **error);

// Adds every token of each value of a view.
pqskip_status pqskip_token_filter_builder_add_view(struct pqskip_token_filter_builder *builder,
                                                   const struct pqskip_view *view,
                                                   struct pqskip_error **error);

// How many distinct items have been added.
pqskip_status pqskip_token_filter_builder_distinct_count(const struct pqskip_token_filter_builder *builder,
                                                         size_t *out,
                                                         struct pqskip_error **error);

// Makes a filter of all that has been added so far. It fails if memory ran out while adding. The builder stays
// usable, and you still free it.
pqskip_status pqskip_token_filter_builder_build(const struct pqskip_token_filter_builder *builder,
                                                struct pqskip_token_filter **out,
                                                struct pqskip_error **error);

// Frees a builder.
void pqskip_token_filter_builder_free(struct pqskip_token_filter_builder *builder);

// The tokens of a text, which need not be UTF-8.
pqskip_status pqskip_tokens_from_text(const uint8_t *text,
                                      size_t length,
                                      struct pqskip_tokens **out,
                                      struct pqskip_error **error);

// The safe tokens of a literal: those that every value which contains it must hold whole. The run that touches
// an edge is dropped unless that edge is pinned, so "GET" alone yields none: it occurs in "xGETy".
//
// Pin an edge only if no match has a letter or a digit just beyond it, as with an anchor, a word boundary or
// equality. A wrong pin loses rows.
pqskip_status pqskip_tokens_from_literal(const uint8_t *literal,
                                         size_t length,
                                         int32_t left_pinned,
                                         int32_t right_pinned,
                                         struct pqskip_tokens **out,
                                         struct pqskip_error **error);

// How many tokens the list has.
pqskip_status pqskip_tokens_count(const struct pqskip_tokens *tokens, size_t *out, struct pqskip_error **error);

// The token at `index`, which lasts as long as the list.
pqskip_status pqskip_tokens_get(const struct pqskip_tokens *tokens,
                                size_t index,
                                struct pqskip_slice *out,
                                struct pqskip_error **error);

// Frees a list of tokens.
void pqskip_tokens_free(struct pqskip_tokens *tokens);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PQSKIP_H */
