package dev.sparkwebgpu.kernels.device;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An address of Spark's {@code gpu} resource. {@code 1} is this machine's second GPU, and {@code 1:3/4} is the third of
 * four shares of it. Other discovery scripts may give any text.
 */
public record GpuAddress(String text) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})(?::\\d+/([1-9]\\d{0,8}))?");

    /**
     * The addresses of some GPUs. All first shares come before any second share, since Spark assigns addresses in
     * order.
     */
    public static List<GpuAddress> all(int gpus, int shares) {
        return IntStream.range(0, gpus * shares)
                .mapToObj(at -> new GpuAddress(at % gpus + (shares == 1 ? "" : ":" + (at / gpus + 1) + "/" + shares)))
                .toList();
    }

    AdapterInfo pickFrom(List<AdapterInfo> gpus) {
        // A container sees only the GPU that it was given, whatever its number on the host.
        if (gpus.size() == 1) {
            return gpus.get(0);
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(1)) >= gpus.size()) {
            throw new NoDeviceException("Spark assigned the gpu '%s', which is not a number from 0 to %d; found %s"
                    .formatted(text, gpus.size() - 1, gpus));
        }
        return gpus.get(Integer.parseInt(parts.group(1)));
    }

    /** How many executors share the GPU. */
    int shares() {
        Matcher parts = FORM.matcher(text);
        return parts.matches() && parts.group(2) != null ? Integer.parseInt(parts.group(2)) : 1;
    }
}
