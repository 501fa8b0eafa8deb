package dev.pqskip;

/** The functions of the shim in bindings/jni. Callers check every range, and hold the lock of every handle. */
final class Native {
    /** The PQSKIP_VERSION of the one library that has these functions. */
    static final int VERSION = 1_001_000;

    /** Stands for a number that is missing. It narrows to an int of 0. */
    static final long UNSET = -1L << 62;

    // The element types of a batch.
    static final int INT = 0;
    static final int LONG = 1;
    static final int FLOAT = 2;
    static final int DOUBLE = 3;
    static final int HASH = 4;

    // How bytes are handed over.
    static final int COPY_ARRAY = 0;
    static final int COPY_BUFFER = 1;
    static final int LEND_BUFFER = 2;

    // The kinds of Scalar. Each crosses as CELLS longs: its kind, a number, a scale or unit, and where its bytes end.
    static final int CELLS = 4;
    static final int SCALAR_NULL = 0;
    static final int SCALAR_BOOLEAN = 1;
    static final int SCALAR_INTEGER = 2;
    static final int SCALAR_UNSIGNED = 3;
    static final int SCALAR_FLOAT16 = 4;
    static final int SCALAR_FLOAT = 5;
    static final int SCALAR_DOUBLE = 6;
    static final int SCALAR_DECIMAL = 7;
    static final int SCALAR_DATE = 8;
    static final int SCALAR_TIME = 9;
    static final int SCALAR_TIMESTAMP = 10;
    static final int SCALAR_INT96 = 11;
    static final int SCALAR_STRING = 12;
    static final int SCALAR_BINARY = 13;
    static final int SCALAR_UUID = 14;
    static final int SCALAR_RAW = 15;

    // The kinds of Predicate. The comparisons have the numbers of the PQSKIP_COMPARE_ constants.
    static final int OP_EQ = 0;
    static final int OP_NOT_EQ = 1;
    static final int OP_LT = 2;
    static final int OP_LT_EQ = 3;
    static final int OP_GT = 4;
    static final int OP_GT_EQ = 5;
    static final int OP_BETWEEN = 6;
    static final int OP_IS_NULL = 7;
    static final int OP_LIST_CONTAINS = 8;
    static final int OP_STARTS_WITH = 9;
    static final int OP_ENDS_WITH = 10;
    static final int OP_CONTAINS = 11;
    static final int OP_HAS_TOKEN = 12;
    static final int OP_LIKE = 13;
    static final int OP_ILIKE = 14;
    static final int OP_REQUIRES_LITERAL = 15;
    static final int OP_UNKNOWN = 16;
    static final int OP_AND = 17;
    static final int OP_OR = 18;
    static final int OP_NOT = 19;
    static final int OP_IN = 20;
    static final int OP_LIST_OVERLAPS = 21;
    static final int OP_MAP_HAS_KEY = 22;
    static final int OP_REGEX = 23;
    static final int OP_ANY_READING = 24;

    // The option of a LIKE with no escape character, and the bits in those of OP_REQUIRES_LITERAL and OP_REGEX.
    static final int NO_ESCAPE = -1;
    static final int LEFT_PINNED = 1;
    static final int RIGHT_PINNED = 2;
    static final int IGNORE_CASE = 4;
    static final int WHOLE = 8;

    /** A page crosses as this many longs: its offset, length, first row, row count and need of the dictionary. */
    static final int PAGE_CELLS = 5;
    static final long FIRST_SEGMENT_SOURCE = 1L << 62;
    static final int NEW_PLACE = -1;

    // What an IndexChanges does with a column.
    static final int CHANGE_ADD = 0;
    static final int CHANGE_INHERIT = 1;
    static final int CHANGE_DROP = 2;

    static {
        NativeLoader.load();
        if (version() != VERSION) {
            throw new UnsatisfiedLinkError(
                    "This pqskip jar is of release " + VERSION + ", but its native library is of " + version());
        }
    }

    private Native() {}

    /** The shim calls this to throw a failed call's error. */
    private static void raise(int status, byte[] message) {
        throw PqskipException.forStatus(status, Convert.string(message));
    }

    static native int version();
    static native byte[] kernelName();

