// The natives that carry a Page, in either direction.

#include <stdlib.h>
#include <string.h>

#include "shim.h"

NATIVE(jlong, pagesDecoder, jlong footer, jlongArray rows, jlongArray wanted, jlong indexed, jlong options) {
    COPY_LONGS(bounds, rows);
    COPY_LONGS(leaves, wanted);
    return address_of(GET(pqskip_decoder *, pqskip_decoder_for_pages, pointer(footer),
                          (const pqskip_row_range *)bounds.cells, bounds.count / 2, (const size_t *)leaves.cells,
                          leaves.count, pointer(indexed), pointer(options)));
}

NATIVE(jlong, pagesTake, jlong decoder) {
    return address_of(GET(pqskip_pages *, pqskip_decoder_take_pages, pointer(decoder)));
}

NATIVE(jint, pagesChunkCount, jlong pages) { return (jint)GET(size_t, pqskip_pages_chunk_count, pointer(pages)); }

NATIVE(jlongArray, pagesChunk, jlong pages, jint index) {
    pqskip_chunk_pages chunk;
    if (!CALL(pqskip_pages_chunk, pointer(pages), (size_t)index, &chunk)) {
        return NULL;
    }
    // The chunk's own cells are as many as a page's.
    uint64_t(*rows)[JAVA(PAGE_CELLS)] = allocate(env, chunk.page_count + 1, sizeof *rows);
    if (!rows) {
        return NULL;
    }
    uint64_t head[] = {chunk.row_group, chunk.leaf, chunk.is_located, chunk.dictionary_offset, chunk.dictionary_length};
    memcpy(rows[0], head, sizeof *rows);
    for (size_t i = 0; i < chunk.page_count; i++) {
        pqskip_page page = chunk.pages[i];
        uint64_t cells[] = {page.offset, page.length, page.first_row, page.row_count, page.needs_dictionary};
        memcpy(rows[i + 1], cells, sizeof *rows);
    }
    jlongArray array = to_long_array(env, (const jlong *)rows, (chunk.page_count + 1) * JAVA(PAGE_CELLS));
    free(rows);
    return array;
}

NATIVE(void, pagesFree, jlong pages) { pqskip_pages_free(pointer(pages)); }

NATIVE(void, builderSetPages, jlong builder, jint row_group, jint leaf, jlongArray array) {
    COPY_LONGS(packed, array);
    size_t count = packed.count / JAVA(PAGE_CELLS);
    pqskip_page *pages = has_thrown(env) ? NULL : allocate(env, count, sizeof *pages);
    for (size_t i = 0; pages && i < count; i++) {
        const uint64_t *cells = (const uint64_t *)packed.cells + i * JAVA(PAGE_CELLS);
        pages[i] = (pqskip_page){cells[0], cells[1], cells[2], cells[3], (uint8_t)cells[4], 0};
    }
    TRY(pqskip_index_builder_set_pages, pointer(builder), (size_t)row_group, (size_t)leaf, pages, count);
    free(pages);
}
