// pqskip for C++17: which parts of Parquet files cannot match a predicate. Apache License 2.0.
//
// This is a header-only layer over all of pqskip.h, whose comments give the finer rules of each call.
//
// Errors. A call that fails throws pqskip::Error, so a failure never reads as "absent" or "skip".
//
// Handles move and do not copy, and may be destroyed in any order. Threads may call const methods side by side; any
// other method needs the object to itself. A std::string_view that an object returns lasts as long as that object.
#ifndef PQSKIP_HPP
#define PQSKIP_HPP

#include "pqskip/upkeep.hpp"

namespace pqskip {

/// The `PQSKIP_VERSION` of the library that is loaded.
[[nodiscard]] inline uint32_t version() noexcept { return pqskip_version(); }

/// The same as text, such as "1.1.0".
[[nodiscard]] inline std::string_view version_string() noexcept { return pqskip_version_string(); }

/// Raises a panic inside the library, and returns if that was contained. Call it from a test if you link statically: a
/// link that drops the unwind tables aborts here, and not in production.
inline void check_unwinding() { detail::call_allowing(PQSKIP_ERROR_PANIC, pqskip_check_unwinding); }

}  // namespace pqskip

#endif
