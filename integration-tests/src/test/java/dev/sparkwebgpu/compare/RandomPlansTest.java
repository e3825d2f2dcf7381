package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.BloomFilterExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEPropagateEmptyRelation$;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.junit.jupiter.api.Test;

/** Seeded plans against Spark, with thresholds so low that each rewrite of more than one operator fires. */
class RandomPlansTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 100);
    private static final int PLANS = Integer.getInteger("sparkwebgpu.plans", 40);
    private static final int LARGE_FILES = 18;
    private static final Map<String, Predicate<Result>> REWRITES = Map.of(
            "a join filter", result -> !result.nodes(BloomFilterExec.class).isEmpty(),
            "merged scan tasks",
                    result -> result.nodes(WebGpuExchangeExec.class).stream()
                            .anyMatch(exchange -> exchange.child().children().exists(RandomPlansTest::scansLarge)
                                    && exchange.numMappers() < LARGE_FILES),
            "a small sort",
                    result -> result.nodes().stream()
                            .anyMatch(node -> node.simpleString(99).contains("Coalesce 1")),
            "a hash join for a merge join",
                    result -> result.stages().stream()
                            .anyMatch(stage -> stage.nodeName().contains("ShuffledHashJoin")),
            "our exchange", result -> !result.nodes(WebGpuExchangeExec.class).isEmpty());

    private static boolean scansLarge(SparkPlan node) {
        return node instanceof FileSourceScanExec && node.nodeName().contains("large");
    }

    @Test
    void aQueryThatSucceedsOnSparkGivesSparksRows() {
        Set<String> fired = new TreeSet<>();
        try (Session session = new Session()) {
            session.run(
                    "CREATE TABLE large USING parquet AS SELECT " + RandomPlans.COLUMNS.formatted(300)
                            + " FROM range(0, 1000, 1, " + LARGE_FILES + ")",
                    "CREATE TABLE small USING parquet AS SELECT " + RandomPlans.COLUMNS.formatted(90)
                            + " FROM range(1000, 1120, 1, 2)",
                    "CREATE TABLE text USING json AS SELECT * FROM small");
            session.set("spark.sql.autoBroadcastJoinThreshold", -1)
                    .set("spark.sql.sources.fileCompressionFactor", 100_000)
                    .set("spark.sql.files.openCostInBytes", "128m")
                    // Whether a stage fails before an empty one has it dropped is a race.
                    .set("spark.sql.adaptive.optimizer.excludedRules", AQEPropagateEmptyRelation$.MODULE$.ruleName());
            for (long seed = SEED; seed < SEED + PLANS; seed++) {
                session.set("spark.sql.adaptive.enabled", seed % 3 != 0)
                        .set(Setting.BATCH_ROWS.key(), seed % 2 == 0 ? 150 : 100_000);
                compare(session, new RandomPlans(seed * 7919).next(), "Seed " + seed, seed % 5 < 2)
                        .ifPresent(result -> REWRITES.forEach((name, test) -> {
                            if (test.test(result)) {
                                fired.add(name);
                            }
                        }));
            }
        }
        assertEquals(new TreeSet<>(REWRITES.keySet()), fired);
    }

    /** Where Spark fails, the plugin may fail too or find the answer. Returns its result if Spark has one. */
    private static Optional<Result> compare(Session session, RandomPlans.Plan plan, String name, boolean isWritten) {
        Result expected = session.withoutPlugin(() -> session.query(plan.sql()));
        if (expected.error().isPresent()) {
            List<String> errors = List.of("DIVIDE_BY_ZERO", "ARITHMETIC_OVERFLOW");
            assertTrue(errors.contains(expected.error().get()), expected::message);
            Result actual = session.query(plan.sql());
            assertTrue(actual.error().stream().allMatch(errors::contains), actual::message);
            return Optional.empty();
        }
        if (isWritten) {
            session.run("DROP TABLE IF EXISTS written");
            assertEquals(
                    "",
                    session.query("CREATE TABLE written USING parquet AS " + plan.sql())
                            .message(),
                    name);
            session.compare(
                    name + ", written: " + plan.sql(),
                    expected,
                    () -> session.spark().table("written"),
                    false);
        }
        Result actual = session.compare(
                name + ": " + plan.sql(),
                expected,
                () -> session.spark().sql(plan.sql()),
                plan.order() != RandomPlans.Order.OPEN);
        assertEarlyStagesDoNotShow(session, actual);
        return Optional.of(actual);
    }

    /** Adaptive execution compares plans to reuse exchanges and to prune partitions. */
    private static void assertEarlyStagesDoNotShow(Session session, Result actual) {
        if (actual.nodes().get(0) instanceof AdaptiveSparkPlanExec ours) {
            // A copy keeps the columns' ids, which Spark 4.3 leaves in the canonical form of some aggregates.
            SparkPlan sparks =
                    session.withoutPlugin(() -> ((AdaptiveSparkPlanExec) Scala.copy(ours, Map.of())).initialPlan());
            assertFalse(sparks.exists(WebGpuStageExec.class::isInstance));
            assertEquals(sparks.canonicalized(), ours.initialPlan().canonicalized());
        }
    }
}
