package io.ocellus.spark.duplicates;

import io.ocellus.image.Bytes;
import io.ocellus.ops.hash.Pdq;
import io.ocellus.spark.interop.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/**
 * A signature is a hash and then the unit vector. Each bit tells on which side of a random plane
 * the vector lies, so it differs between two vectors with a chance of their angle over pi.
 */
record OfEmbeddings(double similarity) implements Likeness {
  static final double USUAL_SIMILARITY = 0.95;

  /** The share of the pairs at the very limit whose hashes are within the distance. */
  private static final double RECALL = 0.999;

  /** Floats leave the cosine of parallel vectors a little below 1. */
  private static final double ROUNDING = 1e-6;

  private static final int PLANES = Pdq.BYTES * Byte.SIZE;

  OfEmbeddings {
    if (!(similarity > 0 && similarity <= 1)) {
      throw new IllegalArgumentException(
          "duplicates needs its similarity to be above 0 and at most 1, but it is " + similarity);
    }
  }

  @Override
  public Column signature(Column vector) {
    return functions.udf(new Signer(), DataTypes.BinaryType).apply(vector.cast("array<double>"));
  }

  /** A quantile of the binomial distribution. */
  @Override
  public int distance() {
    double chance = Math.acos(similarity) / Math.PI;
    double exactly = Math.pow(1 - chance, PLANES);
    int bits = 0;
    for (double atMost = exactly; atMost < RECALL; atMost += exactly) {
      bits++;
      exactly *= chance / (1 - chance) * (PLANES - bits + 1) / bits;
    }
    return bits;
  }

  @Override
  public boolean needsConfirming() {
    return true;
  }

  @Override
  public boolean confirms(byte[] first, byte[] second) {
    double cosine = 0;
    for (int at = Pdq.BYTES; at < first.length; at += Float.BYTES) {
      cosine +=
          (double) Float.intBitsToFloat(Bytes.getInt(first, at))
              * Float.intBitsToFloat(Bytes.getInt(second, at));
    }
    return cosine >= similarity - ROUNDING;
  }

  @Override
  public void checkLengths(int shortest, int longest) {
    if (shortest != longest) {
      throw new IllegalArgumentException(
          "duplicates needs embeddings of one length, but they have from %d to %d numbers"
              .formatted(
                  (shortest - Pdq.BYTES) / Float.BYTES, (longest - Pdq.BYTES) / Float.BYTES));
    }
  }

  /** Each task has its own, and they all draw the same planes. */
  private static final class Signer implements UDF1<@Nullable Seq<Object>, byte @Nullable []> {
    private static final long serialVersionUID = 1;

    private final Random random = new Random(1);

    /** For each dimension, that coordinate of every plane's normal. */
    private final ArrayList<float[]> normals = new ArrayList<>();

    @Override
    public byte @Nullable [] call(@Nullable Seq<Object> numbers) {
      List<Object> given = numbers == null ? List.of() : Seqs.list(numbers);
      double[] vector = new double[given.size()];
      double squares = 0;
      for (int i = 0; i < vector.length; i++) {
        vector[i] = given.get(i) instanceof Double number ? number : Double.NaN;
        squares += vector[i] * vector[i];
      }
      return squares > 0 && Double.isFinite(squares) ? sign(vector, Math.sqrt(squares)) : null;
    }

    private byte[] sign(double[] vector, double length) {
      byte[] signature = new byte[Pdq.BYTES + vector.length * Float.BYTES];
      float[] sides = new float[PLANES];
      for (int i = 0; i < vector.length; i++) {
        float unit = (float) (vector[i] / length);
        Bytes.putInt(signature, Pdq.BYTES + i * Float.BYTES, Float.floatToIntBits(unit));
        float[] coordinates = coordinates(i);
        for (int plane = 0; plane < PLANES; plane++) {
          sides[plane] += unit * coordinates[plane];
        }
      }
      for (int plane = 0; plane < PLANES; plane++) {
        signature[plane / Byte.SIZE] |= (byte) (sides[plane] > 0 ? 1 << plane % Byte.SIZE : 0);
      }
      return signature;
    }

    private float[] coordinates(int dimension) {
      if (dimension == normals.size()) {
        float[] drawn = new float[PLANES];
        for (int plane = 0; plane < PLANES; plane++) {
          drawn[plane] = (float) random.nextGaussian();
        }
        normals.add(drawn);
      }
      return normals.get(dimension);
    }
  }
}
