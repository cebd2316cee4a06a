"""What becomes of the values that a user gives. The rules themselves are registered in `chart`."""
