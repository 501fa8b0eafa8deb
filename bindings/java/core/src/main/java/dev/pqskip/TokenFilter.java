package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * The set of terms in a block of text. A term that checks as absent is certainly not there.
 *
 * <p>A token is a maximal run of ASCII letters and digits, lower-cased; every other byte separates.
 */
public final class TokenFilter extends Handle {
    private TokenFilter(long address) {
        super(address, Native::tokenFilterFree);
    }

    /** An empty filter that has the false-positive {@code rate} once it holds {@code items} distinct items. */
    public static TokenFilter withCapacity(long items, double rate) {
        return new TokenFilter(Native.tokenFilterNew(Convert.unsigned(items, "the number of items"), rate));
    }

    /** A builder that gathers items, and then sizes a filter with this false-positive rate. */
    public static Builder builder(double rate) {
        return new Builder(Native.tokenBuilderNew(rate));
    }

    /** Reads the filter at the buffer's position, checks its checksum, and moves the position past it. */
    public static TokenFilter decode(ByteBuffer bytes) {
        Loan loan = Loan.copying(bytes);
        int[] consumed = new int[1];
        TokenFilter filter = new TokenFilter(
                Native.tokenFilterDecode(loan.source(), loan.mode(), loan.offset(), loan.length(), consumed));
        bytes.position(bytes.position() + consumed[0]);
        return filter;
    }

    /** The tokens of a text, in order, repeats included. */
    public static List<String> tokens(String text) {
        return safeTokens(text, Pins.BOTH);
    }

    /**
     * The tokens that every value which contains {@code literal} must hold whole. The run that touches an edge is
     * dropped unless that edge is pinned, so "GET" alone yields none: it occurs in "xGETy".
     */
    public static List<String> safeTokens(String literal, Pins pins) {
        return Convert.strings(Native.tokensOf(literal.getBytes(UTF_8), pins.left, pins.right));
    }

    /** The filter in its wire form. */
    public byte[] encode() {
        return read(Native::tokenFilterEncode);
    }

    /** The size of the bitset, m. */
    public long bitCount() {
        return read(Native::tokenFilterBitCount);
    }

    /** How many bits an item sets, k. */
    public int hashCount() {
        return read(Native::tokenFilterHashCount);
    }

    /** Adds an item as it is, with no tokenizing or lower-casing. */
    public void add(byte[] item) {
        write(filter -> Native.tokenFilterAdd(filter, item, item.length));
    }

    /** Adds every token of a text. */
    public void addText(String text) {
        addTexts(BinaryValues.ofStrings(text));
    }

    /** Adds every token of each value. The values need not be UTF-8. */
    public void addTexts(BinaryValues texts) {
        Batch.forEach(texts, batch ->
                write(filter -> Native.tokenFilterAddTexts(filter, batch.data, batch.starts, batch.ends, batch.count)));
    }

    /** Whether an item, as it is, may be present. Tokens are stored in lower case. */
    public boolean mayContain(byte[] item) {
        Objects.requireNonNull(item);
        return read(filter -> Native.tokenFilterCheck(filter, item));
    }

    /**
     * Whether some text that was added may contain {@code literal}, in any ASCII case: whether all its
     * {@link #safeTokens} may be present. That is true if it has none.
     */
    public boolean mayContainLiteral(String literal, Pins pins) {
        byte[] utf8 = literal.getBytes(UTF_8);
        return read(filter -> Native.tokenFilterCheckLiteral(filter, utf8, pins.left, pins.right));
    }

    /** Gathers items, and then sizes a filter by how many are distinct. */
    public static final class Builder extends Handle {
        private Builder(long address) {
            super(address, Native::tokenBuilderFree);
        }

        /** As {@link TokenFilter#add}. */
        public void add(byte[] item) {
            write(builder -> Native.tokenBuilderAdd(builder, item, item.length));
        }

        /** As {@link TokenFilter#addText}. */
        public void addText(String text) {
            addTexts(BinaryValues.ofStrings(text));
        }

        /** As {@link TokenFilter#addTexts}. */
        public void addTexts(BinaryValues texts) {
            Batch.forEach(texts, batch -> write(builder ->
                    Native.tokenBuilderAddTexts(builder, batch.data, batch.starts, batch.ends, batch.count)));
        }

        /** How many distinct items have been added. */
        public long distinctCount() {
            return read(Native::tokenBuilderDistinctCount);
        }

        /** A filter of all that has been added so far. The builder stays usable. */
        public TokenFilter build() {
            return new TokenFilter(read(Native::tokenBuilderBuild));
        }
    }
}
