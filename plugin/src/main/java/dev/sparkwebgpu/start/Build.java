package dev.sparkwebgpu.start;

import java.util.Optional;
import org.apache.spark.package$;
import scala.util.Properties;

/** Which of the two jars this is, and what it runs on. This class is compiled for Java 8, so that any Spark can ask. */
public final class Build {
    private static final String JAR = "spark-webgpu_2.13";

    private Build() {}

    /** Says why this jar cannot run on the Spark, Scala and Java that have loaded it, and which jar can. */
    public static Optional<String> refusal() {
        return refusal(
                package$.MODULE$.SPARK_VERSION(),
                Properties.versionNumberString(),
                System.getProperty("java.specification.version"));
    }

    static Optional<String> refusal(String spark, String scala, String java) {
        String needed = spark.matches("4\\.[0-3]\\..*") ? "2.13" : spark.startsWith("3.5.") ? "2.12" : "";
        if (needed.isEmpty() || !scala.startsWith(needed + ".")) {
            return Optional.of("it supports Spark 3.5 with Scala 2.12, and Spark 4.0 to 4.3. This is Spark " + spark
                    + " with Scala " + scala);
        }
        if (!JAR.endsWith(needed)) {
            return Optional.of("Spark " + spark + " needs the jar spark-webgpu_" + needed + ", and this is " + JAR);
        }
        return Double.parseDouble(java) < 17
                ? Optional.of("it needs Java 17 or later, and this is Java " + java)
                : Optional.empty();
    }
}
