#include "paged.hpp"

class IndexedTable : public testing::Test, protected paged::Table {
protected:
    IndexedTable() { EXPECT_EQ(refresh().read, 3u); }

    /// The kept pages of each file.
    std::map<size_t, Groups> find_key(const pqskip::FileSet &files) const {
        std::map<size_t, Groups> found;
        pqskip::prune(files, pqskip::Request(pqskip::Column("key") == 805)).run(reader(), [&](auto answer) {
            if (answer.is_kept) found[answer.file] = paged::pages(answer.verdicts.value());
        });
        return found;
    }

    const Groups page_of_key{5};
};

TEST_F(IndexedTable, FindsAKeysPageInEachFileThatItCovers) {
    file_count = 4;
    auto files = listing();
    files.use_index(*index);
    pqskip::Constants other_key;
    other_key.set(pqskip::Column("key"), 1);
    files.set_constants(1, other_key);

    const pqskip::FileSet set(files);
    EXPECT_EQ(find_key(set), (std::map<size_t, Groups>{{0, page_of_key}, {2, page_of_key}, {3, sample::all}}));
    EXPECT_EQ(set.file_of(4), 2u);
    EXPECT_FALSE(set.footer(1));
    EXPECT_FALSE(set.cache_is_current());
    EXPECT_TRUE(pqskip::FileSet(files, set.encode_cache()).footer(0));
    EXPECT_NE(pqskip::FileSet(files, "not a cache").cache_warning(), "");
}

TEST_F(IndexedTable, IsBelievedOfAChangedFileOnlyIfTagsAreIgnored) {
    const auto indexed = index->file(name(2), bytes.size(), tags);
    tags.mtime_ms = 2;
    EXPECT_FALSE(index->file(name(0), bytes.size(), tags));
    EXPECT_TRUE(index->file(name(0), bytes.size(), pqskip::IgnoreTags{}));
    auto files = listing();
    files.use_index(*index);
    files.set_indexed_file(2, *indexed);
    EXPECT_EQ(find_key(pqskip::FileSet(files)),
              (std::map<size_t, Groups>{{0, sample::all}, {1, sample::all}, {2, page_of_key}}));
    files.use_index(*index, "", pqskip::IgnoreTags{});
    EXPECT_EQ(find_key(pqskip::FileSet(files))[0], page_of_key);
    EXPECT_EQ(refresh().rebound, 3u);
}

TEST_F(IndexedTable, KnowsAFileWithoutItsFooter) {
    const auto file = index->file(name(1), bytes.size(), tags).value();
    EXPECT_EQ(file.row_counts()[1], 2000u);
    EXPECT_TRUE(file.has_footer(footer));
    EXPECT_FALSE(file.has_footer(sample::footer()));
    const auto schema = file.schema();
    EXPECT_EQ(schema.leaf_count(), footer.schema().leaf_count());
    EXPECT_EQ(schema.leaf(schema.find_leaf(pqskip::Column("codes")).value()).path, footer.leaf(3).path);
    EXPECT_EQ(schema.id(), index->file(name(2), bytes.size(), tags)->schema().id());
}

TEST_F(IndexedTable, KeepsAFileThatCannotBeRead) {
    size_t unreadable = 0;
    pqskip::prune(pqskip::FileSet(listing()), pqskip::Request(pqskip::Column("id") == -1))
        .run([](pqskip::Range) -> std::string { throw std::runtime_error("offline"); },
             [&](auto answer) { unreadable += answer.is_kept && answer.error->code() == PQSKIP_ERROR_READ_FAILED; });
    EXPECT_EQ(unreadable, 3u);
}

TEST_F(IndexedTable, FollowsItsFiles) {
    EXPECT_EQ(refresh().current, 3u);
    file_count = 8;
    EXPECT_GT(refresh().merged_segments, 0u);
    EXPECT_LT(segments.size(), 8u);
    file_count = 2;
    EXPECT_EQ(refresh().forgotten, 6u);
    EXPECT_EQ(index->file_count(), 2u);
    EXPECT_EQ(index->wanted_columns().at(0).path, std::vector<std::string>{"key"});
    EXPECT_FAILS(OUT_OF_RANGE, index->segment_size(0));
}

