/* A dataset of the sample, a file of another schema and one that is not Parquet: opened, cached and pruned. */
#include "sample.h"

enum { SAMPLE, JUNK, RENAMED, INDEXED, FILES, SAMPLE_ROWS = ROW_GROUPS * ROWS };

/* File i is source 2 i, and its sidecar the next. */
static pqskip_slice sources[2 * FILES];
static const pqskip_slice NO_SOURCES[2 * FILES], NO_CACHE;

static pqskip_listing *listing_at(int64_t mtime_ms) {
    static const char *const names[FILES] = {"sample", "junk \xff", "renamed", "indexed"};
    pqskip_file_tags *tags = tags_at(mtime_ms);
    pqskip_listing *listing;
    OK(pqskip_listing_new(&listing, &error));
    for (size_t file = 0; file < FILES; file++) {
        const uint64_t sidecar_size = sources[2 * file + 1].length;
        OK(pqskip_listing_add(listing, names[file], strlen(names[file]), sources[2 * file].length, tags,
                              sidecar_size ? &sidecar_size : NULL, &error));
    }
    pqskip_file_tags_free(tags);
    return listing;
}

static pqskip_decoder *decoder_at(int64_t mtime_ms, pqskip_slice cache) {
    pqskip_listing *listing = listing_at(mtime_ms);
    pqskip_decoder *decoder;
    OK(pqskip_decoder_for_dataset(listing, cache.data, cache.length, NULL, &decoder, &error));
    pqskip_listing_free(listing);
    return decoder;
}

static pqskip_dataset *opened_by(pqskip_decoder *decoder, const pqskip_slice *from) {
    pqskip_dataset *dataset;
    run(decoder, from);
    OK(pqskip_decoder_take_dataset(decoder, &dataset, &error));
    pqskip_decoder_free(decoder);
    return dataset;
}

/* -1 if it is not set. */
static int64_t file_property(const pqskip_dataset *dataset, size_t file, pqskip_file_property property) {
    int64_t value;
    uint8_t is_set;
    OK(pqskip_dataset_file_get(dataset, file, property, &value, &is_set, &error));
    return is_set ? value : -1;
}

static void files_and_rows_are_numbered(const pqskip_dataset *dataset) {
    size_t files, file, row_group;
    uint64_t rows, row;
    pqskip_slice name;
    pqskip_footer *footer;
    OK(pqskip_dataset_file_count(dataset, &files, &error));
    OK(pqskip_dataset_row_count(dataset, &rows, &error));
    OK(pqskip_dataset_file_name(dataset, JUNK, &name, &error));
    CHECK(files == FILES && rows == 3 * SAMPLE_ROWS && slice_is(name, "junk \xff"));
    CHECK(file_property(dataset, SAMPLE, PQSKIP_FILE_SIZE) == (int64_t)sources[0].length);
    CHECK(file_property(dataset, SAMPLE, PQSKIP_FILE_SIDECAR_SIZE) == -1);
    CHECK(file_property(dataset, INDEXED, PQSKIP_FILE_SIDECAR_SIZE) == (int64_t)sources[2 * INDEXED + 1].length);
    CHECK(file_property(dataset, INDEXED, PQSKIP_FILE_FIRST_ROW) == 2 * SAMPLE_ROWS);
    CHECK(file_property(dataset, INDEXED, PQSKIP_FILE_ROW_COUNT) == SAMPLE_ROWS);
    CHECK(file_property(dataset, INDEXED, PQSKIP_FILE_ROW_GROUP_COUNT) == ROW_GROUPS);
    CHECK(file_property(dataset, JUNK, PQSKIP_FILE_ROW_COUNT) == -1);

    OK(pqskip_dataset_locate_row(dataset, SAMPLE_ROWS + 3 * ROWS + 7, &file, &row_group, &row, &error));
    CHECK(file == RENAMED && row_group == 3 && row == 7);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_dataset_locate_row(dataset, rows, &file, NULL, NULL, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_dataset_file_name(dataset, FILES, &name, &error));
    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_dataset_file_footer(dataset, JUNK, &footer, &error));
    CHECK(footer == NULL);
}

static void the_union_has_the_renamed_column_too(const pqskip_dataset *dataset) {
    size_t columns, parts, files;
    uint64_t compressed, uncompressed;
    int64_t type, is_nullable;
    pqskip_slice part;
    OK(pqskip_dataset_column_count(dataset, &columns, &error));
    OK(pqskip_dataset_column_path(dataset, 4, &part, 1, &parts, &error));
    CHECK(columns == 5 && parts == 1 && slice_is(part, "User_id"));
    OK(pqskip_dataset_column_get(dataset, USER_ID, PQSKIP_LEAF_PHYSICAL_TYPE, &type, NULL, &error));
    OK(pqskip_dataset_column_get(dataset, USER_ID, PQSKIP_LEAF_IS_NULLABLE, &is_nullable, NULL, &error));
    OK(pqskip_dataset_column_totals(dataset, USER_ID, &files, &compressed, &uncompressed, &error));
    CHECK(type == PQSKIP_PHYSICAL_INT64 && is_nullable && files == 2);
    CHECK(uncompressed >= 2 * SAMPLE_ROWS * sizeof(int64_t) && compressed > 0 && compressed < uncompressed);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_dataset_column_totals(dataset, 5, &files, NULL, NULL, &error));
}

