package org.apache.spark.sql.execution.python;

import java.io.DataOutputStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.spark.TaskContext;
import org.apache.spark.api.python.ChainedPythonFunctions;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Stands for Spark's class of this name while compiling, and is left out of the jar. It has the constructors of all
 * supported versions, so that one subclass can call whichever exists.
 */
@SuppressWarnings("UnusedVariable")
public class ArrowPythonWithNamedArgumentRunner {
    public ArrowPythonWithNamedArgumentRunner(
            Seq<Tuple2<ChainedPythonFunctions, Object>> functions,
            int evalType,
            EvalPythonExec.ArgumentMetadata[][] arguments,
            StructType schema,
            String timeZone,
            boolean largeVarTypes,
            Map<String, String> workerConf,
            Map<String, SQLMetric> metrics,
            Option<String> first,
            Option<String> second) {}

    public ArrowPythonWithNamedArgumentRunner(
            Seq<Tuple2<ChainedPythonFunctions, Object>> functions,
            int evalType,
            EvalPythonExec.ArgumentMetadata[][] arguments,
            StructType schema,
            String timeZone,
            boolean largeVarTypes,
            Map<String, String> workerConf,
            Map<String, SQLMetric> metrics,
            Option<String> first,
            Option<String> second,
            Option<String> third) {}

    public native Iterator<ColumnarBatch> compute(Iterator<?> input, int partition, TaskContext task);

    public native boolean writeNextBatchToArrowStream(
            VectorSchemaRoot root, ArrowStreamWriter writer, DataOutputStream out, Iterator<?> input);
}
