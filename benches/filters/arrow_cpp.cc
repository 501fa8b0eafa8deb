// Arrow C++'s filter behind a C interface. benches/run builds this against the libparquet in the pyarrow wheel.

#include <parquet/bloom_filter.h>

#include <cstddef>
#include <cstdint>

namespace {

using Filter = parquet::BlockSplitBloomFilter;

// Arrow's own writer hashes this many values at a time. Every count here is a multiple of it.
constexpr int kChunk = 256;

template <typename T>
void Check(const Filter& filter, const T* values, size_t count, uint8_t* bitmap) {
    uint64_t hashes[kChunk];
    for (size_t start = 0; start < count; start += kChunk) {
        filter.Hashes(values + start, kChunk, hashes);
        for (int i = 0; i < kChunk; i += 8) {
            unsigned bits = 0;
            for (int bit = 0; bit < 8; bit++) bits |= unsigned{filter.FindHash(hashes[i + bit])} << bit;
            *bitmap++ = static_cast<uint8_t>(bits);
        }
    }
}

template <typename T>
void Insert(Filter& filter, const T* values, size_t count) {
    uint64_t hashes[kChunk];
    for (size_t start = 0; start < count; start += kChunk) {
        filter.Hashes(values + start, kChunk, hashes);
        filter.InsertHashes(hashes, kChunk);
    }
}

}  // namespace

extern "C" {

Filter* peer_new(const uint8_t* bitset, size_t length) {
    auto* filter = new Filter;
    filter->Init(bitset, static_cast<uint32_t>(length));
    return filter;
}

// `values` holds integers of `width` bytes: 4 or 8.
void peer_check(const Filter* filter, const void* values, size_t width, size_t count, uint8_t* bitmap) {
    width == 4 ? Check(*filter, static_cast<const int32_t*>(values), count, bitmap)
               : Check(*filter, static_cast<const int64_t*>(values), count, bitmap);
}

void peer_insert(Filter* filter, const void* values, size_t width, size_t count) {
    width == 4 ? Insert(*filter, static_cast<const int32_t*>(values), count)
               : Insert(*filter, static_cast<const int64_t*>(values), count);
}

void peer_free(Filter* filter) { delete filter; }
}
