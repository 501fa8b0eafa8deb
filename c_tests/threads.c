/* Threads share every handle that the header lets them, from its first use on. .ci/threads runs this under
   ThreadSanitizer. */
#include <pthread.h>

#include "table.h"

static pqskip_slice sources[2];
static pqskip_footer *footer;
static pqskip_file_tags *tags;
static pqskip_read_options *options;
static pqskip_column *user_id;
static pqskip_scalar_list *users;
static pqskip_predicate *predicate;
static pqskip_dataset *dataset;
static pqskip_index_builder *builder;
static pqskip_view *view;
static pqskip_sbbf *filter;
static pqskip_token_filter *words;

static table shared_table;
static pqskip_table_index *table_index;
static pqskip_indexed_file *first_file;
static pqskip_request *request;
static pqskip_file_set *file_set;
static pqskip_verdicts *shared_verdicts;
static pqskip_pages *pages;
static pqskip_task *task;
static pqskip_segment_builder *segment;

typedef struct {
    pthread_t thread;
    size_t row_group;
    /* Made by the main thread, and freed by this one, which so runs its release. */
    pqskip_decoder *decoder;
} worker;

static void prune(void) {
    pqskip_decoder *decoder;
    pqskip_predicate *own;
    OK(pqskip_decoder_for_indexed_prune(footer, predicate, sources[1].length, tags, 0, options, &decoder, &error));
    CHECK(kept_by(verdicts_of(decoder, sources)) == 0x4c);
    OK(pqskip_predicate_in(user_id, users, &own, &error));
    OK(pqskip_decoder_for_prune(footer, own, options, &decoder, &error));
    pqskip_predicate_free(own);
    CHECK(kept_by(verdicts_of(decoder, sources)) == 0x44);
}

static void use_the_dataset(void) {
    size_t columns, notes;
    pqskip_buffer *cache;
    pqskip_verdicts *verdicts;
    pqskip_dataset_verdicts *all = dataset_verdicts_of(dataset, predicate, sources);
    OK(pqskip_dataset_verdicts_file(all, 0, &verdicts, &error));
    pqskip_dataset_verdicts_free(all);
    OK(pqskip_dataset_column_count(dataset, &columns, &error));
    OK(pqskip_dataset_note_count(dataset, &notes, &error));
    OK(pqskip_dataset_encode_cache(dataset, &cache, &error));
    pqskip_buffer_free(cache);
    CHECK(kept_by(verdicts) == 0x4c && columns == 4);
}

static void build_a_chunk(size_t row_group) {
    pqskip_chunk_builder *chunk;
    pqskip_buffer *so_far;
    OK(pqskip_index_builder_open_chunk(builder, row_group, TRACE_ID, &chunk, &error));
    OK(pqskip_chunk_builder_add_view(chunk, view, &error));
    OK(pqskip_chunk_builder_add_rows(chunk, ROWS - 1, &error));
    OK(pqskip_chunk_builder_close(chunk, &error));
    pqskip_chunk_builder_free(chunk);
    OK(pqskip_index_builder_finish(builder, &so_far, &error));
    pqskip_buffer_free(so_far);
}

/* The first to come reads the footers that the index leaves in doubt, and lays out the shared verdicts' rows. */
static void use_the_table(size_t file) {
    const pqskip_row_range *rows;
    size_t count;
    uint64_t own_id, first_id;
    pqskip_schema *own_schema, *first_schema;
    pqskip_chunk_pages chunk;
    pqskip_indexed_file *own = indexed_file(&shared_table, table_index, file);
    OK(pqskip_indexed_file_schema(own, &own_schema, &error));
    OK(pqskip_indexed_file_schema(first_file, &first_schema, &error));
    OK(pqskip_schema_id(own_schema, &own_id, &error));
    OK(pqskip_schema_id(first_schema, &first_id, &error));
    CHECK(own_id == first_id);
    pqskip_schema_free(own_schema), pqskip_schema_free(first_schema), pqskip_indexed_file_free(own);

    CHECK(kept_rows(&shared_table, file_set, request) == ROW_GROUPS * PAGE_ROWS);
    OK(pqskip_verdicts_rows(shared_verdicts, &rows, &count, &error));
    OK(pqskip_pages_chunk(pages, 0, &chunk, &error));
    CHECK(count == 2 && chunk.pages[0].is_wanted);
    read_into_segment(&shared_table, task, segment, file);
}

static void probe(void) {
    uint8_t in_filter, in_words;
    OK(pqskip_sbbf_check_view(filter, view, &in_filter, 1, &error));
    OK(pqskip_token_filter_check(words, BYTES("word"), &in_words, &error));
    CHECK(in_filter & 1 && in_words);
}

static void *work(void *argument) {
    worker *self = argument;
    prune();
    use_the_dataset();
    build_a_chunk(self->row_group);
    use_the_table(self->row_group);
    probe();
    pqskip_decoder_free(self->decoder);
    return NULL;
}

