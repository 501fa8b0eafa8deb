#include <cmath>

#include "support.hpp"

using pqskip::Sbbf;

// A few values in a filter this large leave no room for a false positive.
constexpr size_t roomy = 4096;

TEST(Sbbf, HashesAsXxh64) { EXPECT_EQ(Sbbf::hash(""), 0xef46db3751d8e999u); }

TEST(Sbbf, FindsEachValueOnlyAsItsOwnType) {
    Sbbf filter = Sbbf::with_bytes(roomy);
    filter.insert_i32(1);
    filter.insert_i64(2);
    filter.insert_f32(3);
    filter.insert_f64(4);
    filter.insert_bytes("five");
    filter.insert_hash(Sbbf::hash("six"));
    for (int value = 1; value <= 4; ++value) {
        EXPECT_EQ(filter.check_i32(value), value == 1);
        EXPECT_EQ(filter.check_i64(value), value == 2);
        EXPECT_EQ(filter.check_f32(static_cast<float>(value)), value == 3);
        EXPECT_EQ(filter.check_f64(value), value == 4);
    }
    EXPECT_TRUE(filter.check_hash(Sbbf::hash("five")));
    EXPECT_TRUE(filter.check_bytes("six"));
    EXPECT_FALSE(filter.check_bytes("seven"));
    EXPECT_TRUE(filter.check_f64(std::nan("")));
}

template <class T>
void expect_batches(void (Sbbf::*insert)(pqskip::Span<const T>),
                    void (Sbbf::*check)(pqskip::Span<const T>, pqskip::Span<uint8_t>) const, T present, T absent) {
    Sbbf filter = Sbbf::with_bytes(roomy);
    (filter.*insert)(std::vector<T>{present});
    std::vector<T> values(9, absent);
    values[1] = values[8] = present;

    std::vector<uint8_t> bitmap(2, 0xff);
    (filter.*check)(values, bitmap);
    EXPECT_EQ(bitmap, (std::vector<uint8_t>{0b10, 0b1}));
    bitmap.pop_back();
    EXPECT_FAILS(INVALID_ARGUMENT, (filter.*check)(values, bitmap));
}

TEST(Sbbf, ChecksBatchesIntoABitmapThatIsLargeEnough) {
    expect_batches<uint64_t>(&Sbbf::insert_hashes, &Sbbf::check_hashes, Sbbf::hash("a"), Sbbf::hash("b"));
    expect_batches<int32_t>(&Sbbf::insert_i32s, &Sbbf::check_i32s, 1, 2);
    expect_batches<int64_t>(&Sbbf::insert_i64s, &Sbbf::check_i64s, 1, 2);
    expect_batches<float>(&Sbbf::insert_f32s, &Sbbf::check_f32s, 1, 2);
    expect_batches<double>(&Sbbf::insert_f64s, &Sbbf::check_f64s, 1, 2);
    expect_batches(&Sbbf::insert_slices, &Sbbf::check_slices, pqskip::Bytes("a").slice(), pqskip::Bytes("b").slice());
}

TEST(Sbbf, TakesViewsAndArrowArrays) {
    const ArrowStrings first({"a"}), second({"c"}), all({"a", "b", "c"});
    Sbbf filter = Sbbf::with_bytes(roomy);
    filter.insert_view(pqskip::View::from_arrow(first.schema, first.array));
    filter.insert_arrow(second.schema, second.array, pqskip::Physical::ByteArray);

    uint8_t by_view[1], by_arrow[1];
    filter.check_view(pqskip::View::from_arrow(all.schema, all.array), by_view);
    filter.check_arrow(all.schema, all.array, pqskip::Physical::ByteArray, by_arrow);
    EXPECT_EQ(by_view[0], 0b101);
    EXPECT_EQ(by_arrow[0], 0b101);
}

TEST(Sbbf, KeepsItsValuesThroughEncodingUnionAndFolding) {
    Sbbf filter = Sbbf::with_capacity(1000, 0.01);
    EXPECT_GE(filter.bitset().size(), Sbbf::bytes_for(1000, 0.01));
    Sbbf other = filter.copy();
    filter.insert_i64(1);
    other.insert_i64(2);
    EXPECT_FALSE(filter.check_i64(2));

    filter.union_with(Sbbf::decode(other.encode()));
    filter.fold(128);
    EXPECT_EQ(filter.block_count(), 4u);
    filter.fold_to_fpp(0.01);
    EXPECT_EQ(filter.block_count(), 1u);
    EXPECT_LE(filter.estimated_fpp(), 0.01);
    EXPECT_TRUE(filter.check_i64(1) && filter.check_i64(2));
}

TEST(Sbbf, NamesItsKernel) {
    const std::string_view name = pqskip::kernel_name();
    EXPECT_TRUE(name == "portable" || name == "avx2" || name == "avx512" || name == "neon") << name;
}
