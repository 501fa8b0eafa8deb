// Finding and opening a table's index. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_TABLE_INDEX_HPP
#define PQSKIP_TABLE_INDEX_HPP

#include "index.hpp"

namespace pqskip {

/// The name of the manifest in the folder of a table's index.
inline constexpr const char *manifest_name = PQSKIP_MANIFEST_NAME;

/// A table, and the folder of its index.
struct IndexPlace {
    /// The folder from which the index names files.
    std::string table;
    /// The folder of the manifest and the segments.
    std::string folder;
    /// How the index's names of the files in the folder that you asked about start: empty, or with '/' at its end.
    std::string prefix;
};

namespace detail {

inline auto places(std::string_view folder, std::string_view index_dir) {
    return make<Handle<pqskip_index_places, pqskip_index_places_free>>(
        pqskip_index_places_new, folder.data(), folder.size(), index_dir.data(), index_dir.size());
}

template <class Function, class... Arguments>
IndexPlace place(Function function, Arguments... arguments) {
    const auto found = get<pqskip_index_place>(function, arguments...);
    return {std::string(text(found.table)), std::string(text(found.folder)), std::string(text(found.prefix))};
}

}  // namespace detail

/// The place of the index of `folder`, an absolute path or a URI: the nearest for whose manifest `exists(path)` is
/// true, or else where a new one goes. The index of "/data/logs" is "/data/_logs.pqskip", or under an `index_dir`.
template <class Exists>
[[nodiscard]] IndexPlace find_index(std::string_view folder, Exists &&exists, std::string_view index_dir = {}) {
    const auto places = detail::places(folder, index_dir);
    for (size_t i = 0, count = detail::get<size_t>(pqskip_index_places_candidate_count, places.raw()); i < count; ++i) {
        IndexPlace place = detail::place(pqskip_index_places_candidate, places.raw(), i);
        if (exists(place.folder + '/' + manifest_name)) return place;
    }
    return detail::place(pqskip_index_places_for_new_index, places.raw());
}

/// If the `source` of a range is a segment of a table's index, its name in that index's folder.
[[nodiscard]] inline std::optional<std::string> segment_name(uint64_t source) {
    if (source < PQSKIP_FIRST_SEGMENT_SOURCE) return std::nullopt;
    return std::string(detail::make<Buffer>(pqskip_segment_name, source).view());
}

/// Throws unless a file that starts with `head`, its first 24 bytes or more, is a sidecar or a manifest that you may
/// replace.
inline void check_replaceable(Bytes head) { detail::call(pqskip_index_recognize, head.data(), head.size()); }

/// A file that an open index covers, in the version that it has now.
class IndexedFile : public Handle<pqskip_indexed_file, pqskip_indexed_file_free> {
public:
    using Handle::Handle;

    [[nodiscard]] Schema schema() const { return detail::make<Schema>(pqskip_indexed_file_schema, raw()); }

    /// The rows in each of its row groups.
    [[nodiscard]] Span<const uint64_t> row_counts() const {
        return detail::span<uint64_t>(pqskip_indexed_file_row_counts, raw());
    }

    /// Whether this is the footer that it was indexed with. A decoder that is given both checks this itself.
    [[nodiscard]] bool has_footer(const Footer &footer) const {
        return !detail::call_allowing(PQSKIP_ERROR_INVALID_STATE, pqskip_indexed_file_check_footer, raw(),
                                      footer.raw());
    }
};

/// The index of a table, as one manifest describes it. Open it once for many queries, and again when that changes.
class TableIndex : public Handle<pqskip_table_index, pqskip_table_index_free> {
public:
    using Handle::Handle;

    /// If this throws `PQSKIP_ERROR_UNSUPPORTED`, a later release wrote the manifest: do not replace it.
    [[nodiscard]] static TableIndex open(Bytes manifest) {
        return detail::make<TableIndex>(pqskip_table_index_open, manifest.data(), manifest.size());
    }

    [[nodiscard]] size_t file_count() const { return detail::get<size_t>(pqskip_table_index_file_count, raw()); }

    [[nodiscard]] uint64_t segment_size(uint64_t source) const {
        return detail::get<uint64_t>(pqskip_table_index_segment_size, raw(), source);
    }

    [[nodiscard]] std::vector<WantedColumn> wanted_columns() const {
        return detail::wanted_columns(pqskip_table_index_wanted_columns, raw());
    }

    /// The file of this `name` within the table, or nothing if the index does not cover it or it has changed since.
    [[nodiscard]] std::optional<IndexedFile> file(std::string_view name, uint64_t size, const FileTags &tags) const {
        return find(name, size, detail::to_handle(tags).raw());
    }
    [[nodiscard]] std::optional<IndexedFile> file(std::string_view name, uint64_t size, IgnoreTags) const {
        return find(name, size, nullptr);
    }

private:
    std::optional<IndexedFile> find(std::string_view name, uint64_t size, const pqskip_file_tags *tags) const {
        pqskip_indexed_file *found = nullptr;
        pqskip_error *error = nullptr;
        pqskip_table_index_file(raw(), name.data(), name.size(), size, tags, tags == nullptr, &found, &error);
        if (found != nullptr) return IndexedFile(found);
        const Error cause = detail::take_error(error);
        if (cause.code() != PQSKIP_ERROR_OUT_OF_RANGE && cause.code() != PQSKIP_ERROR_INVALID_STATE) throw cause;
        return std::nullopt;
    }
};

}  // namespace pqskip

#endif