    static native long bloomNew(long bytes);
    static native long bloomWithCapacity(long distinct, double fpp);
    static native long bloomBytesFor(long distinct, double fpp);
    static native long bloomOpen(boolean hasHeader, Object source, int mode, int offset, int length);
    static native byte[] bloomEncode(long filter);
    static native byte[] bloomBitset(long filter);
    static native int bloomBlockCount(long filter);
    static native double bloomEstimatedFpp(long filter);
    static native long bloomCopy(long filter);
    static native void bloomUnion(long filter, long other);
    static native void bloomFold(long filter, long bytes);
    static native void bloomFoldToFpp(long filter, double fpp);
    static native long bloomHash(byte[] value, int offset, int length);
    static native void bloomInsertNumber(long filter, int type, long bits);
    static native boolean bloomCheckNumber(long filter, int type, long bits);
    static native void bloomInsertNumbers(long filter, int type, Object values, int offset, int count);
    static native void bloomCheckNumbers(long filter, int type, Object values, int offset, int count, byte[] bitmap);
    static native void bloomInsertRanges(long filter, byte[] data, int[] starts, int[] ends, int count);
    static native void bloomCheckRanges(long filter, byte[] data, int[] starts, int[] ends, int count, byte[] bitmap);
    static native void bloomFree(long filter);

    static native byte[][] tokensOf(byte[] literal, boolean leftPinned, boolean rightPinned);
    static native long tokenFilterNew(long items, double rate);
    static native long tokenFilterDecode(Object source, int mode, int offset, int length, int[] consumed);
    static native byte[] tokenFilterEncode(long filter);
    static native long tokenFilterBitCount(long filter);
    static native int tokenFilterHashCount(long filter);
    static native void tokenFilterAdd(long filter, byte[] item, int length);
    static native void tokenFilterAddTexts(long filter, byte[] data, int[] starts, int[] ends, int count);
    static native boolean tokenFilterCheck(long filter, byte[] item);
    static native boolean tokenFilterCheckLiteral(long filter, byte[] literal, boolean leftPinned, boolean rightPinned);
    static native void tokenFilterFree(long filter);
    static native long tokenBuilderNew(double rate);
    static native void tokenBuilderAdd(long builder, byte[] item, int length);
    static native void tokenBuilderAddTexts(long builder, byte[] data, int[] starts, int[] ends, int count);
    static native long tokenBuilderDistinctCount(long builder);
    static native long tokenBuilderBuild(long builder);
    static native void tokenBuilderFree(long builder);

    static native long optionsNew(long requestCost, long footerGuess, long maxBytesInFlight);
    static native void optionsFree(long options);
    static native long tagsNew(long mtimeMillis, byte[] etag);
    /** Gives the ETag, and puts the modification time in {@code cells}. */
    static native byte[] tagsOfLocalFile(long inode, long modifiedMicros, long changedMicros, long[] cells);
    static native long localFileSettlesIn(long changedMicros, long nowMicros);
    static native void tagsFree(long tags);

    /** The source, offset and length of each range. Null if it needs none and has no more results. */
    static native long[] decoderDecode(long decoder);
    static native void decoderPush(
            long decoder, long source, long offset, long length, Object bytes, int mode, int start, int count);
    static native void decoderFail(long decoder, long source, long offset, long length, byte[] reason);
    static native void decoderFree(long decoder);

    static native long footerDecoder(long fileSize, long options);
    static native long footerTake(long decoder);
    static native long[] footerFacts(long footer);
    static native byte[] footerCreatedBy(long footer);
    static native long footerSchema(long footer);
    static native int footerFindLeaf(long footer, long column);
    static native long[] footerRowGroup(long footer, int rowGroup);
    static native long[] footerChunk(long footer, int rowGroup, int leaf);
    static native void footerFree(long footer);

    static native long schemaId(long schema);
    static native int schemaLeafCount(long schema);
    static native long[] schemaLeaf(long schema, int leaf);
    static native byte[][] schemaLeafPath(long schema, int leaf, boolean asColumn);
    static native void schemaFree(long schema);

    static native long pagesDecoder(long footer, long[] bounds, long[] leaves, long indexedFile, long options);
    static native long pagesTake(long decoder);
    static native int pagesChunkCount(long pages);
    /** Its row group, leaf, whether it is located, its dictionary's offset and length, and then each page. */
    static native long[] pagesChunk(long pages, int index);
    static native void pagesFree(long pages);

    static native long bloomChunkDecoder(long footer, int rowGroup, int leaf);
    static native long bloomDecoderAt(long fileSize, long offset, long length);
    static native long bloomTake(long decoder);
    static native boolean bloomCheckScalar(long filter, long footer, int leaf, long[] cells, byte[] data);

    static native long columnNew(byte[][] path, boolean ignoreCase);
    static native long columnOfFieldId(int id);
    static native long columnMapValue(long map, long[] cells, byte[] data);
    static native long columnField(long parent, byte[] name);
    static native void columnFree(long column);
    static native long listNew();
    static native void listAdd(long list, long[] cells, byte[] data);
    static native void listFree(long list);
    static native long predicateOfValues(int op, long column, long[] cells, byte[] data);
    static native long predicateOfText(int op, long column, byte[] text, int option);
    static native long predicateOfList(int op, long column, long list);
    static native long predicateOfChildren(int op, long[] children);
    static native void predicateFree(long predicate);

