"""Kustomizations, as a folder by itself, Flux and Argo CD have them built."""
