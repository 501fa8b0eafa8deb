#include "sample.hpp"

using pqskip::Dataset;
using pqskip::Note;

/// Four files: the sample, something that is not Parquet, the sample again, and the sample with a column renamed.
class Files : public testing::Test {
protected:
    Files() {
        std::string renamed = sample::bytes();
        for (size_t at; (at = renamed.find("\x07message")) != std::string::npos;) renamed.replace(at + 1, 7, "payload");
        sources = {sample::bytes(), "", "not a Parquet file", "", sample::bytes(), "", renamed, ""};
    }

    Dataset open(pqskip::Bytes cache = {}) {
        pqskip::Listing listing;
        for (size_t i = 0; i < 4; ++i) {
            const std::string &sidecar = sources[2 * i + 1];
            listing.add("part-" + std::to_string(i), sources[2 * i].size(), {1000, ""},
                        sidecar.empty() ? std::nullopt : std::optional(sidecar.size()));
        }
        return run(Dataset::decoder(listing, cache));
    }

    template <class Result>
    Result run(pqskip::Decoder<Result> decoder) {
        return decoder.run([&](pqskip::Range range) {
            ++reads;
            return sources.at(range.source).substr(range.offset, range.length);
        });
    }

    std::vector<std::string> sources;
    size_t reads = 0;
};

TEST_F(Files, AreNumberedWithTheirRows) {
    const Dataset dataset = open();
    EXPECT_EQ(dataset.file_count(), 4u);
    EXPECT_EQ(dataset.row_count(), 4800u);

    const pqskip::DatasetFile file = dataset.file(2);
    EXPECT_EQ(file.name, "part-2");
    EXPECT_EQ(file.size, sample::bytes().size());
    EXPECT_EQ(file.sidecar_size, std::nullopt);
    EXPECT_EQ(file.first_row, 1600u);
    EXPECT_EQ(file.row_count, 1600u);
    EXPECT_EQ(file.row_group_count, 8u);
    EXPECT_EQ(dataset.file(1).row_count, std::nullopt);
    EXPECT_FAILS(CORRUPT, dataset.footer(1));

    const auto [file_index, row_group, row] = dataset.locate_row(1600 + 3 * 200 + 7);
    EXPECT_EQ((Groups{file_index, row_group, row}), (Groups{2, 3, 7}));
}

TEST_F(Files, ArePrunedTogetherAndKeptIfUnreadable) {
    const auto verdicts = run(pqskip::prune(open(), sample::trace_lookup()));
    EXPECT_EQ(verdicts.file_count(), 4u);
    EXPECT_EQ(verdicts.file(2).kept(), Groups{5});
    EXPECT_FAILS(CORRUPT, verdicts.file(1));

    const auto nothing = run(pqskip::prune(open(), pqskip::Column("user_id") < 0));
    EXPECT_FALSE(nothing.keeps_file(0));
    EXPECT_TRUE(nothing.keeps_file(1));
}

TEST_F(Files, UseASidecarWithOtherTagsOnlyIfAsked) {
    pqskip::IndexBuilder builder(sample::footer(), {999, ""});
    builder.add_column(sample::message, pqskip::IndexKind::Tokens);
    auto chunk = builder.open_chunk(0, sample::message);
    const std::vector<std::string> messages(sample::rows_per_group, "all is well");
    chunk.add_view(pqskip::View::from_strings(messages));
    chunk.close();
    sources[1] = builder.finish().view();

    const auto search = pqskip::Column("message").has_token("segfault");
    EXPECT_TRUE(run(pqskip::prune(open(), search)).file(0).keeps(0));
    EXPECT_FALSE(run(pqskip::prune(open(), search, pqskip::IgnoreTags{})).file(0).keeps(0));
}

TEST_F(Files, ReopenFromACacheWithoutARead) {
    const pqskip::Buffer cache = open().encode_cache();
    reads = 0;
    const Dataset cached = open(cache);
    EXPECT_EQ(reads, 0u);
    EXPECT_TRUE(cached.file(0).is_from_cache && cached.cache_is_current());
    EXPECT_EQ(cached.cache_warning(), "");
    EXPECT_NE(open("no cache").cache_warning(), "");
}

TEST_F(Files, ReportHowTheirSchemasDiffer) {
    const Dataset dataset = open();
    const auto columns = dataset.columns();
    ASSERT_EQ(columns.size(), 5u);
    EXPECT_EQ(columns[4].leaf.column_path, pqskip::Path{"payload"});
    EXPECT_EQ(columns[4].leaf.logical, pqskip::Logical::String);
    EXPECT_EQ(columns[4].file_count, 1u);
    EXPECT_EQ(2 * columns[4].compressed_bytes, columns[sample::message].compressed_bytes);

    const auto groups = dataset.drift_groups();
    ASSERT_EQ(groups.size(), 2u);
    EXPECT_EQ(Groups(groups[0].files.begin(), groups[0].files.end()), (Groups{0, 2}));
    EXPECT_EQ(groups[1].columns, (Groups{0, 1, 2, 4}));
    ASSERT_EQ(groups[1].differences.size(), 2u);
    for (const pqskip::Difference &difference : groups[1].differences) {
        EXPECT_EQ(difference.column, difference.kind == pqskip::Difference::Kind::Added ? 4 : sample::message);
    }

    const Note gravest = dataset.notes().at(0);
    EXPECT_EQ(gravest.kind, Note::Kind::Unreadable);
    EXPECT_EQ(gravest.column, std::nullopt);
    EXPECT_EQ(gravest.first_file, 1u);
    EXPECT_EQ(gravest.file_count, 1u);
    EXPECT_NE(gravest.message, "");
}
