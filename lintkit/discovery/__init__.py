"""What Flux, Argo CD and helmfile ask to have deployed."""
