// A file's schema, row groups and bloom filters. Include <pqskip.hpp> rather than this file.
#ifndef PQSKIP_FOOTER_HPP
#define PQSKIP_FOOTER_HPP

#include "decoder.hpp"
#include "predicate.hpp"
#include "sbbf.hpp"

namespace pqskip {

/// What a leaf's values mean. Later releases may add some.
enum class Logical : pqskip_logical_type {
    None = PQSKIP_LOGICAL_NONE,
    Other = PQSKIP_LOGICAL_OTHER,
    String = PQSKIP_LOGICAL_STRING,
    Enum = PQSKIP_LOGICAL_ENUM,
    Json = PQSKIP_LOGICAL_JSON,
    Bson = PQSKIP_LOGICAL_BSON,
    Uuid = PQSKIP_LOGICAL_UUID,
    Float16 = PQSKIP_LOGICAL_FLOAT16,
    Integer = PQSKIP_LOGICAL_INTEGER,
    Decimal = PQSKIP_LOGICAL_DECIMAL,
    Date = PQSKIP_LOGICAL_DATE,
    Time = PQSKIP_LOGICAL_TIME,
    Timestamp = PQSKIP_LOGICAL_TIMESTAMP,
};

/// What the footer alone tells of a chunk's bloom filter. Later releases may add some.
enum class FilterStatus : pqskip_filter_status {
    Absent = PQSKIP_FILTER_ABSENT,
    Usable = PQSKIP_FILTER_USABLE,
    Ignored = PQSKIP_FILTER_IGNORED,
    Distrusted = PQSKIP_FILTER_DISTRUSTED,
    Damaged = PQSKIP_FILTER_DAMAGED,
};

/// The parts of a column's path. They last as long as the object that gave them.
using Path = std::vector<std::string_view>;

/// A column that holds values. The fields are the `PQSKIP_LEAF_` properties of pqskip.h.
struct Leaf {
    Path path;
    /// The path by which a predicate names it: for the element of a list of plain values, that of the list.
    Path column_path;
    Physical physical;
    Logical logical;
    bool is_nullable;
    bool is_repeated;
    std::optional<int32_t> length;
    std::optional<int32_t> bits;
    std::optional<bool> is_signed;
    std::optional<int32_t> precision;
    std::optional<int32_t> scale;
    std::optional<Unit> unit;
    std::optional<bool> is_utc;
};

/// The `PQSKIP_ROW_GROUP_` properties of pqskip.h.
struct RowGroup {
    int64_t row_count;
    int64_t first_row;
    int64_t offset;
    int64_t compressed_bytes;
    int64_t uncompressed_bytes;
    std::optional<int64_t> declared_offset;
    std::optional<int64_t> declared_compressed_bytes;
};

/// One leaf in one row group. The fields are the `PQSKIP_CHUNK_` properties of pqskip.h.
struct Chunk {
    std::optional<int64_t> value_count;
    std::optional<int64_t> null_count;
    int64_t offset;
    int64_t compressed_bytes;
    int64_t uncompressed_bytes;
    int64_t data_page_offset;
    std::optional<int64_t> dictionary_page_offset;
    std::optional<int64_t> filter_offset;
    std::optional<int32_t> filter_length;
    FilterStatus filter_status;
    bool is_external;
    bool is_encrypted;
};

namespace detail {

template <class Function, class... Arguments>
Path path(Function function, Arguments... arguments) {
    pqskip_slice parts[PQSKIP_MAX_PATH_PARTS];
    const size_t count = get<size_t>(function, arguments..., parts, std::size(parts));
    return collect(count, [&](size_t i) { return text(parts[i]); });
}

template <class T>
void assign(T &field, int64_t value, bool) {
    field = static_cast<T>(value);
}

template <class T>
void assign(std::optional<T> &field, int64_t value, bool is_set) {
    if (is_set) field = static_cast<T>(value);
}

/// A function that reads a property into a field, through one of the C interface's `_get` functions.
template <class Function, class... Arguments>
auto property_reader(Function function, Arguments... arguments) {
    return [=](int32_t property, auto &field) {
        int64_t value = 0;
        const bool is_set = get<uint8_t>(function, arguments..., property, &value) != 0;
        assign(field, value, is_set);
    };
}

/// Fills a leaf whose paths are known, with a `property_reader`.
template <class Read>
Leaf leaf(Path path, Path column_path, Read read) {
    Leaf leaf{};
    leaf.path = std::move(path);
    leaf.column_path = std::move(column_path);
    read(PQSKIP_LEAF_PHYSICAL_TYPE, leaf.physical);
    read(PQSKIP_LEAF_LOGICAL_TYPE, leaf.logical);
    read(PQSKIP_LEAF_IS_NULLABLE, leaf.is_nullable);
    read(PQSKIP_LEAF_IS_REPEATED, leaf.is_repeated);
    read(PQSKIP_LEAF_LENGTH, leaf.length);
    read(PQSKIP_LEAF_BITS, leaf.bits);
    read(PQSKIP_LEAF_IS_SIGNED, leaf.is_signed);
    read(PQSKIP_LEAF_PRECISION, leaf.precision);
    read(PQSKIP_LEAF_SCALE, leaf.scale);
    read(PQSKIP_LEAF_TIME_UNIT, leaf.unit);
    read(PQSKIP_LEAF_IS_UTC, leaf.is_utc);
    return leaf;
}

template <class Function, class Raw>
std::optional<size_t> find_leaf(Function function, const Raw *raw, const Column &column) {
    size_t index = 0;
    if (call_allowing(PQSKIP_ERROR_OUT_OF_RANGE, function, raw, column.raw(), &index)) return std::nullopt;
    return index;
}

inline std::optional<Sbbf> filter_if_any(pqskip_sbbf *raw) {
    if (raw == nullptr) return std::nullopt;
    return Sbbf(raw);
}

inline std::optional<Sbbf> take_filter(pqskip_decoder *decoder) {
    return filter_if_any(get<pqskip_sbbf *>(pqskip_decoder_take_filter, decoder));
}

}  // namespace detail

/// A file's columns, from its footer or from an index. Its methods are as those of `Footer`.
class Schema : public Handle<pqskip_schema, pqskip_schema_free> {
public:
    using Handle::Handle;

