// The natives of Footer.Leaf, which comes from a footer or from an index.

#include "shim.h"

NATIVE(jlong, schemaId, jlong schema) { return (jlong)GET(uint64_t, pqskip_schema_id, pointer(schema)); }

NATIVE(jint, schemaLeafCount, jlong schema) { return (jint)GET(size_t, pqskip_schema_leaf_count, pointer(schema)); }

typedef struct {
    const pqskip_schema *schema;
    size_t leaf;
} place;

static pqskip_status of_leaf(const void *subject, int32_t property, int64_t *value, uint8_t *is_set,
                             pqskip_error **error) {
    const place *at = subject;
    return pqskip_schema_leaf_get(at->schema, at->leaf, property, value, is_set, error);
}

NATIVE(jlongArray, schemaLeaf, jlong schema, jint leaf) {
    place at = {pointer(schema), (size_t)leaf};
    return PROPERTIES(of_leaf, &at, LEAF_PROPERTIES);
}

NATIVE(jobjectArray, schemaLeafPath, jlong schema, jint leaf, jboolean as_column) {
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    size_t count;
    bool found = TRY((as_column ? pqskip_schema_leaf_column_path : pqskip_schema_leaf_path), pointer(schema),
                     (size_t)leaf, parts, PQSKIP_MAX_PATH_PARTS, &count);
    return found ? to_byte_arrays(env, parts, count) : NULL;
}

NATIVE(void, schemaFree, jlong schema) { pqskip_schema_free(pointer(schema)); }
