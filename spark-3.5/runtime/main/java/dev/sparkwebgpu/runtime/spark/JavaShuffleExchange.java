package dev.sparkwebgpu.runtime.spark;

import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** A shuffle written in Java. In Spark 3.5, the trait has no fields to supply. */
public abstract class JavaShuffleExchange extends Exchange implements ShuffleExchangeLike {
    private static final long serialVersionUID = 1L;

    public abstract int shuffleId();
}
