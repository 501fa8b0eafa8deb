// The natives of Constants and Request.

#include "shim.h"

NATIVE(jlong, constantsOfPath, jbyteArray path) {
    COPY(text, path);
    pqskip_constants *constants = NULL;
    TRY(pqskip_constants_from_path, chars(text), text.length, &constants);
    return address_of(constants);
}

NATIVE(void, constantsSet, jlong constants, jlong column, jboolean only_if_missing, jlongArray cells, jbyteArray data) {
    SCALAR(value, cells, data);
    TRY((only_if_missing ? pqskip_constants_set_if_missing : pqskip_constants_set), pointer(constants), pointer(column),
        value);
}

NATIVE(jboolean, constantsMayMatch, jlong constants, jlong predicate) {
    uint8_t keep = 1;
    TRY(pqskip_constants_may_match, pointer(constants), pointer(predicate), &keep);
    return keep;
}

NATIVE(void, constantsFree, jlong constants) { pqskip_constants_free(pointer(constants)); }

NATIVE(jlong, requestNew, jlong predicate) {
    pqskip_request *request = NULL;
    TRY(pqskip_request_new, pointer(predicate), &request);
    return address_of(request);
}

NATIVE(void, requestSetRowGroups, jlong request, jlongArray array) {
    COPY_LONGS(row_groups, array);
    TRY(pqskip_request_set_row_groups, pointer(request), (const size_t *)row_groups.cells, row_groups.count);
}

NATIVE(void, requestSetSplit, jlong request, jlong offset, jlong length) {
    TRY(pqskip_request_set_split, pointer(request), (uint64_t)offset, (uint64_t)length);
}

NATIVE(void, requestSetRows, jlong request, jlongArray array) {
    COPY_LONGS(bounds, array);
    TRY(pqskip_request_set_rows, pointer(request), (const pqskip_row_range *)bounds.cells, bounds.count / 2);
}

NATIVE(void, requestSetEvidence, jlong request, jint kinds) {
    TRY(pqskip_request_set_evidence, pointer(request), (pqskip_evidence)kinds);
}

NATIVE(void, requestSetConstants, jlong request, jlong constants) {
    TRY(pqskip_request_set_constants, pointer(request), pointer(constants));
}

NATIVE(void, requestSetSidecar, jlong request, jlong size, jlong tags) {
    TRY(pqskip_request_set_sidecar, pointer(request), (uint64_t)size, pointer(tags), tags == 0);
}

NATIVE(void, requestSetIndexedFile, jlong request, jlong file) {
    TRY(pqskip_request_set_indexed_file, pointer(request), pointer(file));
}

NATIVE(void, requestIgnoreTags, jlong request) { TRY(pqskip_request_ignore_tags, pointer(request)); }

NATIVE(jlong, requestDecoder, jlong request, jlong footer, jlong options) {
    pqskip_decoder *decoder = NULL;
    TRY(pqskip_decoder_for_request, pointer(request), pointer(footer), pointer(options), &decoder);
    return address_of(decoder);
}

NATIVE(void, requestFree, jlong request) { pqskip_request_free(pointer(request)); }
