"""The rules: short generators that read the model and yield diagnostics."""
