// Errors, handles, and the types that carry arrays and bytes. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_BASE_HPP
#define PQSKIP_BASE_HPP

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "../pqskip.h"

namespace pqskip {

/// What every failed call throws.
class Error : public std::runtime_error {
public:
    Error(pqskip_status code, const std::string &message) : std::runtime_error(message), code_(code) {}

    /// One of the `PQSKIP_ERROR_` codes.
    [[nodiscard]] pqskip_status code() const noexcept { return code_; }

private:
    pqskip_status code_;
};

/// Owns a handle of the C interface. It moves and does not copy, and a call on one that was moved from throws.
template <class Raw, void (*Free)(Raw *)>
class Handle {
public:
    /// Takes over a handle that the C interface made.
    explicit Handle(Raw *raw) noexcept : raw_(raw) {}

    /// Lends the handle to the C interface.
    [[nodiscard]] Raw *raw() noexcept { return raw_.get(); }
    [[nodiscard]] const Raw *raw() const noexcept { return raw_.get(); }

    /// Gives up the handle, which you then free.
    [[nodiscard]] Raw *release() noexcept { return raw_.release(); }

private:
    struct Deleter {
        void operator()(Raw *raw) const noexcept { Free(raw); }
    };
    std::unique_ptr<Raw, Deleter> raw_;
};

namespace detail {

template <class Container>
using ElementOf = std::remove_cv_t<std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>>;

template <class T>
constexpr bool is_byte = std::is_same_v<T, char> || std::is_same_v<T, uint8_t> || std::is_same_v<T, std::byte>;

template <bool Condition>
using Require = std::enable_if_t<Condition, int>;

/// Copies an error of the C interface, and frees it.
inline Error take_error(pqskip_error *raw) {
    const Handle<pqskip_error, pqskip_error_free> error(raw);
    return {pqskip_error_code(error.raw()), pqskip_error_message(error.raw())};
}

[[noreturn]] inline void throw_error(pqskip_error *error) { throw take_error(error); }

/// Calls a function of the C interface, adding its last argument, and throws if it fails.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    pqskip_error *error = nullptr;
    if (function(arguments..., &error) != PQSKIP_OK) throw_error(error);
}

/// As `call`, for a function that gives an ordinary answer as the failure `allowed`. Returns the message of that.
template <class Function, class... Arguments>
std::optional<std::string> call_allowing(pqskip_status allowed, Function function, Arguments... arguments) {
    pqskip_error *error = nullptr;
    const pqskip_status status = function(arguments..., &error);
    if (status == PQSKIP_OK) return std::nullopt;
    if (status != allowed) throw_error(error);
    return take_error(error).what();
}

/// As `call`, for a function with one output.
template <class Output, class Function, class... Arguments>
Output get(Function function, Arguments... arguments) {
    Output output{};
    call(function, arguments..., &output);
    return output;
}

/// As `call`, for a function that makes a handle.
template <class Owner, class Function, class... Arguments>
Owner make(Function function, Arguments... arguments) {
    return Owner(get<decltype(std::declval<Owner &>().release())>(function, arguments...));
}

/// As `make`, for a function that may succeed and give NULL.
template <class Owner, class Function, class... Arguments>
std::optional<Owner> make_if_any(Function function, Arguments... arguments) {
    auto owner = make<Owner>(function, arguments...);
    if (owner.raw() == nullptr) return std::nullopt;
    return owner;
}

inline std::string_view text(pqskip_slice slice) noexcept {
    return {reinterpret_cast<const char *>(slice.data), slice.length};
}

/// The list of `item(i)` for each i below `count`.
template <class Item>
auto collect(size_t count, Item item) {
    std::vector<decltype(item(count))> list;
    list.reserve(count);
    for (size_t i = 0; i < count; ++i) list.push_back(item(i));
    return list;
}

/// Copies a list of text that the C interface gives by a count and an index.
template <class Count, class Item, class Raw>
std::vector<std::string> strings(Count count, Item item, const Raw *raw) {
    return collect(get<size_t>(count, raw),
                   [&](size_t i) { return std::string(text(get<pqskip_slice>(item, raw, i))); });
}

/// Checks a length that the C interface has to take on trust.
inline void require(bool holds, const char *message) {
    if (!holds) throw Error(PQSKIP_ERROR_INVALID_ARGUMENT, message);
}

}  // namespace detail

/// A borrowed array, as C++20's std::span. It is made from any contiguous container, or from a pointer and a count.
template <class T>
class Span {
public:
    constexpr Span() noexcept = default;
    constexpr Span(T *data, size_t size) noexcept : data_(data), size_(size) {}

    template <class Container,
              detail::Require<std::is_convertible_v<decltype(std::data(std::declval<Container &>())), T *> &&
                              std::is_same_v<detail::ElementOf<Container>, std::remove_cv_t<T>>> = 0>
    constexpr Span(Container &&items) noexcept : Span(std::data(items), std::size(items)) {}

    [[nodiscard]] constexpr T *data() const noexcept { return data_; }
    [[nodiscard]] constexpr size_t size() const noexcept { return size_; }
    [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] constexpr T *begin() const noexcept { return data_; }
    [[nodiscard]] constexpr T *end() const noexcept { return data_ + size_; }
    [[nodiscard]] constexpr T &operator[](size_t index) const noexcept { return data_[index]; }

private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

/// Borrowed bytes: a string of any kind, or a container of char, uint8_t or std::byte.
class Bytes : public Span<const uint8_t> {
public:
    constexpr Bytes() noexcept = default;
    Bytes(const void *data, size_t size) noexcept : Span(static_cast<const uint8_t *>(data), size) {}

