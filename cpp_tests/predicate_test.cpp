#include <list>

#include "sample.hpp"

using pqskip::Column;
using pqskip::Predicate;
using pqskip::Scalar;
using pqskip::ScalarList;
using pqskip::Unit;
using sample::kept;

// What might be misread makes no literal.
static_assert(!std::is_convertible_v<char, Scalar> && !std::is_convertible_v<long double, Scalar>);
static_assert(!std::is_convertible_v<const int *, Scalar> && !std::is_convertible_v<std::nullptr_t, Scalar>);
static_assert(!std::is_convertible_v<std::string, ScalarList>);

namespace {

Scalar start_of(int64_t row_group) { return Scalar::timestamp(sample::hour(row_group) * 1'000'000, Unit::Micros); }

constexpr int64_t user = sample::user_in_groups_2_and_6;
const Groups two_and_six{2, 6};

}  // namespace

TEST(Predicate, ComparesWithEachOperator) {
    // Each row group's first row lies exactly on its hour.
    const Column ts("ts");
    EXPECT_EQ(kept(ts == start_of(2)), (Groups{2}));
    EXPECT_EQ(kept(ts != start_of(2)), sample::all);
    EXPECT_EQ(kept(ts < start_of(2)), (Groups{0, 1}));
    EXPECT_EQ(kept(ts <= start_of(2)), (Groups{0, 1, 2}));
    EXPECT_EQ(kept(ts >= start_of(6)), (Groups{6, 7}));
    EXPECT_EQ(kept(!(ts > start_of(1))), (Groups{0, 1}));
    EXPECT_EQ(kept(!(ts >= start_of(1))), (Groups{0}));
    EXPECT_EQ(kept(ts.between(start_of(3), start_of(4))), (Groups{3, 4}));
    EXPECT_EQ(kept(ts.is_null()), Groups{});
    EXPECT_EQ(kept(ts.is_not_null()), sample::all);
}

TEST(Predicate, Combines) {
    const Predicate trace = sample::trace_lookup(), by_user = Column("user_id") == user;
    EXPECT_EQ(kept(trace || by_user), (Groups{2, 5, 6}));
    EXPECT_EQ(kept(by_user && Column("ts") < start_of(4)), Groups{2});
    EXPECT_EQ(kept(Predicate::all_of({sample::trace_lookup(), Predicate::unknown()})), Groups{5});
    EXPECT_EQ(kept(!Predicate::unknown()), sample::all);
    EXPECT_EQ(kept(Predicate::all_of(std::vector<Predicate>())), sample::all);
    EXPECT_EQ(kept(Predicate::any_of(std::vector<Predicate>())), Groups{});
}

TEST(Scalar, SpellsOneNumberInManyWays) {
    const uint8_t big_endian[] = {0x06, 0x79, 0x32};
    const Scalar spellings[] = {
        424242,
        424242u,
        424242LL,
        424242.0,
        Scalar::decimal(42424200, 2),
        Scalar::wide_decimal(big_endian, 0),
        Scalar::number("4.24242e5"),
        Scalar::stored(std::string("\x32\x79\x06\0\0\0\0\0", 8)),
        Scalar::first_of({"424242", 424242}),
    };
    for (const Scalar &value : spellings) EXPECT_EQ(kept(Column("user_id") == value), two_and_six);
    EXPECT_EQ(kept(Column("user_id") > UINT64_MAX), Groups{});
    EXPECT_EQ(kept(Column("user_id") < -1.0f), Groups{});
    EXPECT_EQ(kept(Column("user_id") < Scalar::float16(0xbc00)), Groups{});  // -1
    EXPECT_EQ(kept(Column("user_id") == Scalar::null()), Groups{});
    EXPECT_FAILS(INVALID_ARGUMENT, Scalar::number("many"));
}

TEST(Scalar, SpellsText) {
    const char *const text = sample::trace_in_group_5;
    const Scalar spellings[] = {"4bf92f3577b34da6", text, std::string(text), std::string_view(text),
                                Scalar::binary(text)};
    for (const Scalar &value : spellings) EXPECT_EQ(kept(Column("trace_id") == value), Groups{5});
}

