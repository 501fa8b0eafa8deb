/* pairs FILE PAIRS CAP_MIB: prunes by (id = a AND k = b) OR …, under a cap on memory.

   The file, from tests/c_abi/fixtures.rs, has 400 row groups with bloom filters. Each row has id = k, a number below
   40,000 that lies in row group id % 400, so bounds rule out almost nothing. */
#include <sys/resource.h>

#include "../paged.h"

enum { GROUPS = 400, VALUES = 40000, MATCHING_GROUP = 123 };

static pqskip_predicate *pair(int64_t id, int64_t k) {
    pqskip_predicate *both, *tests[] = {equals("id", id), equals("k", k)};
    OK(pqskip_predicate_and((const pqskip_predicate *const *)tests, 2, &both, &error));
    pqskip_predicate_free(tests[0]), pqskip_predicate_free(tests[1]);
    return both;
}

int main(int argc, char **argv) {
    CHECK(argc == 4);
    const size_t count = (size_t)atol(argv[2]);
    const rlim_t cap = (rlim_t)atol(argv[3]) << 20;
    CHECK(setrlimit(RLIMIT_DATA, &(struct rlimit){cap, cap}) == 0);

    /* Every value is stored, but only the first pair's are in one row group. */
    pqskip_predicate *any, **pairs = malloc(count * sizeof *pairs);
    CHECK(pairs);
    for (size_t i = 0; i < count; i++) {
        const int64_t id = (int64_t)((20000 + MATCHING_GROUP + i * 7919) % VALUES);
        pairs[i] = pair(id, i == 0 ? id : (id + 1) % VALUES);
    }
    OK(pqskip_predicate_or((const pqskip_predicate *const *)pairs, count, &any, &error));

    const pqskip_slice file = read_file(argv[1]);
    const pqskip_footer *footer = footer_of(file);
    pqskip_decoder *decoder;
    OK(pqskip_decoder_for_prune(footer, any, NULL, &decoder, &error));
    const pqskip_verdicts *verdicts = verdicts_of(decoder, &file);
    size_t kept = 0;
    for (size_t group = 0; group < GROUPS; group++) {
        uint8_t keep;
        OK(pqskip_verdicts_keeps(verdicts, group, &keep, &error));
        CHECK(keep || group != MATCHING_GROUP);
        kept += keep;
    }
    printf("%zu of %d row groups are kept\n", kept, GROUPS);
    CHECK(kept < GROUPS / 20);
    return 0;
}
