// The natives of Column, Scalar and Predicate.

#include <stdlib.h>

#include "shim.h"

_Static_assert(JAVA(OP_EQ) == PQSKIP_COMPARE_EQUAL && JAVA(OP_NOT_EQ) == PQSKIP_COMPARE_NOT_EQUAL &&
                   JAVA(OP_LT) == PQSKIP_COMPARE_LESS && JAVA(OP_LT_EQ) == PQSKIP_COMPARE_LESS_OR_EQUAL &&
                   JAVA(OP_GT) == PQSKIP_COMPARE_GREATER && JAVA(OP_GT_EQ) == PQSKIP_COMPARE_GREATER_OR_EQUAL &&
                   JAVA(NO_ESCAPE) == PQSKIP_NO_ESCAPE,
               "these cross as they are");

NATIVE(jlong, columnNew, jobjectArray path, jboolean ignore_case) {
    COPY_SLICES(names, path);
    return address_of(GET(pqskip_column *, pqskip_column_from_path, names.parts, names.count, ignore_case));
}

NATIVE(jlong, columnOfFieldId, jint id) {
    pqskip_column *column = NULL;
    TRY(pqskip_column_from_field_id, id, &column);
    return address_of(column);
}

NATIVE(jlong, columnMapValue, jlong map, jlongArray cells, jbyteArray data) {
    SCALAR(key, cells, data);
    pqskip_column *column = NULL;
    TRY(pqskip_column_map_value, pointer(map), key, &column);
    return address_of(column);
}

NATIVE(jlong, columnField, jlong parent, jbyteArray name) {
    COPY(text, name);
    pqskip_column *column = NULL;
    TRY(pqskip_column_field, pointer(parent), chars(text), text.length, &column);
    return address_of(column);
}

NATIVE(void, columnFree, jlong column) { pqskip_column_free(pointer(column)); }

static pqskip_status make_scalar(const jlong *cells, pqskip_slice bytes, pqskip_scalar **out, pqskip_error **error) {
    number wide = {.i64 = cells[1]}, narrow = {.i32 = (int32_t)cells[1]};
    int32_t detail = (int32_t)cells[2];
    switch (cells[0]) {
    case JAVA(SCALAR_NULL): return pqskip_scalar_null(out, error);
    case JAVA(SCALAR_BOOLEAN): return pqskip_scalar_from_bool(narrow.i32, out, error);
    case JAVA(SCALAR_INTEGER): return pqskip_scalar_from_i64(wide.i64, out, error);
    case JAVA(SCALAR_UNSIGNED): return pqskip_scalar_from_u64((uint64_t)wide.i64, out, error);
    case JAVA(SCALAR_FLOAT16): return pqskip_scalar_from_f16((uint16_t)narrow.i32, out, error);
    case JAVA(SCALAR_FLOAT): return pqskip_scalar_from_f32(narrow.f32, out, error);
    case JAVA(SCALAR_DOUBLE): return pqskip_scalar_from_f64(wide.f64, out, error);
    case JAVA(SCALAR_DECIMAL): return pqskip_scalar_from_decimal(bytes.data, bytes.length, detail, out, error);
    case JAVA(SCALAR_DATE): return pqskip_scalar_from_date(narrow.i32, out, error);
    case JAVA(SCALAR_TIME): return pqskip_scalar_from_time(wide.i64, detail, out, error);
    case JAVA(SCALAR_TIMESTAMP): return pqskip_scalar_from_timestamp(wide.i64, detail, out, error);
    case JAVA(SCALAR_INT96): return pqskip_scalar_from_int96(bytes.data, out, error);
    case JAVA(SCALAR_STRING): return pqskip_scalar_from_string(chars(bytes), bytes.length, out, error);
    case JAVA(SCALAR_BINARY): return pqskip_scalar_from_binary(bytes.data, bytes.length, out, error);
    case JAVA(SCALAR_UUID): return pqskip_scalar_from_uuid(bytes.data, out, error);
    default: return pqskip_scalar_from_raw(bytes.data, bytes.length, out, error);
    }
}

pqskip_scalar *unpack_scalar(JNIEnv *env, longs packed, pqskip_slice data, size_t index) {
    pqskip_scalar *scalar = NULL;
    if (!has_thrown(env) && index < packed.count / JAVA(CELLS)) {
        const jlong *cells = packed.cells + index * JAVA(CELLS);
        jlong start = index > 0 ? cells[-1] : 0;
        pqskip_slice bytes = {data.data + start, (size_t)(cells[3] - start)};
        CALL(make_scalar, cells, bytes, &scalar);
    }
    return scalar;
}

pqskip_scalar *only_scalar(JNIEnv *env, jlongArray cells, jbyteArray data) {
    COPY_LONGS(packed, cells);
    COPY(bytes, data);
    return unpack_scalar(env, packed, bytes, 0);
}

