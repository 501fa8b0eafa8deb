#include "sample.hpp"

TEST(Footer, DescribesTheFile) {
    const auto footer = pqskip::Footer::decoder(sample::bytes().size()).run(sample::read);
    EXPECT_EQ(footer.file_size(), sample::bytes().size());
    EXPECT_EQ(footer.row_count(), 1600u);
    EXPECT_EQ(footer.leaf_count(), 4u);
    EXPECT_EQ(footer.hash(), sample::footer().hash());
    EXPECT_EQ(footer.created_by().substr(0, 10), "parquet-rs");
}

TEST(Footer, DescribesItsLeaves) {
    const auto footer = sample::footer();
    EXPECT_EQ(footer.find_leaf(pqskip::Column("user_id")), sample::user_id);
    EXPECT_EQ(footer.find_leaf(pqskip::Column("USER_ID")), std::nullopt);
    EXPECT_EQ(footer.find_leaf(pqskip::Column::path({"USER_ID"}, pqskip::Case::Insensitive)), sample::user_id);

    const pqskip::Leaf ts = footer.leaf(sample::ts);
    EXPECT_EQ(ts.path, pqskip::Path{"ts"});
    EXPECT_EQ(ts.column_path, ts.path);
    EXPECT_EQ(ts.physical, pqskip::Physical::Int64);
    EXPECT_EQ(ts.logical, pqskip::Logical::Timestamp);
    EXPECT_EQ(ts.unit, pqskip::Unit::Micros);
    EXPECT_EQ(ts.is_utc, true);
    EXPECT_EQ(ts.scale, std::nullopt);
    EXPECT_FALSE(ts.is_repeated);
    EXPECT_FAILS(OUT_OF_RANGE, footer.leaf(4));
}

TEST(Footer, DescribesItsRowGroupsAndChunks) {
    const auto footer = sample::footer();
    EXPECT_EQ(footer.row_group(0).offset, 4);  // just after the magic
    const pqskip::RowGroup group = footer.row_group(2);
    EXPECT_EQ(group.row_count, 200);
    EXPECT_EQ(group.first_row, 400);

    int64_t end = group.offset;
    for (size_t leaf = 0; leaf < footer.leaf_count(); ++leaf) {
        const pqskip::Chunk chunk = footer.chunk(2, leaf);
        const bool has_filter = leaf == sample::trace_id || leaf == sample::user_id;
        EXPECT_EQ(chunk.offset, end);
        EXPECT_EQ(chunk.value_count, 200);
        EXPECT_EQ(chunk.filter_offset.has_value(), has_filter);
        EXPECT_EQ(chunk.filter_status, has_filter ? pqskip::FilterStatus::Usable : pqskip::FilterStatus::Absent);
        end += chunk.compressed_bytes;
    }
    EXPECT_EQ(end, group.offset + group.compressed_bytes);
}

TEST(Footer, GivesAChunksFilterInThreeWays) {
    const auto footer = sample::footer();
    const pqskip::Chunk chunk = footer.chunk(2, sample::user_id);
    const std::optional<pqskip::Sbbf> filters[] = {
        footer.filter_decoder(2, sample::user_id).run(sample::read),
        footer.read_filter(2, sample::user_id, pqskip::Loan::copy(sample::bytes())),
        pqskip::filter_decoder_at(footer.file_size(), *chunk.filter_offset, chunk.filter_length).run(sample::read),
    };
    for (const auto &filter : filters) {
        ASSERT_TRUE(filter.has_value());
        EXPECT_TRUE(footer.may_hold(sample::user_id, *filter, sample::user_in_groups_2_and_6));
        EXPECT_FALSE(footer.may_hold(sample::user_id, *filter, 424243));
    }
    EXPECT_FALSE(footer.filter_decoder(2, sample::message).run(sample::read).has_value());
    EXPECT_FALSE(pqskip::filter_decoder_at(footer.file_size(), 0).run(sample::read).has_value());
}
