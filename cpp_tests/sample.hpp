// The sample file, whose planted values samples/README.md lists.
#ifndef PQSKIP_TEST_SAMPLE_HPP
#define PQSKIP_TEST_SAMPLE_HPP

#include <fstream>
#include <sstream>

#include "support.hpp"

using Groups = std::vector<size_t>;

inline std::string project_file(const std::string &path) {
    std::ostringstream out;
    out << std::ifstream(PROJECT_DIR "/" + path, std::ios::binary).rdbuf();
    return out.str();
}

namespace sample {

constexpr size_t ts = 0, trace_id = 1, user_id = 2, message = 3;
constexpr size_t rows_per_group = 200;
constexpr const char *trace_in_group_5 = "4bf92f3577b34da6";
constexpr int64_t user_in_groups_2_and_6 = 424242;
inline const Groups all{0, 1, 2, 3, 4, 5, 6, 7};

/// The second at which a row group's hour starts.
constexpr int64_t hour(int64_t row_group) { return 1735689600 + 3600 * row_group; }

inline const std::string &bytes() {
    static const std::string content = project_file("samples/logs.parquet");
    return content;
}

inline std::string read(pqskip::Range range) { return bytes().substr(range.offset, range.length); }

inline pqskip::Footer footer() { return pqskip::Footer::from_file(bytes()); }

inline pqskip::Predicate trace_lookup() { return pqskip::Column("trace_id") == trace_in_group_5; }

inline pqskip::Verdicts prune(const pqskip::Predicate &predicate) {
    return pqskip::prune(footer(), predicate).run(read);
}

inline Groups kept(const pqskip::Predicate &predicate) { return prune(predicate).kept(); }

}  // namespace sample

#endif
