// What the files of the JNI shim share.
//
// The shim converts and holds no logic. Java has checked every offset and length, and holds a lock on every
// handle that it passes. Text crosses as UTF-8 in byte arrays, never in JNI's modified form.
#ifndef PQSKIP_SHIM_H
#define PQSKIP_SHIM_H

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

#include "dev_pqskip_Native.h"
#include "pqskip.h"

// Defines a method of dev.pqskip.Native, with `env` in scope. link.c registers it, so the class may be relocated. For
// the same reason, no signature names a class of pqskip's.
#define NATIVE(type, name, ...)                                                                  \
    JNIEXPORT type JNICALL Java_dev_pqskip_Native_##name(JNIEnv *env __attribute__((unused)), \
                                                         jclass native __attribute__((unused)), ##__VA_ARGS__)

// A constant of dev.pqskip.Native.
#define JAVA(name) dev_pqskip_Native_##name

// Set when the library is loaded. The reference to Native is weak, or it would keep the class's loader alive.
extern JavaVM *java_vm;
extern jweak native_class;

static inline void *pointer(jlong address) { return (void *)(intptr_t)address; }

static inline jlong address_of(const void *handle) { return (jlong)(intptr_t)handle; }

// Whether a call succeeded. If not, this throws its error and frees it.
bool succeeded(JNIEnv *env, pqskip_status status, pqskip_error **error);

static inline bool has_thrown(JNIEnv *env) { return (*env)->ExceptionCheck(env); }

// Runs a function of pqskip.h, less its last argument. If that fails, it throws and is false.
#define CALL(function, ...)                                      \
    __extension__({                                              \
        pqskip_error *error_ = NULL;                             \
        succeeded(env, function(__VA_ARGS__, &error_), &error_); \
    })

// As CALL, but skipped and false if an earlier step has thrown.
#define TRY(...) __extension__({ !has_thrown(env) && CALL(__VA_ARGS__); })

