"""From an object's field to the line, the helper and the value that wrote it."""