    static native long constantsOfPath(byte[] path);
    static native void constantsSet(long constants, long column, boolean onlyIfMissing, long[] cells, byte[] data);
    static native boolean constantsMayMatch(long constants, long predicate);
    static native void constantsFree(long constants);

    static native long requestNew(long predicate);
    static native void requestSetRowGroups(long request, long[] rowGroups);
    static native void requestSetSplit(long request, long offset, long length);
    static native void requestSetRows(long request, long[] bounds);
    static native void requestSetEvidence(long request, int kinds);
    static native void requestSetConstants(long request, long constants);
    /** Tags of 0 are ignored. */
    static native void requestSetSidecar(long request, long size, long tags);
    static native void requestSetIndexedFile(long request, long file);
    static native void requestIgnoreTags(long request);
    static native long requestDecoder(long request, long footer, long options);
    static native void requestFree(long request);

    /** A sidecar size of UNSET means that there is none, and tags of 0 that they are ignored. */
    static native long pruneDecoder(long footer, long predicate, long sidecarSize, long tags, long options);
    static native long verdictsTake(long decoder);
    static native long[] verdictsReasons(long verdicts);
    /** The start and the end of each range. */
    static native long[] verdictsRows(long verdicts);
    static native boolean verdictsEveryRowMatches(long verdicts, int rowGroup);
    static native byte[][] verdictsDetails(long verdicts);
    static native byte[][] verdictsWarnings(long verdicts);
    static native void verdictsFree(long verdicts);

    static native byte[] sidecarPath(byte[] file, byte[] indexDir);
    static native long indexDecoder(long size, boolean checkPages, long options);
    static native long indexTake(long decoder);
    /** Null if the index is current. */
    static native byte[] indexStaleness(long index, long footer, long tags);
    static native int indexColumnCount(long index);
    static native long[] indexColumn(long index, int column);
    static native double indexColumnFpp(long index, int column);
    static native byte[][] indexColumnPath(long index, int column);
    static native long indexWantedColumns(long index);
    static native void indexRecognize(byte[] head);
    static native void indexFree(long index);

    static native long builderNew(long footer, long tags);
    static native void builderAddColumn(long builder, int leaf, int kind, double fpp);
    static native long builderOpenChunk(long builder, int rowGroup, int leaf);
    static native long[] builderLeavesToRead(long builder, int leafCount);
    static native boolean builderNeedsPages(long builder, int rowGroup, int leaf);
    static native void builderSetPages(long builder, int rowGroup, int leaf, long[] cells);
    static native int builderNoteCount(long builder);
    /** Gives the message, and puts in {@code cells} whether the file lacks the column. */
    static native byte[] builderNote(long builder, int index, long[] cells);
    static native long builderTake(long decoder);
    static native byte[] builderFinish(long builder);
    static native void builderFree(long builder);
    static native void chunkAddNumbers(long chunk, int type, Object values, int offset, int count);
    static native void chunkAddRanges(long chunk, byte[] data, int[] starts, int[] ends, int count);
    static native void chunkAddRows(long chunk, long rows);
    static native void chunkEnd(long chunk, boolean endsPage);
    static native void chunkAddStoredBytes(long chunk, byte[] bytes, int offset, int length);
    static native void chunkCommit(long chunk);
    static native void chunkFree(long chunk);

    static native long placesNew(byte[] folder, byte[] indexDir);
    static native int placesCandidateCount(long places);
    /** The table, the folder and the prefix of a candidate, or of NEW_PLACE. */
    static native byte[][] placesAt(long places, int index);
    static native void placesFree(long places);
    static native byte[] segmentName(long source);
    static native long tableIndexOpen(byte[] manifest);
    static native int tableIndexFileCount(long index);
    static native long tableIndexWantedColumns(long index);
    /** 0 if it is not covered. Tags of 0 are ignored. */
    static native long tableIndexFile(long index, byte[] name, long size, long tags);
    static native void tableIndexFree(long index);
    static native long indexedFileSchema(long file);
    static native long[] indexedFileRowCounts(long file);
    static native boolean indexedFileHasFooter(long file, long footer);
    static native void indexedFileFree(long file);

    static native double kindDefaultFpp(int kind);
    static native int wantedCount(long columns);
    static native int wantedKind(long columns, int index);
    static native double wantedFpp(long columns, int index);
    static native byte[][] wantedPath(long columns, int index);
    static native void wantedFree(long columns);
    static native long changesNew(double fpp);
    static native void changesApply(long changes, int change, byte[][] path, int kind, double fpp);
    static native void changesFree(long changes);

