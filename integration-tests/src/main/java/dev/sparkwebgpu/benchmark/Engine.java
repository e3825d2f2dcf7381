package dev.sparkwebgpu.benchmark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.TypeConversionException;

/** A name for the session settings that switch an accelerator on or off. */
record Engine(String name, Map<String, String> settings) {
    static final String PLUGIN_CLASS = "dev.sparkwebgpu.WebGpuPlugin";
    static final Engine SPARK = new Engine("spark", Map.of("spark.webgpu.enabled", "false"));
    static final Engine WEBGPU = new Engine("webgpu", Map.of("spark.webgpu.enabled", "true"));

    /** Reads {@code NAME} or {@code NAME:KEY=VALUE,KEY=VALUE}. */
    static Engine parse(String text) {
        String[] nameAndSettings = text.split(":", 2);
        String name = nameAndSettings[0];
        if (!name.matches("[\\w.-]+")) {
            throw new TypeConversionException("'" + text + "' does not have the form NAME[:KEY=VALUE,...]");
        }
        if (nameAndSettings.length == 1) {
            return List.of(SPARK, WEBGPU).stream()
                    .filter(engine -> engine.name.equals(name))
                    .findFirst()
                    .orElse(new Engine(name, Map.of()));
        }
        Map<String, String> settings = new HashMap<>();
        for (String setting : nameAndSettings[1].split(",", -1)) {
            String[] keyAndValue = setting.split("=", 2);
            if (keyAndValue.length < 2) {
                throw new TypeConversionException("'" + setting + "' does not have the form KEY=VALUE");
            }
            settings.put(keyAndValue[0], keyAndValue[1]);
        }
        return new Engine(name, Map.copyOf(settings));
    }

    /**
     * The engines to compare. Nothing is measured under a name that the value of {@code spark.plugins} belies.
     *
     * @param named those of the command line, if any
     */
    static List<Engine> choose(List<Engine> named, String plugins) {
        boolean loaded = plugins.contains(PLUGIN_CLASS);
        if (named.isEmpty()) {
            if (!loaded && !plugins.isEmpty()) {
                throw new UsageException("spark.plugins is " + plugins + ": name that engine with --engine.");
            }
            return loaded ? List.of(SPARK, WEBGPU) : List.of(SPARK);
        }
        if (named.stream().map(Engine::name).distinct().count() < named.size()) {
            throw new UsageException("Two engines have the same name: "
                    + named.stream().map(Engine::name).toList());
        }
        if (named.contains(WEBGPU) && !loaded) {
            throw new UsageException("The engine webgpu needs --conf spark.plugins=" + PLUGIN_CLASS + ".");
        }
        return named;
    }

    /** Does the work with these settings in force, then puts the session's own back. */
    <T> T apply(SparkSession spark, Supplier<T> work) {
        RuntimeConfig conf = spark.conf();
        var before = conf.getAll();
        try {
            settings.forEach(conf::set);
            return work.get();
        } finally {
            for (String key : settings.keySet()) {
                if (before.contains(key)) {
                    conf.set(key, before.apply(key));
                } else {
                    conf.unset(key);
                }
            }
        }
    }
}
