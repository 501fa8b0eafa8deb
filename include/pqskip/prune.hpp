// Pruning one file. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_PRUNE_HPP
#define PQSKIP_PRUNE_HPP

#include "table_index.hpp"

namespace pqskip {

/// Why a row group is skipped or kept. Later releases may add some, so ask `Verdicts::keeps` what to read.
enum class Reason : pqskip_reason {
    MayMatch = PQSKIP_REASON_MAY_MATCH,
    NoFilter = PQSKIP_REASON_NO_FILTER,
    PredicateNotUsable = PQSKIP_REASON_PREDICATE_NOT_USABLE,
    WriterDistrusted = PQSKIP_REASON_WRITER_DISTRUSTED,
    IndexIgnored = PQSKIP_REASON_INDEX_IGNORED,
    FilterDamaged = PQSKIP_REASON_FILTER_DAMAGED,
    ReadFailed = PQSKIP_REASON_READ_FAILED,
    NoRows = PQSKIP_REASON_NO_ROWS,
    NeverTrue = PQSKIP_REASON_NEVER_TRUE,
    Statistics = PQSKIP_REASON_STATISTICS,
    Index = PQSKIP_REASON_INDEX,
    Filter = PQSKIP_REASON_FILTER,
    Constants = PQSKIP_REASON_CONSTANTS,
    PageIndex = PQSKIP_REASON_PAGE_INDEX,
    OutOfScope = PQSKIP_REASON_OUT_OF_SCOPE,
};

/// The rows from `start` up to `end`, counted from the file's first.
using RowRange = pqskip_row_range;

/// A reason's name, such as "no_filter".
[[nodiscard]] inline std::string_view name(Reason reason) {
    return detail::text(detail::get<pqskip_slice>(pqskip_reason_name, detail::constant(reason)));
}

/// The answers for one file: whether each row group is kept, and why.
class Verdicts : public Handle<pqskip_verdicts, pqskip_verdicts_free> {
public:
    using Handle::Handle;

    [[nodiscard]] size_t row_group_count() const { return detail::get<size_t>(pqskip_verdicts_row_group_count, raw()); }

    /// Whether a row group has to be read.
    [[nodiscard]] bool keeps(size_t row_group) const {
        return detail::get<uint8_t>(pqskip_verdicts_keeps, raw(), row_group) != 0;
    }

    /// The row groups that have to be read, in order, as the integers that your reader takes.
    template <class Integer = size_t>
    [[nodiscard]] std::vector<Integer> kept() const {
        std::vector<Integer> list;
        for (size_t i = 0, count = row_group_count(); i < count; ++i) {
            if (keeps(i)) list.push_back(static_cast<Integer>(i));
        }
        return list;
    }

    /// The rows that may match, sorted: those of the file, or of one row group. They last as long as the verdicts.
    [[nodiscard]] Span<const RowRange> rows() const { return detail::span<RowRange>(pqskip_verdicts_rows, raw()); }
    [[nodiscard]] Span<const RowRange> rows(size_t row_group) const {
        return detail::span<RowRange>(pqskip_verdicts_row_group_rows, raw(), row_group);
    }

    /// Whether each of a row group's kept rows is sure to match, so that you need not filter them.
    [[nodiscard]] bool every_row_matches(size_t row_group) const {
        return detail::get<uint8_t>(pqskip_verdicts_every_row_matches, raw(), row_group) != 0;
    }

    /// Sets every bit of `bitmap` but those of the skipped row groups.
    void fill_bitmap(Span<uint8_t> bitmap) const {
        detail::call(pqskip_verdicts_fill_bitmap, raw(), bitmap.data(), bitmap.size());
    }

    [[nodiscard]] Reason reason(size_t row_group) const {
        pqskip_reason code{};
        detail::call(pqskip_verdicts_reason, raw(), row_group, &code, nullptr);
        return static_cast<Reason>(code);
    }

    /// For some reasons, what stood in the way and what would help. It lasts as long as the verdicts.
    [[nodiscard]] std::string_view explanation(size_t row_group) const {
        return detail::text(detail::get<pqskip_slice>(pqskip_verdicts_reason, raw(), row_group, nullptr));
    }

    /// What a user should hear of: damage, a stale index, a failed read, a literal of the wrong type.
    [[nodiscard]] std::vector<std::string> warnings() const {
        return detail::strings(pqskip_verdicts_warning_count, pqskip_verdicts_warning, raw());
    }
};

namespace detail {

inline Decoder<Verdicts> indexed_prune(const Footer &footer, const Predicate &predicate, uint64_t sidecar_size,
                                       const pqskip_file_tags *tags, const ReadOptions &options) {
    return decoder<Verdicts, pqskip_decoder_take_verdicts>(pqskip_decoder_for_indexed_prune, footer.raw(),
                                                           predicate.raw(), sidecar_size, tags, tags == nullptr,
                                                           to_handle(options).raw());
}

}  // namespace detail

/// A decoder that tells which row groups of a file cannot match `predicate`, from its statistics and bloom filters.
/// Damage and failed reads do not fail it: whatever rested on them is kept, with a warning.
inline Decoder<Verdicts> prune(const Footer &footer, const Predicate &predicate, const ReadOptions &options = {}) {
    return detail::decoder<Verdicts, pqskip_decoder_take_verdicts>(pqskip_decoder_for_prune, footer.raw(),
                                                                   predicate.raw(), detail::to_handle(options).raw());
}

/// The same for a file, source 0, with a sidecar of `sidecar_size` bytes, source 1. `tags` are those that the file has
/// now. A stale, damaged or newer-format sidecar is ignored, with a warning.
inline Decoder<Verdicts> prune(const Footer &footer, const Predicate &predicate, uint64_t sidecar_size,
                               const FileTags &tags, const ReadOptions &options = {}) {
    return detail::indexed_prune(footer, predicate, sidecar_size, detail::to_handle(tags).raw(), options);
}
inline Decoder<Verdicts> prune(const Footer &footer, const Predicate &predicate, uint64_t sidecar_size, IgnoreTags,
                               const ReadOptions &options = {}) {
    return detail::indexed_prune(footer, predicate, sidecar_size, nullptr, options);
}

}  // namespace pqskip

#endif