    /** An index of 0 stands for none. */
    static native long refreshNew(long index, long listing, long changes);
    static native void refreshForgetUnlisted(long refresh, byte[] prefix);
    static native void refreshCheckFolder(long refresh, long listing);
    static native void refreshSetBatch(long refresh, int files, long bytes);
    static native int refreshNextRound(long refresh);
    static native long refreshTask(long refresh, int index);
    static native void refreshComplete(long refresh, long task, byte[] report);
    static native void refreshFail(long refresh, long task, boolean isCorrupt);
    static native byte[] refreshManifest(long refresh);
    static native byte[] refreshNextRetired(long refresh);
    static native boolean refreshIsOrphan(long refresh, byte[] name, long ageMillis, boolean holdsLock);
    static native long refreshWantedColumns(long refresh);
    static native long[] refreshCounts(long refresh);
    static native void refreshFree(long refresh);

    static native long taskForSidecar(long size, long tags, long earlier, long changes);
    static native byte[] taskEncode(long task);
    static native long taskDecode(byte[] encoded);
    static native byte[][] taskFiles(long task);
    static native void taskFree(long task);
    static native long segmentNew(long task);
    static native byte[] segmentBuilderName(long segment);
    static native long segmentFileDecoder(long segment, int file, long footer, long options);
    static native void segmentCloseFile(long segment, int file, long tags);
    /** Gives the keys or null, and puts their offset in {@code cells}. */
    static native byte[] segmentSpill(long segment, long overBytes, long[] cells);
    static native long segmentDecoder(long segment, long options);
    /** Puts in {@code cells} whether the piece is the report. */
    static native byte[] segmentPieceTake(long decoder, long[] cells);
    static native void segmentFree(long segment);

    /** Readers cross as their kind and their group. */
    static native long[] readersOf(int mode, long group, boolean hasAcl, boolean isFolder);
    static native long[] readersAnd(int kind, long group, int otherKind, long otherGroup);
    static native int readersMode(int kind, long group, long owningGroup, boolean isFolder);
    static native int membershipOf(byte[] path);
    static native boolean startsAsParquet(byte[] head);

    static native long listingNew();
    static native void listingAdd(long listing, byte[] name, long size, long tags, long sidecarSize);
    static native void listingSetConstants(long listing, int file, long constants);
    static native void listingUseIndex(long listing, long index, boolean ignoreTags);
    static native void listingFree(long listing);
    static native long datasetDecoder(long listing, byte[] cache, long options);
    static native long datasetTake(long decoder);
    static native long[] datasetFile(long dataset, int file);
    static native long datasetFooter(long dataset, int file);
    static native long datasetRowCount(long dataset);
    static native long[] datasetLocateRow(long dataset, long row);
    static native byte[] datasetEncodeCache(long dataset);
    static native boolean datasetCacheIsCurrent(long dataset);
    static native byte[] datasetCacheWarning(long dataset);
    static native void datasetFree(long dataset);

    static native int datasetColumnCount(long dataset);
    static native long[] datasetColumn(long dataset, int column);
    static native long[] datasetColumnTotals(long dataset, int column);
    static native byte[][] datasetColumnPath(long dataset, int column);
    static native int datasetGroupCount(long dataset);
    static native long[] datasetGroupFiles(long dataset, int group);
    static native int datasetGroupColumn(long dataset, int group, int leaf);
    static native int datasetDifferenceCount(long dataset, int group);
    /** Gives the message, and puts the kind and the column in {@code cells}. */
    static native byte[] datasetDifference(long dataset, int group, int index, long[] cells);
    static native int datasetNoteCount(long dataset);
    /** Gives the message, and puts the kind, the column, the first file and the file count in {@code cells}. */
    static native byte[] datasetNote(long dataset, int index, long[] cells);

    static native long datasetPruneDecoder(long dataset, long predicate, boolean ignoreTags, long options);
    static native long datasetVerdictsTake(long decoder);
    /** 0 for an unreadable file. */
    static native long datasetVerdictsFile(long verdicts, int file);
    static native void datasetVerdictsFree(long verdicts);

    static native long fileSetNew(long listing, byte[] cache);
    static native long fileSetPruneDecoder(long files, long request, long options);
    /** Puts the file, whether it is kept, and its verdicts or 0 in {@code cells}. Gives why it is unreadable, or null. */
    static native byte[] fileVerdictsTake(long decoder, long[] cells);
    static native long fileSetFooter(long files, int file);
    static native byte[] fileSetEncodeCache(long files);
    static native boolean fileSetCacheIsCurrent(long files);
    static native byte[] fileSetCacheWarning(long files);
    static native void fileSetFree(long files);
}
