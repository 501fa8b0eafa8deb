// All that an engine built on Arrow needs, to prune with pqskip and to index for it. Failures are thrown.
#pragma once

#include <arrow/c/bridge.h>
#include <arrow/c/helpers.h>
#include <arrow/filesystem/filesystem.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>

#include <chrono>
#include <pqskip.hpp>

using File = std::shared_ptr<arrow::io::RandomAccessFile>;

/// The value of an Arrow result, or an exception.
template <class T>
T unwrap(arrow::Result<T> result) {
    PARQUET_THROW_NOT_OK(result.status());
    return result.MoveValueUnsafe();
}

/// An array as the structs of the C Data Interface, which pqskip borrows.
struct Exported {
    explicit Exported(const arrow::Array &values) { PARQUET_THROW_NOT_OK(arrow::ExportArray(values, &array, &schema)); }
    Exported(const Exported &) = delete;
    ~Exported() {
        ArrowArrayRelease(&array);
        ArrowSchemaRelease(&schema);
    }

    ArrowSchema schema;
    ArrowArray array;
};

inline pqskip::FileTags tags_of(const arrow::fs::FileInfo &info) {
    return {.mtime_ms = std::chrono::floor<std::chrono::milliseconds>(info.mtime().time_since_epoch()).count()};
}

/// Reads a range, and lends Arrow's buffer to pqskip without a copy.
inline pqskip::Loan read_range(const File &file, pqskip::Range range) {
    const auto buffer = unwrap(file->ReadAt(range.offset, range.length));
    return {*buffer, buffer};
}

inline pqskip::Footer read_footer(const File &file) {
    return pqskip::Footer::decoder(unwrap(file->GetSize())).run([&](auto range) { return read_range(file, range); });
}

/// Which row groups of `file` may match, by its statistics, its bloom filters and its sidecar if it has one.
inline pqskip::Verdicts prune(arrow::fs::FileSystem &fs, const arrow::fs::FileInfo &info, const File &file,
                              const pqskip::Predicate &predicate) {
    const auto footer = read_footer(file);
    const File sidecar = fs.OpenInputFile(pqskip::sidecar_path(info.path())).ValueOr(nullptr);
    auto decoder = sidecar ? pqskip::prune(footer, predicate, unwrap(sidecar->GetSize()), tags_of(info))
                           : pqskip::prune(footer, predicate);
    return decoder.run([&](auto range) { return read_range(range.source == 0 ? file : sidecar, range); });
}

/// Builds a sidecar that finds substrings of a text column, from the arrays that Arrow reads.
inline pqskip::Buffer build_index(const arrow::fs::FileInfo &info, const File &file, const std::string &column) {
    const auto footer = read_footer(file);
    const auto reader = unwrap(parquet::arrow::OpenFile(file, arrow::default_memory_pool()));
    const auto leaf = footer.find_leaf(pqskip::Column(column));
    if (!leaf) throw std::runtime_error("there is no column " + column);

    pqskip::IndexBuilder builder(footer, tags_of(info));
    builder.add_column(*leaf, pqskip::IndexKind::Substrings);
    for (int row_group = 0; row_group < reader->num_row_groups(); ++row_group) {
        const auto table = unwrap(reader->ReadRowGroup(row_group, {static_cast<int>(*leaf)}));
        auto chunk = builder.open_chunk(row_group, *leaf);
        for (const auto &values : table->column(0)->chunks()) {
            const Exported exported(*values);
            chunk.add_arrow(exported.schema, exported.array);
        }
        chunk.close();
    }
    return builder.finish();
}
