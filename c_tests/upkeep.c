/* Keeping a table's index and a sidecar current. */
#include "table.h"

static const pqskip_slice key = {BYTES("key")}, missing = {BYTES("missing")};

/* The index covers every file, and finds a key's page in each. */
static void check_index(const table *self) {
    size_t count;
    pqskip_file_set *files;
    pqskip_table_index *index = open_index(self);
    pqskip_listing *listing = listing_of(self);
    pqskip_request *request = request_of(equals("key", 805));
    OK(pqskip_table_index_file_count(index, &count, &error));
    OK(pqskip_listing_use_index(listing, index, NULL, 0, 0, &error));
    OK(pqskip_file_set_new(listing, NULL, 0, &files, &error));
    CHECK(count == self->file_count && kept_rows(self, files, request) == count * PAGE_ROWS);
    pqskip_file_set_free(files), pqskip_request_free(request);
    pqskip_listing_free(listing), pqskip_table_index_free(index);
}

static void a_refresh_reads_only_what_has_changed(void) {
    table logs = table_of("c_tests/paged.parquet", 2);
    CHECK(refresh_table(&logs).of[PQSKIP_REFRESH_READ] == 2 && logs.scratch.length > 0);
    const pqskip_buffer *manifest = logs.manifest;
    CHECK(refresh_table(&logs).of[PQSKIP_REFRESH_CURRENT] == 2 && logs.manifest == manifest);

    logs.file_count = 3;
    CHECK(refresh_table(&logs).of[PQSKIP_REFRESH_READ] == 1);
    check_index(&logs);

    logs.file_count = 1;
    CHECK(refresh_table(&logs).of[PQSKIP_REFRESH_FORGOTTEN] == 2);

    pqskip_file_tags_free(logs.tags);
    logs.tags = tags_at(2);
    CHECK(refresh_table(&logs).of[PQSKIP_REFRESH_REBOUND] == 1);
    check_index(&logs);

    while (logs.segment_count) delete_segment(&logs, 0);
    CHECK(refresh_table(&logs).of[PQSKIP_REFRESH_READ] == 1);
    check_index(&logs);
    free_table(&logs);
}

static void small_segments_are_merged(void) {
    table logs = table_of("c_tests/paged.parquet", 8);
    pqskip_refresh *refresh = start_refresh(&logs, index_of_key());
    OK(pqskip_refresh_set_batch(refresh, 1, UINT64_MAX, &error));
    CHECK(finish_refresh(&logs, refresh).of[PQSKIP_REFRESH_MERGED_SEGMENTS] > 1 && logs.segment_count < 8);
    check_index(&logs);
    free_table(&logs);
}

/* Frees the columns. */
static void check_only_key(pqskip_wanted_columns *columns, double expected_fpp) {
    size_t count, parts;
    pqskip_index_kind kind;
    double fpp;
    pqskip_slice path;
    OK(pqskip_wanted_columns_count(columns, &count, &error));
    OK(pqskip_wanted_columns_get(columns, 0, &kind, &fpp, &error));
    OK(pqskip_wanted_columns_path(columns, 0, &path, 1, &parts, &error));
    CHECK(count == 1 && kind == PQSKIP_KIND_BLOOM && fpp == expected_fpp && slice_is(path, "key"));
    pqskip_wanted_columns_free(columns);
}

