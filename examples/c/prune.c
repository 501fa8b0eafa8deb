/* Prints the row groups of a Parquet file that may hold a value:  prune FILE COLUMN VALUE */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <pqskip.h>

static pqskip_error *error;

/* An engine would go on, and read every row group. */
static void check(pqskip_status status) {
    if (status != PQSKIP_OK) {
        fprintf(stderr, "prune: %s\n", pqskip_error_message(error));
        exit(1);
    }
}

/* All of a host's I/O: this one loop drives every decoder. */
static void run(pqskip_decoder *decoder, int file) {
    pqskip_step step;
    do {
        const pqskip_range *ranges;
        size_t count;
        check(pqskip_decoder_decode(decoder, &step, &ranges, &count, &error));
        for (size_t i = 0; i < count; i++) {
            uint8_t *bytes = malloc(ranges[i].length);
            ssize_t got = bytes ? pread(file, bytes, ranges[i].length, (off_t)ranges[i].offset) : -1;
            if (got == (ssize_t)ranges[i].length) {
                check(pqskip_decoder_push(decoder, ranges[i], bytes, ranges[i].length, free, bytes, &error));
            } else {
                const char *reason = got < 0 ? strerror(errno) : "the file ends early";
                check(pqskip_decoder_fail(decoder, ranges[i], reason, strlen(reason), &error));
                free(bytes);
            }
        }
    } while (step == PQSKIP_STEP_NEED);
}

/* `name = text`, where the text is a number or a string, as the column requires. */
static pqskip_predicate *equals(const char *name, const char *text) {
    pqskip_column *column;
    pqskip_scalar *string, *number, *value;
    pqskip_predicate *predicate;
    check(pqskip_column_from_name(name, strlen(name), &column, &error));
    check(pqskip_scalar_from_string(text, strlen(text), &string, &error));
    size_t count = pqskip_scalar_from_number(text, strlen(text), &number, NULL) == PQSKIP_OK ? 2 : 1;
    const pqskip_scalar *readings[] = {string, number};
    check(pqskip_scalar_from_readings(readings, count, &value, &error));
    check(pqskip_predicate_compare(column, PQSKIP_COMPARE_EQUAL, value, &predicate, &error));
    pqskip_column_free(column);
    pqskip_scalar_free(string);
    pqskip_scalar_free(number);
    pqskip_scalar_free(value);
    return predicate;
}

static void print_warnings(const pqskip_verdicts *verdicts) {
    size_t count;
    check(pqskip_verdicts_warning_count(verdicts, &count, &error));
    for (size_t i = 0; i < count; i++) {
        pqskip_slice warning;
        check(pqskip_verdicts_warning(verdicts, i, &warning, &error));
        fprintf(stderr, "warning: %.*s\n", (int)warning.length, (const char *)warning.data);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: prune FILE COLUMN VALUE\n");
        return 2;
    }
    struct stat info;
    int file = open(argv[1], O_RDONLY);
    if (file < 0 || fstat(file, &info) != 0) {
        perror(argv[1]);
        return 1;
    }
    pqskip_predicate *predicate = equals(argv[2], argv[3]);

    pqskip_decoder *decoder;
    pqskip_footer *footer;
    check(pqskip_decoder_for_footer((uint64_t)info.st_size, NULL, &decoder, &error));
    run(decoder, file);
    check(pqskip_decoder_take_footer(decoder, &footer, &error));
    pqskip_decoder_free(decoder);

    pqskip_request *request;
    pqskip_verdicts *verdicts;
    check(pqskip_request_new(predicate, &request, &error));
    check(pqskip_decoder_for_request(request, footer, NULL, &decoder, &error));
    run(decoder, file);
    check(pqskip_decoder_take_verdicts(decoder, &verdicts, &error));
    pqskip_decoder_free(decoder);

    size_t row_groups;
    check(pqskip_footer_row_group_count(footer, &row_groups, &error));
    for (size_t i = 0; i < row_groups; i++) {
        uint8_t keep;
        check(pqskip_verdicts_keeps(verdicts, i, &keep, &error));
        if (keep) printf("read row group %zu\n", i);
    }

    print_warnings(verdicts);
    pqskip_verdicts_free(verdicts);
    pqskip_request_free(request);
    pqskip_footer_free(footer);
    pqskip_predicate_free(predicate);
    close(file);
    return 0;
}
