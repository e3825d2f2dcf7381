package dev.sparkwebgpu.runtime.aggregate;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile.PercentileDigest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FastQuantilesTest {
    private static final double[] ODD = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    @ParameterizedTest
    @CsvSource({
        "0, 100",
        "1, 100",
        "2, 1",
        "3, 2",
        "900, 10",
        "50000, 10000",
        "160001, 10000",
        "120000, 7",
        "60000, 1000000"
    })
    void theBufferHasSparksBytes(int values, int accuracy) {
        Random random = new Random(values);
        for (DoubleSupplier source : List.<DoubleSupplier>of(
                random::nextGaussian,
                () -> random.nextInt(5),
                () -> random.nextInt(99) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextInt(3) - 1)) {
            PercentileDigest sparks = new PercentileDigest(1.0 / accuracy);
            PercentileDigest ours = new PercentileDigest(new FastQuantiles(sparks.quantileSummaries()));
            DoubleStream.generate(source).limit(values).forEach(value -> {
                sparks.add(value);
                ours.add(value);
            });
            assertArrayEquals(
                    ApproximatePercentile.serializer().serialize(sparks),
                    ApproximatePercentile.serializer().serialize(ours));
        }
    }
}
