// Literals, and lists of them. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_SCALAR_HPP
#define PQSKIP_SCALAR_HPP

#include <initializer_list>

#include "view.hpp"

namespace pqskip {

namespace detail {

/// Lists a range of handles for the C interface.
template <class Raw, class Owners>
std::vector<const Raw *> raws(const Owners &owners) {
    std::vector<const Raw *> list;
    for (const auto &owner : owners) list.push_back(owner.raw());
    return list;
}

/// The C++ types whose values make an exact literal. A char might mean a number or a letter, so it is not one.
template <class T>
constexpr bool is_number = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                           (std::is_integral_v<T> && !std::is_same_v<T, char> && sizeof(T) <= sizeof(int64_t));

template <class T>
constexpr bool is_text = std::is_convertible_v<const T &, std::string_view> && !std::is_null_pointer_v<T>;

}  // namespace detail

/// A literal with a type of its own. It is bound anew to each file's column, exactly or not at all. Booleans, integers,
/// floats and strings convert to it.
class Scalar : public Handle<pqskip_scalar, pqskip_scalar_free> {
public:
    explicit Scalar(pqskip_scalar *raw) noexcept : Handle(raw) {}

    template <class T, detail::Require<detail::is_number<T> || detail::is_text<T>> = 0>
    Scalar(const T &value) : Scalar(convert(value)) {}

    /// SQL's NULL. A comparison with it is neither true nor false.
    [[nodiscard]] static Scalar null() { return make(pqskip_scalar_null); }

    /// A half-precision float, from its bits.
    [[nodiscard]] static Scalar float16(uint16_t bits) { return make(pqskip_scalar_from_f16, bits); }

    /// `unscaled` divided by ten to the `scale`.
    [[nodiscard]] static Scalar decimal(int64_t unscaled, int32_t scale) {
        return make(pqskip_scalar_from_decimal64, unscaled, scale);
    }

    /// A decimal of any width, whose unscaled value is in big-endian two's complement.
    [[nodiscard]] static Scalar wide_decimal(Bytes unscaled, int32_t scale) {
        return make(pqskip_scalar_from_decimal, unscaled.data(), unscaled.size(), scale);
    }

    /// The exact number that the text spells, such as "-12.50" or "1e40".
    [[nodiscard]] static Scalar number(std::string_view digits) {
        return make(pqskip_scalar_from_number, digits.data(), digits.size());
    }

    /// A date, in days since 1970.
    [[nodiscard]] static Scalar date(int32_t days) { return make(pqskip_scalar_from_date, days); }

    /// A time of day, in `unit`s since midnight.
    [[nodiscard]] static Scalar time(int64_t value, Unit unit) {
        return make(pqskip_scalar_from_time, value, detail::constant(unit));
    }

    /// A timestamp, in `unit`s since 1970. Give it in your engine's own unit. No time zone is applied.
    [[nodiscard]] static Scalar timestamp(int64_t value, Unit unit) {
        return make(pqskip_scalar_from_timestamp, value, detail::constant(unit));
    }

    /// A timestamp in the layout of INT96.
    [[nodiscard]] static Scalar int96(Bytes plain) {
        detail::require(plain.size() == 12, "an INT96 has 12 bytes");
        return make(pqskip_scalar_from_int96, plain.data());
    }

    /// A UUID, with its bytes in the order of its text.
    [[nodiscard]] static Scalar uuid(Bytes bytes) {
        detail::require(bytes.size() == 16, "a UUID has 16 bytes");
        return make(pqskip_scalar_from_uuid, bytes.data());
    }

    /// Bytes, for a text, binary, fixed-length binary or UUID column.
    [[nodiscard]] static Scalar binary(Bytes bytes) {
        return make(pqskip_scalar_from_binary, bytes.data(), bytes.size());
    }

    /// A value as the column stores it: its PLAIN bytes with no length prefix, or one byte for a BOOLEAN.
    [[nodiscard]] static Scalar stored(Bytes plain) { return make(pqskip_scalar_from_raw, plain.data(), plain.size()); }

