package io.ocellus.spark.web;

import crawlercommons.robots.BaseRobotRules;
import crawlercommons.robots.SimpleRobotRulesParser;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.jspecify.annotations.Nullable;

/** A site's robots.txt. Until it has received one, it allows all. */
final class RobotsFile implements Receiver {
  /** What RFC 9309 asks a robot to read at least. */
  private static final int MOST_BYTES = 500 << 10;

  static {
    // It warns of each odd line, and the web has millions.
    Configurator.setLevel("crawlercommons.robots", Level.ERROR);
  }

  private final Link link;
  private final List<String> ourNames;
  private @Nullable BaseRobotRules rules;
  private int length;

  RobotsFile(Link link, List<String> ourNames) {
    this.link = link;
    this.ourNames = ourNames;
  }

  @Override
  public boolean isWanted() {
    return true;
  }

  @Override
  public void receive(InputStream body, long declared) throws IOException {
    byte[] text = body.readNBytes(MOST_BYTES);
    length = text.length;
    rules =
        new SimpleRobotRulesParser(Long.MAX_VALUE, 0)
            .parseContent(link.toString(), text, "text/plain", ourNames);
  }

  boolean allows(Link file) {
    return rules == null || rules.isAllowed(file.toString());
  }

  /** About what it takes of the heap. */
  int bytes() {
    return 400 + 3 * length;
  }
}
