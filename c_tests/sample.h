/* A host for the tests: samples/logs.parquet in memory, and the loop over it. See samples/README.md for its values. */
#ifndef PQSKIP_TEST_SAMPLE_H
#define PQSKIP_TEST_SAMPLE_H

#include "check.h"

enum { TS, TRACE_ID, USER_ID, MESSAGE, ROW_GROUPS = 8, ROWS = 200, ALL_KEPT = 0xff };

/* The caller frees `data`. */
static inline pqskip_slice read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    size_t length = (size_t)ftell(file);
    uint8_t *data = malloc(length);
    rewind(file);
    CHECK(data && fread(data, 1, length, file) == length && fclose(file) == 0);
    return (pqskip_slice){data, length};
}

static inline pqskip_slice read_sample(void) { return read_file("samples/logs.parquet"); }

/* Gives the bytes of a source. One with no data fails its ranges. */
typedef pqskip_slice source_fn(const void *context, uint64_t source);

/* Drives a decoder until it is ready or finished, and says which. */
static inline pqskip_step advance(pqskip_decoder *decoder, source_fn *source, const void *context) {
    pqskip_step step;
    do {
        const pqskip_range *ranges;
        size_t count;
        OK(pqskip_decoder_decode(decoder, &step, &ranges, &count, &error));
        for (size_t i = 0; i < count; i++) {
            const uint8_t *data = source(context, ranges[i].source).data;
            OK(data ? pqskip_decoder_push(decoder, ranges[i], data + ranges[i].offset, ranges[i].length, NULL, NULL,
                                          &error)
                    : pqskip_decoder_fail(decoder, ranges[i], TEXT("no route to host \xff"), &error));
        }
    } while (step == PQSKIP_STEP_NEED);
    return step;
}

static inline pqskip_slice from_array(const void *sources, uint64_t source) {
    return ((const pqskip_slice *)sources)[source];
}

static inline void run(pqskip_decoder *decoder, const pqskip_slice *sources) {
    CHECK(advance(decoder, from_array, sources) == PQSKIP_STEP_READY);
}

static inline pqskip_footer *footer_of(pqskip_slice file) {
    pqskip_footer *footer;
    OK(pqskip_footer_from_file(file.data, file.length, &footer, &error));
    return footer;
}

static inline pqskip_column *column_named(const char *name) {
    pqskip_column *column;
    OK(pqskip_column_from_name(name, strlen(name), &column, &error));
    return column;
}

/* Runs a prune's decoder, and frees it. */
static inline pqskip_verdicts *verdicts_of(pqskip_decoder *decoder, const pqskip_slice *sources) {
    pqskip_verdicts *verdicts;
    run(decoder, sources);
    OK(pqskip_decoder_take_verdicts(decoder, &verdicts, &error));
    pqskip_decoder_free(decoder);
    return verdicts;
}

/* A bit for each kept row group. Frees the verdicts. */
static inline unsigned kept_by(pqskip_verdicts *verdicts) {
    uint8_t bitmap;
    OK(pqskip_verdicts_fill_bitmap(verdicts, &bitmap, 1, &error));
    pqskip_verdicts_free(verdicts);
    return bitmap;
}

/* The sample's sidecar, from the words that its README says each row group holds. The caller frees it. */
static inline pqskip_buffer *sidecar_of_words(const pqskip_footer *footer, const pqskip_file_tags *tags) {
    pqskip_index_builder *builder;
    pqskip_buffer *sidecar;
    OK(pqskip_index_builder_new(footer, tags, &builder, &error));
    OK(pqskip_index_builder_add_column(builder, MESSAGE, PQSKIP_KIND_TOKENS, PQSKIP_DEFAULT_INDEX_FPP, &error));
    OK(pqskip_index_builder_add_column(builder, MESSAGE, PQSKIP_KIND_SUBSTRINGS, PQSKIP_DEFAULT_INDEX_FPP, &error));
    for (size_t group = 0; group < ROW_GROUPS; group++) {
        const char *text = group == 3 ? "kernel reported segfault in worker-3" : "connection closed";
        pqskip_slice value = {(const uint8_t *)text, strlen(text)};
        pqskip_chunk_builder *chunk;
        pqskip_view *view;
        OK(pqskip_view_from_slices(&value, 1, NULL, &view, &error));
        OK(pqskip_index_builder_open_chunk(builder, group, MESSAGE, &chunk, &error));
        OK(pqskip_chunk_builder_add_view(chunk, view, &error));
        OK(pqskip_chunk_builder_add_rows(chunk, ROWS - 1, &error));
        OK(pqskip_chunk_builder_close(chunk, &error));
        pqskip_chunk_builder_free(chunk);
        pqskip_view_free(view);
    }
    OK(pqskip_index_builder_finish(builder, &sidecar, &error));
    pqskip_index_builder_free(builder);
    return sidecar;
}

static inline pqskip_slice bytes_of(const pqskip_buffer *buffer) {
    pqskip_slice bytes;
    OK(pqskip_buffer_bytes(buffer, &bytes, &error));
    return bytes;
}

static inline pqskip_file_tags *tags_at(int64_t mtime_ms) {
    pqskip_file_tags *tags;
    OK(pqskip_file_tags_new(&mtime_ms, NULL, 0, &tags, &error));
    return tags;
}

/* A dataset of one file, `sources[0]`, whose sidecar is `sources[1]`. */
static inline pqskip_dataset *dataset_of(const pqskip_slice *sources, const pqskip_file_tags *tags) {
    const uint64_t sidecar_size = sources[1].length;
    pqskip_listing *listing;
    pqskip_decoder *decoder;
    pqskip_dataset *dataset;
    OK(pqskip_listing_new(&listing, &error));
    OK(pqskip_listing_add(listing, TEXT("logs.parquet"), sources[0].length, tags, &sidecar_size, &error));
    OK(pqskip_decoder_for_dataset(listing, NULL, 0, NULL, &decoder, &error));
    pqskip_listing_free(listing);
    run(decoder, sources);
    OK(pqskip_decoder_take_dataset(decoder, &dataset, &error));
    pqskip_decoder_free(decoder);
    return dataset;
}

static inline pqskip_dataset_verdicts *dataset_verdicts_of(const pqskip_dataset *dataset,
                                                           const pqskip_predicate *predicate,
                                                           const pqskip_slice *sources) {
    pqskip_decoder *decoder;
    pqskip_dataset_verdicts *verdicts;
    OK(pqskip_decoder_for_dataset_prune(dataset, predicate, 0, NULL, &decoder, &error));
    run(decoder, sources);
    OK(pqskip_decoder_take_dataset_verdicts(decoder, &verdicts, &error));
    pqskip_decoder_free(decoder);
    return verdicts;
}

#endif
