"""A real cluster's verdict on Helm charts and Kubernetes manifests, with no cluster."""
