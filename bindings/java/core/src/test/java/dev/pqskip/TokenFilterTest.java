package dev.pqskip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokenFilterTest {
    @Test
    void aLiteralKeepsOnlyTheTokensThatItBounds() {
        assertEquals(List.of("get", "api", "v2", "get"), TokenFilter.tokens("GET /api/v2é😀get"));
        assertEquals(List.of("b"), TokenFilter.safeTokens("a b c", Pins.NONE));
        assertEquals(List.of("a", "b"), TokenFilter.safeTokens("a b c", Pins.LEFT));
        assertEquals(List.of("b", "c"), TokenFilter.safeTokens("a b c", Pins.RIGHT));
        assertEquals(List.of(), TokenFilter.tokens(""));
    }

    @Test
    void aBuilderMakesTheFilterThatItsItemsWouldHave() {
        BinaryValues lines = BinaryValues.ofStrings("GET /users 200", "POST /users 500");
        try (TokenFilter.Builder builder = TokenFilter.builder(1e-6);
                TokenFilter direct = TokenFilter.withCapacity(7, 1e-6)) {
            builder.addTexts(lines);
            builder.addText("Timeout");
            builder.add(utf8("As Is"));
            direct.addTexts(lines);
            direct.addText("Timeout");
            direct.add(utf8("As Is"));
            assertEquals(7, builder.distinctCount());
            try (TokenFilter built = builder.build()) {
                assertArrayEquals(direct.encode(), built.encode());
            }
            // The textbook sizes: m = -n ln p / (ln 2)^2, and k = -log2 p.
            assertEquals(201, direct.bitCount(), 64);
            assertEquals(20, direct.hashCount(), 6);
            assertTrue(direct.mayContain(utf8("timeout")) && direct.mayContain(utf8("As Is")));
            assertFalse(direct.mayContain(utf8("Timeout")));
            assertTrue(direct.mayContainLiteral("ET /USERS 2", Pins.NONE));
            assertTrue(direct.mayContainLiteral("ET /users", Pins.RIGHT));
            assertFalse(direct.mayContainLiteral("ET /users", Pins.LEFT));
        }
    }

    @Test
    void decodingMovesPastTheFilterAndRefusesDamage() {
        byte[] wire;
        try (TokenFilter filter = TokenFilter.withCapacity(10, 0.01)) {
            filter.addText("needle");
            wire = filter.encode();
        }
        for (ByteBuffer two : List.of(ByteBuffer.allocate(2 * wire.length), ByteBuffer.allocateDirect(2 * wire.length))) {
            two.put(wire).put(wire).flip();
            try (TokenFilter first = TokenFilter.decode(two); TokenFilter second = TokenFilter.decode(two)) {
                assertTrue(first.mayContain(utf8("needle")) && second.mayContain(utf8("needle")));
                assertFalse(two.hasRemaining());
            }
            two.clear().put(wire.length - 6, (byte) ~wire[wire.length - 6]);
            assertEquals(PqskipException.Kind.CORRUPT,
                    assertThrows(PqskipException.class, () -> TokenFilter.decode(two)).kind());
            assertEquals(0, two.position());
        }
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
