<?xml version="1.0" encoding="UTF-8"?>
<project child.project.url.inherit.append.path="false"
         xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.sparkwebgpu</groupId>
  <artifactId>spark-webgpu-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>spark-webgpu-parent</name>
  <description>Runs Apache Spark SQL operators on any vendor's GPU through WebGPU.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>
  <url>${release.url}</url>
  <scm child.scm.url.inherit.append.path="false" child.scm.connection.inherit.append.path="false">
    <url>${release.url}</url>
    <connection>scm:git:${release.url}.git</connection>
  </scm>
  <developers>
    <developer>
      <name>The spark-webgpu developers</name>
      <url>${release.url}</url>
    </developer>
  </developers>

  <modules>
    <module>kernels</module>
    <module>arrow-bridge</module>
    <module>runtime</module>
    <module>sql-functions</module>
    <module>planner-rules</module>
    <module>plugin</module>
    <module>integration-tests</module>
    <module>spark-suites</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- Only the plugin's jar is published. -->
    <maven.deploy.skip>true</maven.deploy.skip>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The jar is compiled against the oldest Spark it supports, and tested on a newer one. -->
    <spark.version>4.0.5</spark.version>
    <spark.test.version>4.1.4</spark.test.version>
    <scala.version>2.13</scala.version>
    <!-- As in that Spark. -->
    <arrow.version>18.1.0</arrow.version>
    <parquet.version>1.15.2</parquet.version>
    <sources>${project.basedir}/src</sources>
    <output>target</output>
    <junit.version>5.14.5</junit.version>
    <junit.platform.version>1.14.5</junit.platform.version>
    <!-- Tests run too briefly for the optimizing compiler to pay. -->
    <test.jvm.options>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m -XX:+UseSerialGC</test.jvm.options>
    <!-- What Spark's launcher gives its JVMs. -->
    <spark.jvm.options>
      --add-opens=java.base/java.lang=ALL-UNNAMED
      --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
      --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED
      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
      --add-opens=java.base/sun.security.action=ALL-UNNAMED
      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
      -Dio.netty.tryReflectionSetAccessible=true
    </spark.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${sources}/main/java</sourceDirectory>
    <testSourceDirectory>${sources}/test/java</testSourceDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.7.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <createDependencyReducedPom>false</createDependencyReducedPom>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.2</version>
          <configuration>
            <argLine>-Xmx4g ${test.jvm.options} ${spark.jvm.options}</argLine>
            <!-- So that -Dtest=NAME passes over the modules that lack it. -->
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <!-- For KernelCheck, which watches the kernels of every module's tests. -->
            <additionalClasspathElements>
              <element>${project.basedir}/../kernels/target/test-classes</element>
            </additionalClasspathElements>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
                <include>spark-3.5/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.89.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The jar for Spark 3.5. It is compiled from a copy of the sources, with the differences in spark-3.5/ applied. -->
    <profile>
      <id>spark-3.5</id>
      <properties>
        <spark.version>3.5.10</spark.version>
        <spark.test.version>3.5.10</spark.test.version>
        <scala.version>2.12</scala.version>
        <arrow.version>12.0.1</arrow.version>
        <parquet.version>1.13.1</parquet.version>
        <sources>${project.build.directory}/src</sources>
        <output>target/scala-2.12</output>
        <differences>${maven.multiModuleProjectDirectory}/spark-3.5</differences>
      </properties>
      <build>
        <directory>${project.basedir}/${output}</directory>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.1.0</version>
            <executions>
              <execution>
                <id>spark-3.5-sources</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <basename property="module" file="${project.basedir}"/>
                    <delete dir="${sources}" quiet="true"/>
                    <copy todir="${sources}" preservelastmodified="true">
                      <fileset dir="src" includes="*/java/**" excludesfile="${differences}/left-out.txt" erroronmissingdir="false"/>
                    </copy>
                    <copy todir="${sources}" preservelastmodified="true" overwrite="true">
                      <fileset dir="${differences}/${module}" erroronmissingdir="false"/>
                    </copy>
                    <mkdir dir="${sources}"/>
                    <replace dir="${sources}" replacefilterfile="${differences}/renames.properties" encoding="UTF-8"
                             preserveLastModified="true"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- What a public repository asks for. See docs/building.md. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.5.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>release.url</property>
                      <message>A release needs -Drelease.url=URL, the address of the project's public repository.</message>
                    </requireProperty>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
                <configuration>
                  <excludeResources>true</excludeResources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Error Prone over all code, and NullAway over the source. Any warning fails the build. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.13.2</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-Xlint:unchecked,rawtypes</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.sparkwebgpu</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.sparkwebgpu</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
