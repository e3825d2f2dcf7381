package dev.sparkwebgpu.benchmark;

import org.apache.spark.sql.SparkSession;

/** A session of stock Spark. A JVM holds one Spark context, so another test's is shared, and left running. */
record LocalSpark(SparkSession session, boolean ownsContext) implements AutoCloseable {
    static LocalSpark start() {
        boolean ownsContext = SparkSession.getDefaultSession().isEmpty();
        SparkSession shared = ownsContext
                ? SparkSession.builder()
                        .master("local[2]")
                        .config("spark.ui.enabled", false)
                        .getOrCreate()
                : SparkSession.getDefaultSession().get();
        SparkSession session = shared.newSession();
        Engine.SPARK.settings().forEach(session.conf()::set);
        session.conf().set("spark.sql.datetime.java8API.enabled", true);
        session.conf().set("spark.sql.shuffle.partitions", 2);
        return new LocalSpark(session, ownsContext);
    }

    @Override
    public void close() {
        if (ownsContext) {
            session.stop();
        }
    }
}
