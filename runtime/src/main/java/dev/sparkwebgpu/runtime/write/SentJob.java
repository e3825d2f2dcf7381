package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.runtime.spark.HadoopSettings;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.util.SerializableConfiguration;

/** The description of a write, on its way to tasks. Its Hadoop configurations travel as {@link HadoopSettings}. */
final class SentJob implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    private record SentConfiguration(HadoopSettings settings) implements Serializable {
        private Object readResolve() {
            return new SerializableConfiguration(settings.copy());
        }
    }

    SentJob(WriteJobDescription job) {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ReplacingStream(written)) {
            objects.writeObject(job);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        bytes = written.toByteArray();
    }

    /** Call this once, in the task's own thread, so that the job's metrics are registered with the task. */
    WriteJobDescription open() {
        return SparkEnv.get()
                .closureSerializer()
                .newInstance()
                .deserialize(
                        ByteBuffer.wrap(bytes),
                        Thread.currentThread().getContextClassLoader(),
                        Scala.tag(WriteJobDescription.class));
    }

    private static final class ReplacingStream extends ObjectOutputStream {
        ReplacingStream(OutputStream target) throws IOException {
            super(target);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) {
            return object.getClass() == SerializableConfiguration.class
                    ? new SentConfiguration(new HadoopSettings(((SerializableConfiguration) object).value()))
                    : object;
        }
    }
}