void free_scalar(pqskip_scalar **scalar) { pqskip_scalar_free(*scalar); }

NATIVE(jlong, listNew) {
    pqskip_scalar_list *list = NULL;
    TRY(pqskip_scalar_list_new, &list);
    return address_of(list);
}

NATIVE(void, listAdd, jlong list, jlongArray cells, jbyteArray data) {
    COPY_LONGS(packed, cells);
    COPY(bytes, data);
    pqskip_scalar *value;
    for (size_t i = 0; (value = unpack_scalar(env, packed, bytes, i)); i++) {
        CALL(pqskip_scalar_list_add, pointer(list), value);
        pqskip_scalar_free(value);
    }
}

NATIVE(void, listFree, jlong list) { pqskip_scalar_list_free(pointer(list)); }

NATIVE(jlong, predicateOfValues, jint op, jlong address, jlongArray cells, jbyteArray data) {
    COPY_LONGS(packed, cells);
    COPY(bytes, data);
    const pqskip_column *column = pointer(address);
    pqskip_scalar *first = unpack_scalar(env, packed, bytes, 0), *second = unpack_scalar(env, packed, bytes, 1);
    pqskip_predicate *out = NULL;
    switch (op) {
    case JAVA(OP_BETWEEN): TRY(pqskip_predicate_between, column, first, second, &out); break;
    case JAVA(OP_IS_NULL): TRY(pqskip_predicate_is_null, column, &out); break;
    case JAVA(OP_LIST_CONTAINS): TRY(pqskip_predicate_list_contains, column, first, &out); break;
    case JAVA(OP_MAP_HAS_KEY): TRY(pqskip_predicate_map_has_key, column, first, &out); break;
    default: TRY(pqskip_predicate_compare, column, op, first, &out);
    }
    pqskip_scalar_free(first);
    pqskip_scalar_free(second);
    return address_of(out);
}

NATIVE(jlong, predicateOfText, jint op, jlong address, jbyteArray array, jint option) {
    COPY(bytes, array);
    const pqskip_column *column = pointer(address);
    const char *text = chars(bytes);
    pqskip_predicate *out = NULL;
    switch (op) {
    case JAVA(OP_STARTS_WITH): TRY(pqskip_predicate_starts_with, column, text, bytes.length, &out); break;
    case JAVA(OP_ENDS_WITH): TRY(pqskip_predicate_ends_with, column, text, bytes.length, &out); break;
    case JAVA(OP_CONTAINS): TRY(pqskip_predicate_contains, column, text, bytes.length, &out); break;
    case JAVA(OP_HAS_TOKEN): TRY(pqskip_predicate_has_token, column, text, bytes.length, &out); break;
    case JAVA(OP_LIKE): TRY(pqskip_predicate_like, column, text, bytes.length, option, &out); break;
    case JAVA(OP_ILIKE): TRY(pqskip_predicate_ilike, column, text, bytes.length, option, &out); break;
    case JAVA(OP_REGEX):
        TRY(pqskip_predicate_regex, column, text, bytes.length, option & JAVA(WHOLE), option & JAVA(IGNORE_CASE), &out);
        break;
    default:
        TRY(pqskip_predicate_requires_literal, column, text, bytes.length, option & JAVA(LEFT_PINNED),
            option & JAVA(RIGHT_PINNED), option & JAVA(IGNORE_CASE), &out);
    }
    return address_of(out);
}

NATIVE(jlong, predicateOfList, jint op, jlong column, jlong list) {
    pqskip_predicate *out = NULL;
    TRY((op == JAVA(OP_IN) ? pqskip_predicate_in : pqskip_predicate_list_overlaps), pointer(column), pointer(list), &out);
    return address_of(out);
}

NATIVE(jlong, predicateOfChildren, jint op, jlongArray addresses) {
    COPY_LONGS(nodes, addresses);
    const pqskip_predicate **children = has_thrown(env) ? NULL : allocate(env, nodes.count, sizeof *children);
    for (size_t i = 0; children && i < nodes.count; i++) {
        children[i] = pointer(nodes.cells[i]);
    }
    pqskip_predicate *out = NULL;
    switch (op) {
    case JAVA(OP_AND): TRY(pqskip_predicate_and, children, nodes.count, &out); break;
    case JAVA(OP_OR): TRY(pqskip_predicate_or, children, nodes.count, &out); break;
    case JAVA(OP_ANY_READING): TRY(pqskip_predicate_any_reading, children, nodes.count, &out); break;
    case JAVA(OP_NOT): TRY(pqskip_predicate_not, children[0], &out); break;
    default: TRY(pqskip_predicate_unknown, &out);
    }
    free(children);
    return address_of(out);
}

NATIVE(void, predicateFree, jlong predicate) { pqskip_predicate_free(pointer(predicate)); }
