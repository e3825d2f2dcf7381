package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.Imitation;
import dev.sparkwebgpu.kernels.device.Limit;

/** The settings that have a fixed name. The settings reference page is generated from this enum. */
public enum Setting {
    ENABLED("enabled", "true", "`false` leaves every query to Spark"),
    ADAPTER(
            "adapter",
            Adapters.AUTO,
            "`auto` is the best hardware GPU, and never a software adapter. Else an index, a part of a name, or `software`"),
    PLACEMENT(
            "placement",
            "auto",
            "`auto` leaves on the CPU what the GPU would not speed up. `always` takes all that is supported. `explain` runs all on the CPU, and reports what `auto` would have taken"),
    EXPLAIN_WGSL("explain.wgsl", "false", "`true` adds the kernels of each stage to `EXPLAIN`"),
    EXPLAIN_OUTPUT(
            "explain.output",
            "",
            "A folder on the driver, in which `placement=explain` also writes [its report](qualify.md#the-report) as JSON and HTML"),
    SHARES(
            "shares",
            "1",
            "How many executors [may share each GPU](deployment.md#which-gpu-an-executor-uses) that the plugin discovers for Spark's `gpu` resource"),
    STRICT(
            "strict",
            "false",
            "`true` fails a query instead of running a stage on the CPU for want of a device or a capability"),
    MEMORY_LIMIT(
            "memory.limit",
            "",
            "The budget for device buffers on each executor, such as `4g`. Unset, it is half of a discrete GPU's memory (2 GiB under Metal and Direct3D), and on an integrated GPU a quarter of the memory that the heap leaves, from 256 MiB to 4 GiB. A software adapter gets 1 GiB"),
    BATCH_ROWS("batch.rows", "", "The most rows in a batch. Unset, only a batch's bytes are bounded"),
    TIMEOUT(
            "timeout",
            "2min",
            "The longest wait for the device to open, to compile a kernel or to answer. After it the work goes to the CPU"),
    IMITATE(
            "imitate",
            Imitation.NONE.text(),
            "Gives the device [another maker's weakness](gpus.md#imitating-another-gpu). The values are `"
                    + String.join("`, `", Imitation.texts()) + "`");

    public static final String PREFIX = "spark.webgpu.";

    private final String suffix;
    private final String defaultValue;
    private final String meaning;

    Setting(String suffix, String defaultValue, String meaning) {
        this.suffix = suffix;
        this.defaultValue = defaultValue;
        this.meaning = meaning;
    }

    public String key() {
        return PREFIX + suffix;
    }

    /** The default, or an empty string if the default is not a fixed value. */
    public String defaultValue() {
        return defaultValue;
    }

    public String meaning() {
        return meaning;
    }

    public static String keyOf(Limit limit) {
        return PREFIX + "limits." + limit.webGpuName();
    }
}
