package dev.sparkwebgpu.runtime.replay;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.SerializerInstance;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;

/**
 * A value that few tasks need. It travels as bytes and is deserialized on first use, which saves every other task some
 * milliseconds.
 */
public final class LazilyDeserialized<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;
    // On the driver, this reference keeps Spark from cleaning up the value's broadcasts and metrics.
    private transient @Nullable T value;

    public LazilyDeserialized(T value) {
        this(value, JavaUtils.bufferToArray(serializer().serialize(value, Scala.tag(Object.class))));
    }

    /** For a value that the caller has written with Java's serialization. */
    public LazilyDeserialized(T value, byte[] bytes) {
        this.value = value;
        this.bytes = bytes;
    }

    public T get() {
        if (value == null) {
            value = serializer()
                    .deserialize(
                            ByteBuffer.wrap(bytes),
                            Thread.currentThread().getContextClassLoader(),
                            ClassTag.apply(Object.class));
        }
        return value;
    }

    private static SerializerInstance serializer() {
        return SparkEnv.get().closureSerializer().newInstance();
    }
}
