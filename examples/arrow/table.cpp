// Brings the index of a folder of Parquet files up to date, and prints the rows whose column holds some text.
#include <arrow/compute/api.h>
#include <arrow/filesystem/localfs.h>
#include <fcntl.h>
#include <sys/file.h>

#include <iostream>
#include <thread>

#include "kept_rows.hpp"

namespace {

arrow::fs::LocalFileSystem disk;

bool belongs(const std::string &name, const std::string &path) {
    const auto membership = pqskip::membership_of(name);
    if (membership != pqskip::Membership::DataIfParquet) return membership == pqskip::Membership::Data;
    return pqskip::starts_as_parquet(*unwrap(unwrap(disk.OpenInputFile(path))->ReadAt(0, 4)));
}

struct Table : IndexOfFolder {
    explicit Table(const std::filesystem::path &folder) : IndexOfFolder(disk, folder) {
        for (const auto &entry : std::filesystem::recursive_directory_iterator(folder)) {
            const std::string name = entry.path().lexically_relative(folder);
            if (!entry.is_regular_file() || !belongs(name, entry.path())) continue;
            const auto file = local_file(entry.path());
            std::this_thread::sleep_for(file.settles_in());
            listing.add(place.prefix + name, entry.file_size(), file.tags());
            paths.push_back(entry.path());
        }
    }

    pqskip::Listing listing;
    std::vector<std::string> paths;
};

/// Gives the index a file's values, a page at a time, so that it can tell the pages apart.
void index_file(const pqskip::SegmentBuilder &segment, size_t number, const std::string &path) {
    const File file = unwrap(disk.OpenInputFile(path));
    const auto read = [&](pqskip::Range range) { return read_range(file, range); };
    const auto reader = open_reader(file);
    const auto footer = read_footer(file, *reader->parquet_reader()->metadata());
    const auto builder = segment.file_decoder(number, footer).run(read);
    const pqskip::RowRange every_row[] = {{0, footer.row_count()}};
    for (const auto &stored : pqskip::find_pages(footer, every_row, builder.leaves_to_read()).run(read)) {
        const auto values = unwrap(reader->ReadRowGroup(stored.row_group, {int(stored.leaf)}))->column(0);
        auto chunk = builder.open_chunk(stored.row_group, stored.leaf);
        for (const pqskip::Page &page : stored.pages) {
            const auto rows = values->Slice(page.first_row - stored.pages[0].first_row, page.row_count);
            for (const auto &array : rows->chunks()) {
                const Exported exported(*array);
                chunk.add_arrow(exported.schema, exported.array);
            }
            chunk.end_page();
        }
        chunk.close();
    }
    segment.close_file(number, local_file(path).tags());
}

/// Stores a segment, and returns its report.
pqskip::Buffer run_task(const Table &table, const pqskip::Task &task) {
    const pqskip::SegmentBuilder segment(task);
    const auto files = task.files();
    for (size_t i = 0; i < files.size(); ++i) index_file(segment, i, table.place.table + '/' + files[i].name);

    const auto out = unwrap(disk.OpenOutputStream(table.path(segment.name())));
    const auto no_scratch = [](uint64_t) -> File { throw std::logic_error("nothing was spilled"); };
    auto report = segment.write(table.reader(no_scratch), [&](auto bytes) { PARQUET_THROW_NOT_OK(out->Write(bytes)); });
    PARQUET_THROW_NOT_OK(out->Close());
    return report;
}

void update_index(Table &table, const std::string &column) {
    pqskip::Refresh refresh(table.index, table.listing,
                            pqskip::IndexChanges().add({column}, pqskip::IndexKind::Substrings));
    refresh.forget_unlisted(table.place.prefix);
    for (auto tasks = refresh.next_tasks(); !tasks.empty(); tasks = refresh.next_tasks()) {
        for (const pqskip::Task &task : tasks) refresh.complete(task, run_task(table, task));
    }
    if (const auto manifest = refresh.manifest()) {
        replace_file(disk, table.path(pqskip::manifest_name), manifest->view());
        for (const std::string &name : refresh.take_retired()) std::filesystem::remove(table.path(name));
        table.index = pqskip::TableIndex::open(*manifest);
    }
    std::cout << "indexed " << refresh.counts().read << " of " << table.paths.size() << " files\n";
}

void print_matches(Table &table, const std::string &column, const std::string &text) {
    table.listing.use_index(table.index.value());
    const pqskip::FileSet files(table.listing);
    const auto open = [&](uint64_t source) { return unwrap(disk.OpenInputFile(table.paths[source / 2])); };

    const pqskip::Request request(pqskip::Column(column).contains(text));
    pqskip::prune(files, request).run(table.reader(open), [&](pqskip::FileVerdicts answer) {
        if (answer.error) throw std::runtime_error(table.paths[answer.file] + ": " + answer.error->what());
        if (!answer.is_kept) return;
        const File file = open(2 * answer.file);
        const auto rows = read_rows(file, parquet::ReadMetaData(file), files.footer(answer.file).value(),
                                    answer.verdicts.value().rows(), {},
                                    [&](auto range) { return read_range(file, range); });

        // pqskip says which rows may match. Arrow says which do.
        const auto values = rows->GetColumnByName(column);
        if (!values) return;
        const arrow::compute::MatchSubstringOptions options(text);
        const auto mask = unwrap(arrow::compute::CallFunction("match_substring", {values}, &options));
        const auto matches = unwrap(arrow::compute::Filter(rows, mask)).table();
        std::cout << table.paths[answer.file] << ": " << matches->num_rows() << " of " << rows->num_rows()
                  << " kept rows match\n" << matches->ToString();
    });
}

/// Takes the lock that `pqskip index` takes, until the process ends.
void lock_index(const std::string &folder) {
    const std::string index = pqskip::find_index(folder, IndexOfFolder::exists).folder;
    std::filesystem::create_directory(index);
    if (flock(open(index.c_str(), O_RDONLY), LOCK_EX) != 0) throw std::system_error(errno, std::generic_category());
}

}  // namespace

int main(int argc, char **argv) {
    if (argc != 4) {
        std::cerr << "usage: arrow_table FOLDER COLUMN TEXT\n";
        return 2;
    }
    // An index reveals values. pqskip::Readers says who else may read it.
    umask(077);
    try {
        PARQUET_THROW_NOT_OK(arrow::compute::Initialize());
        const auto folder = std::filesystem::canonical(argv[1]);
        lock_index(folder);
        Table table(folder);
        update_index(table, argv[2]);
        print_matches(table, argv[2], argv[3]);
    } catch (const std::exception &failure) {
        std::cerr << argv[1] << ": " << failure.what() << '\n';
        return 1;
    }
}
