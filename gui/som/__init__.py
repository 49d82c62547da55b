"""What is particular to the SOM tab."""
