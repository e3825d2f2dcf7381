<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sparkwebgpu</groupId>
    <artifactId>spark-webgpu-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-webgpu-kernels</artifactId>
  <description>The device, and the kernels that run on it.</description>

  <properties>
    <wgpu.native.version>27.0.4.0</wgpu.native.version>
    <!-- Where the library comes from, in order of preference. See docs/building.md. -->
    <wgpu.native.path/>
    <wgpu.native.platforms/>
    <wgpu.native.conda>micromamba,mamba,conda</wgpu.native.conda>
    <wgpu.native.releases>https://github.com/gfx-rs/wgpu-native/releases/download</wgpu.native.releases>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.18.1</version>
      <!-- Its files go into a folder of their own in the jar, where no class loader but ours finds them. -->
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- This module does not depend on the version of Spark, so both builds share its output. -->
    <directory>${project.basedir}/target</directory>
    <sourceDirectory>src/main/java</sourceDirectory>
    <testSourceDirectory>src/test/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The build's own source is tested and linted, but not shipped. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/src/build/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>private-jna</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>jna</includeArtifactIds>
              <includes>com/sun/jna/**</includes>
              <outputDirectory>${project.build.outputDirectory}/dev/sparkwebgpu/native/jna</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>fetch-wgpu-native</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>compile</classpathScope>
              <workingDirectory>${session.executionRootDirectory}</workingDirectory>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>-Dwgpu.native.version=${wgpu.native.version}</argument>
                <argument>-Dwgpu.native.path=${wgpu.native.path}</argument>
                <argument>-Dwgpu.native.platforms=${wgpu.native.platforms}</argument>
                <argument>-Dwgpu.native.conda=${wgpu.native.conda}</argument>
                <argument>-Dwgpu.native.releases=${wgpu.native.releases}</argument>
                <argument>-Dwgpu.native.pins=${project.basedir}/wgpu-native.properties</argument>
                <argument>${project.basedir}/src/build/java/dev/sparkwebgpu/build/FetchWgpuNative.java</argument>
                <argument>${project.build.directory}/wgpu-native</argument>
                <argument>${project.build.outputDirectory}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
