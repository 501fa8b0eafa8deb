#include "support.hpp"

using pqskip::View;

namespace {

void expect_get_and_post(const View &view) {
    ASSERT_EQ(view.size(), 2u);
    EXPECT_EQ(view[0], "GET");
    EXPECT_EQ(view[1], "POST");
}

const uint32_t starts[] = {4, 0}, ends[] = {7, 4};

}  // namespace

TEST(View, ReadsEveryLayout) {
    const std::vector<std::string> strings{"GET", "POST"};
    expect_get_and_post(View::from_strings(strings));
    expect_get_and_post(View::from_ranges("POSTGET", starts, ends));
    expect_get_and_post(View::from_offsets("GETPOST", std::vector<int32_t>{0, 3, 7}));
    expect_get_and_post(View::from_offsets("GETPOST", std::vector<int64_t>{0, 3, 7}));

    const pqskip_slice buffers[] = {pqskip::Bytes("POST").slice(), pqskip::Bytes("....GET").slice()};
    const uint32_t second_then_first[] = {1, 0};
    expect_get_and_post(View::from_buffers(buffers, second_then_first, starts, ends));

    const std::vector<std::string_view> entries{"POST", "GET"};
    expect_get_and_post(View::from_dictionary(View::from_strings(entries), second_then_first));

    const ArrowStrings arrow(strings);
    expect_get_and_post(View::from_arrow(arrow.schema, arrow.array));
}

TEST(View, TellsANullFromAnEmptyValue) {
    const uint8_t first_only[] = {0b01};
    const View view = View::from_fixed("", 0, 2, first_only);
    EXPECT_EQ(view[0], "");
    EXPECT_EQ(view[1], std::nullopt);
}

TEST(View, LocatesCopiesAndCompares) {
    const View view = View::from_ranges("POSTGET", starts, ends);
    EXPECT_EQ(view.buffer(0), "POSTGET");
    EXPECT_EQ(view.start(0), 4u);
    EXPECT_EQ(view.end(0), 7u);
    EXPECT_EQ(view.length(0), 3u);
    EXPECT_EQ(view.copy(1).view(), "POST");
    EXPECT_EQ(view.compare(0, "HEAD"), -1);

    std::vector<uint8_t> destination(4, '.');
    EXPECT_EQ(view.copy_to(0, destination, 1), 3u);
    EXPECT_EQ(std::string(destination.begin(), destination.end()), ".GET");
    EXPECT_FAILS(OUT_OF_RANGE, view.copy_to(1, destination, 1));
    EXPECT_FAILS(OUT_OF_RANGE, view[2]);
}

TEST(View, RefusesArraysThatDisagreeInLength) {
    const uint8_t eight_bits[] = {0xff};
    const uint32_t one[] = {0};
    EXPECT_FAILS(INVALID_ARGUMENT, View::from_fixed("123456789", 1, 9, eight_bits));
    EXPECT_FAILS(INVALID_ARGUMENT, View::from_ranges("POSTGET", starts, one));
    EXPECT_FAILS(INVALID_ARGUMENT, View::from_buffers({}, one, starts, ends));
    EXPECT_FAILS(INVALID_ARGUMENT, View::from_offsets("", std::vector<int32_t>{}));
}
