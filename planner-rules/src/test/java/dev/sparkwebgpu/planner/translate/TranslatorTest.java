package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.planner.translate.Expressions.call;
import static dev.sparkwebgpu.planner.translate.Expressions.column;
import static dev.sparkwebgpu.planner.translate.Expressions.withAnsi;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which expressions kernels can compute, and which of them may raise an error. */
class TranslatorTest {
    /** A function that can have no rule, because it calls a Java method. */
    private static Expression unsupported() {
        return call("reflect", column("STRING"), column("STRING"));
    }

    @Test
    void arithmeticAndComparisonsHaveNoObstacle() {
        Expression sum = call("+", column("INT"), column("INT"));
        assertEquals(Optional.empty(), Translator.obstacle(call("<", sum, column("INT"))));
    }

    @Test
    void theObstacleNamesTheUnsupportedFunctionAtAnyDepth() {
        assertEquals(
                Optional.of("reflect is not supported"),
                Translator.obstacle(call("not", call("isnull", unsupported()))));
    }

    @Test
    void aVeryDeepExpressionIsRefused() {
        Expression deep = column("BOOLEAN");
        for (int depth = 0; depth <= SelectPlan.MOST_DEPTH + 1; depth++) {
            deep = call("not", deep);
        }
        assertEquals(
                Optional.of("an expression is nested more than " + SelectPlan.MOST_DEPTH + " deep"),
                Translator.obstacle(deep));
    }

    @Test
    void aMapCanPassThroughButCannotBeAKey() {
        Expression map = column("MAP<INT, INT>");
        assertEquals(Optional.empty(), Translator.obstacle(map));
        assertEquals(Optional.of("a key: the type map<int,int> is not supported here"), Translator.keyObstacle(map));
        assertEquals(Optional.empty(), Translator.keyObstacle(column("STRING")));
    }

    @ParameterizedTest
    @CsvSource({
        "+, INT, true, true",
        "+, INT, false, false",
        "+, DOUBLE, true, false",
        "/, DOUBLE, true, true",
        "/, DOUBLE, false, false",
        "<, INT, true, false"
    })
    void onlyAnsiOverflowAndDivisionMayFail(String operator, String type, boolean ansi, boolean mayFail) {
        assertEquals(mayFail, withAnsi(ansi, () -> Translator.mayFail(call(operator, column(type), column(type)))));
    }

    @Test
    void anExpressionMayFailIfAnOperandMay() {
        assertTrue(withAnsi(
                true, () -> Translator.mayFail(call("<", call("+", column("INT"), column("INT")), column("INT")))));
    }

    @Test
    void anUnsupportedFunctionIsAssumedToFail() {
        assertTrue(withAnsi(false, () -> Translator.mayFail(unsupported())));
    }
}
