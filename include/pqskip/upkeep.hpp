// Keeping an index current, from the values that your own reader decodes. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_UPKEEP_HPP
#define PQSKIP_UPKEEP_HPP

#include "file_set.hpp"

namespace pqskip {

/// What a refresh changes in the columns that an index remembers. A column is named by the parts of its path.
class IndexChanges : public Handle<pqskip_index_changes, pqskip_index_changes_free> {
public:
    using Handle::Handle;
    IndexChanges() : Handle(detail::get<pqskip_index_changes *>(pqskip_index_changes_new)) {}

    /// With no `fpp`, the column keeps the rate that it has, or gets its kind's default.
    template <class Parts = std::initializer_list<std::string_view>>
    IndexChanges &add(const Parts &path, IndexKind kind, std::optional<double> fpp = {}) {
        return change(pqskip_index_changes_add, path, detail::constant(kind), fpp.value_or(0));
    }

    /// Adds a column only if the index is new: one of the sidecars whose place it takes.
    IndexChanges &inherit(const WantedColumn &column) {
        return change(pqskip_index_changes_inherit, column.path, detail::constant(column.kind), column.fpp);
    }

    /// Takes every kind of index from a column.
    template <class Parts = std::initializer_list<std::string_view>>
    IndexChanges &drop(const Parts &path) {
        return change(pqskip_index_changes_drop, path);
    }

    /// The rate of the columns that are added or, if none are, of all.
    IndexChanges &set_fpp(double fpp) {
        detail::call(pqskip_index_changes_set_fpp, raw(), fpp);
        return *this;
    }

private:
    template <class Function, class Parts, class... More>
    IndexChanges &change(Function function, const Parts &path, More... more) {
        const auto parts = detail::slices(path);
        detail::call(function, raw(), parts.data(), parts.size(), more...);
        return *this;
    }
};

/// A file that a task has to read, as it was listed.
struct TaskFile {
    /// Its path within the table.
    std::string name;
    uint64_t size;
    FileTags tags;
};

/// What is to go into one new segment: files to read, or segments to merge. A `SegmentBuilder` runs it, on any machine.
class Task : public Handle<pqskip_task, pqskip_task_free> {
public:
    using Handle::Handle;

    /// The task that writes a file's sidecar anew, or nothing if that is current or there is nothing to index.
    /// `earlier` is the sidecar that it has. Store the task's segment at `sidecar_path`.
    [[nodiscard]] static std::optional<Task> for_sidecar(uint64_t size, const FileTags &tags,
                                                         const std::optional<Index> &earlier,
                                                         const IndexChanges &changes) {
        return detail::make_if_any<Task>(pqskip_task_for_sidecar, size, detail::to_handle(tags).raw(),
                                         earlier ? earlier->raw() : nullptr, changes.raw());
    }

    /// These send it to another process that has the same release.
    [[nodiscard]] Buffer encode() const { return detail::make<Buffer>(pqskip_task_encode, raw()); }
    [[nodiscard]] static Task decode(Bytes bytes) {
        return detail::make<Task>(pqskip_task_decode, bytes.data(), bytes.size());
    }

    /// A merge has none.
    [[nodiscard]] std::vector<TaskFile> files() const {
        return detail::collect(detail::get<size_t>(pqskip_task_file_count, raw()), [&](size_t i) {
            pqskip_slice name{};
            const auto size = detail::get<uint64_t>(pqskip_task_file, raw(), i, &name);
            return TaskFile{std::string(detail::text(name)), size, detail::file_tags(pqskip_task_file_tags, raw(), i)};
        });
    }
};

/// Keys that a builder no longer holds: write `bytes` at `offset` of a scratch file.
struct Spill {
    uint64_t offset;
    Buffer bytes;
};

/// One of the two: the segment's next bytes or, last, its report for `Refresh::complete`.
struct SegmentPiece {
    std::optional<Buffer> bytes;
    std::optional<Buffer> report;
};

/// One attempt at a task. For each of its files, feed the builder that `file_decoder` gives, and close the file. One
/// that you do not close is left to the next refresh. Then `write`. Threads may share it.
class SegmentBuilder : public Handle<pqskip_segment_builder, pqskip_segment_builder_free> {
public:
    using Handle::Handle;
    explicit SegmentBuilder(const Task &task)
        : Handle(detail::get<pqskip_segment_builder *>(pqskip_segment_builder_new, task.raw())) {}

