// The only code that pins arrays. A pin can hold up the garbage collector, so a large batch is taken in pieces.

#include "shim.h"

// The counts are multiples of 8, so that each piece starts on a byte of the bitmap.
enum { NUMBERS_PER_PIN = 16384, RANGES_PER_PIN = 1024, BYTES_PER_PIN = 256 << 10 };

static jint smaller(jint a, jint b) { return a < b ? a : b; }

// For a NULL, the JVM has thrown OutOfMemoryError.
static uint8_t *pin(JNIEnv *env, jarray array) { return (*env)->GetPrimitiveArrayCritical(env, array, NULL); }

// Lets go first, and only then reports the status of the work that was done under the pin.
static bool unpin(JNIEnv *env, jarray array, uint8_t *data, pqskip_status status, pqskip_error **error) {
    (*env)->ReleasePrimitiveArrayCritical(env, array, data, JNI_ABORT);
    return succeeded(env, status, error);
}

static void store_bits(JNIEnv *env, jbyteArray bitmap, jint first, jint count, const uint8_t *bits) {
    if (bitmap) {
        (*env)->SetByteArrayRegion(env, bitmap, first / 8, (count + 7) / 8, (const jbyte *)bits);
    }
}

void with_bytes(JNIEnv *env, jbyteArray array, jint offset, jint length, bytes_fn use, void *context) {
    pqskip_error *error = NULL;
    uint8_t *data = pin(env, array);
    if (data) {
        unpin(env, array, data, use(context, data + offset, (size_t)length, &error), &error);
    }
}

void with_numbers(JNIEnv *env, jarray array, jint type, jint offset, jint count, jbyteArray bitmap, numbers_fn use,
                  void *handle) {
    size_t width = type == JAVA(INT) || type == JAVA(FLOAT) ? 4 : 8;
    uint8_t bits[NUMBERS_PER_PIN / 8];
    for (jint done = 0, piece; done < count; done += piece) {
        piece = smaller(count - done, NUMBERS_PER_PIN);
        pqskip_error *error = NULL;
        uint8_t *data = pin(env, array);
        if (!data) {
            return;
        }
        pqskip_status status = use(handle, type, data + (size_t)(offset + done) * width, (size_t)piece, bits, &error);
        if (!unpin(env, array, data, status, &error)) {
            return;
        }
        store_bits(env, bitmap, done, piece, bits);
    }
}

// How many of the values to take under one pin: fewer than all if they are long.
static jint within_budget(const uint32_t *starts, const uint32_t *ends, jint count) {
    uint64_t bytes = 0;
    jint taken = 0;
    for (; taken + 8 <= count && bytes < BYTES_PER_PIN; taken += 8) {
        for (jint i = taken; i < taken + 8; i++) {
            bytes += ends[i] - starts[i];
        }
    }
    return bytes < BYTES_PER_PIN ? count : taken;
}

void with_ranges(JNIEnv *env, jbyteArray array, jintArray starts, jintArray ends, jint count, jbyteArray bitmap,
                 view_fn use, void *handle) {
    size_t length = (size_t)(*env)->GetArrayLength(env, array);
    uint32_t piece_starts[RANGES_PER_PIN], piece_ends[RANGES_PER_PIN];
    uint8_t bits[RANGES_PER_PIN / 8];
    for (jint done = 0, piece; done < count; done += piece) {
        piece = smaller(count - done, RANGES_PER_PIN);
        (*env)->GetIntArrayRegion(env, starts, done, piece, (jint *)piece_starts);
        (*env)->GetIntArrayRegion(env, ends, done, piece, (jint *)piece_ends);
        piece = within_budget(piece_starts, piece_ends, piece);

        pqskip_error *error = NULL;
        pqskip_view *view = NULL;
        uint8_t *data = pin(env, array);
        if (!data) {
            return;
        }
        pqskip_status status =
            pqskip_view_from_ranges(data, length, piece_starts, piece_ends, (size_t)piece, NULL, &view, &error);
        if (status == PQSKIP_OK) {
            status = use(handle, view, bits, sizeof bits, &error);
        }
        pqskip_view_free(view);
        if (!unpin(env, array, data, status, &error)) {
            return;
        }
        store_bits(env, bitmap, done, piece, bits);
    }
}