static void columns_are_inherited_changed_and_dropped(void) {
    table logs = table_of("c_tests/paged.parquet", 1);
    pqskip_index_changes *changes;
    pqskip_wanted_columns *columns;
    OK(pqskip_index_changes_new(&changes, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_index_changes_add(changes, &key, 1, PQSKIP_KIND_BLOOM, 2, &error));
    OK(pqskip_index_changes_inherit(changes, &key, 1, PQSKIP_KIND_BLOOM, 0.01, &error));
    OK(pqskip_index_changes_inherit(changes, &missing, 1, PQSKIP_KIND_BOUNDS, 0, &error));
    finish_refresh(&logs, start_refresh(&logs, changes));

    OK(pqskip_index_changes_new(&changes, &error));
    OK(pqskip_index_changes_drop(changes, &missing, 1, &error));
    OK(pqskip_index_changes_set_fpp(changes, 0.0001, &error));
    pqskip_refresh *refresh = start_refresh(&logs, changes);
    OK(pqskip_refresh_wanted_columns(refresh, &columns, &error));
    check_only_key(columns, 0.0001);
    finish_refresh(&logs, refresh);

    pqskip_table_index *index = open_index(&logs);
    OK(pqskip_table_index_wanted_columns(index, &columns, &error));
    check_only_key(columns, 0.0001);
    pqskip_table_index_free(index), free_table(&logs);
}

static void a_task_that_fails_leaves_an_orphan(void) {
    table logs = table_of("c_tests/paged.parquet", 1);
    size_t count;
    int64_t mtime_ms;
    uint8_t is_orphan[2];
    pqskip_task *task;
    pqskip_segment_builder *segment;
    pqskip_error *note;
    pqskip_slice name;
    pqskip_file_tags *listed, *later = tags_at(2);
    pqskip_index_changes *changes = index_of_key();
    OK(pqskip_index_changes_add(changes, &missing, 1, PQSKIP_KIND_TOKENS, 0, &error));
    pqskip_refresh *refresh = start_refresh(&logs, changes);
    OK(pqskip_refresh_next_round(refresh, &count, &error));
    OK(pqskip_refresh_task(refresh, 0, &task, &error));
    OK(pqskip_task_file(task, 0, &name, NULL, &error));
    OK(pqskip_task_file_tags(task, 0, &listed, &error));
    OK(pqskip_file_tags_get(listed, &mtime_ms, NULL, NULL, &error));
    CHECK(slice_is(name, "day=0/part.parquet") && mtime_ms == 1);

    OK(pqskip_segment_builder_new(task, &segment, &error));
    pqskip_index_builder *builder = builder_of(&logs, segment, 0);
    OK(pqskip_index_builder_note_count(builder, &count, &error));
    OK(pqskip_index_builder_note(builder, 0, &note, &error));
    CHECK(count == 1 && pqskip_error_code(note) == PQSKIP_ERROR_OUT_OF_RANGE);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_index_builder_leaves_to_read(builder, NULL, 0, &count, &error));
    CHECK(count == 1);
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_segment_builder_close_file(segment, 0, later, &error));

    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_refresh_complete(refresh, task, BYTES("not a report"), &error));
    OK(pqskip_refresh_fail(refresh, task, PQSKIP_ERROR_READ_FAILED, &error));
    OK(pqskip_refresh_next_round(refresh, &count, &error));
    OK(pqskip_segment_builder_name(segment, &name, &error));
    for (int locked = 0; locked < 2; locked++) {
        OK(pqskip_refresh_is_orphan(refresh, (const char *)name.data, name.length, 0, locked, &is_orphan[locked],
                                    &error));
    }
    CHECK(count == 0 && !is_orphan[0] && is_orphan[1]);
    pqskip_error_free(note), pqskip_index_builder_free(builder), pqskip_segment_builder_free(segment);
    pqskip_file_tags_free(listed), pqskip_file_tags_free(later), pqskip_task_free(task);
    pqskip_refresh_free(refresh), free_table(&logs);
}

static void a_sidecar_is_written_once(void) {
    table file = table_of("c_tests/paged.parquet", 1);
    pqskip_task *task;
    pqskip_decoder *decoder;
    pqskip_index *sidecar;
    pqskip_wanted_columns *columns;
    double fpp;
    pqskip_index_changes *changes = index_of_key();
    OK(pqskip_task_for_sidecar(file.data.length, file.tags, NULL, changes, &task, &error));
    pqskip_buffer_free(run_task(&file, task)), pqskip_task_free(task);

    const pqskip_slice stored = file.segments[0].bytes;
    OK(pqskip_index_recognize(stored.data, 24, &error));
    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_index_recognize(file.data.data, 24, &error));
    OK(pqskip_decoder_for_index(stored.length, 1, NULL, &decoder, &error));
    run(decoder, &stored);
    OK(pqskip_decoder_take_index(decoder, &sidecar, &error));
    OK(pqskip_index_wanted_columns(sidecar, &columns, &error));
    OK(pqskip_index_kind_default_fpp(PQSKIP_KIND_BLOOM, &fpp, &error));
    CHECK(fpp == PQSKIP_DEFAULT_INDEX_FPP);
    check_only_key(columns, fpp);
    OK(pqskip_task_for_sidecar(file.data.length, file.tags, sidecar, changes, &task, &error));
    CHECK(!task);
    pqskip_index_free(sidecar), pqskip_decoder_free(decoder), pqskip_index_changes_free(changes), free_table(&file);
}

int main(void) {
    a_refresh_reads_only_what_has_changed();
    small_segments_are_merged();
    columns_are_inherited_changed_and_dropped();
    a_task_that_fails_leaves_an_orphan();
    a_sidecar_is_written_once();
    return 0;
}
