// Runs a query through Arrow's Parquet reader, without pqskip and with it, and checks that the rows are the same.
#include <arrow/array/builder_binary.h>
#include <arrow/compute/api.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "counting.hpp"
#include "kept_rows.hpp"

namespace {

namespace compute = arrow::compute;

constexpr const char *usage = R"(usage: arrow_scan FILE COLUMN in VALUE...     the rows that equal one of the values
       arrow_scan FILE COLUMN contains TEXT   the rows that hold the text
)";

/// One condition, as Arrow evaluates it and as pqskip prunes by it.
struct Query {
    std::string column;
    std::string function;
    std::unique_ptr<compute::FunctionOptions> options;
    pqskip::Predicate predicate;
};

Query contains(const std::string &column, const std::string &text) {
    return {column, "match_substring", std::make_unique<compute::MatchSubstringOptions>(text),
            pqskip::Column(column).contains(text)};
}

Query is_in(const arrow::Field &field, const std::vector<std::string> &texts) {
    arrow::StringBuilder strings;
    PARQUET_THROW_NOT_OK(strings.AppendValues(texts));
    const auto values = unwrap(compute::Cast(*unwrap(strings.Finish()), field.type()));

    const Exported exported(*values);
    pqskip::ScalarList list;
    list.add_arrow(exported.schema, exported.array);
    return {field.name(), "is_in", std::make_unique<compute::SetLookupOptions>(values),
            pqskip::Column(field.name()).in(list)};
}

std::shared_ptr<arrow::Field> find_field(const std::string &path, const std::string &column) {
    std::shared_ptr<arrow::Schema> schema;
    PARQUET_THROW_NOT_OK(open_reader(unwrap(arrow::fs::LocalFileSystem().OpenInputFile(path)))->GetSchema(&schema));
    PARQUET_THROW_NOT_OK(schema->CanReferenceFieldByName(column));
    return schema->GetFieldByName(column);
}

/// The rows of a file that may match, by its own evidence and by its table's index if that covers it.
std::shared_ptr<arrow::Table> read_kept(arrow::fs::FileSystem &fs, const std::filesystem::path &path, const File &file,
                                        const pqskip::Predicate &predicate, std::vector<std::string> &warnings) {
    const IndexOfFolder table(fs, path.parent_path());
    const auto read = table.reader([&](uint64_t) { return file; });
    const auto metadata = parquet::ReadMetaData(file);
    const auto footer = read_footer(file, *metadata);
    const std::string name = table.place.prefix + path.filename().string();
    const auto indexed =
        table.index ? table.index->file(name, footer.file_size(), local_file(path).tags()) : std::nullopt;

    pqskip::Request request(predicate);
    if (indexed) request.indexed_file(*indexed);
    const auto verdicts = pqskip::prune(footer, request).run(read);
    warnings = verdicts.warnings();
    return read_rows(file, metadata, footer, verdicts.rows(), indexed, read);
}

struct Scan {
    std::shared_ptr<arrow::Table> rows;
    int64_t rows_read;
    int64_t bytes;
    std::chrono::duration<double, std::milli> time;
    std::vector<std::string> warnings;
};

/// Opens the file and returns the matching rows, with all their columns.
Scan scan(const std::string &path, const Query &query, bool pruned) {
    const auto start = std::chrono::steady_clock::now();
    CountingFileSystem fs;
    const File file = unwrap(fs.OpenInputFile(path));
    std::vector<std::string> warnings;
    const auto read =
        pruned ? read_kept(fs, path, file, query.predicate, warnings) : unwrap(open_reader(file)->ReadTable());

    const auto values = read->GetColumnByName(query.column);
    const auto mask = unwrap(compute::CallFunction(query.function, {values}, query.options.get()));
    return {unwrap(compute::Filter(read, mask)).table(), read->num_rows(), fs.bytes_read(),
            std::chrono::steady_clock::now() - start, warnings};
}

/// Prints the median of five scans, and returns its rows.
std::shared_ptr<arrow::Table> report(const std::string &path, const Query &query, bool pruned) {
    std::vector<Scan> scans;
    for (int run = 0; run < 5; ++run) scans.push_back(scan(path, query, pruned));
    std::ranges::sort(scans, {}, &Scan::time);
    const Scan &median = scans[scans.size() / 2];

    for (const std::string &warning : median.warnings) std::fprintf(stderr, "warning: %s\n", warning.c_str());
    std::printf("%s pqskip: rows=%jd kept=%jd bytes=%jd ms=%.2f\n", pruned ? "with" : "without",
                intmax_t{median.rows->num_rows()}, intmax_t{median.rows_read}, intmax_t{median.bytes},
                median.time.count());
    return median.rows;
}

void compare(const std::string &path, const Query &query) {
    const auto all = report(path, query, false);
    const auto pruned = report(path, query, true);
    if (!all->Equals(*pruned)) throw std::runtime_error("the rows differ");
    std::puts("the rows are the same");
}

/// Returns false if the arguments make no command.
bool run(const std::string &path, const std::string &column, std::string_view verb,
         const std::vector<std::string> &values) {
    PARQUET_THROW_NOT_OK(compute::Initialize());
    if (verb == "in" && !values.empty()) {
        compare(path, is_in(*find_field(path, column), values));
    } else if (verb == "contains" && values.size() == 1) {
        compare(path, contains(find_field(path, column)->name(), values[0]));
    } else {
        return false;
    }
    return true;
}

}  // namespace

int main(int argc, char **argv) {
    try {
        if (argc >= 4 && run(std::filesystem::absolute(argv[1]).string(), argv[2], argv[3], {argv + 4, argv + argc})) {
            return 0;
        }
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s: %s\n", argv[1], failure.what());
        return 1;
    }
    std::fputs(usage, stderr);
    return 2;
}
