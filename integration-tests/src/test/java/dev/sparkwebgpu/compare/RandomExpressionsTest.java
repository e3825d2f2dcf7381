package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsparkwebgpu.seed=N} tries other expressions and data, and {@code -Dsparkwebgpu.trees=N} more of them. */
class RandomExpressionsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int TREES = Integer.getInteger("sparkwebgpu.trees", 40);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachFormAgreesWithSparkOnEachRow(boolean ansi) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi)) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, false).rows(160));
            RandomExpressions expressions = new RandomExpressions(ansi ? SEED : -SEED, false);
            expressions.forms().forEach(form -> comparison.check(List.of(expressions.fill(form, 1))));
            comparison.assertAgreement(ansi);
        }
    }

    @ParameterizedTest
    @EnumSource
    void treesAgreeWithSparkOnEachRow(DeviceProfile profile) {
        long seed = SEED * 31 + profile.name().hashCode();
        try (Session session = new Session(profile)) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(seed, false).rows(100));
            RandomExpressions expressions = new RandomExpressions(seed, false);
            for (int tree = 0; tree < TREES; tree++) {
                session.set("spark.sql.ansi.enabled", tree % 2 == 0);
                comparison.check(List.of(expressions.any(3)));
            }
            comparison.assertAgreement(true);
        }
    }

    /** Spark interprets a lambda's body, where it compiles any other expression. */
    @Test
    void treesInLambdasAgreeWithSparkOnEachRow() {
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, false).rows(100));
            RandomExpressions expressions = new RandomExpressions(SEED * 41, false);
            for (int tree = 0; tree < TREES; tree++) {
                session.set("spark.sql.ansi.enabled", tree % 2 == 0);
                comparison.check(List.of("transform(array(int0, 0), v -> IF(v = 0, NULL, %s))[0]"
                        .formatted(expressions.any(1 + tree % 2))));
            }
            comparison.assertAgreement(true);
        }
    }

    @ParameterizedTest
    @EnumSource
    void queriesOfTreesRunWhollyOnTheGpu(DeviceProfile profile) {
        long seed = SEED * 37 + profile.name().hashCode();
        try (Session session = new Session(profile).set("spark.sql.ansi.enabled", false)) {
            session.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
            session.spark()
                    .createDataFrame(new EdgeValues(seed, true).rows(1500), EdgeValues.SCHEMA)
                    .write()
                    .saveAsTable("edge");
            RandomExpressions expressions = new RandomExpressions(seed, true);
            for (int query = 0; query < TREES / 8; query++) {
                String columns =
                        Stream.generate(() -> expressions.any(2)).limit(6).collect(Collectors.joining(", "));
                session.compare("SELECT " + columns + " FROM edge WHERE " + expressions.of("bool", 2)
                                + " OR byte0 > 50")
                        .assertAllOnGpu();
            }
        }
    }
}