    /// A literal that takes the column's type, as a quoted string does in SQL: the first of `readings` that can be
    /// bound to the column.
    template <class Scalars = std::initializer_list<Scalar>>
    [[nodiscard]] static Scalar first_of(const Scalars &readings) {
        const auto list = detail::raws<pqskip_scalar>(readings);
        return make(pqskip_scalar_from_readings, list.data(), list.size());
    }

private:
    template <class Function, class... Arguments>
    static Scalar make(Function function, Arguments... arguments) {
        return Scalar(detail::get<pqskip_scalar *>(function, arguments...));
    }

    template <class T>
    static Scalar convert(const T &value) {
        if constexpr (detail::is_text<T>) {
            const std::string_view text = value;
            return make(pqskip_scalar_from_string, text.data(), text.size());
        } else if constexpr (std::is_same_v<T, bool>) {
            return make(pqskip_scalar_from_bool, value);
        } else if constexpr (std::is_same_v<T, float>) {
            return make(pqskip_scalar_from_f32, value);
        } else if constexpr (std::is_same_v<T, double>) {
            return make(pqskip_scalar_from_f64, value);
        } else if constexpr (std::is_signed_v<T>) {
            return make(pqskip_scalar_from_i64, value);
        } else {
            return make(pqskip_scalar_from_u64, value);
        }
    }
};

/// The values of an IN list, which may be a join's million keys: add them an array at a time. They are copied.
class ScalarList : public Handle<pqskip_scalar_list, pqskip_scalar_list_free> {
public:
    explicit ScalarList(pqskip_scalar_list *raw) noexcept : Handle(raw) {}
    ScalarList() : Handle(detail::get<pqskip_scalar_list *>(pqskip_scalar_list_new)) {}

    ScalarList(std::initializer_list<Scalar> values) : ScalarList() {
        for (const Scalar &value : values) add(value);
    }

    /// The values of a container of numbers, strings or scalars.
    template <class Values, class Value = decltype(*std::begin(std::declval<const Values &>())),
              detail::Require<std::is_convertible_v<Value, const Scalar &>> = 0>
    ScalarList(const Values &values) : ScalarList() {
        if constexpr (std::is_convertible_v<const Values &, Span<const int64_t>>) {
            add_i64s(values);
        } else {
            for (const auto &value : values) add(value);
        }
    }

    void add(const Scalar &value) { detail::call(pqskip_scalar_list_add, raw(), value.raw()); }
    void add_i64s(Span<const int64_t> values) { add_all(pqskip_scalar_list_add_i64s, values); }
    void add_u64s(Span<const uint64_t> values) { add_all(pqskip_scalar_list_add_u64s, values); }
    void add_f64s(Span<const double> values) { add_all(pqskip_scalar_list_add_f64s, values); }
    void add_timestamps(Span<const int64_t> values, Unit unit) {
        add_all(pqskip_scalar_list_add_timestamps, values, detail::constant(unit));
    }

    /// Adds a view's values as `Scalar::binary` makes them. Here and below, a null is SQL's NULL.
    void add_view(const View &view) { detail::call(pqskip_scalar_list_add_view, raw(), view.raw()); }

    /// Adds a view's values as `Scalar::stored` makes them.
    void add_stored(const View &view) { detail::call(pqskip_scalar_list_add_raw_view, raw(), view.raw()); }

    /// Adds the values of an Arrow array, which is not released, as literals of the array's type.
    void add_arrow(const ArrowSchema &schema, const ArrowArray &array) {
        detail::call(pqskip_scalar_list_add_arrow, raw(), &schema, &array);
    }

private:
    template <class Function, class T, class... More>
    void add_all(Function function, Span<const T> values, More... more) {
        detail::call(function, raw(), values.data(), values.size(), more...);
    }
};

}  // namespace pqskip

#endif
