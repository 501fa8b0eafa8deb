// Prints the row groups of a log file that may hold a trace: prune_cpp samples/logs.parquet 4bf92f3577b34da6
#include <filesystem>
#include <fstream>
#include <iostream>
#include <pqskip.hpp>

static void print_kept(const std::filesystem::path &path, std::string_view trace_id) {
    std::ifstream file(path, std::ios::binary);
    const auto read = [&](pqskip::Range range) {
        std::string bytes(range.length, '\0');
        if (!file.seekg(range.offset).read(bytes.data(), range.length)) throw std::runtime_error("cannot read");
        return bytes;
    };

    const auto footer = pqskip::Footer::decoder(std::filesystem::file_size(path)).run(read);
    const auto predicate = pqskip::Column("trace_id") == trace_id && pqskip::Column("user_id") > 0;
    const auto verdicts = pqskip::prune(footer, pqskip::Request(predicate)).run(read);

    for (const size_t row_group : verdicts.kept()) std::cout << "read row group " << row_group << '\n';
    for (const std::string &warning : verdicts.warnings()) std::cerr << "warning: " << warning << '\n';
}

int main(int argc, char **argv) {
    if (argc != 3) {
        std::cerr << "usage: prune_cpp FILE TRACE_ID\n";
        return 2;
    }
    try {
        print_kept(argv[1], argv[2]);
    } catch (const std::exception &failure) {
        std::cerr << argv[1] << ": " << failure.what() << '\n';
        return 1;
    }
}
