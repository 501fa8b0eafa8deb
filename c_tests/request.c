/* Requests, the rows that they keep, and the pages that hold those. */
#include "table.h"

static table paged;

/* Frees the request. */
static pqskip_verdicts *prune_in(const pqskip_slice *sources, pqskip_request *request) {
    pqskip_footer *footer = footer_of(sources[0]);
    pqskip_decoder *decoder;
    OK(pqskip_decoder_for_request(request, footer, NULL, &decoder, &error));
    pqskip_request_free(request), pqskip_footer_free(footer);
    return verdicts_of(decoder, sources);
}

static unsigned kept(pqskip_request *request) { return pages_kept_by(prune_in(&paged.data, request)); }
static unsigned kept_for(pqskip_predicate *predicate) { return kept(request_of(predicate)); }

static pqskip_request *ids_from(int64_t first) {
    return request_of(compared(column_named("id"), PQSKIP_COMPARE_GREATER_OR_EQUAL, first));
}

static void rows_are_ranges(void) {
    const pqskip_row_range *rows;
    size_t count;
    uint8_t every[2];
    pqskip_verdicts *verdicts = prune_in(&paged.data, ids_from(1200));
    OK(pqskip_verdicts_rows(verdicts, &rows, &count, &error));
    CHECK(count == 1 && rows[0].start == 1000 && rows[0].end == PAGED_ROWS);
    OK(pqskip_verdicts_row_group_rows(verdicts, 1, &rows, &count, &error));
    CHECK(count == 1 && rows[0].start == 2000 && rows[0].end == PAGED_ROWS);
    for (size_t i = 0; i < 2; i++) OK(pqskip_verdicts_every_row_matches(verdicts, i, &every[i], &error));
    CHECK(!every[0] && every[1]);

    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_verdicts_row_group_rows(verdicts, 2, &rows, &count, &error));
    CHECK(count == 1 && rows[0].start == 0 && rows[0].end == UINT64_MAX);
    pqskip_verdicts_free(verdicts);
}

