/* A fresh, working handle of each type. */
#include "../table.h"

static pqskip_slice sources[2];
static pqskip_footer *sample_footer;
static pqskip_file_tags *sample_tags;
static pqskip_buffer *sample_sidecar;

static table indexed_table;

static void open_fixtures(void) {
    indexed_table = table_of("c_tests/paged.parquet", 1);
    refresh_table(&indexed_table);
    sources[0] = read_sample();
    sample_footer = footer_of(sources[0]);
    sample_tags = tags_at(1);
    sample_sidecar = sidecar_of_words(sample_footer, sample_tags);
    sources[1] = bytes_of(sample_sidecar);
}

static void close_fixtures(void) {
    free_table(&indexed_table);
    pqskip_buffer_free(sample_sidecar);
    pqskip_file_tags_free(sample_tags);
    pqskip_footer_free(sample_footer);
    free((void *)sources[0].data);
}

/* Defines make_<type>, whose statements put the handle in `made`. */
#define MAKER(type, ...)                    \
    static inline type *make_##type(void) { \
        type *made;                         \
        __VA_ARGS__;                        \
        return made;                        \
    }

MAKER(pqskip_buffer, OK(pqskip_sidecar_path(TEXT("x"), NULL, 0, &made, &error)))
MAKER(pqskip_read_options, OK(pqskip_read_options_new(&made, &error)))
MAKER(pqskip_decoder, OK(pqskip_decoder_for_footer(sources[0].length, NULL, &made, &error)))
MAKER(pqskip_view, OK(pqskip_view_from_fixed(BYTES("12345678"), 8, 1, NULL, &made, &error)))
MAKER(pqskip_sbbf, OK(pqskip_sbbf_new(64, &made, &error)))
MAKER(pqskip_tokens, OK(pqskip_tokens_from_text(BYTES("one two"), &made, &error)))
MAKER(pqskip_token_filter, OK(pqskip_token_filter_new(10, 0.01, &made, &error)))
MAKER(pqskip_token_filter_builder, OK(pqskip_token_filter_builder_new(0.01, &made, &error)))
MAKER(pqskip_footer, made = footer_of(sources[0]))
MAKER(pqskip_column, made = column_named("user_id"))
MAKER(pqskip_scalar, OK(pqskip_scalar_from_i64(1, &made, &error)))
MAKER(pqskip_scalar_list, OK(pqskip_scalar_list_new(&made, &error)))
MAKER(pqskip_predicate, OK(pqskip_predicate_unknown(&made, &error)))
MAKER(pqskip_file_tags, made = tags_at(1))

MAKER(pqskip_verdicts, {
    pqskip_decoder *decoder;
    pqskip_predicate *predicate = make_pqskip_predicate();
    OK(pqskip_decoder_for_prune(sample_footer, predicate, NULL, &decoder, &error));
    pqskip_predicate_free(predicate);
    made = verdicts_of(decoder, sources);
})

MAKER(pqskip_index_builder, {
    OK(pqskip_index_builder_new(sample_footer, sample_tags, &made, &error));
    OK(pqskip_index_builder_add_column(made, TS, PQSKIP_KIND_BLOOM, 0.01, &error));
})

MAKER(pqskip_chunk_builder, {
    pqskip_index_builder *builder = make_pqskip_index_builder();
    OK(pqskip_index_builder_open_chunk(builder, 0, TS, &made, &error));
    pqskip_index_builder_free(builder);
})

MAKER(pqskip_index, {
    pqskip_decoder *decoder;
    OK(pqskip_decoder_for_index(sources[1].length, 0, NULL, &decoder, &error));
    run(decoder, &sources[1]);
    OK(pqskip_decoder_take_index(decoder, &made, &error));
    pqskip_decoder_free(decoder);
})

MAKER(pqskip_listing, OK(pqskip_listing_new(&made, &error)))
MAKER(pqskip_constants, OK(pqskip_constants_from_path(TEXT("day=1/x"), &made, &error)))

MAKER(pqskip_request, {
    pqskip_predicate *predicate = make_pqskip_predicate();
    OK(pqskip_request_new(predicate, &made, &error));
    pqskip_predicate_free(predicate);
})

MAKER(pqskip_file_set, {
    pqskip_listing *listing = make_pqskip_listing();
    OK(pqskip_file_set_new(listing, NULL, 0, &made, &error));
    pqskip_listing_free(listing);
})

MAKER(pqskip_dataset, made = dataset_of(sources, sample_tags))

MAKER(pqskip_dataset_verdicts, {
    pqskip_dataset *dataset = make_pqskip_dataset();
    pqskip_predicate *predicate = make_pqskip_predicate();
    made = dataset_verdicts_of(dataset, predicate, sources);
    pqskip_predicate_free(predicate);
    pqskip_dataset_free(dataset);
})

MAKER(pqskip_schema, OK(pqskip_footer_schema(sample_footer, &made, &error)))
MAKER(pqskip_index_places, OK(pqskip_index_places_new(TEXT("/data/logs"), NULL, 0, &made, &error)))
MAKER(pqskip_index_changes, made = index_of_key())
MAKER(pqskip_table_index, made = open_index(&indexed_table))

MAKER(pqskip_indexed_file, {
    pqskip_table_index *index = make_pqskip_table_index();
    made = indexed_file(&indexed_table, index, 0);
    pqskip_table_index_free(index);
})

MAKER(pqskip_wanted_columns, {
    pqskip_table_index *index = make_pqskip_table_index();
    OK(pqskip_table_index_wanted_columns(index, &made, &error));
    pqskip_table_index_free(index);
})

MAKER(pqskip_pages, made = pages_of(&indexed_table, NULL, (pqskip_row_range){0, 1}))

MAKER(pqskip_refresh, {
    pqskip_listing *listing = listing_of(&indexed_table);
    pqskip_index_changes *changes = index_of_key();
    OK(pqskip_refresh_from_scratch(listing, changes, &made, &error));
    pqskip_index_changes_free(changes);
    pqskip_listing_free(listing);
})

MAKER(pqskip_task, {
    pqskip_index_changes *changes = index_of_key();
    OK(pqskip_task_for_sidecar(sources[0].length, sample_tags, NULL, changes, &made, &error));
    pqskip_index_changes_free(changes);
})

MAKER(pqskip_segment_builder, {
    pqskip_task *task = make_pqskip_task();
    OK(pqskip_segment_builder_new(task, &made, &error));
    pqskip_task_free(task);
})
