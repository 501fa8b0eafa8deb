/* Judges the calls that tests/c_abi/misuse.rs writes from the header: one driver for each export. */
#include "handles.h"

enum { NO_PARAMETER = -1, EVERY_PARAMETER = -2 };

/* The call that is being made: which pointer is NULL, and the value of every number. */
static const char *export_name;
static int null_parameter, driven;
static uint64_t every_number;

#define IS_NULL(position) (null_parameter == (position) || null_parameter == EVERY_PARAMETER)
#define NUMBER every_number
/* What an output holds before the call. */
#define GARBAGE ((void *)&driven)

#define EXPECT(condition) expect(condition, #condition)
static void expect(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s, with parameter %d NULL and numbers of %llu: failed: %s\n", export_name, null_parameter,
                (unsigned long long)every_number, what);
        exit(1);
    }
}

/* Room for one item of any type. It is on the heap, so that valgrind sees a read or write past it. */
static void *zeros(void) { return calloc(1, 128); }

static pqskip_error *reported;

static void judge_error(pqskip_status status, int is_unwanted) {
    EXPECT(status != PQSKIP_ERROR_PANIC || strcmp(export_name, "pqskip_check_unwinding") == 0);
    if (is_unwanted) return;
    EXPECT(reported != GARBAGE && pqskip_error_code(reported) == status);
    EXPECT((status == PQSKIP_OK) == (pqskip_error_message(reported)[0] == '\0'));
    pqskip_error_free(reported);
}

static int expected_releases, *counted_releases;

/* Runs once every handle of the call is freed. */
static void judge_releases(void) {
    EXPECT(!counted_releases || *counted_releases == expected_releases);
    counted_releases = NULL;
}

static void call(void (*driver)(void), int null_at, uint64_t number) {
    null_parameter = null_at;
    every_number = number;
    reported = GARBAGE;
    driver();
}

static void drive(const char *name, void (*driver)(void), int parameters) {
    export_name = name;
    for (int null_at = NO_PARAMETER; null_at < parameters; null_at++) {
        call(driver, null_at, 0);
        call(driver, null_at, 1);
    }
    call(driver, EVERY_PARAMETER, 0);
    call(driver, EVERY_PARAMETER, UINT64_MAX);
    driven++;
}

#include "generated.h"

int main(void) {
    open_fixtures();
    drive_all();
    close_fixtures();
    printf("%d exports\n", driven);
    return 0;
}
