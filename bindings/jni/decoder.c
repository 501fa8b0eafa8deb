// The natives of Decoder, and of the options and tags that decoders take.

#include "shim.h"

NATIVE(jlong, optionsNew, jlong request_cost, jlong footer_guess, jlong max_bytes_in_flight) {
    pqskip_read_options *options = NULL;
    TRY(pqskip_read_options_new, &options);
    if (request_cost != JAVA(UNSET)) {
        TRY(pqskip_read_options_set_request_cost, options, (uint64_t)request_cost);
    }
    if (footer_guess != JAVA(UNSET)) {
        TRY(pqskip_read_options_set_footer_guess, options, (uint64_t)footer_guess);
    }
    if (max_bytes_in_flight != JAVA(UNSET)) {
        TRY(pqskip_read_options_set_max_bytes_in_flight, options, (uint64_t)max_bytes_in_flight);
    }
    if (has_thrown(env)) {
        pqskip_read_options_free(options);
        return 0;
    }
    return address_of(options);
}

NATIVE(void, optionsFree, jlong options) { pqskip_read_options_free(pointer(options)); }

NATIVE(jlong, tagsNew, jlong mtime_ms, jbyteArray etag) {
    COPY(text, etag);
    const int64_t *known = mtime_ms == JAVA(UNSET) ? NULL : &(int64_t){mtime_ms};
    pqskip_file_tags *tags = NULL;
    TRY(pqskip_file_tags_new, known, chars(text), text.length, &tags);
    return address_of(tags);
}

NATIVE(jbyteArray, tagsOfLocalFile, jlong inode, jlong modified_us, jlong changed_us, jlongArray cells) {
    pqskip_file_tags *tags = GET(pqskip_file_tags *, pqskip_file_tags_of_local_file, (uint64_t)inode, modified_us, changed_us);
    int64_t mtime_ms = 0;
    pqskip_slice etag;
    jbyteArray text = TRY(pqskip_file_tags_get, tags, &mtime_ms, NULL, &etag) ? to_byte_array(env, etag) : NULL;
    store_cell(env, cells, mtime_ms);
    pqskip_file_tags_free(tags);
    return text;
}

NATIVE(jlong, localFileSettlesIn, jlong changed_us, jlong now_us) {
    return (jlong)GET(uint64_t, pqskip_local_file_settles_in, changed_us, now_us);
}

NATIVE(void, tagsFree, jlong tags) { pqskip_file_tags_free(pointer(tags)); }

NATIVE(jlongArray, decoderDecode, jlong decoder) {
    _Static_assert(sizeof(pqskip_range) == 3 * sizeof(jlong), "a range is three longs");
    pqskip_step step;
    const pqskip_range *ranges;
    size_t count;
    bool decoded = TRY(pqskip_decoder_decode, pointer(decoder), &step, &ranges, &count);
    return decoded && step != PQSKIP_STEP_FINISHED ? to_long_array(env, (const jlong *)ranges, 3 * count) : NULL;
}

static pqskip_range range_of(jlong source, jlong offset, jlong length) {
    return (pqskip_range){(uint64_t)source, (uint64_t)offset, (uint64_t)length};
}

NATIVE(void, decoderPush, jlong decoder, jlong source, jlong offset, jlong length, jobject from, jint mode, jint start,
       jint count) {
    loan bytes;
    if (open_loan(env, from, mode, start, count, &bytes)) {
        CALL(pqskip_decoder_push, pointer(decoder), range_of(source, offset, length), bytes.data, bytes.length,
             bytes.release, bytes.context);
    }
}

NATIVE(void, decoderFail, jlong decoder, jlong source, jlong offset, jlong length, jbyteArray reason) {
    COPY(text, reason);
    TRY(pqskip_decoder_fail, pointer(decoder), range_of(source, offset, length), chars(text), text.length);
}

NATIVE(void, decoderFree, jlong decoder) { pqskip_decoder_free(pointer(decoder)); }
