// The natives of Dataset and DatasetVerdicts.

#include "shim.h"

NATIVE(jlong, listingNew) {
    pqskip_listing *listing = NULL;
    TRY(pqskip_listing_new, &listing);
    return address_of(listing);
}

NATIVE(void, listingAdd, jlong listing, jbyteArray name, jlong size, jlong tags, jlong sidecar_size) {
    COPY(text, name);
    const uint64_t *sidecar = sidecar_size == JAVA(UNSET) ? NULL : &(uint64_t){(uint64_t)sidecar_size};
    TRY(pqskip_listing_add, pointer(listing), chars(text), text.length, (uint64_t)size, pointer(tags), sidecar);
}

NATIVE(void, listingSetConstants, jlong listing, jint file, jlong constants) {
    TRY(pqskip_listing_set_constants, pointer(listing), (size_t)file, pointer(constants));
}

NATIVE(void, listingUseIndex, jlong listing, jlong index, jboolean ignore_tags) {
    TRY(pqskip_listing_use_index, pointer(listing), pointer(index), "", 0, ignore_tags);
}

NATIVE(void, listingFree, jlong listing) { pqskip_listing_free(pointer(listing)); }

// The cache is copied, since decoding it takes too long for a pin.
NATIVE(jlong, datasetDecoder, jlong listing, jbyteArray cache, jlong options) {
    COPY(bytes, cache);
    pqskip_decoder *decoder = NULL;
    TRY(pqskip_decoder_for_dataset, pointer(listing), bytes.data, bytes.length, pointer(options), &decoder);
    return address_of(decoder);
}

NATIVE(jlong, datasetTake, jlong decoder) {
    pqskip_dataset *dataset = NULL;
    TRY(pqskip_decoder_take_dataset, pointer(decoder), &dataset);
    return address_of(dataset);
}

typedef struct {
    const pqskip_dataset *dataset;
    size_t index;
} place;

static pqskip_status of_file(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                             pqskip_error **error) {
    const place *at = subject;
    return pqskip_dataset_file_get(at->dataset, at->index, property, value, is_set, error);
}

NATIVE(jlongArray, datasetFile, jlong dataset, jint file) {
    place at = {pointer(dataset), (size_t)file};
    return PROPERTIES(of_file, &at, PQSKIP_FILE_FIRST_ROW, PQSKIP_FILE_ROW_COUNT, PQSKIP_FILE_IS_FROM_CACHE);
}

NATIVE(jlong, datasetFooter, jlong dataset, jint file) {
    pqskip_footer *footer = NULL;
    TRY(pqskip_dataset_file_footer, pointer(dataset), (size_t)file, &footer);
    return address_of(footer);
}

NATIVE(jlong, datasetRowCount, jlong dataset) {
    uint64_t rows = 0;
    TRY(pqskip_dataset_row_count, pointer(dataset), &rows);
    return (jlong)rows;
}

NATIVE(jlongArray, datasetLocateRow, jlong dataset, jlong row) {
    size_t file, row_group;
    uint64_t in_group;
    bool found = TRY(pqskip_dataset_locate_row, pointer(dataset), (uint64_t)row, &file, &row_group, &in_group);
    return found ? to_long_array(env, (jlong[]){(jlong)file, (jlong)row_group, (jlong)in_group}, 3) : NULL;
}

NATIVE(jbyteArray, datasetEncodeCache, jlong dataset) {
    pqskip_buffer *cache;
    return TRY(pqskip_dataset_encode_cache, pointer(dataset), &cache) ? drain_buffer(env, cache) : NULL;
}

NATIVE(jboolean, datasetCacheIsCurrent, jlong dataset) {
    uint8_t is_current = 0;
    TRY(pqskip_dataset_cache_is_current, pointer(dataset), &is_current);
    return is_current;
}

NATIVE(jbyteArray, datasetCacheWarning, jlong dataset) {
    pqskip_slice warning;
    return TRY(pqskip_dataset_cache_warning, pointer(dataset), &warning) ? to_byte_array(env, warning) : NULL;
}

NATIVE(void, datasetFree, jlong dataset) { pqskip_dataset_free(pointer(dataset)); }

NATIVE(jint, datasetColumnCount, jlong dataset) {
    size_t count = 0;
    TRY(pqskip_dataset_column_count, pointer(dataset), &count);
    return (jint)count;
}

static pqskip_status of_column(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                               pqskip_error **error) {
    const place *at = subject;
    return pqskip_dataset_column_get(at->dataset, at->index, property, value, is_set, error);
}

NATIVE(jlongArray, datasetColumn, jlong dataset, jint column) {
    place at = {pointer(dataset), (size_t)column};
    return PROPERTIES(of_column, &at, LEAF_PROPERTIES);
}

