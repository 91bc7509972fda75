"""The files of a new study, for `absa init`."""
