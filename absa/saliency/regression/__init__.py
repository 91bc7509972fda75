"""LIME and KernelSHAP both estimate a regression from masks to the label's probability."""
