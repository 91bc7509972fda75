"""The validated settings of each layer, and params.yaml, which gathers them."""
