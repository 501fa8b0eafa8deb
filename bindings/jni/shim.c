// Errors, copies and loans.

#include "shim.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(JAVA(VERSION) == PQSKIP_VERSION, "Native.VERSION is that of pqskip.h");

NATIVE(jint, version) { return (jint)pqskip_version(); }

pqskip_slice slice_of(const char *text) { return (pqskip_slice){(const uint8_t *)text, strlen(text)}; }

static void throw_status(JNIEnv *env, pqskip_status status, const char *message) {
    jbyteArray utf8 = to_byte_array(env, slice_of(message));
    jclass native = utf8 ? (*env)->NewLocalRef(env, native_class) : NULL;
    jmethodID raise = native ? (*env)->GetStaticMethodID(env, native, "raise", "(I[B)V") : NULL;
    if (raise) {
        (*env)->CallStaticVoidMethod(env, native, raise, status, utf8);
        (void)has_thrown(env);  // It has. -Xcheck:jni wants to see the question asked.
    }
}

bool succeeded(JNIEnv *env, pqskip_status status, pqskip_error **error) {
    if (status == PQSKIP_OK) {
        return true;
    }
    throw_status(env, status, pqskip_error_message(*error));
    pqskip_error_free(*error);
    return false;
}

void *allocate(JNIEnv *env, size_t count, size_t size) {
    void *memory = count <= SIZE_MAX / size ? malloc(count ? count * size : 1) : NULL;
    if (!memory) {
        throw_status(env, PQSKIP_ERROR_OUT_OF_MEMORY, "out of native memory for a copy of an array");
    }
    return memory;
}

static bool fits_an_array(JNIEnv *env, size_t length) {
    bool fits = length <= INT32_MAX - 8;
    if (!fits) {
        throw_status(env, PQSKIP_ERROR_LIMIT_EXCEEDED, "the result is past the 2 GiB limit of a Java array");
    }
    return fits;
}

jbyteArray to_byte_array(JNIEnv *env, pqskip_slice bytes) {
    jbyteArray array = fits_an_array(env, bytes.length) ? (*env)->NewByteArray(env, (jsize)bytes.length) : NULL;
    if (array && bytes.length > 0) {
        (*env)->SetByteArrayRegion(env, array, 0, (jsize)bytes.length, (const jbyte *)bytes.data);
    }
    return array;
}

jlongArray to_long_array(JNIEnv *env, const jlong *values, size_t count) {
    jlongArray array = fits_an_array(env, count) ? (*env)->NewLongArray(env, (jsize)count) : NULL;
    if (array && count > 0) {
        (*env)->SetLongArrayRegion(env, array, 0, (jsize)count, values);
    }
    return array;
}

jobjectArray new_byte_arrays(JNIEnv *env, size_t count) {
    jclass element = fits_an_array(env, count) ? (*env)->FindClass(env, "[B") : NULL;
    return element ? (*env)->NewObjectArray(env, (jsize)count, element, NULL) : NULL;
}

bool store_bytes(JNIEnv *env, jobjectArray arrays, size_t index, pqskip_slice bytes) {
    jbyteArray array = to_byte_array(env, bytes);
    if (array) {
        (*env)->SetObjectArrayElement(env, arrays, (jsize)index, array);
        (*env)->DeleteLocalRef(env, array);
    }
    return !has_thrown(env);
}

jobjectArray collect_slices(JNIEnv *env, slice_fn get, const void *list, size_t count) {
    jobjectArray arrays = new_byte_arrays(env, count);
    for (size_t i = 0; arrays && i < count; i++) {
        pqskip_slice item;
        if (!CALL(get, list, i, &item) || !store_bytes(env, arrays, i, item)) {
            return NULL;
        }
    }
    return arrays;
}

static pqskip_status item_at(const void *items, size_t index, pqskip_slice *out, pqskip_error **error) {
    (void)error;
    *out = ((const pqskip_slice *)items)[index];
    return PQSKIP_OK;
}

jobjectArray to_byte_arrays(JNIEnv *env, const pqskip_slice *items, size_t count) {
    return collect_slices(env, item_at, items, count);
}

