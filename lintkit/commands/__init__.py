"""One module for each command. All of them read the results of the one pipeline."""
