"""What the server accepts and cannot work."""
