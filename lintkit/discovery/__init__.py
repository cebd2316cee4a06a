"""What is to be deployed: local charts and files, and what Flux, Argo CD and helmfile declare."""
