package dev.sparkwebgpu.planner.qualify;

/**
 * Estimates how long a query would take with the plugin. The time between stages stays. Each stage shrinks by what the GPU saves
 * of its tasks' time, less a fixed cost. The benchmark's {@code QualifyCheck} fits the numbers.
 *
 * @param plain the share of {@link Work#PLAIN} that remains, and likewise {@code text} and {@code hostBound}
 * @param stageSeconds what a stage costs to start on the GPU
 */
public record SpeedUpModel(double plain, double text, double hostBound, double stageSeconds) {
    public static final SpeedUpModel FITTED = new SpeedUpModel(0.1, 0.02, 0.6, 0.05);

    /** The range of an estimate reaches this factor to either side. */
    public static final double SPREAD = 1.5;

    public double seconds(QueryProfile query) {
        double inStages =
                query.stages().stream().mapToDouble(QueryProfile.Stage::seconds).sum();
        double saved = query.stages().stream().mapToDouble(this::saved).sum();
        // Stages that overlap share the time that they cover.
        return inStages == 0
                ? query.seconds()
                : query.seconds() - Math.min(query.busySeconds(), query.seconds()) * saved / inStages;
    }

    private double saved(QueryProfile.Stage stage) {
        Shares tasks = stage.taskSeconds();
        double gone = tasks.moving(Work.PLAIN) * (1 - plain)
                + tasks.moving(Work.TEXT) * (1 - text)
                + tasks.moving(Work.HOST_BOUND) * (1 - hostBound);
        return gone == 0 ? 0 : Math.max(0, stage.seconds() * gone / tasks.total() - stageSeconds);
    }
}
