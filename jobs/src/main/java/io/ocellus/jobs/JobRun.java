package io.ocellus.jobs;

import io.ocellus.jobs.command.Refusal;
import io.ocellus.jobs.command.SessionOptions;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.commit.Totals;
import io.ocellus.spark.commit.Write;
import io.ocellus.spark.files.Folder;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One command's turn at a job: it claims the output, does what is left, and reports. */
record JobRun(
    SparkSession spark,
    Journal journal,
    FolderJob work,
    boolean overwrite,
    FolderJob.Errors errors,
    CommandLine console,
    long startNanos) {
  /** The job as it was begun is null for a new one. */
  Totals finish(Job job, @Nullable Job begun) throws IOException {
    return begun == null ? run(job, null) : goOn(job, begun);
  }

  private Totals goOn(Job job, Job begun) throws IOException {
    begun.requireSame(job);
    Output to = journal.output();
    Totals totals = begun.totals();
    if (totals != null && !to.matches(begun.receipt())) {
      console
          .getErr()
          .println("The output no longer has the very files that the job wrote, so all parts run");
      return run(job.with(null, Map.of()), begun);
    }
    if (totals == null || errors.reopens(totals)) {
      return run(job, begun);
    }
    if (to.folder().exists(Folder.WORK)) {
      try (Write write = Write.claim(spark.sparkContext(), to)) {
        requireUntouched(write, begun);
        write.deleteRecords();
      }
    }
    new Report(console.getOut(), to).finishedBefore(totals);
    return totals;
  }

  private Totals run(Job job, @Nullable Job begun) throws IOException {
    String devices = SessionOptions.devicesOfExecutors(spark);
    FolderJob.Outcome outcome;
    try (Write write =
        overwrite
            ? Write.overwrite(spark.sparkContext(), journal.output())
            : Write.claim(spark.sparkContext(), journal.output())) {
      requireUntouched(write, begun);
      outcome = work.run(write, job, errors, console.getErr());
    }
    new Report(console.getOut(), journal.output())
        .finished(outcome, (System.nanoTime() - startNanos) / 1e9, devices);
    return outcome.all();
  }

  /** The checks come before the claim, so that a refusal changes nothing. */
  private void requireUntouched(Write write, @Nullable Job begun) throws IOException {
    if (!Objects.equals(journal.job(), begun)
        || (begun == null && !write.isFresh() && journal.output().hasContent())) {
      throw new Refusal(
          "another job has written to %s meanwhile"
              .formatted(journal.output().folder().describe("")));
    }
  }
}
