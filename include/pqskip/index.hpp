// The index of one file: building it, and asking what it holds. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_INDEX_HPP
#define PQSKIP_INDEX_HPP

#include <chrono>

#include "footer.hpp"

namespace pqskip {

/// What binds an index or a cached footer to one version of a file. The ETag decides where both sides have one, else
/// the mtime; with neither in common, what was stored is stale.
struct FileTags {
    /// The modification time, in whole milliseconds since 1970.
    std::optional<int64_t> mtime_ms{};
    /// The store's ETag, or any other version string.
    std::string etag{};
};

/// In place of tags, for data that was copied along with its index. Only the file's size and footer then bind the two.
struct IgnoreTags {};

/// What a column's index serves.
enum class IndexKind : pqskip_index_kind {
    /// Equality, IN and list containment, for any type.
    Bloom = PQSKIP_KIND_BLOOM,
    /// Whole words of text.
    Tokens = PQSKIP_KIND_TOKENS,
    /// Any three or more bytes of text in a row.
    Substrings = PQSKIP_KIND_SUBSTRINGS,
    /// Ranges and tests for null.
    Bounds = PQSKIP_KIND_BOUNDS,
};

/// The false-positive rate that suits a kind of index.
[[nodiscard]] inline double default_fpp(IndexKind kind) {
    return detail::get<double>(pqskip_index_kind_default_fpp, detail::constant(kind));
}

/// One kind of index that a column is to have in each new file.
struct WantedColumn {
    std::vector<std::string> path;
    IndexKind kind;
    double fpp;
};

/// One data page of a column chunk.
using Page = pqskip_page;

/// One kind of index on one leaf.
struct IndexedColumn {
    Path path;
    size_t leaf;
    IndexKind kind;
    double fpp;
    uint64_t bytes;
    /// How many of its chunks are not indexed, and so are always kept.
    size_t unindexed_chunks;
};

namespace detail {

inline auto to_handle(const FileTags &tags) {
    return make<Handle<pqskip_file_tags, pqskip_file_tags_free>>(
        pqskip_file_tags_new, tags.mtime_ms ? &*tags.mtime_ms : nullptr, tags.etag.data(), tags.etag.size());
}

template <class Function, class... Arguments>
FileTags file_tags(Function function, Arguments... arguments) {
    const auto tags = make<Handle<pqskip_file_tags, pqskip_file_tags_free>>(function, arguments...);
    int64_t mtime_ms = 0;
    uint8_t has_mtime = 0;
    const auto etag = text(get<pqskip_slice>(pqskip_file_tags_get, tags.raw(), &mtime_ms, &has_mtime));
    return {has_mtime ? std::optional(mtime_ms) : std::nullopt, std::string(etag)};
}

template <class Function, class Raw>
std::vector<WantedColumn> wanted_columns(Function function, Raw *raw) {
    const auto list = make<Handle<pqskip_wanted_columns, pqskip_wanted_columns_free>>(function, raw);
    return collect(get<size_t>(pqskip_wanted_columns_count, list.raw()), [&](size_t i) {
        const Path parts = path(pqskip_wanted_columns_path, list.raw(), i);
        pqskip_index_kind kind{};
        const double fpp = get<double>(pqskip_wanted_columns_get, list.raw(), i, &kind);
        return WantedColumn{{parts.begin(), parts.end()}, static_cast<IndexKind>(kind), fpp};
    });
}

}  // namespace detail

/// What `stat` says of a local file, with links followed. Times are in microseconds since 1970.
struct LocalFile {
    uint64_t inode;
    int64_t modified_us;
    int64_t changed_us;

    /// Its tags. Every host uses these, so that each believes the others' indexes.
    [[nodiscard]] FileTags tags() const {
        return detail::file_tags(pqskip_file_tags_of_local_file, inode, modified_us, changed_us);
    }

