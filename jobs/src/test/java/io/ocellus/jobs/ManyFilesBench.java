package io.ocellus.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.jobs.stores.Generated;
import io.ocellus.spark.Ocellus;
import io.ocellus.testing.Child;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs and resumes jobs on ten million files with 1 GB of heap. It runs only when it is named. */
class ManyFilesBench {
  @ParameterizedTest
  @ValueSource(strings = {"job", "sink"})
  void runsAndResumesInOneGigabyte(String writer, @TempDir File work) throws Exception {
    int files = Integer.getInteger("files", 10_000_000);
    Child driver =
        CommandFixture.startDriver(
            work.toPath(), "-Xmx1g", ManyFilesTest.SETTINGS, Jobs.class, files, writer);
    System.out.print(driver.output());
  }

  /** The driver and the tasks share this JVM's heap. */
  static final class Jobs {
    private Jobs() {}

    public static void main(String[] words) throws IOException {
      int count = Integer.parseInt(words[0]);
      String root = "generated://" + count;
      SparkSession spark = SparkSession.builder().getOrCreate();
      Ocellus.register(spark);
      Generated store =
          (Generated)
              new Path(root + "/").getFileSystem(spark.sparkContext().hadoopConfiguration());

      if (words[1].equals("job")) {
        job(root, store);
      } else {
        sink(spark, root, store);
      }
      assertThat(store.rows(words[1])).isEqualTo(count);
      assertThat(store.exists(new Path(root + "/" + words[1] + "/_errors"))).isFalse();
      System.out.printf("the %s has written all %d files%n", words[1], count);
      spark.stop();
    }

    private static void job(String root, Generated store) {
      String[] job = {
        "run",
        root + "/in",
        root + "/job",
        "--resume",
        "--device=java",
        "--expr=img_gray(content) AS png",
        "--where=assert_true(key != reflect('java.lang.System', 'getProperty', 'stop')) IS NULL"
      };
      System.setProperty("stop", "photo-9.pgm");
      step("a job that breaks off late", () -> assertThat(Main.commandLine().execute(job)).isOne());
      store.delete(new Path(root + "/job/photo-1.pgm.png"), false);
      System.setProperty("stop", "");
      step("its --resume", () -> assertThat(Main.commandLine().execute(job)).isZero());
    }

    private static void sink(SparkSession spark, String root, Generated store) {
      Dataset<Row> rows =
          spark.read().format("ocellus").load(root + "/in").selectExpr("key", "content AS png");
      step("source to sink", () -> rows.write().format("ocellus").save(root + "/sink"));
      store.delete(new Path(root + "/sink/photo-1.pgm.png"), false);
      step(
          "its resume",
          () -> rows.write().format("ocellus").option("resume", true).save(root + "/sink"));
    }

    private static void step(String name, Runnable work) {
      long start = System.nanoTime();
      work.run();
      double seconds = (System.nanoTime() - start) / 1e9;
      System.gc();
      long live = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      System.out.printf(
          Locale.ROOT, "%s: %.0f s, then %d MiB of heap in use%n", name, seconds, live >> 20);
    }
  }
}
