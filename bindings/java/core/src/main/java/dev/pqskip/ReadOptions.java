package dev.pqskip;

import java.io.Serializable;
import java.util.function.LongFunction;

/** How a decoder shapes its requests. No option changes a result. It is immutable. */
public final class ReadOptions implements Serializable {
    private static final long serialVersionUID = 1;

    /** The options that suit a local disk. */
    public static final ReadOptions DEFAULT = new ReadOptions(Native.UNSET, Native.UNSET, Native.UNSET);

    private final long requestCost;
    private final long footerGuess;
    private final long maxBytesInFlight;

    private ReadOptions(long requestCost, long footerGuess, long maxBytesInFlight) {
        this.requestCost = requestCost;
        this.footerGuess = footerGuess;
        this.maxBytesInFlight = maxBytesInFlight;
    }

    /**
     * What one request costs, in bytes: two ranges are merged if the gap between them is no larger. The default is
     * 4 KiB, and about 1 MiB suits object storage.
     */
    public ReadOptions withRequestCost(long bytes) {
        return new ReadOptions(Convert.unsigned(bytes, "the request cost"), footerGuess, maxBytesInFlight);
    }

    /** How much of a file's tail to ask for, in the hope that it holds the whole footer. The default is 64 KiB. */
    public ReadOptions withFooterGuess(long bytes) {
        return new ReadOptions(requestCost, Convert.unsigned(bytes, "the footer guess"), maxBytesInFlight);
    }

    /** No new read is started in a round that already asks for this many bytes. The default is 64 MiB. */
    public ReadOptions withMaxBytesInFlight(long bytes) {
        return new ReadOptions(requestCost, footerGuess, Convert.unsigned(bytes, "the bytes in flight"));
    }

    /** Runs a call with the native form of these options. */
    <T> T use(LongFunction<T> call) {
        return Convert.using(Native.optionsNew(requestCost, footerGuess, maxBytesInFlight), Native::optionsFree, call);
    }
}
