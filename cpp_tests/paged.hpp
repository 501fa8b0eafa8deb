// The paged files, whose values c_tests/paged.h lists, and a table of copies of one, with its index in memory.
#ifndef PQSKIP_TEST_PAGED_HPP
#define PQSKIP_TEST_PAGED_HPP

#include <map>

#include "sample.hpp"

namespace paged {

constexpr size_t key = 1, level = 2;
constexpr uint64_t page_rows = 500;

/// The pages that have a kept row.
inline Groups pages(const pqskip::Verdicts &verdicts) {
    Groups list;
    for (const pqskip::RowRange rows : verdicts.rows()) {
        for (uint64_t page = rows.start / page_rows; page * page_rows < rows.end; ++page) list.push_back(page);
    }
    return list;
}

class Table {
public:
    explicit Table(const std::string &file = "paged.parquet") : bytes(project_file("c_tests/" + file)) {}

    static std::string name(size_t file) { return "day=" + std::to_string(file) + "/part.parquet"; }

    pqskip::Listing listing() const {
        pqskip::Listing files;
        for (size_t i = 0; i < file_count; ++i) files.add(name(i), bytes.size(), tags);
        return files;
    }

    auto reader() const {
        return [this](pqskip::Range range) {
            const auto segment = pqskip::segment_name(range.source);
            return (segment ? segments.at(*segment) : bytes).substr(range.offset, range.length);
        };
    }

    Groups kept(const pqskip::Request &request) const { return pages(pqskip::prune(footer, request).run(reader())); }
    Groups kept(const pqskip::Predicate &predicate) const { return kept(pqskip::Request(predicate)); }

    /// Stores the task's segment, and returns its report.
    pqskip::Buffer run(const pqskip::Task &task) {
        const pqskip::SegmentBuilder segment(pqskip::Task::decode(task.encode()));
        std::string scratch, stored;
        for (size_t file = 0; file < task.files().size(); ++file) {
            feed(segment.file_decoder(file, footer).run(reader()));
            segment.close_file(file, tags);
            if (const auto spill = segment.spill(0)) {
                EXPECT_EQ(spill->offset, scratch.size());
                scratch += spill->bytes.view();
            }
        }
        const auto read = [&](pqskip::Range range) {
            return range.source == 0 ? scratch.substr(range.offset, range.length) : reader()(range);
        };
        auto report = segment.write(read, [&](std::string_view piece) { stored += piece; });
        segments[segment.name()] = stored;
        return report;
    }

    /// Indexes `key`, with a task for each file.
    pqskip::RefreshCounts refresh() {
        pqskip::Refresh refresh(index, listing(), pqskip::IndexChanges().add({"key"}, pqskip::IndexKind::Bloom));
        pqskip::Listing stored;
        for (const auto &[segment, contents] : segments) stored.add(segment, contents.size());
        refresh.check_folder(stored);
        refresh.forget_unlisted("");
        refresh.set_batch(1, UINT64_MAX);
        for (auto tasks = refresh.next_tasks(); !tasks.empty(); tasks = refresh.next_tasks()) {
            for (const pqskip::Task &task : tasks) refresh.complete(task, run(task));
        }
        if (const auto manifest = refresh.manifest()) index = pqskip::TableIndex::open(*manifest);
        for (const std::string &retired : refresh.take_retired()) segments.erase(retired);
        return refresh.counts();
    }

    std::string bytes;
    pqskip::Footer footer = pqskip::Footer::from_file(bytes);
    size_t file_count = 3;
    pqskip::FileTags tags{1, ""};
    std::optional<pqskip::TableIndex> index;
    std::map<std::string, std::string> segments;

private:
    void feed(const pqskip::IndexBuilder &builder) const {
        const Table located;
        const pqskip::RowRange every_row[] = {{0, footer.row_count()}};
        const auto leaves = builder.leaves_to_read();
        for (const auto &stored : pqskip::find_pages(located.footer, every_row, leaves).run(located.reader())) {
            auto chunk = builder.open_chunk(stored.row_group, stored.leaf);
            for (const pqskip::Page &page : stored.pages) {
                std::vector<int64_t> keys;
                for (uint64_t row = 0; row < page_rows; ++row) {
                    keys.push_back(static_cast<int64_t>(row * 8 + page.first_row / page_rows));
                }
                chunk.add_i64s(keys);
                chunk.end_batch();
                chunk.end_page();
                chunk.add_stored_bytes(bytes.substr(page.offset, page.length));
            }
            chunk.close();
            if (builder.needs_pages(stored.row_group, key)) builder.set_pages(stored.row_group, key, stored.pages);
        }
    }
};

}  // namespace paged

#endif
