package dev.sparkwebgpu.runtime.python;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.spark.PythonVersions;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.execution.python.ArrowPythonRunner;
import org.apache.spark.sql.execution.python.ArrowPythonWithNamedArgumentRunner;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;

/**
 * How to start the Python worker for some UDFs. Spark's own runner starts it, describes the functions and the schema to
 * it, and reads its results and errors. Only the writing of batches is ours.
 */
public record PythonWorker(
        PythonCalls calls, int evalType, String timeZone, Map<String, String> workerConf, List<Option<String>> options)
        implements Serializable {

    public static PythonWorker of(ArrowEvalPythonExec operator) {
        SQLConf conf = operator.conf();
        return new PythonWorker(
                PythonCalls.of(operator),
                operator.evalType(),
                conf.sessionLocalTimeZone(),
                ArrowPythonRunner.getPythonRunnerConfMap(conf),
                PythonVersions.runnerOptions(operator));
    }

    /**
     * Returns the results, each of which is valid until the next is asked for. While it waits for one, the task's thread
     * sends as many batches of arguments as the worker will take.
     *
     * @param arguments gives batches that the worker closes, and null at the end
     */
    Iterator<ColumnarBatch> call(Supplier<@Nullable HostBatch> arguments, Map<String, SQLMetric> metrics) {
        Runner runner = options.size() == 2
                ? new Runner(this, arguments, metrics, options.get(0), options.get(1))
                : new Runner(this, arguments, metrics, options.get(0), options.get(1), options.get(2));
        TaskContext task = TaskContext.get();
        return Scala.asJava(runner.compute(Scala.seq(List.of()).iterator(), task.partitionId(), task));
    }

    private static final class Runner extends ArrowPythonWithNamedArgumentRunner {
        private final Supplier<@Nullable HostBatch> arguments;
        private final SQLMetric sentBytes;

        Runner(
                PythonWorker worker,
                Supplier<@Nullable HostBatch> arguments,
                Map<String, SQLMetric> metrics,
                Option<String> first,
                Option<String> second) {
            super(
                    Scala.seq(worker.calls.functions()),
                    worker.evalType,
                    worker.calls.argumentArrays(),
                    worker.calls.schema(),
                    worker.timeZone,
                    false,
                    worker.workerConf,
                    metrics,
                    first,
                    second);
            this.arguments = arguments;
            sentBytes = metrics.apply("pythonDataSent");
        }

        Runner(
                PythonWorker worker,
                Supplier<@Nullable HostBatch> arguments,
                Map<String, SQLMetric> metrics,
                Option<String> first,
                Option<String> second,
                Option<String> third) {
            super(
                    Scala.seq(worker.calls.functions()),
                    worker.evalType,
                    worker.calls.argumentArrays(),
                    worker.calls.schema(),
                    worker.timeZone,
                    false,
                    worker.workerConf,
                    metrics,
                    first,
                    second,
                    third);
            this.arguments = arguments;
            sentBytes = metrics.apply("pythonDataSent");
        }

        @Override
        public boolean writeNextBatchToArrowStream(
                VectorSchemaRoot root,
                ArrowStreamWriter writer,
                DataOutputStream out,
                scala.collection.Iterator<?> noRows) {
            try (HostBatch batch = arguments.get()) {
                if (batch == null) {
                    // Spark's own method finds no rows, and ends the stream.
                    return super.writeNextBatchToArrowStream(root, writer, out, noRows);
                }
                VectorSchemaRoot ours = new VectorSchemaRoot(root.getSchema(), batch.vectors(), batch.rows());
                WriteChannel channel = new WriteChannel(Channels.newChannel(out));
                try (ArrowRecordBatch buffers = new VectorUnloader(ours).getRecordBatch()) {
                    MessageSerializer.serialize(channel, buffers);
                }
                sentBytes.add(channel.getCurrentPosition());
                return true;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
