package dev.sparkwebgpu.kernels.expr.regex;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers the results of a costly function, because the planner translates each expression many times. */
final class Recent<K, V> {
    private static final int MOST_RESULTS = 512;

    private final Map<K, V> results = new ConcurrentHashMap<>();
    private final Function<K, V> function;

    Recent(Function<K, V> function) {
        this.function = function;
    }

    V get(K key) {
        if (results.size() > MOST_RESULTS) {
            results.clear();
        }
        return results.computeIfAbsent(key, function);
    }
}
