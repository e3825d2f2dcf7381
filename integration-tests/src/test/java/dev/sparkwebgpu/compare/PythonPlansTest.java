package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sparkwebgpu.runtime.column.ResultVector;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.api.python.SimplePythonFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.execution.python.UserDefinedPythonFunction;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plans of pandas UDFs, which need no Python and so are checked on every version of Spark. PySparkTest runs such UDFs. */
class PythonPlansTest {
    private final Session session = new Session().set("spark.sql.adaptive.enabled", false);

    @BeforeEach
    void register() throws ReflectiveOperationException {
        SimplePythonFunction function =
                new SimplePythonFunction(new byte[0], new HashMap<>(), List.of(), "python", "3", List.of(), null);
        // Spark 4.3 adds two lists to the constructor.
        Constructor<?> constructor = UserDefinedPythonFunction.class.getConstructors()[0];
        Object[] arguments = {
            "f", function, DataTypes.LongType, PythonEvalType.SQL_SCALAR_PANDAS_UDF(), true, List.of(), List.of()
        };
        session.spark().sessionState().udfRegistration().registerPython("f", (UserDefinedPythonFunction)
                constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount())));
    }

    @AfterEach
    void close() {
        session.close();
    }

    private List<SparkPlan> nodesOf(String sql) {
        SparkSession.setActiveSession(session.spark());
        return Scala.list(
                session.spark().sql(sql).queryExecution().executedPlan().map(node -> node));
    }

    @Test
    void aUdfEndsTheStageBeneathIt() {
        assertEquals(
                List.of(Session.IS_SPARK_4 ? "WebGpuStage (ArrowEvalPython <- Filter)" : "ArrowEvalPython"),
                nodesOf("SELECT f(id * 2) FROM range(9) WHERE id % 2 = 0").stream()
                        .map(SparkPlan::nodeName)
                        .filter(name -> name.contains("Python"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"range(9) WHERE id % 2 = 0", "cached"})
    void aUdfThatStaysWithSparkGetsRows(String source) {
        session.run("CACHE LAZY TABLE cached AS SELECT id FROM range(9)");
        List<SparkPlan> udfs = nodesOf("SELECT f(id, rand(1)) FROM " + source).stream()
                .filter(ArrowEvalPythonExec.class::isInstance)
                .toList();
        session.run("UNCACHE TABLE cached");
        assertEquals(
                List.of(false), udfs.stream().map(SparkPlan::supportsColumnar).toList());
    }

    @Test
    void sparkCannotTakeOurVectorsForItsOwnArrowVectors() {
        assertFalse(ArrowColumnVector.class.isAssignableFrom(ResultVector.class));
    }
}
