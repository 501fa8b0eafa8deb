#include "sample.hpp"

using pqskip::Footer;
using pqskip::Range;
using pqskip::Reason;

TEST(Decoder, RunsByHand) {
    auto decoder = Footer::decoder(sample::bytes().size());
    EXPECT_FAILS(INVALID_STATE, decoder.take());
    for (auto ranges = decoder.decode(); !ranges.empty(); ranges = decoder.decode()) {
        for (const Range &range : ranges) decoder.push(range, sample::read(range));
    }
    EXPECT_TRUE(decoder.decode().empty());
    EXPECT_EQ(decoder.take().row_group_count(), 8u);
    EXPECT_FAILS(INVALID_STATE, decoder.take());
}

TEST(Decoder, TakesARoundOfBuffersWithOneOwner) {
    const auto file = std::make_shared<std::string>(sample::bytes());
    {
        auto decoder = pqskip::prune(sample::footer(), sample::trace_lookup());
        for (auto ranges = decoder.decode(); !ranges.empty(); ranges = decoder.decode()) {
            std::vector<pqskip_slice> buffers;
            for (const Range &range : ranges)
                buffers.push_back(pqskip::Bytes(&(*file)[range.offset], range.length).slice());
            EXPECT_FAILS(INVALID_ARGUMENT, decoder.push(ranges, {}, file));
            decoder.push(ranges, buffers, file);
            EXPECT_EQ(file.use_count(), 2);
        }
        EXPECT_EQ(decoder.take().kept(), Groups{5});
    }
    EXPECT_EQ(file.use_count(), 1);
}

TEST(Decoder, FollowsItsOptions) {
    pqskip::ReadOptions options;
    options.footer_guess = 100;
    EXPECT_EQ(Footer::decoder(sample::bytes().size(), options).decode()[0].length, 100u);

    const auto first_round = [&] {
        return pqskip::prune(sample::footer(), sample::trace_lookup(), options).decode().size();
    };
    options.request_cost = 1 << 20;
    EXPECT_EQ(first_round(), 1u);
    options.request_cost = 0;
    const size_t unmerged = first_round();
    EXPECT_GT(unmerged, 1u);
    options.max_bytes_in_flight = 1;
    EXPECT_LT(first_round(), unmerged);
}

std::string read_nothing(Range) { throw std::runtime_error("the disk is gone"); }

TEST(Decoder, KeepsWhatAFailedReadLeavesInDoubt) {
    const auto verdicts = pqskip::prune(sample::footer(), sample::trace_lookup()).run(read_nothing);
    EXPECT_EQ(verdicts.kept(), sample::all);
    EXPECT_EQ(verdicts.reason(0), Reason::ReadFailed);
    EXPECT_NE(verdicts.warnings().at(0).find("the disk is gone"), std::string::npos);
}

TEST(Decoder, TreatsAShortReadAsFailed) {
    const auto read_short = [](Range range) { return sample::read(range).substr(1); };
    EXPECT_EQ(pqskip::prune(sample::footer(), sample::trace_lookup()).run(read_short).kept(), sample::all);
}

TEST(Decoder, ThrowsWhereItCannotDoWithoutARange) {
    EXPECT_FAILS(READ_FAILED, Footer::decoder(sample::bytes().size()).run(read_nothing));
    EXPECT_FAILS(CORRUPT, Footer::decoder(100).run([](Range range) { return std::string(range.length, 'x'); }));
}

TEST(Decoder, LetsOtherExceptionsThrough) {
    struct Cancelled {};
    const auto cancel = [](Range) -> std::string { throw Cancelled{}; };
    EXPECT_THROW((void)pqskip::prune(sample::footer(), sample::trace_lookup()).run(cancel), Cancelled);
}
