from hypothesis import strategies as st

BOOKS = ["lesson", "fausett", "haykin", "hagan", "zurada", "negnevitsky"]
one_of = st.sampled_from


def tenths(low=-10, high=10):
    return st.integers(low, high).map(lambda n: n / 10)


def matrix(rows, columns, numbers=None):
    row = st.lists(tenths() if numbers is None else numbers, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows)


def shared_settings(draw):
    return {
        "rule": draw(one_of(["online", "batch"])),
        "learning_rate": draw(tenths(1, 10)),
        "schedule": draw(one_of(["geometric", "linear", "inverse"])),
        "decay": draw(one_of([1, 0.5])),
        "half_life": draw(one_of([1, 4])),
        "decay_each": draw(one_of(["epoch", "step"])),
        "notation": draw(one_of(BOOKS)),
        "order": "fixed",
        "epochs": 2,
    }


def inputs(draw, features=2):
    return draw(matrix(4, features, draw(one_of([one_of([0.0, 1.0]), tenths()]))))
