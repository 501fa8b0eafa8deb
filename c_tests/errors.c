/* The error object, the version, and a panic. */
#include "check.h"

int main(void) {
    CHECK(pqskip_error_code(NULL) == PQSKIP_OK);
    CHECK(strcmp(pqskip_error_message(NULL), "") == 0);

    FAILS(PQSKIP_ERROR_PANIC, pqskip_check_unwinding(&error));
    CHECK(pqskip_check_unwinding(NULL) == PQSKIP_ERROR_PANIC);

    unsigned major, minor, patch;
    CHECK(sscanf(pqskip_version_string(), "%u.%u.%u", &major, &minor, &patch) == 3);
    CHECK(pqskip_version() == major * 1000000 + minor * 1000 + patch && pqskip_version() == PQSKIP_VERSION);
    return 0;
}
