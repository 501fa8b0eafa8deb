// Tokens of text, and filters of them. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_TOKENS_HPP
#define PQSKIP_TOKENS_HPP

#include "view.hpp"

namespace pqskip {

/// The edges of a literal just beyond which no match has a letter or a digit, as with an anchor, a word boundary or
/// equality. A wrong pin loses rows.
enum class Pinned { Neither, Left, Right, Both };

namespace detail {

constexpr int32_t pins(Pinned pinned, Pinned edge) noexcept { return pinned == edge || pinned == Pinned::Both; }

inline std::vector<std::string> list_tokens(pqskip_tokens *raw) {
    const Handle<pqskip_tokens, pqskip_tokens_free> owner(raw);
    return strings(pqskip_tokens_count, pqskip_tokens_get, owner.raw());
}

}  // namespace detail

/// The runs of ASCII letters and digits in a text, lower-cased and in order.
[[nodiscard]] inline std::vector<std::string> tokens(Bytes text) {
    return detail::list_tokens(detail::get<pqskip_tokens *>(pqskip_tokens_from_text, text.data(), text.size()));
}

/// The tokens that every value which contains `literal` must hold whole.
[[nodiscard]] inline std::vector<std::string> safe_tokens(Bytes literal, Pinned pinned = Pinned::Neither) {
    return detail::list_tokens(detail::get<pqskip_tokens *>(pqskip_tokens_from_literal, literal.data(), literal.size(),
                                                            detail::pins(pinned, Pinned::Left),
                                                            detail::pins(pinned, Pinned::Right)));
}

/// The set of terms in a block of text. A term that checks as false is certainly not there.
class TokenFilter : public Handle<pqskip_token_filter, pqskip_token_filter_free> {
public:
    using Handle::Handle;

    /// An empty filter that has the false-positive `rate` once it holds `items` distinct items.
    TokenFilter(uint64_t items, double rate)
        : Handle(detail::get<pqskip_token_filter *>(pqskip_token_filter_new, items, rate)) {}

    /// Reads the filter at the start of `bytes`. If `consumed` is given, it is set to how many bytes that took.
    [[nodiscard]] static TokenFilter decode(Bytes bytes, size_t *consumed = nullptr) {
        pqskip_token_filter *filter = nullptr;
        detail::call(pqskip_token_filter_decode, bytes.data(), bytes.size(), &filter, consumed);
        return TokenFilter(filter);
    }

    [[nodiscard]] Buffer encode() const { return detail::make<Buffer>(pqskip_token_filter_encode, raw()); }
    [[nodiscard]] uint64_t num_bits() const { return detail::get<uint64_t>(pqskip_token_filter_num_bits, raw()); }
    [[nodiscard]] uint32_t num_hashes() const { return detail::get<uint32_t>(pqskip_token_filter_num_hashes, raw()); }

    /// Adds an item as it is, with no tokenizing or lower-casing.
    void add(Bytes item) { detail::call(pqskip_token_filter_add, raw(), item.data(), item.size()); }

    /// Adds every token of a text, or of each value of a view.
    void add_text(Bytes text) { detail::call(pqskip_token_filter_add_text, raw(), text.data(), text.size()); }
    void add_view(const View &view) { detail::call(pqskip_token_filter_add_view, raw(), view.raw()); }

    /// Whether an item, as it is, may be present. Tokens are stored in lower case.
    [[nodiscard]] bool check(Bytes item) const {
        return detail::get<uint8_t>(pqskip_token_filter_check, raw(), item.data(), item.size()) != 0;
    }

    /// Whether some text that was added may contain `literal`, in any ASCII case.
    [[nodiscard]] bool check_literal(Bytes literal, Pinned pinned = Pinned::Neither) const {
        return detail::get<uint8_t>(pqskip_token_filter_check_literal, raw(), literal.data(), literal.size(),
                                    detail::pins(pinned, Pinned::Left), detail::pins(pinned, Pinned::Right)) != 0;
    }
};

/// Gathers items, and then sizes a token filter by how many are distinct.
class TokenFilterBuilder : public Handle<pqskip_token_filter_builder, pqskip_token_filter_builder_free> {
public:
    using Handle::Handle;

    explicit TokenFilterBuilder(double rate)
        : Handle(detail::get<pqskip_token_filter_builder *>(pqskip_token_filter_builder_new, rate)) {}

    /// As those of `TokenFilter`.
    void add(Bytes item) { detail::call(pqskip_token_filter_builder_add, raw(), item.data(), item.size()); }
    void add_text(Bytes text) { detail::call(pqskip_token_filter_builder_add_text, raw(), text.data(), text.size()); }
    void add_view(const View &view) { detail::call(pqskip_token_filter_builder_add_view, raw(), view.raw()); }

    [[nodiscard]] size_t distinct_count() const {
        return detail::get<size_t>(pqskip_token_filter_builder_distinct_count, raw());
    }

    /// A filter of all that has been added so far. The builder stays usable.
    [[nodiscard]] TokenFilter build() const {
        return detail::make<TokenFilter>(pqskip_token_filter_builder_build, raw());
    }
};

}  // namespace pqskip

#endif