    /// How long to wait before you read it to index it or to cache its footer. Until then, a further change could leave
    /// its tags as they are. It is 0 unless the file has only just changed.
    [[nodiscard]] std::chrono::microseconds settles_in() const {
        using std::chrono::microseconds;
        const auto now = std::chrono::duration_cast<microseconds>(std::chrono::system_clock::now().time_since_epoch());
        return microseconds(detail::get<uint64_t>(pqskip_local_file_settles_in, changed_us, now.count()));
    }
};

/// Where the sidecar of `file` belongs: beside it in `_pqskip/`, or under `index_dir` if one is given.
[[nodiscard]] inline std::string sidecar_path(std::string_view file, std::string_view index_dir = {}) {
    return std::string(
        detail::make<Buffer>(pqskip_sidecar_path, file.data(), file.size(), index_dir.data(), index_dir.size()).view());
}

/// Takes every value of one column chunk, in any order and any number of batches. The chunk is indexed only once it is
/// closed: if a call throws, or this is destroyed first, it stays unindexed and a prune keeps it.
class ChunkBuilder : public Handle<pqskip_chunk_builder, pqskip_chunk_builder_free> {
public:
    using Handle::Handle;

    /// Adds an Arrow array, which is not released, with one row for each row of the file.
    void add_arrow(const ArrowSchema &schema, const ArrowArray &array) {
        detail::call(pqskip_chunk_builder_add_arrow, raw(), &schema, &array);
    }

    /// These add values as the file stores them. Each value or null counts as a row, unless the leaf is in a list.
    void add_view(const View &view) { detail::call(pqskip_chunk_builder_add_view, raw(), view.raw()); }
    void add_i32s(Span<const int32_t> values) { add_all(pqskip_chunk_builder_add_i32s, values); }
    void add_i64s(Span<const int64_t> values) { add_all(pqskip_chunk_builder_add_i64s, values); }
    void add_f32s(Span<const float> values) { add_all(pqskip_chunk_builder_add_f32s, values); }
    void add_f64s(Span<const double> values) { add_all(pqskip_chunk_builder_add_f64s, values); }

    /// Counts rows that no other call does: nulls that were left out, or the rows whose list elements were added.
    void add_rows(uint64_t rows) { detail::call(pqskip_chunk_builder_add_rows, raw(), rows); }

    /// The rows so far are the chunk's first, and end a page. If you add rows in order, call it after each page, and a
    /// prune keeps pages instead of whole row groups.
    void end_page() { detail::call(pqskip_chunk_builder_end_page, raw()); }

    /// The same for rows that end within a page, or where your reader does not show its pages.
    void end_batch() { detail::call(pqskip_chunk_builder_end_batch, raw()); }

    /// Takes the next of the chunk's bytes as they lie in the file, by which a later refresh knows a copy of the file.
    void add_stored_bytes(Bytes bytes) { add_all(pqskip_chunk_builder_add_stored_bytes, Span<const uint8_t>(bytes)); }

    /// Puts the chunk in the index. It throws unless the rows are as many as the footer's.
    void close() { detail::call(pqskip_chunk_builder_close, raw()); }

private:
    template <class Function, class T>
    void add_all(Function function, Span<const T> values) {
        detail::call(function, raw(), values.data(), values.size());
    }
};

/// Builds the index of one file. Threads may share it, and so build its chunks side by side.
///
/// For a sidecar, add the columns, then open, feed and close a chunk for each of their row groups, then finish. One
/// from a `SegmentBuilder` has its columns already, and is finished there.
class IndexBuilder : public Handle<pqskip_index_builder, pqskip_index_builder_free> {
public:
    using Handle::Handle;

    /// Take `tags` before you read the file, and store the index only if they are the same afterwards.
    IndexBuilder(const Footer &footer, const FileTags &tags)
        : Handle(detail::get<pqskip_index_builder *>(pqskip_index_builder_new, footer.raw(),
                                                     detail::to_handle(tags).raw())) {}

    void add_column(size_t leaf, IndexKind kind, std::optional<double> fpp = {}) {
        detail::call(pqskip_index_builder_add_column, raw(), leaf, detail::constant(kind),
                     fpp.value_or(default_fpp(kind)));
    }

    /// The leaves that have columns, in order: feed each of their chunks.
    [[nodiscard]] std::vector<size_t> leaves_to_read() const {
        size_t count = 0;
        detail::call_allowing(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_index_builder_leaves_to_read, raw(), nullptr, size_t{0},
                              &count);
        std::vector<size_t> leaves(count);
        detail::call(pqskip_index_builder_leaves_to_read, raw(), leaves.data(), leaves.size(), &count);
        return leaves;
    }

