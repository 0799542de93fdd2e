package dev.tutti.cli.launch;

import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The launcher's deputy on another host. It runs a {@link LocalSite} by the orders on its standard
 * input, and ends its ranks when that closes, for whatever reason.
 */
final class Agent {
  private final AgentProtocol launcher =
      new AgentProtocol(
          new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
  private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
  private final CountDownLatch over = new CountDownLatch(1);

  private Agent() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    new Agent().run();
  }

  private void run() throws IOException, InterruptedException {
    launcher.greet();
    try (SignalGuard _ = new SignalGuard(over::countDown);
        JobFolder folder = new JobFolder()) {
      LocalSite site = new LocalSite(folder.socket(), Redirect.PIPE, this::tell);
      CountDownLatch ended = new CountDownLatch(1);
      Thread.ofPlatform().daemon().name("tutti-orders").start(() -> serve(site, folder, ended));
      over.await();
      site.stop();
      // The lock lets a start that is under way see the stop, and keeps any later one out.
      synchronized (this) {
        site.awaitEnd();
      }
      ended.countDown();
    } catch (IOException e) {
      tell(new News.Failed(Ending.launcherFailed(e)));
    }
  }

  /** Its thread starts the ranks, which die with it, so it stays until they have ended in peace. */
  private void serve(LocalSite site, JobFolder folder, CountDownLatch ended) {
    try {
      boolean hasRankZero = false;
      while (true) {
        switch (launcher.receiveOrder(folder.classes())) {
          case Order.Assign order -> {
            hasRankZero = order.assignment().ranks().contains(0);
            site.assign(Shipment.unpack(order));
          }
          case Order.Start() -> start(site, hasRankZero);
          case Order.Admit admit -> site.admit(admit.roster());
          case Order.Input piece -> input.add(piece.bytes());
        }
      }
    } catch (EOFException stopped) {
      // This is how every job ends.
    } catch (BadInputException e) {
      tell(new News.Failed(Ending.refused(e)));
    } catch (IOException | RuntimeException e) {
      tell(new News.Failed(Ending.launcherFailed(e)));
    }
    over.countDown();
    try {
      ended.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void start(LocalSite site, boolean hasRankZero) throws IOException {
    site.start();
    if (hasRankZero) {
      OutputStream rank = site.firstInput();
      Thread.ofPlatform().daemon().name("tutti-input").start(() -> feed(rank));
    }
  }

  private void feed(OutputStream rank) {
    try (rank) {
      byte[] piece;
      do {
        launcher.askForInput();
        piece = input.take();
        rank.write(piece);
        rank.flush();
      } while (piece.length > 0);
    } catch (IOException | InterruptedException rankReadsNoMore) {
      // The rest of the input stays unread, as it would on the launcher's host.
    }
  }

  private void tell(News news) {
    try {
      launcher.send(news);
    } catch (IOException launcherIsGone) {
      over.countDown();
    }
  }
}
