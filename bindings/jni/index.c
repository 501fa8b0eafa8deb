// The natives of Index, IndexBuilder and ChunkBuilder.

#include <stdlib.h>

#include "shim.h"

NATIVE(jbyteArray, sidecarPath, jbyteArray file, jbyteArray index_dir) {
    COPY(name, file);
    COPY(folder, index_dir);
    pqskip_buffer *path;
    bool made = TRY(pqskip_sidecar_path, chars(name), name.length, chars(folder), folder.length, &path);
    return made ? drain_buffer(env, path) : NULL;
}

NATIVE(jlong, indexDecoder, jlong size, jboolean check_pages, jlong options) {
    pqskip_decoder *decoder = NULL;
    TRY(pqskip_decoder_for_index, (uint64_t)size, check_pages, pointer(options), &decoder);
    return address_of(decoder);
}

NATIVE(jlong, indexTake, jlong decoder) {
    pqskip_index *index = NULL;
    TRY(pqskip_decoder_take_index, pointer(decoder), &index);
    return address_of(index);
}

NATIVE(jbyteArray, indexStaleness, jlong index, jlong footer, jlong tags) {
    pqskip_error *error = NULL;
    pqskip_status status =
        pqskip_index_check_current(pointer(index), pointer(footer), pointer(tags), tags == 0, &error);
    if (status != PQSKIP_ERROR_INVALID_STATE) {
        succeeded(env, status, &error);
        return NULL;
    }
    return drain_error(env, error);
}

NATIVE(jint, indexColumnCount, jlong index) {
    size_t count = 0;
    TRY(pqskip_index_column_count, pointer(index), &count);
    return (jint)count;
}

typedef struct {
    const pqskip_index *index;
    size_t column;
} place;

static pqskip_status of_column(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                               pqskip_error **error) {
    (void)is_set;
    const place *at = subject;
    return pqskip_index_column_get(at->index, at->column, property, value, error);
}

NATIVE(jlongArray, indexColumn, jlong index, jint column) {
    place at = {pointer(index), (size_t)column};
    return PROPERTIES(of_column, &at, PQSKIP_INDEX_COLUMN_LEAF, PQSKIP_INDEX_COLUMN_KIND, PQSKIP_INDEX_COLUMN_BYTES,
                      PQSKIP_INDEX_COLUMN_UNINDEXED_CHUNKS);
}

NATIVE(jdouble, indexColumnFpp, jlong index, jint column) {
    double fpp = 1;
    TRY(pqskip_index_column_fpp, pointer(index), (size_t)column, &fpp);
    return fpp;
}

NATIVE(jobjectArray, indexColumnPath, jlong index, jint column) {
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    size_t count;
    bool found = TRY(pqskip_index_column_path, pointer(index), (size_t)column, parts, PQSKIP_MAX_PATH_PARTS, &count);
    return found ? to_byte_arrays(env, parts, count) : NULL;
}

NATIVE(jlong, indexWantedColumns, jlong index) {
    return address_of(GET(pqskip_wanted_columns *, pqskip_index_wanted_columns, pointer(index)));
}

NATIVE(void, indexRecognize, jbyteArray head) {
    COPY(bytes, head);
    TRY(pqskip_index_recognize, bytes.data, bytes.length);
}

NATIVE(void, indexFree, jlong index) { pqskip_index_free(pointer(index)); }

NATIVE(jlong, builderNew, jlong footer, jlong tags) {
    pqskip_index_builder *builder = NULL;
    TRY(pqskip_index_builder_new, pointer(footer), pointer(tags), &builder);
    return address_of(builder);
}

NATIVE(void, builderAddColumn, jlong builder, jint leaf, jint kind, jdouble fpp) {
    TRY(pqskip_index_builder_add_column, pointer(builder), (size_t)leaf, kind, fpp);
}

NATIVE(jlong, builderOpenChunk, jlong builder, jint row_group, jint leaf) {
    pqskip_chunk_builder *chunk = NULL;
    TRY(pqskip_index_builder_open_chunk, pointer(builder), (size_t)row_group, (size_t)leaf, &chunk);
    return address_of(chunk);
}

