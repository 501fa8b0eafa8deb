package dev.pqskip;

/**
 * The edges of a literal at which no match has an ASCII letter or digit just beyond it, as with an anchor, a word
 * boundary or equality. A wrong pin loses rows.
 */
public enum Pins {
    /** The literal may start and end inside a word. */
    NONE(false, false),
    /** It starts a word. */
    LEFT(true, false),
    /** It ends a word. */
    RIGHT(false, true),
    /** It starts a word and ends one. */
    BOTH(true, true);

    final boolean left;
    final boolean right;

    Pins(boolean left, boolean right) {
        this.left = left;
        this.right = right;
    }
}
