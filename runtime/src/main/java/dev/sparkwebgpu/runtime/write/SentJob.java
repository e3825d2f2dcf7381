package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import dev.sparkwebgpu.runtime.spark.HadoopSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.util.SerializableConfiguration;

/** The description of a write, on its way to tasks. Its Hadoop configurations travel as {@link HadoopSettings}. */
final class SentJob {
    private SentJob() {}

    private record SentConfiguration(HadoopSettings settings) implements Serializable {
        private Object readResolve() {
            return new SerializableConfiguration(settings.copy());
        }
    }

    /** Get the value in the task's own thread, so that the job's metrics are registered with the task. */
    static LazilyDeserialized<WriteJobDescription> of(WriteJobDescription job) {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ReplacingStream(written)) {
            objects.writeObject(job);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return new LazilyDeserialized<>(job, written.toByteArray());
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