TEST(Scalar, OfAnotherTypeKeepsEverythingAndSaysSo) {
    const Scalar misfits[] = {true,
                              "text",
                              Scalar::date(1),
                              Scalar::time(1, Unit::Millis),
                              Scalar::uuid(std::string(16, 'u')),
                              Scalar::int96(std::string(12, '\0'))};
    for (const Scalar &value : misfits) {
        const auto verdicts = sample::prune(Column("user_id") == value);
        EXPECT_EQ(verdicts.kept(), sample::all);
        EXPECT_EQ(verdicts.reason(0), pqskip::Reason::PredicateNotUsable);
        EXPECT_NE(verdicts.explanation(0).find("user_id"), std::string::npos);
    }
    EXPECT_EQ(sample::prune(Column("user_id").list_contains(1)).reason(0), pqskip::Reason::PredicateNotUsable);
    EXPECT_FAILS(INVALID_ARGUMENT, Scalar::uuid("short"));
    EXPECT_FAILS(INVALID_ARGUMENT, Scalar::int96("short"));
}

TEST(ScalarList, ComesFromBracesOrAnyContainer) {
    const Column user_id("user_id");
    EXPECT_EQ(kept(user_id.in({7, user})), two_and_six);
    EXPECT_EQ(kept(user_id.in({user})), two_and_six);
    EXPECT_EQ(kept(user_id.in({})), Groups{});
    EXPECT_EQ(kept(user_id.in(std::vector<int64_t>{7, user})), two_and_six);
    EXPECT_EQ(kept(user_id.in(std::list<int>{7, user})), two_and_six);
    EXPECT_EQ(kept(Column("trace_id").in(std::vector<std::string>{sample::trace_in_group_5})), Groups{5});
    EXPECT_EQ(kept(user_id.not_in({user})), sample::all);
    EXPECT_EQ(kept(user_id.not_in({user, Scalar::null()})), Groups{});
}

TEST(ScalarList, TakesWholeArrays) {
    const auto kept_by = [](const char *column, auto fill) {
        ScalarList list;
        fill(list);
        return kept(Column(column).in(list));
    };
    const ArrowStrings traces({sample::trace_in_group_5});
    const auto view = pqskip::View::from_arrow(traces.schema, traces.array);
    const int64_t seconds[] = {sample::hour(4) + 1800};

    EXPECT_EQ(kept_by("user_id", [](auto &list) { list.add_u64s(std::vector<uint64_t>{user}); }), two_and_six);
    EXPECT_EQ(kept_by("user_id", [](auto &list) { list.add_f64s(std::vector<double>{user}); }), two_and_six);
    EXPECT_EQ(kept_by("ts", [&](auto &list) { list.add_timestamps(seconds, Unit::Seconds); }), Groups{4});
    EXPECT_EQ(kept_by("trace_id", [&](auto &list) { list.add_view(view); }), Groups{5});
    EXPECT_EQ(kept_by("trace_id", [&](auto &list) { list.add_stored(view); }), Groups{5});
    EXPECT_EQ(kept_by("trace_id", [&](auto &list) { list.add_arrow(traces.schema, traces.array); }), Groups{5});
}

TEST(Verdicts, SayWhatAndWhy) {
    const auto verdicts = sample::prune(Column("user_id") == user && Column("ts") >= start_of(1));
    EXPECT_EQ(verdicts.kept<int>(), (std::vector<int>{2, 6}));
    EXPECT_EQ(verdicts.reason(0), pqskip::Reason::Statistics);
    EXPECT_EQ(pqskip::name(verdicts.reason(2)), "may_match");
    EXPECT_TRUE(verdicts.warnings().empty());
    uint8_t bitmap[1];
    verdicts.fill_bitmap(bitmap);
    EXPECT_EQ(bitmap[0], 0b0100'0100);
    EXPECT_FAILS(OUT_OF_RANGE, verdicts.keeps(8));
}