    /// A number by which to remember what you have worked out for it, for as long as you hold it. The files of one
    /// index share it if their schemas are equal.
    [[nodiscard]] uint64_t id() const { return detail::get<uint64_t>(pqskip_schema_id, raw()); }

    [[nodiscard]] size_t leaf_count() const { return detail::get<size_t>(pqskip_schema_leaf_count, raw()); }

    [[nodiscard]] std::optional<size_t> find_leaf(const Column &column) const {
        return detail::find_leaf(pqskip_schema_find_leaf, raw(), column);
    }

    [[nodiscard]] Leaf leaf(size_t index) const {
        return detail::leaf(detail::path(pqskip_schema_leaf_path, raw(), index),
                            detail::path(pqskip_schema_leaf_column_path, raw(), index),
                            detail::property_reader(pqskip_schema_leaf_get, raw(), index));
    }
};

/// What a Parquet file says about itself. Leaves and row groups are numbered from 0 in the file's order, as every
/// Parquet reader numbers them.
class Footer : public Handle<pqskip_footer, pqskip_footer_free> {
public:
    using Handle::Handle;

    /// A decoder for the footer of a file of `file_size` bytes.
    static Decoder<Footer> decoder(uint64_t file_size, const ReadOptions &options = {}) {
        return detail::decoder<Footer, pqskip_decoder_take_footer>(pqskip_decoder_for_footer, file_size,
                                                                   detail::to_handle(options).raw());
    }

    /// The footer of a whole file that is held in memory. Only the footer is copied.
    [[nodiscard]] static Footer from_file(Bytes file) {
        return detail::make<Footer>(pqskip_footer_from_file, file.data(), file.size());
    }

    [[nodiscard]] uint64_t file_size() const { return detail::get<uint64_t>(pqskip_footer_file_size, raw()); }
    [[nodiscard]] uint64_t row_count() const { return detail::get<uint64_t>(pqskip_footer_row_count, raw()); }
    [[nodiscard]] size_t row_group_count() const { return detail::get<size_t>(pqskip_footer_row_group_count, raw()); }
    [[nodiscard]] size_t leaf_count() const { return detail::get<size_t>(pqskip_footer_leaf_count, raw()); }

    [[nodiscard]] Schema schema() const { return detail::make<Schema>(pqskip_footer_schema, raw()); }

    /// The XXH3-64 of the footer's Thrift bytes.
    [[nodiscard]] uint64_t hash() const { return detail::get<uint64_t>(pqskip_footer_hash, raw()); }

    /// The writer's name and version, which may be empty.
    [[nodiscard]] std::string_view created_by() const {
        return detail::text(detail::get<pqskip_slice>(pqskip_footer_created_by, raw()));
    }

