package dev.sparkwebgpu.start;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistryBase;
import org.apache.spark.sql.catalyst.analysis.SimpleFunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.SimpleTableFunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The SQL functions that the plugin adds to a session's registries. */
class ExtensionsTest {
    private final SimpleFunctionRegistry functions = new SimpleFunctionRegistry();
    private final SimpleTableFunctionRegistry tableFunctions = new SimpleTableFunctionRegistry();

    @BeforeEach
    void register() {
        SparkSessionExtensions extensions = new SparkSessionExtensions();
        new Extensions().apply(extensions);
        extensions.registerFunctions(functions);
        extensions.registerTableFunctions(tableFunctions);
    }

    private static Set<String> namesIn(FunctionRegistryBase<?> registry) {
        return Scala.list(registry.listFunction()).stream()
                .map(FunctionIdentifier::funcName)
                .collect(Collectors.toSet());
    }

    @Test
    void everyDocumentedFunctionIsRegistered() {
        assertEquals(Set.of("tensor_transpose", "tensor_where"), namesIn(functions));
        assertEquals(Set.of("transpose_matrix", "webgpu_kernel", "webgpu_doctor"), namesIn(tableFunctions));
    }

    @Test
    void aWrongNumberOfArgumentsIsAnAnalysisError() {
        List<Expression> one = List.of(new Literal(1, DataTypes.IntegerType));
        for (FunctionRegistryBase<?> registry : List.<FunctionRegistryBase<?>>of(functions, tableFunctions)) {
            for (FunctionIdentifier name : Scala.list(registry.listFunction())) {
                AnalysisException error =
                        assertThrows(AnalysisException.class, () -> registry.lookupFunction(name, Scala.seq(one)));
                assertEquals("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", error.getCondition());
                assertTrue(error.getMessage().contains(name.funcName()), error.getMessage());
            }
        }
    }
}
