/* Building a sidecar for the sample, pruning through it, and asking what it holds. */
#include "sample.h"

static pqskip_slice sources[2];
static pqskip_footer *footer;
static pqskip_file_tags *tags;
static pqskip_predicate *predicate;

static unsigned kept_with(const pqskip_file_tags *tags, int32_t ignore_tags, pqskip_status made_predicate) {
    const uint64_t sidecar_size = sources[1].length;
    pqskip_decoder *decoder;
    OK(made_predicate);
    OK(pqskip_decoder_for_indexed_prune(footer, predicate, sidecar_size, tags, ignore_tags, NULL, &decoder, &error));
    pqskip_predicate_free(predicate);
    return kept_by(verdicts_of(decoder, sources));
}

static unsigned kept(pqskip_status made_predicate) { return kept_with(tags, 0, made_predicate); }

static void text_predicates_use_the_index(const pqskip_column *message) {
    const unsigned crash = 1 << 3;
    CHECK(kept(pqskip_predicate_has_token(message, TEXT("SEGFAULT"), &predicate, &error)) == crash);
    CHECK(kept(pqskip_predicate_contains(message, TEXT("egfaul"), &predicate, &error)) == crash);
    CHECK(kept(pqskip_predicate_ends_with(message, TEXT("worker-3"), &predicate, &error)) == crash);
    CHECK(kept(pqskip_predicate_like(message, TEXT("%seg_ault%"), PQSKIP_NO_ESCAPE, &predicate, &error)) == crash);
    CHECK(kept(pqskip_predicate_ilike(message, TEXT("%SegFault%"), '\\', &predicate, &error)) == crash);
    CHECK(kept(pqskip_predicate_like(message, TEXT("%segfault%"), 's', &predicate, &error)) == ALL_KEPT);
    /* Two letters are too few for a substring, so only the pins make this one prune. */
    CHECK(kept(pqskip_predicate_requires_literal(message, TEXT("in"), 1, 1, 0, &predicate, &error)) == crash);
    CHECK(kept(pqskip_predicate_requires_literal(message, TEXT("in"), 1, 0, 0, &predicate, &error)) == ALL_KEPT);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_predicate_like(message, TEXT("%"), 0xd800, &predicate, &error));
}

