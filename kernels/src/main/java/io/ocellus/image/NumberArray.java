package io.ocellus.image;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An array among an operator's numbers. There it stands as its length, its count of rows, its
 * elements, and then each row's length.
 *
 * @param lengths of its rows; none if it is flat
 */
public record NumberArray(double[] values, int[] lengths) {
  /** With rows of one length, or flat if there are 0. */
  public NumberArray(double[] values, int rows) {
    this(values, IntStream.range(0, rows).map(row -> values.length / rows).toArray());
  }

  public static NumberArray at(double[] numbers, int start) {
    int end = start + 2 + lengthAt(numbers, start);
    int[] lengths = new int[(int) numbers[start + 1]];
    Arrays.setAll(lengths, row -> (int) numbers[end + row]);
    return new NumberArray(Arrays.copyOfRange(numbers, start + 2, end), lengths);
  }

  /** How many values {@link #at} would copy. */
  public static int lengthAt(double[] numbers, int start) {
    return (int) numbers[start];
  }

  /** 0 if it is flat, and -1 if its rows differ in length. */
  public int rows() {
    return Arrays.stream(lengths).allMatch(length -> length == lengths[0]) ? lengths.length : -1;
  }

  /** As a node's value. */
  public List<Double> spliced() {
    List<Double> numbers = new ArrayList<>(places());
    numbers.add((double) values.length);
    numbers.add((double) lengths.length);
    for (double value : values) {
      numbers.add(value);
    }
    for (int length : lengths) {
      numbers.add((double) length);
    }
    return numbers;
  }

  /** How many of an operator's numbers it takes up. */
  public int places() {
    return 2 + values.length + lengths.length;
  }

  /** One for each channel; a single number serves them all. */
  public double[] perChannel(String function, String name, Shape image) {
    if (values.length != 1 && values.length != image.channels()) {
      throw new WrongKind(
          "%s needs its %s to be one number or one for each of the image's %d channels, but got %d"
              .formatted(function, name, image.channels(), values.length),
          values.length);
    }
    return IntStream.range(0, image.channels())
        .mapToDouble(channel -> values[channel % values.length])
        .toArray();
  }

  /** Likewise, as the image's nearest samples. */
  public int[] pixel(String function, String name, Shape image) {
    return Arrays.stream(perChannel(function, name, image))
        .mapToInt(image.depth()::sample)
        .toArray();
  }

  public double[] exactly(int count, String function, String name) {
    if (values.length != count) {
      throw new ImageException(
          "%s needs a %s of %d numbers, but got %d"
              .formatted(function, name, count, values.length));
    }
    return values;
  }
}
