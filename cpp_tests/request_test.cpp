#include "paged.hpp"

using pqskip::Column;
using pqskip::Request;

TEST(Request, KeepsRows) {
    const paged::Table file;
    const auto verdicts = pqskip::prune(file.footer, Request(Column("id") >= 1200)).run(file.reader());
    EXPECT_EQ(paged::pages(verdicts), (Groups{2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(verdicts.rows(1)[0].start, 2000u);
    EXPECT_FALSE(verdicts.every_row_matches(0));
    EXPECT_TRUE(verdicts.every_row_matches(1));
}

TEST(Request, IsNarrowed) {
    const paged::Table file;
    const auto ids = Column("id").between(500, 2999);
    const pqskip::RowRange rows[] = {{0, 600}};
    const auto second_group = static_cast<uint64_t>(file.footer.row_group(1).offset);
    EXPECT_EQ(file.kept(Request(ids).row_groups({1})), (Groups{4, 5}));
    EXPECT_EQ(file.kept(Request(ids).split(0, second_group)), (Groups{1, 2, 3}));
    EXPECT_EQ(file.kept(Request(ids).rows(rows)), Groups{1});
    EXPECT_EQ(file.kept(Request(ids).evidence(pqskip::Evidence::Statistics | pqskip::Evidence::Index)), sample::all);
}

TEST(Request, TakesConstants) {
    const paged::Table file;
    auto constants = pqskip::Constants::from_path("day=3/part.parquet");
    constants.set(Column("level"), 9);
    constants.set_if_missing(Column("region"), "eu");
    EXPECT_FALSE(constants.may_match(Column("day") == 4));
    EXPECT_TRUE(pqskip::Constants().may_match(Column("day") == 4));
    EXPECT_EQ(file.kept(Request(Column("level") == 9).constants(constants)), sample::all);
    EXPECT_EQ(file.kept(Request(Column("region") == "us").constants(constants)), Groups{});
}

TEST(Request, ReachesIntoListsAndMaps) {
    const paged::Table file;
    EXPECT_EQ(file.kept(Column::by_field_id(1) == 1700), Groups{3});
    EXPECT_EQ(file.kept(Column("codes").list_overlaps({1, 6})), (Groups{1, 6}));
    EXPECT_EQ(file.kept(Column("sizes").map_has_key(5)), Groups{5});
    EXPECT_EQ(file.kept(Column("sizes").map_value(5).field("width") > 2), Groups{5});
    EXPECT_EQ(file.kept(pqskip::Predicate::any_reading({Column("id") == 0, Column("id") == 3999})), (Groups{0, 7}));
}

TEST(Pages, AreTheDictionaryAndThoseWithTheRows) {
    const paged::Table file;
    const pqskip::RowRange rows[] = {{2999, 3001}};
    const auto chunks = pqskip::find_pages(file.footer, rows, {paged::key, paged::level}).run(file.reader());
    ASSERT_EQ(chunks.size(), 2u);
    EXPECT_EQ(chunks[0].row_group, 1u);
    ASSERT_EQ(chunks[0].wanted.size(), 2u);
    EXPECT_EQ(chunks[0].wanted[0].offset, chunks[0].pages[1].offset);
    ASSERT_EQ(chunks[1].wanted.size(), 3u);
    EXPECT_EQ(static_cast<int64_t>(chunks[1].wanted[0].offset), file.footer.chunk(1, paged::level).offset);
}

TEST(Pages, ComeFromTheIndexIfTheFileHasNoOffsetIndex) {
    paged::Table table("no_page_index.parquet");
    table.refresh();
    const auto indexed = table.index->file(table.name(0), table.bytes.size(), table.tags);
    const pqskip::RowRange rows[] = {{600, 601}};
    EXPECT_FALSE(pqskip::find_pages(table.footer, rows, {paged::key}).run(table.reader())[0].is_located);
    EXPECT_TRUE(pqskip::find_pages(table.footer, rows, {paged::key}, indexed).run(table.reader())[0].is_located);
    EXPECT_EQ(table.kept(Request(Column("key") == 805).indexed_file(*indexed)), Groups{5});
}
