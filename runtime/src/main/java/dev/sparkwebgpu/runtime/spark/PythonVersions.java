package dev.sparkwebgpu.runtime.spark;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkException;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.execution.python.ArrowPythonWithNamedArgumentRunner;
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.immutable.Seq;

/** The ways in which the supported versions of Spark differ in calling a Python worker. */
public final class PythonVersions {
    private static final int COMMON_RUNNER_ARGUMENTS = 8;

    private PythonVersions() {}

    /** An argument that is not a table. */
    public static ArgumentMetadata argument(int column, Option<String> name) {
        Constructor<?> constructor = ArgumentMetadata.class.getConstructors()[0];
        try {
            return (ArgumentMetadata) constructor.newInstance(
                    Arrays.copyOf(new Object[] {column, name, false}, constructor.getParameterCount()));
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** The arguments with which the constructor of Spark's runner ends. Each version has two or three of them. */
    public static List<Option<String>> runnerOptions(ArrowEvalPythonExec operator) {
        Object factory = operator.evaluatorFactory();
        return Stream.of("$jobArtifactUUID", "$sessionUUID", "$profiler")
                .flatMap(name -> Arrays.stream(factory.getClass().getFields())
                        .filter(field -> field.getName().endsWith(name)))
                .map(field -> option(field, factory))
                .toList();
    }

    @SuppressWarnings("unchecked")
    private static Option<String> option(Field field, Object owner) {
        try {
            return (Option<String>) field.get(owner);
        } catch (IllegalAccessException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Whether Spark's runner takes just those options. A vendor's build of Spark may have changed it. */
    public static boolean knowsRunner(ArrowEvalPythonExec operator) {
        int options = runnerOptions(operator).size();
        return options >= 2
                && ArrowPythonWithNamedArgumentRunner.class.getConstructors()[0].getParameterCount()
                        == COMMON_RUNNER_ARGUMENTS + options;
    }

    /** The error for results of other types than were declared. */
    public static Throwable typeMismatch(Seq<DataType> expected, Seq<DataType> actual) {
        return SparkVersion.NAMES_PYTHON_TYPE_MISMATCH
                ? new SparkException(
                        "ARROW_TYPE_MISMATCH",
                        Scala.map(Map.of(
                                "operation", "pandas_udf()",
                                "outputTypes", expected.mkString(", "),
                                "actualDataTypes", actual.mkString(", "))),
                        null)
                : new AssertionError("Invalid schema from pandas_udf(): expected " + expected.mkString(", ") + ", got "
                        + actual.mkString(", "));
    }
}