static void the_renamed_file_has_drifted(const pqskip_dataset *dataset) {
    const size_t *files;
    size_t groups, count, column;
    pqskip_difference_kind kind;
    pqskip_slice message;
    OK(pqskip_dataset_drift_group_count(dataset, &groups, &error));
    OK(pqskip_dataset_drift_group_files(dataset, 0, &files, &count, &error));
    OK(pqskip_dataset_drift_group_column(dataset, 1, USER_ID, &column, &error));
    CHECK(groups == 2 && count == 2 && files[0] == SAMPLE && files[1] == INDEXED && column == 4);
    OK(pqskip_dataset_difference_count(dataset, 1, &count, &error));
    OK(pqskip_dataset_difference(dataset, 1, 1, &kind, &column, &message, &error));
    CHECK(count == 2 && kind == PQSKIP_DIFFERENCE_MISSING && column == USER_ID && slice_is(message, "lacks user_id"));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_dataset_difference(dataset, 0, 0, NULL, &column, &message, &error));
    CHECK(column == SIZE_MAX && message.length == 0);
}

static void notes_point_to_files_and_columns(const pqskip_dataset *dataset) {
    size_t notes, column, first_file, files;
    pqskip_note_kind kind;
    pqskip_slice message;
    OK(pqskip_dataset_note(dataset, 0, &kind, &column, NULL, &error));
    OK(pqskip_dataset_note_files(dataset, 0, &first_file, &files, &error));
    CHECK(kind == PQSKIP_NOTE_UNREADABLE && column == SIZE_MAX && first_file == JUNK && files == 1);
    OK(pqskip_dataset_note(dataset, 1, &kind, &column, &message, &error));
    CHECK(kind == PQSKIP_NOTE_COLUMN_MISSING && column == USER_ID);
    CHECK(slice_is(message, "column user_id is missing from renamed"));
    OK(pqskip_dataset_note_count(dataset, &notes, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_dataset_note_files(dataset, notes, &first_file, &files, &error));
}

/* Frees the dataset before the prune runs, which the decoder has to survive. */
static pqskip_dataset_verdicts *find_the_crash(pqskip_dataset *dataset, int32_t ignore_tags) {
    pqskip_column *message = column_named("message");
    pqskip_predicate *predicate;
    pqskip_decoder *decoder;
    pqskip_dataset_verdicts *verdicts;
    OK(pqskip_predicate_has_token(message, TEXT("segfault"), &predicate, &error));
    OK(pqskip_decoder_for_dataset_prune(dataset, predicate, ignore_tags, NULL, &decoder, &error));
    pqskip_column_free(message);
    pqskip_predicate_free(predicate);
    pqskip_dataset_free(dataset);
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_decoder_take_dataset_verdicts(decoder, &verdicts, &error));
    run(decoder, sources);
    OK(pqskip_decoder_take_dataset_verdicts(decoder, &verdicts, &error));
    pqskip_decoder_free(decoder);
    return verdicts;
}

/* Frees the verdicts. */
static unsigned kept_of_indexed(pqskip_dataset_verdicts *verdicts) {
    pqskip_verdicts *of_file;
    size_t files;
    uint8_t keep;
    OK(pqskip_dataset_verdicts_file_count(verdicts, &files, &error));
    OK(pqskip_dataset_verdicts_keeps_file(verdicts, JUNK, &keep, &error));
    CHECK(files == FILES && keep);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_dataset_verdicts_keeps_file(verdicts, FILES, &keep, &error));
    FAILS(PQSKIP_ERROR_CORRUPT, pqskip_dataset_verdicts_file(verdicts, JUNK, &of_file, &error));
    CHECK(keep && of_file == NULL);
    OK(pqskip_dataset_verdicts_file(verdicts, INDEXED, &of_file, &error));
    pqskip_dataset_verdicts_free(verdicts);
    return kept_by(of_file);
}

static void a_file_without_a_match_need_not_be_opened(const pqskip_dataset *dataset) {
    pqskip_column *ts = column_named("ts");
    pqskip_predicate *predicate;
    pqskip_decoder *decoder;
    pqskip_dataset_verdicts *verdicts;
    uint8_t keep;
    OK(pqskip_predicate_is_null(ts, &predicate, &error));
    OK(pqskip_decoder_for_dataset_prune(dataset, predicate, 0, NULL, &decoder, &error));
    run(decoder, NO_SOURCES);
    OK(pqskip_decoder_take_dataset_verdicts(decoder, &verdicts, &error));
    OK(pqskip_dataset_verdicts_keeps_file(verdicts, SAMPLE, &keep, &error));
    CHECK(!keep);
    pqskip_dataset_verdicts_free(verdicts);
    pqskip_decoder_free(decoder);
    pqskip_predicate_free(predicate);
    pqskip_column_free(ts);
}

