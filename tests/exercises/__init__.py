"""Small exercises in tenths, under every mix of settings, for the property tests."""

from tests.exercises.mlp import networks
from tests.exercises.parts import BOOKS as BOOKS
from tests.exercises.perceptron import perceptrons
from tests.exercises.som import maps

ANY = {"perceptron": perceptrons(), "som": maps(), "mlp": networks()}