static void a_request_is_narrowed(void) {
    const size_t second = 1;
    const pqskip_row_range rows[] = {{3999, 5000}, {0, 600}}, backwards = {2, 1};
    int64_t offset;
    pqskip_request *request = ids_from(500);
    OK(pqskip_request_set_row_groups(request, &second, 1, &error));
    CHECK(kept(request) == 0xf0);

    request = ids_from(500);
    OK(pqskip_footer_row_group_get(paged.footer, 1, PQSKIP_ROW_GROUP_OFFSET, &offset, NULL, &error));
    OK(pqskip_request_set_split(request, 0, (uint64_t)offset, &error));
    CHECK(kept(request) == 0x0e);

    request = ids_from(500);
    OK(pqskip_request_set_rows(request, rows, 2, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_request_set_rows(request, &backwards, 1, &error));
    CHECK(kept(request) == 0x82);

    request = ids_from(3000);
    OK(pqskip_request_set_evidence(request, PQSKIP_EVIDENCE_STATISTICS, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_request_set_evidence(request, 1u << 20, &error));
    CHECK(kept(request) == 0xf0);
}

static unsigned kept_with(const pqskip_constants *constants, pqskip_predicate *predicate) {
    pqskip_request *request = request_of(predicate);
    OK(pqskip_request_set_constants(request, constants, &error));
    return kept(request);
}

static void constants_stand_for_columns(void) {
    uint8_t keep;
    pqskip_constants *constants;
    pqskip_column *id = column_named("id"), *region = column_named("region"), *level = column_named("level");
    pqskip_scalar *seven = number(7);
    pqskip_predicate *other_day = equals("day", 4);
    OK(pqskip_constants_from_path(TEXT("logs/day=3/part.parquet"), &constants, &error));
    OK(pqskip_constants_may_match(constants, other_day, &keep, &error));
    CHECK(!keep && kept_with(constants, other_day) == 0 && kept_with(constants, equals("day", 3)) == ALL_KEPT);

    OK(pqskip_constants_set(constants, level, seven, &error));
    OK(pqskip_constants_set_if_missing(constants, id, seven, &error));
    OK(pqskip_constants_set_if_missing(constants, region, seven, &error));
    CHECK(kept_with(constants, equals("level", 7)) == ALL_KEPT && kept_with(constants, equals("id", 600)) == 0x02);
    CHECK(kept_with(constants, equals("region", 8)) == 0 && kept_for(equals("region", 8)) == ALL_KEPT);
    pqskip_column_free(id), pqskip_column_free(region), pqskip_column_free(level);
    pqskip_scalar_free(seven), pqskip_constants_free(constants);
}

static void columns_by_id_and_in_lists_and_maps(void) {
    const int64_t codes[] = {1, 6};
    pqskip_column *by_id, *list = column_named("codes"), *map = column_named("sizes"), *value, *width;
    pqskip_scalar *five = number(5);
    pqskip_scalar_list *values;
    pqskip_predicate *predicate, *readings[] = {equals("id", 0), equals("id", 3999)};
    OK(pqskip_column_from_field_id(1, &by_id, &error));
    CHECK(kept_for(compared(by_id, PQSKIP_COMPARE_EQUAL, 1700)) == 0x08);

    OK(pqskip_scalar_list_new(&values, &error));
    OK(pqskip_scalar_list_add_i64s(values, codes, 2, &error));
    OK(pqskip_predicate_list_overlaps(list, values, &predicate, &error));
    CHECK(kept_for(predicate) == 0x42);

    OK(pqskip_predicate_map_has_key(map, five, &predicate, &error));
    CHECK(kept_for(predicate) == 0x20);
    OK(pqskip_column_map_value(map, five, &value, &error));
    OK(pqskip_column_field(value, TEXT("width"), &width, &error));
    CHECK(kept_for(compared(width, PQSKIP_COMPARE_GREATER, 2)) == 0x20);

    OK(pqskip_predicate_any_reading((const pqskip_predicate *const *)readings, 2, &predicate, &error));
    CHECK(kept_for(predicate) == 0x81);
    pqskip_predicate_free(readings[0]), pqskip_predicate_free(readings[1]), pqskip_scalar_list_free(values);
    pqskip_scalar_free(five), pqskip_column_free(list), pqskip_column_free(map), pqskip_column_free(value);
}

static void a_regular_expression_uses_a_sidecar(void) {
    pqskip_slice sources[2] = {read_sample()};
    pqskip_footer *footer = footer_of(sources[0]);
    pqskip_file_tags *tags = tags_at(1), *later = tags_at(2);
    pqskip_buffer *sidecar = sidecar_of_words(footer, tags);
    pqskip_column *message = column_named("message");
    sources[1] = bytes_of(sidecar);
    for (int ignores_tags = 0; ignores_tags < 2; ignores_tags++) {
        pqskip_predicate *predicate;
        OK(pqskip_predicate_regex(message, TEXT("segfault in [a-z]+"), 0, 0, &predicate, &error));
        pqskip_request *request = request_of(predicate);
        OK(pqskip_request_set_sidecar(request, sources[1].length, later, 0, &error));
        if (ignores_tags) OK(pqskip_request_ignore_tags(request, &error));
        CHECK(kept_by(prune_in(sources, request)) == (ignores_tags ? 0x08 : ALL_KEPT));
    }
    pqskip_column_free(message), pqskip_buffer_free(sidecar), pqskip_footer_free(footer);
    pqskip_file_tags_free(tags), pqskip_file_tags_free(later), free((void *)sources[0].data);
}

static int64_t of_chunk(const table *file, pqskip_chunk_pages chunk, pqskip_chunk_property property) {
    int64_t value;
    OK(pqskip_footer_chunk_get(file->footer, chunk.row_group, chunk.leaf, property, &value, NULL, &error));
    return value;
}

static void pages_tile_their_chunk(void) {
    size_t count;
    pqskip_chunk_pages chunk;
    pqskip_pages *pages = pages_of(&paged, NULL, (pqskip_row_range){2999, 3001});
    OK(pqskip_pages_chunk_count(pages, &count, &error));
    CHECK(count == 2);
    for (size_t i = 0; i < count; i++) {
        OK(pqskip_pages_chunk(pages, i, &chunk, &error));
        CHECK(chunk.row_group == 1 && chunk.leaf == KEY + i && chunk.is_located && chunk.page_count == GROUP_PAGES);
        CHECK(chunk.is_dictionary_wanted == (chunk.leaf == LEVEL));
        const uint64_t start = (uint64_t)of_chunk(&paged, chunk, PQSKIP_CHUNK_OFFSET);
        uint64_t end = start + chunk.dictionary_length;
        CHECK(!chunk.is_dictionary_wanted || chunk.dictionary_offset == start);
        for (size_t p = 0; p < GROUP_PAGES; end += chunk.pages[p++].length) {
            const pqskip_page page = chunk.pages[p];
            CHECK(page.offset == end && page.first_row == 2000 + p * PAGE_ROWS && page.row_count == PAGE_ROWS);
            CHECK(page.is_wanted == (p == 1 || p == 2));
        }
        CHECK(end - start == (uint64_t)of_chunk(&paged, chunk, PQSKIP_CHUNK_COMPRESSED_BYTES));
    }
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_pages_chunk(pages, 2, &chunk, &error));
    CHECK(chunk.page_count == 1 && chunk.pages[0].is_wanted && chunk.pages[0].length == UINT64_MAX);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_pages_chunk_count(NULL, &count, &error));
    CHECK(count == 1);
    pqskip_pages_free(pages);
}

