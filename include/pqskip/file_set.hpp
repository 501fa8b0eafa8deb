// Pruning many files, with no read of a footer that is not needed. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_FILE_SET_HPP
#define PQSKIP_FILE_SET_HPP

#include "dataset.hpp"

namespace pqskip {

/// What a file under a table's folder is to the table. See the `PQSKIP_MEMBERSHIP_` constants of pqskip.h.
enum class Membership : pqskip_membership {
    Data = PQSKIP_MEMBERSHIP_DATA,
    DataIfParquet = PQSKIP_MEMBERSHIP_DATA_IF_PARQUET,
    Hidden = PQSKIP_MEMBERSHIP_HIDDEN,
    HiddenIfParquet = PQSKIP_MEMBERSHIP_HIDDEN_IF_PARQUET,
    Machinery = PQSKIP_MEMBERSHIP_MACHINERY,
};

/// Judges a file by its path from the table's folder, with '/' between its parts.
[[nodiscard]] inline Membership membership_of(std::string_view path) {
    return static_cast<Membership>(detail::get<pqskip_membership>(pqskip_membership_of, path.data(), path.size()));
}

/// Whether a file that starts with `head`, its first four bytes or more, is Parquet, whole or damaged.
[[nodiscard]] inline bool starts_as_parquet(Bytes head) {
    return detail::get<uint8_t>(pqskip_starts_as_parquet, head.data(), head.size()) != 0;
}

/// Files to prune, whose footers are read only when they are needed, and then kept. In its decoders, file i of the
/// listing is source 2 * i, its sidecar is source 2 * i + 1, and `segment_name` names the segments of its index.
class FileSet : public Handle<pqskip_file_set, pqskip_file_set_free> {
public:
    using Handle::Handle;

    /// `cache` is the bytes of an earlier `encode_cache`, if any. This reads nothing.
    explicit FileSet(const Listing &listing, Bytes cache = {})
        : Handle(detail::get<pqskip_file_set *>(pqskip_file_set_new, listing.raw(), cache.data(), cache.size())) {}

    /// The file that a source belongs to: the source is that file, its sidecar, or a segment that covers it.
    [[nodiscard]] size_t file_of(uint64_t source) const {
        return detail::get<size_t>(pqskip_file_set_source_file, raw(), source);
    }

    /// A file's footer, or nothing if it has been neither cached nor read. For an unreadable file, this throws.
    [[nodiscard]] std::optional<Footer> footer(size_t file) const {
        pqskip_footer *found = nullptr;
        if (detail::call_allowing(PQSKIP_ERROR_INVALID_STATE, pqskip_file_set_footer, raw(), file, &found)) return {};
        return Footer(found);
    }

    /// These are as those of `Dataset`, for the footers that are known so far.
    [[nodiscard]] Buffer encode_cache() const { return detail::make<Buffer>(pqskip_file_set_encode_cache, raw()); }
    [[nodiscard]] bool cache_is_current() const {
        return detail::get<uint8_t>(pqskip_file_set_cache_is_current, raw()) != 0;
    }
    [[nodiscard]] std::string_view cache_warning() const {
        return detail::text(detail::get<pqskip_slice>(pqskip_file_set_cache_warning, raw()));
    }
};

/// The answer for one of many files.
struct FileVerdicts {
    /// Its place in the listing.
    size_t file;
    /// Whether any of it has to be read.
    bool is_kept;
    /// Which part. A kept file that has none is read whole.
    std::optional<Verdicts> verdicts;
    /// Why it is unreadable, if it is. It is then kept.
    std::optional<Error> error;
};

namespace detail {

inline FileVerdicts take_file_verdicts(pqskip_decoder *decoder) {
    FileVerdicts answer{};
    uint8_t keep = 1;
    pqskip_verdicts *verdicts = nullptr;
    pqskip_error *error = nullptr;
    if (pqskip_decoder_take_file_verdicts(decoder, &answer.file, &keep, &verdicts, &error) != PQSKIP_OK) {
        if (answer.file == SIZE_MAX) throw_error(error);
        answer.error = take_error(error);
    }
    answer.is_kept = keep != 0;
    if (verdicts != nullptr) answer.verdicts.emplace(verdicts);
    return answer;
}

}  // namespace detail

/// A series with an answer for each file, in no fixed order. No footer is read of a file that its constants or the
/// index rule out. A request with a scope, a sidecar or an indexed file is refused.
inline Series<FileVerdicts> prune(const FileSet &files, const Request &request, const ReadOptions &options = {}) {
    return {detail::get<pqskip_decoder *>(pqskip_decoder_for_file_set_prune, files.raw(), request.raw(),
                                          detail::to_handle(options).raw()),
            detail::take_file_verdicts};
}

}  // namespace pqskip

#endif
