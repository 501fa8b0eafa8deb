// The natives of FileSet and FileVerdicts.

#include "shim.h"

NATIVE(jlong, fileSetNew, jlong listing, jbyteArray cache) {
    COPY(bytes, cache);
    pqskip_file_set *files = NULL;
    TRY(pqskip_file_set_new, pointer(listing), bytes.data, bytes.length, &files);
    return address_of(files);
}

NATIVE(jlong, fileSetPruneDecoder, jlong files, jlong request, jlong options) {
    pqskip_decoder *decoder = NULL;
    TRY(pqskip_decoder_for_file_set_prune, pointer(files), pointer(request), pointer(options), &decoder);
    return address_of(decoder);
}

// An unreadable file is an answer, not an exception.
NATIVE(jbyteArray, fileVerdictsTake, jlong decoder, jlongArray cells) {
    size_t file = SIZE_MAX;
    uint8_t keep = 1;
    pqskip_verdicts *verdicts = NULL;
    pqskip_error *error = NULL;
    pqskip_status status = pqskip_decoder_take_file_verdicts(pointer(decoder), &file, &keep, &verdicts, &error);
    if (file == SIZE_MAX) {
        succeeded(env, status, &error);
        return NULL;
    }
    (*env)->SetLongArrayRegion(env, cells, 0, 3, (jlong[]){(jlong)file, keep, address_of(verdicts)});
    return drain_error(env, error);
}

NATIVE(jlong, fileSetFooter, jlong files, jint file) {
    pqskip_footer *footer = NULL;
    TRY(pqskip_file_set_footer, pointer(files), (size_t)file, &footer);
    return address_of(footer);
}

NATIVE(jbyteArray, fileSetEncodeCache, jlong files) {
    pqskip_buffer *cache;
    return TRY(pqskip_file_set_encode_cache, pointer(files), &cache) ? drain_buffer(env, cache) : NULL;
}

NATIVE(jboolean, fileSetCacheIsCurrent, jlong files) {
    uint8_t is_current = 0;
    TRY(pqskip_file_set_cache_is_current, pointer(files), &is_current);
    return is_current;
}

NATIVE(jbyteArray, fileSetCacheWarning, jlong files) {
    pqskip_slice warning;
    return TRY(pqskip_file_set_cache_warning, pointer(files), &warning) ? to_byte_array(env, warning) : NULL;
}

NATIVE(void, fileSetFree, jlong files) { pqskip_file_set_free(pointer(files)); }
