// The natives of Pruner and Verdicts.

#include <stdlib.h>

#include "shim.h"

NATIVE(jlong, pruneDecoder, jlong footer, jlong predicate, jlong sidecar_size, jlong tags, jlong options) {
    pqskip_decoder *decoder = NULL;
    if (sidecar_size == JAVA(UNSET)) {
        TRY(pqskip_decoder_for_prune, pointer(footer), pointer(predicate), pointer(options), &decoder);
    } else {
        TRY(pqskip_decoder_for_indexed_prune, pointer(footer), pointer(predicate), (uint64_t)sidecar_size,
            pointer(tags), tags == 0, pointer(options), &decoder);
    }
    return address_of(decoder);
}

NATIVE(jlong, verdictsTake, jlong decoder) {
    pqskip_verdicts *verdicts = NULL;
    TRY(pqskip_decoder_take_verdicts, pointer(decoder), &verdicts);
    return address_of(verdicts);
}

NATIVE(jlongArray, verdictsReasons, jlong verdicts) {
    size_t count = 0, done = 0;
    bool counted = CALL(pqskip_verdicts_row_group_count, pointer(verdicts), &count);
    jlong *reasons = counted ? allocate(env, count, sizeof *reasons) : NULL;
    pqskip_reason reason;
    while (reasons && done < count && CALL(pqskip_verdicts_reason, pointer(verdicts), done, &reason, NULL)) {
        reasons[done++] = reason;
    }
    jlongArray array = reasons && done == count ? to_long_array(env, reasons, count) : NULL;
    free(reasons);
    return array;
}

NATIVE(jlongArray, verdictsRows, jlong verdicts) {
    const pqskip_row_range *ranges;
    size_t count;
    bool found = TRY(pqskip_verdicts_rows, pointer(verdicts), &ranges, &count);
    return found ? to_long_array(env, (const jlong *)ranges, 2 * count) : NULL;
}

NATIVE(jboolean, verdictsEveryRowMatches, jlong verdicts, jint row_group) {
    uint8_t matches = 0;
    TRY(pqskip_verdicts_every_row_matches, pointer(verdicts), (size_t)row_group, &matches);
    return matches;
}

// A row group with no detail has null.
NATIVE(jobjectArray, verdictsDetails, jlong verdicts) {
    size_t count = 0;
    bool counted = CALL(pqskip_verdicts_row_group_count, pointer(verdicts), &count);
    jobjectArray details = counted ? new_byte_arrays(env, count) : NULL;
    for (size_t i = 0; details && i < count; i++) {
        pqskip_slice detail;
        if (!CALL(pqskip_verdicts_reason, pointer(verdicts), i, NULL, &detail) ||
            (detail.length > 0 && !store_bytes(env, details, i, detail))) {
            return NULL;
        }
    }
    return details;
}

static pqskip_status warning_at(const void *verdicts, size_t index, pqskip_slice *out, pqskip_error **error) {
    return pqskip_verdicts_warning(verdicts, index, out, error);
}

NATIVE(jobjectArray, verdictsWarnings, jlong verdicts) {
    size_t count;
    bool counted = CALL(pqskip_verdicts_warning_count, pointer(verdicts), &count);
    return counted ? collect_slices(env, warning_at, pointer(verdicts), count) : NULL;
}

NATIVE(void, verdictsFree, jlong verdicts) { pqskip_verdicts_free(pointer(verdicts)); }
