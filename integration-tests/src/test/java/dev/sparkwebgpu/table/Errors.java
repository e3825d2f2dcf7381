package dev.sparkwebgpu.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import java.util.Optional;
import org.apache.spark.sql.AnalysisException;

/** Checks the errors of table functions. */
final class Errors {
    private Errors() {}

    /** Asserts an error from a running query. */
    static void assertInvalid(Result result, String argument, String cause) {
        assertEquals(Optional.of("INVALID_PARAMETER_VALUE.PATTERN"), result.error(), result.message());
        assertTrue(result.message().contains("`" + argument + "`"), result.message());
        assertTrue(result.message().contains(cause), result.message());
    }

    /** Asserts an error before anything runs. */
    static void assertRejected(Session session, String sql, String argument, String cause) {
        Result result = session.query(sql);
        assertInvalid(result, argument, cause);
        assertTrue(result.message().startsWith(AnalysisException.class.getName()), result.message());
    }
}
