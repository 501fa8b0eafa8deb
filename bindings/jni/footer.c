// The natives of Footer. Each list of properties is in the order in which Java reads it.

#include "shim.h"

NATIVE(jlong, footerDecoder, jlong file_size, jlong options) {
    pqskip_decoder *decoder = NULL;
    TRY(pqskip_decoder_for_footer, (uint64_t)file_size, pointer(options), &decoder);
    return address_of(decoder);
}

NATIVE(jlong, footerTake, jlong decoder) {
    pqskip_footer *footer = NULL;
    TRY(pqskip_decoder_take_footer, pointer(decoder), &footer);
    return address_of(footer);
}

NATIVE(jlongArray, footerFacts, jlong address) {
    const pqskip_footer *footer = pointer(address);
    uint64_t size, hash, rows;
    size_t row_groups, leaves;
    if (CALL(pqskip_footer_file_size, footer, &size) && CALL(pqskip_footer_hash, footer, &hash) &&
        CALL(pqskip_footer_row_count, footer, &rows) && CALL(pqskip_footer_row_group_count, footer, &row_groups) &&
        CALL(pqskip_footer_leaf_count, footer, &leaves)) {
        jlong facts[] = {(jlong)size, (jlong)hash, (jlong)rows, (jlong)row_groups, (jlong)leaves};
        return to_long_array(env, facts, sizeof facts / sizeof *facts);
    }
    return NULL;
}

NATIVE(jbyteArray, footerCreatedBy, jlong footer) {
    pqskip_slice writer;
    return TRY(pqskip_footer_created_by, pointer(footer), &writer) ? to_byte_array(env, writer) : NULL;
}

typedef struct {
    const pqskip_footer *footer;
    size_t row_group;
    size_t leaf;
} place;

NATIVE(jlong, footerSchema, jlong footer) { return address_of(GET(pqskip_schema *, pqskip_footer_schema, pointer(footer))); }

// A missing column is -1, not an exception.
NATIVE(jint, footerFindLeaf, jlong footer, jlong column) {
    pqskip_error *error = NULL;
    size_t leaf;
    pqskip_status status = pqskip_footer_find_leaf(pointer(footer), pointer(column), &leaf, &error);
    if (status == PQSKIP_ERROR_OUT_OF_RANGE) {
        pqskip_error_free(error);
        return -1;
    }
    return succeeded(env, status, &error) ? (jint)leaf : -1;
}

static pqskip_status of_row_group(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                                  pqskip_error **error) {
    const place *at = subject;
    return pqskip_footer_row_group_get(at->footer, at->row_group, property, value, is_set, error);
}

NATIVE(jlongArray, footerRowGroup, jlong footer, jint row_group) {
    place at = {pointer(footer), (size_t)row_group, 0};
    return PROPERTIES(of_row_group, &at, PQSKIP_ROW_GROUP_ROW_COUNT, PQSKIP_ROW_GROUP_FIRST_ROW,
                      PQSKIP_ROW_GROUP_OFFSET, PQSKIP_ROW_GROUP_COMPRESSED_BYTES, PQSKIP_ROW_GROUP_UNCOMPRESSED_BYTES,
                      PQSKIP_ROW_GROUP_DECLARED_OFFSET, PQSKIP_ROW_GROUP_DECLARED_COMPRESSED_BYTES);
}

static pqskip_status of_chunk(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                              pqskip_error **error) {
    const place *at = subject;
    return pqskip_footer_chunk_get(at->footer, at->row_group, at->leaf, property, value, is_set, error);
}

NATIVE(jlongArray, footerChunk, jlong footer, jint row_group, jint leaf) {
    place at = {pointer(footer), (size_t)row_group, (size_t)leaf};
    return PROPERTIES(of_chunk, &at, PQSKIP_CHUNK_VALUE_COUNT, PQSKIP_CHUNK_NULL_COUNT, PQSKIP_CHUNK_OFFSET,
                      PQSKIP_CHUNK_COMPRESSED_BYTES, PQSKIP_CHUNK_UNCOMPRESSED_BYTES, PQSKIP_CHUNK_DATA_PAGE_OFFSET,
                      PQSKIP_CHUNK_DICTIONARY_PAGE_OFFSET, PQSKIP_CHUNK_FILTER_OFFSET, PQSKIP_CHUNK_FILTER_LENGTH,
                      PQSKIP_CHUNK_FILTER_STATUS, PQSKIP_CHUNK_IS_EXTERNAL, PQSKIP_CHUNK_IS_ENCRYPTED);
}

NATIVE(void, footerFree, jlong footer) { pqskip_footer_free(pointer(footer)); }
