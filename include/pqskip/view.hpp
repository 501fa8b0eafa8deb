// Batches of binary values that stay in your memory. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_VIEW_HPP
#define PQSKIP_VIEW_HPP

#include "base.hpp"

namespace pqskip {

/// A batch of BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY or INT96 values. It borrows the arrays and buffers that it is made from:
/// keep them alive and unchanged while you use it.
///
/// `validity` is empty, or a bitmap in which a clear bit marks a null.
class View : public Handle<pqskip_view, pqskip_view_free> {
public:
    using Handle::Handle;

    /// Value i is `values[i]`. The list is copied.
    [[nodiscard]] static View from_slices(Span<const pqskip_slice> values, Bytes validity = {}) {
        return detail::make<View>(pqskip_view_from_slices, values.data(), values.size(), bits(validity, values.size()));
    }

    /// Value i is `strings[i]`, in a container of std::string, std::string_view or the like.
    template <class Strings>
    [[nodiscard]] static View from_strings(const Strings &strings, Bytes validity = {}) {
        return from_slices(detail::slices(strings), validity);
    }

    /// Value i lies at [starts[i], ends[i]) of `buffers[buffer_indices[i]]`. The list of buffers is copied.
    [[nodiscard]] static View from_buffers(Span<const pqskip_slice> buffers, Span<const uint32_t> buffer_indices,
                                           Span<const uint32_t> starts, Span<const uint32_t> ends,
                                           Bytes validity = {}) {
        const size_t count = count_ranges(starts, ends);
        detail::require(buffer_indices.size() == count, "buffer_indices and starts differ in length");
        return detail::make<View>(pqskip_view_from_buffers, buffers.data(), buffers.size(), buffer_indices.data(),
                                  starts.data(), ends.data(), count, bits(validity, count));
    }

    /// Value i lies at [starts[i], ends[i]) of `data`.
    [[nodiscard]] static View from_ranges(Bytes data, Span<const uint32_t> starts, Span<const uint32_t> ends,
                                          Bytes validity = {}) {
        const size_t count = count_ranges(starts, ends);
        return detail::make<View>(pqskip_view_from_ranges, data.data(), data.size(), starts.data(), ends.data(), count,
                                  bits(validity, count));
    }

    /// Value i lies at [offsets[i], offsets[i + 1]) of `data`.
    [[nodiscard]] static View from_offsets(Bytes data, Span<const int32_t> offsets, Bytes validity = {}) {
        return over_offsets(pqskip_view_from_offsets32, data, offsets, validity);
    }
    [[nodiscard]] static View from_offsets(Bytes data, Span<const int64_t> offsets, Bytes validity = {}) {
        return over_offsets(pqskip_view_from_offsets64, data, offsets, validity);
    }

    /// `count` values of `width` bytes each, end to end at the start of `data`.
    [[nodiscard]] static View from_fixed(Bytes data, size_t width, size_t count, Bytes validity = {}) {
        return detail::make<View>(pqskip_view_from_fixed, data.data(), data.size(), width, count,
                                  bits(validity, count));
    }

    /// Value i is value `indices[i]` of `dictionary`. The view borrows what `dictionary` borrows, and not that object.
    [[nodiscard]] static View from_dictionary(const View &dictionary, Span<const uint32_t> indices,
                                              Bytes validity = {}) {
        return detail::make<View>(pqskip_view_from_dictionary, dictionary.raw(), indices.data(), indices.size(),
                                  bits(validity, indices.size()));
    }

    /// The rows of an Arrow array of strings or binary values. Release the array once you are done with the view.
    [[nodiscard]] static View from_arrow(const ArrowSchema &schema, const ArrowArray &array) {
        return detail::make<View>(pqskip_view_from_arrow, &schema, &array);
    }

    /// How many values there are, nulls included.
    [[nodiscard]] size_t size() const { return detail::get<size_t>(pqskip_view_size, raw()); }

    /// The value in place, or nothing for a null.
    [[nodiscard]] std::optional<std::string_view> operator[](size_t index) const {
        pqskip_slice value{};
        if (detail::get<uint8_t>(pqskip_view_get, raw(), index, &value)) return std::nullopt;
        return detail::text(value);
    }

    /// The value lies at [start, end) of this buffer. A null's is empty.
    [[nodiscard]] std::string_view buffer(size_t index) const {
        return detail::text(detail::get<pqskip_slice>(pqskip_view_buffer, raw(), index));
    }
    [[nodiscard]] size_t start(size_t index) const { return detail::get<size_t>(pqskip_view_start, raw(), index); }
    [[nodiscard]] size_t end(size_t index) const { return detail::get<size_t>(pqskip_view_end, raw(), index); }
    [[nodiscard]] size_t length(size_t index) const { return detail::get<size_t>(pqskip_view_length, raw(), index); }

    /// Copies the value to `offset` in `destination`, and returns its length. If it does not fit, nothing is written.
    size_t copy_to(size_t index, Span<uint8_t> destination, size_t offset = 0) const {
        return detail::get<size_t>(pqskip_view_copy_to, raw(), index, destination.data(), destination.size(), offset);
    }

    [[nodiscard]] Buffer copy(size_t index) const { return detail::make<Buffer>(pqskip_view_copy, raw(), index); }

    /// Orders the value against `other` as unsigned bytes: -1, 0 or 1. A null compares as an empty value.
    [[nodiscard]] int compare(size_t index, Bytes other) const {
        return detail::get<int32_t>(pqskip_view_compare, raw(), index, other.data(), other.size());
    }

private:
    static const uint8_t *bits(Bytes validity, size_t count) {
        if (validity.empty()) return nullptr;
        detail::require(validity.size() >= detail::bitmap_bytes(count),
                        "validity has fewer bits than there are values");
        return validity.data();
    }

    static size_t count_ranges(Span<const uint32_t> starts, Span<const uint32_t> ends) {
        detail::require(starts.size() == ends.size(), "starts and ends differ in length");
        return starts.size();
    }

    template <class Function, class Offset>
    static View over_offsets(Function function, Bytes data, Span<const Offset> offsets, Bytes validity) {
        detail::require(!offsets.empty(), "offsets is empty, but has one entry more than there are values");
        const size_t count = offsets.size() - 1;
        return detail::make<View>(function, data.data(), data.size(), offsets.data(), count, bits(validity, count));
    }
};

}  // namespace pqskip

#endif
