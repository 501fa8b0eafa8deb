// Runs a query through Arrow's Parquet reader, without pqskip and with it, and checks that the rows are the same.
#include <arrow/array/builder_binary.h>
#include <arrow/compute/api.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <numeric>

#include "counting.hpp"
#include "pruning.hpp"

namespace {

namespace compute = arrow::compute;

constexpr const char *usage = R"(usage: arrow_scan FILE COLUMN in VALUE...     the rows that equal one of the values
       arrow_scan FILE COLUMN contains TEXT   the rows that hold the text
       arrow_scan FILE COLUMN index           write a sidecar for substring searches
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

std::unique_ptr<parquet::arrow::FileReader> open_reader(const File &file) {
    return unwrap(parquet::arrow::OpenFile(file, arrow::default_memory_pool()));
}

std::shared_ptr<arrow::Field> find_field(const std::string &path, const std::string &column) {
    std::shared_ptr<arrow::Schema> schema;
    PARQUET_THROW_NOT_OK(open_reader(unwrap(arrow::fs::LocalFileSystem().OpenInputFile(path)))->GetSchema(&schema));
    PARQUET_THROW_NOT_OK(schema->CanReferenceFieldByName(column));
    return schema->GetFieldByName(column);
}

struct Scan {
    std::shared_ptr<arrow::Table> rows;
    size_t row_groups;
    int64_t bytes;
    std::chrono::duration<double, std::milli> time;
    std::vector<std::string> warnings;
};

/// Opens the file and returns the matching rows, with all their columns.
Scan scan(const std::string &path, const Query &query, bool pruned) {
    const auto start = std::chrono::steady_clock::now();
    CountingFileSystem fs;
    const auto info = unwrap(fs.GetFileInfo(path));
    const File file = unwrap(fs.OpenInputFile(path));
    const auto reader = open_reader(file);

    std::vector<int> row_groups(reader->num_row_groups());
    std::iota(row_groups.begin(), row_groups.end(), 0);
    std::vector<std::string> warnings;
    if (pruned) {
        const auto verdicts = prune(fs, info, file, query.predicate);
        row_groups = verdicts.kept<int>();
        warnings = verdicts.warnings();
    }
    const auto batches = unwrap(reader->GetRecordBatchReader(row_groups));

    arrow::RecordBatchVector matches;
    while (const auto batch = unwrap(batches->Next())) {
        const auto values = batch->GetColumnByName(query.column);
        const auto mask = unwrap(compute::CallFunction(query.function, {values}, query.options.get()));
        matches.push_back(unwrap(compute::Filter(batch, mask)).record_batch());
    }
    return {unwrap(arrow::Table::FromRecordBatches(batches->schema(), matches)), row_groups.size(), fs.bytes_read(),
            std::chrono::steady_clock::now() - start, warnings};
}

/// Prints the median of five scans, and returns its rows.
std::shared_ptr<arrow::Table> report(const std::string &path, const Query &query, bool pruned) {
    std::vector<Scan> scans;
    for (int run = 0; run < 5; ++run) scans.push_back(scan(path, query, pruned));
    std::ranges::sort(scans, {}, &Scan::time);
    const Scan &median = scans[scans.size() / 2];

    for (const std::string &warning : median.warnings) std::fprintf(stderr, "warning: %s\n", warning.c_str());
    std::printf("%s pqskip: rows=%jd row_groups=%zu bytes=%jd ms=%.2f\n", pruned ? "with" : "without",
                intmax_t{median.rows->num_rows()}, median.row_groups, intmax_t{median.bytes}, median.time.count());
    return median.rows;
}

void compare(const std::string &path, const Query &query) {
    const auto all = report(path, query, false);
    const auto pruned = report(path, query, true);
    if (!all->Equals(*pruned)) throw std::runtime_error("the rows differ");
    std::puts("the rows are the same");
}

void write_index(const std::string &path, const std::string &column) {
    arrow::fs::LocalFileSystem fs;
    const auto info = unwrap(fs.GetFileInfo(path));
    const auto index = build_index(info, unwrap(fs.OpenInputFile(path)), column);
    if (unwrap(fs.GetFileInfo(path)) != info) throw std::runtime_error("the file changed while it was being read");

    // A reader must never meet half a sidecar.
    const std::string sidecar = pqskip::sidecar_path(path), draft = sidecar + ".tmp";
    PARQUET_THROW_NOT_OK(fs.CreateDir(std::filesystem::path(sidecar).parent_path().string()));
    const auto out = unwrap(fs.OpenOutputStream(draft));
    PARQUET_THROW_NOT_OK(out->Write(index.view()));
    PARQUET_THROW_NOT_OK(out->Close());
    PARQUET_THROW_NOT_OK(fs.Move(draft, sidecar));
    std::printf("wrote %zu bytes to %s\n", index.size(), sidecar.c_str());
}

/// Returns false if the arguments make no command.
bool run(const std::string &path, const std::string &column, std::string_view verb,
         const std::vector<std::string> &values) {
    PARQUET_THROW_NOT_OK(compute::Initialize());
    if (verb == "in" && !values.empty()) {
        compare(path, is_in(*find_field(path, column), values));
    } else if (verb == "contains" && values.size() == 1) {
        compare(path, contains(find_field(path, column)->name(), values[0]));
    } else if (verb == "index" && values.empty()) {
        write_index(path, column);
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
