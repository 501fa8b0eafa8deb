/* The rules that every host shares: where an index lives, local tags, who may read, and which files belong. */
#include "check.h"

static void places(void) {
    size_t count;
    pqskip_index_places *all;
    pqskip_index_place place;
    pqskip_buffer *name;
    OK(pqskip_index_places_new(TEXT("/data/logs/day=1"), NULL, 0, &all, &error));
    OK(pqskip_index_places_for_new_index(all, &place, &error));
    CHECK(slice_is(place.table, "/data/logs") && slice_is(place.folder, "/data/_logs.pqskip"));
    CHECK(slice_is(place.prefix, "day=1/"));
    OK(pqskip_index_places_candidate_count(all, &count, &error));
    OK(pqskip_index_places_candidate(all, 1, &place, &error));
    CHECK(count == 2 && slice_is(place.folder, "/_data.pqskip") && slice_is(place.prefix, "logs/day=1/"));
    pqskip_index_places_free(all);

    OK(pqskip_index_places_new(TEXT("/"), NULL, 0, &all, &error));
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_index_places_for_new_index(all, &place, &error));
    pqskip_index_places_free(all);
    OK(pqskip_index_places_new(TEXT("/data/logs"), TEXT("/indexes"), &all, &error));
    OK(pqskip_index_places_for_new_index(all, &place, &error));
    CHECK(slice_is(place.folder, "/indexes/data/_logs.pqskip"));
    pqskip_index_places_free(all);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_index_places_new(TEXT("logs"), NULL, 0, &all, &error));
    FAILS(PQSKIP_ERROR_OUT_OF_RANGE, pqskip_segment_name(PQSKIP_FIRST_SEGMENT_SOURCE - 1, &name, &error));
}

static void local_tags(void) {
    pqskip_file_tags *tags[2];
    pqskip_slice etags[2];
    int64_t mtime_ms;
    uint8_t has_mtime;
    uint64_t wait_us;
    for (uint64_t inode = 0; inode < 2; inode++) {
        OK(pqskip_file_tags_of_local_file(inode, 1500, 7001, &tags[inode], &error));
        OK(pqskip_file_tags_get(tags[inode], &mtime_ms, &has_mtime, &etags[inode], &error));
        CHECK(has_mtime && mtime_ms == 1);
    }
    CHECK(etags[0].length == etags[1].length && memcmp(etags[0].data, etags[1].data, etags[0].length) != 0);
    pqskip_file_tags_free(tags[0]), pqskip_file_tags_free(tags[1]);

    OK(pqskip_local_file_settles_in(7001, 7001, &wait_us, &error));
    CHECK(wait_us >= 10000);
    OK(pqskip_local_file_settles_in(7001, 60000000, &wait_us, &error));
    CHECK(wait_us == 0);
}

static void readers(void) {
    pqskip_readers file, folder, both;
    uint32_t own_group, other_group, of_folder;
    OK(pqskip_readers_of(0644, 1, 0, 0, &file, &error));
    OK(pqskip_readers_of(0710, 2, 0, 1, &folder, &error));
    OK(pqskip_readers_and(file, folder, &both, &error));
    CHECK(file.kind == PQSKIP_READERS_EVERYONE && both.kind == PQSKIP_READERS_GROUP && both.group == 2);
    OK(pqskip_readers_mode(both, 2, 0, &own_group, &error));
    OK(pqskip_readers_mode(both, 1, 0, &other_group, &error));
    OK(pqskip_readers_mode(both, 2, 1, &of_folder, &error));
    CHECK(own_group == 0660 && other_group == 0600 && of_folder == 0770);

    OK(pqskip_readers_of(0644, 1, 1, 0, &both, &error));
    CHECK(both.kind == PQSKIP_READERS_OWNER);
    FAILS(PQSKIP_ERROR_INVALID_ARGUMENT, pqskip_readers_and(file, (pqskip_readers){9, 0}, &both, &error));
    CHECK(both.kind == PQSKIP_READERS_OWNER);
}

static void membership(void) {
    const char *paths[] = {[PQSKIP_MEMBERSHIP_DATA] = "_day=1/a.parquet",
                           [PQSKIP_MEMBERSHIP_DATA_IF_PARQUET] = "README",
                           [PQSKIP_MEMBERSHIP_HIDDEN] = "_old/a.parquet",
                           [PQSKIP_MEMBERSHIP_HIDDEN_IF_PARQUET] = ".notes",
                           [PQSKIP_MEMBERSHIP_MACHINERY] = "_temporary/a.parquet"};
    uint8_t is_parquet, is_text;
    for (pqskip_membership expected = 0, got; expected <= PQSKIP_MEMBERSHIP_MACHINERY; expected++) {
        OK(pqskip_membership_of(paths[expected], strlen(paths[expected]), &got, &error));
        CHECK(got == expected);
    }
    OK(pqskip_starts_as_parquet(BYTES("PAR1"), &is_parquet, &error));
    OK(pqskip_starts_as_parquet(BYTES("text"), &is_text, &error));
    CHECK(is_parquet && !is_text);
}

int main(void) {
    places();
    local_tags();
    readers();
    membership();
    return 0;
}
