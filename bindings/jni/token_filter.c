// The natives of Tokens, TokenFilter and its builder.

#include "shim.h"

static pqskip_status token_at(const void *tokens, size_t index, pqskip_slice *out, pqskip_error **error) {
    return pqskip_tokens_get(tokens, index, out, error);
}

NATIVE(jobjectArray, tokensOf, jbyteArray literal, jboolean left_pinned, jboolean right_pinned) {
    COPY(text, literal);
    pqskip_tokens *tokens = NULL;
    size_t count;
    TRY(pqskip_tokens_from_literal, text.data, text.length, left_pinned, right_pinned, &tokens);
    bool counted = TRY(pqskip_tokens_count, tokens, &count);
    jobjectArray arrays = counted ? collect_slices(env, token_at, tokens, count) : NULL;
    pqskip_tokens_free(tokens);
    return arrays;
}

NATIVE(jlong, tokenFilterNew, jlong items, jdouble rate) {
    pqskip_token_filter *filter = NULL;
    TRY(pqskip_token_filter_new, (uint64_t)items, rate, &filter);
    return address_of(filter);
}

typedef struct {
    pqskip_token_filter *filter;
    size_t consumed;
} decoded;

static pqskip_status decode(void *context, const uint8_t *bytes, size_t length, pqskip_error **error) {
    decoded *out = context;
    return pqskip_token_filter_decode(bytes, length, &out->filter, &out->consumed, error);
}

// The source is read in place, since the filter may be only the first of many in it.
NATIVE(jlong, tokenFilterDecode, jobject source, jint mode, jint offset, jint length, jintArray consumed) {
    decoded out = {NULL, 0};
    loan bytes;
    if (mode == JAVA(COPY_ARRAY)) {
        with_bytes(env, source, offset, length, decode, &out);
    } else if (open_loan(env, source, JAVA(COPY_BUFFER), offset, length, &bytes)) {
        TRY(decode, &out, bytes.data, bytes.length);
    }
    if (out.filter) {
        (*env)->SetIntArrayRegion(env, consumed, 0, 1, &(jint){(jint)out.consumed});
    }
    return address_of(out.filter);
}

NATIVE(jbyteArray, tokenFilterEncode, jlong filter) {
    pqskip_buffer *buffer;
    return TRY(pqskip_token_filter_encode, pointer(filter), &buffer) ? drain_buffer(env, buffer) : NULL;
}

NATIVE(jlong, tokenFilterBitCount, jlong filter) {
    uint64_t bits = 0;
    TRY(pqskip_token_filter_num_bits, pointer(filter), &bits);
    return (jlong)bits;
}

NATIVE(jint, tokenFilterHashCount, jlong filter) {
    uint32_t hashes = 0;
    TRY(pqskip_token_filter_num_hashes, pointer(filter), &hashes);
    return (jint)hashes;
}

static pqskip_status filter_add(void *filter, const uint8_t *item, size_t length, pqskip_error **error) {
    return pqskip_token_filter_add(filter, item, length, error);
}

static pqskip_status filter_add_view(void *filter, const pqskip_view *view, uint8_t *bitmap, size_t bitmap_length,
                                     pqskip_error **error) {
    (void)bitmap, (void)bitmap_length;
    return pqskip_token_filter_add_view(filter, view, error);
}

NATIVE(void, tokenFilterAdd, jlong filter, jbyteArray item, jint length) {
    with_bytes(env, item, 0, length, filter_add, pointer(filter));
}

NATIVE(void, tokenFilterAddTexts, jlong filter, jbyteArray data, jintArray starts, jintArray ends, jint count) {
    with_ranges(env, data, starts, ends, count, NULL, filter_add_view, pointer(filter));
}

NATIVE(jboolean, tokenFilterCheck, jlong filter, jbyteArray item) {
    COPY(bytes, item);
    uint8_t present = 1;
    TRY(pqskip_token_filter_check, pointer(filter), bytes.data, bytes.length, &present);
    return present;
}

NATIVE(jboolean, tokenFilterCheckLiteral, jlong filter, jbyteArray literal, jboolean left_pinned,
       jboolean right_pinned) {
    COPY(text, literal);
    uint8_t present = 1;
    TRY(pqskip_token_filter_check_literal, pointer(filter), text.data, text.length, left_pinned, right_pinned, &present);
    return present;
}

NATIVE(void, tokenFilterFree, jlong filter) { pqskip_token_filter_free(pointer(filter)); }

NATIVE(jlong, tokenBuilderNew, jdouble rate) {
    pqskip_token_filter_builder *builder = NULL;
    TRY(pqskip_token_filter_builder_new, rate, &builder);
    return address_of(builder);
}

static pqskip_status builder_add(void *builder, const uint8_t *item, size_t length, pqskip_error **error) {
    return pqskip_token_filter_builder_add(builder, item, length, error);
}

static pqskip_status builder_add_view(void *builder, const pqskip_view *view, uint8_t *bitmap, size_t bitmap_length,
                                      pqskip_error **error) {
    (void)bitmap, (void)bitmap_length;
    return pqskip_token_filter_builder_add_view(builder, view, error);
}

NATIVE(void, tokenBuilderAdd, jlong builder, jbyteArray item, jint length) {
    with_bytes(env, item, 0, length, builder_add, pointer(builder));
}

NATIVE(void, tokenBuilderAddTexts, jlong builder, jbyteArray data, jintArray starts, jintArray ends, jint count) {
    with_ranges(env, data, starts, ends, count, NULL, builder_add_view, pointer(builder));
}

NATIVE(jlong, tokenBuilderDistinctCount, jlong builder) {
    size_t count = 0;
    TRY(pqskip_token_filter_builder_distinct_count, pointer(builder), &count);
    return (jlong)count;
}

NATIVE(jlong, tokenBuilderBuild, jlong builder) {
    pqskip_token_filter *filter = NULL;
    TRY(pqskip_token_filter_builder_build, pointer(builder), &filter);
    return address_of(filter);
}

NATIVE(void, tokenBuilderFree, jlong builder) { pqskip_token_filter_builder_free(pointer(builder)); }
