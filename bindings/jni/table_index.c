// The natives of IndexPlace, TableIndex, IndexedFile and WantedColumn.

#include "shim.h"

_Static_assert(JAVA(FIRST_SEGMENT_SOURCE) == PQSKIP_FIRST_SEGMENT_SOURCE, "it crosses as it is");

NATIVE(jlong, placesNew, jbyteArray folder, jbyteArray index_dir) {
    COPY(path, folder);
    COPY(root, index_dir);
    return address_of(GET(pqskip_index_places *, pqskip_index_places_new, chars(path), path.length, chars(root), root.length));
}

NATIVE(jint, placesCandidateCount, jlong places) {
    return (jint)GET(size_t, pqskip_index_places_candidate_count, pointer(places));
}

NATIVE(jobjectArray, placesAt, jlong places, jint index) {
    pqskip_index_place place;
    bool found = index == JAVA(NEW_PLACE) ? CALL(pqskip_index_places_for_new_index, pointer(places), &place)
                                          : CALL(pqskip_index_places_candidate, pointer(places), (size_t)index, &place);
    return found ? to_byte_arrays(env, (pqskip_slice[]){place.table, place.folder, place.prefix}, 3) : NULL;
}

NATIVE(void, placesFree, jlong places) { pqskip_index_places_free(pointer(places)); }

NATIVE(jbyteArray, segmentName, jlong source) {
    return drain_buffer(env, GET(pqskip_buffer *, pqskip_segment_name, (uint64_t)source));
}

NATIVE(jlong, tableIndexOpen, jbyteArray manifest) {
    COPY(bytes, manifest);
    return address_of(GET(pqskip_table_index *, pqskip_table_index_open, bytes.data, bytes.length));
}

NATIVE(jint, tableIndexFileCount, jlong index) { return (jint)GET(size_t, pqskip_table_index_file_count, pointer(index)); }

NATIVE(jlong, tableIndexWantedColumns, jlong index) {
    return address_of(GET(pqskip_wanted_columns *, pqskip_table_index_wanted_columns, pointer(index)));
}

// A file that is not covered is 0, not an exception.
NATIVE(jlong, tableIndexFile, jlong index, jbyteArray name, jlong size, jlong tags) {
    COPY(text, name);
    if (has_thrown(env)) {
        return 0;
    }
    pqskip_indexed_file *file = NULL;
    pqskip_error *error = NULL;
    pqskip_status status = pqskip_table_index_file(pointer(index), chars(text), text.length, (uint64_t)size,
                                                   pointer(tags), tags == 0, &file, &error);
    if (status == PQSKIP_ERROR_OUT_OF_RANGE) {
        pqskip_error_free(error);
        return 0;
    }
    return succeeded(env, status, &error) ? address_of(file) : 0;
}

NATIVE(void, tableIndexFree, jlong index) { pqskip_table_index_free(pointer(index)); }

NATIVE(jlong, indexedFileSchema, jlong file) {
    return address_of(GET(pqskip_schema *, pqskip_indexed_file_schema, pointer(file)));
}

NATIVE(jlongArray, indexedFileRowCounts, jlong file) {
    const uint64_t *rows;
    size_t count;
    bool found = TRY(pqskip_indexed_file_row_counts, pointer(file), &rows, &count);
    return found ? to_long_array(env, (const jlong *)rows, count) : NULL;
}

NATIVE(jboolean, indexedFileHasFooter, jlong file, jlong footer) {
    return pqskip_indexed_file_check_footer(pointer(file), pointer(footer), NULL) == PQSKIP_OK;
}

NATIVE(void, indexedFileFree, jlong file) { pqskip_indexed_file_free(pointer(file)); }

NATIVE(jdouble, kindDefaultFpp, jint kind) { return GET(double, pqskip_index_kind_default_fpp, kind); }

NATIVE(jint, wantedCount, jlong columns) { return (jint)GET(size_t, pqskip_wanted_columns_count, pointer(columns)); }

NATIVE(jint, wantedKind, jlong columns, jint index) {
    pqskip_index_kind kind = 0;
    TRY(pqskip_wanted_columns_get, pointer(columns), (size_t)index, &kind, NULL);
    return kind;
}

NATIVE(jdouble, wantedFpp, jlong columns, jint index) {
    return GET(double, pqskip_wanted_columns_get, pointer(columns), (size_t)index, NULL);
}

NATIVE(jobjectArray, wantedPath, jlong columns, jint index) {
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    size_t count;
    bool found = TRY(pqskip_wanted_columns_path, pointer(columns), (size_t)index, parts, PQSKIP_MAX_PATH_PARTS, &count);
    return found ? to_byte_arrays(env, parts, count) : NULL;
}

NATIVE(void, wantedFree, jlong columns) { pqskip_wanted_columns_free(pointer(columns)); }
