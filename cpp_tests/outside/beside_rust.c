/* Links the static pqskip and another Rust static library. Each must still catch its own panics. */
#include "../../c_tests/check.h"

int32_t other_library_contains_a_panic(void);

int main(void) {
    FAILS(PQSKIP_ERROR_PANIC, pqskip_check_unwinding(&error));
    CHECK(other_library_contains_a_panic() == 1);
    FAILS(PQSKIP_ERROR_PANIC, pqskip_check_unwinding(&error));
    return 0;
}
