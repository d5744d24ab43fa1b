package io.ocellus.spark;

import java.io.StringWriter;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;

/** What Ocellus logs. */
final class Logs {
  private Logs() {}

  static String during(Runnable action) {
    StringWriter log = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("test").setTarget(log).build();
    Logger logger = (Logger) LogManager.getLogger("io.ocellus");
    appender.start();
    logger.addAppender(appender);
    try {
      action.run();
    } finally {
      logger.removeAppender(appender);
    }
    return log.toString();
  }
}
