package io.ocellus.engine;

/** What a run counts. */
public enum Counter {
  ROWS("rows"),
  BATCHES("batches on the device"),
  ROWS_IN_JAVA("rows run in Java"),
  DECODED_ON_DEVICE("files decoded on the device"),
  DECODED_ON_HOST("files decoded on the host");

  /** Receives a run's counts, on the thread that reads the run. */
  public interface Sink {
    void add(Counter counter, long amount);
  }

  private final String label;

  Counter(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
