"""The releases of a helmfile, as the user's own helmfile resolves them."""
