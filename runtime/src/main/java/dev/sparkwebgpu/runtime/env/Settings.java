package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.Imitation;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The checked values of the settings. They are read on the driver, and travel with each stage. */
public record Settings(
        String adapter,
        Placement placement,
        boolean strict,
        boolean explainsWgsl,
        @Nullable Long memoryLimit,
        int batchRows,
        Duration timeout,
        Map<Limit, Long> limits,
        Imitation imitation)
        implements Serializable {
    private static final long SMALLEST_MEMORY_LIMIT = 64 << 10;

    public enum Placement {
        AUTO,
        ALWAYS,
        EXPLAIN
    }

    /** Whether work may go to a device. */
    public static boolean isEnabled(SQLConf conf) {
        return isSwitchedOn(conf) && !of(conf).explainsOnly();
    }

    public static boolean isEnabled(SparkConf conf) {
        return isTrue(Setting.ENABLED, conf.get(Setting.ENABLED.key(), Setting.ENABLED.defaultValue()))
                && !of(conf).explainsOnly();
    }

    /**
     * Whether the plugin plans queries. Unlike {@link #isEnabled(SQLConf)}, also true under {@code placement=explain}.
     */
    public static boolean isSwitchedOn(SQLConf conf) {
        return isTrue(Setting.ENABLED, conf.getConfString(Setting.ENABLED.key(), Setting.ENABLED.defaultValue()));
    }

    public static Settings of(SparkConf conf) {
        return of(Arrays.stream(conf.getAll()).collect(Collectors.toMap(Tuple2::_1, Tuple2::_2)));
    }

    public static Settings of(SQLConf conf) {
        return of(Scala.asJava(conf.getAllConfs()));
    }

    /** Throws {@link IllegalArgumentException}, with the key and the value, for a setting that is unknown or bad. */
    public static Settings of(Map<String, String> conf) {
        conf.keySet().stream().filter(key -> key.startsWith(Setting.PREFIX)).forEach(Settings::requireKnown);
        Function<Setting, String> value = setting ->
                conf.getOrDefault(setting.key(), setting.defaultValue()).strip();
        isTrue(Setting.ENABLED, value.apply(Setting.ENABLED));
        shares(value.apply(Setting.SHARES));
        Map<Limit, Long> limits = new EnumMap<>(Limit.class);
        for (Limit limit : Limit.values()) {
            String text = conf.get(Setting.keyOf(limit));
            if (text != null) {
                limits.put(limit, count(Setting.keyOf(limit), text.strip()));
            }
        }
        String adapter = value.apply(Setting.ADAPTER);
        if (adapter.isEmpty()) {
            throw invalidValue(Setting.ADAPTER.key(), adapter, "auto, software, an index or a part of a name");
        }
        String memory = value.apply(Setting.MEMORY_LIMIT);
        String rows = value.apply(Setting.BATCH_ROWS);
        return new Settings(
                adapter,
                Placement.valueOf(
                        choice(Setting.PLACEMENT, value.apply(Setting.PLACEMENT), List.of("auto", "always", "explain"))
                                .toUpperCase(Locale.ROOT)),
                isTrue(Setting.STRICT, value.apply(Setting.STRICT)),
                isTrue(Setting.EXPLAIN_WGSL, value.apply(Setting.EXPLAIN_WGSL)),
                memory.isEmpty() ? null : memoryLimit(memory),
                rows.isEmpty()
                        ? Integer.MAX_VALUE
                        : (int) Math.min(count(Setting.BATCH_ROWS.key(), rows), Integer.MAX_VALUE),
                parseTimeout(value.apply(Setting.TIMEOUT)),
                limits,
                Imitation.of(choice(Setting.IMITATE, value.apply(Setting.IMITATE), Imitation.texts())));
    }

    public static int shares(SparkConf conf) {
        return shares(
                conf.get(Setting.SHARES.key(), Setting.SHARES.defaultValue()).strip());
    }

    private static int shares(String value) {
        if (!value.matches("[1-9]\\d{0,2}")) {
            throw invalidValue(Setting.SHARES.key(), value, "a whole number from 1 to 999");
        }
        return Integer.parseInt(value);
    }

    public boolean explainsOnly() {
        return placement == Placement.EXPLAIN;
    }

    public DeviceOptions deviceOptions() {
        return new DeviceOptions(
                adapter,
                AssignedGpu.get(),
                memoryLimit == null ? OptionalLong.empty() : OptionalLong.of(memoryLimit),
                limits,
                imitation,
                HostMemory.stagingBytes(),
                timeout);
    }

    private static void requireKnown(String key) {
        List<String> keys = Stream.concat(
                        Arrays.stream(Setting.values()).map(Setting::key),
                        Arrays.stream(Limit.values()).map(Setting::keyOf))
                .toList();
        if (!keys.contains(key)) {
            throw new IllegalArgumentException(
                    "There is no setting " + key + ". The nearest is " + nearest(key, keys) + ".");
        }
    }

    private static String nearest(String given, List<String> valid) {
        return Collections.min(
                valid,
                Comparator.comparing(
                        known -> LevenshteinDistance.getDefaultInstance().apply(given, known)));
    }

    private static boolean isTrue(Setting setting, String value) {
        return choice(setting, value.strip(), List.of("true", "false")).equals("true");
    }

    private static String choice(Setting setting, String value, List<String> choices) {
        String given = value.toLowerCase(Locale.ROOT);
        if (!choices.contains(given)) {
            throw invalidValue(
                    setting.key(), value, String.join(" or ", choices) + ". The nearest is " + nearest(given, choices));
        }
        return given;
    }

    private static long count(String key, String value) {
        if (!value.matches("0*[1-9]\\d{0,17}")) {
            throw invalidValue(key, value, "a whole number above 0");
        }
        return Long.parseLong(value);
    }

    private static long memoryLimit(String value) {
        return amount(
                Setting.MEMORY_LIMIT,
                value,
                JavaUtils::byteStringAsBytes,
                SMALLEST_MEMORY_LIMIT,
                "a size of at least 64k, such as 512m or 4g");
    }

    private static Duration parseTimeout(String value) {
        return Duration.ofSeconds(Math.min(
                amount(
                        Setting.TIMEOUT,
                        value,
                        JavaUtils::timeStringAsSec,
                        1,
                        "a time of at least 1s, such as 30s or 5min"),
                Integer.MAX_VALUE));
    }

    private static long amount(
            Setting setting, String value, ToLongFunction<String> parser, long least, String expected) {
        long amount;
        try {
            amount = parser.applyAsLong(value);
        } catch (IllegalArgumentException malformed) {
            amount = 0;
        }
        if (amount < least) {
            throw invalidValue(setting.key(), value, expected);
        }
        return amount;
    }

    private static IllegalArgumentException invalidValue(String key, String value, String expected) {
        return new IllegalArgumentException("%s is '%s', but must be %s.".formatted(key, value, expected));
    }
}