static void make_the_predicate(void) {
    const int64_t user = 424242;
    pqskip_column *message = column_named("message");
    pqskip_predicate *by_user, *by_word;
    user_id = column_named("user_id");
    OK(pqskip_scalar_list_new(&users, &error));
    OK(pqskip_scalar_list_add_i64s(users, &user, 1, &error));
    OK(pqskip_predicate_in(user_id, users, &by_user, &error));
    OK(pqskip_predicate_contains(message, TEXT("segfault"), &by_word, &error));
    const pqskip_predicate *either[] = {by_user, by_word};
    OK(pqskip_predicate_or(either, 2, &predicate, &error));
    pqskip_predicate_free(by_user);
    pqskip_predicate_free(by_word);
    pqskip_column_free(message);
}

/* Indexes a table with a file for each thread, and starts on a second index of it. */
static void open_the_table(pqskip_refresh **refresh) {
    size_t tasks;
    pqskip_decoder *decoder;
    shared_table = table_of("c_tests/paged.parquet", ROW_GROUPS);
    refresh_table(&shared_table);
    table_index = open_index(&shared_table);
    first_file = indexed_file(&shared_table, table_index, 0);
    request = request_of(equals("key", 1));
    pages = pages_of(&shared_table, first_file, (pqskip_row_range){0, 1});
    OK(pqskip_decoder_for_indexed_prune(footer, predicate, sources[1].length, tags, 0, NULL, &decoder, &error));
    shared_verdicts = verdicts_of(decoder, sources);

    pqskip_listing *listing = listing_of(&shared_table);
    pqskip_index_changes *changes = index_of_key();
    OK(pqskip_listing_use_index(listing, table_index, NULL, 0, 0, &error));
    OK(pqskip_file_set_new(listing, NULL, 0, &file_set, &error));
    OK(pqskip_refresh_from_scratch(listing, changes, refresh, &error));
    OK(pqskip_refresh_next_round(*refresh, &tasks, &error));
    CHECK(tasks == 1);
    OK(pqskip_refresh_task(*refresh, 0, &task, &error));
    OK(pqskip_segment_builder_new(task, &segment, &error));
    pqskip_index_changes_free(changes), pqskip_listing_free(listing);
}

/* The segment that the threads built has every file. */
static void close_the_table(pqskip_refresh *refresh) {
    int64_t read;
    pqskip_buffer *report = store_segment(&shared_table, segment);
    OK(pqskip_refresh_complete(refresh, task, bytes_of(report).data, bytes_of(report).length, &error));
    OK(pqskip_refresh_get(refresh, PQSKIP_REFRESH_READ, &read, &error));
    CHECK(read == ROW_GROUPS);
    pqskip_buffer_free(report), pqskip_refresh_free(refresh), pqskip_segment_builder_free(segment);
    pqskip_task_free(task), pqskip_pages_free(pages), pqskip_verdicts_free(shared_verdicts);
    pqskip_file_set_free(file_set), pqskip_request_free(request), pqskip_indexed_file_free(first_file);
    pqskip_table_index_free(table_index), free_table(&shared_table);
}

static void count_release_atomically(void *calls) { __atomic_fetch_add((int *)calls, 1, __ATOMIC_RELAXED); }

int main(void) {
    sources[0] = read_sample();
    footer = footer_of(sources[0]);
    tags = tags_at(1);
    pqskip_buffer *sidecar = sidecar_of_words(footer, tags);
    sources[1] = bytes_of(sidecar);
    dataset = dataset_of(sources, tags);
    make_the_predicate();
    OK(pqskip_read_options_new(&options, &error));
    OK(pqskip_index_builder_new(footer, tags, &builder, &error));
    OK(pqskip_index_builder_add_column(builder, TRACE_ID, PQSKIP_KIND_BLOOM, 0.01, &error));
    OK(pqskip_view_from_fixed(BYTES("4bf92f3577b34da6"), 16, 1, NULL, &view, &error));
    OK(pqskip_footer_read_filter(footer, 5, TRACE_ID, sources[0].data, sources[0].length, NULL, NULL, &filter, &error));
    OK(pqskip_token_filter_new(10, 0.01, &words, &error));
    OK(pqskip_token_filter_add(words, BYTES("word"), &error));

    pqskip_refresh *refresh;
    open_the_table(&refresh);

    int releases = 0;
    worker workers[ROW_GROUPS];
    for (size_t i = 0; i < ROW_GROUPS; i++) {
        pqskip_range whole = {0, 0, sources[0].length};
        workers[i].row_group = i;
        OK(pqskip_decoder_for_chunk_filter(footer, i, USER_ID, &workers[i].decoder, &error));
        OK(pqskip_decoder_push(workers[i].decoder, whole, sources[0].data, whole.length, count_release_atomically,
                               &releases, &error));
    }
    for (size_t i = 0; i < ROW_GROUPS; i++) CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    for (size_t i = 0; i < ROW_GROUPS; i++) CHECK(pthread_join(workers[i].thread, NULL) == 0);
    CHECK(releases == ROW_GROUPS);

    close_the_table(refresh);
    pqskip_token_filter_free(words), pqskip_sbbf_free(filter), pqskip_view_free(view);
    pqskip_index_builder_free(builder), pqskip_read_options_free(options), pqskip_dataset_free(dataset);
    pqskip_predicate_free(predicate), pqskip_scalar_list_free(users), pqskip_column_free(user_id);
    pqskip_buffer_free(sidecar), pqskip_file_tags_free(tags), pqskip_footer_free(footer);
    free((void *)sources[0].data);
    return 0;
}
