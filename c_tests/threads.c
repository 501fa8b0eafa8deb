/* Threads share every handle that the header lets them, from its first use on. .ci/threads runs this under
   ThreadSanitizer. */
#include <pthread.h>

#include "sample.h"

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

    pqskip_token_filter_free(words), pqskip_sbbf_free(filter), pqskip_view_free(view);
    pqskip_index_builder_free(builder), pqskip_read_options_free(options), pqskip_dataset_free(dataset);
    pqskip_predicate_free(predicate), pqskip_scalar_list_free(users), pqskip_column_free(user_id);
    pqskip_buffer_free(sidecar), pqskip_file_tags_free(tags), pqskip_footer_free(footer);
    free((void *)sources[0].data);
    return 0;
}
