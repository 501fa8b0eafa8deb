/* paged.parquet, and no_page_index.parquet, which has the same pages. tests/c_abi/fixtures.rs writes them.

   They have 2 row groups of 4 pages of 500 rows. In row r, which is on page p of the file:
     id = r                      field id 1
     key = r % 500 * 8 + p       so a key is on page key % 8, which no bounds tell
     level = p                   with a dictionary
     codes = [p]
     sizes = {p: {width: p}} */
#ifndef PQSKIP_TEST_PAGED_H
#define PQSKIP_TEST_PAGED_H

#include "sample.h"

enum { ID, KEY, LEVEL, PAGED_LEAVES = 6, PAGED_ROW_GROUPS = 2, GROUP_PAGES = 4, PAGE_ROWS = 500, PAGED_ROWS = 4000 };

static inline pqskip_scalar *number(int64_t value) {
    pqskip_scalar *scalar;
    OK(pqskip_scalar_from_i64(value, &scalar, &error));
    return scalar;
}

/* Frees the column. */
static inline pqskip_predicate *compared(pqskip_column *column, pqskip_comparison op, int64_t value) {
    pqskip_scalar *scalar = number(value);
    pqskip_predicate *predicate;
    OK(pqskip_predicate_compare(column, op, scalar, &predicate, &error));
    pqskip_scalar_free(scalar), pqskip_column_free(column);
    return predicate;
}

static inline pqskip_predicate *equals(const char *column, int64_t value) {
    return compared(column_named(column), PQSKIP_COMPARE_EQUAL, value);
}

/* Frees the predicate. */
static inline pqskip_request *request_of(pqskip_predicate *predicate) {
    pqskip_request *request;
    OK(pqskip_request_new(predicate, &request, &error));
    pqskip_predicate_free(predicate);
    return request;
}

/* A bit for each page that has a kept row. Frees the verdicts. */
static inline unsigned pages_kept_by(pqskip_verdicts *verdicts) {
    const pqskip_row_range *ranges;
    size_t count;
    unsigned pages = 0;
    OK(pqskip_verdicts_rows(verdicts, &ranges, &count, &error));
    for (size_t i = 0; i < count; i++) {
        for (uint64_t page = ranges[i].start / PAGE_ROWS; page * PAGE_ROWS < ranges[i].end; page++) pages |= 1u << page;
    }
    pqskip_verdicts_free(verdicts);
    return pages;
}

#endif
