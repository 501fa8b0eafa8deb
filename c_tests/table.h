/* A host for the tests: a table of copies of one paged file, and its index of `key`, all in memory. */
#ifndef PQSKIP_TEST_TABLE_H
#define PQSKIP_TEST_TABLE_H

#include "paged.h"

enum { MOST_SEGMENTS = 32 };

typedef struct {
    char name[64];
    pqskip_slice bytes;
} stored_file;

typedef struct {
    /* File i is "day=i/part.parquet". */
    size_t file_count;
    pqskip_slice data;
    pqskip_footer *footer;
    pqskip_file_tags *tags;
    /* The same pages with an offset index, from which this host learns where they are. */
    pqskip_slice paged;
    pqskip_buffer *manifest;
    stored_file segments[MOST_SEGMENTS];
    size_t segment_count;
    pqskip_slice scratch;
} table;

static inline table table_of(const char *path, size_t file_count) {
    table made = {.file_count = file_count, .data = read_file(path), .paged = read_file("c_tests/paged.parquet")};
    made.footer = footer_of(made.data);
    made.tags = tags_at(1);
    return made;
}

static inline void free_table(table *self) {
    while (self->segment_count) free((void *)self->segments[--self->segment_count].bytes.data);
    free((void *)self->data.data), free((void *)self->paged.data), free((void *)self->scratch.data);
    pqskip_footer_free(self->footer), pqskip_file_tags_free(self->tags), pqskip_buffer_free(self->manifest);
}

static inline stored_file name_of_file(size_t file) {
    stored_file named = {{0}, {NULL, 0}};
    snprintf(named.name, sizeof named.name, "day=%zu/part.parquet", file);
    return named;
}

static inline pqskip_listing *listing_of(const table *self) {
    pqskip_listing *listing;
    OK(pqskip_listing_new(&listing, &error));
    for (size_t i = 0; i < self->file_count; i++) {
        const stored_file file = name_of_file(i);
        OK(pqskip_listing_add(listing, file.name, strlen(file.name), self->data.length, self->tags, NULL, &error));
    }
    return listing;
}

/* The place of a segment, or `segment_count`. Frees the name. */
static inline size_t find_segment(const table *self, pqskip_buffer *name) {
    size_t i = 0;
    while (i < self->segment_count && !slice_is(bytes_of(name), self->segments[i].name)) i++;
    pqskip_buffer_free(name);
    return i;
}

static inline pqskip_slice from_table(const void *context, uint64_t source) {
    const table *self = context;
    pqskip_buffer *name;
    if (source < PQSKIP_FIRST_SEGMENT_SOURCE) return self->data;
    OK(pqskip_segment_name(source, &name, &error));
    const size_t found = find_segment(self, name);
    return found < self->segment_count ? self->segments[found].bytes : (pqskip_slice){NULL, 0};
}

static inline pqskip_slice from_scratch_or_table(const void *context, uint64_t source) {
    return source == 0 ? ((const table *)context)->scratch : from_table(context, source);
}

/* Writes a buffer's bytes at `offset` of a file in memory, and frees it. */
static inline void write_at(pqskip_slice *file, uint64_t offset, pqskip_buffer *buffer) {
    const pqskip_slice bytes = bytes_of(buffer);
    if (offset + bytes.length > file->length) file->length = offset + bytes.length;
    uint8_t *data = realloc((void *)file->data, file->length);
    CHECK(data);
    memcpy(data + offset, bytes.data, bytes.length);
    file->data = data;
    pqskip_buffer_free(buffer);
}

/* The pages of `key` and `level` that hold some rows. */
static inline pqskip_pages *pages_of(const table *self, const pqskip_indexed_file *indexed, pqskip_row_range rows) {
    const size_t leaves[] = {KEY, LEVEL};
    pqskip_decoder *decoder;
    pqskip_pages *pages;
    OK(pqskip_decoder_for_pages(self->footer, &rows, 1, leaves, 2, indexed, NULL, &decoder, &error));
    CHECK(advance(decoder, from_table, self) == PQSKIP_STEP_READY);
    OK(pqskip_decoder_take_pages(decoder, &pages, &error));
    pqskip_decoder_free(decoder);
    return pages;
}

static inline void record_pages(const table *self, const pqskip_index_builder *builder) {
    table located = {.data = self->paged, .footer = footer_of(self->paged)};
    pqskip_pages *pages = pages_of(&located, NULL, (pqskip_row_range){0, PAGED_ROWS});
    for (size_t i = 0; i < 2 * PAGED_ROW_GROUPS; i++) {
        pqskip_chunk_pages chunk;
        OK(pqskip_pages_chunk(pages, i, &chunk, &error));
        OK(pqskip_index_builder_set_pages(builder, chunk.row_group, chunk.leaf, chunk.pages, chunk.page_count, &error));
    }
    pqskip_pages_free(pages), pqskip_footer_free(located.footer);
}

