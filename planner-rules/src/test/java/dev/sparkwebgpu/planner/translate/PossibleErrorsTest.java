package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.planner.translate.Expressions.call;
import static dev.sparkwebgpu.planner.translate.Expressions.column;
import static dev.sparkwebgpu.planner.translate.Expressions.withAnsi;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which aggregates have a result that depends on the order of their rows, because they may overflow. */
class PossibleErrorsTest {
    private static boolean mayOverflow(String function, String type, boolean ansi) {
        return withAnsi(ansi, () -> PossibleErrors.mayOverflow(call(function, column(type))));
    }

    @Test
    void aSumOfLongsOverflowsOnlyIfItDoesNotWrap() {
        assertTrue(mayOverflow("sum", "BIGINT", true));
        assertFalse(mayOverflow("sum", "BIGINT", false));
        assertTrue(mayOverflow("try_sum", "BIGINT", false));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDecimalNeedsTenSpareDigits(boolean ansi) {
        for (String function : List.of("sum", "avg")) {
            assertFalse(mayOverflow(function, "DECIMAL(28, 2)", ansi), function);
            assertTrue(mayOverflow(function, "DECIMAL(29, 2)", ansi), function);
        }
    }

    @Test
    void aSumOfIntervalsMayOverflowInAnyMode() {
        assertTrue(mayOverflow("sum", "INTERVAL DAY TO SECOND", false));
    }

    @ParameterizedTest
    @CsvSource({"sum, INT", "sum, DOUBLE", "avg, BIGINT", "max, BIGINT"})
    void otherAggregatesNeverOverflow(String function, String type) {
        assertFalse(mayOverflow(function, type, true));
    }
}
