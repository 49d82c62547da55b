"""What is particular to the Perceptron tab."""
