"""Text, and where each piece of it came from: files, charts, kustomizations, git and chart repositories."""
