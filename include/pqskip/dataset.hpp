// Many files as one. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_DATASET_HPP
#define PQSKIP_DATASET_HPP

#include "request.hpp"

namespace pqskip {

/// The files of a dataset, numbered from 0 in the order in which you add them.
class Listing : public Handle<pqskip_listing, pqskip_listing_free> {
public:
    using Handle::Handle;
    Listing() : Handle(detail::get<pqskip_listing *>(pqskip_listing_new)) {}

    /// `name` is the cache's key, such as a path, and is never opened. A file without tags is never cached.
    void add(std::string_view name, uint64_t size, const FileTags &tags = {},
             std::optional<uint64_t> sidecar_size = {}) {
        detail::call(pqskip_listing_add, raw(), name.data(), name.size(), size, detail::to_handle(tags).raw(),
                     sidecar_size ? &*sidecar_size : nullptr);
    }

    void set_constants(size_t file, const Constants &constants) {
        detail::call(pqskip_listing_set_constants, raw(), file, constants.raw());
    }

    /// Looks up in `index` each file that is listed by now and whose name starts with `table`, which is empty or ends
    /// in '/'. The rest of the name is its path within the table. One that is new or has changed is pruned without it.
    void use_index(const TableIndex &index, std::string_view table = {}) {
        detail::call(pqskip_listing_use_index, raw(), index.raw(), table.data(), table.size(), false);
    }
    void use_index(const TableIndex &index, std::string_view table, IgnoreTags) {
        detail::call(pqskip_listing_use_index, raw(), index.raw(), table.data(), table.size(), true);
    }

    /// The same for one file that you have looked up yourself.
    void set_indexed_file(size_t file, const IndexedFile &indexed) {
        detail::call(pqskip_listing_set_indexed_file, raw(), file, indexed.raw());
    }
};

/// The `PQSKIP_FILE_` properties of pqskip.h. An unreadable file has no counts.
struct DatasetFile {
    std::string_view name;
    uint64_t size;
    std::optional<uint64_t> sidecar_size;
    uint64_t first_row;
    std::optional<uint64_t> row_count;
    std::optional<size_t> row_group_count;
    bool is_from_cache;
};

/// Where a row of a dataset lies.
struct RowLocation {
    size_t file;
    size_t row_group;
    uint64_t row_in_group;
};

/// A column of the union schema.
struct DatasetColumn {
    /// Its type is the one that it has in the most files. Both paths are the one by which a predicate names it.
    Leaf leaf;
    size_t file_count;
    uint64_t compressed_bytes;
    uint64_t uncompressed_bytes;
};

/// One way in which a drift group differs from the largest.
struct Difference {
    /// Later releases may add some.
    enum class Kind : pqskip_difference_kind {
        Added = PQSKIP_DIFFERENCE_ADDED,
        Missing = PQSKIP_DIFFERENCE_MISSING,
        Retyped = PQSKIP_DIFFERENCE_RETYPED,
        Nullability = PQSKIP_DIFFERENCE_NULLABILITY,
        Reordered = PQSKIP_DIFFERENCE_REORDERED,
    };

    Kind kind;
    /// A column of the union schema, if it is about a single one.
    std::optional<size_t> column;
    std::string_view message;
};

/// Files that have the same columns, in the same order, with the same types and nullability.
struct DriftGroup {
    Span<const size_t> files;
    /// For each leaf of these files, its column in the union schema.
    std::vector<size_t> columns;
    std::vector<Difference> differences;
};

/// Something that a user should know about the files.
struct Note {
    /// Later releases may add some.
    enum class Kind : pqskip_note_kind {
        Unreadable = PQSKIP_NOTE_UNREADABLE,
        ColumnRetyped = PQSKIP_NOTE_COLUMN_RETYPED,
        ColumnMissing = PQSKIP_NOTE_COLUMN_MISSING,
        WriterDistrusted = PQSKIP_NOTE_WRITER_DISTRUSTED,
        NoFilters = PQSKIP_NOTE_NO_FILTERS,
        SmallRowGroups = PQSKIP_NOTE_SMALL_ROW_GROUPS,
        LargeRowGroups = PQSKIP_NOTE_LARGE_ROW_GROUPS,
    };

