"""Go's template language, read but never run: only helm says what a template does."""
