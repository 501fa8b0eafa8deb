/* Pruning many files by their constants and their table's index, and what that index knows of each. */
#include "table.h"

static table logs;
static pqskip_table_index *table_index;

/* Frees the listing. */
static pqskip_file_set *set_of(pqskip_listing *listing) {
    pqskip_file_set *files;
    OK(pqskip_file_set_new(listing, NULL, 0, &files, &error));
    pqskip_listing_free(listing);
    return files;
}

/* Frees the set. */
static uint64_t rows_of_key(const table *host, pqskip_file_set *files) {
    pqskip_request *request = request_of(equals("key", 805));
    const uint64_t rows = kept_rows(host, files, request);
    pqskip_request_free(request), pqskip_file_set_free(files);
    return rows;
}

static pqskip_file_set *indexed_set(const table *host, int ignore_tags) {
    pqskip_listing *listing = listing_of(host);
    OK(pqskip_listing_use_index(listing, table_index, NULL, 0, ignore_tags, &error));
    return set_of(listing);
}

static void the_index_answers_with_no_footer(void) {
    pqskip_footer *footer;
    pqskip_decoder *decoder;
    pqskip_step step;
    const pqskip_range *ranges;
    size_t count, file;
    uint64_t size;
    pqskip_file_set *files = indexed_set(&logs, 0);
    pqskip_request *request = request_of(equals("key", 805));
    OK(pqskip_request_set_evidence(request, PQSKIP_EVIDENCE_CONSTANTS | PQSKIP_EVIDENCE_INDEX, &error));
    CHECK(kept_rows(&logs, files, request) == 3 * PAGE_ROWS);
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_file_set_footer(files, 0, &footer, &error));

    OK(pqskip_decoder_for_file_set_prune(files, request, NULL, &decoder, &error));
    OK(pqskip_decoder_decode(decoder, &step, &ranges, &count, &error));
    CHECK(count > 0 && ranges[0].source >= PQSKIP_FIRST_SEGMENT_SOURCE);
    OK(pqskip_file_set_source_file(files, ranges[0].source, &file, &error));
    OK(pqskip_table_index_segment_size(table_index, ranges[0].source, &size, &error));
    CHECK(file < 3 && size == logs.segments[0].bytes.length);
    OK(pqskip_file_set_source_file(files, 4, &file, &error));
    CHECK(file == 2);
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_file_set_source_file(files, 6, &file, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_table_index_segment_size(table_index, 0, &size, &error));
    pqskip_decoder_free(decoder), pqskip_request_free(request), pqskip_file_set_free(files);
}

static void what_the_index_cannot_answer_is_kept(void) {
    table changed = logs, grown = logs, robbed = logs;
    changed.tags = tags_at(2), grown.file_count = 4, robbed.segment_count = 0;
    CHECK(rows_of_key(&changed, indexed_set(&changed, 0)) == 3 * PAGED_ROWS);
    CHECK(rows_of_key(&changed, indexed_set(&changed, 1)) == 3 * PAGE_ROWS);
    CHECK(rows_of_key(&grown, indexed_set(&grown, 0)) == 3 * PAGE_ROWS + PAGED_ROWS);
    CHECK(rows_of_key(&robbed, indexed_set(&robbed, 0)) == 3 * PAGED_ROWS);
    pqskip_file_tags_free(changed.tags);
}

static void files_are_looked_up_by_their_names_or_one_by_one(void) {
    pqskip_listing *listing;
    pqskip_indexed_file *file = indexed_file(&logs, table_index, 2);
    OK(pqskip_listing_new(&listing, &error));
    OK(pqskip_listing_add(listing, TEXT("/logs/day=0/part.parquet"), logs.data.length, logs.tags, NULL, &error));
    OK(pqskip_listing_add(listing, TEXT("/else/day=1/part.parquet"), logs.data.length, logs.tags, NULL, &error));
    OK(pqskip_listing_add(listing, TEXT("third"), logs.data.length, logs.tags, NULL, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_listing_use_index(listing, table_index, TEXT("/logs"), 0, &error));
    OK(pqskip_listing_use_index(listing, table_index, TEXT("/logs/"), 0, &error));
    OK(pqskip_listing_set_indexed_file(listing, 2, file, &error));
    CHECK(rows_of_key(&logs, set_of(listing)) == 2 * PAGE_ROWS + PAGED_ROWS);
    pqskip_indexed_file_free(file);
}

static void constants_spare_footers_and_the_rest_are_cached(void) {
    pqskip_constants *constants;
    pqskip_footer *footer;
    pqskip_buffer *cache;
    pqskip_file_set *files, *again;
    pqskip_slice warning;
    uint8_t is_current;
    pqskip_listing *listing = listing_of(&logs);
    pqskip_request *request = request_of(equals("day", 1));
    OK(pqskip_constants_from_path(TEXT("day=0/part.parquet"), &constants, &error));
    OK(pqskip_listing_set_constants(listing, 0, constants, &error));
    OK(pqskip_file_set_new(listing, BYTES("not a cache"), &files, &error));
    OK(pqskip_file_set_cache_warning(files, &warning, &error));
    CHECK(warning.length > 0 && kept_rows(&logs, files, request) == 2 * PAGED_ROWS);

    OK(pqskip_file_set_encode_cache(files, &cache, &error));
    OK(pqskip_file_set_new(listing, bytes_of(cache).data, bytes_of(cache).length, &again, &error));
    OK(pqskip_file_set_cache_is_current(again, &is_current, &error));
    CHECK(is_current);
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_file_set_footer(again, 0, &footer, &error));
    OK(pqskip_file_set_footer(again, 1, &footer, &error));
    pqskip_footer_free(footer), pqskip_buffer_free(cache), pqskip_constants_free(constants);
    pqskip_file_set_free(files), pqskip_file_set_free(again);
    pqskip_request_free(request), pqskip_listing_free(listing);
}

