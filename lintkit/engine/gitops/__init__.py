"""Judging the releases that Flux, Argo CD and helmfile deploy."""
