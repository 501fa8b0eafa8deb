// The natives of IndexChanges, Refresh, Task and SegmentBuilder.

#include "shim.h"

NATIVE(jlong, changesNew, jdouble fpp) {
    pqskip_index_changes *changes = GET(pqskip_index_changes *, pqskip_index_changes_new);
    if (fpp != 0 && !TRY(pqskip_index_changes_set_fpp, changes, fpp)) {
        pqskip_index_changes_free(changes);
        return 0;
    }
    return address_of(changes);
}

NATIVE(void, changesApply, jlong changes, jint change, jobjectArray path, jint kind, jdouble fpp) {
    COPY_SLICES(names, path);
    switch (change) {
    case JAVA(CHANGE_ADD): TRY(pqskip_index_changes_add, pointer(changes), names.parts, names.count, kind, fpp); break;
    case JAVA(CHANGE_DROP): TRY(pqskip_index_changes_drop, pointer(changes), names.parts, names.count); break;
    default: TRY(pqskip_index_changes_inherit, pointer(changes), names.parts, names.count, kind, fpp);
    }
}

NATIVE(void, changesFree, jlong changes) { pqskip_index_changes_free(pointer(changes)); }

NATIVE(jlong, refreshNew, jlong index, jlong listing, jlong changes) {
    return address_of(index ? GET(pqskip_refresh *, pqskip_refresh_new, pointer(index), pointer(listing), pointer(changes))
                            : GET(pqskip_refresh *, pqskip_refresh_from_scratch, pointer(listing), pointer(changes)));
}

NATIVE(void, refreshForgetUnlisted, jlong refresh, jbyteArray prefix) {
    COPY(text, prefix);
    TRY(pqskip_refresh_forget_unlisted, pointer(refresh), chars(text), text.length);
}

NATIVE(void, refreshCheckFolder, jlong refresh, jlong listing) {
    TRY(pqskip_refresh_check_folder, pointer(refresh), pointer(listing));
}

NATIVE(void, refreshSetBatch, jlong refresh, jint files, jlong bytes) {
    TRY(pqskip_refresh_set_batch, pointer(refresh), (size_t)files, (uint64_t)bytes);
}

NATIVE(jint, refreshNextRound, jlong refresh) { return (jint)GET(size_t, pqskip_refresh_next_round, pointer(refresh)); }

NATIVE(jlong, refreshTask, jlong refresh, jint index) {
    return address_of(GET(pqskip_task *, pqskip_refresh_task, pointer(refresh), (size_t)index));
}

NATIVE(void, refreshComplete, jlong refresh, jlong task, jbyteArray report) {
    COPY(bytes, report);
    TRY(pqskip_refresh_complete, pointer(refresh), pointer(task), bytes.data, bytes.length);
}

NATIVE(void, refreshFail, jlong refresh, jlong task, jboolean is_corrupt) {
    TRY(pqskip_refresh_fail, pointer(refresh), pointer(task), is_corrupt ? PQSKIP_ERROR_CORRUPT : PQSKIP_ERROR_READ_FAILED);
}

NATIVE(jbyteArray, refreshManifest, jlong refresh) {
    return drain_buffer(env, GET(pqskip_buffer *, pqskip_refresh_manifest, pointer(refresh)));
}

NATIVE(jbyteArray, refreshNextRetired, jlong refresh) {
    return drain_buffer(env, GET(pqskip_buffer *, pqskip_refresh_next_retired, pointer(refresh)));
}

NATIVE(jboolean, refreshIsOrphan, jlong refresh, jbyteArray name, jlong age_ms, jboolean holds_lock) {
    COPY(text, name);
    return GET(uint8_t, pqskip_refresh_is_orphan, pointer(refresh), chars(text), text.length, (uint64_t)age_ms, holds_lock);
}

NATIVE(jlong, refreshWantedColumns, jlong refresh) {
    return address_of(GET(pqskip_wanted_columns *, pqskip_refresh_wanted_columns, pointer(refresh)));
}

