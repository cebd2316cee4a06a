"""Flux's Kustomizations and HelmReleases."""
