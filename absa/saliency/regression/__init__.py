"""What LIME and KernelSHAP share: a regression from masks to the probability."""
