<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sparkwebgpu</groupId>
    <artifactId>spark-webgpu-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-webgpu-spark-suites</artifactId>
  <description>
    Spark's own test suites, with the plugin on. They have a module to themselves because Spark's test jars register
    data sources and extensions, which no other test should see.
  </description>

  <properties>
    <!-- This module makes no jar. -->
    <maven.install.skip>true</maven.install.skip>
    <!-- The list of exclusions is for this version. -->
    <suites.spark.version>4.1.4</suites.spark.version>
    <!-- Only base classes come from this jar, which could not be had for 4.1.4. -->
    <suites.catalyst.version>4.1.3</suites.catalyst.version>
    <suites.home>${project.build.directory}/spark-source</suites.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sparkwebgpu</groupId>
      <artifactId>spark-webgpu_${scala.version}</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${suites.spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${suites.spark.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-tags_2.13</artifactId>
      <version>${suites.spark.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-catalyst_2.13</artifactId>
      <version>${suites.catalyst.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.scalatest</groupId>
      <artifactId>scalatest_2.13</artifactId>
      <version>3.2.19</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.scalatestplus</groupId>
      <artifactId>mockito-5-12_2.13</artifactId>
      <version>3.2.19.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.scalatestplus</groupId>
      <artifactId>scalacheck-1-18_2.13</artifactId>
      <version>3.2.19.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-avro</artifactId>
      <version>1.16.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Unpacked, since the suites open their resources as files, some by their place in Spark's source tree. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <skip>${maven.test.skip}</skip>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_2.13</artifactId>
                  <version>${suites.spark.version}</version>
                  <classifier>tests</classifier>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${suites.home}/sql/core/src/test/resources</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- As in Spark's own build. -->
          <argLine>
            -Xmx4g -Xss4m ${test.jvm.options} ${spark.jvm.options}
            --add-opens=java.base/java.io=ALL-UNNAMED
            --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
            --add-opens=java.base/java.net=ALL-UNNAMED
            --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
            --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
            --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED
            --add-opens=java.base/sun.nio.cs=ALL-UNNAMED
            -Dfile.encoding=UTF-8
          </argLine>
          <workingDirectory>${suites.home}/sql/core</workingDirectory>
          <additionalClasspathElements>
            <element>${suites.home}/sql/core/src/test/resources</element>
          </additionalClasspathElements>
          <systemPropertyVariables>
            <spark.testing>1</spark.testing>
            <spark.test.home>${suites.home}</spark.test.home>
            <spark.ui.enabled>false</spark.ui.enabled>
            <spark.ui.showConsoleProgress>false</spark.ui.showConsoleProgress>
            <spark.unsafe.exceptionOnMemoryLeak>true</spark.unsafe.exceptionOnMemoryLeak>
            <spark.memory.debugFill>true</spark.memory.debugFill>
            <sparkwebgpu.report>${project.build.directory}/results.tsv</sparkwebgpu.report>
          </systemPropertyVariables>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>spark-3.5</id>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>
  </profiles>
</project>
