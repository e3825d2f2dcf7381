package dev.sparkwebgpu.functions.matrix;

import com.esotericsoftware.kryo.Kryo;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.KryoSerializer;

/**
 * A Kryo serializer for keys and byte arrays only. Each task creates a Kryo, and Spark's own serializer would search
 * the class path every time.
 */
final class BlockSerializer extends KryoSerializer {
    private static final long serialVersionUID = 1L;

    BlockSerializer(SparkConf conf) {
        super(conf);
    }

    @Override
    public Kryo newKryo() {
        Kryo kryo = new Kryo();
        kryo.setReferences(false);
        kryo.register(byte[].class);
        return kryo;
    }
}
