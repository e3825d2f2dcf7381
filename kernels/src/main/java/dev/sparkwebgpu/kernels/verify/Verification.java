package dev.sparkwebgpu.kernels.verify;

import dev.sparkwebgpu.kernels.device.ArithmeticCases;
import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.Checkup;
import dev.sparkwebgpu.kernels.device.Dialect;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs each family of kernels on seeded rows, round after round, and reports those that give a wrong answer. */
public final class Verification {
    private static final int FIRST_ROWS = 5000;
    private static final int MOST_ROWS = 30_000;

    private static final class Family {
        final String name;
        final Consumer<Trial> check;
        long rows;

        @Nullable
        String ending;

        Family(String name, Consumer<Trial> check) {
            this.name = name;
            this.check = check;
        }
    }

    private final GpuDevice device;
    private boolean passed = true;
    private final List<Family> families = List.of(
            new Family("32-bit integers", FunctionChecks::integers),
            new Family("64-bit integers and decimals", FunctionChecks::longsAndDecimals),
            new Family("Doubles", FunctionChecks::doubles),
            new Family("Edges of doubles", Verification::edgesOfDoubles),
            new Family("Mathematics", FunctionChecks::mathematics),
            new Family("Text", FunctionChecks::text),
            new Family("Casts", FunctionChecks::casts),
            new Family("Time", FunctionChecks::time),
            new Family("Regular expressions", FunctionChecks::regularExpressions),
            new Family("JSON", FunctionChecks::json),
            new Family("CSV", FunctionChecks::csv),
            new Family("URLs and encodings", FunctionChecks::encodings),
            new Family("Digests", FunctionChecks::digests),
            new Family("Loops over arrays", FunctionChecks::loops),
            new Family("Filters and fan-outs", OperatorChecks::filtersAndFanOuts),
            new Family("Aggregates", OperatorChecks::aggregates),
            new Family("Sorts", OperatorChecks::sorts),
            new Family("Partitioning", OperatorChecks::partitions),
            new Family("Joins", OperatorChecks::joins),
            new Family("Windows", OperatorChecks::windows),
            new Family("Transposition", OperatorChecks::transposition),
            new Family("Shuffle blocks", FormatChecks::shuffleBlocks),
            new Family("Parquet dictionaries", FormatChecks::dictionaryPages),
            new Family("Parquet with Snappy", FormatChecks::snappyPages));

    private Verification(GpuDevice device) {
        this.device = device;
    }

    /**
     * Runs rounds until the time is over, and at least one. A family stops at its first wrong answer.
     *
     * @param progress is told the number of each round as it starts. That number is the round's seed
     */
    public static Verification of(GpuDevice device, Duration time, IntConsumer progress) {
        Verification verification = new Verification(device);
        long start = System.nanoTime();
        for (int round = 1; round == 1 || System.nanoTime() - start < time.toNanos(); round++) {
            progress.accept(round);
            SplittableRandom random = new SplittableRandom(round);
            Trial trial = new Trial(
                    device,
                    Sample.of(random, round == 1 ? FIRST_ROWS : 2 + random.nextInt(MOST_ROWS >> random.nextInt(8))));
            for (Family family : verification.families) {
                if (family.ending == null) {
                    verification.run(family, trial, round);
                }
            }
        }
        return verification;
    }

    private void run(Family family, Trial trial, int round) {
        try {
            family.check.accept(trial);
            family.rows += trial.rows().size();
        } catch (RuntimeException failure) {
            boolean isExcused = failure instanceof NoDeviceException
                    && !device.isLost()
                    && !device.capabilities().contains(Capability.INT64);
            passed &= isExcused;
            family.ending = isExcused
                    ? "not run, because it needs " + Capability.INT64
                    : "FAILED in round %d: %s"
                            .formatted(
                                    round, failure instanceof Trial.MismatchException ? failure.getMessage() : failure);
        }
    }

    /** A device that flushes subnormals never gets them, so only its integers can be tried with those. */
    private static void edgesOfDoubles(Trial trial) {
        Dialect own = trial.device().dialect();
        if (!own.capabilities().contains(Capability.INT64)) {
            throw new NoDeviceException("it lacks " + Capability.INT64);
        }
        Dialect dialect = own.capabilities().contains(Capability.SUBNORMALS)
                ? own
                : new Dialect(own.workgroupSize(), Set.of(), own.imitation());
        Random random = new Random(trial.rows().get(0).large());
        ArithmeticCases.DOUBLES
                .firstMismatch(trial.device(), dialect, trial.rows().size(), () -> ArithmeticCases.anyDouble(random))
                .ifPresent(mismatch -> {
                    throw new Trial.MismatchException(mismatch);
                });
    }

    /** Whether no family gave a wrong answer or failed to run, of those that the device has the capabilities for. */
    public boolean passed() {
        return passed;
    }

    public List<Checkup.Finding> findings() {
        return Stream.concat(
                        families.stream()
                                .map(family -> new Checkup.Finding(
                                        family.name,
                                        Objects.requireNonNullElse(
                                                family.ending,
                                                String.format(Locale.ROOT, "passed on %,d rows", family.rows)))),
                        Stream.of(new Checkup.Finding(
                                "Verification",
                                passed
                                        ? "passed"
                                        : "FAILED. Do not run jobs on this device, and attach this report to a bug")))
                .toList();
    }
}