NATIVE(jlongArray, datasetColumnTotals, jlong dataset, jint column) {
    size_t files;
    uint64_t stored, plain;
    bool found = TRY(pqskip_dataset_column_totals, pointer(dataset), (size_t)column, &files, &stored, &plain);
    return found ? to_long_array(env, (jlong[]){(jlong)files, (jlong)stored, (jlong)plain}, 3) : NULL;
}

NATIVE(jobjectArray, datasetColumnPath, jlong dataset, jint column) {
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    size_t count;
    bool found =
        TRY(pqskip_dataset_column_path, pointer(dataset), (size_t)column, parts, PQSKIP_MAX_PATH_PARTS, &count);
    return found ? to_byte_arrays(env, parts, count) : NULL;
}

NATIVE(jint, datasetGroupCount, jlong dataset) {
    size_t count = 0;
    TRY(pqskip_dataset_drift_group_count, pointer(dataset), &count);
    return (jint)count;
}

NATIVE(jlongArray, datasetGroupFiles, jlong dataset, jint group) {
    _Static_assert(sizeof(size_t) == sizeof(jlong), "the shim is for 64-bit platforms");
    const size_t *files;
    size_t count;
    bool found = TRY(pqskip_dataset_drift_group_files, pointer(dataset), (size_t)group, &files, &count);
    return found ? to_long_array(env, (const jlong *)files, count) : NULL;
}

NATIVE(jint, datasetGroupColumn, jlong dataset, jint group, jint leaf) {
    size_t column = 0;
    TRY(pqskip_dataset_drift_group_column, pointer(dataset), (size_t)group, (size_t)leaf, &column);
    return (jint)column;
}

NATIVE(jint, datasetDifferenceCount, jlong dataset, jint group) {
    size_t count = 0;
    TRY(pqskip_dataset_difference_count, pointer(dataset), (size_t)group, &count);
    return (jint)count;
}

static jlong column_or_unset(size_t column) { return column == SIZE_MAX ? JAVA(UNSET) : (jlong)column; }

NATIVE(jbyteArray, datasetDifference, jlong dataset, jint group, jint index, jlongArray cells) {
    pqskip_difference_kind kind;
    size_t column;
    pqskip_slice message;
    if (!TRY(pqskip_dataset_difference, pointer(dataset), (size_t)group, (size_t)index, &kind, &column, &message)) {
        return NULL;
    }
    (*env)->SetLongArrayRegion(env, cells, 0, 2, (jlong[]){kind, column_or_unset(column)});
    return to_byte_array(env, message);
}

NATIVE(jint, datasetNoteCount, jlong dataset) {
    size_t count = 0;
    TRY(pqskip_dataset_note_count, pointer(dataset), &count);
    return (jint)count;
}

NATIVE(jbyteArray, datasetNote, jlong dataset, jint index, jlongArray cells) {
    pqskip_note_kind kind;
    size_t column, first, count;
    pqskip_slice message;
    if (!TRY(pqskip_dataset_note, pointer(dataset), (size_t)index, &kind, &column, &message) ||
        !TRY(pqskip_dataset_note_files, pointer(dataset), (size_t)index, &first, &count)) {
        return NULL;
    }
    (*env)->SetLongArrayRegion(env, cells, 0, 4, (jlong[]){kind, column_or_unset(column), (jlong)first, (jlong)count});
    return to_byte_array(env, message);
}

NATIVE(jlong, datasetPruneDecoder, jlong dataset, jlong predicate, jboolean ignore_tags, jlong options) {
    pqskip_decoder *decoder = NULL;
    TRY(pqskip_decoder_for_dataset_prune, pointer(dataset), pointer(predicate), ignore_tags, pointer(options),
        &decoder);
    return address_of(decoder);
}

NATIVE(jlong, datasetVerdictsTake, jlong decoder) {
    pqskip_dataset_verdicts *verdicts = NULL;
    TRY(pqskip_decoder_take_dataset_verdicts, pointer(decoder), &verdicts);
    return address_of(verdicts);
}

// Whatever the failure, a file without verdicts is kept whole. The dataset has its error.
NATIVE(jlong, datasetVerdictsFile, jlong all, jint file) {
    pqskip_verdicts *verdicts = NULL;
    pqskip_status status = pqskip_dataset_verdicts_file(pointer(all), (size_t)file, &verdicts, NULL);
    return status == PQSKIP_OK ? address_of(verdicts) : 0;
}

NATIVE(void, datasetVerdictsFree, jlong verdicts) { pqskip_dataset_verdicts_free(pointer(verdicts)); }
