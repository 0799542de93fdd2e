package dev.tutti.cli.launch;

/** A fault in what the user gave a command. It is shown without a stack trace, with status 2. */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }
}