static void an_index_stands_in_for_the_page_index(void) {
    pqskip_chunk_pages chunk;
    table plain = table_of("c_tests/no_page_index.parquet", 1);
    pqskip_pages *pages = pages_of(&plain, NULL, (pqskip_row_range){600, 601});
    OK(pqskip_pages_chunk(pages, 1, &chunk, &error));
    CHECK(!chunk.is_located && chunk.page_count == 1 && chunk.pages[0].row_count == 2000);
    CHECK(chunk.pages[0].length == (uint64_t)of_chunk(&plain, chunk, PQSKIP_CHUNK_COMPRESSED_BYTES));
    pqskip_pages_free(pages);

    refresh_table(&plain);
    pqskip_table_index *index = open_index(&plain);
    pqskip_indexed_file *file = indexed_file(&plain, index, 0);
    pqskip_table_index_free(index);
    pages = pages_of(&plain, file, (pqskip_row_range){600, 601});
    OK(pqskip_pages_chunk(pages, 1, &chunk, &error));
    CHECK(chunk.is_located && chunk.is_dictionary_wanted && !chunk.pages[0].is_wanted && chunk.pages[1].is_wanted);

    pqskip_decoder *decoder;
    pqskip_verdicts *verdicts;
    pqskip_request *request = request_of(equals("key", 805));
    OK(pqskip_request_set_indexed_file(request, file, &error));
    OK(pqskip_decoder_for_request(request, plain.footer, NULL, &decoder, &error));
    CHECK(advance(decoder, from_table, &plain) == PQSKIP_STEP_READY);
    OK(pqskip_decoder_take_verdicts(decoder, &verdicts, &error));
    CHECK(pages_kept_by(verdicts) == 0x20);
    pqskip_decoder_free(decoder), pqskip_request_free(request), pqskip_pages_free(pages);
    pqskip_indexed_file_free(file), free_table(&plain);
}

int main(void) {
    paged = table_of("c_tests/paged.parquet", 1);
    rows_are_ranges();
    a_request_is_narrowed();
    constants_stand_for_columns();
    columns_by_id_and_in_lists_and_maps();
    a_regular_expression_uses_a_sidecar();
    pages_tile_their_chunk();
    an_index_stands_in_for_the_page_index();
    free_table(&paged);
    return 0;
}