static inline void feed_keys(const table *self, const pqskip_index_builder *builder, size_t row_group) {
    int64_t offset, length, keys[PAGE_ROWS];
    pqskip_chunk_builder *chunk;
    OK(pqskip_index_builder_open_chunk(builder, row_group, KEY, &chunk, &error));
    for (size_t page = row_group * GROUP_PAGES; page < (row_group + 1) * GROUP_PAGES; page++) {
        for (size_t row = 0; row < PAGE_ROWS; row++) keys[row] = (int64_t)(row * 8 + page);
        OK(pqskip_chunk_builder_add_i64s(chunk, keys, 100, &error));
        OK(pqskip_chunk_builder_end_batch(chunk, &error));
        OK(pqskip_chunk_builder_add_i64s(chunk, keys + 100, PAGE_ROWS - 100, &error));
        OK(pqskip_chunk_builder_end_page(chunk, &error));
    }
    OK(pqskip_footer_chunk_get(self->footer, row_group, KEY, PQSKIP_CHUNK_OFFSET, &offset, NULL, &error));
    OK(pqskip_footer_chunk_get(self->footer, row_group, KEY, PQSKIP_CHUNK_COMPRESSED_BYTES, &length, NULL, &error));
    OK(pqskip_chunk_builder_add_stored_bytes(chunk, self->data.data + offset, (size_t)length, &error));
    OK(pqskip_chunk_builder_close(chunk, &error));
    pqskip_chunk_builder_free(chunk);
}

static inline pqskip_index_builder *builder_of(const table *self, const pqskip_segment_builder *segment, size_t file) {
    pqskip_decoder *decoder;
    pqskip_index_builder *builder;
    OK(pqskip_decoder_for_segment_file(segment, file, self->footer, NULL, &decoder, &error));
    run(decoder, &self->data);
    OK(pqskip_decoder_take_index_builder(decoder, &builder, &error));
    pqskip_decoder_free(decoder);
    return builder;
}

static inline void read_into_segment(const table *self, const pqskip_task *task, const pqskip_segment_builder *segment,
                                     size_t file) {
    size_t leaves[PAGED_LEAVES], count;
    uint64_t size;
    uint8_t needs_pages;
    pqskip_index_builder *builder = builder_of(self, segment, file);
    OK(pqskip_task_file(task, file, NULL, &size, &error));
    OK(pqskip_index_builder_leaves_to_read(builder, leaves, PAGED_LEAVES, &count, &error));
    CHECK(size == self->data.length && (count == 0 || (count == 1 && leaves[0] == KEY)));
    for (size_t group = 0; group < count * PAGED_ROW_GROUPS; group++) feed_keys(self, builder, group);
    OK(pqskip_index_builder_needs_pages(builder, 0, KEY, &needs_pages, &error));
    if (needs_pages) record_pages(self, builder);
    pqskip_index_builder_free(builder);
    OK(pqskip_segment_builder_close_file(segment, file, self->tags, &error));
}

/* Gives the segment's report. */
static inline pqskip_buffer *store_segment(table *self, const pqskip_segment_builder *segment) {
    stored_file stored = {{0}, {NULL, 0}};
    pqskip_slice name;
    pqskip_decoder *decoder;
    pqskip_buffer *piece, *report = NULL;
    OK(pqskip_segment_builder_name(segment, &name, &error));
    CHECK(name.length < sizeof stored.name && self->segment_count < MOST_SEGMENTS);
    memcpy(stored.name, name.data, name.length);
    OK(pqskip_decoder_for_segment(segment, NULL, &decoder, &error));
    while (advance(decoder, from_scratch_or_table, self) == PQSKIP_STEP_READY) {
        CHECK(!report);
        OK(pqskip_decoder_take_segment_piece(decoder, &piece, &report, &error));
        CHECK(!piece != !report);
        if (piece) write_at(&stored.bytes, stored.bytes.length, piece);
    }
    pqskip_decoder_free(decoder);
    self->segments[self->segment_count++] = stored;
    return report;
}

/* Runs a task as another process would, from its bytes, and spills after each file. Gives its report. */
static inline pqskip_buffer *run_task(table *self, const pqskip_task *sent) {
    size_t files;
    uint64_t offset;
    pqskip_buffer *bytes;
    pqskip_task *task;
    pqskip_segment_builder *segment;
    OK(pqskip_task_encode(sent, &bytes, &error));
    OK(pqskip_task_decode(bytes_of(bytes).data, bytes_of(bytes).length, &task, &error));
    pqskip_buffer_free(bytes);
    OK(pqskip_segment_builder_new(task, &segment, &error));
    OK(pqskip_task_file_count(task, &files, &error));
    for (size_t file = 0; file < files; file++) {
        read_into_segment(self, task, segment, file);
        OK(pqskip_segment_builder_spill(segment, 0, &offset, &bytes, &error));
        if (bytes) write_at(&self->scratch, offset, bytes);
    }
    pqskip_buffer *report = store_segment(self, segment);
    pqskip_segment_builder_free(segment), pqskip_task_free(task);
    return report;
}

