/* The error object, and the NULL conventions. */
#include "check.h"

int main(void) {
    pqskip_slice slice = {(const uint8_t *)"x", 1};
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_buffer_bytes(NULL, &slice, &error));
    CHECK(slice.length == 0);
    CHECK(pqskip_buffer_bytes(NULL, &slice, NULL) == PQSKIP_ERROR_INVALID_ARGUMENT);

    CHECK(pqskip_error_code(NULL) == PQSKIP_OK);
    CHECK(strcmp(pqskip_error_message(NULL), "") == 0);
    pqskip_error_free(NULL);
    pqskip_buffer_free(NULL);
    return 0;
}
