/* A host of release 1.0, which opens what that release stored. The Rust tests beside it say what the files hold. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pqskip.h"

#define EXPECT(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define CALL(function, ...) EXPECT(pqskip_##function(__VA_ARGS__, NULL) == PQSKIP_OK)
#define TEXT(literal) (literal), sizeof(literal) - 1

enum { ORDERS, SIDECAR, CACHE, TOKENS, STORED };

static struct {
    uint8_t data[1 << 17];
    size_t length;
} stored[STORED];

static void load(int which, const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    stored[which].length = fread(stored[which].data, 1, sizeof stored[which].data, file);
    EXPECT(feof(file) && fclose(file) == 0);
}

static int loans;

static void end_loan(void *count) { --*(int *)count; }

/* Gives the number of reads. */
static size_t serve(pqskip_decoder *decoder) {
    for (size_t reads = 0, count;; reads += count) {
        pqskip_step step;
        const pqskip_range *ranges;
        CALL(decoder_decode, decoder, &step, &ranges, &count);
        if (step == PQSKIP_STEP_READY) return reads;
        for (const pqskip_range *range = ranges; range < ranges + count; range++) {
            loans++;
            CALL(decoder_push, decoder, *range, stored[range->source].data + range->offset, range->length, end_loan, &loans);
        }
    }
}

static pqskip_dataset *reopen(void) {
    const int64_t mtime_ms = 1700000000123;
    const uint64_t sidecar_size = stored[SIDECAR].length;
    pqskip_file_tags *tags;
    pqskip_listing *listing;
    pqskip_decoder *decoder;
    pqskip_dataset *dataset;
    CALL(file_tags_new, &mtime_ms, NULL, 0, &tags);
    CALL(listing_new, &listing);
    CALL(listing_add, listing, TEXT("table/orders.parquet"), stored[ORDERS].length, tags, &sidecar_size);
    CALL(decoder_for_dataset, listing, stored[CACHE].data, stored[CACHE].length, NULL, &decoder);
    EXPECT(serve(decoder) == 0);
    CALL(decoder_take_dataset, decoder, &dataset);
    pqskip_decoder_free(decoder);
    pqskip_listing_free(listing);
    pqskip_file_tags_free(tags);
    return dataset;
}

/* id = 2100 OR note LIKE '%Lieferung%', which rows 700 and 1000 match. */
static pqskip_predicate *question(void) {
    pqskip_column *id, *note;
    pqskip_scalar *value;
    pqskip_predicate *tests[2], *either;
    CALL(column_from_name, TEXT("id"), &id);
    CALL(column_from_name, TEXT("note"), &note);
    CALL(scalar_from_i64, 2100, &value);
    CALL(predicate_compare, id, PQSKIP_COMPARE_EQUAL, value, &tests[0]);
    CALL(predicate_like, note, TEXT("%Lieferung%"), PQSKIP_NO_ESCAPE, &tests[1]);
    CALL(predicate_or, (const pqskip_predicate *const *)tests, 2, &either);
    pqskip_predicate_free(tests[0]);
    pqskip_predicate_free(tests[1]);
    pqskip_scalar_free(value);
    pqskip_column_free(note);
    pqskip_column_free(id);
    return either;
}

static void the_cache_and_the_sidecar_prune(void) {
    pqskip_dataset *dataset = reopen();
    pqskip_predicate *predicate = question();
    pqskip_decoder *decoder;
    pqskip_dataset_verdicts *all;
    pqskip_verdicts *verdicts;
    pqskip_reason reason;
    pqskip_slice detail;
    uint8_t kept;
    CALL(decoder_for_dataset_prune, dataset, predicate, 0, NULL, &decoder);
    serve(decoder);
    CALL(decoder_take_dataset_verdicts, decoder, &all);
    CALL(dataset_verdicts_file, all, 0, &verdicts);
    CALL(verdicts_fill_bitmap, verdicts, &kept, 1);
    CALL(verdicts_reason, verdicts, 0, &reason, &detail);
    EXPECT((kept & 0xf) == (1 << 1 | 1 << 3) && reason == PQSKIP_REASON_INDEX);
    pqskip_verdicts_free(verdicts);
    pqskip_dataset_verdicts_free(all);
    pqskip_decoder_free(decoder);
    pqskip_predicate_free(predicate);
    pqskip_dataset_free(dataset);
    EXPECT(loans == 0);
}

static void filters_answer(void) {
    const int64_t ids[] = {2, 3, 5}, probes[] = {1, 2, 3, 4, 5};
    pqskip_sbbf *filter;
    uint8_t found;
    CALL(sbbf_with_capacity, 1000, 0.01, &filter);
    CALL(sbbf_insert_i64s, filter, ids, 3);
    CALL(sbbf_check_i64s, filter, probes, 5, &found);
    EXPECT(found == (1 << 1 | 1 << 2 | 1 << 4));
    pqskip_sbbf_free(filter);

    pqskip_token_filter *words;
    size_t consumed;
    CALL(token_filter_decode, stored[TOKENS].data, stored[TOKENS].length, &words, &consumed);
    CALL(token_filter_check, words, (const uint8_t *)"word99", 6, &found);
    EXPECT(found && consumed == stored[TOKENS].length);
    CALL(token_filter_check, words, (const uint8_t *)"word100", 7, &found);
    EXPECT(!found);
    pqskip_token_filter_free(words);
}

static void errors_have_their_codes(void) {
    pqskip_footer *footer;
    pqskip_error *error;
    EXPECT(pqskip_footer_from_file(stored[CACHE].data, stored[CACHE].length, &footer, &error) == PQSKIP_ERROR_CORRUPT);
    EXPECT(!footer && strlen(pqskip_error_message(error)) > 0);
    pqskip_error_free(error);
}

int main(void) {
    EXPECT(PQSKIP_VERSION == 1000000 && pqskip_version() >= PQSKIP_VERSION);
    load(ORDERS, "tests/compatibility/orders.parquet");
    load(SIDECAR, "tests/compatibility/orders.parquet.pqskip");
    load(CACHE, "tests/compatibility/footers.cache");
    load(TOKENS, "tests/compatibility/words.tokens");
    the_cache_and_the_sidecar_prune();
    filters_answer();
    errors_have_their_codes();
    return 0;
}
