"""What the API server would store and refuse, for CRDs and custom resources."""