/* Frees the dataset. */
static void check_all(pqskip_dataset *dataset, int is_from_cache, int is_warned) {
    uint8_t is_current;
    pqskip_slice warning;
    OK(pqskip_dataset_cache_is_current(dataset, &is_current, &error));
    OK(pqskip_dataset_cache_warning(dataset, &warning, &error));
    CHECK(is_current == is_from_cache && (warning.length > 0) == is_warned);
    CHECK(file_property(dataset, JUNK, PQSKIP_FILE_IS_FROM_CACHE) == is_from_cache);
    files_and_rows_are_numbered(dataset);
    the_union_has_the_renamed_column_too(dataset);
    the_renamed_file_has_drifted(dataset);
    notes_point_to_files_and_columns(dataset);
    a_file_without_a_match_need_not_be_opened(dataset);
    CHECK(kept_of_indexed(find_the_crash(dataset, 0)) == 1 << 3);
}

static void a_reopen_reads_nothing(void) {
    pqskip_dataset *first = opened_by(decoder_at(1, NO_CACHE), sources);
    pqskip_buffer *cache;
    OK(pqskip_dataset_encode_cache(first, &cache, &error));
    check_all(first, 0, 0);

    pqskip_slice cut_short = {bytes_of(cache).data, 100};
    check_all(opened_by(decoder_at(1, cut_short), sources), 0, 1);

    pqskip_decoder *decoder = decoder_at(1, bytes_of(cache));
    pqskip_buffer_free(cache);
    check_all(opened_by(decoder, NO_SOURCES), 1, 0);
}

static void a_stale_sidecar_is_used_only_on_request(void) {
    CHECK(kept_of_indexed(find_the_crash(opened_by(decoder_at(2, NO_CACHE), sources), 0)) == ALL_KEPT);
    CHECK(kept_of_indexed(find_the_crash(opened_by(decoder_at(2, NO_CACHE), sources), 1)) == 1 << 3);
}

static void lent_bytes_are_released_once(int is_abandoned) {
    pqskip_decoder *decoder = decoder_at(1, NO_CACHE);
    pqskip_range whole = {2 * INDEXED, 0, sources[0].length}, no_sidecar = {1, 0, 1};
    pqskip_footer *footer;
    uint64_t rows;
    int released = 0, refused = 0;
    OK(pqskip_decoder_push(decoder, whole, sources[0].data, sources[0].length, count_release, &released, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE,
          pqskip_decoder_push(decoder, no_sidecar, BYTES("x"), count_release, &refused, &error));
    CHECK(released == 0 && refused == 1);
    if (is_abandoned) {
        pqskip_decoder_free(decoder);
        CHECK(released == 1);
        return;
    }
    pqskip_dataset *dataset = opened_by(decoder, NO_SOURCES);
    CHECK(released == 1);
    FAILS(PQSKIP_ERROR_READ_FAILED, pqskip_dataset_file_footer(dataset, SAMPLE, &footer, &error));
    OK(pqskip_dataset_file_footer(dataset, INDEXED, &footer, &error));
    pqskip_dataset_free(dataset);
    OK(pqskip_footer_row_count(footer, &rows, &error));
    pqskip_footer_free(footer);
    CHECK(rows == SAMPLE_ROWS && released == 1);
}

/* The sample, with its column user_id named User_id. The caller frees `data`. */
static pqskip_slice read_renamed_sample(void) {
    pqskip_slice file = read_sample();
    for (size_t at = 0; at + 7 <= file.length; at++) {
        if (memcmp(file.data + at, "user_id", 7) == 0) ((uint8_t *)file.data)[at] = 'U';
    }
    return file;
}

int main(void) {
    sources[2 * SAMPLE] = sources[2 * INDEXED] = read_sample();
    sources[2 * JUNK] = (pqskip_slice){BYTES("this is not a Parquet file")};
    sources[2 * RENAMED] = read_renamed_sample();
    pqskip_footer *footer = footer_of(sources[0]);
    pqskip_file_tags *tags = tags_at(1);
    pqskip_buffer *sidecar = sidecar_of_words(footer, tags);
    sources[2 * INDEXED + 1] = bytes_of(sidecar);

    a_reopen_reads_nothing();
    a_stale_sidecar_is_used_only_on_request();
    lent_bytes_are_released_once(0);
    lent_bytes_are_released_once(1);

    pqskip_buffer_free(sidecar);
    pqskip_file_tags_free(tags);
    pqskip_footer_free(footer);
    free((void *)sources[2 * SAMPLE].data);
    free((void *)sources[2 * RENAMED].data);
    return 0;
}