    Kind kind;
    /// A column of the union schema, if it is about a single one.
    std::optional<size_t> column;
    std::string_view message;
    size_t first_file;
    size_t file_count;
};

/// The footers of many files. In its decoders, file i is source 2 * i, and its sidecar is source 2 * i + 1.
class Dataset : public Handle<pqskip_dataset, pqskip_dataset_free> {
public:
    using Handle::Handle;

    /// A decoder that asks only for the footers that `cache`, the bytes of an earlier `encode_cache`, does not hold. An
    /// unreadable file does not fail it, nor does a cache that cannot be used.
    static Decoder<Dataset> decoder(const Listing &listing, Bytes cache = {}, const ReadOptions &options = {}) {
        return detail::decoder<Dataset, pqskip_decoder_take_dataset>(
            pqskip_decoder_for_dataset, listing.raw(), cache.data(), cache.size(), detail::to_handle(options).raw());
    }

    /// How many files were listed, unreadable ones included.
    [[nodiscard]] size_t file_count() const { return detail::get<size_t>(pqskip_dataset_file_count, raw()); }

    [[nodiscard]] DatasetFile file(size_t index) const {
        const auto read = detail::property_reader(pqskip_dataset_file_get, raw(), index);
        DatasetFile found{};
        found.name = detail::text(detail::get<pqskip_slice>(pqskip_dataset_file_name, raw(), index));
        read(PQSKIP_FILE_SIZE, found.size);
        read(PQSKIP_FILE_SIDECAR_SIZE, found.sidecar_size);
        read(PQSKIP_FILE_FIRST_ROW, found.first_row);
        read(PQSKIP_FILE_ROW_COUNT, found.row_count);
        read(PQSKIP_FILE_ROW_GROUP_COUNT, found.row_group_count);
        read(PQSKIP_FILE_IS_FROM_CACHE, found.is_from_cache);
        return found;
    }

    /// For an unreadable file, this throws that file's error.
    [[nodiscard]] Footer footer(size_t file_index) const {
        return detail::make<Footer>(pqskip_dataset_file_footer, raw(), file_index);
    }

    /// Rows in the readable files. They are numbered from 0, in the order of the listing.
    [[nodiscard]] uint64_t row_count() const { return detail::get<uint64_t>(pqskip_dataset_row_count, raw()); }

    [[nodiscard]] RowLocation locate_row(uint64_t row) const {
        RowLocation place{};
        detail::call(pqskip_dataset_locate_row, raw(), row, &place.file, &place.row_group, &place.row_in_group);
        return place;
    }

    /// A cache of the footers, for a later `decoder`.
    [[nodiscard]] Buffer encode_cache() const { return detail::make<Buffer>(pqskip_dataset_encode_cache, raw()); }

    /// Whether the cache that this was opened with holds just what a new one would, so that it need not be written.
    [[nodiscard]] bool cache_is_current() const {
        return detail::get<uint8_t>(pqskip_dataset_cache_is_current, raw()) != 0;
    }

    /// Why that cache was ignored, or an empty string.
    [[nodiscard]] std::string_view cache_warning() const {
        return detail::text(detail::get<pqskip_slice>(pqskip_dataset_cache_warning, raw()));
    }

    /// The union schema: every column that any readable file has.
    [[nodiscard]] std::vector<DatasetColumn> columns() const {
        return detail::collect(detail::get<size_t>(pqskip_dataset_column_count, raw()), [&](size_t i) {
            const Path path = detail::path(pqskip_dataset_column_path, raw(), i);
            DatasetColumn column{};
            column.leaf = detail::leaf(path, path, detail::property_reader(pqskip_dataset_column_get, raw(), i));
            detail::call(pqskip_dataset_column_totals, raw(), i, &column.file_count, &column.compressed_bytes,
                         &column.uncompressed_bytes);
            return column;
        });
    }

