"""Ground truth for saliency methods: models that are taught a shortcut (Bastings et al. 2022)."""
