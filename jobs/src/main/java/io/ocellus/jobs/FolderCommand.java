package io.ocellus.jobs;

import io.ocellus.codec.DecodeMode;
import io.ocellus.jobs.files.Folder;
import io.ocellus.jobs.files.Listing;
import io.ocellus.spark.ImageFunctions;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that turns each image file of a folder into one or more images. */
abstract class FolderCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "INPUT",
      description = "A folder, read with all its subfolders, or one file.")
  private String input;

  @Parameters(index = "1", paramLabel = "OUTPUT", description = "The folder to make.")
  private String output;

  @Option(
      names = "--format",
      defaultValue = "png",
      description = "png, png1 (one bit a pixel), jpeg, tiff or parquet.")
  private Format format;

  @Option(names = "--overwrite", description = "Delete OUTPUT first if it exists.")
  private boolean overwrite;

  @Option(names = "--fail-on-error", description = "Exit with 1 if any file failed.")
  private boolean failOnError;

  @Mixin private SessionOptions session;
  @Spec private CommandSpec spec;

  /** Says what to make of the column {@code content}. */
  abstract void describe(Product product);

  static Column decoded(DecodeMode mode) {
    return ImageFunctions.img_decode(functions.col("content"), mode.name());
  }

  @Override
  public Integer call() throws IOException {

    SparkSession spark = session.open();
    Folder from = Folder.at(input, spark.sessionState().newHadoopConf());
    Folder to = Folder.at(output, spark.sessionState().newHadoopConf());
    requireSafe(from, to);
    Listing listing = Listing.of(from, to);
    if (!listing.holdsAnImage()) {
      throw new Refusal("the input %s holds no images".formatted(input));
    }
    if (to.exists("")) {
      requireNoLinkInto(to, listing);
    }
    Product product = new Product(listing.read(spark), format);
    describe(product);
    Dataset<Row> results = product.results();
    long start = System.nanoTime();
    String devices = SessionOptions.devicesOfExecutors(spark);
    to.delete();
    to.create();

    FolderJob job = new FolderJob(spark, to);
    PrintWriter out = spec.commandLine().getOut();
    try (ProgressBar bar =
        new ProgressBar(spec.commandLine().getErr(), listing.images().size(), job::finished)) {
      job.run(results, product);
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    long images = job.finished() - job.failures();
    out.printf(
        Locale.ROOT,
        "%,d images, %,d failures, %,d other files skipped; %.1f s on %s, %,.0f images/s%n",
        images,
        job.failures(),
        listing.skipped(),
        seconds,
        devices,
        images / seconds);
    if (job.dropped() > 0) {
      out.printf(Locale.ROOT, "--where dropped %,d of the images%n", job.dropped());
    }
    if (job.failures() > 0) {
      out.printf("The failures are listed in %s%n", to.describe(Failures.FOLDER));
    }
    return failOnError && job.failures() > 0 ? 1 : 0;
  }

  private void requireNoLinkInto(Folder to, Listing listing) throws IOException {
    String inside = to.canonical("") + "/";
    for (Folder.Entry image : listing.images()) {
      if ((listing.root().canonical(image.key()) + "/").startsWith(inside)) {
        throw new Refusal(
            "the output %s is or contains the input %s"
                .formatted(output, listing.root().describe(image.key())));
      }
    }
  }

  private void requireSafe(Folder from, Folder to) throws IOException {
    if (!from.exists("")) {
      throw new Refusal("the input %s does not exist".formatted(input));
    }
    if (to.holds(from)) {
      throw new Refusal("the output %s is or contains the input %s".formatted(output, input));
    }
    if (to.exists("") && !overwrite) {
      throw new Refusal("the output %s exists; --overwrite replaces it".formatted(output));
    }
    if (to.exists("") && from.holds(to) && !to.exists(FolderJob.DONE_MARK)) {
      throw new Refusal(
          "the output %s is a part of the input that no finished job wrote, so it is not replaced"
              .formatted(output));
    }
  }
}
