package dev.sparkwebgpu.planner.qualify;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes qualifications as JSON and as a page. */
public final class ReportFiles {
    private ReportFiles() {}

    /** Returns the files, which replace any of their names. */
    public static List<Path> write(List<Qualification> applications, Path folder) throws IOException {
        Files.createDirectories(folder);
        Path json = folder.resolve("qualify.json");
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(json.toFile(), Map.of("applications", applications));
        return List.of(json, Files.writeString(folder.resolve("qualify.html"), ReportPage.of(applications)));
    }
}
