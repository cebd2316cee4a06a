"""The one path from the input to a result for each release. `pipeline` shows it whole."""
