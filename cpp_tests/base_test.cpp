#include <array>

#include "support.hpp"

using pqskip::Bytes;
using pqskip::Loan;
using pqskip::Sbbf;

static_assert(!std::is_copy_constructible_v<Sbbf> && std::is_nothrow_move_constructible_v<Sbbf>);
static_assert(sizeof(Sbbf) == sizeof(void *));

// Only what owns its bytes can be handed over, and never by an unnoticed copy.
static_assert(std::is_convertible_v<std::string, Loan> && std::is_convertible_v<pqskip::Buffer, Loan>);
static_assert(!std::is_convertible_v<std::string &, Loan>);
static_assert(!std::is_convertible_v<std::string_view, Loan> && !std::is_convertible_v<Bytes, Loan>);

// Values are never reinterpreted.
static_assert(!std::is_convertible_v<std::vector<int32_t> &, pqskip::Span<const int64_t>>);
static_assert(!std::is_convertible_v<std::vector<int32_t> &, Bytes>);
static_assert(!std::is_convertible_v<const std::vector<uint8_t> &, pqskip::Span<uint8_t>>);

TEST(Bytes, ComeFromAnyStringOrByteContainer) {
    EXPECT_EQ(Bytes("abc").size(), 3u);
    EXPECT_EQ(Bytes(std::string("a\0c", 3)).size(), 3u);
    EXPECT_EQ(Bytes(std::vector<std::byte>(5)).size(), 5u);
    const uint8_t zeros[4] = {};
    EXPECT_EQ(Bytes(zeros).size(), 4u);
}

TEST(Handle, ThrowsOnceMovedFrom) {
    Sbbf first = Sbbf::with_bytes(64);
    const Sbbf second = std::move(first);
    EXPECT_EQ(second.block_count(), 2u);
    EXPECT_FAILS(INVALID_ARGUMENT, first.check_i64(1));
}

TEST(Handle, PassesToAndFromTheCInterface) {
    pqskip_sbbf *raw = Sbbf::with_bytes(96).release();
    ASSERT_EQ(pqskip_sbbf_insert_i64(raw, 7, nullptr), PQSKIP_OK);
    EXPECT_TRUE(Sbbf(raw).check_i64(7));
}

TEST(Loan, IsReadInPlaceAndKeepsItsOwnerUntilTheEnd) {
    const auto bytes = std::make_shared<std::array<char, 64>>();
    {
        const Sbbf filter = Sbbf::from_bitset(Loan(*bytes, bytes));
        EXPECT_EQ(filter.bitset().data(), bytes->data());
        EXPECT_EQ(bytes.use_count(), 2);
    }
    EXPECT_EQ(bytes.use_count(), 1);
}

TEST(Loan, LetsGoOfItsOwnerWhenRefusedOrUnused) {
    const auto bytes = std::make_shared<std::string>("no filter");
    EXPECT_NE(status_of([&] { (void)Sbbf::from_bitset(Loan(*bytes, bytes)); }), PQSKIP_OK);
    {
        const Loan unused(*bytes, bytes);
    }
    EXPECT_EQ(bytes.use_count(), 1);
}

TEST(Loan, TakesAContainerOrCopiesAView) {
    std::string bytes(64, '\xff');
    const void *place = bytes.data();
    EXPECT_NE(static_cast<const void *>(Sbbf::from_bitset(Loan::copy(bytes)).bitset().data()), place);
    EXPECT_EQ(static_cast<const void *>(Sbbf::from_bitset(std::move(bytes)).bitset().data()), place);
}

TEST(Loan, FollowsAShortStringThatMoves) {
    Loan loan = std::string("short");
    Loan moved = std::move(loan);
    std::move(moved).lend([](const uint8_t *data, size_t length, pqskip_release_fn release, void *context) {
        EXPECT_EQ(std::string(data, data + length), "short");
        release(context);
    });
}

TEST(Library, IsTheHeadersReleaseAndContainsAPanic) {
    EXPECT_EQ(pqskip::version(), uint32_t{PQSKIP_VERSION});
    EXPECT_EQ(pqskip::version_string().substr(0, 2), "1.");
    EXPECT_NO_THROW(pqskip::check_unwinding());
}