// The output of a function of pqskip.h that has just one, of this type. It is 0 once the call has thrown.
#define GET(type, function, ...)                              \
    __extension__({                                           \
        type out_ = 0;                                        \
        TRY(function, ##__VA_ARGS__, &out_) ? out_ : (type)0; \
    })

// One number that Java passes as its bits.
typedef union {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} number;

// Each of these gives NULL once it has thrown.
void *allocate(JNIEnv *env, size_t count, size_t size);
jbyteArray to_byte_array(JNIEnv *env, pqskip_slice bytes);
jlongArray to_long_array(JNIEnv *env, const jlong *values, size_t count);
jobjectArray to_byte_arrays(JNIEnv *env, const pqskip_slice *items, size_t count);
jobjectArray new_byte_arrays(JNIEnv *env, size_t count);
// Frees `buffer`, and gives NULL if there is none.
jbyteArray drain_buffer(JNIEnv *env, pqskip_buffer *buffer);
// Frees `error`, and gives its message, or NULL if there is none.
jbyteArray drain_error(JNIEnv *env, pqskip_error *error);

// Stores a copy of `bytes` in a byte[][].
bool store_bytes(JNIEnv *env, jobjectArray arrays, size_t index, pqskip_slice bytes);

// The first `count` items of a list, as a byte[][].
typedef pqskip_status (*slice_fn)(const void *list, size_t index, pqskip_slice *out, pqskip_error **error);
jobjectArray collect_slices(JNIEnv *env, slice_fn get, const void *list, size_t count);

// Reads one property of something into `value`, and clears `is_set` if there is none.
typedef pqskip_status (*property_fn)(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                                     pqskip_error **error);

// The listed properties as a long[], with Native.UNSET for those that are not set.
#define PROPERTIES(get, subject, ...) \
    to_properties(env, get, subject, (const int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t))
jlongArray to_properties(JNIEnv *env, property_fn get, const void *subject, const int32_t *properties, size_t count);

// Those of a leaf or of a dataset's column, in the order in which Java reads them.
#define LEAF_PROPERTIES                                                                                               \
    PQSKIP_LEAF_PHYSICAL_TYPE, PQSKIP_LEAF_LOGICAL_TYPE, PQSKIP_LEAF_LENGTH, PQSKIP_LEAF_BITS, PQSKIP_LEAF_IS_SIGNED, \
        PQSKIP_LEAF_PRECISION, PQSKIP_LEAF_SCALE, PQSKIP_LEAF_TIME_UNIT, PQSKIP_LEAF_IS_UTC, PQSKIP_LEAF_IS_NULLABLE, \
        PQSKIP_LEAF_IS_REPEATED

// A copy of a whole byte[], which lasts until the end of the scope. A null array has NULL data. It does nothing
// if an exception is pending, so several may be declared before one TRY.
#define COPY(name, array) __attribute__((cleanup(free_copy))) pqskip_slice name = copy_array(env, array)
pqskip_slice copy_array(JNIEnv *env, jbyteArray array);
void free_copy(pqskip_slice *copy);

pqskip_slice slice_of(const char *text);

static inline const char *chars(pqskip_slice text) { return (const char *)text.data; }

_Static_assert(sizeof(size_t) == sizeof(jlong) && sizeof(pqskip_row_range) == 2 * sizeof(jlong),
               "arrays of these cross as long[]");

// A copy of a whole long[], on the same terms.
typedef struct {
    jlong *cells;
    size_t count;
} longs;
#define COPY_LONGS(name, array) __attribute__((cleanup(free_longs))) longs name = copy_longs(env, array)
longs copy_longs(JNIEnv *env, jlongArray array);
void free_longs(longs *copy);

// A copy of a whole byte[][], on the same terms.
typedef struct {
    pqskip_slice *parts;
    size_t count;
} slices;
#define COPY_SLICES(name, array) __attribute__((cleanup(free_slices))) slices name = copy_slices(env, array)
slices copy_slices(JNIEnv *env, jobjectArray array);
void free_slices(slices *copy);

// Gives Java a second result, in the first cell of an array.
void store_cell(JNIEnv *env, jlongArray cells, jlong value);

// Makes scalar `index` of some that Scalar.pack packed, or throws and gives NULL.
pqskip_scalar *unpack_scalar(JNIEnv *env, longs packed, pqskip_slice data, size_t index);

// The one scalar that was packed, on the terms of COPY.
#define SCALAR(name, cells, data) __attribute__((cleanup(free_scalar))) pqskip_scalar *name = only_scalar(env, cells, data)
pqskip_scalar *only_scalar(JNIEnv *env, jlongArray cells, jbyteArray data);
void free_scalar(pqskip_scalar **scalar);

// The arguments of a function that consumes bytes.
typedef struct {
    const uint8_t *data;
    size_t length;
    pqskip_release_fn release;
    void *context;
} loan;

// Prepares part of a byte[] or of a direct buffer for such a function, which must then be called.
bool open_loan(JNIEnv *env, jobject source, jint mode, jint offset, jint length, loan *out);

// What is done with some values while their array is pinned, so it must not use JNI or release a loan. A check
// writes a bit for each value to `bitmap`.
typedef pqskip_status (*bytes_fn)(void *context, const uint8_t *value, size_t length, pqskip_error **error);
typedef pqskip_status (*numbers_fn)(void *handle, jint type, const void *values, size_t count, uint8_t *bitmap,
                                    pqskip_error **error);
typedef pqskip_status (*view_fn)(void *handle, const pqskip_view *view, uint8_t *bitmap, size_t bitmap_length,
                                 pqskip_error **error);

// These pin one array, for a bounded piece of it at a time. `bitmap` is null unless the call is a check.
void with_bytes(JNIEnv *env, jbyteArray array, jint offset, jint length, bytes_fn use, void *context);
void with_numbers(JNIEnv *env, jarray array, jint type, jint offset, jint count, jbyteArray bitmap, numbers_fn use,
                  void *handle);
void with_ranges(JNIEnv *env, jbyteArray array, jintArray starts, jintArray ends, jint count, jbyteArray bitmap,
                 view_fn use, void *handle);

#endif
