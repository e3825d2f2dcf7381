package dev.sparkwebgpu.suites;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.scalatest.Args;
import org.scalatest.DynaTags;
import org.scalatest.Filter;
import org.scalatest.Filter$;
import org.scalatest.Reporter;
import org.scalatest.Suite;
import org.scalatest.Tracker;
import org.scalatest.events.Event;
import org.scalatest.events.Ordinal;
import org.scalatest.events.TestCanceled;
import org.scalatest.events.TestFailed;
import org.scalatest.events.TestIgnored;
import org.scalatest.events.TestStarting;
import org.scalatest.events.TestSucceeded;
import scala.Option;

/** Runs some of the tests of a ScalaTest suite, and tells what became of each. */
final class SuiteRun implements Reporter {
    private static final String CHOSEN = "chosen";

    enum Outcome {
        PASSED_ON_GPU,
        PASSED,
        EXCLUDED,
        SKIPPED_BY_SPARK,
        FAILED
    }

    record Verdict(String test, Outcome outcome, Throwable failure) {}

    private final Consumer<Verdict> verdicts;
    private Map<GpuDevice, Long> submissionsAtStart = Map.of();

    private SuiteRun(Consumer<Verdict> verdicts) {
        this.verdicts = verdicts;
    }

    static void run(Suite suite, List<String> tests, Consumer<Verdict> verdicts) {
        var chosen = Scala.seq(List.of(CHOSEN)).<String>toSet();
        var none = scala.collection.immutable.Set$.MODULE$.<String>empty();
        var tagged = Scala.map(tests.stream().collect(Collectors.toMap(test -> test, test -> chosen)));
        DynaTags tags = new DynaTags(Scala.map(Map.of()), Scala.map(Map.of(suite.suiteId(), tagged)));
        Filter filter = Filter$.MODULE$.apply(Option.apply(chosen), none.incl("org.scalatest.Ignore"), false, tags);
        Args arguments = new Args(
                new SuiteRun(verdicts),
                Args.apply$default$2(),
                filter,
                Args.apply$default$4(),
                Option.empty(),
                new Tracker(new Ordinal(0)),
                none,
                false,
                Option.empty(),
                Option.empty());
        suite.run(Option.empty(), arguments).waitUntilCompleted();
    }

    @Override
    public void apply(Event event) {
        if (event instanceof TestStarting) {
            submissionsAtStart = submissions();
        } else if (event instanceof TestSucceeded passed) {
            boolean usedGpu = submissions().entrySet().stream()
                    .anyMatch(now -> now.getValue() > submissionsAtStart.getOrDefault(now.getKey(), Long.MAX_VALUE));
            verdicts.accept(new Verdict(passed.testName(), usedGpu ? Outcome.PASSED_ON_GPU : Outcome.PASSED, null));
        } else if (event instanceof TestFailed failed) {
            Throwable failure = Scala.optional(failed.throwable()).orElse(new AssertionError(failed.message()));
            verdicts.accept(new Verdict(failed.testName(), Outcome.FAILED, failure));
        } else if (event instanceof TestCanceled canceled) {
            verdicts.accept(new Verdict(canceled.testName(), Outcome.SKIPPED_BY_SPARK, null));
        } else if (event instanceof TestIgnored ignored) {
            verdicts.accept(new Verdict(ignored.testName(), Outcome.SKIPPED_BY_SPARK, null));
        }
    }

    private static Map<GpuDevice, Long> submissions() {
        return Devices.open().stream().collect(Collectors.toMap(device -> device, GpuDevice::submissions));
    }
}
