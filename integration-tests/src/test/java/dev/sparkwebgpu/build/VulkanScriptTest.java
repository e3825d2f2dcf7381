package dev.sparkwebgpu.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/lib/vulkan.sh with a PATH and a driver of the test's own. */
@Tag("checkout")
@EnabledOnOs(OS.LINUX)
class VulkanScriptTest {
    @TempDir
    Path folder;

    @BeforeEach
    void makePath() throws IOException {
        for (String tool : List.of("dirname", "grep", "mkdir", "rm", "touch", "uname")) {
            install(tool, "PATH=/usr/bin:/bin exec " + tool + " \"$@\"");
        }
        install("ldconfig", "echo libvulkan.so.1");
    }

    private void install(String name, String script) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private String ensureDriver(int expectedStatus) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(
                        "bash",
                        "-euc",
                        "source ../bin/lib/vulkan.sh; ensure_vulkan_driver \"$0\"; echo \"driver=$VK_DRIVER_FILES\"",
                        folder.resolve("lavapipe").toString())
                .redirectErrorStream(true);
        builder.environment().put("PATH", folder.toString());
        builder.environment().put("VK_DRIVER_FILES", folder.resolve("own.json").toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(expectedStatus, process.waitFor(), output);
        return output;
    }

    @Test
    void leavesADriverAlone() throws Exception {
        Path driver = Files.createFile(folder.resolve("own.json"));
        assertEquals("driver=" + driver + "\n", ensureDriver(0));
    }

    @Test
    void installsLavapipeOnce() throws Exception {
        Path drivers = folder.resolve("lavapipe/share/vulkan/icd.d");
        install("conda", "mkdir -p '%1$s' && touch '%1$s/lvp_icd.json'".formatted(drivers));
        String expected = "driver=" + drivers.resolve("lvp_icd.json") + "\n";
        assertTrue(ensureDriver(0).endsWith(expected));
        install("conda", "exit 1");
        assertTrue(ensureDriver(0).endsWith(expected));
    }

    @Test
    void printsTheCommandWhenItCannotInstall() throws Exception {
        assertTrue(ensureDriver(1).contains("sudo apt-get install libvulkan1 mesa-vulkan-drivers"));
    }
}
