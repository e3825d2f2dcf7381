package dev.sparkwebgpu.start;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuildTest {
    private static final boolean IS_FOR_SPARK_4 = SparkVersion.isAtLeast(4, 0);

    @Test
    void theJarRunsOnTheSparkThatItIsTestedOn() {
        assertEquals(Optional.empty(), Build.refusal());
    }

    @Test
    void theWrongJarNamesTheRightOne() {
        Optional<String> refusal = IS_FOR_SPARK_4
                ? Build.refusal("3.5.5-amzn-0", "2.12.18", "17")
                : Build.refusal("4.1.2", "2.13.17", "21");
        assertTrue(
                refusal.orElseThrow().contains("needs the jar spark-webgpu_2.1" + (IS_FOR_SPARK_4 ? 2 : 3)),
                refusal::get);
    }

    @ParameterizedTest
    @CsvSource({"3.4.4, 2.12.17", "3.5.5, 2.13.8", "4.4.0, 2.13.18", "4.10.0, 2.13.18"})
    void otherVersionsAreRefused(String spark, String scala) {
        assertTrue(Build.refusal(spark, scala, "17")
                .orElseThrow()
                .endsWith("This is Spark " + spark + " with Scala " + scala));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8", "11"})
    void anOldJavaIsNamed(String java) {
        assertEquals(
                Optional.of("it needs Java 17 or later, and this is Java " + java),
                IS_FOR_SPARK_4 ? Build.refusal("4.0.1", "2.13.16", java) : Build.refusal("3.5.5", "2.12.18", java));
    }
}