static void answers_wait_to_be_taken_and_an_unreadable_file_is_kept(void) {
    const pqskip_slice unreadable[6] = {{NULL, 0}};
    pqskip_decoder *decoder;
    pqskip_file_set *files = set_of(listing_of(&logs));
    pqskip_request *request = request_of(equals("key", 805));
    size_t ready = 0, file;
    OK(pqskip_decoder_for_file_set_prune(files, request, NULL, &decoder, &error));
    while (advance(decoder, from_array, unreadable) == PQSKIP_STEP_READY) ready++;
    CHECK(ready == 3);
    for (size_t i = 0; i <= ready; i++) {
        uint8_t keep;
        pqskip_verdicts *verdicts;
        FAILS(i < ready ? PQSKIP_ERROR_READ_FAILED : PQSKIP_ERROR_INVALID_STATE,
              pqskip_decoder_take_file_verdicts(decoder, &file, &keep, &verdicts, &error));
        CHECK(keep && !verdicts && (file < 3) == (i < ready));
    }
    pqskip_decoder_free(decoder), pqskip_request_free(request), pqskip_file_set_free(files);
}

static void check_schema(pqskip_schema *schema) {
    size_t count, leaf;
    int64_t is_repeated;
    pqskip_slice parts[3];
    pqskip_column *codes = column_named("codes");
    OK(pqskip_schema_leaf_count(schema, &count, &error));
    OK(pqskip_schema_find_leaf(schema, codes, &leaf, &error));
    OK(pqskip_schema_leaf_get(schema, leaf, PQSKIP_LEAF_IS_REPEATED, &is_repeated, NULL, &error));
    CHECK(count == PAGED_LEAVES && leaf == 3 && is_repeated);
    OK(pqskip_schema_leaf_path(schema, leaf, parts, 3, &count, &error));
    CHECK(count == 3 && slice_is(parts[2], "element"));
    OK(pqskip_schema_leaf_column_path(schema, leaf, parts, 3, &count, &error));
    CHECK(count == 1 && slice_is(parts[0], "codes"));
    pqskip_column_free(codes), pqskip_schema_free(schema);
}

static void an_indexed_file_knows_what_its_footer_does(void) {
    const uint64_t *row_counts;
    size_t count;
    pqskip_schema *schema;
    pqskip_indexed_file *none, *file = indexed_file(&logs, table_index, 1);
    pqskip_footer *other = footer_of(logs.paged);
    OK(pqskip_footer_schema(logs.footer, &schema, &error));
    check_schema(schema);
    OK(pqskip_indexed_file_schema(file, &schema, &error));
    check_schema(schema);
    OK(pqskip_indexed_file_row_counts(file, &row_counts, &count, &error));
    CHECK(count == 2 && row_counts[0] == 2000 && row_counts[1] == 2000);
    OK(pqskip_indexed_file_check_footer(file, logs.footer, &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_indexed_file_check_footer(file, other, &error));

    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_table_index_file(table_index, TEXT("x"), 1, logs.tags, 0, &none, &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE,
          pqskip_table_index_file(table_index, TEXT("day=1/part.parquet"), 1, logs.tags, 0, &none, &error));
    pqskip_footer_free(other), pqskip_indexed_file_free(file);
}

int main(void) {
    logs = table_of("c_tests/no_page_index.parquet", 3);
    refresh_table(&logs);
    table_index = open_index(&logs);
    the_index_answers_with_no_footer();
    what_the_index_cannot_answer_is_kept();
    files_are_looked_up_by_their_names_or_one_by_one();
    constants_spare_footers_and_the_rest_are_cached();
    answers_wait_to_be_taken_and_an_unreadable_file_is_kept();
    an_indexed_file_knows_what_its_footer_does();
    pqskip_table_index_free(table_index), free_table(&logs);
    return 0;
}
