package dev.sparkwebgpu.cli;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.Checkup;
import dev.sparkwebgpu.kernels.device.DeviceOptions;
import dev.sparkwebgpu.kernels.device.GpuAddress;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Imitation;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** The jar's command line. */
public final class Main {
    private static final String USAGE = """
            Usage: java -jar spark-webgpu.jar doctor [--adapter=NAME] [--imitate=WEAKNESS] [--verify[=SECONDS]]
                   java -jar spark-webgpu.jar gpus [--adapter=NAME] [--shares=N]
                   java -jar spark-webgpu.jar qualify [--output=FOLDER] EVENT_LOG...

              doctor     Lists this machine's adapters, and tests and measures the one that the plugin would use.
                         Exits with 1 if there is none.
              gpus       Prints this machine's GPUs as a discovery script for Spark's gpu resource must.

              qualify    Estimates what past jobs would gain, from their event logs or folders of logs. It needs no GPU,
                         but SPARK_HOME must name a Spark. Exits with 1 if a log cannot be read.
              --output   Where to write qualify.json and qualify.html. The default is the current folder.
              --adapter  As spark.webgpu.adapter: auto, software, an index or a part of a name.
              --imitate  As spark.webgpu.imitate: %s.
              --verify   Also runs each family of kernels against known answers, for 120 seconds unless you give
                         another time. Exits with 1 on any wrong answer.
              --shares   How many executors may share each GPU, from 1 to 999.
            """.formatted(String.join(", ", Imitation.texts()));

    private static final Duration USUAL_VERIFICATION = Duration.ofMinutes(2);

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments)));
    }

    private static int run(List<String> arguments) {
        String command = arguments.isEmpty() ? "" : arguments.get(0);
        if (arguments.contains("--help")) {
            System.out.print(USAGE);
            return 0;
        }
        if (command.equals("qualify")) {
            return qualify(arguments.subList(1, arguments.size()));
        }
        if (!command.equals("doctor") && !command.equals("gpus")) {
            return refuse(command.isEmpty() ? "A command is needed." : "There is no command " + command + ".");
        }
        String adapter = Adapters.AUTO;
        int shares = 1;
        Imitation imitation = Imitation.NONE;
        Optional<Duration> verifying = Optional.empty();
        for (String option : arguments.subList(1, arguments.size())) {
            String value = option.substring(option.indexOf('=') + 1);
            if (option.matches("--adapter=.+")) {
                adapter = value;
            } else if (command.equals("doctor")
                    && option.startsWith("--imitate=")
                    && Imitation.texts().contains(value)) {
                imitation = Imitation.of(value);
            } else if (command.equals("doctor") && option.matches("--verify(=\\d{1,6})?")) {
                verifying = Optional.of(
                        option.contains("=") ? Duration.ofSeconds(Integer.parseInt(value)) : USUAL_VERIFICATION);
            } else if (command.equals("gpus") && option.matches("--shares=[1-9]\\d{0,2}")) {
                shares = Integer.parseInt(value);
            } else {
                return refuse(command + " does not take " + option + ".");
            }
        }
        return command.equals("doctor")
                ? doctor(new DeviceOptions(adapter, OptionalLong.empty(), Map.of()).imitating(imitation), verifying)
                : gpus(adapter, shares);
    }

    private static int qualify(List<String> options) {
        List<String> folderAndLogs = new ArrayList<>(List.of("."));
        for (String option : options) {
            if (option.matches("--output=.+")) {
                folderAndLogs.set(0, option.substring(option.indexOf('=') + 1));
            } else if (option.startsWith("--")) {
                return refuse("qualify does not take " + option + ".");
            } else {
                folderAndLogs.add(option);
            }
        }
        return folderAndLogs.size() == 1
                ? refuse("qualify needs an event log.")
                : SparkHome.run("dev.sparkwebgpu.start.QualifyCommand", folderAndLogs);
    }

    private static int refuse(String problem) {
        System.err.print(problem + "\n\n" + USAGE);
        return 2;
    }

    private static int doctor(DeviceOptions options, Optional<Duration> verifying) {
        AtomicReference<GpuDevice> opened = new AtomicReference<>();
        Checkup checkup = Checkup.of(() -> opened.updateAndGet(none -> GpuDevice.open(options)));
        // Printed first, in case a driver crashes the process.
        print(checkup.findings());
        try (GpuDevice device = opened.get()) {
            if (!checkup.usable() || verifying.isEmpty()) {
                return checkup.usable() ? 0 : 1;
            }
            System.err.printf("%nVerifying for at least %d s", verifying.get().toSeconds());
            Verification verification = Verification.of(
                    requireNonNull(device), verifying.get(), round -> System.err.print(round % 10 == 0 ? "." : ""));
            System.err.println();
            print(verification.findings());
            return verification.passed() ? 0 : 1;
        }
    }

    private static void print(List<Checkup.Finding> findings) {
        int width = findings.stream()
                .mapToInt(finding -> finding.item().length())
                .max()
                .orElse(0);
        findings.forEach(finding -> System.out.println(
                finding.item() + " ".repeat(width + 2 - finding.item().length()) + finding.value()));
    }

    private static int gpus(String adapter, int shares) {
        int count = 0;
        try {
            count = Adapters.gpus(adapter, Adapters.list()).size();
        } catch (NoDeviceException none) {
            System.err.println(none.getMessage());
        }
        System.out.println(GpuAddress.all(count, shares).stream()
                .map(address -> '"' + address.text() + '"')
                .collect(Collectors.joining(", ", "{\"name\": \"gpu\", \"addresses\": [", "]}")));
        return 0;
    }
}