    /// The name that the segment is to have in its index's folder. Each attempt has its own.
    [[nodiscard]] std::string name() const {
        return std::string(detail::text(detail::get<pqskip_slice>(pqskip_segment_builder_name, raw())));
    }

    /// The file is source 0. It is read only if it may be a copy of one that was indexed, to compare its bytes.
    Decoder<IndexBuilder> file_decoder(size_t file, const Footer &footer, const ReadOptions &options = {}) const {
        return detail::decoder<IndexBuilder, pqskip_decoder_take_index_builder>(
            pqskip_decoder_for_segment_file, raw(), file, footer.raw(), detail::to_handle(options).raw());
    }

    /// Take `tags` afresh, after your last read of the file. If it has changed since it was listed, this throws.
    void close_file(size_t file, const FileTags &tags) const {
        detail::call(pqskip_segment_builder_close_file, raw(), file, detail::to_handle(tags).raw());
    }

    /// Call it between batches, to build a segment of any size in bounded memory.
    [[nodiscard]] std::optional<Spill> spill(uint64_t over_bytes = PQSKIP_SPILL_BYTES) const {
        uint64_t offset = 0;
        auto bytes = detail::make_if_any<Buffer>(pqskip_segment_builder_spill, raw(), over_bytes, &offset);
        if (!bytes) return std::nullopt;
        return Spill{offset, std::move(*bytes)};
    }

    /// Source 0 is your scratch file, source 1 is the sidecar that the task replaces, and any other is a segment.
    Series<SegmentPiece> writer(const ReadOptions &options = {}) const {
        return {detail::get<pqskip_decoder *>(pqskip_decoder_for_segment, raw(), detail::to_handle(options).raw()),
                take_piece};
    }

    /// Runs the writer, calls `append(std::string_view)` with each piece of the segment, and returns its report.
    template <class Read, class Append>
    Buffer write(Read &&read, Append &&append, const ReadOptions &options = {}) const {
        Buffer report(nullptr);
        writer(options).run(read, [&](SegmentPiece piece) {
            if (piece.bytes) append(piece.bytes->view());
            if (piece.report) report = std::move(*piece.report);
        });
        return report;
    }

private:
    static SegmentPiece take_piece(pqskip_decoder *decoder) {
        pqskip_buffer *bytes = nullptr;
        SegmentPiece piece{{}, detail::make_if_any<Buffer>(pqskip_decoder_take_segment_piece, decoder, &bytes)};
        if (bytes != nullptr) piece.bytes.emplace(bytes);
        return piece;
    }
};

/// The `PQSKIP_REFRESH_` properties of pqskip.h.
struct RefreshCounts {
    size_t current;
    size_t read;
    size_t rebound;
    size_t forgotten;
    size_t merged_segments;
};

/// Brings a table's index up to date. Run each round of `next_tasks` side by side, until one is empty. Replace the
/// manifest in one step, and only then delete the retired segments. Hold a lock meanwhile, or replace only the manifest
/// that you read.
class Refresh : public Handle<pqskip_refresh, pqskip_refresh_free> {
public:
    using Handle::Handle;

    /// `index` is the one that the table has, if any. The names in `listing` are paths within the table.
    Refresh(const std::optional<TableIndex> &index, const Listing &listing, const IndexChanges &changes = {})
        : Handle(index ? detail::get<pqskip_refresh *>(pqskip_refresh_new, index->raw(), listing.raw(), changes.raw())
                       : detail::get<pqskip_refresh *>(pqskip_refresh_from_scratch, listing.raw(), changes.raw())) {}

    /// Forgets the files whose names start with `prefix` and that the listing lacks. It must be complete under that.
    void forget_unlisted(std::string_view prefix) {
        detail::call(pqskip_refresh_forget_unlisted, raw(), prefix.data(), prefix.size());
    }

    /// Takes the names and sizes of the files in the index's own folder. What a missing segment held is read again.
    void check_folder(const Listing &stored) { detail::call(pqskip_refresh_check_folder, raw(), stored.raw()); }

    /// The most files, and bytes of them, in one task.
    void set_batch(size_t files, uint64_t bytes) { detail::call(pqskip_refresh_set_batch, raw(), files, bytes); }

    /// The tasks of the next round. Complete or fail each before you ask again.
    [[nodiscard]] std::vector<Task> next_tasks() {
        return detail::collect(detail::get<size_t>(pqskip_refresh_next_round, raw()),
                               [&](size_t i) { return detail::make<Task>(pqskip_refresh_task, raw(), i); });
    }

