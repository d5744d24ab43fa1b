package io.ocellus.jobs;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.sink.BadName;
import io.ocellus.spark.sink.Format;
import io.ocellus.spark.sink.Output;
import io.ocellus.spark.source.FilesTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that turns each image of a folder or a table into one or more results. */
abstract class FolderCommand implements Callable<Integer> {
  /** These change no result, so they may differ when a job is resumed. */
  private static final Set<String> FREE_OPTIONS =
      Set.of("--device", "--overwrite", "--resume", "--fail-on-error", "--help");

  @Parameters(
      index = "0",
      paramLabel = "INPUT",
      description = "A folder of images or tar shards, a Parquet table, one file, or a glob.")
  private String input;

  @Parameters(index = "1", paramLabel = "OUTPUT", description = "The folder to make.")
  private String output;

  @Option(
      names = "--format",
      defaultValue = "png",
      description = "png, png1 (one bit a pixel), jpeg, tiff, tar or parquet.")
  private Format format;

  @Option(
      names = "--column",
      description = "The images' column in a Parquet table. Default: content.")
  private @Nullable String column;

  @Option(names = "--overwrite", description = "Delete OUTPUT first if it exists.")
  private boolean overwrite;

  @Option(names = "--resume", description = "Finish the job that was begun in OUTPUT, if any.")
  private boolean resume;

  @Option(names = "--fail-on-error", description = "Exit with 1 if any file failed.")
  private boolean failOnError;

  @Mixin private SessionOptions session;
  @Spec private CommandSpec spec;

  /** Says what to make of each row of an {@link Input}. */
  abstract void describe(Product product);

  @Override
  public Integer call() throws IOException {
    SparkSession spark = session.open();
    Configuration conf = spark.sessionState().newHadoopConf();
    Folder from = Folder.at(input, conf);
    Folder to = Folder.at(output, conf);
    Journal journal = new Journal(new Output(to));
    requireSafe(from, journal);
    Journal.Job begun = resume ? journal.job() : null;
    int cores = begun == null ? spark.sparkContext().defaultParallelism() : begun.cores();
    long partBytes =
        begun == null ? spark.sessionState().conf().filesMaxPartitionBytes() : begun.partBytes();
    spark.conf().set("spark.sql.files.minPartitionNum", cores);
    spark.conf().set("spark.sql.files.maxPartitionBytes", partBytes);

    // What a job wrote inside the input is no input. Anything else there must not be deleted.
    boolean isOurs = resume || journal.job() != null;
    Input rows =
        Input.read(spark, input, isOurs ? Map.of(FilesTable.EXCLUDE, output) : Map.of(), column);
    if (to.exists("")) {
      rows.listing().anyInside(to).ifPresent(file -> refuseAround(file.path()));
    }
    Product product = new Product(rows.rows(), format);
    describe(product);
    FolderJob work = new FolderJob(product);
    if (resume && work.isRandom()) {
      throw new Refusal("--resume needs repeatable results; use xxhash64(key) in place of rand()");
    }
    if (rows.table() != null && format != Format.PARQUET) {
      BadName.requireDistinct(rows.rows(), functions.col(Input.KEY));
    }
    if (rows.skipsParquet()) {
      spec.commandLine()
          .getErr()
          .println(
              "The input has images, so its Parquet files are skipped; --column reads those instead");
    }
    Journal.Job job =
        new Journal.Job(
            Journal.Job.VERSION,
            arguments(from),
            cores,
            partBytes,
            rows.fingerprint(work.parts()),
            null);
    if (begun != null) {
      requireSame(begun, job);
      if (begun.totals() != null) {
        return report(begun.totals(), "the job was finished before", to);
      }
    }

    long start = System.nanoTime();
    String devices = SessionOptions.devicesOfExecutors(spark);
    if (overwrite) {
      journal.output().clear();
    }
    journal.begin(job);
    FolderJob.Outcome outcome = work.run(journal, spec.commandLine().getErr());
    Totals totals =
        outcome
            .all()
            .plus(rows.table() == null ? Totals.NONE : rows.table().account(journal.output()));
    journal.finish(job, totals);
    double seconds = (System.nanoTime() - start) / 1e9;
    long images = outcome.now().outputs() + outcome.now().dropped();
    return report(
        totals,
        String.format(
            Locale.ROOT,
            "%,d images in %.1f s on %s, %,.0f images/s",
            images,
            seconds,
            devices,
            images / seconds),
        to);
  }

  private int report(Totals totals, String effort, Folder to) {
    PrintWriter out = spec.commandLine().getOut();
    out.printf("%s; %s%n", totals.summary(), effort);
    if (totals.errors() > 0) {
      out.printf("The errors are listed in %s%n", to.describe(Output.ERRORS));
    }
    return failOnError && totals.errors() > 0 ? 1 : 0;
  }

  private Map<String, String> arguments(Folder from) {
    Map<String, String> arguments =
        new TreeMap<>(Map.of("the command", spec.name(), "INPUT", from.describe("")));
    for (OptionSpec option : spec.options()) {
      if (!FREE_OPTIONS.contains(option.longestName())) {
        arguments.put(option.longestName(), Objects.toString(option.getValue(), "not given"));
      }
    }
    return arguments;
  }

  private static void requireSame(Journal.Job begun, Journal.Job job) {
    new TreeMap<>(begun.arguments())
        .descendingMap()
        .forEach(
            (name, value) -> {
              if (!value.equals(job.arguments().get(name))) {
                throw new Refusal(
                    "--resume needs the same arguments, but %s was %s and is %s"
                        .formatted(name, value, job.arguments().get(name)));
              }
            });
    if (!begun.input().equals(job.input())) {
      throw new Refusal(
          "--resume needs the same input, but files have been added, removed or changed");
    }
  }

  private void requireSafe(Folder from, Journal journal) throws IOException {
    Folder to = journal.output().folder();
    if (overwrite && resume) {
      throw new Refusal("--resume keeps what --overwrite would delete");
    }
    if (to.holds(from)) {
      refuseAround(input);
    }
    if (!to.exists("")) {
      return;
    }
    if (resume
        && journal.job() == null
        && !to.list("").stream().allMatch(entry -> entry.name().equals(Folder.WORK))) {
      throw new Refusal("the output %s holds no job to resume".formatted(output));
    }
    if (!overwrite && !resume) {
      throw new Refusal(
          "the output %s exists; --overwrite replaces it, and --resume finishes its job"
              .formatted(output));
    }
  }

  private void refuseAround(String file) {
    throw new Refusal("the output %s is or contains the input %s".formatted(output, file));
  }
}