    /// Whether nothing yet says where a chunk's pages lie, so that the index would gain from `set_pages`.
    [[nodiscard]] bool needs_pages(size_t row_group, size_t leaf) const {
        return detail::get<uint8_t>(pqskip_index_builder_needs_pages, raw(), row_group, leaf) != 0;
    }

    /// Records all the data pages of any chunk, indexed or not, so that a reader can fetch only those with its rows.
    void set_pages(size_t row_group, size_t leaf, Span<const Page> pages) const {
        detail::call(pqskip_index_builder_set_pages, raw(), row_group, leaf, pages.data(), pages.size());
    }

    /// Why some of a task's columns are not built for this file. `PQSKIP_ERROR_OUT_OF_RANGE` means that it lacks one.
    [[nodiscard]] std::vector<Error> notes() const {
        return detail::collect(detail::get<size_t>(pqskip_index_builder_note_count, raw()), [&](size_t i) {
            return detail::take_error(detail::get<pqskip_error *>(pqskip_index_builder_note, raw(), i));
        });
    }

    /// The chunk serves every kind that the leaf has by now.
    [[nodiscard]] ChunkBuilder open_chunk(size_t row_group, size_t leaf) const {
        return detail::make<ChunkBuilder>(pqskip_index_builder_open_chunk, raw(), row_group, leaf);
    }

    /// The bytes of the sidecar. Store them at `sidecar_path`, replacing any earlier sidecar in one step.
    [[nodiscard]] Buffer finish() const { return detail::make<Buffer>(pqskip_index_builder_finish, raw()); }
};

/// A sidecar, opened to learn what it holds and whether it is current. A prune does not need one.
class Index : public Handle<pqskip_index, pqskip_index_free> {
public:
    using Handle::Handle;

    /// How much of a sidecar a decoder reads, and so where it finds damage.
    enum class Check : int32_t { Directory = 0, Everything = 1 };

    static Decoder<Index> decoder(uint64_t size, Check check = Check::Directory, const ReadOptions &options = {}) {
        return detail::decoder<Index, pqskip_decoder_take_index>(
            pqskip_decoder_for_index, size, detail::constant(check), detail::to_handle(options).raw());
    }

    /// What differs if this is not the index of the file with this footer and these tags, and otherwise nothing.
    [[nodiscard]] std::optional<std::string> why_stale(const Footer &footer, const FileTags &tags) const {
        return compare(footer, detail::to_handle(tags).raw());
    }
    [[nodiscard]] std::optional<std::string> why_stale(const Footer &footer, IgnoreTags) const {
        return compare(footer, nullptr);
    }

    /// In the order of leaf and then kind.
    [[nodiscard]] std::vector<IndexedColumn> columns() const {
        return detail::collect(detail::get<size_t>(pqskip_index_column_count, raw()), [&](size_t i) {
            const auto read = [&](pqskip_index_column_property property, auto &field) {
                detail::assign(field, detail::get<int64_t>(pqskip_index_column_get, raw(), i, property), true);
            };
            IndexedColumn column{};
            column.path = detail::path(pqskip_index_column_path, raw(), i);
            column.fpp = detail::get<double>(pqskip_index_column_fpp, raw(), i);
            read(PQSKIP_INDEX_COLUMN_LEAF, column.leaf);
            read(PQSKIP_INDEX_COLUMN_KIND, column.kind);
            read(PQSKIP_INDEX_COLUMN_BYTES, column.bytes);
            read(PQSKIP_INDEX_COLUMN_UNINDEXED_CHUNKS, column.unindexed_chunks);
            return column;
        });
    }

    /// The columns that a refresh of it builds again.
    [[nodiscard]] std::vector<WantedColumn> wanted_columns() const {
        return detail::wanted_columns(pqskip_index_wanted_columns, raw());
    }

private:
    std::optional<std::string> compare(const Footer &footer, const pqskip_file_tags *tags) const {
        return detail::call_allowing(PQSKIP_ERROR_INVALID_STATE, pqskip_index_check_current, raw(), footer.raw(), tags,
                                     tags == nullptr);
    }
};

}  // namespace pqskip

#endif
