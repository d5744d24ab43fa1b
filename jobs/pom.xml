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

  <properties>
    <!-- Spark's many classes run too briefly in tests to gain from the optimising compiler. -->
    <test.compiler>-XX:TieredStopAtLevel=1</test.compiler>
  </properties>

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
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <!-- These need the shaded jar. -->
            <id>cluster</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <test>*IT</test>
              <systemPropertyVariables>
                <spark.line>${spark.line}</spark.line>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.basedir}/../dist/ocellus-spark-${spark.line}.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- JOCL and JNA keep their names, which their native code looks up. -->
              <relocations>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>io.ocellus.shaded.picocli</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.ocellus.jobs.Main</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- Spark's own jars, for bin/ocellus on a machine with no Spark. -->
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <phase>package</phase>
            <configuration>
              <includeScope>provided</includeScope>
              <outputFile>${project.build.directory}/spark.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
