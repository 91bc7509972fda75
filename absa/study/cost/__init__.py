"""The time and disk that a study will take, for `absa plan`."""
