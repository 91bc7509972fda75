"""Speed, error and memory, as ratios within one run. `make benchmark` runs them."""
