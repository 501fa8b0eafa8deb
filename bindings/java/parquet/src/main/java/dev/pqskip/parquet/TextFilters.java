package dev.pqskip.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pqskip.Predicate;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators.BinaryColumn;
import org.apache.parquet.io.api.Binary;

/**
 * Filters for text, to combine with those of {@link FilterApi}. parquet-java tests rows with them, and pqskip row
 * groups. A null matches none of them, and so it matches the negation of each.
 */
public final class TextFilters {
    private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9]+");
    private static final char ESCAPE = '\\';

    private TextFilters() {}

    /** The value starts with {@code prefix}. */
    public static FilterPredicate startsWith(BinaryColumn column, String prefix) {
        String bytes = bytesOf(Binary.fromString(prefix));
        TextMatch match = new TextMatch(
                "startsWith " + prefix, v -> bytesOf(v).startsWith(bytes), c -> Predicate.startsWith(c, prefix));
        return filter(column, match.startingWith(Binary.fromString(prefix)));
    }

    /** The value ends with {@code suffix}. */
    public static FilterPredicate endsWith(BinaryColumn column, String suffix) {
        String bytes = bytesOf(Binary.fromString(suffix));
        return filter(column, "endsWith " + suffix, v -> bytesOf(v).endsWith(bytes), c -> Predicate.endsWith(c, suffix));
    }

    /** The value holds {@code needle}. */
    public static FilterPredicate containsText(BinaryColumn column, String needle) {
        String bytes = bytesOf(Binary.fromString(needle));
        return filter(column, "contains " + needle, v -> bytesOf(v).contains(bytes), c -> Predicate.contains(c, needle));
    }

    /** The value holds each token of {@code word} whole. A token is a run of ASCII letters and digits, in any case. */
    public static FilterPredicate hasToken(BinaryColumn column, String word) {
        Set<String> tokens = tokensOf(word);
        return filter(
                column,
                "hasToken " + word,
                v -> tokensOf(bytesOf(v)).containsAll(tokens),
                c -> Predicate.hasToken(c, word));
    }

    /** SQL's LIKE. A backslash escapes {@code %}, {@code _} and itself; before anything else it is refused. */
    public static FilterPredicate like(BinaryColumn column, String pattern) {
        Pattern regex = regexOf(pattern, 0);
        return filter(column, "like " + pattern, v -> matches(regex, v), c -> Predicate.like(c, pattern, ESCAPE));
    }

    /** As {@link #like}, ignoring the case of each character. */
    public static FilterPredicate ilike(BinaryColumn column, String pattern) {
        Pattern regex = regexOf(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return filter(column, "ilike " + pattern, v -> matches(regex, v), c -> Predicate.ilike(c, pattern, ESCAPE));
    }

    private static FilterPredicate filter(
            BinaryColumn column, String description, TextMatch.RowTest ofRow, TextMatch.RowGroupTest ofRowGroup) {
        return filter(column, new TextMatch(description, ofRow, ofRowGroup));
    }

    /**
     * parquet-java drops a chunk if the negation of a user's test fails each entry of its dictionary, and forgets the
     * nulls. So they get a test of their own.
     */
    private static FilterPredicate filter(BinaryColumn column, TextMatch match) {
        return FilterApi.and(FilterApi.notEq(column, null), FilterApi.userDefined(column, match));
    }

    /** One character for each byte, since a value need not be UTF-8. */
    private static String bytesOf(Binary value) {
        return new String(value.getBytes(), ISO_8859_1);
    }

    private static Set<String> tokensOf(String text) {
        return TOKEN.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(token -> token.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static boolean matches(Pattern regex, Binary value) {
        return regex.matcher(value.toStringUsingUTF8()).matches();
    }

    /** Each piece between two wildcards takes its first match and never backtracks, so no pattern is slow. */
    private static Pattern regexOf(String like, int flags) {
        StringBuilder regex = new StringBuilder("(?>");
        for (var characters = like.codePoints().iterator(); characters.hasNext(); ) {
            int next = characters.nextInt();
            if (next == '%' || next == '_') {
                regex.append(next == '%' ? ")(?>.*?" : ".");
                continue;
            }
            if (next == ESCAPE && (!characters.hasNext() || "%_\\".indexOf(next = characters.nextInt()) < 0)) {
                throw new IllegalArgumentException("in the pattern " + like + ", a backslash escapes no %, _ or \\");
            }
            // Decoding puts U+FFFD for bytes that are not UTF-8, so pqskip's bytes and these characters would differ.
            if (next == '\uFFFD') {
                throw new IllegalArgumentException("a pattern cannot hold U+FFFD; put _ in its place");
            }
            if (Character.getType(next) == Character.SURROGATE) {
                throw new IllegalArgumentException("a pattern cannot hold half of a surrogate pair");
            }
            regex.append("\\x{").append(Integer.toHexString(next)).append('}');
        }
        return Pattern.compile(regex.append("\\z)").toString(), flags | Pattern.DOTALL);
    }
}