static pqskip_status of_refresh(const void *refresh, int32_t property, int64_t *value, uint8_t *is_set,
                                pqskip_error **error) {
    (void)is_set;
    return pqskip_refresh_get((pqskip_refresh *)refresh, property, value, error);
}

NATIVE(jlongArray, refreshCounts, jlong refresh) {
    return PROPERTIES(of_refresh, pointer(refresh), PQSKIP_REFRESH_CURRENT, PQSKIP_REFRESH_READ, PQSKIP_REFRESH_REBOUND,
                      PQSKIP_REFRESH_FORGOTTEN, PQSKIP_REFRESH_MERGED_SEGMENTS);
}

NATIVE(void, refreshFree, jlong refresh) { pqskip_refresh_free(pointer(refresh)); }

NATIVE(jlong, taskForSidecar, jlong size, jlong tags, jlong earlier, jlong changes) {
    return address_of(
        GET(pqskip_task *, pqskip_task_for_sidecar, (uint64_t)size, pointer(tags), pointer(earlier), pointer(changes)));
}

NATIVE(jbyteArray, taskEncode, jlong task) {
    return drain_buffer(env, GET(pqskip_buffer *, pqskip_task_encode, pointer(task)));
}

NATIVE(jlong, taskDecode, jbyteArray encoded) {
    COPY(bytes, encoded);
    return address_of(GET(pqskip_task *, pqskip_task_decode, bytes.data, bytes.length));
}

static pqskip_status file_at(const void *task, size_t index, pqskip_slice *out, pqskip_error **error) {
    return pqskip_task_file(task, index, out, NULL, error);
}

NATIVE(jobjectArray, taskFiles, jlong task) {
    size_t count;
    return CALL(pqskip_task_file_count, pointer(task), &count) ? collect_slices(env, file_at, pointer(task), count) : NULL;
}

NATIVE(void, taskFree, jlong task) { pqskip_task_free(pointer(task)); }

NATIVE(jlong, segmentNew, jlong task) {
    return address_of(GET(pqskip_segment_builder *, pqskip_segment_builder_new, pointer(task)));
}

NATIVE(jbyteArray, segmentBuilderName, jlong segment) {
    pqskip_slice name;
    return CALL(pqskip_segment_builder_name, pointer(segment), &name) ? to_byte_array(env, name) : NULL;
}

NATIVE(jlong, segmentFileDecoder, jlong segment, jint file, jlong footer, jlong options) {
    return address_of(GET(pqskip_decoder *, pqskip_decoder_for_segment_file, pointer(segment), (size_t)file,
                          pointer(footer), pointer(options)));
}

NATIVE(void, segmentCloseFile, jlong segment, jint file, jlong tags) {
    TRY(pqskip_segment_builder_close_file, pointer(segment), (size_t)file, pointer(tags));
}

NATIVE(jbyteArray, segmentSpill, jlong segment, jlong over_bytes, jlongArray cells) {
    uint64_t offset = 0;
    pqskip_buffer *keys = GET(pqskip_buffer *, pqskip_segment_builder_spill, pointer(segment), (uint64_t)over_bytes, &offset);
    store_cell(env, cells, (jlong)offset);
    return drain_buffer(env, keys);
}

NATIVE(jlong, segmentDecoder, jlong segment, jlong options) {
    return address_of(GET(pqskip_decoder *, pqskip_decoder_for_segment, pointer(segment), pointer(options)));
}

NATIVE(jbyteArray, segmentPieceTake, jlong decoder, jlongArray cells) {
    pqskip_buffer *piece = NULL, *report = NULL;
    TRY(pqskip_decoder_take_segment_piece, pointer(decoder), &piece, &report);
    store_cell(env, cells, report != NULL);
    return drain_buffer(env, report ? report : piece);
}

NATIVE(void, segmentFree, jlong segment) { pqskip_segment_builder_free(pointer(segment)); }
