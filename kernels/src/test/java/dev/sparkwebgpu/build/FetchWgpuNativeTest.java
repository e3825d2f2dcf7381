package dev.sparkwebgpu.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jna.Platform;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("checkout")
class FetchWgpuNativeTest {
    private static final String LIBRARY = System.mapLibraryName("wgpu_native");

    @TempDir
    Path folder;

    private HttpServer server;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Properties pins = new Properties();
    private volatile byte[] archive = new byte[0];

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        // Release pages answer with a redirect to the file.
        server.createContext("/releases", exchange -> {
            requests.add(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("Location", "/file");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/file", exchange -> {
            exchange.sendResponseHeaders(archive.length == 0 ? 404 : 200, 0);
            exchange.getResponseBody().write(archive);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private String fetch(String givenPath) throws IOException, InterruptedException {
        return fetch(givenPath, Platform.RESOURCE_PREFIX, LIBRARY);
    }

    private String fetch(String givenPath, String platform, String library) throws IOException, InterruptedException {
        String releases = "http://localhost:" + server.getAddress().getPort() + "/releases";
        Path resources = folder.resolve("classes");
        new FetchWgpuNative(
                        "1.2",
                        platform,
                        givenPath,
                        List.of("mamba"),
                        folder.toString(),
                        releases,
                        pins,
                        folder.resolve("cache"))
                .copyToResources(resources);
        return Files.readString(resources.resolve("dev/sparkwebgpu/native/" + platform + "/" + library));
    }

    private void publish(byte[] content) throws IOException {
        archive = content;
        for (String platform : FetchWgpuNative.platforms("all")) {
            pins.put("v1.2/" + FetchWgpuNative.archiveName(platform), FetchWgpuNative.sha256(content));
        }
    }

    private void assertFails(String givenPath, String cause) {
        String message = assertThrows(IOException.class, () -> fetch(givenPath)).getMessage();
        assertTrue(message.contains(cause), message);
    }

    private static byte[] zip(String name, String content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("include/webgpu/wgpu.h"));
            zip.putNextEntry(new ZipEntry(name));
            zip.write(content.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private void installCondaClient(String script) throws IOException {
        Path client = Files.writeString(folder.resolve("mamba"), "#!/bin/sh\n" + script);
        pins.put("v1.2/conda-build/" + Platform.RESOURCE_PREFIX, "h0");
        Files.setPosixFilePermissions(client, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void downloadsTheReleaseArchiveOnce() throws Exception {
        publish(zip("lib/" + LIBRARY, "released"));
        assertEquals("released", fetch(""));
        assertEquals("released", fetch(""));
        assertEquals(List.of("/releases/v1.2/" + FetchWgpuNative.archiveName(Platform.RESOURCE_PREFIX)), requests);
    }

    @Test
    void eachPlatformGetsItsOwnLibrary() throws Exception {
        Map<String, String> names =
                Map.of("linux", "libwgpu_native.so", "darwin", "libwgpu_native.dylib", "win32", "wgpu_native.dll");
        for (String platform : FetchWgpuNative.platforms("all")) {
            String library = names.get(platform.substring(0, platform.indexOf('-')));
            publish(zip("lib/" + library, platform));
            assertEquals(platform, fetch("", platform, library));
        }
        assertEquals(6, Set.copyOf(requests).size());
    }

    @Test
    void namesArchivesAsTheMakersDo() throws IOException {
        assertEquals("wgpu-linux-x86_64-release.zip", FetchWgpuNative.archiveName("linux-x86-64"));
        assertEquals("wgpu-macos-aarch64-release.zip", FetchWgpuNative.archiveName("darwin-aarch64"));
        assertEquals("wgpu-windows-x86_64-msvc-release.zip", FetchWgpuNative.archiveName("win32-x86-64"));
        assertThrows(IOException.class, () -> FetchWgpuNative.archiveName("aix-ppc"));
    }

    @Test
    void aFailedDownloadIsNamedAndNotKept() throws Exception {
        assertFails("", "no SHA-256 is pinned for v1.2/wgpu-");
        publish(new byte[0]);
        assertFails("", "/releases/v1.2/wgpu-");
        publish(zip("lib/other", ""));
        assertFails("", "it holds no lib/" + LIBRARY);

        String content = IntStream.range(0, 10_000).mapToObj(Integer::toString).collect(Collectors.joining());
        byte[] whole = zip("lib/" + LIBRARY, content);
        publish(whole);
        archive = Arrays.copyOf(whole, whole.length / 2);
        assertFails("", FetchWgpuNative.sha256(whole) + " is pinned");
        archive = whole;
        assertEquals(content, fetch(""));
    }

    @Test
    void showsWhyTheCondaClientFailed() throws Exception {
        installCondaClient("echo nothing provides it >&2; exit 1");
        assertFails("", "nothing provides it");
    }

    @Test
    void aGivenLibraryWinsOnlyWhileItIsGiven() throws Exception {
        publish(zip("lib/" + LIBRARY, "released"));
        Path own = Files.writeString(folder.resolve("own"), "own");
        assertEquals("own", fetch(own.toString()));
        assertEquals("released", fetch(""));
        assertEquals("own", fetch(own.toString()));
    }

    @Test
    void aGivenPathMustBeAFile() {
        assertFails(folder.toString(), folder + " is no file");
    }

    @Test
    void prefersACondaClientAsksOnlyCondaForgeAndChecksItsLibrary() throws Exception {
        installCondaClient("""
                for word; do case $word in --prefix=*) prefix=${word#*=};; esac; done
                echo "$*" > "$0.arguments"
                mkdir -p "$prefix/lib" && printf abc > "$prefix/lib/%s"
                """.formatted(LIBRARY));
        String key = "v1.2/conda-library/" + Platform.RESOURCE_PREFIX;
        pins.put(key, "another");
        assertFails("", "but another is pinned");

        pins.put(key, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertEquals("abc", fetch(""));
        String arguments = Files.readString(folder.resolve("mamba.arguments"));
        assertTrue(
                arguments.matches("create .*--override-channels --channel=conda-forge .* wgpu-native=1.2=h0\n"),
                arguments);
        assertEquals(List.of(), requests);
    }

    @Test
    void everyPlatformsArchiveIsPinned() throws IOException {
        String pinned = Files.readString(Path.of("wgpu-native.properties"));
        for (String platform : FetchWgpuNative.platforms("all")) {
            assertTrue(pinned.contains("/" + FetchWgpuNative.archiveName(platform) + "="), platform);
        }
    }
}
