// Parquet's split-block bloom filter. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_SBBF_HPP
#define PQSKIP_SBBF_HPP

#include "view.hpp"

namespace pqskip {

/// The SIMD kernel in use: portable, avx2, avx512 or neon.
[[nodiscard]] inline std::string_view kernel_name() {
    return detail::text(detail::get<pqskip_slice>(pqskip_kernel_name));
}

/// A split-block bloom filter, bit for bit as the Parquet format defines it.
///
/// A value is hashed as its column stores it, so each call names the column's physical type. The C++ type does not pick
/// it: 42 is an int, and would be absent from the filter of an INT64 column that holds 42.
///
/// A check is false if the value was never inserted. A batch check sets bit i of `bitmap`, LSB first, to the check of
/// value i. The bitmap has at least (count + 7) / 8 bytes.
class Sbbf : public Handle<pqskip_sbbf, pqskip_sbbf_free> {
public:
    using Handle::Handle;

    /// An empty filter of `num_bytes`, rounded up to a multiple of 32.
    [[nodiscard]] static Sbbf with_bytes(size_t num_bytes) { return detail::make<Sbbf>(pqskip_sbbf_new, num_bytes); }

    /// An empty filter that holds `distinct` values at a false-positive rate of `fpp` or better.
    [[nodiscard]] static Sbbf with_capacity(uint64_t distinct, double fpp) {
        return detail::make<Sbbf>(pqskip_sbbf_with_capacity, distinct, fpp);
    }

    /// The filter with this bare bitset, which it reads in place.
    [[nodiscard]] static Sbbf from_bitset(Loan bitset) {
        return std::move(bitset).lend(
            [](auto... lent) { return detail::make<Sbbf>(pqskip_sbbf_from_bitset, lent...); });
    }

    /// The filter whose header and bitset stand at the start of `bytes`.
    [[nodiscard]] static Sbbf decode(Loan bytes) {
        return std::move(bytes).lend([](auto... lent) { return detail::make<Sbbf>(pqskip_sbbf_decode, lent...); });
    }

    /// The smallest size that holds `distinct` values at an expected false-positive rate of `fpp`.
    [[nodiscard]] static size_t bytes_for(uint64_t distinct, double fpp) {
        return detail::get<size_t>(pqskip_sbbf_bytes_for, distinct, fpp);
    }

    /// The hash that a filter keeps of a value's PLAIN bytes.
    [[nodiscard]] static uint64_t hash(Bytes value) {
        return detail::get<uint64_t>(pqskip_sbbf_hash, value.data(), value.size());
    }

    /// The header and the bitset, as a Parquet file stores them.
    [[nodiscard]] Buffer encode() const { return detail::make<Buffer>(pqskip_sbbf_encode, raw()); }

    /// The bare bitset, which lasts until the filter is changed or destroyed.
    [[nodiscard]] std::string_view bitset() const {
        return detail::text(detail::get<pqskip_slice>(pqskip_sbbf_bitset, raw()));
    }

    [[nodiscard]] size_t block_count() const { return detail::get<size_t>(pqskip_sbbf_block_count, raw()); }
    [[nodiscard]] double estimated_fpp() const { return detail::get<double>(pqskip_sbbf_estimated_fpp, raw()); }
    [[nodiscard]] Sbbf copy() const { return detail::make<Sbbf>(pqskip_sbbf_copy, raw()); }

    /// Adds the values of `other`, whose block count is this filter's or a multiple of it.
    void union_with(const Sbbf &other) { detail::call(pqskip_sbbf_union, raw(), other.raw()); }

    /// Shrinks the filter to `num_bytes`, a multiple of 32 that divides its size.
    void fold(size_t num_bytes) { detail::call(pqskip_sbbf_fold, raw(), num_bytes); }

    /// Folds the filter for as long as its estimated false-positive rate stays within `fpp`.
    void fold_to_fpp(double fpp) { detail::call(pqskip_sbbf_fold_to_fpp, raw(), fpp); }

    void insert_hash(uint64_t hash) { detail::call(pqskip_sbbf_insert_hash, raw(), hash); }
    void insert_i32(int32_t value) { detail::call(pqskip_sbbf_insert_i32, raw(), value); }
    void insert_i64(int64_t value) { detail::call(pqskip_sbbf_insert_i64, raw(), value); }
    void insert_f32(float value) { detail::call(pqskip_sbbf_insert_f32, raw(), value); }
    void insert_f64(double value) { detail::call(pqskip_sbbf_insert_f64, raw(), value); }
    void insert_bytes(Bytes value) { insert_all(pqskip_sbbf_insert_bytes, value); }

