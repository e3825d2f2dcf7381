package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.transpose.Transposer;
import dev.sparkwebgpu.kernels.op.transpose.Transposition;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the transposing kernels on data that is on the device already, against a copy there. It starts no Spark. */
@Command(
        name =
                "spark-submit --jars spark-webgpu.jar --class dev.sparkwebgpu.benchmark.TransposeKernelJob spark-webgpu-benchmark.jar",
        description = "Times the transposing kernels against a copy on the device.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TransposeKernelJob implements Callable<Integer> {
    private record Case(List<Integer> shape, List<Integer> permutation, int bits) {}

    private static final List<Case> CASES = List.of(
            new Case(List.of(224, 224, 3), List.of(2, 0, 1), Float.SIZE),
            new Case(List.of(3, 224, 224), List.of(1, 2, 0), Float.SIZE),
            new Case(List.of(1024, 1024), List.of(1, 0), Float.SIZE),
            new Case(List.of(1001, 999), List.of(1, 0), Float.SIZE),
            new Case(List.of(500, 2000), List.of(1, 0), Double.SIZE),
            new Case(List.of(224, 224, 3), List.of(2, 0, 1), Byte.SIZE),
            new Case(List.of(224, 224, 3), List.of(1, 0, 2), Float.SIZE));
    private static final int LEAST_MEBIBYTES = 8;
    private static final int ROUNDS = 5;

    @Option(
            names = "--adapter",
            defaultValue = "auto",
            description = "As spark.webgpu.adapter. Default: ${DEFAULT-VALUE}.")
    String adapter;

    @Option(
            names = "--mebibytes",
            paramLabel = "N",
            defaultValue = "512",
            description = "The size of the input. Default: ${DEFAULT-VALUE}.")
    int mebibytes;

    @Option(
            names = "--repeats",
            paramLabel = "N",
            defaultValue = "50",
            description = "Runs in each timed round. Default: ${DEFAULT-VALUE}.")
    int repeats;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Spec
    CommandSpec command;

    public static void main(String[] arguments) {
        dev.sparkwebgpu.benchmark.Commands.run(new TransposeKernelJob(), arguments);
    }

    @Override
    public Integer call() {
        if (mebibytes < LEAST_MEBIBYTES || repeats < 1) {
            throw new UsageException("--mebibytes must be at least %d and --repeats at least 1, but they are %d and %d."
                    .formatted(LEAST_MEBIBYTES, mebibytes, repeats));
        }
        long bytes = (long) mebibytes << 20;
        PrintWriter out = command.commandLine().getOut();
        try (GpuDevice device = GpuDevice.open(new DeviceOptions(adapter, OptionalLong.empty(), Map.of()));
                Lease lease = device.reserve("The benchmark", bytes, bytes);
                Commands commands = device.commands()) {
            fill(commands, lease.buffer(0));
            out.printf("%s, %d MiB. Speeds count the bytes read and those written.%n%n", device.info(), mebibytes);
            out.println("| Shape | Permutation | Bits | Kernel | GB/s | Copy, GB/s | Share of the copy's speed |");
            out.println("|---|---|---|---|---|---|---|");
            CASES.forEach(each -> out.println(measure(device, commands, each, lease.buffer(0), lease.buffer(1))));
        } catch (NoDeviceException | DoesNotFitException unsuitable) {
            throw new UsageException(String.valueOf(unsuitable.getMessage()));
        }
        return ExitCode.OK;
    }

    /** Some GPUs move constant data faster than any other. */
    private static void fill(Commands commands, GpuBuffer input) {
        byte[] noise = new byte[1 << 20];
        new Random(0).nextBytes(noise);
        for (long at = 0; at < input.size(); at += noise.length) {
            commands.write(input.slice(at, noise.length), ByteBuffer.wrap(noise));
        }
    }

    private String measure(GpuDevice device, Commands commands, Case each, GpuBuffer input, GpuBuffer output) {
        Transposition transposition = new Transposition(each.shape(), each.permutation());
        Transposer transposer = new Transposer(device, transposition, each.bits());
        long tensorBytes = Sizes.bytesOfBits((long) transposition.elements() * each.bits());
        int tensors = (int) (input.size() / tensorBytes);
        GpuBuffer used = input.slice(0, tensors * tensorBytes);
        double copy = gigabytesPerSecond(commands, used, output, () -> commands.copy(used, output));
        double kernel = gigabytesPerSecond(
                commands,
                used,
                output,
                () -> transposer.record(
                        commands, tensors, new Transposer.Elements(used, 0), new Transposer.Elements(output, 0)));
        return String.format(
                Locale.ROOT,
                "| %s | %s | %d | %s | %.1f | %.1f | %.0f%% |",
                each.shape(),
                each.permutation(),
                each.bits(),
                transposer.isTiled() ? "tiled" : "direct",
                kernel,
                copy,
                100 * kernel / copy);
    }

    /** The median of several rounds, which leaves out the one that compiles. */
    private double gigabytesPerSecond(Commands commands, GpuBuffer input, GpuBuffer output, Runnable work) {
        long[] nanoseconds = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int repeat = 0; repeat < repeats; repeat++) {
                work.run();
            }
            commands.readWord(output, 0);
            commands.await();
            nanoseconds[round] = System.nanoTime() - start;
        }
        Arrays.sort(nanoseconds);
        return 2.0 * input.size() * repeats / nanoseconds[ROUNDS / 2];
    }
}
