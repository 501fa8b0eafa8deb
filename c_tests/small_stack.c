/* The deepest inputs that the limits allow, and deeper ones, on a stack of 256 KiB. */
#include <pthread.h>

#include "sample.h"

enum { MAX_DEPTH = 256, FAR_TOO_DEEP = 5000 };

static uint8_t bytes[1 << 16];
static size_t length;

static void append(const uint8_t *more, size_t count, int times) {
    for (; times > 0; times--, length += count) memcpy(bytes + length, more, count);
}

static pqskip_status open_footer(pqskip_footer **footer) {
    const size_t thrift_length = length - 4;
    const uint8_t trailer[] = {(uint8_t)thrift_length, (uint8_t)(thrift_length >> 8), 0, 0, 'P', 'A', 'R', '1'};
    append(trailer, sizeof trailer, 1);
    return pqskip_footer_from_file(bytes, length, footer, &error);
}

/* A file with no rows whose one leaf lies `depth` levels down, in Thrift's compact protocol. */
static pqskip_status open_nested_schema(int depth, pqskip_footer **footer) {
    const uint8_t elements[] = {(uint8_t)((depth + 1) | 0x80), (uint8_t)((depth + 1) >> 7)};
    length = 0;
    append(BYTES("PAR1\x15\x02\x19\xfc"), 1);
    append(elements, sizeof elements, 1);
    append(BYTES("\x48\x01r\x15\x02\0"), 1);
    append(BYTES("\x35\x02\x18\x01g\x15\x02\0"), depth - 1);
    append(BYTES("\x15\x02\x25\x02\x18\x01g\0"), 1);
    append(BYTES("\x16\0\x19\x0c\0"), 1);
    return open_footer(footer);
}

static void deep_footers(void) {
    pqskip_footer *footer;
    pqskip_column *column;
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    size_t count, leaf;
    OK(open_nested_schema(MAX_DEPTH, &footer));
    OK(pqskip_footer_leaf_path(footer, 0, parts, PQSKIP_MAX_PATH_PARTS, &count, &error));
    OK(pqskip_column_from_path(parts, count, 0, &column, &error));
    OK(pqskip_footer_find_leaf(footer, column, &leaf, &error));
    CHECK(count == MAX_DEPTH && leaf == 0);
    pqskip_column_free(column);
    pqskip_footer_free(footer);
    FAILS(PQSKIP_ERROR_LIMIT_EXCEEDED, open_nested_schema(MAX_DEPTH + 1, &footer));
    FAILS(PQSKIP_ERROR_LIMIT_EXCEEDED, open_nested_schema(FAR_TOO_DEEP, &footer));

    /* An unknown field that is a struct in a struct in a struct. */
    length = 0;
    append(BYTES("PAR1"), 1);
    append(BYTES("\xfc"), FAR_TOO_DEEP);
    append(BYTES("\0"), FAR_TOO_DEEP + 1);
    CHECK(open_footer(&footer) != PQSKIP_OK);
    pqskip_error_free(error);
}

/* Joins `*tree` and `operand` with OR, or with AND. */
static pqskip_status grow(pqskip_predicate **tree, const pqskip_predicate *operand, int with_or) {
    const pqskip_predicate *children[] = {*tree, operand};
    pqskip_predicate *grown;
    pqskip_status status = (with_or ? pqskip_predicate_or : pqskip_predicate_and)(children, 2, &grown, &error);
    if (status == PQSKIP_OK) {
        pqskip_predicate_free(*tree);
        *tree = grown;
    }
    return status;
}

static void deep_predicates(const pqskip_slice *sources, const pqskip_dataset *dataset) {
    pqskip_column *user_id = column_named("user_id");
    pqskip_scalar *user;
    pqskip_predicate *lookup, *trees[2];
    OK(pqskip_scalar_from_i64(424242, &user, &error));
    OK(pqskip_predicate_compare(user_id, PQSKIP_COMPARE_EQUAL, user, &lookup, &error));
    for (int i = 0; i < 2; i++) OK(pqskip_predicate_compare(user_id, PQSKIP_COMPARE_EQUAL, user, &trees[i], &error));
    for (int depth = 2; depth <= MAX_DEPTH; depth++) OK(grow(&trees[0], lookup, depth % 2));
    FAILS(PQSKIP_ERROR_LIMIT_EXCEEDED, grow(&trees[0], lookup, 1));
    /* A chain counts as one level. */
    for (int link = 0; link < FAR_TOO_DEEP; link++) OK(grow(&trees[1], lookup, 1));

    for (int i = 0; i < 2; i++) {
        pqskip_verdicts *verdicts;
        pqskip_dataset_verdicts *all = dataset_verdicts_of(dataset, trees[i], sources);
        OK(pqskip_dataset_verdicts_file(all, 0, &verdicts, &error));
        CHECK(kept_by(verdicts) == 0x44);
        pqskip_dataset_verdicts_free(all);
        pqskip_predicate_free(trees[i]);
    }
    pqskip_predicate_free(lookup);
    pqskip_scalar_free(user);
    pqskip_column_free(user_id);
}

static void *work(void *unused) {
    pqskip_slice sources[2] = {read_sample(), {NULL, 0}};
    pqskip_footer *footer = footer_of(sources[0]);
    pqskip_file_tags *tags = tags_at(1);
    pqskip_buffer *sidecar = sidecar_of_words(footer, tags);
    sources[1] = bytes_of(sidecar);
    pqskip_dataset *dataset = dataset_of(sources, tags);
    deep_footers();
    deep_predicates(sources, dataset);
    pqskip_dataset_free(dataset), pqskip_buffer_free(sidecar), pqskip_file_tags_free(tags), pqskip_footer_free(footer);
    free((void *)sources[0].data);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 256 << 10) == 0);
    CHECK(pthread_create(&thread, &attributes, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&attributes);
    return 0;
}
