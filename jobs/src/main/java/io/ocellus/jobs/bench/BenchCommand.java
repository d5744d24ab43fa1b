package io.ocellus.jobs.bench;

import io.ocellus.jobs.Refusal;
import io.ocellus.jobs.SessionOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Times whole jobs, and then single stages on this machine's device. */
@Command(name = "bench", description = "Time whole jobs and single stages on this machine.")
public final class BenchCommand implements Callable<Integer> {
  enum Part {
    JOBS,
    STAGES
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "PHOTO",
      description = "JPEG or PNG files, or folders of them. They are repeated as needed.")
  private List<Path> photos;

  @Option(names = "--rows", defaultValue = "2000", description = "The rows of a whole job.")
  private int rows;

  @Option(
      names = "--parts",
      split = ",",
      defaultValue = "jobs,stages",
      description = "What to time: jobs, stages or both.")
  private List<Part> parts;

  @Option(
      names = "--frame",
      paramLabel = "FILE",
      description = "Also time the device's stages on copies of this one image.")
  private List<Path> frames = new ArrayList<>();

  @Mixin private SessionOptions session;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    List<byte[]> files = read(photos);
    if (files.isEmpty()) {
      throw new Refusal("there is no JPEG or PNG file in " + photos);
    }
    SparkSession spark = session.open();
    int cores = spark.sparkContext().defaultParallelism();
    if (rows < cores) {
      throw new Refusal(
          "--rows is %d, but must be at least the number of cores, %d".formatted(rows, cores));
    }
    PrintWriter out = spec.commandLine().getOut();
    out.printf("%d photos, %d cores%n", files.size(), cores);
    if (parts.contains(Part.JOBS)) {
      new JobBench(spark, out).run(files, rows);
    }
    if (parts.contains(Part.STAGES)) {
      new StageBench(SessionOptions.engineOptions(spark), out).run(files, read(frames));
    }
    out.printf("device: %s%n", SessionOptions.devicesOfExecutors(spark));
    return 0;
  }

  private static List<byte[]> read(List<Path> places) throws IOException {
    PathMatcher isPhoto = FileSystems.getDefault().getPathMatcher("regex:(?i).*\\.(jpe?g|png)");
    List<byte[]> files = new ArrayList<>();
    for (Path given : places) {
      try (Stream<Path> tree = Files.walk(given)) {
        for (Path file : tree.filter(isPhoto::matches).sorted().toList()) {
          files.add(Files.readAllBytes(file));
        }
      }
    }
    return files;
  }
}
