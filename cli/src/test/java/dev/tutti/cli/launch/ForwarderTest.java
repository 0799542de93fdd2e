package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class ForwarderTest {
  @Test
  void onlyTheFirstExactCopyOfTheUnwantedLineIsDropped() throws InterruptedException {
    assertThat(forward("noise too\nnoise\n\nnoise\nend"))
        .isEqualTo("> noise too\n> \n> noise\n> end");
  }

  @Test
  void aLineTooLongToHoldArrivesUnchangedWithOneTag() throws InterruptedException {
    String line = "x".repeat(Forwarder.MAX_LINE_BYTES + 100_000);
    assertThat(forward(line + "\nnext\n").equals("> " + line + "\n> next\n")).isTrue();
  }

  private static String forward(String text) throws InterruptedException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Forwarder(new ByteArrayInputStream(text.getBytes(UTF_8)), out::writeBytes, "> ", "noise\n")
        .drain();
    return out.toString(UTF_8);
  }
}