    /// Takes in the segment that a task wrote, which you have stored.
    void complete(const Task &task, Bytes report) {
        detail::call(pqskip_refresh_complete, raw(), task.raw(), report.data(), report.size());
    }

    /// Notes that a task wrote no segment. `cause` is the code of the error, if the library threw it.
    void fail(const Task &task, pqskip_status cause = PQSKIP_ERROR_READ_FAILED) {
        detail::call(pqskip_refresh_fail, raw(), task.raw(), cause);
    }

    /// The manifest of what has been done, or nothing if that is the last that was given or opened.
    [[nodiscard]] std::optional<Buffer> manifest() {
        return detail::make_if_any<Buffer>(pqskip_refresh_manifest, raw());
    }

    /// The segments that the last manifest no longer has. Delete them once it is stored.
    [[nodiscard]] std::vector<std::string> take_retired() {
        std::vector<std::string> names;
        while (auto name = detail::make_if_any<Buffer>(pqskip_refresh_next_retired, raw())) {
            names.emplace_back(name->view());
        }
        return names;
    }

    /// Whether a file in the index's folder is a segment that a run left behind. Delete it once the manifest is stored.
    [[nodiscard]] bool is_orphan(std::string_view name, std::chrono::milliseconds age, bool holds_lock) {
        const auto age_ms = static_cast<uint64_t>(age.count() < 0 ? 0 : age.count());
        return detail::get<uint8_t>(pqskip_refresh_is_orphan, raw(), name.data(), name.size(), age_ms, holds_lock) != 0;
    }

    /// The columns that the index has from now on.
    [[nodiscard]] std::vector<WantedColumn> wanted_columns() {
        return detail::wanted_columns(pqskip_refresh_wanted_columns, raw());
    }

    [[nodiscard]] RefreshCounts counts() {
        const auto count = [&](pqskip_refresh_property property) {
            return static_cast<size_t>(detail::get<int64_t>(pqskip_refresh_get, raw(), property));
        };
        return {count(PQSKIP_REFRESH_CURRENT), count(PQSKIP_REFRESH_READ), count(PQSKIP_REFRESH_REBOUND),
                count(PQSKIP_REFRESH_FORGOTTEN), count(PQSKIP_REFRESH_MERGED_SEGMENTS)};
    }
};

/// Who may read something. An index or a cache reveals values, so it is for only those who may read all that it covers.
/// Join with & those of each covered file, of each folder above one that is not also above the index, and of the file
/// that you replace.
class Readers {
public:
    /// Every user.
    Readers() noexcept = default;

    /// `mode` is POSIX's, and `group` is any number that tells groups apart.
    [[nodiscard]] static Readers of_file(uint32_t mode, uint64_t group, bool has_acl) {
        return Readers(detail::get<pqskip_readers>(pqskip_readers_of, mode, group, has_acl, false));
    }
    [[nodiscard]] static Readers of_folder(uint32_t mode, uint64_t group, bool has_acl) {
        return Readers(detail::get<pqskip_readers>(pqskip_readers_of, mode, group, has_acl, true));
    }

    [[nodiscard]] Readers operator&(Readers other) const {
        return Readers(detail::get<pqskip_readers>(pqskip_readers_and, raw_, other.raw_));
    }

    /// The one group that may read, if there is one. Give it what you write, if you can.
    [[nodiscard]] std::optional<uint64_t> group() const noexcept {
        return raw_.kind == PQSKIP_READERS_GROUP ? std::optional(raw_.group) : std::nullopt;
    }

    /// The widest mode for what you write, if that belongs to `its_group`. Narrow it by the umask, and by the mode of
    /// the file that it replaces.
    [[nodiscard]] uint32_t file_mode(uint64_t its_group) const {
        return detail::get<uint32_t>(pqskip_readers_mode, raw_, its_group, false);
    }
    [[nodiscard]] uint32_t folder_mode(uint64_t its_group) const {
        return detail::get<uint32_t>(pqskip_readers_mode, raw_, its_group, true);
    }

private:
    explicit Readers(pqskip_readers raw) noexcept : raw_(raw) {}

    pqskip_readers raw_{PQSKIP_READERS_EVERYONE, 0};
};

}  // namespace pqskip

#endif
