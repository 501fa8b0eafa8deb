// What both examples need of Arrow and of the local disk. Failures are thrown.
#pragma once

#include <arrow/c/bridge.h>
#include <arrow/c/helpers.h>
#include <arrow/filesystem/filesystem.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>
#include <sys/stat.h>

#include <filesystem>
#include <pqskip.hpp>
#include <system_error>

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

inline pqskip::LocalFile local_file(const std::string &path) {
    struct stat status;
    if (stat(path.c_str(), &status) != 0) throw std::system_error(errno, std::generic_category(), path);
    const auto micros = [](timespec time) { return int64_t{time.tv_sec} * 1'000'000 + time.tv_nsec / 1'000; };
    return {status.st_ino, micros(status.st_mtim), micros(status.st_ctim)};
}

/// Reads a range, and lends Arrow's buffer to pqskip without a copy.
inline pqskip::Loan read_range(const File &file, pqskip::Range range) {
    const auto buffer = unwrap(file->ReadAt(range.offset, range.length));
    return {*buffer, buffer};
}

/// Arrow has found the footer, so this reads just that, with the 8 bytes after it.
inline pqskip::Footer read_footer(const File &file, const parquet::FileMetaData &metadata) {
    return pqskip::Footer::decoder(unwrap(file->GetSize()), {.footer_guess = metadata.size() + 8})
        .run([&](auto range) { return read_range(file, range); });
}

inline std::unique_ptr<parquet::arrow::FileReader> open_reader(const File &file) {
    return unwrap(parquet::arrow::OpenFile(file, arrow::default_memory_pool()));
}

/// Replaces a file in one step, so that no reader meets half of it.
inline void replace_file(arrow::fs::FileSystem &fs, const std::string &path, std::string_view bytes) {
    const auto out = unwrap(fs.OpenOutputStream(path + ".draft"));
    PARQUET_THROW_NOT_OK(out->Write(bytes));
    PARQUET_THROW_NOT_OK(out->Close());
    PARQUET_THROW_NOT_OK(fs.Move(path + ".draft", path));
}

/// Where the index of a folder's table lives, and the index itself if there is one.
struct IndexOfFolder {
    IndexOfFolder(arrow::fs::FileSystem &file_system, const std::string &folder)
        : fs(file_system), place(pqskip::find_index(folder, exists)) {
        if (!exists(path(pqskip::manifest_name))) return;
        const File manifest = unwrap(fs.OpenInputFile(path(pqskip::manifest_name)));
        index = pqskip::TableIndex::open(*unwrap(manifest->ReadAt(0, unwrap(manifest->GetSize()))));
    }

    static bool exists(const std::string &file) { return std::filesystem::exists(file); }

    std::string path(const std::string &name) const { return place.folder + '/' + name; }

    /// Reads a range of one of its segments, or else of the file that `other(source)` gives.
    auto reader(auto other) const {
        return [this, other](pqskip::Range range) {
            const auto segment = pqskip::segment_name(range.source);
            return read_range(segment ? unwrap(fs.OpenInputFile(path(*segment))) : other(range.source), range);
        };
    }

    arrow::fs::FileSystem &fs;
    pqskip::IndexPlace place;
    std::optional<pqskip::TableIndex> index;
};
