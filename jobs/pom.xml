<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ocellus</groupId>
    <artifactId>ocellus</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ocellus-jobs</artifactId>
  <description>The command line, its Spark jobs and benchmarks, and the shaded jar.</description>

  <dependencies>
    <dependency>
      <groupId>io.ocellus</groupId>
      <artifactId>ocellus-spark-udfs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.line}</artifactId>
    </dependency>
  </dependencies>

  <build>
    <!-- Classes built for one Spark line do not link against the other. -->
    <directory>target/spark-${spark.line}</directory>
  </build>
</project>
