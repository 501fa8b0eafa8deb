package dev.pqskip;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These enums cross to native code by their ordinals, and a reason that was out of step would lose rows. */
class ConstantsTest {
    @ParameterizedTest
    @CsvSource({
        "REASON, dev.pqskip.Reason",
        "KIND, dev.pqskip.IndexKind",
        "PHYSICAL, dev.pqskip.PhysicalType",
        "LOGICAL, dev.pqskip.LogicalType",
        "FILTER, dev.pqskip.Footer$FilterStatus",
        "DIFFERENCE, dev.pqskip.Dataset$Difference$Kind",
        "READERS, dev.pqskip.Readers$Kind",
        "MEMBERSHIP, dev.pqskip.Membership",
        "NOTE, dev.pqskip.Dataset$Note$Kind",
    })
    void anEnumHasTheConstantsOfTheHeader(String prefix, Class<? extends Enum<?>> type) throws IOException {
        String header = Files.readString(Path.of(System.getProperty("pqskip.root"), "include/pqskip.h"));
        List<String> defined = Pattern.compile("#define PQSKIP_" + prefix + "_(\\w+ \\d+)")
                .matcher(header)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertEquals(defined, Arrays.stream(type.getEnumConstants()).map(c -> c.name() + " " + c.ordinal()).toList());
    }
}