static inline pqskip_index_changes *index_of_key(void) {
    const pqskip_slice key = {BYTES("key")};
    pqskip_index_changes *changes;
    OK(pqskip_index_changes_new(&changes, &error));
    OK(pqskip_index_changes_add(changes, &key, 1, PQSKIP_KIND_BLOOM, 0, &error));
    return changes;
}

static inline pqskip_table_index *open_index(const table *self) {
    pqskip_table_index *index;
    OK(pqskip_table_index_open(bytes_of(self->manifest).data, bytes_of(self->manifest).length, &index, &error));
    return index;
}

/* Frees the changes. */
static inline pqskip_refresh *start_refresh(const table *self, pqskip_index_changes *changes) {
    pqskip_refresh *refresh;
    pqskip_listing *listing = listing_of(self), *stored;
    pqskip_table_index *index = self->manifest ? open_index(self) : NULL;
    OK(index ? pqskip_refresh_new(index, listing, changes, &refresh, &error)
             : pqskip_refresh_from_scratch(listing, changes, &refresh, &error));
    OK(pqskip_refresh_forget_unlisted(refresh, NULL, 0, &error));
    OK(pqskip_listing_new(&stored, &error));
    for (const stored_file *file = self->segments; file < self->segments + self->segment_count; file++) {
        OK(pqskip_listing_add(stored, file->name, strlen(file->name), file->bytes.length, NULL, NULL, &error));
    }
    OK(pqskip_refresh_check_folder(refresh, stored, &error));
    pqskip_table_index_free(index), pqskip_index_changes_free(changes);
    pqskip_listing_free(listing), pqskip_listing_free(stored);
    return refresh;
}

/* A missing one is no error. */
static inline void delete_segment(table *self, size_t place) {
    if (place == self->segment_count) return;
    free((void *)self->segments[place].bytes.data);
    self->segments[place] = self->segments[--self->segment_count];
}

/* What a refresh did, by its `PQSKIP_REFRESH_` properties. */
typedef struct {
    int64_t of[PQSKIP_REFRESH_MERGED_SEGMENTS + 1];
} refresh_counts;

/* Runs every round, stores the manifest, and frees the refresh. */
static inline refresh_counts finish_refresh(table *self, pqskip_refresh *refresh) {
    size_t tasks;
    pqskip_buffer *bytes;
    refresh_counts counts;
    do {
        OK(pqskip_refresh_next_round(refresh, &tasks, &error));
        for (size_t i = 0; i < tasks; i++) {
            pqskip_task *task;
            OK(pqskip_refresh_task(refresh, i, &task, &error));
            bytes = run_task(self, task);
            OK(pqskip_refresh_complete(refresh, task, bytes_of(bytes).data, bytes_of(bytes).length, &error));
            pqskip_buffer_free(bytes), pqskip_task_free(task);
        }
    } while (tasks > 0);
    OK(pqskip_refresh_manifest(refresh, &bytes, &error));
    if (bytes) pqskip_buffer_free(self->manifest), self->manifest = bytes;
    do {
        OK(pqskip_refresh_next_retired(refresh, &bytes, &error));
        if (bytes) delete_segment(self, find_segment(self, bytes));
    } while (bytes);
    for (int i = 0; i <= PQSKIP_REFRESH_MERGED_SEGMENTS; i++) OK(pqskip_refresh_get(refresh, i, &counts.of[i], &error));
    pqskip_refresh_free(refresh);
    return counts;
}

static inline refresh_counts refresh_table(table *self) {
    return finish_refresh(self, start_refresh(self, index_of_key()));
}

static inline pqskip_indexed_file *indexed_file(const table *self, const pqskip_table_index *index, size_t file) {
    const stored_file named = name_of_file(file);
    pqskip_indexed_file *found;
    OK(pqskip_table_index_file(index, named.name, strlen(named.name), self->data.length, self->tags, 0, &found,
                               &error));
    return found;
}

/* How many rows a prune of all the files keeps. Each file is answered once. */
static inline uint64_t kept_rows(const table *self, const pqskip_file_set *files, const pqskip_request *request) {
    pqskip_decoder *decoder;
    uint64_t rows = 0;
    unsigned answered = 0;
    OK(pqskip_decoder_for_file_set_prune(files, request, NULL, &decoder, &error));
    while (advance(decoder, from_table, self) == PQSKIP_STEP_READY) {
        size_t file;
        uint8_t keep;
        pqskip_verdicts *verdicts;
        OK(pqskip_decoder_take_file_verdicts(decoder, &file, &keep, &verdicts, &error));
        answered += 1u << file;
        const unsigned pages = verdicts ? pages_kept_by(verdicts) : keep ? ALL_KEPT : 0;
        CHECK(!keep == !pages);
        rows += (uint64_t)__builtin_popcount(pages) * PAGE_ROWS;
    }
    CHECK(answered == (1u << self->file_count) - 1);
    pqskip_decoder_free(decoder);
    return rows;
}

#endif
