// The natives of Readers and Membership.

#include "shim.h"

static jlongArray to_cells(JNIEnv *env, pqskip_readers readers) {
    return to_long_array(env, (jlong[]){readers.kind, (jlong)readers.group}, 2);
}

static pqskip_readers readers_of(jint kind, jlong group) { return (pqskip_readers){kind, (uint64_t)group}; }

NATIVE(jlongArray, readersOf, jint mode, jlong group, jboolean has_acl, jboolean is_folder) {
    pqskip_readers readers;
    bool known = CALL(pqskip_readers_of, (uint32_t)mode, (uint64_t)group, has_acl, is_folder, &readers);
    return known ? to_cells(env, readers) : NULL;
}

NATIVE(jlongArray, readersAnd, jint kind, jlong group, jint other_kind, jlong other_group) {
    pqskip_readers both;
    bool known = CALL(pqskip_readers_and, readers_of(kind, group), readers_of(other_kind, other_group), &both);
    return known ? to_cells(env, both) : NULL;
}

NATIVE(jint, readersMode, jint kind, jlong group, jlong owning_group, jboolean is_folder) {
    return (jint)GET(uint32_t, pqskip_readers_mode, readers_of(kind, group), (uint64_t)owning_group, is_folder);
}

NATIVE(jint, membershipOf, jbyteArray path) {
    COPY(text, path);
    return GET(pqskip_membership, pqskip_membership_of, chars(text), text.length);
}

NATIVE(jboolean, startsAsParquet, jbyteArray head) {
    COPY(bytes, head);
    return GET(uint8_t, pqskip_starts_as_parquet, bytes.data, bytes.length);
}
