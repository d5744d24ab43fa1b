package io.ocellus.spark.files;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop's configuration on its way to a task. Spark's {@code SerializableConfiguration} gzips the
 * origin of each of a thousand settings by itself, which costs more than a small task's work.
 */
public final class HadoopSettings implements Serializable {
  private transient Configuration value;

  public HadoopSettings(Configuration value) {
    this.value = value;
  }

  /** For one that Spark itself will send, which then has no origins to gzip. */
  public static Configuration withoutOrigins(Configuration conf) {
    conf.size(); // It reads its files on first use.
    try {
      if (FieldUtils.readField(conf, "updatingResource", true) instanceof Map<?, ?> origins) {
        origins.clear();
      }
    } catch (IllegalAccessException | IllegalArgumentException e) {
      // A build of Hadoop that keeps them elsewhere is only slower.
    }
    return conf;
  }

  public Configuration value() {
    return value;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    List<String> pairs = new ArrayList<>();
    for (Map.Entry<String, String> setting : value) {
      pairs.add(setting.getKey());
      pairs.add(setting.getValue());
    }
    out.writeObject(pairs.toArray(String[]::new));
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    String[] pairs = (String[]) in.readObject();
    value = new Configuration(/* loadDefaults= */ false);
    for (int i = 0; i < pairs.length; i += 2) {
      value.set(pairs[i], pairs[i + 1]);
    }
  }
}
