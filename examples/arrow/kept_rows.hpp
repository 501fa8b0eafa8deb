// Reads some rows of a file through Arrow, from only the pages that hold them.
//
// Arrow's reader takes no selection of rows. But it gets each chunk's pages from a ParquetFileReader::Contents, so this
// gives it one whose chunks hold only the wanted pages, and then slices the rows out of what it decodes.
#pragma once

#include <arrow/io/memory.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "support.hpp"

/// One row group, with a chunk for each leaf.
class WantedRowGroup : public parquet::RowGroupReader::Contents {
public:
    WantedRowGroup(File file, std::shared_ptr<parquet::FileMetaData> footer, std::span<const pqskip::ChunkPages> chunks)
        : file_(file), footer_(footer), group_(footer->RowGroup(chunks[0].row_group)), chunks_(chunks) {}

    std::unique_ptr<parquet::PageReader> GetColumnPageReader(int leaf) override {
        arrow::BufferVector pages;
        for (const auto &range : chunks_[leaf].wanted) {
            pages.push_back(unwrap(file_->ReadAt(range.offset, range.length)));
        }
        const auto stream = std::make_shared<arrow::io::BufferReader>(unwrap(arrow::ConcatenateBuffers(pages)));
        const auto chunk = group_->ColumnChunk(leaf);
        const bool always_compressed =
            footer_->writer_version().VersionLt(parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
        return parquet::PageReader::Open(stream, chunk->num_values(), chunk->compression(), properties_,
                                         *footer_->schema()->Column(leaf), always_compressed);
    }

    const parquet::RowGroupMetaData *metadata() const override { return group_.get(); }
    const parquet::ReaderProperties *properties() const override { return &properties_; }

private:
    File file_;
    std::shared_ptr<parquet::FileMetaData> footer_;
    std::unique_ptr<parquet::RowGroupMetaData> group_;
    std::span<const pqskip::ChunkPages> chunks_;
    parquet::ReaderProperties properties_;
};

/// The row groups of `chunks`, which has one for each leaf of each.
class WantedFile : public parquet::ParquetFileReader::Contents {
public:
    WantedFile(File file, std::shared_ptr<parquet::FileMetaData> footer, std::span<const pqskip::ChunkPages> chunks)
        : file_(file), footer_(footer), chunks_(chunks) {}

    std::shared_ptr<parquet::RowGroupReader> GetRowGroup(int row_group) override {
        const auto chunks = std::ranges::equal_range(chunks_, size_t(row_group), {}, &pqskip::ChunkPages::row_group);
        return std::make_shared<parquet::RowGroupReader>(std::make_unique<WantedRowGroup>(file_, footer_, chunks));
    }

    std::shared_ptr<parquet::FileMetaData> metadata() const override { return footer_; }
    std::shared_ptr<parquet::PageIndexReader> GetPageIndexReader() override { return nullptr; }
    parquet::BloomFilterReader &GetBloomFilterReader() override { throw std::logic_error("pqskip reads the filters"); }
    void Close() override {}

private:
    File file_;
    std::shared_ptr<parquet::FileMetaData> footer_;
    std::span<const pqskip::ChunkPages> chunks_;
};

/// Appends to `slices` those of `rows` that lie in `values`, which are the rows of the chunk's wanted pages.
inline void slice_rows(const arrow::ChunkedArray &values, const pqskip::ChunkPages &chunk,
                       pqskip::Span<const pqskip::RowRange> rows, arrow::ArrayVector &slices) {
    uint64_t decoded = 0;
    for (const pqskip::Page &page : chunk.pages) {
        if (!page.is_wanted) continue;
        const uint64_t page_end = page.first_row + page.row_count;
        auto range = std::ranges::upper_bound(rows, page.first_row, {}, &pqskip::RowRange::end);
        for (; range != rows.end() && range->start < page_end; ++range) {
            const uint64_t start = std::max(range->start, page.first_row), end = std::min(range->end, page_end);
            const auto slice = values.Slice(decoded + start - page.first_row, end - start);
            slices.insert(slices.end(), slice->chunks().begin(), slice->chunks().end());
        }
        decoded += page.row_count;
    }
    if (decoded != uint64_t(values.length())) throw std::runtime_error("the pages have the wrong number of rows");
}

/// Makes a chunk one wanted page.
inline void want_whole(pqskip::ChunkPages &chunk, const pqskip::Footer &footer) {
    const auto group = footer.row_group(chunk.row_group);
    const auto stored = footer.chunk(chunk.row_group, chunk.leaf);
    const uint64_t offset = stored.offset, length = stored.compressed_bytes;
    chunk.pages = {{offset, length, uint64_t(group.first_row), uint64_t(group.row_count), false, true}};
    chunk.wanted = {{0, offset, length}};
}

/// `rows` of a file, with all their columns. `read` serves the file and, if `indexed` is given, its index.
inline std::shared_ptr<arrow::Table> read_rows(const File &file, std::shared_ptr<parquet::FileMetaData> metadata,
                                               const pqskip::Footer &footer, pqskip::Span<const pqskip::RowRange> rows,
                                               const std::optional<pqskip::IndexedFile> &indexed, auto read) {
    std::vector<size_t> leaves(footer.leaf_count());
    std::iota(leaves.begin(), leaves.end(), 0);
    auto chunks = pqskip::find_pages(footer, rows, leaves, indexed).run(read);

    // The leaves of a struct or a map are decoded in step, and their pages need not align.
    const auto same_field = [&](size_t leaf, size_t other) {
        const auto *schema = metadata->schema();
        return other < leaves.size() && schema->GetColumnRoot(leaf) == schema->GetColumnRoot(other);
    };
    for (auto &chunk : chunks) {
        if (same_field(chunk.leaf, chunk.leaf - 1) || same_field(chunk.leaf, chunk.leaf + 1)) want_whole(chunk, footer);
    }

    auto pages = std::make_unique<parquet::ParquetFileReader>();
    pages->Open(std::make_unique<WantedFile>(file, metadata, chunks));
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    const auto reader =
        unwrap(parquet::arrow::FileReader::Make(arrow::default_memory_pool(), std::move(pages), properties));
    std::shared_ptr<arrow::Schema> schema;
    PARQUET_THROW_NOT_OK(reader->GetSchema(&schema));

    std::vector<arrow::ArrayVector> slices(schema->num_fields());
    int field = 0;
    for (const auto &chunk : chunks) {
        if (same_field(chunk.leaf, chunk.leaf - 1)) continue;
        field = chunk.leaf == 0 ? 0 : field + 1;
        std::shared_ptr<arrow::ChunkedArray> values;
        PARQUET_THROW_NOT_OK(reader->RowGroup(chunk.row_group)->Column(field)->Read(&values));
        slice_rows(*values, chunk, rows, slices[field]);
    }
    arrow::ChunkedArrayVector columns;
    for (const auto &column : schema->fields()) {
        columns.push_back(unwrap(arrow::ChunkedArray::Make(slices[columns.size()], column->type())));
    }
    return arrow::Table::Make(schema, columns);
}