    /// A C string, without its NUL.
    Bytes(const char *text) noexcept : Bytes(std::string_view(text)) {}

    template <class Container, detail::Require<detail::is_byte<detail::ElementOf<const Container>> &&
                                               !std::is_convertible_v<const Container &, const char *>> = 0>
    Bytes(const Container &bytes) noexcept : Bytes(std::data(bytes), std::size(bytes)) {}

    /// The bytes as the C interface lists them.
    [[nodiscard]] pqskip_slice slice() const noexcept { return {data(), size()}; }
};

/// Bytes that the library made, such as an encoded filter.
class Buffer : public Handle<pqskip_buffer, pqskip_buffer_free> {
public:
    using Handle::Handle;

    [[nodiscard]] const uint8_t *data() const { return slice().data; }
    [[nodiscard]] size_t size() const { return slice().length; }
    [[nodiscard]] std::string_view view() const { return detail::text(slice()); }

private:
    pqskip_slice slice() const { return detail::get<pqskip_slice>(pqskip_buffer_bytes, raw()); }
};

/// Bytes that the library may hold on to. Their owner is destroyed exactly once, when the library is done with them,
/// on the thread that drops the last reference.
class Loan {
public:
    /// Hands over a std::string, a std::vector or another container that owns its bytes, without a copy. It must be an
    /// rvalue. For a view, which owns nothing, use `copy` or name the owner.
    template <class Container,
              detail::Require<std::is_class_v<Container> && !std::is_trivially_destructible_v<Container> &&
                              detail::is_byte<detail::ElementOf<Container>>> = 0>
    Loan(Container &&bytes) : owner_(keep<Container>(std::forward<Container>(bytes))) {
        // Only now, since moving a short string moves its bytes.
        bytes_ = *static_cast<const Container *>(owner_.get());
    }

    /// Lends `bytes`, which stay valid and unchanged while `owner` lives. The owner is typically a smart pointer.
    template <class Owner>
    Loan(Bytes bytes, Owner owner) : bytes_(bytes), owner_(keep<Owner>(std::move(owner))) {}

    /// Bytes that the library copies during the call that takes this.
    [[nodiscard]] static Loan copy(Bytes bytes) noexcept { return Loan(bytes); }

    /// Calls `consume(data, length, release, context)`, which must pass these to a C function that takes lent bytes.
    template <class Consume>
    decltype(auto) lend(Consume consume) && {
        const pqskip_release_fn release = owner_.get_deleter();
        return consume(bytes_.data(), bytes_.size(), release, owner_.release());
    }

private:
    using AnyOwner = std::unique_ptr<void, pqskip_release_fn>;

    explicit Loan(Bytes bytes) noexcept : bytes_(bytes), owner_(nullptr, nullptr) {}

    template <class Owner, class From>
    static AnyOwner keep(From &&owner) {
        using Kept = std::remove_const_t<Owner>;
        return {new Kept(std::forward<From>(owner)), [](void *kept) { delete static_cast<Kept *>(kept); }};
    }

    Bytes bytes_;
    AnyOwner owner_;
};

/// How a column's values are stored.
enum class Physical : pqskip_physical_type {
    Boolean = PQSKIP_PHYSICAL_BOOLEAN,
    Int32 = PQSKIP_PHYSICAL_INT32,
    Int64 = PQSKIP_PHYSICAL_INT64,
    Int96 = PQSKIP_PHYSICAL_INT96,
    Float = PQSKIP_PHYSICAL_FLOAT,
    Double = PQSKIP_PHYSICAL_DOUBLE,
    ByteArray = PQSKIP_PHYSICAL_BYTE_ARRAY,
    FixedLenByteArray = PQSKIP_PHYSICAL_FIXED_LEN_BYTE_ARRAY,
};

/// The unit of a time or a timestamp.
enum class Unit : pqskip_time_unit {
    Seconds = PQSKIP_UNIT_SECONDS,
    Millis = PQSKIP_UNIT_MILLIS,
    Micros = PQSKIP_UNIT_MICROS,
    Nanos = PQSKIP_UNIT_NANOS,
};

namespace detail {

/// The constant of the C interface that an enumerator stands for.
template <class Enum>
constexpr std::underlying_type_t<Enum> constant(Enum value) noexcept {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// As `call`, for a function whose outputs are an array and its length.
template <class Item, class Function, class... Arguments>
Span<const Item> span(Function function, Arguments... arguments) {
    const Item *items = nullptr;
    const size_t count = get<size_t>(function, arguments..., &items);
    return {items, count};
}

/// Lists a range of strings, or of other containers of bytes, for the C interface.
template <class Range>
std::vector<pqskip_slice> slices(const Range &values) {
    std::vector<pqskip_slice> list;
    list.reserve(std::size(values));
    for (const auto &value : values) list.push_back(Bytes(value).slice());
    return list;
}

constexpr size_t bitmap_bytes(size_t bits) noexcept { return bits / 8 + (bits % 8 != 0); }

}  // namespace detail
}  // namespace pqskip

#endif
