/* Assertions for the C tests. Unlike assert(), they cannot be compiled out. */
#ifndef PQSKIP_TEST_CHECK_H
#define PQSKIP_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pqskip.h"

/* Pass `&error` to the call inside OK or FAILS. */
static __thread pqskip_error *error;

static inline void check_that(int holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n%s\n", file, line, what, pqskip_error_message(error));
        exit(1);
    }
}

static inline void check_fails(pqskip_status got, pqskip_status want, const char *what, const char *file, int line) {
    check_that(got == want && pqskip_error_code(error) == want && pqskip_error_message(error)[0] != '\0', what, file,
               line);
    pqskip_error_free(error);
    error = NULL;
}

#define CHECK(condition) check_that(!!(condition), #condition, __FILE__, __LINE__)
#define OK(call) check_that((call) == PQSKIP_OK, #call, __FILE__, __LINE__)
#define FAILS(status, call) check_fails((call), (status), #call " fails with " #status, __FILE__, __LINE__)

/* A string literal as the two arguments that the ABI takes. */
#define TEXT(literal) (literal), sizeof(literal) - 1
#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

static inline int slice_is(pqskip_slice slice, const char *text) {
    return slice.length == strlen(text) && (slice.length == 0 || memcmp(slice.data, text, slice.length) == 0);
}

/* A release function whose context is an int that counts its calls. */
static inline void count_release(void *calls) { ++*(int *)calls; }

#endif