NATIVE(jlongArray, builderLeavesToRead, jlong builder, jint leaf_count) {
    size_t *leaves = allocate(env, (size_t)leaf_count, sizeof *leaves);
    size_t count = GET(size_t, pqskip_index_builder_leaves_to_read, pointer(builder), leaves, (size_t)leaf_count);
    jlongArray array = has_thrown(env) ? NULL : to_long_array(env, (const jlong *)leaves, count);
    free(leaves);
    return array;
}

NATIVE(jboolean, builderNeedsPages, jlong builder, jint row_group, jint leaf) {
    return GET(uint8_t, pqskip_index_builder_needs_pages, pointer(builder), (size_t)row_group, (size_t)leaf);
}

NATIVE(jint, builderNoteCount, jlong builder) {
    return (jint)GET(size_t, pqskip_index_builder_note_count, pointer(builder));
}

NATIVE(jbyteArray, builderNote, jlong builder, jint index, jlongArray cells) {
    pqskip_error *note = GET(pqskip_error *, pqskip_index_builder_note, pointer(builder), (size_t)index);
    store_cell(env, cells, note && pqskip_error_code(note) == PQSKIP_ERROR_OUT_OF_RANGE);
    return drain_error(env, note);
}

NATIVE(jlong, builderTake, jlong decoder) {
    return address_of(GET(pqskip_index_builder *, pqskip_decoder_take_index_builder, pointer(decoder)));
}

NATIVE(jbyteArray, builderFinish, jlong builder) {
    pqskip_buffer *sidecar;
    return TRY(pqskip_index_builder_finish, pointer(builder), &sidecar) ? drain_buffer(env, sidecar) : NULL;
}

NATIVE(void, builderFree, jlong builder) { pqskip_index_builder_free(pointer(builder)); }

static pqskip_status add_numbers(void *chunk, jint type, const void *values, size_t count, uint8_t *bitmap,
                                 pqskip_error **error) {
    (void)bitmap;
    switch (type) {
    case JAVA(INT): return pqskip_chunk_builder_add_i32s(chunk, values, count, error);
    case JAVA(LONG): return pqskip_chunk_builder_add_i64s(chunk, values, count, error);
    case JAVA(FLOAT): return pqskip_chunk_builder_add_f32s(chunk, values, count, error);
    default: return pqskip_chunk_builder_add_f64s(chunk, values, count, error);
    }
}

NATIVE(void, chunkAddNumbers, jlong chunk, jint type, jobject values, jint offset, jint count) {
    with_numbers(env, values, type, offset, count, NULL, add_numbers, pointer(chunk));
}

static pqskip_status add_view(void *chunk, const pqskip_view *view, uint8_t *bitmap, size_t bitmap_length,
                              pqskip_error **error) {
    (void)bitmap, (void)bitmap_length;
    return pqskip_chunk_builder_add_view(chunk, view, error);
}

NATIVE(void, chunkAddRanges, jlong chunk, jbyteArray data, jintArray starts, jintArray ends, jint count) {
    with_ranges(env, data, starts, ends, count, NULL, add_view, pointer(chunk));
}

NATIVE(void, chunkAddRows, jlong chunk, jlong rows) {
    TRY(pqskip_chunk_builder_add_rows, pointer(chunk), (uint64_t)rows);
}

NATIVE(void, chunkEnd, jlong chunk, jboolean ends_page) {
    TRY((ends_page ? pqskip_chunk_builder_end_page : pqskip_chunk_builder_end_batch), pointer(chunk));
}

static pqskip_status add_stored_bytes(void *chunk, const uint8_t *bytes, size_t length, pqskip_error **error) {
    return pqskip_chunk_builder_add_stored_bytes(chunk, bytes, length, error);
}

NATIVE(void, chunkAddStoredBytes, jlong chunk, jbyteArray bytes, jint offset, jint length) {
    with_bytes(env, bytes, offset, length, add_stored_bytes, pointer(chunk));
}

NATIVE(void, chunkCommit, jlong chunk) { TRY(pqskip_chunk_builder_close, pointer(chunk)); }

NATIVE(void, chunkFree, jlong chunk) { pqskip_chunk_builder_free(pointer(chunk)); }