    void insert_hashes(Span<const uint64_t> hashes) { insert_all(pqskip_sbbf_insert_hashes, hashes); }
    void insert_i32s(Span<const int32_t> values) { insert_all(pqskip_sbbf_insert_i32s, values); }
    void insert_i64s(Span<const int64_t> values) { insert_all(pqskip_sbbf_insert_i64s, values); }
    void insert_f32s(Span<const float> values) { insert_all(pqskip_sbbf_insert_f32s, values); }
    void insert_f64s(Span<const double> values) { insert_all(pqskip_sbbf_insert_f64s, values); }
    void insert_slices(Span<const pqskip_slice> values) { insert_all(pqskip_sbbf_insert_slices, values); }

    /// Inserts the values that are not null.
    void insert_view(const View &view) { detail::call(pqskip_sbbf_insert_view, raw(), view.raw()); }
    void insert_arrow(const ArrowSchema &schema, const ArrowArray &array, Physical physical) {
        detail::call(pqskip_sbbf_insert_arrow, raw(), &schema, &array, detail::constant(physical));
    }

    [[nodiscard]] bool check_hash(uint64_t hash) const { return check(pqskip_sbbf_check_hash, hash); }
    [[nodiscard]] bool check_i32(int32_t value) const { return check(pqskip_sbbf_check_i32, value); }
    [[nodiscard]] bool check_i64(int64_t value) const { return check(pqskip_sbbf_check_i64, value); }
    [[nodiscard]] bool check_f32(float value) const { return check(pqskip_sbbf_check_f32, value); }
    [[nodiscard]] bool check_f64(double value) const { return check(pqskip_sbbf_check_f64, value); }
    [[nodiscard]] bool check_bytes(Bytes value) const {
        return check(pqskip_sbbf_check_bytes, value.data(), value.size());
    }

    void check_hashes(Span<const uint64_t> hashes, Span<uint8_t> bitmap) const {
        check_all(pqskip_sbbf_check_hashes, hashes, bitmap);
    }
    void check_i32s(Span<const int32_t> values, Span<uint8_t> bitmap) const {
        check_all(pqskip_sbbf_check_i32s, values, bitmap);
    }
    void check_i64s(Span<const int64_t> values, Span<uint8_t> bitmap) const {
        check_all(pqskip_sbbf_check_i64s, values, bitmap);
    }
    void check_f32s(Span<const float> values, Span<uint8_t> bitmap) const {
        check_all(pqskip_sbbf_check_f32s, values, bitmap);
    }
    void check_f64s(Span<const double> values, Span<uint8_t> bitmap) const {
        check_all(pqskip_sbbf_check_f64s, values, bitmap);
    }
    void check_slices(Span<const pqskip_slice> values, Span<uint8_t> bitmap) const {
        check_all(pqskip_sbbf_check_slices, values, bitmap);
    }

    /// A null's bit is set, since a filter knows nothing of nulls.
    void check_view(const View &view, Span<uint8_t> bitmap) const {
        detail::call(pqskip_sbbf_check_view, raw(), view.raw(), bitmap.data(), bitmap.size());
    }
    void check_arrow(const ArrowSchema &schema, const ArrowArray &array, Physical physical,
                     Span<uint8_t> bitmap) const {
        detail::call(pqskip_sbbf_check_arrow, raw(), &schema, &array, detail::constant(physical), bitmap.data(),
                     bitmap.size());
    }

private:
    template <class Function, class T>
    void insert_all(Function function, Span<const T> values) {
        detail::call(function, raw(), values.data(), values.size());
    }

    template <class Function, class... Value>
    bool check(Function function, Value... value) const {
        return detail::get<uint8_t>(function, raw(), value...) != 0;
    }

    template <class Function, class T>
    void check_all(Function function, Span<const T> values, Span<uint8_t> bitmap) const {
        detail::require(bitmap.size() >= detail::bitmap_bytes(values.size()),
                        "the bitmap has fewer bits than there are values");
        detail::call(function, raw(), values.data(), values.size(), bitmap.data());
    }
};

}  // namespace pqskip

#endif
