package dev.sparkwebgpu.runtime.spark;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import scala.Option;
import scala.concurrent.Promise;

/** A shuffle written in Java. It supplies the fields of Spark's trait, which only the Scala compiler would add by itself. */
public abstract class JavaShuffleExchange extends Exchange implements ShuffleExchangeLike {
    private static final long serialVersionUID = 1L;

    private final Memo<Promise<MapOutputStatistics>> promise = new Memo<>();
    private final Memo<java.util.concurrent.Future<Object>> trigger = new Memo<>();
    private final Memo<AtomicReference<Option<FutureAction<MapOutputStatistics>>>> action = new Memo<>();
    private volatile boolean cancelled;

    @Override
    public Promise<MapOutputStatistics> org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$promise() {
        return promise.get(Promise::apply);
    }

    @Override
    public java.util.concurrent.Future<Object>
            org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$triggerFuture() {
        return trigger.get(
                ShuffleExchangeLike.super::org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$triggerFuture);
    }

    @Override
    public AtomicReference<Option<FutureAction<MapOutputStatistics>>> futureAction() {
        return action.get(() -> new AtomicReference<>(Option.empty()));
    }

    @Override
    public void org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$_setter_$futureAction_$eq(
            AtomicReference<Option<FutureAction<MapOutputStatistics>>> initial) {
        action.get(() -> initial);
    }

    @Override
    public boolean org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled() {
        return cancelled;
    }

    @Override
    public void org$apache$spark$sql$execution$exchange$ShuffleExchangeLike$$isCancelled_$eq(boolean value) {
        cancelled = value;
    }
}