TEST_F(IndexedTable, ChangesItsColumns) {
    using pqskip::IndexKind;
    pqskip::Refresh run(index, listing(),
                        pqskip::IndexChanges().drop({"key"}).add({"missing"}, IndexKind::Tokens).set_fpp(0.01));
    ASSERT_EQ(run.wanted_columns().size(), 1u);
    EXPECT_EQ(run.wanted_columns()[0].fpp, 0.01);

    pqskip::Refresh first({}, listing(), pqskip::IndexChanges().inherit(run.wanted_columns()[0]));
    const auto tasks = first.next_tasks();
    EXPECT_EQ(tasks.at(0).files().at(1).name, name(1));
    EXPECT_EQ(tasks[0].files()[1].tags.mtime_ms, tags.mtime_ms);
    const pqskip::SegmentBuilder segment(tasks[0]);
    EXPECT_EQ(segment.file_decoder(0, footer).run(reader()).notes().at(0).code(), PQSKIP_ERROR_OUT_OF_RANGE);
    EXPECT_FAILS(INVALID_STATE, segment.close_file(0, {2, ""}));
    first.fail(tasks[0]);
    EXPECT_TRUE(first.next_tasks().empty());
    EXPECT_TRUE(first.is_orphan(segment.name(), std::chrono::hours(48), false));
}

TEST(SidecarTask, IsMadeUntilTheSidecarIsCurrent) {
    paged::Table file;
    pqskip::IndexChanges changes;
    changes.add({"key"}, pqskip::IndexKind::Bloom);
    file.run(pqskip::Task::for_sidecar(file.bytes.size(), file.tags, {}, changes).value());
    const std::string &stored = file.segments.begin()->second;
    const auto read = [&](pqskip::Range range) { return stored.substr(range.offset, range.length); };
    const std::optional sidecar = pqskip::Index::decoder(stored.size()).run(read);
    EXPECT_EQ(sidecar->wanted_columns().at(0).fpp, PQSKIP_DEFAULT_INDEX_FPP);
    EXPECT_FALSE(pqskip::Task::for_sidecar(file.bytes.size(), file.tags, sidecar, changes));
    EXPECT_NO_THROW(pqskip::check_replaceable(stored));
    EXPECT_FAILS(CORRUPT, pqskip::check_replaceable(file.bytes));

    pqskip::Request request(pqskip::Column("key") == 805);
    const auto verdicts = pqskip::prune(file.footer, request.sidecar(stored.size(), {2, ""}).ignore_tags())
                              .run([&](auto range) { return range.source == 1 ? read(range) : file.reader()(range); });
    EXPECT_EQ(paged::pages(verdicts), Groups{5});
}

TEST(Policy, FindsTheNearestIndex) {
    const auto nowhere = [](const std::string &) { return false; };
    const auto above = [](const std::string &path) { return path == "/_data.pqskip/_manifest"; };
    EXPECT_EQ(pqskip::find_index("/data/logs/day=1", nowhere).folder, "/data/_logs.pqskip");
    EXPECT_EQ(pqskip::find_index("/data/logs/day=1", above).prefix, "logs/day=1/");
    EXPECT_FAILS(INVALID_ARGUMENT, pqskip::find_index("/", nowhere));
}

TEST(Policy, JudgesLocalFilesAndTheirReaders) {
    const pqskip::LocalFile file{1, 1500, 7001}, swapped{2, 1500, 7001};
    EXPECT_NE(file.tags().etag, swapped.tags().etag);
    EXPECT_EQ(file.settles_in().count(), 0);
    EXPECT_EQ(pqskip::membership_of("_old/a.parquet"), pqskip::Membership::Hidden);
    EXPECT_TRUE(pqskip::starts_as_parquet(sample::bytes()));

    using pqskip::Readers;
    const auto readers = Readers() & Readers::of_file(0644, 1, false) & Readers::of_folder(0750, 2, false);
    EXPECT_EQ(readers.group(), 2u);
    EXPECT_EQ(readers.file_mode(1), 0600u);
    EXPECT_EQ(readers.folder_mode(2), 0770u);
}