    /// The leaf that `column` names, or nothing if the file has no such column.
    [[nodiscard]] std::optional<size_t> find_leaf(const Column &column) const {
        return detail::find_leaf(pqskip_footer_find_leaf, raw(), column);
    }

    [[nodiscard]] Leaf leaf(size_t index) const {
        return detail::leaf(detail::path(pqskip_footer_leaf_path, raw(), index),
                            detail::path(pqskip_footer_leaf_column_path, raw(), index),
                            detail::property_reader(pqskip_footer_leaf_get, raw(), index));
    }

    [[nodiscard]] RowGroup row_group(size_t index) const {
        const auto read = detail::property_reader(pqskip_footer_row_group_get, raw(), index);
        RowGroup group{};
        read(PQSKIP_ROW_GROUP_ROW_COUNT, group.row_count);
        read(PQSKIP_ROW_GROUP_FIRST_ROW, group.first_row);
        read(PQSKIP_ROW_GROUP_OFFSET, group.offset);
        read(PQSKIP_ROW_GROUP_COMPRESSED_BYTES, group.compressed_bytes);
        read(PQSKIP_ROW_GROUP_UNCOMPRESSED_BYTES, group.uncompressed_bytes);
        read(PQSKIP_ROW_GROUP_DECLARED_OFFSET, group.declared_offset);
        read(PQSKIP_ROW_GROUP_DECLARED_COMPRESSED_BYTES, group.declared_compressed_bytes);
        return group;
    }

    [[nodiscard]] Chunk chunk(size_t row_group_index, size_t leaf_index) const {
        const auto read = detail::property_reader(pqskip_footer_chunk_get, raw(), row_group_index, leaf_index);
        Chunk found{};
        read(PQSKIP_CHUNK_VALUE_COUNT, found.value_count);
        read(PQSKIP_CHUNK_NULL_COUNT, found.null_count);
        read(PQSKIP_CHUNK_OFFSET, found.offset);
        read(PQSKIP_CHUNK_COMPRESSED_BYTES, found.compressed_bytes);
        read(PQSKIP_CHUNK_UNCOMPRESSED_BYTES, found.uncompressed_bytes);
        read(PQSKIP_CHUNK_DATA_PAGE_OFFSET, found.data_page_offset);
        read(PQSKIP_CHUNK_DICTIONARY_PAGE_OFFSET, found.dictionary_page_offset);
        read(PQSKIP_CHUNK_FILTER_OFFSET, found.filter_offset);
        read(PQSKIP_CHUNK_FILTER_LENGTH, found.filter_length);
        read(PQSKIP_CHUNK_FILTER_STATUS, found.filter_status);
        read(PQSKIP_CHUNK_IS_EXTERNAL, found.is_external);
        read(PQSKIP_CHUNK_IS_ENCRYPTED, found.is_encrypted);
        return found;
    }

    /// A decoder for the bloom filter of a chunk. It gives nothing where there is none that proves anything. Damage is
    /// an error; keep the row group.
    Decoder<std::optional<Sbbf>> filter_decoder(size_t row_group_index, size_t leaf_index) const {
        return {detail::get<pqskip_decoder *>(pqskip_decoder_for_chunk_filter, raw(), row_group_index, leaf_index),
                detail::take_filter};
    }

    /// The same filter, from the whole file.
    [[nodiscard]] std::optional<Sbbf> read_filter(size_t row_group_index, size_t leaf_index, Loan file) const {
        return detail::filter_if_any(std::move(file).lend([&](auto... lent) {
            return detail::get<pqskip_sbbf *>(pqskip_footer_read_filter, raw(), row_group_index, leaf_index, lent...);
        }));
    }

    /// Whether the chunk of a leaf that has this filter may hold `value`, which is bound to the leaf's type.
    [[nodiscard]] bool may_hold(size_t leaf_index, const Sbbf &filter, const Scalar &value) const {
        return detail::get<uint8_t>(pqskip_sbbf_check_scalar, filter.raw(), raw(), leaf_index, value.raw()) != 0;
    }
};

/// A decoder for the filter at a chunk's `bloom_filter_offset`, for engines that parse footers themselves. It cannot
/// apply the rules that need the footer: `pqskip_decoder_for_filter_at` lists those that fall to you.
inline Decoder<std::optional<Sbbf>> filter_decoder_at(uint64_t file_size, int64_t offset,
                                                      std::optional<int32_t> length = {}) {
    return {detail::get<pqskip_decoder *>(pqskip_decoder_for_filter_at, file_size, offset, length ? &*length : nullptr),
            detail::take_filter};
}

}  // namespace pqskip

#endif
