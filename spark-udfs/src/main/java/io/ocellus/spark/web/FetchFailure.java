package io.ocellus.spark.web;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Why a URL gives no bytes. Its message starts with a word that users may test for. */
final class FetchFailure extends IOException {
  static final String TIMEOUT = "timeout";

  private final String word;
  private final String detail;
  private final @Nullable Duration pause;

  private FetchFailure(String word, String detail, @Nullable Duration pause) {
    super(word + ": " + detail);
    this.word = word;
    this.detail = detail;
    this.pause = pause;
  }

  static FetchFailure lasting(String word, String detail) {
    return new FetchFailure(word, detail, null);
  }

  /** Another try may succeed, after this pause if it is positive. */
  static FetchFailure passing(String word, String detail, Duration pause) {
    return new FetchFailure(word, detail, pause);
  }

  /** Null if the future has failed for a reason that is not the URL's. */
  static @Nullable FetchFailure in(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof FetchFailure ours ? ours : null;
  }

  String word() {
    return word;
  }

  String detail() {
    return detail;
  }

  boolean asksForPause() {
    return pause != null && pause.toMillis() > 0;
  }

  /** Null if no other try is worth making. */
  @Nullable Duration pause() {
    return pause;
  }
}
