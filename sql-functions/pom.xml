<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sparkwebgpu</groupId>
    <artifactId>spark-webgpu-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spark-webgpu-sql-functions</artifactId>
  <description>The SQL functions and table functions that the plugin adds to Spark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sparkwebgpu</groupId>
      <artifactId>spark-webgpu-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.version}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
