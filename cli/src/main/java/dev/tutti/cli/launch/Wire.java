package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A pair of streams, and the values that {@link AgentProtocol} makes its messages of.
 *
 * <pre>
 * bytes  length:int, then as many bytes       text  bytes of UTF-8
 * list   count:int, then as many values       map   a list of key:text and value
 * </pre>
 */
final class Wire {
  interface Writer<T> {
    void write(T value) throws IOException;
  }

  interface Reader<T> {
    T read() throws IOException;
  }

  final DataInputStream in;
  final DataOutputStream out;

  Wire(InputStream in, OutputStream out) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = new DataOutputStream(new BufferedOutputStream(out));
  }

  void writeBytes(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Takes memory only as bytes arrive, so a garbled length costs nothing. */
  byte[] readBytes() throws IOException {
    int length = readCount();
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  void writeText(Object text) throws IOException {
    writeBytes(text.toString().getBytes(UTF_8));
  }

  String readText() throws IOException {
    return new String(readBytes(), UTF_8);
  }

  <T> void writeList(Collection<T> values, Writer<T> writer) throws IOException {
    out.writeInt(values.size());
    for (T value : values) {
      writer.write(value);
    }
  }

  <T> List<T> readList(Reader<T> reader) throws IOException {
    List<T> values = new ArrayList<>();
    for (int left = readCount(); left > 0; left--) {
      values.add(reader.read());
    }
    return values;
  }

  <T> void writeMap(Map<String, T> map, Writer<T> writer) throws IOException {
    writeList(
        map.entrySet(),
        entry -> {
          writeText(entry.getKey());
          writer.write(entry.getValue());
        });
  }

  <T> Map<String, T> readMap(Reader<T> reader) throws IOException {
    Map<String, T> map = new HashMap<>();
    for (int left = readCount(); left > 0; left--) {
      map.put(readText(), reader.read());
    }
    return map;
  }

  private int readCount() throws IOException {
    int count = in.readInt();
    if (count < 0) {
      throw new IOException("a message has the length " + count);
    }
    return count;
  }
}