static void a_stale_index_is_used_only_on_request(const pqskip_column *message) {
    pqskip_file_tags *later = tags_at(2);
    pqskip_decoder *decoder;
    CHECK(kept_with(later, 0, pqskip_predicate_has_token(message, TEXT("segfault"), &predicate, &error)) == ALL_KEPT);
    CHECK(kept_with(NULL, 1, pqskip_predicate_has_token(message, TEXT("segfault"), &predicate, &error)) == 1 << 3);
    OK(pqskip_predicate_unknown(&predicate, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT,
          pqskip_decoder_for_indexed_prune(footer, predicate, 1, NULL, 0, NULL, &decoder, &error));
    pqskip_predicate_free(predicate);
    pqskip_file_tags_free(later);
}

static int64_t property_of(const pqskip_index *index, size_t column, pqskip_index_column_property property) {
    int64_t value;
    OK(pqskip_index_column_get(index, column, property, &value, &error));
    return value;
}

static pqskip_index *open_index(void) {
    pqskip_decoder *decoder;
    pqskip_index *index;
    OK(pqskip_decoder_for_index(sources[1].length, 1, NULL, &decoder, &error));
    run(decoder, &sources[1]);
    OK(pqskip_decoder_take_index(decoder, &index, &error));
    pqskip_decoder_free(decoder);
    return index;
}

static void an_index_says_what_it_holds(void) {
    pqskip_index *index = open_index();
    pqskip_file_tags *later = tags_at(2);
    pqskip_slice part;
    size_t columns, parts;
    double fpp;
    OK(pqskip_index_column_count(index, &columns, &error));
    OK(pqskip_index_column_fpp(index, 0, &fpp, &error));
    OK(pqskip_index_column_path(index, 1, &part, 1, &parts, &error));
    CHECK(columns == 2 && fpp == PQSKIP_DEFAULT_INDEX_FPP && parts == 1 && slice_is(part, "message"));
    CHECK(property_of(index, 1, PQSKIP_INDEX_COLUMN_LEAF) == MESSAGE);
    CHECK(property_of(index, 1, PQSKIP_INDEX_COLUMN_KIND) == PQSKIP_KIND_SUBSTRINGS);
    OK(pqskip_index_check_current(index, footer, tags, 0, &error));
    OK(pqskip_index_check_current(index, footer, NULL, 1, &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_index_check_current(index, footer, later, 0, &error));
    pqskip_file_tags_free(later);
    pqskip_index_free(index);
}

/* Every chunk is told that it holds only zeros, but only that of row group 0 is told in full and closed. */
static void a_chunk_that_went_wrong_is_kept(void) {
    const int64_t zeros[ROWS] = {0};
    const int32_t narrow = 0;
    pqskip_index_builder *builder;
    pqskip_chunk_builder *chunks[5];
    pqskip_buffer *sidecar;
    OK(pqskip_index_builder_new(footer, tags, &builder, &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_index_builder_open_chunk(builder, 0, USER_ID, &chunks[0], &error));
    OK(pqskip_index_builder_add_column(builder, USER_ID, PQSKIP_KIND_BLOOM, 0.01, &error));
    for (size_t group = 0; group < 5; group++) {
        OK(pqskip_index_builder_open_chunk(builder, group, USER_ID, &chunks[group], &error));
        OK(pqskip_chunk_builder_add_i64s(chunks[group], zeros, group == 1 ? ROWS - 1 : ROWS, &error));
    }
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_chunk_builder_add_i64s(chunks[2], NULL, 1, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_chunk_builder_add_i32s(chunks[3], &narrow, 1, &error));
    OK(pqskip_chunk_builder_close(chunks[0], &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_chunk_builder_close(chunks[0], &error));
    FAILS(PQSKIP_ERROR_INVALID_STATE, pqskip_chunk_builder_add_rows(chunks[0], 1, &error));
    for (size_t group = 1; group < 4; group++) CHECK(pqskip_chunk_builder_close(chunks[group], NULL) != PQSKIP_OK);
    OK(pqskip_index_builder_finish(builder, &sidecar, &error));
    pqskip_index_builder_free(builder);
    for (size_t group = 0; group < 5; group++) pqskip_chunk_builder_free(chunks[group]);

    sources[1] = bytes_of(sidecar);
    pqskip_index *index = open_index();
    CHECK(property_of(index, 0, PQSKIP_INDEX_COLUMN_UNINDEXED_CHUNKS) == ROW_GROUPS - 1);
    pqskip_index_free(index);
    pqskip_buffer_free(sidecar);
}

static void a_sidecar_has_one_place(void) {
    pqskip_buffer *beside, *apart;
    OK(pqskip_sidecar_path(TEXT("/data/x.parquet"), NULL, 0, &beside, &error));
    OK(pqskip_sidecar_path(TEXT("/data/x.parquet"), TEXT("/index"), &apart, &error));
    CHECK(slice_is(bytes_of(beside), "/data/_pqskip/x.parquet.pqskip"));
    CHECK(slice_is(bytes_of(apart), "/index/data/x.parquet.pqskip"));
    pqskip_buffer_free(beside);
    pqskip_buffer_free(apart);
}

int main(void) {
    sources[0] = read_sample();
    footer = footer_of(sources[0]);
    tags = tags_at(1);
    pqskip_column *message = column_named("message");
    pqskip_buffer *sidecar = sidecar_of_words(footer, tags);
    sources[1] = bytes_of(sidecar);

    text_predicates_use_the_index(message);
    a_stale_index_is_used_only_on_request(message);
    an_index_says_what_it_holds();
    a_chunk_that_went_wrong_is_kept();
    a_sidecar_has_one_place();

    pqskip_buffer_free(sidecar);
    pqskip_column_free(message);
    pqskip_file_tags_free(tags);
    pqskip_footer_free(footer);
    free((void *)sources[0].data);
    return 0;
}
