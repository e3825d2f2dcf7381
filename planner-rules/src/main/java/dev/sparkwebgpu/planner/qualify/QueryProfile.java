package dev.sparkwebgpu.planner.qualify;

import java.util.Comparator;
import java.util.List;

/**
 * Where the time of one query went.
 *
 * @param id Spark's number for the query, or {@link #OUTSIDE_SQL}
 * @param seconds its elapsed time
 */
public record QueryProfile(long id, String description, double seconds, boolean isFinished, List<Stage> stages) {
    /** The id of the jobs that belong to no query. */
    public static final long OUTSIDE_SQL = -1;

    /** One of Spark's stages, with its times in seconds since 1970, and its tasks' time in seconds. */
    public record Stage(double start, double end, Shares taskSeconds) {
        double seconds() {
            return end - start;
        }
    }

    Shares taskSeconds() {
        Shares all = new Shares();
        stages.forEach(stage -> all.add(stage.taskSeconds(), 1));
        return all;
    }

    /** The time in which any stage ran. */
    double busySeconds() {
        double busy = 0;
        double covered = 0;
        for (Stage stage :
                stages.stream().sorted(Comparator.comparingDouble(Stage::start)).toList()) {
            busy += Math.max(0, stage.end() - Math.max(stage.start(), covered));
            covered = Math.max(covered, stage.end());
        }
        return busy;
    }
}
