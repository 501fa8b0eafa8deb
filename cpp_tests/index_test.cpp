#include <thread>

#include "sample.hpp"

using pqskip::Index;
using pqskip::IndexKind;

// The builder indexes what it is given, so these tests feed it values of their own.
class Sidecar : public testing::Test {
protected:
    /// Indexes the messages. Only row group 3 holds "segfault in worker", and row group 7 is left unindexed.
    static std::string index_messages() {
        pqskip::IndexBuilder builder(sample::footer(), tags);
        builder.add_column(sample::message, IndexKind::Tokens);
        builder.add_column(sample::message, IndexKind::Substrings, 0.0001);
        std::vector<std::thread> threads;
        for (size_t group = 0; group < 7; ++group) {
            threads.emplace_back([&builder, group] {
                const ArrowStrings first({group == 3 ? "kernel segfault in worker" : "order paid"});
                const std::vector<std::string> second{"order shipped"};
                auto chunk = builder.open_chunk(group, sample::message);
                chunk.add_arrow(first.schema, first.array);
                chunk.add_view(pqskip::View::from_strings(second));
                chunk.add_rows(sample::rows_per_group - 2);
                chunk.close();
            });
        }
        for (std::thread &thread : threads) thread.join();
        return std::string(builder.finish().view());
    }

    template <class Tags = pqskip::FileTags>
    pqskip::Verdicts prune(const pqskip::Predicate &predicate, const Tags &now = tags) const {
        return pqskip::prune(sample::footer(), predicate, sidecar.size(), now).run([&](pqskip::Range range) {
            return range.source == 0 ? sample::read(range) : sidecar.substr(range.offset, range.length);
        });
    }

    Index open(Index::Check check) const {
        return Index::decoder(sidecar.size(), check).run([&](pqskip::Range range) {
            return sidecar.substr(range.offset, range.length);
        });
    }

    static inline const pqskip::FileTags tags{1000, ""};
    std::string sidecar = index_messages();
    const pqskip::Column message{"message"};
};

TEST_F(Sidecar, ServesEveryTextPredicate) {
    const pqskip::Predicate searches[] = {
        message.contains("egfaul"),
        message.has_token("SEGFAULT"),
        message.starts_with("kernel segf"),
        message.ends_with("worker"),
        message.like("%seg_ault%", pqskip::no_escape),
        message.ilike("%SegFault%", pqskip::no_escape),
        message.regex_search("seg?faul(t)"),
        message.regex_match(".*SEGFAULT.*", pqskip::Case::Insensitive),
        message.requires_literal("in", pqskip::Pinned::Both, pqskip::Case::Insensitive),
    };
    for (const auto &search : searches) EXPECT_EQ(prune(search).kept(), (Groups{3, 7})) << &search - searches;
    EXPECT_EQ(prune(message.like("%segfault\\%%", '\\')).kept(), Groups{7});
    EXPECT_EQ(prune(message.requires_literal("in")).kept(), sample::all);
}

TEST_F(Sidecar, IsIgnoredOnceTheFileChanges) {
    const pqskip::FileTags later{2000, ""};
    const auto verdicts = prune(message.contains("segfault"), later);
    EXPECT_EQ(verdicts.kept(), sample::all);
    EXPECT_EQ(verdicts.reason(0), pqskip::Reason::IndexIgnored);
    EXPECT_EQ(prune(message.contains("segfault"), pqskip::IgnoreTags{}).kept(), (Groups{3, 7}));

    const Index index = open(Index::Check::Directory);
    EXPECT_EQ(index.why_stale(sample::footer(), tags), std::nullopt);
    EXPECT_NE(index.why_stale(sample::footer(), later), std::nullopt);
    EXPECT_EQ(index.why_stale(sample::footer(), pqskip::IgnoreTags{}), std::nullopt);
}

TEST_F(Sidecar, ListsItsColumns) {
    const Index index = open(Index::Check::Everything);
    const auto columns = index.columns();
    ASSERT_EQ(columns.size(), 2u);
    EXPECT_EQ(columns[0].kind, IndexKind::Tokens);
    EXPECT_EQ(columns[0].fpp, pqskip::default_fpp(IndexKind::Tokens));
    EXPECT_EQ(columns[1].path, pqskip::Path{"message"});
    EXPECT_EQ(columns[1].leaf, sample::message);
    EXPECT_EQ(columns[1].fpp, 0.0001);
    EXPECT_EQ(columns[1].unindexed_chunks, 1u);
    EXPECT_GT(columns[1].bytes, 0u);
    EXPECT_LT(columns[1].bytes, sidecar.size());
}

TEST(ChunkBuilder, ClosesOnlyWithEveryRowAndTheLeafsType) {
    pqskip::IndexBuilder builder(sample::footer(), {std::nullopt, "v1"});
    builder.add_column(sample::ts, IndexKind::Bloom);
    const auto open = [&] { return builder.open_chunk(0, sample::ts); };
    EXPECT_FAILS(INVALID_ARGUMENT, open().add_i32s(std::vector<int32_t>(1)));
    EXPECT_FAILS(INVALID_ARGUMENT, open().add_f32s(std::vector<float>(1)));
    EXPECT_FAILS(INVALID_ARGUMENT, open().add_f64s(std::vector<double>(1)));
    EXPECT_NE(status_of([&] { open().close(); }), PQSKIP_OK);

    auto chunk = open();
    chunk.add_i64s(std::vector<int64_t>(sample::rows_per_group));
    EXPECT_NO_THROW(chunk.close());
}

TEST(SidecarPath, IsBesideTheFileOrUnderAFolder) {
    EXPECT_EQ(pqskip::sidecar_path("/data/a.parquet"), "/data/_pqskip/a.parquet.pqskip");
    EXPECT_EQ(pqskip::sidecar_path("/data/a.parquet", "/indexes"), "/indexes/data/a.parquet.pqskip");
}
