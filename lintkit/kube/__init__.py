"""What the API server would store and refuse, for built-in kinds."""
