#include "support.hpp"

using pqskip::Pinned;
using pqskip::TokenFilter;
using Strings = std::vector<std::string>;

TEST(Tokens, AreSafeOnlyWhereBounded) {
    EXPECT_EQ(pqskip::tokens("GET /api/v2"), (Strings{"get", "api", "v2"}));
    EXPECT_EQ(pqskip::safe_tokens("GET /api/v2"), (Strings{"api"}));
    EXPECT_EQ(pqskip::safe_tokens("GET /api/v2", Pinned::Left), (Strings{"get", "api"}));
    EXPECT_EQ(pqskip::safe_tokens("GET /api/v2", Pinned::Right), (Strings{"api", "v2"}));
    EXPECT_EQ(pqskip::safe_tokens("GET /api/v2", Pinned::Both), (Strings{"get", "api", "v2"}));
}

template <class Filter>
void add_four_items(Filter &filter) {
    const Strings rows{"timed out"};
    filter.add("As Is");
    filter.add_text("GET get");
    filter.add_view(pqskip::View::from_strings(rows));
}

void expect_four_items(const TokenFilter &filter) {
    for (const char *item : {"As Is", "get", "timed", "out"}) EXPECT_TRUE(filter.check(item)) << item;
    EXPECT_FALSE(filter.check("as"));
    EXPECT_TRUE(filter.check_literal("med OUT", Pinned::Right));
    EXPECT_FALSE(filter.check_literal("med OUT", Pinned::Left));
}

TEST(TokenFilter, HoldsItsItemsThroughEncoding) {
    TokenFilter filter(100, 1e-6);
    add_four_items(filter);
    const pqskip::Buffer encoded = filter.encode();

    size_t consumed = 0;
    const TokenFilter decoded = TokenFilter::decode(std::string(encoded.view()) + "more", &consumed);
    EXPECT_EQ(consumed, encoded.size());
    EXPECT_EQ(decoded.num_bits(), filter.num_bits());
    EXPECT_EQ(decoded.num_hashes(), 20u);  // log2(1e6)
    expect_four_items(decoded);
    EXPECT_FAILS(CORRUPT, TokenFilter::decode(encoded.view().substr(0, consumed - 1)));
}

TEST(TokenFilter, IsSizedByItsBuilder) {
    pqskip::TokenFilterBuilder builder(1e-6);
    add_four_items(builder);
    EXPECT_EQ(builder.distinct_count(), 4u);
    expect_four_items(builder.build());
    EXPECT_FAILS(INVALID_ARGUMENT, pqskip::TokenFilterBuilder(1.5));
}