jlongArray to_properties(JNIEnv *env, property_fn get, const void *subject, const int32_t *properties, size_t count) {
    jlong values[count];
    for (size_t i = 0; i < count; i++) {
        int64_t value;
        uint8_t is_set = 1;
        if (!CALL(get, subject, properties[i], &value, &is_set)) {
            return NULL;
        }
        values[i] = is_set ? value : JAVA(UNSET);
    }
    return to_long_array(env, values, count);
}

jbyteArray drain_buffer(JNIEnv *env, pqskip_buffer *buffer) {
    pqskip_slice bytes;
    jbyteArray array = buffer && TRY(pqskip_buffer_bytes, buffer, &bytes) ? to_byte_array(env, bytes) : NULL;
    pqskip_buffer_free(buffer);
    return array;
}

jbyteArray drain_error(JNIEnv *env, pqskip_error *error) {
    jbyteArray message = error ? to_byte_array(env, slice_of(pqskip_error_message(error))) : NULL;
    pqskip_error_free(error);
    return message;
}

static uint8_t *copy_region(JNIEnv *env, jbyteArray array, jint offset, jint length) {
    uint8_t *copy = allocate(env, (size_t)length, 1);
    if (copy) {
        (*env)->GetByteArrayRegion(env, array, offset, length, (jbyte *)copy);
    }
    return copy;
}

pqskip_slice copy_array(JNIEnv *env, jbyteArray array) {
    if (!array || has_thrown(env)) {
        return (pqskip_slice){NULL, 0};
    }
    jsize length = (*env)->GetArrayLength(env, array);
    return (pqskip_slice){copy_region(env, array, 0, length), (size_t)length};
}

void free_copy(pqskip_slice *copy) { free((void *)copy->data); }

longs copy_longs(JNIEnv *env, jlongArray array) {
    if (has_thrown(env)) {
        return (longs){NULL, 0};
    }
    jsize count = (*env)->GetArrayLength(env, array);
    jlong *cells = allocate(env, (size_t)count, sizeof *cells);
    if (!cells) {
        return (longs){NULL, 0};
    }
    (*env)->GetLongArrayRegion(env, array, 0, count, cells);
    return (longs){cells, (size_t)count};
}

void free_longs(longs *copy) { free(copy->cells); }

slices copy_slices(JNIEnv *env, jobjectArray array) {
    if (has_thrown(env)) {
        return (slices){NULL, 0};
    }
    size_t count = (size_t)(*env)->GetArrayLength(env, array);
    slices copy = {allocate(env, count, sizeof *copy.parts), 0};
    for (; copy.count < count && !has_thrown(env); copy.count++) {
        jbyteArray part = (*env)->GetObjectArrayElement(env, array, (jsize)copy.count);
        copy.parts[copy.count] = copy_array(env, part);
        (*env)->DeleteLocalRef(env, part);
    }
    return copy;
}

void free_slices(slices *copy) {
    while (copy->count > 0) {
        free_copy(&copy->parts[--copy->count]);
    }
    free(copy->parts);
}

void store_cell(JNIEnv *env, jlongArray cells, jlong value) {
    if (!has_thrown(env)) {
        (*env)->SetLongArrayRegion(env, cells, 0, 1, &value);
    }
}

// pqskip starts no thread, so this runs inside some call from Java, on an attached thread.
static void return_buffer(void *buffer) {
    JNIEnv *env;
    if ((*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK) {
        (*env)->DeleteGlobalRef(env, buffer);
    }
}

// An array is copied, not pinned: the call that takes it may release an earlier loan.
bool open_loan(JNIEnv *env, jobject source, jint mode, jint offset, jint length, loan *out) {
    if (mode == JAVA(COPY_ARRAY)) {
        uint8_t *copy = copy_region(env, source, offset, length);
        *out = (loan){copy, (size_t)length, free, copy};
        return copy != NULL;
    }
    *out = (loan){NULL, 0, NULL, NULL};
    if (length == 0) {
        return true;
    }
    const uint8_t *base = (*env)->GetDirectBufferAddress(env, source);
    if (!base) {
        throw_status(env, PQSKIP_ERROR_UNSUPPORTED, "this JVM gives native code no access to direct buffers");
        return false;
    }
    // If there is no room for a reference, the bytes are copied after all.
    jobject reference = mode == JAVA(LEND_BUFFER) ? (*env)->NewGlobalRef(env, source) : NULL;
    *out = (loan){base + offset, (size_t)length, reference ? return_buffer : NULL, reference};
    return true;
}
