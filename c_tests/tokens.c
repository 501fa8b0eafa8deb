/* Tokens, the token filter and its builder. */
#include "check.h"

/* Checks the tokens against a list of words that each end in a space. */
static void check_and_free(pqskip_tokens *tokens, const char *expected) {
    size_t count;
    pqskip_slice token;
    OK(pqskip_tokens_count(tokens, &count, &error));
    for (size_t i = 0; i < count; i++) {
        OK(pqskip_tokens_get(tokens, i, &token, &error));
        CHECK(strncmp(expected, (const char *)token.data, token.length) == 0 && expected[token.length] == ' ');
        expected += token.length + 1;
    }
    CHECK(*expected == '\0');
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_tokens_get(tokens, count, &token, &error));
    pqskip_tokens_free(tokens);
}

static void tokenizing(void) {
    pqskip_tokens *tokens;
    OK(pqskip_tokens_from_text(BYTES("GET /Api\xff" "42"), &tokens, &error));
    check_and_free(tokens, "get api 42 ");
    OK(pqskip_tokens_from_text(NULL, 0, &tokens, &error));
    check_and_free(tokens, "");
    OK(pqskip_tokens_from_literal(BYTES("a b c"), 0, 0, &tokens, &error));
    check_and_free(tokens, "b ");
    OK(pqskip_tokens_from_literal(BYTES("a b c"), 256, 0, &tokens, &error));
    check_and_free(tokens, "a b ");
    OK(pqskip_tokens_from_literal(BYTES("a b c"), 0, 1, &tokens, &error));
    check_and_free(tokens, "b c ");
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_tokens_from_text(NULL, 1, &tokens, &error));
    CHECK(tokens == NULL);
}

static int has(const pqskip_token_filter *filter, const char *item) {
    uint8_t present;
    OK(pqskip_token_filter_check(filter, (const uint8_t *)item, strlen(item), &present, &error));
    return present;
}

static void round_trip(void) {
    pqskip_token_filter *filter, *decoded;
    OK(pqskip_token_filter_new(100, 0.01, &filter, &error));
    OK(pqskip_token_filter_add(filter, BYTES("As Is"), &error));
    OK(pqskip_token_filter_add_text(filter, BYTES("xGETy /Api"), &error));

    pqskip_buffer *buffer;
    pqskip_slice encoded;
    size_t consumed;
    OK(pqskip_token_filter_encode(filter, &buffer, &error));
    pqskip_token_filter_free(filter);
    OK(pqskip_buffer_bytes(buffer, &encoded, &error));
    FAILS(PQSKIP_ERROR_CORRUPT,
          pqskip_token_filter_decode(encoded.data, encoded.length - 1, &decoded, &consumed, &error));
    CHECK(decoded == NULL && consumed == 0);
    OK(pqskip_token_filter_decode(encoded.data, encoded.length, &decoded, &consumed, &error));
    CHECK(consumed == 1 + 1 + 2 + 960 / 8 + 4);
    pqskip_buffer_free(buffer);

    uint64_t bits;
    uint32_t hashes;
    OK(pqskip_token_filter_num_bits(decoded, &bits, &error));
    OK(pqskip_token_filter_num_hashes(decoded, &hashes, &error));
    CHECK(bits == 960 && hashes == 7);
    CHECK(has(decoded, "As Is") && has(decoded, "api") && !has(decoded, "as") && !has(decoded, "get"));

    uint8_t present;
    OK(pqskip_token_filter_check_literal(decoded, BYTES("GETy /api"), 0, 1, &present, &error));
    CHECK(present);
    OK(pqskip_token_filter_check_literal(decoded, BYTES("GETy /api"), 1, 0, &present, &error));
    CHECK(!present);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_token_filter_check_literal(decoded, NULL, 1, 1, 1, &present, &error));
    CHECK(present);
    present = 0;
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_token_filter_check(NULL, BYTES("api"), &present, &error));
    CHECK(present);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_token_filter_add_view(decoded, NULL, &error));
    pqskip_token_filter_free(decoded);

    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_token_filter_new(100, 1, &filter, &error));
    FAILS(PQSKIP_ERROR_LIMIT_EXCEEDED, pqskip_token_filter_new(UINT64_MAX, 0.01, &filter, &error));
    pqskip_token_filter_free(NULL);
}

static void building(void) {
    /* Several chunks of text, ending where its allocation does. */
    enum { ROWS = 1000, WIDTH = 13 };
    uint8_t *data = malloc(ROWS * WIDTH);
    CHECK(data);
    for (int row = 0; row < ROWS; row++) {
        char line[32];
        snprintf(line, sizeof line, "Worker id%04d", row % 300);
        memcpy(data + row * WIDTH, line, WIDTH);
    }
    pqskip_view *view;
    OK(pqskip_view_from_fixed(data, ROWS * WIDTH, WIDTH, ROWS, NULL, &view, &error));

    pqskip_token_filter_builder *builder;
    size_t count;
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_token_filter_builder_new(0, &builder, &error));
    OK(pqskip_token_filter_builder_new(1e-6, &builder, &error));
    OK(pqskip_token_filter_builder_add_view(builder, view, &error));
    pqskip_view_free(view);
    free(data);
    OK(pqskip_token_filter_builder_add_text(builder, BYTES("WORKER stopped"), &error));
    OK(pqskip_token_filter_builder_add(builder, BYTES("As Is"), &error));
    OK(pqskip_token_filter_builder_distinct_count(builder, &count, &error));
    CHECK(count == 303);

    pqskip_token_filter *filter;
    OK(pqskip_token_filter_builder_build(builder, &filter, &error));
    pqskip_token_filter_builder_free(builder);
    CHECK(has(filter, "worker") && has(filter, "id0299") && has(filter, "stopped") && has(filter, "As Is"));
    CHECK(!has(filter, "id0300") && !has(filter, "id0000worker"));
    pqskip_token_filter_free(filter);
}

int main(void) {
    tokenizing();
    round_trip();
    building();
    return 0;
}
