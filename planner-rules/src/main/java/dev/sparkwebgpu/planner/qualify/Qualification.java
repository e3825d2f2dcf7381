package dev.sparkwebgpu.planner.qualify;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * What one application would gain. The names of these records' fields are those of the JSON report.
 *
 * @param isComplete whether its log reaches its end
 * @param queries the slowest comes first
 */
public record Qualification(String id, String name, boolean isComplete, Gain total, List<Query> queries) {
    public record Query(long id, String description, boolean isFinished, Gain gain) {}

    /**
     * What a query or an application would gain.
     *
     * @param seconds the elapsed time without the plugin
     * @param movingShare the share of the tasks' time that would move to the GPU, from 0 to 1
     * @param blockers the most costly comes first
     */
    public record Gain(
            double seconds, double taskSeconds, double movingShare, SpeedUp speedUp, List<Blocker> blockers) {
        static Gain of(double seconds, double estimatedSeconds, Shares tasks) {
            double share = tasks.total() == 0 ? 0 : tasks.moving() / tasks.total();
            double likely = estimatedSeconds > 0 ? seconds / estimatedSeconds : 1;
            // The less of the work moves, the less the estimate can be off.
            double spread = 1 + (SpeedUpModel.SPREAD - 1) * Math.min(1, 2 * share);
            return new Gain(
                    seconds,
                    tasks.total(),
                    share,
                    new SpeedUp(likely / spread, likely, likely * spread),
                    tasks.blockers());
        }
    }

    public record SpeedUp(double low, double likely, double high) {}

    public record Blocker(String reason, double taskSeconds) {}

    /** Adds up an application's queries. */
    public static final class Builder implements Consumer<QueryProfile> {
        private final List<Query> queries = new ArrayList<>();
        private final Shares tasks = new Shares();
        private double seconds;
        private double estimatedSeconds;

        @Override
        public void accept(QueryProfile query) {
            double estimate = SpeedUpModel.FITTED.seconds(query);
            Shares own = query.taskSeconds();
            queries.add(new Query(
                    query.id(), query.description(), query.isFinished(), Gain.of(query.seconds(), estimate, own)));
            tasks.add(own, 1);
            seconds += query.seconds();
            estimatedSeconds += estimate;
        }

        public Qualification build(String id, String name, boolean isComplete) {
            return new Qualification(
                    id,
                    name,
                    isComplete,
                    Gain.of(seconds, estimatedSeconds, tasks),
                    queries.stream()
                            .sorted(Comparator.comparingDouble(
                                    query -> -query.gain().seconds()))
                            .toList());
        }
    }
}
