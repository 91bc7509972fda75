"""A user's own method and measure, for the tests that name them by import path."""


def length(model, example):
    return [len(word) for word in example.words]


def alone(case):
    keep = [word in case.rationale for word in range(len(case.example.words))]
    return case.model.probabilities(case.example, keep)[0, case.model.labels.index(case.label)]
