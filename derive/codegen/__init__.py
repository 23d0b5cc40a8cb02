"""The code generator: a formula is lowered to a plan of array operations, which is printed as source."""