    /// Each readable file is in one, and the first has the most.
    [[nodiscard]] std::vector<DriftGroup> drift_groups() const {
        return detail::collect(detail::get<size_t>(pqskip_dataset_drift_group_count, raw()),
                               [&](size_t group) { return drift_group(group); });
    }

    /// The gravest come first.
    [[nodiscard]] std::vector<Note> notes() const {
        return detail::collect(detail::get<size_t>(pqskip_dataset_note_count, raw()), [&](size_t i) {
            auto note = remark<Note>(pqskip_dataset_note, i);
            detail::call(pqskip_dataset_note_files, raw(), i, &note.first_file, &note.file_count);
            return note;
        });
    }

private:
    /// The fields that a note and a difference have in common.
    template <class Remark, class Function, class... Indices>
    Remark remark(Function function, Indices... indices) const {
        int32_t kind = 0;
        size_t column = 0;
        Remark found{};
        found.message = detail::text(detail::get<pqskip_slice>(function, raw(), indices..., &kind, &column));
        found.kind = static_cast<typename Remark::Kind>(kind);
        if (column != SIZE_MAX) found.column = column;
        return found;
    }

    DriftGroup drift_group(size_t group) const {
        const auto files = detail::span<size_t>(pqskip_dataset_drift_group_files, raw(), group);
        const auto column_of = [&](size_t leaf) {
            return detail::get<size_t>(pqskip_dataset_drift_group_column, raw(), group, leaf);
        };
        const auto difference = [&](size_t i) { return remark<Difference>(pqskip_dataset_difference, group, i); };
        return {files,
                detail::collect(footer(files[0]).leaf_count(), column_of),
                detail::collect(detail::get<size_t>(pqskip_dataset_difference_count, raw(), group), difference)};
    }
};

/// The answers for each file of a dataset.
class DatasetVerdicts : public Handle<pqskip_dataset_verdicts, pqskip_dataset_verdicts_free> {
public:
    using Handle::Handle;

    [[nodiscard]] size_t file_count() const { return detail::get<size_t>(pqskip_dataset_verdicts_file_count, raw()); }

    /// Whether a file has to be opened: because one of its row groups is kept, or because it is unreadable.
    [[nodiscard]] bool keeps_file(size_t index) const {
        return detail::get<uint8_t>(pqskip_dataset_verdicts_keeps_file, raw(), index) != 0;
    }

    /// For an unreadable file, which has to be kept whole, this throws that file's error.
    [[nodiscard]] Verdicts file(size_t index) const {
        return detail::make<Verdicts>(pqskip_dataset_verdicts_file, raw(), index);
    }
};

namespace detail {

inline Decoder<DatasetVerdicts> dataset_prune(const Dataset &dataset, const Predicate &predicate, bool ignore_tags,
                                              const ReadOptions &options) {
    return decoder<DatasetVerdicts, pqskip_decoder_take_dataset_verdicts>(
        pqskip_decoder_for_dataset_prune, dataset.raw(), predicate.raw(), ignore_tags, to_handle(options).raw());
}

}  // namespace detail

/// A decoder that prunes all the files side by side, so that they share their rounds.
inline Decoder<DatasetVerdicts> prune(const Dataset &dataset, const Predicate &predicate,
                                      const ReadOptions &options = {}) {
    return detail::dataset_prune(dataset, predicate, false, options);
}
inline Decoder<DatasetVerdicts> prune(const Dataset &dataset, const Predicate &predicate, IgnoreTags,
                                      const ReadOptions &options = {}) {
    return detail::dataset_prune(dataset, predicate, true, options);
}

}  // namespace pqskip

#endif
