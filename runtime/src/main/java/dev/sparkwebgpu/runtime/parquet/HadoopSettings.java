package dev.sparkwebgpu.runtime.parquet;

import com.google.common.collect.MapMaker;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop's configuration, on its way to tasks. It has over a thousand entries, which take milliseconds to read, so the
 * tasks of an executor share one copy.
 */
final class HadoopSettings implements Serializable {
    private static final long serialVersionUID = 1L;
    // The values are weak, so that a configuration does not outlive the scans that use it.
    private static final Map<ByteBuffer, Configuration> IN_USE =
            new MapMaker().weakValues().makeMap();

    private final byte[] entries;

    HadoopSettings(Map<String, String> entries) {
        this.entries = SerializationUtils.serialize(new HashMap<>(entries));
    }

    /** The caller must not change the result. */
    Configuration configuration() {
        return IN_USE.computeIfAbsent(ByteBuffer.wrap(entries), key -> {
            Configuration configuration = new Configuration(false);
            SerializationUtils.<HashMap<String, String>>deserialize(entries).forEach(configuration::set);
            return configuration;
        });
    }
}
